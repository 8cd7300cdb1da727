// Lists what a document has that could be collected, and finds one of those lists again by its shape.
import type { ListOffer, ListShape } from '../../list-protocol.js';
import type { ChildFrame } from '../../page-protocol.js';
import { hasWords } from '../../wording.js';
import { boxTable } from './box-table.js';
import { cardList, runsUnder } from './cards.js';
import { elementsAt, type List } from './list.js';
import { observer } from './observer.js';
import { tableList } from './table.js';
import { ancestorsOf, childrenOf, classOf, HEADING, outermost, TABLE, walk, wordsIn } from './tree.js';
import { valueIn } from './value.js';

const SAMPLED_ROWS = 50;
const MOST_FIELDS_COUNTED = 5;
const MOST_OFFERS = 40;
const SIDE = 'aside, footer, header, [role=complementary], [role=contentinfo]';
const DIALOG = 'dialog[open], [role=dialog], [role=alertdialog]';
const SORTS_OF_LIST = /^(?:list|table|grid|container|wrapper|feed)$/;

export interface Candidate {
  list: List;
  fields: number;
  isPart?: boolean;
}

/** The lists that have been found in this document, by their shapes. */
const known = new Map<string, List>();

/** A table with no header that holds other tables only lays the page out. */
function isDataTable(table: Element): boolean {
  const inner = table.querySelector(TABLE);
  if (table.matches('table:not([role])') && inner) return table.querySelector(':scope > * > tr > th') !== null;
  return !inner || outermost(table, 'tr, [role=row]', TABLE).length > 0;
}

function runList(root: Element, item: NonNullable<ListShape['item']>): List {
  const cards = cardList(root, item);
  return boxTable(cards) ?? cards;
}

/** The lists of the document, but for those in `skipped`. */
export function candidates(skipped?: Element): Candidate[] {
  const tables = new Set<Element>();
  const isTable = (table: Element): boolean => isDataTable(table) && tables.add(table).size > 0;
  const runs = document.body ? runsUnder(document.body, isTable, skipped) : [];
  return [
    ...[...tables].map(tableList).map((list) => ({ list, fields: Math.max(list.shape.headers.length, 2) })),
    ...runs.map(({ root, item, fields, isPart }) => {
      const list = runList(root, item);
      return { list, fields: list.shape.headers.length || fields, isPart };
    }),
  ];
}

/** The nearest heading before the list, unless a table stands between them. */
function headingBefore(root: Element): string | undefined {
  const own = childrenOf(root)[0];
  if (own?.matches(HEADING)) return valueIn(own).text;
  const chain = [root, ...ancestorsOf(root)];
  for (const [level, parent] of chain.slice(1).entries()) {
    const siblings = childrenOf(parent);
    for (const sibling of siblings.slice(0, siblings.indexOf(chain[level] ?? root)).reverse()) {
      const heading = sibling.matches(HEADING) ? sibling : outermost(sibling, HEADING, `${SIDE}, nav, li`).at(-1);
      if (heading && observer.isRendered(heading)) return valueIn(heading).text;
    }
  }
  return undefined;
}

export function namesOf({ root }: List): Pick<ListOffer, 'names' | 'pageNames'> {
  const labelled = [root, ...ancestorsOf(root).slice(0, 2)].map(observer.containerName).find(Boolean);
  const idWords = wordsIn(root.id).filter((word) => !SORTS_OF_LIST.test(word));
  const main = document.querySelector('h1');
  return {
    names: [labelled, headingBefore(root), idWords.length === 1 ? idWords[0] : undefined].flatMap((name) => name || []),
    pageNames: [document.title, main ? valueIn(main).text : ''].filter(Boolean),
  };
}

function weightOf({ list, fields, isPart }: Candidate): number {
  const { root, shape } = list;
  const around = [root, ...ancestorsOf(root)];
  const rows = Math.max(list.entries().length, list.declaredTotal() ?? 0);
  const factors = [
    shape.kind === 'table' ? 3 : 1,
    // A run of paragraphs is prose.
    shape.item?.tag === 'p' ? 0.2 : 1,
    isPart ? 0.5 : 1,
    around.some((each) => each.matches(SIDE)) ? 0.1 : 1,
    around.some((each) => each.matches(DIALOG)) ? 20 : 1,
    Math.min(1, root.getBoundingClientRect().width / innerWidth + 0.5),
  ];
  return factors.reduce((product, each) => product * each, (rows + 0.5) * Math.min(fields, MOST_FIELDS_COUNTED));
}

function offerOf(candidate: Candidate, words: string | undefined): ListOffer {
  const { list } = candidate;
  const entries = list.entries();
  const textsOf = (at: number): string[] =>
    [...(entries[at] ? list.read(entries[at]).values() : [])].map(({ text }) => text);
  for (let at = 0; at < SAMPLED_ROWS; at++) textsOf(at);
  known.set(JSON.stringify(list.shape), list);
  return {
    shape: list.shape,
    ...namesOf(list),
    columns: [...list.columns.values()],
    notes: list.notes(),
    hasUndrawnColumns: list.undrawnColumns() !== undefined,
    drawn: entries.length,
    weight: weightOf(candidate),
    hasWords: words !== undefined && entries.some((_, at) => hasWords(textsOf(at).join(' '), words)),
  };
}

function childFrames(): ChildFrame[] {
  return observer.scanPage().frames.flatMap((frame) => (!frame.isUnseen && observer.describeFrame(frame)) || []);
}

/** The offers come in page order. */
export function findLists({ words }: { words?: string }): { offers: ListOffer[]; frames: ChildFrame[] } {
  const frames = childFrames();
  known.clear();
  // A table with a header alone is empty, unless it is the header of the table after it.
  const all = candidates().filter(({ list }, at, others) => {
    const isHeaderOfNext = others[at + 1]?.list.shape.headers.join() === list.shape.headers.join();
    const isOwnTable = others[at + 1]?.list.root.querySelector('th') !== null;
    const isHeaderOfBoxes = others.some(
      ({ list: { shape } }) => shape.item && shape.headers.join() === list.shape.headers.join(),
    );
    const isEmptyTable = list.shape.headers.length > 0 && (!isHeaderOfNext || isOwnTable) && !isHeaderOfBoxes;
    return list.entries().length > 0 || isEmptyTable;
  });
  const kept = all.sort((a, b) => weightOf(b) - weightOf(a)).slice(0, MOST_OFFERS);
  const topOf = ({ list }: Candidate): number => list.root.getBoundingClientRect().top;
  const leftOf = ({ list }: Candidate): number => list.root.getBoundingClientRect().left;
  kept.sort((a, b) => topOf(a) - topOf(b) || leftOf(a) - leftOf(b));
  return { offers: kept.map((each) => offerOf(each, words)), frames };
}

function findAgain(shape: ListShape): List | undefined {
  const atPath = elementsAt(document.documentElement, shape.path.split(' '));
  const elsewhere: Element[] = [];
  const isMarked = (element: Element): boolean =>
    shape.id ? element.id === shape.id : shape.className !== '' && classOf(element) === shape.className;
  // A later page may wrap the list in other boxes.
  if (!atPath.some((element) => isMarked(element) && observer.isRendered(element)) && document.body)
    walk(document.body, (element) => {
      const isLike = shape.item ? isMarked(element) : element.matches(TABLE) && isDataTable(element);
      if (isLike) elsewhere.push(element);
      return !isLike;
    });
  const scoreOf = (root: Element): number =>
    Number(root.id === shape.id) * 4 +
    Number(classOf(root) === shape.className) * 2 +
    Number(root === atPath[shape.nth]);
  const roots = [...new Set([...atPath, ...elsewhere])]
    .filter(observer.isRendered)
    .sort((a, b) => scoreOf(b) - scoreOf(a));
  for (const root of roots) {
    const list = shape.item ? runList(root, shape.item) : tableList(root);
    const shared = shape.headers.filter((name) => list.shape.headers.includes(name)).length;
    const isSameTable = shape.headers.length
      ? shared > shape.headers.length / 2
      : scoreOf(root) >= 6 && atPath.includes(root);
    const isSameCards = scoreOf(root) >= 6 || (shape.item?.token !== '' && list.entries().length > 0);
    if (shape.item ? isSameCards : isSameTable) return list;
  }
  return undefined;
}

export function listOf(shape: ListShape): List | undefined {
  observer.watch(document);
  const key = JSON.stringify(shape);
  const earlier = known.get(key);
  if (earlier?.root.isConnected && observer.isRendered(earlier.root)) return earlier;
  const list = findAgain(shape);
  if (list) known.set(key, list);
  return list;
}
