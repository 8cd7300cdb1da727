// What scrolls a list, and whether the list draws only the rows in view.
import type { Entry, List } from './list.js';
import { observer } from './observer.js';
import { ancestorsOf, childrenOf } from './tree.js';

/** A margin or two can give a box that fits this much to scroll. */
const SLACK_PX = 4;
const FEWEST_PLACED_ROWS = 2;
const LEAST_COVER = 0.8;
const MOST_DRAWN_ROWS = 500;

const virtual = new WeakSet<List>();

function aroundRows(list: List): Element[] {
  const { root } = list;
  const row = list.entries().at(-1)?.element;
  return row ? ancestorsOf(row) : [root, ...ancestorsOf(root)];
}

export function rangeOf(scroller: Element): number {
  return scroller.scrollHeight - scroller.clientHeight;
}

export function scrollerOf(list: List): Element {
  const isPane = (each: Element): boolean =>
    rangeOf(each) > SLACK_PX && observer.isScroller(each) && getComputedStyle(each).overflowY !== 'hidden';
  // A pane that draws its own scrollbar hides the browser's, and still scrolls by script.
  const isHiddenPane = (each: Element): boolean =>
    rangeOf(each) > each.clientHeight / 2 && each !== document.body && getComputedStyle(each).overflowY === 'hidden';
  const pane = aroundRows(list)
    .slice(0, -1)
    .find((each) => isPane(each) || isHiddenPane(each));
  return pane ?? document.scrollingElement ?? document.documentElement;
}

export function sidewaysScrollerOf(list: List): Element | undefined {
  const parts = list.entries()[0]?.elements ?? [];
  const scrolls = (each: Element): boolean =>
    each.scrollWidth > each.clientWidth + SLACK_PX && getComputedStyle(each).overflowX !== 'visible';
  return parts.flatMap(ancestorsOf).find(scrolls);
}

/** Whether a row's cells are placed one by one, and leave much of the width that scrolls empty. */
export function leavesColumnsOut(list: List): boolean {
  const cells = list.entries()[0]?.elements.flatMap((row) => childrenOf(row)) ?? [];
  if (!cells.length || cells.some((cell) => getComputedStyle(cell).position !== 'absolute')) return false;
  const width = cells.reduce((sum, cell) => sum + cell.getBoundingClientRect().width, 0);
  return width < (sidewaysScrollerOf(list)?.scrollWidth ?? 0) * LEAST_COVER;
}

/** How far the row is from the top of all that scrolls. */
export function topOf({ element }: Entry, scroller: Element): number {
  const paneTop = scroller === document.scrollingElement ? 0 : scroller.getBoundingClientRect().top;
  return element.getBoundingClientRect().top - paneTop + scroller.scrollTop;
}

/** A list that was once seen to be virtual stays so, since the signs fade near its end. */
export function isVirtual(list: List): boolean {
  if (virtual.has(list)) return true;
  const entries = list.entries();
  if (entries.length > MOST_DRAWN_ROWS) return false;
  const isPlaced =
    entries.length >= FEWEST_PLACED_ROWS &&
    scrollerOf(list) !== document.scrollingElement &&
    entries.every(({ element }) => getComputedStyle(element).position === 'absolute');
  if (isPlaced || observer.undrawnRows([list.root]).length) virtual.add(list);
  return virtual.has(list);
}

/** The drawn rows from the top down. A virtual list reuses its elements, so their order in the DOM says nothing. */
export function orderedEntries(list: List, scroller: Element): Entry[] {
  const entries = list.entries();
  if (!virtual.has(list) || entries[0]?.place !== undefined) return entries;
  const placed = entries.map((entry) => ({
    entry,
    top: topOf(entry, scroller),
    left: entry.element.getBoundingClientRect().left,
  }));
  return placed.sort((a, b) => a.top - b.top || a.left - b.left).map(({ entry }) => entry);
}

export async function scrollTo(scroller: Element, position: ScrollToOptions): Promise<boolean> {
  const { scrollTop, scrollLeft } = scroller;
  scroller.scrollTo({ ...position, behavior: 'instant' });
  if (scroller.scrollTop === scrollTop && scroller.scrollLeft === scrollLeft) return false;
  await observer.nextFrame();
  return true;
}
