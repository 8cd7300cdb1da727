// Reads a table that is only laid out as one: plain boxes that line up under a line of names.
import { COMPARED_RECORDS, isHeaderLine, mayBeNames } from './header-line.js';
import type { Entry, List } from './list.js';
import { observer } from './observer.js';
import { nameIn } from './table.js';
import { ancestorsOf, childrenOf, HOLDS_NO_ROWS, untilChange } from './tree.js';
import { valueIn } from './value.js';

/** How far up the rows look for their header. */
const HEADER_LEVELS = 5;

interface Layout {
  header: Element[];
  entries: Entry[];
  cellsOf(entry: Entry): Element[];
}

function boxesIn(element: Element): Element[] {
  return childrenOf(element).filter(
    (child) => child.localName !== 'colgroup' && !HOLDS_NO_ROWS.test(child.localName) && observer.isRendered(child),
  );
}

/** The boxes of a row, inside any wrappers. */
function cellsIn(row: Element): Element[] {
  const boxes = boxesIn(row);
  return boxes.length === 1 && boxes[0] ? cellsIn(boxes[0]) : boxes;
}

function isRightOf(cell: Element, before: Element): boolean {
  return cell.getBoundingClientRect().left >= before.getBoundingClientRect().right - 1;
}

/** The index of the name that stands over the cell's middle. */
function columnOf(cell: Element, header: Element[]): number {
  const { left, right } = cell.getBoundingClientRect();
  const middle = (left + right) / 2;
  return header.findIndex((name) => {
    const box = name.getBoundingClientRect();
    return box.left <= middle && middle <= box.right;
  });
}

function linesUp(header: Element[], cells: Element[]): boolean {
  return cells.length > 1 && cells.every((cell, at) => columnOf(cell, header) === at);
}

/** Most records have a cell under each name. Others may be headings of groups. */
function headsMost(header: Element[], records: Element[][]): boolean {
  return records.filter((cells) => linesUp(header, cells)).length > records.length / 2;
}

function headerBefore(row: Element, records: Element[][]): Element[] | undefined {
  for (const box of [row, ...ancestorsOf(row).slice(0, HEADER_LEVELS)]) {
    const parent = observer.parentOf(box);
    const siblings = parent ? boxesIn(parent) : [];
    const before = siblings.slice(0, siblings.indexOf(box)).findLast((each) => each.textContent?.trim());
    if (!before) continue;
    const cells = cellsIn(before);
    return headsMost(cells, records) && (before.querySelector('th') || mayBeNames(cells)) ? cells : undefined;
  }
  return undefined;
}

/** Each row has a box of its own. */
function layOutRows(entries: Entry[]): Layout | undefined {
  const cellsOf = ({ element }: Entry): Element[] => cellsIn(element);
  const [first, ...rest] = entries.slice(0, COMPARED_RECORDS).map(cellsOf);
  if (!first || !entries[0]) return undefined;
  if (isHeaderLine(first, rest) && headsMost(first, rest)) return { header: first, entries: entries.slice(1), cellsOf };
  const header = headerBefore(entries[0].element, [first, ...rest]);
  return header && { header, entries, cellsOf };
}

/** All the cells are children of one CSS grid. */
function layOutCells(root: Element): Layout | undefined {
  if (!getComputedStyle(root).display.endsWith('grid')) return undefined;
  const lines: Entry[] = [];
  for (const element of boxesIn(root)) {
    const line = lines.at(-1)?.elements;
    if (line && isRightOf(element, line.at(-1) as Element)) line.push(element);
    else lines.push({ element, elements: [element] });
  }
  const cellsOf = ({ elements }: Entry): Element[] => elements;
  const [header = [], ...records] = lines.slice(0, COMPARED_RECORDS).map(cellsOf);
  const isTable = isHeaderLine(header, records) && headsMost(header, records);
  return isTable ? { header, entries: lines.slice(1), cellsOf } : undefined;
}

/** The run of `cards` as a table, if it is laid out as one. */
export function boxTable(cards: List): List | undefined {
  const layout = untilChange(() => layOutCells(cards.root) ?? layOutRows(cards.entries()));
  const headers = layout()?.header.map(nameIn);
  if (!headers) return undefined;
  const { columns } = cards;
  for (const [at, name] of headers.entries())
    if (name) columns.set(`@${at}`, { key: `@${at}`, name, isDeclared: true, order: at });
  const isHeader = ({ element }: Entry): boolean => cellsIn(element).map(nameIn).join() === headers.join();
  return {
    ...cards,
    shape: { ...cards.shape, kind: 'table', headers },
    entries: untilChange(() => layout()?.entries ?? cards.entries().filter((entry) => !isHeader(entry))),
    read(entry: Entry): ReturnType<List['read']> {
      const { header = [], cellsOf } = layout() ?? {};
      const cells = cellsOf?.(entry) ?? cellsIn(entry.element);
      const places = cells.map((cell, at) => (cells.length === headers.length ? at : columnOf(cell, header)));
      // A row that does not fit the columns keeps its words under names of their own.
      if (!cells.length || places.includes(-1) || new Set(places).size < places.length) return cards.read(entry);
      return new Map(
        cells.map((cell, at) => {
          const [order = at, value] = [places[at], valueIn(cell)];
          const key = `@${order}`;
          if (!columns.has(key) && (value.text || value.url))
            columns.set(key, { key, name: value.isBox ? 'Selected' : `Column ${order + 1}`, order });
          return [key, value];
        }),
      );
    },
  };
}
