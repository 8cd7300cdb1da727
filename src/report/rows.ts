// Renders the lines of a goal's reply that give its collected rows.
import { byteLength, clipBytes, oneLine, plural } from '../core/text.js';
import type { Columns, Row } from '../rows/model.js';
import { bytesOf } from './reply.js';

/** What a run's `collect` steps got. */
export interface Collection {
  count: number;
  columns: string[];
  /** The end of each list was seen. If not, `why` has the cause. */
  complete: boolean;
  why?: string;
  /** The path of the file that has all of the rows. */
  file?: string;
  /** Where the file that had that path before is kept. */
  previousFile?: string;
}

/** Both are absent from a run that has not collected. */
export interface CollectedResult {
  collection?: Collection;
  /** Each row's values by column. The library and `--json` give all of the rows, and a reply gets only the first. */
  rows?: Record<string, string>[];
}

/** The part of a reply that the columns and rows may take. */
const SHARE = { done: 0.45, notDone: 0.15 };

function joined(cells: readonly string[]): string {
  return cells.map((cell) => oneLine(cell.replace(/[\\|]/g, '\\$&').replace(/\r?\n/g, '\\n'))).join(' | ');
}

/** A row starts with `>`, so that page text cannot pass for part of the reply. */
function tableLines(columns: Columns, rows: readonly Row[], maxBytes: number): string[] {
  const header = `columns: ${joined(columns)}`;
  const lines = [clipBytes(header, Math.floor(maxBytes))];
  let left = maxBytes - bytesOf([header]);
  for (const row of rows) {
    const line = `  > ${joined(columns.map((_, at) => row[at] ?? ''))}`;
    left -= byteLength(line) + 1;
    if (left < 0) break;
    lines.push(line);
  }
  return lines;
}

/** How many of the rows the reply to a finished run shows. */
export function rowsThatFit(columns: Columns, rows: readonly Row[], replyBytes: number): number {
  return tableLines(columns, rows, replyBytes * SHARE.done).length - 1;
}

export function renderRows({ collection, rows = [] }: CollectedResult, replyBytes: number, isDone: boolean): string[] {
  if (!collection) return [];
  const { count, columns, complete, why = '', file, previousFile } = collection;
  const cells = rows.map((row) => columns.map((column) => row[column] ?? ''));
  const table = columns.length ? tableLines(columns, cells, replyBytes * SHARE[isDone ? 'done' : 'notDone']) : [];
  const leftOut = count - table.slice(1).length;
  return [
    `rows: ${count}, ${complete ? 'complete' : `incomplete: ${clipBytes(oneLine(why), Math.floor(replyBytes / 20))}`}`,
    ...table,
    ...(leftOut ? [`  … and ${plural(leftOut, 'more row')}${file ? ', in the file' : ''}`] : []),
    ...(file ? [`file: ${oneLine(file)}`] : []),
    ...(previousFile ? [`! the file that had this name is kept as ${oneLine(previousFile)}`] : []),
  ];
}
