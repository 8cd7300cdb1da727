// Whether a person can see something that the page has laid out, at once or by scrolling.
import type { Box } from '../../page-protocol.js';
import { fromAncestry } from '../dom/ancestor-cache.js';
import { contains } from '../dom/dom.js';

/** Text that is kept for screen readers is cut to a box of one pixel. */
const SMALLEST_SEEN_PX = 1.5;
const WIDEST_SCROLLBAR_PX = 20;
const EVERYWHERE: Box = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const NOWHERE: Box = { left: 0, top: 0, right: 0, bottom: 0 };
const EMPTY_CLIP_PATH = /^(?:inset\((?:[^)]*\b100%|50%\))|(?:circle|ellipse)\(0(?:px|%)|polygon\(([^,]+)(?:, \1)*\))/;

/** The area in which content shows, or into which a person can scroll, in the viewport's coordinates. */
export interface Sight {
  area: Box;
  /** The element that cuts its content to `area`, and the sight around that element. The page's sight has neither. */
  limit?: { element: Element; outer: Sight };
}

export const UNLIMITED: Sight = { area: EVERYWHERE };

/** Whether nothing at all shows, wherever it lies. */
export function isBlind({ area }: Sight): boolean {
  return area === NOWHERE;
}

export function isInSight(box: Box, { area }: Sight): boolean {
  return (
    Math.min(box.right, area.right) - Math.max(box.left, area.left) > 0.5 &&
    Math.min(box.bottom, area.bottom) - Math.max(box.top, area.top) >= SMALLEST_SEEN_PX
  );
}

/** The element whose `overflow` the viewport takes. */
function viewportElement(): Element {
  const root = document.documentElement;
  return getComputedStyle(root).overflow === 'visible' ? (document.body ?? root) : root;
}

/** The page always counts as scrolling down, because an open dialog often stops that only while it shows. */
function sightOfPage(): Sight {
  const { scrollWidth, clientWidth } = document.scrollingElement ?? document.documentElement;
  const { overflowX } = getComputedStyle(viewportElement());
  const { direction, writingMode } = getComputedStyle(document.body ?? document.documentElement);
  const range = /hidden|clip/.test(overflowX) ? 0 : Math.max(0, scrollWidth - clientWidth);
  const before = direction === 'rtl' || writingMode === 'vertical-rl' ? range : Math.max(0, scrollX);
  return { area: { left: -before, top: -scrollY, right: innerWidth + range, bottom: Infinity } };
}

/** Whether a script scrolls the pane, which shows in a scrollbar that the page draws along its right edge. */
export function hasDrawnScrollbar(pane: Element): boolean {
  const edge = pane.getBoundingClientRect().right;
  const last = pane.lastElementChild;
  const next = pane.nextElementSibling;
  return [last, last?.previousElementSibling, next, next?.nextElementSibling].some((bar) => {
    if (!bar || getComputedStyle(bar).position !== 'absolute' || /\S/.test(bar.textContent ?? '')) return false;
    const { width, height, right } = bar.getBoundingClientRect();
    const isSlim = width > 1 && width <= WIDEST_SCROLLBAR_PX && height > width * 2;
    return isSlim && Math.abs(right - edge) <= WIDEST_SCROLLBAR_PX;
  });
}

/** The part of `area` that the element's `overflow` leaves, widened by as far as the element scrolls. */
function cutByOverflow(element: Element, style: CSSStyleDeclaration, area: Box): Box {
  const box = element.getBoundingClientRect();
  const { overflowX, overflowY } = style;
  const cut = { ...area };
  if (overflowX !== 'visible') [cut.left, cut.right] = [Math.max(area.left, box.left), Math.min(area.right, box.right)];
  if (overflowY !== 'visible') [cut.top, cut.bottom] = [Math.max(area.top, box.top), Math.min(area.bottom, box.bottom)];
  if (Math.min(cut.right - cut.left, cut.bottom - cut.top) < SMALLEST_SEEN_PX) return NOWHERE;

  const [across, down] = [element.scrollWidth - element.clientWidth, element.scrollHeight - element.clientHeight];
  if (across <= 0 && down <= 0) return cut;
  // An ellipsis tells the reader that the words go on, so the words that it stands for count.
  if (style.textOverflow !== 'clip' && across > 0 && /nowrap|pre$/.test(style.whiteSpace))
    [cut.left, cut.right] = [cut.left - across, cut.right + across];
  if (style.webkitLineClamp !== 'none') cut.bottom = Infinity;
  const scale = box.height / (element as HTMLElement).offsetHeight || 1;
  // Content that starts at the right or the bottom has negative scroll positions.
  const isReversed = style.direction === 'rtl' || style.flexDirection.endsWith('reverse');
  if (/auto|scroll/.test(overflowX)) {
    cut.left -= scale * (isReversed ? across : element.scrollLeft);
    cut.right += scale * across;
  }
  if (down > 0 && (/auto|scroll/.test(overflowY) || element === document.body || hasDrawnScrollbar(element))) {
    cut.top -= scale * (isReversed ? down : element.scrollTop);
    cut.bottom += scale * down;
  }
  return cut;
}

function isClippedWhole(style: CSSStyleDeclaration, position: string): boolean {
  if (EMPTY_CLIP_PATH.test(style.clipPath)) return true;
  if (position !== 'absolute' && position !== 'fixed') return false;
  const [top = Number.NaN, right = Number.NaN, bottom = Number.NaN, left = Number.NaN] = style.clip
    .slice('rect('.length)
    .split(',')
    .map(Number.parseFloat);
  return right - left < SMALLEST_SEEN_PX || bottom - top < SMALLEST_SEEN_PX;
}

/** A positioned box is not cut by the ancestors that lie inside its containing block. */
function sightOfPositioned(element: Element, position: string, outer: Sight): Sight {
  const block = (element as HTMLElement).offsetParent;
  if (!block && position === 'fixed') return UNLIMITED;
  let sight = outer;
  while (sight.limit && !(block && contains(sight.limit.element, block))) sight = sight.limit.outer;
  return sight;
}

/** The properties that the scan has read already, since each read of a style is costly. */
export interface Layout {
  display: string;
  position: string;
  /** Whether `overflow` applies to the element, and is not `visible`. */
  cutsOverflow: boolean;
}

export function layoutOf(style: CSSStyleDeclaration, display: string = style.display): Layout {
  const canCut = display !== 'inline' && display !== 'contents' && !display.startsWith('table');
  return { display, position: style.position, cutsOverflow: canCut && style.overflow !== 'visible' };
}

/** The sight for the element's content, given the sight for its parent's content. */
export function sightInside(element: Element, style: CSSStyleDeclaration, layout: Layout, outer: Sight): Sight {
  const { display, position, cutsOverflow } = layout;
  if (outer === UNLIMITED && element === document.documentElement) return sightOfPage();
  const around = position === 'absolute' || position === 'fixed' ? sightOfPositioned(element, position, outer) : outer;
  // Rows and cells are most of a big page, and pages do not hide them with a clip.
  const isClipped = !display.startsWith('table-') && isClippedWhole(style, position);
  if (isClipped) return { area: NOWHERE };
  if (!cutsOverflow || (element === document.body && element === viewportElement())) return around;
  return { area: cutByOverflow(element, style, around.area), limit: { element, outer: around } };
}

/**
 * The sight inside `content-visibility: auto`. The browser gives such a box a guessed height until it is near the view,
 * so the boxes around it say nothing of how far down its content will reach.
 */
export function sightInSkippable(sight: Sight): Sight {
  return isBlind(sight) ? sight : { ...sight, area: { ...sight.area, bottom: Infinity } };
}

/** The sight for an element's content, for a question about one element outside a scan. */
export const sightWithin: (element: Element | undefined) => Sight = fromAncestry((element, outer) => {
  const style = getComputedStyle(element);
  const sight = sightInside(element, style, layoutOf(style), outer);
  return style.contentVisibility === 'auto' ? sightInSkippable(sight) : sight;
}, UNLIMITED);

/**
 * Whether the element is a table row that is wholly in sight, or flows within one. A row grows to hold its text, so
 * that text need not be measured, which on a long table would cost more than a third of the scan.
 */
export function flowsInSeenRow(
  element: Element,
  style: CSSStyleDeclaration,
  { display, position, cutsOverflow }: Layout,
  { area }: Sight,
  parentDoes: boolean,
): boolean {
  if (display === 'table-row') {
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    const isWithin = left >= area.left && right <= area.right && top >= area.top && bottom <= area.bottom;
    return isWithin && Math.min(width, height) >= SMALLEST_SEEN_PX;
  }
  if (!parentDoes || position !== 'static' || cutsOverflow) return false;
  if (display === 'inline') return true;
  return display === 'table-cell' && style.textIndent === '0px' && style.transform === 'none';
}

const range = new Range();

export function boxOfText(text: Node): DOMRect {
  range.selectNodeContents(text);
  return range.getBoundingClientRect();
}
