// Finds the controls that lead to a list's other rows, and the number of the page that shows.

import {
  ELLIPSIS,
  isMarkedAsMore,
  labelOf,
  linksFurther,
  linksToNextPage,
  PRESSABLE,
  type Way,
  wayBySign,
  wayByWords,
} from './pager-words.js';
import type { Neighbour } from './surroundings.js';
import { ancestorsOf, classOf } from './tree.js';
import { addressOf } from './value.js';

/** Outside a pager, a control counts only this near to the list. */
export const NEAR_PX = 300;
const CURRENT = /(?:^|[\s_-])(?:active|current|selected|this-page)(?:$|[\s_-])/i;

export interface Pager {
  forward?: Element;
  more?: Element;
  back?: Element;
  retry?: Element;
  page?: number;
  /** Undefined where the controls do not say whether a page follows. */
  further?: boolean;
}

/** The element, and the boxes around it that hold nothing else. */
function withWrappers(element: Element): Element[] {
  const [parent] = ancestorsOf(element);
  const isWrapper = parent?.childElementCount === 1 && labelOf(parent) === labelOf(element);
  return isWrapper ? [element, parent] : [element];
}

function isPressable(element: Element): boolean {
  return (
    element.matches(PRESSABLE) || (getComputedStyle(element).cursor === 'pointer' && !element.querySelector(PRESSABLE))
  );
}

function isOff(element: Element): boolean {
  const isMarked = (each: Element): boolean =>
    each.matches(':disabled, [disabled], [aria-disabled=true]') || /(?:^|[\s_-])disabled(?:$|\s)/i.test(classOf(each));
  return (
    !isPressable(element) || withWrappers(element).some(isMarked) || getComputedStyle(element).pointerEvents === 'none'
  );
}

/** Whether the element may be a part of a pager: a control, or the plain text that stands for one that is off. */
export function mayPage(element: Element): boolean {
  if (element.parentElement?.closest(PRESSABLE)) return false;
  if (element.matches(`${PRESSABLE}, select`)) return true;
  return element.childElementCount < 2 && !element.querySelector(PRESSABLE) && labelOf(element).length < 30;
}

interface Numbered {
  element: Element;
  number: number;
}

/** The zeros of the Arabic, Persian, Devanagari, Bengali, Thai and full-width digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

function withPlainDigits(text: string): string {
  return text.replace(/\p{Nd}/gu, (digit) => {
    const value = ZEROS.map((zero) => digit.charCodeAt(0) - zero).find((each) => each >= 0 && each < 10);
    return String(value ?? digit);
  });
}

/** Pages that go by their rows, as in "1–20 21–40 41–55". A filter by size or age has no plain text among its links. */
function pageRanges(neighbours: Neighbour[]): Numbered[] {
  const ranges = neighbours.flatMap(({ element, gap, isInPager }) => {
    const [, from, to] = /^(\d+) ?[-–] ?(\d+)$/.exec(labelOf(element)) ?? [];
    const isInnermost = element.matches(PRESSABLE) || !element.childElementCount;
    return from && isInnermost && (isInPager || gap <= NEAR_PX) ? { element, from: Number(from), to: Number(to) } : [];
  });
  const size = ranges[0]?.to ?? 0;
  const pages = ranges.map(({ element }, at) => ({ element, number: at + 1 }));
  const isRun = ranges.length > 1 && ranges.every(({ from }, at) => from === at * size + 1);
  return isRun && pages.filter(({ element }) => !isPressable(element)).length === 1 ? pages : [];
}

/** The page numbers: a run of numbers in one box, of which two follow each other. Page sizes do not. */
function pageNumbers(neighbours: Neighbour[]): Numbered[] {
  const boxes = new Map<Element | undefined, Numbered[]>();
  for (const { element, gap, isInPager } of neighbours) {
    const [, digits] = /^(?:page )?(\d{1,6})(?: ?\(current\))?$/i.exec(withPlainDigits(labelOf(element))) ?? [];
    if (!digits || (!isInPager && gap > NEAR_PX)) continue;
    const box = ancestorsOf(element).find((each) => labelOf(each) !== labelOf(element));
    const others = boxes.get(box) ?? [];
    if (!others.some((other) => other.element.contains(element)))
      boxes.set(box, [...others, { element, number: Number(digits) }]);
  }
  const isRun = (run: Numbered[]): boolean =>
    run.every(({ number }, at) => number > (run[at - 1]?.number ?? 0)) &&
    run.some(({ number }, at) => number - 1 === run[at - 1]?.number) &&
    run.some(({ element }) => isPressable(element));
  return [...boxes.values()].findLast(isRun) ?? pageRanges(neighbours);
}

function currentOf(numbers: Numbered[]): number | undefined {
  const looks = numbers.map(({ element }) =>
    withWrappers(element)
      .map((each) => classOf(each) + each.getAttribute('style'))
      .join(),
  );
  const tests: ((element: Element, at: number) => boolean)[] = [
    (element) => withWrappers(element).some((each) => each.matches('[aria-current]:not([aria-current=false])')),
    (element) => withWrappers(element).some((each) => CURRENT.test(classOf(each))),
    isOff,
    (element) => addressOf(element) === location.href,
    (_, at) => numbers.length > 2 && looks.filter((look) => look === looks[at]).length === 1,
  ];
  const found = tests.map((test) => numbers.filter(({ element }, at) => test(element, at)));
  return found.find(({ length }) => length === 1)?.[0]?.number;
}

/** A dropdown of the pages, whose options count up from 1. */
export function pageMenuAmong(neighbours: Neighbour[]): HTMLSelectElement | undefined {
  for (const { element, isInPager } of neighbours) {
    if (!(element instanceof HTMLSelectElement) || element.length < 2) continue;
    const counts = [...element.options].every(({ label }, at) => Number(/^\D*(\d+)/.exec(label)?.[1]) === at + 1);
    const words = [element.name, element.id, element.ariaLabel, element.parentElement?.textContent].join(' ');
    if (counts && (isInPager || /page|seite|p[aá]gina/i.test(words)) && !/per.?page|page.?size/i.test(words))
      return element;
  }
  return undefined;
}

/** "Next" in a form that is posted may as well be the step of a wizard. */
function mayBeWizard(element: Element): boolean {
  const { form, type } = element as HTMLButtonElement;
  return type === 'submit' && form?.getAttribute('method')?.toLowerCase() === 'post';
}

/** `counted` is the page that the caller has reached, for a pager that does not mark its own. */
export function pagerAmong(neighbours: Neighbour[], counted: number): Pager {
  const numbers = pageNumbers(neighbours);
  const numbersBox =
    numbers[0] && ancestorsOf(numbers[0].element).find((each) => each.contains(numbers.at(-1)?.element ?? null));
  const ways = new Map<Way, Element[]>();
  let isUnsure = false;
  let hasUnknown = false;
  let leadsFurther = false;
  for (const { element, gap, isBelow, isInPager } of neighbours.toSorted(
    (a, b) => Number(b.isInPager) - Number(a.isInPager) || a.gap - b.gap,
  )) {
    const isPaging = isInPager || numbersBox?.parentElement?.contains(element) === true;
    const isLinked = linksToNextPage(element) && !/^\p{Nd}+$/u.test(labelOf(element));
    if (!isPaging && !isLinked && gap > NEAR_PX) continue;
    // An arrow beside other words, as in "Checkout →", turns no page.
    const isBare = !/\p{L}/u.test(
      labelOf(element).replace(/^\w+_\w+$/, '') + (element.getAttribute('aria-label') ?? ''),
    );
    const bySign = isPaging || (isBelow && isBare) ? wayBySign(element) : undefined;
    const way = wayByWords(element) ?? (isLinked ? 'forward' : isMarkedAsMore(element) ? 'more' : bySign);
    if (!way && isBelow && linksFurther(element) && !isOff(element)) leadsFurther = true;
    if (!way && isInPager && !labelOf(element) && element.matches(PRESSABLE) && !isOff(element)) hasUnknown = true;
    if (!way || (!isPressable(element) && !isPaging)) continue;
    if (
      way === 'more' &&
      (!isBelow || element.matches('[aria-haspopup]:not([aria-haspopup=false]), [aria-expanded=true]'))
    )
      continue;
    if (way === 'all' && !isBelow) continue;
    if (way === 'forward' && !isPaging && mayBeWizard(element)) isUnsure = true;
    else ways.set(way, [...(ways.get(way) ?? []), element]);
  }
  // Double arrows lead to the ends only where single ones are there to turn a page.
  const isArrow = (element: Element): boolean => !wayByWords(element);
  const nexts = ways.get('forward') ?? (numbers.length ? undefined : ways.get('last')?.filter(isArrow));
  const usable = (elements: Element[] = []): Element | undefined => elements.find((element) => !isOff(element));
  const page = numbers.length ? (currentOf(numbers) ?? counted) : undefined;
  const numbered = (number: number): Element | undefined => numbers.find((each) => each.number === number)?.element;
  const isLast = nexts?.length && !usable(nexts);
  // Where the numbers come in blocks, an ellipsis at either end leads to the block beside this one.
  const ellipsis = (end: Numbered | undefined, side: number): Element | undefined =>
    usable(
      neighbours
        .map(({ element }) => element)
        .filter((each) => ELLIPSIS.test(labelOf(each)) && each.matches(PRESSABLE) && numbersBox?.contains(each))
        .filter((each) => (end?.element.compareDocumentPosition(each) ?? 0) & side),
    );
  const nextBlock = isLast ? undefined : ellipsis(numbers.at(-1), Node.DOCUMENT_POSITION_FOLLOWING);
  const hasHigher = page !== undefined && (numbers.some(({ number }) => number > page) || nextBlock !== undefined);
  const forward = usable(nexts) ?? (page === undefined ? undefined : (numbered(page + 1) ?? nextBlock));
  // "View all", or a pager of buttons with no names, shows that there may be more and not how to page to it.
  isUnsure ||=
    !nexts && page === undefined && !ways.has('previous') && (hasUnknown || usable(ways.get('all')) !== undefined);
  isUnsure ||= leadsFurther && !nexts && page === undefined && !ways.has('more');
  const back =
    page === 1
      ? undefined
      : (numbered(1) ??
        usable(ways.get('first')) ??
        usable(ways.get('previous')) ??
        ellipsis(numbers[0], Node.DOCUMENT_POSITION_PRECEDING));
  return {
    forward: forward ?? (hasHigher || page === undefined ? undefined : usable(ways.get('last')?.filter(isArrow))),
    more: usable(ways.get('more')),
    back,
    retry: usable(ways.get('retry')),
    page,
    further: hasHigher || isUnsure ? true : isLast || page !== undefined ? false : undefined,
  };
}
