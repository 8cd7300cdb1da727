// Reads the table in a CSV, XLSX or JSON file.
import { readFile, stat } from 'node:fs/promises';
import { extname } from 'node:path';
import { decodeText, isMisdecoded } from '../../../core/decode.js';
import { messageOf } from '../../../core/failure.js';
import { LIMITS } from '../../../core/limits.js';
import { quote } from '../../../core/text.js';
import { readCsv } from './csv.js';
import { readJson } from './json.js';
import { refuse } from './sheet.js';
import { type ColumnNeeds, hasColumns, isProse, listOfNames, type Table, tableIn } from './table.js';
import { readXlsx } from './xlsx.js';

export interface TableFile {
  path: string;
  /** The sheet of a workbook, where the caller names one. */
  sheet?: string;
}

const FORMATS = /^\.(?:csv|tsv|txt|xlsx|xlsm|json|jsonl|ndjson)$/;

/** Reads `stock.xlsx#March` as a workbook and its sheet. */
export function parseTableFile(given: string): TableFile {
  const [, path = given, sheet] = /^(.*\.xls[xm])#(.+)$/is.exec(given) ?? [];
  return { path, sheet };
}

async function bytesOf(path: string): Promise<Uint8Array> {
  const refuseUnread = (error: unknown): never =>
    refuse(`the file cannot be read: ${messageOf(error)}`, 'Close it in any program that locks it');
  if ((await stat(path).catch(refuseUnread)).size > LIMITS.eachBytes)
    refuse(`the file is larger than ${LIMITS.eachBytes / 1e6} MB`, 'Split it into several files');
  return readFile(path).catch(refuseUnread);
}

function textOf(bytes: Uint8Array): string {
  const text = decodeText(bytes);
  if (!isMisdecoded(text)) return text;
  const line = text.split(/\r\n?|\n/).findIndex(isMisdecoded) + 1;
  return refuse(`line ${line} of the file is not UTF-8 text`, 'Save it as "CSV UTF-8", or as .xlsx');
}

async function tableInWorkbook(bytes: Uint8Array, name: string | undefined, needs: ColumnNeeds): Promise<Table> {
  const { sheets, names } = await readXlsx(bytes, name);
  const next = 'Name the sheet after the file, as in "stock.xlsx#March"';
  if (name && !sheets.length) refuse(`there is no sheet ${quote(name)}; the sheets are ${listOfNames(names)}`, next);
  const filled = sheets.filter(({ rows }) => rows.length > 1);
  const tables = needs.required.length || filled.every(isProse) ? filled : filled.filter((sheet) => !isProse(sheet));
  const fitting = tables.filter((sheet) => hasColumns(sheet, needs));
  if (fitting.length > 1)
    refuse(`several sheets could be meant: ${listOfNames(fitting.map((sheet) => sheet.name ?? ''))}`, next);
  const sheet = fitting[0] ?? filled[0] ?? { rows: [] };
  const table = tableIn(sheet, needs);
  if (filled.length > 1)
    table.notes.unshift(`of its sheets, only ${quote(sheet.name ?? '')} has a table that fits the task`);
  return table;
}

/** Throws `invalid_request`, with the cause, for a file that cannot be read in exactly one way. */
export async function readTable({ path, sheet }: TableFile, needs: ColumnNeeds): Promise<Table> {
  const ending = extname(path).toLowerCase();
  if (!FORMATS.test(ending)) refuse(`${quote(path, 300)} is not a CSV, XLSX or JSON file`, 'Save it as one of those');
  const bytes = await bytesOf(path);
  if (ending.startsWith('.xls')) return tableInWorkbook(bytes, sheet, needs);
  const text = textOf(bytes);
  return tableIn(await (ending.includes('json') ? readJson(text, ending !== '.json') : readCsv(text)), needs);
}
