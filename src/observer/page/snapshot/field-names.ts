// The names of an unlabelled field: the words next to it, and what its table, settings row or description list calls it.
import { closest, contains, matches, parentOf } from '../dom/dom.js';
import type { Control, Item, Scan, TextBlock } from '../dom/items.js';
import { adjacentCaptionsOf, CHOICE, isCaption, isField } from './captions.js';
import { CELL, columnOf, MOST_ROW_ITEMS } from './surroundings.js';

const INITIALS = /^\p{Lu}{1,2}$/u;
/** A number or a code, such as "#1042" or "SKU-7". */
const CODE = /^\S*\d\S*$/;

function itemsIn(items: Item[], box: Element): Item[] {
  return items.filter(({ element }) => contains(box, element));
}

/** The line that names a cell or a box: its heading, or else its first line after any avatar or icon. */
function titleAmong(items: Item[]): TextBlock | undefined {
  const lines = items.filter(
    (item): item is TextBlock =>
      item.kind === 'text' && item.owner !== 'control' && !item.isPicture && /[\p{L}\p{N}]/u.test(item.text),
  );
  return lines.find(({ level }) => level) ?? lines.find(({ text }) => !INITIALS.test(text)) ?? lines[0];
}

/**
 * The row's own name: the title of its header cell, or else of its first cell with text, and of the next if that is a
 * code. It names no field in a row with several of a kind, since "check Invoices" could mean Read or Write.
 */
function rowNamesOf(items: Item[], control: Control, cell: Element): TextBlock[] {
  const isRival = (item: Item): boolean =>
    isField(item) && item.element !== control.element && CHOICE.test(item.role) === CHOICE.test(control.role);
  if (items.some(isRival)) return [];
  const cells = [...(parentOf(cell)?.children ?? [])].filter((other) => other !== cell);
  const headers = cells.filter((other) => matches(other, 'th, [role=rowheader]'));
  const titles = [...new Set([...headers, ...cells])].flatMap((other) => titleAmong(itemsIn(items, other)) ?? []);
  return titles.slice(0, CODE.test(titles[0]?.text ?? '') ? 2 : 1).filter(isCaption);
}

/** The names of a field in a cell, given the words next to it. Another cell lends its title, never its other lines. */
function namesInTable(scan: Scan, control: Control, cell: Element, beside: TextBlock[]): string[] {
  const row = parentOf(cell) ?? cell;
  const nearby = scan.items.slice(Math.max(0, control.index - MOST_ROW_ITEMS), control.index + MOST_ROW_ITEMS);
  const items = itemsIn(nearby, row);
  const column = columnOf(control.element);
  const own = beside.filter(({ element }) => contains(cell, element));
  if (column) return [...own.map(textOf), column, ...rowNamesOf(items, control, cell).map(textOf)];
  // A form that is laid out as a table may have several captions in one cell, and their fields in the next.
  const isAlone = itemsIn(items, cell).filter(isField).length <= 1;
  const isOtherLine = (words: TextBlock): boolean => {
    const other = closest(words.element, (at) => parentOf(at) === row);
    return isAlone && other !== undefined && other !== cell && titleAmong(itemsIn(items, other)) !== words;
  };
  const before = cell.previousElementSibling ? itemsIn(items, cell.previousElementSibling) : [];
  // A switch that is one of several in its cell has a caption of its own.
  const isLent = !before.some(isField) && (isAlone || !CHOICE.test(control.role));
  const title = isLent ? [titleAmong(before)].filter(isCaption) : [];
  return [...beside.filter((words) => !isOtherLine(words)), ...title].map(textOf);
}

function textOf({ text }: TextBlock): string {
  return text;
}

/** The words that an unlabelled field goes by, the likeliest first. */
export function captionsOf(scan: Scan, control: Control): string[] {
  const beside = adjacentCaptionsOf(scan, control);
  const cell = closest(parentOf(control.element), (at) => matches(at, CELL));
  return cell ? namesInTable(scan, control, cell, beside) : beside.map(textOf);
}
