// Says which column of a table or grid each text of a control's row stands in.
import { clip } from '../../../core/text.js';
import { LONGEST_TEXT_SENT, visibleText } from '../dom/accessible-name.js';
import { oncePerCall } from '../dom/ancestor-cache.js';
import { closest, matches, parentOf } from '../dom/dom.js';
import type { Control, Scan } from '../dom/items.js';
import { columnOf } from './surroundings.js';

const ROW = 'tr, [role=row]';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';

const cellsOf = (row: Element): Element[] => [...row.children].filter((child) => matches(child, CELL));

/** The headings of a table's columns, which are read once for all of its rows. */
const headingsOf = oncePerCall((table: Element): string[] => {
  const top = table.querySelector(':scope > thead > tr:last-child') ?? table.querySelector(ROW);
  const cells = top ? cellsOf(top) : [];
  const isHeading = (cell: Element): boolean => matches(cell, 'th, thead td, [role=columnheader]');
  const isHeader = cells.every((cell) => isHeading(cell) || !visibleText(cell));
  return isHeader ? cells.map((cell) => visibleText(cell)) : [];
});

/**
 * For each of `texts`, the heading of its column, or else the column's number, as in `#2`. Undefined if the control is
 * in no row of a table or grid.
 */
export function columnsOf(scan: Scan, control: Control, texts: readonly string[]): string[] | undefined {
  const row = texts.length ? closest(control.element, (at) => matches(at, ROW)) : undefined;
  if (!row) return undefined;
  const cells = cellsOf(row);
  const cellOf = (index: number): Element | undefined => {
    const element = scan.items[index]?.element;
    return element && closest(element, (at) => parentOf(at) === row);
  };
  const table = closest(row, (at) => matches(at, 'table, [role=grid], [role=treegrid], [role=table]'));
  const headings = table ? headingsOf(table) : [];
  let index = control.index;
  while (cellOf(index - 1)) index--;
  const columnsByText = new Map<string, string[]>();
  for (let cell = cellOf(index); cell; cell = cellOf(++index)) {
    const item = scan.items[index];
    const at = cells.indexOf(cell);
    if (item?.kind !== 'text' || at < 0) continue;
    // With merged cells the row does not line up with the headings.
    const column = (headings.length === cells.length ? headings[at] : columnOf(cell)) || `#${at + 1}`;
    const text = clip(item.text, LONGEST_TEXT_SENT);
    columnsByText.set(text, [...(columnsByText.get(text) ?? []), clip(column, LONGEST_TEXT_SENT)]);
  }
  return texts.map((text) => columnsByText.get(text)?.shift() ?? '');
}
