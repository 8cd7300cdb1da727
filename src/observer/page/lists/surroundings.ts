// The controls and the words that stand around a list, and belong to it rather than to another list.
import { type Candidate, candidates } from './find.js';
import type { List } from './list.js';
import { observer } from './observer.js';
import { isPagerBox } from './pager-words.js';
import { scrollerOf } from './scroller.js';
import { ancestorsOf, classOf, walk } from './tree.js';

const OTHER_WIDGET = /carousel|slick|swiper|slider|calendar|datepicker|lightbox|stepper|wizard/i;
const ELSEWHERE =
  'aside, [role=complementary], [role=banner], [role=menu], [role=listbox], [role=tablist], dialog, [role=dialog]';
const FEWEST_RIVAL_ROWS = 3;
const PAGER_LEVELS = 5;

export interface Neighbour {
  element: Element;
  /** The pixels between it and the list, down or up. */
  gap: number;
  isBelow: boolean;
  isInPager: boolean;
}

function gapBetween(box: DOMRect, other: DOMRect): number {
  return Math.max(0, other.top - box.bottom, box.top - other.bottom);
}

/** The box of the list's rows, as far as its pane shows them. */
function boxOf(list: List): DOMRect {
  const box = list.root.getBoundingClientRect();
  const last = list.entries().at(-1)?.element.getBoundingClientRect() ?? box;
  const scroller = scrollerOf(list);
  const pane = scroller === document.scrollingElement ? undefined : scroller.getBoundingClientRect();
  const clamp = (y: number): number => (pane ? Math.min(Math.max(y, pane.top), pane.bottom) : y);
  const bottom = list.shape.kind === 'table' ? Math.max(box.bottom, last.bottom) : last.bottom;
  return new DOMRect(box.left, clamp(box.top), box.width, clamp(bottom) - clamp(box.top));
}

/** The other lists of the document that a pager or a total could belong to. */
export function rivalsOf(list: List): Candidate[] {
  return candidates(list.root).filter(({ list: other, fields }) => {
    const isTwin =
      other.shape.kind === list.shape.kind &&
      other.shape.item?.tag === list.shape.item?.tag &&
      other.shape.className === list.shape.className;
    const rows = other.entries().length;
    // A table of one row and no header only lays out what it holds, which may be this list's pager.
    if (other.shape.kind === 'table' && rows === 1 && !other.shape.headers.length) return false;
    return isTwin || other.shape.kind === 'table' ? rows > 0 : rows >= FEWEST_RIVAL_ROWS && fields >= 2;
  });
}

/** A test of whether an element belongs to the list: it shares a smaller box with it than with others, or follows it. */
export function ownerTest(list: List, rivals: readonly Candidate[]): (element: Element) => boolean {
  return (element) => {
    const chain = ancestorsOf(element);
    const box = element.getBoundingClientRect();
    const levelOf = ({ root }: List): number => chain.findIndex((ancestor) => observer.contains(ancestor, root));
    const distanceOf = (other: List): number => {
      const { top, left, right } = boxOf(other);
      const isBeside = box.right < left || box.left > right;
      return gapBetween(boxOf(other), box) + (box.top < top ? innerHeight : 0) + (isBeside ? innerWidth / 4 : 0);
    };
    return rivals.every(({ list: rival }) => {
      if (rival.entries().some((entry) => observer.contains(entry.element, element)))
        return rival.shape.kind !== 'table';
      return levelOf(list) === levelOf(rival) ? distanceOf(list) <= distanceOf(rival) : levelOf(list) < levelOf(rival);
    });
  };
}

/** The elements outside the list's rows that `test` takes. */
export function neighboursOf(list: List, test: (element: Element) => boolean): Neighbour[] {
  const rows = new Set(list.entries().flatMap(({ elements }) => elements));
  const around = new Set([list.root, ...ancestorsOf(list.root)]);
  const first = list.entries()[0]?.element.getBoundingClientRect();
  const box = boxOf(list);
  const dialog = [...around].find((each) => each.matches('dialog, [role=dialog]'));
  const found: Neighbour[] = [];
  walk(dialog ?? document.body, (element) => {
    if (around.has(element)) return true;
    if (rows.has(element) || element.matches(ELSEWHERE) || !observer.isRendered(element)) return false;
    if (OTHER_WIDGET.test(`${classOf(element)} ${element.getAttribute('aria-roledescription')}`)) return false;
    if (!test(element)) return true;
    const own = element.getBoundingClientRect();
    const boxes = [element, ...ancestorsOf(element).slice(0, PAGER_LEVELS)].filter((each) => !around.has(each));
    found.push({
      element,
      gap: gapBetween(box, own),
      isBelow: own.top >= (first?.top ?? box.top),
      isInPager: boxes.some(isPagerBox),
    });
    return true;
  });
  return found;
}

/** The texts near the list that stand directly in a box around it, and so have no element of their own. */
export function looseTextsOf(list: List, nearPx: number): string[] {
  const box = boxOf(list);
  const range = document.createRange();
  return ancestorsOf(list.root).flatMap((ancestor) =>
    [...ancestor.childNodes].flatMap((node) => {
      if (!(node instanceof Text) || !/\d/.test(node.data)) return [];
      range.selectNode(node);
      return gapBetween(box, range.getBoundingClientRect()) <= nearPx ? node.data : [];
    }),
  );
}
