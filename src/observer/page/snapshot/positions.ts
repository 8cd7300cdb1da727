// Where a control's row stands in its table or list, and its cell in the row.
import type { Position, Positions } from '../../naming/positions.js';
import { visibleText } from '../dom/accessible-name.js';
import { oncePerCall } from '../dom/ancestor-cache.js';
import { closest, isRendered, matches, parentOf } from '../dom/dom.js';
import { undrawnRows } from './undrawn-rows.js';

const TABLE = 'table, [role=grid], [role=treegrid], [role=table]';
const TABLE_ROW = 'tr, [role=row]';
const LIST_ITEM = 'li, article, [role=listitem], [role=article], [role=option]';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
const HEADING = 'th:not([scope=row], [role=rowheader]), [role=columnheader]';
const BAR = 'nav, [role=navigation], [role=menu], [role=menubar], [role=toolbar], [role=tablist]';
const CONTROL = 'a[href], button, input:not([type=hidden]), select, textarea, [role], [contenteditable]';
const MOST_COMPARED = 12;

const tableOf = (row: Element): Element | undefined => closest(row, (at) => matches(at, TABLE));

function cellsOf(row: Element): Element[] {
  return [...row.querySelectorAll(CELL)].filter((cell) => cell.closest(TABLE_ROW) === row && isRendered(cell));
}

export function isHeaderRow(row: Element): boolean {
  if (row.parentElement?.localName === 'thead') return true;
  if (!row.querySelector(HEADING)) return false;
  const cells = cellsOf(row);
  const others = cells.filter((cell) => !matches(cell, HEADING));
  if (others.some((cell) => visibleText(cell))) return false;
  // A row of a name and some fields has one heading too, but that heading is not the last cell of a table's top row.
  const isTop = tableOf(row)?.querySelector(TABLE_ROW) === row;
  const isOverColumns = cells.length - others.length > 1 && matches(cells.at(-1) ?? row, HEADING);
  return !others.length || row.querySelector('[role=columnheader]') !== null || (isTop && isOverColumns);
}

/** A single cell across the table holds a group's title, a row's details or an "Add" link, and is not counted. */
function isBanner({ children }: Element): boolean {
  return children.length === 1 && Number(children[0]?.getAttribute('colspan')) > 1;
}

function numbered(rows: Element[], isWhole: boolean = true): Map<Element, Position> {
  return new Map(rows.map((row, at) => [row, { nth: at + 1, isLast: isWhole && at === rows.length - 1 }]));
}

/** A virtual list draws only some rows, so counting them is right only while it is at its start. */
function numberedIn(list: Element, rows: Element[]): Map<Element, Position> {
  if (!undrawnRows([list]).length) return numbered(rows);
  return closest(rows[0], (at) => at.scrollTop > 0) ? new Map() : numbered(rows, false);
}

const positionsInTable = oncePerCall((table): Map<Element, Position> => {
  const all = [...table.querySelectorAll(TABLE_ROW)].filter((row) => tableOf(row) === table && isRendered(row));
  const headers = all.filter(isHeaderRow);
  const rows = all.filter(
    (row) => !headers.includes(row) && !isBanner(row) && row.parentElement?.localName !== 'tfoot',
  );
  const indexOf = (row: Element): number => Number(row.getAttribute('aria-rowindex'));
  const count = Number(table.getAttribute('aria-rowcount'));
  const headerCount = Math.max(0, ...headers.map(indexOf));
  const declared = (row: Element): Position => ({ nth: indexOf(row) - headerCount, isLast: indexOf(row) === count });
  // On a later page of a grid the indexes run on, but a person counts the rows that show.
  const isVirtual =
    count !== 0 &&
    rows.every(indexOf) &&
    closest(rows[0], (at) => at !== document.scrollingElement && at.scrollTop > 0);
  const positions = isVirtual ? new Map(rows.map((row) => [row, declared(row)])) : numberedIn(table, rows);
  for (const header of headers) positions.set(header, { nth: 0 });
  return positions;
});

const positionsInList = oncePerCall((list) =>
  numberedIn(
    list,
    [...list.children].filter((item) => matches(item, LIST_ITEM) && isRendered(item)),
  ),
);

/** What a box asks of a person, without its numbers: the labels of its first control. */
function purposeOf(box: Element): string {
  const first = box.querySelector(CONTROL);
  const label = box.querySelector('label')?.textContent ?? first?.getAttribute('placeholder');
  const isAlone = first?.localName === 'button' && visibleText(box) === visibleText(first);
  return `${first?.localName} ${label ?? (isAlone ? first.textContent : '')}`.replace(/\d+/g, '');
}

interface Cards {
  purpose: string;
  positions: Map<Element, Position>;
}

function buildOf(box: Element): string {
  return `${box.localName} ${box.classList[0]}`;
}

/** The list's boxes of one build, if they repeat. The fields of one row are built alike too, but differ in purpose. */
function cardsOfBuild(list: Element, build: string): Cards | undefined {
  const like = [...list.children].filter(
    (box) => buildOf(box) === build && box.querySelector(CONTROL) !== null && isRendered(box),
  );
  const [purpose, other] = new Set(like.slice(0, MOST_COMPARED).map(purposeOf));
  return like.length > 1 && purpose && !other ? { purpose, positions: numberedIn(list, like) } : undefined;
}

/** Every card of a long list may be asked for its position, so the list is counted once. */
const cardsByBuild = oncePerCall(() => new Map<string, Cards | undefined>());

function cardsLike(box: Element): Cards | undefined {
  const list = parentOf(box);
  if (!list) return undefined;
  const [known, build] = [cardsByBuild(list), buildOf(box)];
  if (!known.has(build)) known.set(build, cardsOfBuild(list, build));
  return known.get(build);
}

function cardPosition(element: Element): Position | undefined {
  for (let at = parentOf(element); at && !matches(at, 'body, main'); at = parentOf(at)) {
    const cards = cardsLike(at);
    if (cards && cards.purpose === purposeOf(at)) return cards.positions.get(at);
  }
  return undefined;
}

export function positionsOf(element: Element): Positions {
  if (closest(element, (at) => matches(at, BAR)) && !closest(element, (at) => matches(at, TABLE_ROW))) return {};
  const tableRow = closest(element, (at) => matches(at, TABLE_ROW));
  const table = tableRow && tableOf(tableRow);
  if (tableRow && table) {
    const cell = closest(element, (at) => matches(at, CELL));
    return { row: positionsInTable(table).get(tableRow), column: cell && numbered(cellsOf(tableRow)).get(cell) };
  }
  const item = closest(element, (at) => matches(at, LIST_ITEM));
  if (!item) return { row: cardPosition(element) };
  // An item that holds nothing but the control belongs to a row's own list of actions.
  const outer = closest(parentOf(item), (at) => matches(at, LIST_ITEM));
  const row = outer && visibleText(item) === visibleText(element) ? outer : item;
  return { row: positionsInList(parentOf(row) ?? row).get(row) };
}

/** Whether the checkbox heads a column of checkboxes. */
export function headsCheckboxes(box: Element): boolean {
  const row = closest(box, (at) => matches(at, TABLE_ROW));
  if (!row || !isHeaderRow(row)) return false;
  const boxes = tableOf(row)?.querySelectorAll('[type=checkbox], [role=checkbox]') ?? [];
  return [...boxes].some((other) => !row.contains(other));
}
