// What the readers of CSV, XLSX and JSON files all give: numbered rows of text.
import { Failure } from '../../../core/failure.js';
import { LIMITS } from '../../../core/limits.js';
import { plural } from '../../../core/text.js';

export interface Cell {
  text: string;
  /** Why the cell cannot be entered, such as "holds the error #N/A". */
  fault?: string;
  /** A formula that adds up or counts the cells above it. */
  isTotal?: boolean;
  /** The spreadsheet shows fewer decimals than `text` has. */
  isShownRounded?: boolean;
}

export interface SheetRow {
  /** As a spreadsheet numbers it. In JSON, the place in the list, from 1. */
  number: number;
  cells: Cell[];
  /** Why the row cannot be entered, whichever columns the task uses. */
  fault?: string;
  isHidden?: boolean;
}

export interface Sheet {
  name?: string;
  /** The columns' names, where the format says which they are. */
  header?: string[];
  /** Only the rows that hold something. */
  rows: SheetRow[];
}

/** Room for the titles, notes and totals around the largest table that is allowed. */
const SPARE_ROWS = 100;

export function refuse(cause: string, next: string): never {
  throw new Failure('invalid_request', `${cause}; no row was sent`, next);
}

export function refuseRowCount(): never {
  return refuse(`the file has more than ${plural(LIMITS.eachRows, 'row')}`, 'Split it into several files');
}

/** Lets a reader give up as soon as it has seen too much. */
export function requireSize(rows: number, columns: number): void {
  if (rows > LIMITS.eachRows + SPARE_ROWS) refuseRowCount();
  if (columns > LIMITS.valuesPerGoal)
    refuse(`the file has more than ${LIMITS.valuesPerGoal} columns`, 'Delete those that the task does not need');
}

export function cellOf(text: string): Cell {
  return { text: text.replace(/\r\n?/g, '\n').trim() };
}

export function isFilled(cell: Cell | undefined): boolean {
  return cell !== undefined && (cell.text !== '' || cell.fault !== undefined);
}

/** A spreadsheet's name for the column at `index`: A, B, … AA. */
export function columnLetters(index: number): string {
  return (index >= 26 ? columnLetters(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}
