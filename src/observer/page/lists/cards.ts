// Finds and reads lists that are no tables: runs of sibling elements that are built alike.
import type { ListShape } from '../../list-protocol.js';
import { saysLoading } from '../../wording.js';
import { fieldsOf } from './card-fields.js';
import { type Entry, elementsAt, type List, placeOf } from './list.js';
import { observer } from './observer.js';
import { isListControl, isPagerBox } from './pager-words.js';
import { ancestorsOf, childrenOf, classOf, HEADING, HOLDS_NO_ROWS, numberIn, TABLE, untilChange } from './tree.js';

type Item = NonNullable<ListShape['item']>;

const ITEM = 'li, article, [role=listitem], [role=article], [role=option], [role=treeitem], [role=row]';
const NO_ITEM =
  /^(?:br|hr|h[1-6]|option|input|button|label|img|span|b|i|em|strong|code|td|th|dt|dd|thead|tbody|header|footer|nav|main|aside)$/;
const NAVIGATION = 'nav, [role=navigation], [role=menu], [role=menubar], [role=tablist], [role=toolbar], [role=banner]';
const SAMPLED = 12;
/** A run with more items than this is a list, and no layout that may hold another. */
const MOST_PARTS = 12;
const DEEPEST_INNER = 3;
const LINKED_TITLE = 'linked title';

export interface Run {
  root: Element;
  item: Item;
  items: Element[];
  /** How many fields an item has on average. */
  fields: number;
  /** It is one of several runs that are also offered as one list. */
  isPart?: boolean;
}

/** The tags of an element's children, in which a run of one tag counts once. */
function outlineOf(element: Element, depth: number = 2): string {
  const parts = childrenOf(element).map((child) => child.localName + (depth > 1 ? `(${outlineOf(child, 1)})` : ''));
  return parts.filter((part, at) => part !== parts[at - 1]).join();
}

function isItem(element: Element, { tag, token, outlines }: Item): boolean {
  if (element.localName !== tag) return false;
  if (element.matches(ITEM) || (token && element.classList.contains(token))) return true;
  const outline = outlineOf(element);
  return token ? outline !== '' && outlines.includes(outline) : outline !== '' || outlines.includes(outline);
}

function commonest(values: string[]): [string, number] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, each) => (each[1] > best[1] ? each : best), ['', 0]);
}

function sizeOf(elements: Element[]): number {
  const own = (element: Element): string =>
    element.textContent?.trim() || (observer.shadowOf(element)?.textContent ?? '');
  return elements.reduce((sum, element) => sum + own(element).replace(/\s+/g, '').length, 0);
}

function isRecord(element: Element): boolean {
  if (!observer.isRendered(element)) return false;
  const text = element.textContent?.trim() ?? '';
  return text.length > 60 || !(saysLoading(text) || isListControl(element));
}

function measure(root: Element, item: Item, items: Element[]): Run | undefined {
  const fields = items
    .slice(0, SAMPLED)
    .map(fieldsOf)
    .filter(({ length }) => length);
  if (!fields.length) return undefined;
  // The parts of a layout may share a class, but they have few fields in common.
  const keys = fields.flatMap((each) => each.map(({ key }) => key));
  const shared = keys.filter((key) => keys.filter((other) => other === key).length > fields.length / 2);
  const isAlike = items.every((each) => each.matches(ITEM)) || shared.length >= keys.length / 2;
  return isAlike ? { root, item, items, fields: keys.length / fields.length } : undefined;
}

/** The children of `parent` that are built alike. */
function runIn(parent: Element): Run | undefined {
  const isCandidate = (child: Element): boolean =>
    !NO_ITEM.test(child.localName) && !HOLDS_NO_ROWS.test(child.localName);
  const children = childrenOf(parent).filter(isCandidate);
  const [tag] = commonest(children.map(({ localName }) => localName));
  const ofTag = children.filter((child) => child.localName === tag && observer.isRendered(child));
  if (ofTag.length < 2 && !ofTag[0]?.matches(ITEM)) return undefined;
  const sample = ofTag.slice(0, SAMPLED * 4);
  const [common, count] = commonest(sample.flatMap((child) => (child.classList.length ? [...child.classList] : [''])));
  const token = count > 1 ? common : '';
  const marked = sample.filter((child) => !token || child.classList.contains(token));
  const [outline, sharing] = commonest(marked.map((child) => outlineOf(child)));
  if (!token && sharing < 2 && !sample[0]?.matches(ITEM)) return undefined;
  const outlines = token ? [...new Set(marked.map((child) => outlineOf(child)))] : [outline];
  const item = { steps: [], tag, token, outlines };
  return measure(
    parent,
    item,
    ofTag.filter((child) => isItem(child, item) && isRecord(child)),
  );
}

function innerRun(element: Element, depth: number = DEEPEST_INNER): Run | undefined {
  const own = runIn(element);
  if (own || !depth) return own;
  const largest = childrenOf(element).reduce<Element | undefined>(
    (best, child) => (!best || sizeOf([child]) > sizeOf([best]) ? child : best),
    undefined,
  );
  return largest && innerRun(largest, depth - 1);
}

/** Whether `box` goes on with the items of `root`, as when a feed puts each batch in a box of its own. */
function isTwin(root: Element, box: Element | null, item: Item): box is Element {
  if (item.steps.length || !(item.token || item.tag === 'li' || item.tag === 'article')) return false;
  return (
    box?.localName === root.localName &&
    classOf(box) === classOf(root) &&
    !box.querySelector(`:scope > :is(${HEADING})`)
  );
}

function itemsOf(root: Element, item: Item): Element[] {
  const boxes = elementsAt(root, item.steps);
  for (let box = root.nextElementSibling; isTwin(root, box, item) && !box.id; box = box.nextElementSibling)
    boxes.push(box);
  const children = boxes.flatMap((box) => childrenOf(box));
  const items = new Set(children.filter((child) => isItem(child, item)));
  const [model] = items;
  const isVariant = model && items.size < children.length ? variantTest(model) : undefined;
  return children.filter((child) => (items.has(child) || isVariant?.(child)) && isRecord(child));
}

/** A test for a card that has other markup than `model`, as a featured product has, and much the same fields. */
function variantTest(model: Element): (element: Element) => boolean {
  const keysOf = (element: Element): string[] =>
    fieldsOf(element).map(({ key, name, value }) => (name === 'Title' && value.url ? LINKED_TITLE : key));
  const keys = keysOf(model);
  return (element) => {
    if (!keys.includes(LINKED_TITLE) || NO_ITEM.test(element.localName)) return false;
    const own = keysOf(element);
    const shared = own.filter((key) => keys.includes(key));
    return shared.includes(LINKED_TITLE) && shared.length >= Math.max(2, keys.length / 2, own.length / 2);
  };
}

/** The cards inside a run's items, if those are only the lines of a layout or groups under headings. */
function unwrap(run: Run): Run | undefined {
  const [first] = run.items;
  const inner = first && innerRun(first);
  if (!first || !inner || first.matches('article') || inner.items.length < 2) return undefined;
  const chain = [inner.root, ...ancestorsOf(inner.root)];
  const steps = chain.slice(0, chain.indexOf(first) + 1).map(({ localName }) => localName);
  const item = { ...inner.item, steps: steps.reverse() };
  const sample = run.items.slice(0, SAMPLED);
  const within = sample.flatMap((each) => elementsAt(each, item.steps.slice(1))).flatMap((box) => childrenOf(box));
  const share = sizeOf(within.filter((child) => isItem(child, item))) / sizeOf(sample);
  const hasTitles = inner.items.every((each) => each.querySelector(`${HEADING}, a[href]`));
  const isGrouped =
    inner.fields >= 2 ? hasTitles || inner.item.tag === 'li' : inner.item.tag === 'li' && !first.matches(ITEM);
  const isWrapper = isGrouped
    ? share > 0.7 && run.fields < inner.fields * inner.items.length + 3
    : share > 0.98 && inner.fields >= 2;
  // A card with a heading and a list of features is one record.
  if (!isWrapper || (inner.fields < 2 && run.fields > 2)) return undefined;
  return measure(run.root, item, itemsOf(run.root, item));
}

/** The runs under `element`, outside `skipped` and outside tables that `isTable` takes. */
export function runsUnder(element: Element, isTable: (table: Element) => boolean, skipped?: Element): Run[] {
  if (element === skipped || HOLDS_NO_ROWS.test(element.localName) || element.matches(NAVIGATION)) return [];
  if (isPagerBox(element) && sizeOf([element]) < 200) return [];
  if (!observer.isRendered(element) || (element.matches(TABLE) && isTable(element))) return [];
  const holdsSkipped = skipped !== undefined && observer.contains(element, skipped);
  const found = holdsSkipped ? undefined : runIn(element);
  const run = found?.items.some((item, at) => at < SAMPLED && item.matches(TABLE)) ? undefined : found;
  const items = new Set(run && run.items.length > MOST_PARTS ? run.items : []);
  const all = childrenOf(element).flatMap((child) => (items.has(child) ? [] : runsUnder(child, isTable, skipped)));
  const goesOn = ({ root, item }: Run): boolean =>
    !root.id &&
    all.some(
      (other) =>
        other.root.nextElementSibling === root && isTwin(other.root, root, other.item) && other.item.tag === item.tag,
    );
  const inner = all.filter((each) => !goesOn(each));
  if (!run) return inner;
  const isInside = (each: Run): boolean => run.items.some((item) => observer.contains(item, each.root));
  const outside = inner.filter((each) => !isInside(each));
  const merged = unwrap(run);
  const isPart = (each: Run): boolean => isInside(each) && !isTwin(each.root, each.root.nextElementSibling, each.item);
  if (merged) return [merged, ...outside, ...inner.filter(isPart).map((each) => ({ ...each, isPart: true }))];
  const holdsList = (each: Run): boolean =>
    each.items.length > run.items.length &&
    sizeOf(each.items) > sizeOf(run.items) * 0.6 &&
    (each.fields >= 2 || run.items.length < 3);
  const isLayout =
    !items.size && (inner.filter(isInside).some(holdsList) || run.items.some((item) => item.querySelector(TABLE)));
  return isLayout ? inner : [run, ...outside];
}

export function cardList(root: Element, item: Item): List {
  const columns: List['columns'] = new Map();
  const entries = untilChange((): Entry[] => {
    const all = itemsOf(root, item).map((element) => ({
      element,
      elements: [element],
      place: numberIn(element, 'aria-posinset'),
    }));
    const isPlaced =
      all.every(({ place }) => place !== undefined) && new Set(all.map(({ place }) => place)).size === all.length;
    return isPlaced
      ? all.sort((a, b) => (a.place ?? 0) - (b.place ?? 0))
      : all.map((entry) => ({ ...entry, place: undefined }));
  });
  return {
    root,
    shape: { kind: 'cards', ...placeOf(root), headers: [], item },
    columns,
    entries,
    read({ element }: Entry): ReturnType<List['read']> {
      const fields = fieldsOf(element);
      for (const { key, name, aliases } of fields)
        if (!columns.has(key)) columns.set(key, { key, name, aliases, order: columns.size });
      return new Map(fields.map(({ key, value }) => [key, value]));
    },
    declaredTotal(): number | undefined {
      const last = entries().at(-1);
      const size = last?.place === undefined ? -1 : (numberIn(last.element, 'aria-setsize') ?? -1);
      return size < 0 ? undefined : size;
    },
    notes: () => [],
    undrawnColumns: () => undefined,
  };
}
