// Finds virtual lists: lists that draw only the rows near the view, and leave empty space for the others.
import type { Gap } from '../../gaps.js';
import { closest, contains, forEachChild, isRendered, matches, parentOf } from '../dom/dom.js';
import { watchedShadowRoots } from '../watch/mutations.js';
import { isScroller } from './clickable.js';
import { isSeen } from './seen.js';
import { hasDrawnScrollbar } from './sight.js';

const FEWEST_ROWS = 3;
/** A box with more children than this has drawn them all. */
const MOST_ROWS = 400;
const DEEPEST_ROWS = 5;
const SHORTEST_LIST_PX = 120;
/** A virtual list draws enough rows to cover at least this share of its pane. */
const LEAST_COVER = 0.4;
const ROW = 'tr, [role=row]';
const SET = 'ul, ol, [role=list], [role=listbox], [role=tree], [role=treegrid], [role=feed], [role=menu]';
const DRAWS = 'img, svg, canvas, video, iframe, embed, object, input, select, textarea, button, slot';

interface List {
  element: Element;
  drawn: number;
  total?: number;
}

interface Part {
  element: Element;
  box: DOMRect;
}

function childrenOf(element: Element): Element[] {
  const children: Element[] = [];
  forEachChild(element, (child) => child instanceof Element && children.push(child));
  return children;
}

/** The children that have a box, and in place of one that has no height, the children that it holds. */
function partsOf(element: Element): Part[] {
  const children = childrenOf(element);
  if (children.length > MOST_ROWS) return [];
  return children.flatMap((child) => {
    const box = child.getBoundingClientRect();
    return box.height ? [{ element: child, box }] : child.matches('[hidden], svg') ? [] : partsOf(child);
  });
}

function hasContent({ element }: Part): boolean {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) if (/\S/.test(walker.currentNode.nodeValue ?? '')) return true;
  return element.localName.includes('-') || matches(element, DRAWS) || element.querySelector(DRAWS) !== null;
}

/** The longest run of parts of one tag that follow each other down the page with no more than a margin between. */
function longestRun(parts: Part[]): Part[] {
  let [best, run]: [Part[], Part[]] = [[], []];
  for (const part of parts.toSorted((a, b) => a.box.top - b.box.top)) {
    const last = run.at(-1);
    const follows =
      last?.element.localName === part.element.localName && part.box.top - last.box.bottom <= last.box.height;
    if (follows) run.push(part);
    else run = [part];
    if (run.length > best.length) best = run;
  }
  return best;
}

function rowsAmong(parts: Part[], depth: number = 0): Part[] {
  const run = longestRun(parts);
  if (new Set(run.map(({ box }) => box.top)).size >= FEWEST_ROWS) return run;
  const tallest = parts.toSorted((a, b) => b.box.height - a.box.height)[0];
  return tallest && depth < DEEPEST_ROWS ? rowsAmong(partsOf(tallest.element).filter(hasContent), depth + 1) : [];
}

/** Whether a length was set on the element, as opposed to its being stretched by what stands beside it. */
function isSized(element: Element, blank: number): boolean {
  const style = element.computedStyleMap();
  const lengths = ['height', 'min-height', 'padding-top', 'padding-bottom'].map((name) => style.get(name));
  const pixels = lengths.map((length) => (length instanceof CSSUnitValue && length.unit === 'px' ? length.value : 0));
  return pixels.reduce((sum, each) => sum + each) >= blank / 2;
}

/** The list in `holder`, if most of the height that is kept for it is empty. `pane` is the height that shows at once. */
function listIn(holder: Element, parts: Part[], pane: number, scrolls: boolean): List | undefined {
  const height = scrolls ? holder.scrollHeight : holder.getBoundingClientRect().height;
  if (height <= pane || !parts.length) return undefined;
  const content = parts.filter(hasContent);
  const extentOf = (some: Part[]): number =>
    Math.max(...some.map(({ box }) => box.bottom)) - Math.min(...some.map(({ box }) => box.top));
  const spacers = parts.filter((part) => !content.includes(part));
  // A spacer may stand between the head of a table and its rows.
  const inner = spacers.filter(
    ({ box }) => content.some((a) => a.box.bottom <= box.top + 1) && content.some((b) => b.box.top >= box.bottom - 1),
  );
  const blank = height - extentOf(content) + inner.reduce((sum, { box }) => sum + box.height, 0);
  if (!content.length || blank < SHORTEST_LIST_PX) return undefined;
  const rows = rowsAmong(content);
  const [first] = rows;
  if (!first || extentOf(rows) < pane * LEAST_COVER) return undefined;
  const isReserved = scrolls || isSized(holder, blank) || spacers.some(({ box }) => box.height >= blank / 2);
  // An ordinary list may end in padding, even a pane's worth, but its rows are not placed one by one.
  const isPlaced = closest(first.element, (at) => at === holder || isMoved(at)) !== holder;
  const least = isPlaced ? first.box.height * 2 : Math.max(pane, extentOf(rows) / 2);
  return isReserved && blank > least ? { element: first.element, drawn: rows.length } : undefined;
}

function isMoved(element: Element): boolean {
  const { position, transform } = getComputedStyle(element);
  return position === 'absolute' || transform !== 'none';
}

/** Only tall boxes are entered, so a page of thousands of rows costs a few measurements. */
function listsByGeometry(): List[] {
  const lists: List[] = [];
  const open: [Element, number][] = document.body ? [[document.body, innerHeight]] : [];
  for (const [element, outerPane] of open) {
    const style = getComputedStyle(element);
    const isCut = style.overflowY !== 'visible' && element.scrollHeight > element.clientHeight + 4;
    const scrolls = isCut && (isScroller(element, style) || hasDrawnScrollbar(element));
    const pane = scrolls ? Math.min(element.clientHeight, outerPane) : outerPane;
    const parts = partsOf(element);
    const list = element === document.body && !scrolls ? undefined : listIn(element, parts, pane, scrolls);
    if (list) lists.push(list);
    for (const { element: child, box } of list ? [] : parts) {
      const isTall = Math.max(box.height, child.scrollHeight) >= SHORTEST_LIST_PX / 2;
      if (isTall && child instanceof HTMLElement) open.push([child, pane]);
    }
  }
  return lists;
}

function countRows(table: Element): number {
  const open = childrenOf(table);
  let count = 0;
  for (const element of open) {
    if (matches(element, ROW)) count += Number(isRendered(element));
    else for (const child of childrenOf(element)) open.push(child);
  }
  return count;
}

/** `-1` says that even the page does not know how many there are. */
function declaredList(element: Element, drawn: number, declared: string | null): List[] {
  const total = Number(declared);
  return total > drawn ? [{ element, drawn, total }] : total === -1 ? [{ element, drawn }] : [];
}

function listsByAria(): List[] {
  const all = (selector: string): Element[] =>
    [document, ...watchedShadowRoots()].flatMap((root) => [...root.querySelectorAll(selector)]).filter(isRendered);
  const sets = new Map<Element | undefined, Element[]>();
  for (const item of all('[aria-setsize]')) {
    const set = closest(parentOf(item), (at) => matches(at, SET));
    sets.get(set)?.push(item) ?? sets.set(set, [item]);
  }
  const sizeOf = (item: Element): number => Number(item.getAttribute('aria-setsize'));
  return [
    ...all('[aria-rowcount]').flatMap((table) =>
      declaredList(table, countRows(table), table.getAttribute('aria-rowcount')),
    ),
    ...[...sets.values()].flatMap((items) => {
      const largest = items.reduce((a, b) => (sizeOf(b) > sizeOf(a) ? b : a));
      return declaredList(largest, items.length, largest.getAttribute('aria-setsize'));
    }),
  ];
}

/** The lists that have rows which are not drawn. With `scopes`, only those in or around one of these elements. */
export function undrawnRows(scopes?: Element[]): Gap[] {
  const declared = listsByAria();
  const measured = listsByGeometry().filter(
    ({ element }) => !declared.some((list) => contains(parentOf(list.element) ?? list.element, element)),
  );
  const isInScope = (element: Element): boolean =>
    scopes?.some((scope) => contains(scope, element) || contains(parentOf(element) ?? element, scope)) ?? true;
  return [...declared, ...measured]
    .filter(({ element }) => isInScope(element) && isSeen(element))
    .map(({ drawn, total }) => ({ kind: 'rows', drawn, total }));
}
