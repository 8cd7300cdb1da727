// What a goal with `each` gives back, and the lines of its reply.
import { clip, oneLine, quote } from '../core/text.js';
import { bytesOf, fitLines } from './reply.js';

/** `uncertain`: the row was sent, and nothing shows whether it was stored. `left`: it has yet to be tried. */
export type EachStatus = 'done' | 'failed' | 'uncertain' | 'left';

export type EachCounts = Record<EachStatus, number>;

export interface EachRow {
  /** As a spreadsheet numbers it. In JSON, the place in the list, from 1. */
  row: number;
  /** Its first cell. */
  label: string;
  status: EachStatus;
  cause?: string;
  /** What its `read` steps gave in this call. */
  output?: string[];
  /** In a dry run: its cells as they would be entered. */
  values?: Record<string, string>;
}

/** The counts cover the whole file, with what earlier calls did. */
export interface EachSummary extends EachCounts {
  batch: string;
  /** The path of the batch's record. */
  record: string;
  rows: EachRow[];
}

const PREVIEWED_ROWS = 3;
const BAR_CELLS = 24;

export function renderCounts({ done, failed, uncertain, left }: EachCounts): string {
  return `${done} done, ${failed} failed, ${uncertain ? `${uncertain} uncertain, ` : ''}${left} left`;
}

export function totalOf({ done, failed, uncertain, left }: EachCounts): number {
  return done + failed + uncertain + left;
}

export function renderBar(counts: EachCounts): string {
  const filled = Math.floor(BAR_CELLS * (1 - counts.left / totalOf(counts)));
  return `[${'#'.repeat(filled).padEnd(BAR_CELLS, '-')}] ${renderCounts(counts)}`;
}

/** "2-5, 9". */
function ranges(rows: readonly EachRow[]): string {
  const isNext = (at: number): boolean => rows[at]?.row === (rows[at - 1]?.row ?? Number.NaN) + 1;
  const parts = rows.map(({ row }, at) => (!isNext(at) ? `, ${row}` : isNext(at + 1) ? '' : `-${row}`));
  return parts.join('').slice(2);
}

function renderRow({ row, label }: EachRow, words: string): string {
  return `  row ${row}${label && ` ${quote(label, 40)}`} ${clip(oneLine(words), 300)}`;
}

/** Rows that do not fit are still named by their numbers. */
function renderTroubled(rows: readonly EachRow[], status: EachStatus, maxBytes: number): string[] {
  const troubled = rows.filter((row) => row.status === status);
  const lines = troubled.map((row) => renderRow(row, `${status}: ${row.cause}`));
  if (bytesOf(lines) <= maxBytes) return lines;
  const shown = fitLines(lines, maxBytes / 2);
  return [...shown, clip(`  also ${status}: rows ${ranges(troubled.slice(shown.length))}`, maxBytes / 2)];
}

export function renderEach(each: EachSummary | undefined, maxBytes: number): string[] {
  if (!each) return [];
  const { rows } = each;
  const previews = rows.filter(({ status, values }) => values && status === 'left').slice(0, PREVIEWED_ROWS);
  const details = [
    ...previews.map(({ row, values }) => `  row ${row}: ${clip(oneLine(JSON.stringify(values)), 400)}`),
    ...rows.flatMap((row) => (row.output ? renderRow(row, `read: ${row.output.join(' | ')}`) : [])),
  ];
  const shown = fitLines(details, maxBytes / 3);
  return [
    `each: ${renderCounts(each)}`,
    ...renderTroubled(rows, 'uncertain', maxBytes / 3),
    ...renderTroubled(rows, 'failed', maxBytes / 3),
    ...shown,
    ...(shown.length < details.length ? [`  … and ${details.length - shown.length} more`] : []),
  ];
}
