// The text of an export in each format: CSV, JSON and JSON Lines.
import type { Columns, Row } from '../../rows/model.js';

/** A file is its head, a record for each row, and its tail. */
export interface Format {
  head(columns: Columns): string;
  record(columns: Columns, row: Row, isFirst: boolean): string;
  tail: string;
  /** The ASCII text with which every record ends. */
  recordEnd: string;
  /** What goes before `recordEnd` in a record that was written before these columns were known. */
  padding(added: Columns): string;
}

export const EXTENSIONS = ['.csv', '.json', '.jsonl'] as const;
export type Extension = (typeof EXTENSIONS)[number];

/** Excel takes a CSV file for UTF-8 only if it starts with this mark. */
const BYTE_ORDER_MARK = '\ufeff';
/** Some spreadsheets trim a cell before they look at it, and some take the full-width signs too. */
const FORMULA = /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/;
/** A negative number or amount, or the lone dash that stands for none. */
const NEGATIVE_NUMBER = /^-(?:\p{Sc}?[.,]?\d(?:[\d.,]|[ \u00a0\u202f](?=\d))*(?:e[-+]?\d+)?\s?[%\p{Sc}]?)?$/iu;

/** The cell with an apostrophe before it if a spreadsheet would run it. */
export function asSpreadsheetText(cell: string): string {
  return FORMULA.test(cell) && !NEGATIVE_NUMBER.test(cell) ? `'${cell}` : cell;
}

async function csv(): Promise<Format> {
  const { stringify } = await import('csv-stringify/sync');
  const line = (cells: readonly string[]): string =>
    stringify([cells.map(asSpreadsheetText)], {
      record_delimiter: 'windows',
      // Excel also ends a record at a lone line feed, and in many countries splits it at semicolons.
      quoted_match: /[\r\n;\t]/,
      // A record of one empty cell would be a blank line, which readers skip.
      quoted_empty: cells.length === 1 || undefined,
    });
  return {
    head: (columns) => BYTE_ORDER_MARK + (columns.length ? line(columns) : ''),
    record: (_, row) => line(row),
    tail: '',
    recordEnd: '\r\n',
    padding: (added) => ','.repeat(added.length),
  };
}

/** An object would move the columns that are named by numbers to the front. */
function members(columns: Columns, row: Row): string {
  return columns.map((column, at) => `${JSON.stringify(column)}:${JSON.stringify(row[at] ?? '')}`).join();
}

const JSON_ARRAY: Format = {
  head: () => '[',
  record: (columns, row, isFirst) => `${isFirst ? '' : ','}\n{${members(columns, row)}}`,
  tail: '\n]\n',
  recordEnd: '}',
  padding: (added) => `,${members(added, [])}`,
};

const JSON_LINES: Format = {
  head: () => '',
  record: (columns, row) => `{${members(columns, row)}}\n`,
  tail: '',
  recordEnd: '}\n',
  padding: JSON_ARRAY.padding,
};

export async function formatOf(extension: Extension): Promise<Format> {
  return extension === '.csv' ? csv() : extension === '.json' ? JSON_ARRAY : JSON_LINES;
}
