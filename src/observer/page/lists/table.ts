// Reads a table or an ARIA grid: which rows are headers, where merged cells reach, and what each column is called.
import { saysLoading } from '../../wording.js';
import { COMPARED_RECORDS, isHeaderLine } from './header-line.js';
import { type Entry, type List, placeOf } from './list.js';
import { observer } from './observer.js';
import { isListControl } from './pager-words.js';
import { ancestorsOf, numberIn, outermost, TABLE, untilChange } from './tree.js';
import { BOX, squeeze, type Value, valueIn } from './value.js';

const ROW = 'tr, [role=row]';
const HEADER_CELL = 'th:not([scope=row], [role=rowheader]), [role=columnheader]';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';
const SORT_SIGNS = /^[▲▼△▽▴▾↑↓⇅↕⬆⬇\s]+|[▲▼△▽▴▾↑↓⇅↕⬆⬇\s]+$/g;
const MOST_HEADER_ROWS = 6;
const WIDEST_SPAN = 200;
/** How far up a table looks for another that holds its header. */
const HEADER_LEVELS = 4;

interface Slot {
  cell: Element;
  at: number;
  span: number;
}

interface TableEntry extends Entry {
  slots: Slot[];
  /** The row across the table that heads this row's group, and the one that follows this row with more about it. */
  group?: Element;
  details?: Element;
}

interface Layout {
  /** The name of each column, by its index. */
  names: string[];
  /** The columns' indexes come from the page, so they hold while it draws only some. */
  isIndexed: boolean;
  entries: TableEntry[];
  /** How many of the drawn rows hold no record. */
  others: number;
  lastGroup?: Element;
}

function spanOf(cell: Element, way: 'col' | 'row'): number {
  if (!cell.hasAttributes()) return 1;
  const span = numberIn(cell, `${way}span`) ?? numberIn(cell, `aria-${way}span`) ?? 1;
  return way === 'col' ? Math.min(Math.max(span, 1), WIDEST_SPAN) : span || Number.POSITIVE_INFINITY;
}

/** A function that places the cells of each row in turn. A cell that spans rows is in each of them. */
function slotter(): (parts: Element[]) => Slot[] {
  let carried: (Slot & { left: number })[] = [];
  let section: Node | null | undefined;
  return (parts) => {
    if (parts[0]?.parentNode !== section) carried = [];
    section = parts[0]?.parentNode;
    const above = carried;
    const slots: Slot[] = [...above];
    carried = above.filter((slot) => --slot.left > 0);
    let at = 0;
    for (const cell of parts.flatMap((row) => outermost(row, CELL, ROW)).filter(observer.isRendered)) {
      while (above.some((slot) => at >= slot.at && at < slot.at + slot.span)) at++;
      at = (numberIn(cell, 'aria-colindex') ?? at + 1) - 1;
      const slot = { cell, at, span: spanOf(cell, 'col') };
      const left = spanOf(cell, 'row') - 1;
      slots.push(slot);
      if (left > 0) carried.push({ ...slot, left });
      at += slot.span;
    }
    return slots;
  };
}

/** The drawn rows in their order. The parts of a row that is split among pinned columns are put together. */
function rowsOf(table: Element): Entry[] {
  const rows = outermost(table, ROW, `${TABLE}, tfoot`).filter(observer.isRendered);
  const unplaced = (): Entry[] => rows.map((element) => ({ element, elements: [element] }));
  const byPlace = new Map<number, Entry>();
  for (const element of rows) {
    const place = numberIn(element, 'aria-rowindex');
    const twin = place === undefined ? undefined : byPlace.get(place);
    const isSplit = twin && element.getBoundingClientRect().top === twin.element.getBoundingClientRect().top;
    if (isSplit) twin.elements.push(element);
    else if (twin) return unplaced();
    else if (place !== undefined) byPlace.set(place, { element, elements: [element], place });
    else if (isHeaderRow(element) && !byPlace.get(0)) byPlace.set(0, { element, elements: [element] });
    else if (element.textContent?.trim()) return unplaced();
  }
  return byPlace.size > 1 ? [...byPlace].sort(([a], [b]) => a - b).map(([, entry]) => entry) : unplaced();
}

function footersOf(table: Element): Element[] {
  return [...((table as HTMLTableElement).tFoot?.rows ?? [])].filter(
    (row) => observer.isRendered(row) && !row.querySelector('th a'),
  );
}

function isHeaderRow(row: Element): boolean {
  if (row.parentElement?.localName === 'thead') return true;
  const cells = outermost(row, CELL, ROW);
  const isHeader = (cell: Element): boolean => cell.matches(HEADER_CELL);
  // A row that starts with its own header, and whose other cells are fields or empty, is a record.
  return cells.some(isHeader) && cells.every((cell, at) => isHeader(cell) || (!at && !cell.textContent?.trim()));
}

/** Filters under the headers have ordinary cells, but stand in the headers' box, apart from the records. */
function countHeaderRows(rows: Entry[]): number {
  const boxOf = (at: number): Element | null | undefined => rows.at(at)?.element.parentElement;
  let count = 0;
  for (const { element, elements } of rows.slice(0, MOST_HEADER_ROWS)) {
    const isBeside = count > 0 && element.parentElement === boxOf(0) && element.localName !== 'tr';
    const isApart = boxOf(0) !== boxOf(-1) || /header/i.test(element.className);
    const isGroupTitle = count > 0 && element.childElementCount === 1 && element.parentElement?.localName === 'tbody';
    // A row of group headers is empty while none of its groups is in view.
    const isBare = !outermost(element, CELL, ROW).length && element.localName !== 'tr';
    if (isGroupTitle || !(isBare || elements.some(isHeaderRow) || (isBeside && isApart))) break;
    count++;
  }
  return count;
}

/** Older pages write their header with ordinary cells in bold. */
function startsWithPlainHeader(rows: Entry[]): boolean {
  const [first, ...rest] = rows
    .slice(0, COMPARED_RECORDS)
    .map(({ element }) => outermost(element, CELL, ROW).filter(observer.isRendered));
  return first !== undefined && isHeaderLine(first, rest);
}

export function nameIn(header: Element): string {
  return valueIn(header, true).text.replace(SORT_SIGNS, '');
}

/** Stacked headers are joined from the top down, as in "2026 Revenue". */
function namesIn(headerRows: Entry[]): string[] {
  const place = slotter();
  const rows = headerRows.map(({ elements }) => place(elements));
  const stacks: string[][] = [];
  for (const [index, slots] of rows.entries()) {
    // One cell over all the columns is the table's title.
    const width = Math.max(...rows.slice(index + 1).map(({ length }) => length));
    if (slots.length === 1 && width > 1 && (slots[0]?.span ?? 1) >= width) continue;
    for (const { cell, at, span } of slots) {
      const isFilter = index > 0 && (!cell.matches(HEADER_CELL) || cell.querySelector('input, select'));
      const selectsAll = cell.querySelector(BOX) && /^(?:select|toggle|check)\b|^$/i.test(valueIn(cell, true).text);
      const name = isFilter || selectsAll ? '' : nameIn(cell);
      for (let column = at; column < at + span; column++) {
        const stack = stacks[column] ?? [];
        stacks[column] = name && stack.at(-1) !== name ? [...stack, name] : stack;
      }
    }
  }
  return Array.from(stacks, (stack) => stack?.join('\n') ?? '');
}

/** A header that stays in view is often a table of its own, with no records. */
function namesBeside(table: Element, width: number): string[] {
  for (const ancestor of ancestorsOf(table).slice(0, HEADER_LEVELS)) {
    const tables = outermost(ancestor, TABLE);
    const before = tables[tables.indexOf(table) - 1];
    if (!before) continue;
    const rows = rowsOf(before);
    const names = countHeaderRows(rows) === rows.length ? namesIn(rows) : [];
    return names.length >= width ? names : [];
  }
  return [];
}

/** A table with no header may give each record two rows, of which the second is indented and has one cell of words. */
function joinSecondLines(entries: TableEntry[]): TableEntry[] {
  const filledIn = (entry?: TableEntry): Slot[] => entry?.slots.filter(({ cell }) => cell.textContent?.trim()) ?? [];
  const fits = (entry: TableEntry, at: number): boolean => {
    const [first, other] = filledIn(entry);
    if (at % 2 === 0) return first?.at === 0 && other !== undefined;
    return first !== undefined && first.at > 0 && !other && entry.element.className !== entries[0]?.element.className;
  };
  if (entries.length % 2 || !entries.every(fits)) return entries;
  return entries.flatMap((entry, at) => {
    const second = entries[at + 1];
    if (at % 2 || !second) return [];
    return { ...entry, elements: [...entry.elements, ...second.elements], details: filledIn(second)[0]?.cell };
  });
}

function layOut(table: Element): Layout {
  const rows = rowsOf(table);
  const headerRows = rows.slice(0, countHeaderRows(rows) || Number(startsWithPlainHeader(rows)));
  const place = slotter();
  const body = rows.slice(headerRows.length).map((row): TableEntry => ({ ...row, slots: place(row.elements) }));
  const widest = body.reduce((most, { slots }) => Math.max(most, slots.length), 0);
  const names = headerRows.length ? namesIn(headerRows) : namesBeside(table, widest);
  const width = Math.max(names.length, widest);
  const entries: TableEntry[] = [];
  let group: Element | undefined;
  for (const entry of body) {
    const [first] = entry.slots;
    if (!first || (entry === body.at(-1) && isListControl(entry.element))) continue;
    if (entry.slots.length > 1 || width < 2 || first.span < Math.max(2, width - 1)) {
      const repeatsHeader = headerRows.length && first.cell.matches(HEADER_CELL) && isHeaderRow(entry.element);
      if (!repeatsHeader) entries.push(group ? { ...entry, group } : entry);
      continue;
    }
    const text = squeeze(first.cell.textContent ?? '');
    const last = entries.at(-1);
    if (!text || saysLoading(text) || isListControl(first.cell)) continue;
    if (!last || group || first.cell.localName === 'th') group = first.cell;
    else if (entry !== body.at(-1) || entries.some(({ details }) => details)) last.details = first.cell;
  }
  const isIndexed = (entries[0]?.slots[0]?.cell ?? table).hasAttribute('aria-colindex');
  const records = names.length ? entries : joinSecondLines(entries);
  return { names, isIndexed, entries: records, others: rows.length - records.length, lastGroup: group };
}

export function tableList(root: Element): List {
  const layout = untilChange(() => layOut(root));
  const columns: List['columns'] = new Map();
  const keys = untilChange(() => {
    const { names, isIndexed } = layout();
    return names.map((stacked, at) => {
      const name = stacked.replaceAll('\n', ' ');
      const twins = names.slice(0, at).filter((other) => other === stacked).length;
      const key = isIndexed || !name ? `@${at}` : `${twins} ${name}`;
      // While a grid scrolls sideways, only a part of a stacked header may be drawn.
      const known = columns.get(key);
      if (name && !(known?.isDeclared && known.name.length > name.length))
        columns.set(key, { key, name, aliases: stacked.split('\n').slice(-1), isDeclared: true, order: at });
      return key;
    });
  });
  keys();

  function read(entry: Entry): Map<string, Value> {
    const { slots, group, details } = entry as TableEntry;
    const values = new Map<string, Value>();
    const known = keys();
    const add = (key: string, name: string, order: number, value: Value): void => {
      if (!columns.has(key) && (value.text || value.url)) columns.set(key, { key, name, order });
      values.set(key, value);
    };
    for (const { cell, at } of slots) {
      const value = valueIn(cell);
      const label = cell.getAttribute('data-label') ?? (value.isBox ? 'Selected' : `Column ${at + 1}`);
      add(known[at] ?? `@${at}`, label, at, value);
    }
    if (group) add('group', 'Group', -1, valueIn(group));
    if (details) add('details', 'Details', WIDEST_SPAN, valueIn(details));
    return values;
  }

  return {
    root,
    shape: { kind: 'table', ...placeOf(root), headers: layout().names },
    columns,
    entries: () => layout().entries,
    read,
    notes(): string[][] {
      const { entries, lastGroup } = layout();
      const footers = footersOf(root).map((row) => outermost(row, CELL).map((cell) => valueIn(cell).text));
      return [...(lastGroup && entries.at(-1)?.group !== lastGroup ? [[valueIn(lastGroup).text]] : []), ...footers];
    },
    declaredTotal(): number | undefined {
      const count = numberIn(root, 'aria-rowcount') ?? -1;
      return count < 0 ? undefined : Math.max(0, count - layout().others - footersOf(root).length);
    },
    undrawnColumns(): number | undefined {
      const { entries, isIndexed } = layout();
      const count = numberIn(root, 'aria-colcount') ?? 0;
      const drawn = entries[0]?.slots.reduce((sum, { span }) => sum + span, 0) ?? count;
      return isIndexed && drawn < count ? count : undefined;
    },
  };
}
