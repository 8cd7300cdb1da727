// What a list and its surroundings say of its other rows: the pager, stated totals and signs of loading.
import type { ListState, StateRequest } from '../../list-protocol.js';
import { type Statement, singular, statementIn } from '../../stated-totals.js';
import { saysLoading, wordsOf } from '../../wording.js';
import { cardList } from './cards.js';
import { listOf, namesOf } from './find.js';
import type { List } from './list.js';
import { loneButtonUnder } from './lone-button.js';
import { hashOfRow } from './mark.js';
import { observer } from './observer.js';
import { mayPage, NEAR_PX, pageMenuAmong, pagerAmong } from './pager.js';
import { labelOf, linksToNextPage } from './pager-words.js';
import { orderedEntries, scrollerOf } from './scroller.js';
import { looseTextsOf, type Neighbour, neighboursOf, ownerTest, rivalsOf } from './surroundings.js';
import { ancestorsOf, classOf, hashOf } from './tree.js';
import { addressOf } from './value.js';

const PRINTED_ROWS = 100;
const LONGEST_STATEMENT = 100;
const FAULT =
  /something went wrong|(?:failed|unable|could ?n[o’']t|can ?n?[o’']t)(?: to| be)? (?:load|fetch|retrieve)|error (?:while )?(?:loading|fetching)|error (?:has )?occurred|too many requests|rate limit (?:exceeded|reached)/i;
const SPINNER = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])';

/** The element's text, and each piece of it. */
function textsOf(element: Element): string[] {
  const pieces: string[] = [];
  const gather = (at: Element): void =>
    observer.forEachChild(at, (child) => {
      if (child instanceof Text) pieces.push(child.data);
      else if (child instanceof HTMLInputElement && /^\d+$/.test(child.value)) pieces.push(child.value);
      else if (child instanceof Element && child.localName !== 'select' && observer.isRendered(child)) gather(child);
    });
  gather(element);
  const own = [...element.childNodes].flatMap((node) => (node instanceof Text ? node.data : []));
  return [pieces.join(' '), ...own].map(tidy);
}

/** Spaces that do not break are kept between digits, since they may group them. */
function tidy(text: string): string {
  return text
    .replace(/[ \t\r\n]+|(?<!\d)\s|\s(?!\d)/g, ' ')
    .replace(/ +/g, ' ')
    .trim();
}

function mayState(element: Element): boolean {
  const text = element.childElementCount > 30 ? '' : labelOf(element);
  return text.length <= LONGEST_STATEMENT && /\d/.test(text) && !element.closest('a, button, label, header nav');
}

function statementsOf(
  list: List,
  neighbours: Neighbour[],
  noun: string,
  isOwn: (element: Element) => boolean,
): Statement[] {
  const { names, pageNames } = namesOf(list);
  const nouns = new Set([noun, ...names, ...pageNames].flatMap(wordsOf).map(singular));
  const inElements = neighbours.flatMap(({ element, gap, isInPager }) => {
    if (!isInPager && gap > NEAR_PX) return [];
    const found = textsOf(element).flatMap((text) => statementIn(text, nouns, isInPager) ?? []);
    // A count in the site's header is that of a basket or an inbox.
    const isElsewhere = !isInPager && element.closest('body > header, body > * > header:has(nav), nav') !== null;
    return found.length && !isElsewhere && isOwn(element) ? found : [];
  });
  return [...inElements, ...looseTextsOf(list, NEAR_PX).flatMap((text) => statementIn(tidy(text), nouns, false) ?? [])];
}

function showsWork(element: Element): boolean {
  const isSign =
    element.matches(SPINNER) ||
    (!element.childElementCount && saysLoading(labelOf(element))) ||
    (/spinner|skeleton|loader/i.test(classOf(element)) && element.getAnimations({ subtree: true }).length > 0);
  return isSign && element.checkVisibility({ opacityProperty: true }) && element.getBoundingClientRect().height > 1;
}

function tellsOfFault(element: Element): boolean {
  const text = element.childElementCount > 2 ? '' : labelOf(element);
  return text.length <= LONGEST_STATEMENT && FAULT.test(text) && element.checkVisibility({ opacityProperty: true });
}

/** A list with no rows that takes a frame's place. */
function listAt(frame: number): List | undefined {
  const element = observer.elementOf(frame);
  return element ? cardList(element, { steps: [], tag: '', token: '', outlines: [] }) : undefined;
}

/** Null if the document does not have the list. */
export function listState({ shape, noun, counted, frame }: StateRequest): ListState | null {
  const list = frame === undefined ? listOf(shape) : listAt(frame);
  if (!list) return null;
  const entries = orderedEntries(list, scrollerOf(list));
  const rivals = rivalsOf(list);
  const isOwn = ownerTest(list, rivals);
  const header = list.shape.headers.join();
  const neighbours = neighboursOf(
    list,
    (element) => mayPage(element) || mayState(element) || showsWork(element) || tellsOfFault(element),
  );
  const controls = neighbours.filter(
    ({ element, gap, isInPager }) =>
      (isInPager || gap <= NEAR_PX || linksToNextPage(element)) && mayPage(element) && isOwn(element),
  );
  const pager = pagerAmong(controls, counted);
  const statements = statementsOf(
    list,
    neighbours.filter(({ element }) => mayState(element)),
    noun,
    isOwn,
  );
  const range = statements.find((each) => each.kind === 'range');
  const menu = pageMenuAmong(controls);
  const paged =
    statements.find((each) => each.kind === 'page') ?? (menu && { page: menu.selectedIndex + 1, pages: menu.length });
  const isCut = statements.some((each) => each.kind === 'first' && each.count === entries.length);
  const fault = neighbours.findLast(
    ({ element, gap, isBelow }) =>
      gap <= NEAR_PX && (isBelow || !entries.length) && tellsOfFault(element) && isOwn(element),
  );
  // With no other control, the dropdown turns the pages.
  const turner = menu && !pager.forward && !pager.back ? menu : undefined;
  const option = turner?.options[turner.selectedIndex + 1]?.label;
  const counts = range ? [range.total] : statements.flatMap((each) => (each.kind === 'count' ? each.total : []));
  const declared = list.declaredTotal();
  const page = paged?.page ?? pager.page;
  const isFirst = page === 1 || (range !== undefined && range.from <= 1);
  const lone = loneButtonUnder(list, controls);
  const idOf = (element: Element | undefined): number | undefined => element && observer.idOf(element);
  const printed = [...entries.slice(0, PRINTED_ROWS), ...entries.slice(PRINTED_ROWS).slice(-PRINTED_ROWS)];
  return {
    print: hashOf(printed.map((entry) => hashOfRow(list, entry)).join()),
    firstHash: hashOfRow(list, entries[0]),
    firstRow: idOf(entries[0]?.element),
    drawn: entries.length,
    twins: header ? rivals.filter((rival) => rival.list.shape.headers.join() === header).length : 0,
    controls: {
      forward: idOf(option ? turner : pager.forward),
      more: idOf(pager.more),
      back: isFirst ? undefined : idOf(turner ?? pager.back),
    },
    options: turner && { forward: option, back: turner.options[0]?.label },
    forwardUrl: pager.forward && addressOf(pager.forward),
    position: page === undefined ? range && { row: range.from } : { page },
    further: paged
      ? paged.page < paged.pages
      : range
        ? range.to < range.total
        : isCut && !counts.length
          ? true
          : pager.further,
    totals: counts.length ? [...new Set(counts)] : declared === undefined ? [] : [declared],
    totalsFrom: range ? 'range' : counts.length ? 'count' : 'aria',
    isBusy:
      [list.root, ...ancestorsOf(list.root)].some((each) => each.matches('[aria-busy=true]')) ||
      neighbours.some(({ element, gap }) => gap <= NEAR_PX && showsWork(element) && isOwn(element)),
    fault: fault && labelOf(fault.element),
    retry: pager.retry && labelOf(pager.retry),
    loneButton: lone && labelOf(lone),
  };
}
