import type { Point } from '../../page-protocol.js';
import { excerpt, hasWords } from '../../wording.js';
import { closest, contains, elementAt } from '../dom/dom.js';
import { elementOf, idOf } from '../dom/registry.js';
import { isDialog } from '../dom/roles.js';
import { isScroller } from '../snapshot/clickable.js';
import { centreOf, intersect, viewport } from '../snapshot/geometry.js';
import { scanPage } from '../snapshot/scan.js';
import { beginInput, expectFrame } from './settle.js';

export type Direction = 'down' | 'up' | 'left' | 'right' | 'top' | 'bottom';

export interface Scrolled {
  moved: number;
  position: number;
  range: number;
}

const SHORTEST_LIST_PX = 100;

function root(): Element {
  return document.scrollingElement ?? document.documentElement;
}

function rangeOf(scroller: Element, isSideways: boolean): number {
  return isSideways ? scroller.scrollWidth - scroller.clientWidth : scroller.scrollHeight - scroller.clientHeight;
}

function areaInView(element: Element): number {
  const shown = intersect(element.getBoundingClientRect(), viewport());
  return shown ? (shown.right - shown.left) * (shown.bottom - shown.top) : 0;
}

/** What scrolls, likeliest first: an open dialog's pane, the page, then inner panes by size. */
function scrollers(isSideways: boolean): Element[] {
  const panes = scanPage()
    .controls.filter(({ element, role }) => role === 'scroller' || (role === 'listbox' && isScroller(element)))
    .map(({ element }) => element)
    .filter((pane) => rangeOf(pane, isSideways) > 4)
    .sort((a, b) => areaInView(b) - areaInView(a));
  const dialog = closest(elementAt(innerWidth / 2, innerHeight / 2), isDialog);
  const inDialog = panes.filter((pane) => dialog && (contains(dialog, pane) || contains(pane, dialog)));
  const isLocked = [document.documentElement, document.body].some(
    (at) => at && getComputedStyle(at).overflowY === 'hidden',
  );
  const page = rangeOf(root(), isSideways) > 20 && !(isLocked && panes.length) ? [root()] : [];
  return [...new Set([...inDialog, ...page, ...panes, root()])];
}

export function scrollerIds(): number[] {
  return scrollers(false).map(idOf);
}

/** The frame that takes most of the viewport, if one takes a good part of it. */
export function mainFrameId(): number | undefined {
  const [frame] = scanPage()
    .frames.map(({ element }) => element)
    .sort((a, b) => areaInView(b) - areaInView(a));
  return frame && areaInView(frame) > (innerWidth * innerHeight) / 4 ? idOf(frame) : undefined;
}

/** The frames that are tall enough to hold a list, largest first. */
export function frameIds(): number[] {
  return scanPage()
    .frames.map(({ element }) => element)
    .filter(({ clientHeight }) => clientHeight >= SHORTEST_LIST_PX)
    .sort((a, b) => b.clientWidth * b.clientHeight - a.clientWidth * a.clientHeight)
    .map(idOf);
}

export function middle(): Point {
  return centreOf(viewport());
}

/** Scrolls the element's own scroller, or the likeliest one. `amount` may be `page`, for most of its height. */
export function scrollBy(id: number | null, direction: Direction, amount: number | 'page'): Scrolled {
  const isSideways = direction === 'left' || direction === 'right';
  const scrolls = (at: Element): boolean =>
    (isScroller(at) || at.localName === 'textarea') && rangeOf(at, isSideways) > 0;
  const scroller = (id === null ? scrollers(isSideways)[0] : closest(elementOf(id), scrolls)) ?? root();
  const positionOf = (): number => Math.round(isSideways ? scroller.scrollLeft : scroller.scrollTop);
  const start = positionOf();
  const step = amount === 'page' ? scroller.clientHeight * 0.85 : amount;
  const distance =
    (/top|bottom/.test(direction) ? scroller.scrollHeight : step) * (/up|left|top/.test(direction) ? -1 : 1);
  beginInput();
  // A wheel turn would land frames later, and on whichever scroller happens to lie under the pointer.
  scroller.scrollBy({ [isSideways ? 'left' : 'top']: distance, behavior: 'instant' });
  expectFrame();
  return { moved: Math.abs(positionOf() - start), position: positionOf(), range: rangeOf(scroller, isSideways) };
}

/** Scrolls to the text if the frame has it. */
export function revealText(text: string): boolean {
  // A number has to be whole: "Row 12" is not shown by "Row 120".
  const shows = /\d$/.test(text) ? hasWords : excerpt;
  const block = scanPage().blocks.find((other) => shows(other.text, text));
  if (!block) return false;
  beginInput();
  block.element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  expectFrame();
  return true;
}
