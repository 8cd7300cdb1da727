// Finds the table in a sheet: its header, and the rows under it that are to be entered.
import { LIMITS } from '../../../core/limits.js';
import { plural, quote } from '../../../core/text.js';
import { parseNumber } from '../../../observer/numbers.js';
import { fold } from '../../../observer/wording.js';
import { spaced } from '../../../runner/values.js';
import { type Cell, columnLetters, isFilled, refuse, refuseRowCount, type Sheet, type SheetRow } from './sheet.js';
import { findTotals } from './totals.js';

/** What a task asks of a table. */
export interface ColumnNeeds {
  /** The names that it uses as `{{name}}`, and that nothing else gives a value. */
  required: readonly string[];
  /** The other names that it uses, which take a column if there is one. */
  optional: readonly string[];
  /** It takes every column, as "fill the form" does. */
  takesAll: boolean;
}

export interface TableRow {
  number: number;
  /** The text of each column that the task uses, by the column's name. */
  cells: Record<string, string>;
  /** Why the row cannot be entered. */
  fault?: string;
}

export interface Table {
  /** The columns that the task uses, as the header names them. */
  columns: string[];
  rows: TableRow[];
  /** What was left out or read in one of two ways, a line each. */
  notes: string[];
}

interface Column {
  name: string;
  index: number;
}

const MOST_ROWS_ABOVE_HEADER = 30;
const SECRET = /\{\{\s*secret\s*:/i;

/** "First name", "FIRST_NAME" and "firstName" are one column. */
export function columnKey(name: string): string {
  return fold(spaced(name)).replace(/[\s*:-]+/g, '') || name;
}

export function listOfNames(names: readonly string[]): string {
  const shown = names.slice(0, 12).map((name) => quote(name, 40));
  return [...shown, ...(names.length > shown.length ? ['…'] : [])].join(', ');
}

function rowNumbers(rows: readonly SheetRow[]): string {
  const numbers = rows.slice(0, 8).map(({ number }) => number);
  return `${rows.length > 1 ? 'rows' : 'row'} ${numbers.join(', ')}${rows.length > numbers.length ? ', …' : ''}`;
}

function textsOf({ cells }: SheetRow): string[] {
  return cells.map(({ text }) => text);
}

function widthOf(row: SheetRow): number {
  return textsOf(row).filter(Boolean).length;
}

function lacking(names: readonly string[], { required }: ColumnNeeds): string[] {
  const keys = new Set(names.map(columnKey));
  return required.filter((name) => !keys.has(columnKey(name)));
}

/**
 * The first row that names the required columns. With none to go by, the first that is no title: a title fills at most
 * half of the columns, or is narrower than the table and has an empty row under it.
 */
function headerOf({ rows }: Sheet, needs: ColumnNeeds): SheetRow | undefined {
  const top = rows.slice(0, MOST_ROWS_ABOVE_HEADER + 1);
  const widest = Math.max(...top.map(widthOf));
  const isNarrow = (row: SheetRow): boolean => widthOf(row) <= widest / 2;
  const isTitle = (row: SheetRow): boolean =>
    isNarrow(row) || (widthOf(row) < widest && !top.some(({ number }) => number === row.number + 1));
  // Lines such as "Exported, 2027-03-01" may follow one another above the empty row.
  const gap = top.findIndex((row, at) => at > 0 && row.number > (top[at - 1]?.number ?? 0) + 1);
  const under = top[gap];
  const isPreamble =
    under &&
    !/\d/.test(textsOf(under).join('')) &&
    widthOf(under) === widest &&
    top.slice(0, gap).every((row) => widthOf(row) < widest);
  const guessed = isPreamble ? under : top.find((row) => !isTitle(row));
  if (!needs.required.length) return guessed;
  const naming = top.filter((row) => !lacking(textsOf(row), needs).length);
  return guessed && naming.includes(guessed) ? guessed : (naming[0] ?? guessed);
}

/** Whether the sheet is text in one column, as a page of instructions is. */
export function isProse({ rows }: Sheet): boolean {
  return rows.every((row) => widthOf(row) <= 1);
}

/** Whether the sheet has every column that the task names. */
export function hasColumns(sheet: Sheet, needs: ColumnNeeds): boolean {
  const header = headerOf(sheet, needs);
  return header !== undefined && !lacking(textsOf(header), needs).length;
}

function columnsOf(names: readonly string[], body: readonly SheetRow[], needs: ColumnNeeds): Column[] {
  const named = names.flatMap((name, index) => (name ? [{ name, index }] : []));
  const all = listOfNames(named.map(({ name }) => name));
  if (named.length === 1 && /[;\t|]/.test(named[0]?.name ?? ''))
    refuse(`the header ${all} reads as one column`, 'Remove the lines above it, and use one separator throughout');
  const missing = lacking(names, needs);
  if (missing.length)
    refuse(
      `the file has no column ${listOfNames(missing)}; its columns are ${all}`,
      'Name the columns in the file as the steps do, or give the rest in values',
    );
  const wanted = new Set([...needs.required, ...needs.optional].map(columnKey));
  const used = named.filter(({ name }) => needs.takesAll || wanted.has(columnKey(name)));
  if (!used.length)
    refuse(`the task uses none of the columns ${all}`, 'Write {{Column}} in a step, or add the step "fill the form"');
  const twice = used.find(({ name }, at) => used.findIndex((other) => columnKey(other.name) === columnKey(name)) < at);
  if (twice) refuse(`two columns are called ${quote(twice.name)}`, 'Give each its own name');
  const nameless = names.findIndex((name, index) => !name && body.some(({ cells }) => cells[index]?.text));
  if (needs.takesAll && nameless >= 0)
    refuse(`column ${columnLetters(nameless)} has values and no name; the names are ${all}`, 'Name it, or delete it');
  return used;
}

function requireNoFootnote(body: readonly SheetRow[], width: number): void {
  const at = body.findLastIndex((row) => widthOf(row) > 1) + 1;
  const [before, note] = [body[at - 1], body[at]];
  if (!before || !note) return;
  const isApart = note.number > before.number + 1 || (note.cells.length === 1 && width > 1);
  if (isApart || body.slice(0, at).every((row) => widthOf(row) > 2))
    refuse(
      `row ${note.number} has one cell, ${quote(textsOf(note).join(''))}, and looks like a note under the table`,
      'Delete it, or move it up if it is to be entered',
    );
}

/** A second line of the header, such as "kg" and "$", has words only where the other rows have numbers. */
function requireNoUnits([first, ...rest]: readonly SheetRow[]): void {
  const isUnit = (text: string, column: number): boolean => {
    const below = rest.flatMap(({ cells }) => cells[column]?.text || []);
    return !/\d/.test(text) && below.length > 0 && below.every(parseNumber);
  };
  if (first && first.cells.length > widthOf(first) && textsOf(first).every((text, at) => !text || isUnit(text, at)))
    refuse(`row ${first.number} has only words above numbers, and looks like a row of units`, 'Delete it');
}

function faultOf(cell: Cell | undefined): string | undefined {
  if (!cell || cell.fault) return cell?.fault;
  if (SECRET.test(cell.text)) return 'names a secret, which only a step may do';
  return cell.text.length > LIMITS.typedCharacters
    ? `is over ${plural(LIMITS.typedCharacters, 'character')}`
    : undefined;
}

/** A separator inside a cell that has no quotation marks moves every later cell one column on. */
function overflowOf({ cells }: SheetRow, width: number, shortest: number): string | undefined {
  const overflows = cells.slice(width).some(isFilled) || cells.length > Math.max(width, shortest);
  const cause = `it has ${cells.length} cells, and the header has ${width}`;
  return overflows ? `${cause}; put a cell that holds the separator in quotation marks` : undefined;
}

/** Throws `invalid_request` where the sheet could be read in more than one way. */
export function tableIn(sheet: Sheet, needs: ColumnNeeds): Table {
  const header = sheet.header ? undefined : headerOf(sheet, needs);
  const names = sheet.header ?? (header ? textsOf(header) : []);
  const isHeaderAgain = ({ cells }: SheetRow): boolean =>
    names.every((name, at) => name.toLowerCase() === (cells[at]?.text ?? '').toLowerCase());
  const under = sheet.rows.filter(({ number }) => number > (header?.number ?? 0));
  const repeats = new Set(header && widthOf(header) > 1 ? under.filter(isHeaderAgain) : []);
  const rest = under.filter((row) => !repeats.has(row));
  if (!rest.length) refuse('the file has no rows under a header', 'Name the columns in its first row');
  const totals = header ? findTotals(rest) : new Set<SheetRow>();
  const body = rest.filter((row) => !totals.has(row));
  if (body.length > LIMITS.eachRows) refuseRowCount();
  const used = columnsOf(names, body, needs);
  if (header) {
    requireNoUnits(body);
    requireNoFootnote(body, names.length);
  }
  const hidden = body.filter(({ isHidden }) => isHidden);
  if (hidden.length)
    refuse(
      `the sheet hides ${rowNumbers(hidden)}`,
      'Clear the filter or unhide them to enter them, or else delete them',
    );

  const shortest = Math.min(...body.map(({ cells }) => cells.length));
  const rows = body.map((row): TableRow => {
    const faults = used.flatMap(({ name, index }) => {
      const fault = faultOf(row.cells[index]);
      return fault ? `${quote(name)} ${fault}` : [];
    });
    const cells = Object.fromEntries(used.map(({ name, index }) => [name, row.cells[index]?.text ?? '']));
    const blank = Object.values(cells).some(Boolean) ? undefined : 'it is empty in every column that the task uses';
    const fault = row.fault ?? overflowOf(row, names.length, shortest) ?? faults[0] ?? blank;
    return { number: row.number, cells, fault };
  });
  const columns = used.map(({ name }) => name);
  const rounded = used.filter(({ index }) => body.some(({ cells }) => cells[index]?.isShownRounded));
  const unused = names.filter((name) => name && !columns.includes(name));
  const notes = [
    header && header !== sheet.rows[0] && `row ${header.number} is the header, and what is above it was left out`,
    totals.size > 0 && `left out as totals: ${rowNumbers([...totals])}`,
    repeats.size > 0 && `left out as the header again: ${rowNumbers([...repeats])}`,
    unused.length > 0 && `columns that the task does not use: ${listOfNames(unused)}`,
    rounded.length > 0 &&
      `entered with more decimals than the sheet shows: ${listOfNames(rounded.map(({ name }) => name))}`,
  ];
  return { columns, rows, notes: notes.filter((note) => typeof note === 'string') };
}
