import type { Workbook } from '@borgar/xlsx-convert';
import { messageOf } from '../../../core/failure.js';
import { LIMITS } from '../../../core/limits.js';
import { numberCell } from './number-cell.js';
import { type Cell, cellOf, isFilled, refuse, requireSize, type Sheet, type SheetRow } from './sheet.js';

type Parsers = typeof import('./parsers.js');
type Archive = InstanceType<Parsers['ZipArchive']>;
type Worksheet = Workbook['sheets'][number];
type StoredCell = Worksheet['cells'][string];

/** A sum or count that runs down one column, or over a table's column. */
const TOTAL_FORMULA =
  /^(?:SUM|SUBTOTAL|AVERAGE|COUNTA?)\((?:\d+, ?)?(?:\$?([A-Z]+)\$?\d+:\$?\1\$?(\d+)|\w*\[[^@[\]]+\])\)$/i;

function placeOf(address: string): { row: number; column: number } {
  const [, letters = '', row = ''] = /^([A-Z]+)(\d+)$/.exec(address) ?? [];
  return {
    row: Number(row),
    column: [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1,
  };
}

/** A running total also adds up the cells above it, but those of another column. */
function isTotal(formula: StoredCell['f'], address: string): boolean {
  const found = TOTAL_FORMULA.exec(String(formula ?? ''));
  if (!found) return false;
  const [own, last] = [placeOf(address), placeOf(`${found[1]}${found[2]}`)];
  return found[1] === undefined ? /^SUBTOTAL/i.test(found[0]) : last.column === own.column && last.row < own.row;
}

function xlsxCell(parsers: Parsers, book: Workbook, { v: value, f: formula, t: type, s: style }: StoredCell): Cell {
  if (type === 'e') return { text: '', fault: `holds the error ${value}` };
  if (typeof value === 'boolean') return { text: value ? 'TRUE' : 'FALSE' };
  if (typeof value === 'number') {
    const pattern = book.styles?.[style ?? 0]?.numberFormat ?? 'General';
    return numberCell(parsers, value, pattern, book.calculationProperties?.epoch === 1904);
  }
  if (typeof value === 'string' || formula === undefined) return cellOf(value ?? '');
  return {
    text: '',
    fault: 'has a formula with no saved result; open the file in a spreadsheet, recalculate and save it',
  };
}

/** A cell merged down a column belongs to each of its rows. One merged across columns belongs to none for sure. */
function applyMerge(rows: Map<number, SheetRow>, range: string): void {
  const [from, to] = range.split(':').map(placeOf);
  const cell = from && rows.get(from.row)?.cells[from.column];
  if (!from || !to || !cell) return;
  const merged = to.column > from.column ? { ...cell, fault: `is merged across columns (${range})` } : cell;
  for (let number = from.row; number <= Math.min(to.row, from.row + LIMITS.eachRows); number++) {
    const cells = rows.get(number)?.cells ?? [];
    cells[from.column] = merged;
    for (let column = from.column + 1; column <= Math.min(to.column, LIMITS.valuesPerGoal); column++)
      cells[column] = { text: '', fault: merged.fault };
  }
}

/** A program that writes workbooks but cannot calculate saves 0 for each formula, and asks for a calculation on opening. */
function dropStandInResults({ cells }: Worksheet): void {
  const formulas = Object.values(cells).filter(({ f }) => f !== undefined);
  if (formulas.every(({ v }) => v === 0)) for (const cell of formulas) delete cell.v;
}

function sheetOf(parsers: Parsers, book: Workbook, sheet: Worksheet): Sheet {
  const byNumber = new Map<number, SheetRow>();
  for (const [address, stored] of Object.entries(sheet.cells)) {
    const cell = xlsxCell(parsers, book, stored);
    if (!isFilled(cell)) continue;
    const { row: number, column } = placeOf(address);
    const row = byNumber.get(number) ?? { number, cells: [] };
    requireSize(byNumber.size, column + 1);
    row.cells[column] = { ...cell, isTotal: isTotal(stored.f, address) };
    byNumber.set(number, row);
  }
  for (const range of sheet.merges ?? []) applyMerge(byNumber, range);
  const hidden = sheet.rows?.filter(({ size }) => size === 0) ?? [];
  const rows = [...byNumber.values()].sort((a, b) => a.number - b.number);
  const length = Math.max(...rows.map(({ cells }) => cells.length));
  for (const row of rows) {
    row.cells = Array.from({ length }, (_, column) => row.cells[column] ?? { text: '' });
    row.isHidden = hidden.some(({ start, end }) => start <= row.number && row.number <= end);
  }
  return { name: sheet.name, rows };
}

function refuseUnreadable(error: unknown): never {
  return refuse(
    `the file is not an XLSX workbook, or has a password (${messageOf(error)})`,
    'Open it in a spreadsheet, and save it as .xlsx with no password',
  );
}

async function openArchive({ ZipArchive }: Parsers, file: Uint8Array): Promise<Archive> {
  return new ZipArchive(new Uint8Array(file).buffer);
}

/**
 * The library takes only Excel's "1" for true, where LibreOffice writes "true", and it moves a date that is written as
 * text into this machine's time zone. Either would change rows unnoticed.
 */
function asExcelWrites(xml: string): string {
  return xml
    .replace(/(<(?:row|workbookPr) [^<>]*\b(?:hidden|date1904)=)"true"/g, '$1"1"')
    .replace(/( t="d"[^<>]*><v>\d{4}-\d\d-\d\d)(T[\d:.]+)?Z?</g, (_, day, time = 'T00:00') => `${day}${time}<`);
}

async function convert(parsers: Parsers, archive: Archive): Promise<Workbook> {
  for (const part of archive.files.filter((name) => /(?:workbook|worksheets\/[^/]+)\.xml$/.test(name))) {
    const xml = (await archive.readText(part)) ?? '';
    const respelled = asExcelWrites(xml);
    if (respelled !== xml) await archive.write(part, respelled, 'store');
  }
  const options = { cellFormulas: true, skipMerged: false, skipStyledEmptyCells: true, warn: (): void => {} };
  return parsers.convertBinary(archive.toArrayBuffer(), 'rows.xlsx', options);
}

/** The visible sheets, or else the one called `only`. */
export async function readXlsx(file: Uint8Array, only?: string): Promise<{ sheets: Sheet[]; names: string[] }> {
  const parsers = await import('./parsers.js');
  const archive = await openArchive(parsers, file).catch(refuseUnreadable);
  if (archive.files.reduce((sum, name) => sum + (archive.info(name)?.size ?? 0), 0) > LIMITS.eachUnpackedBytes)
    refuse(`the workbook unpacks to more than ${LIMITS.eachUnpackedBytes / 1e6} MB`, 'Save the sheet alone, or as CSV');
  const book = await convert(parsers, archive).catch(refuseUnreadable);
  const wanted = book.sheets.filter(({ name, hidden }) => (only ? name.toLowerCase() === only.toLowerCase() : !hidden));
  if (/\bfullCalcOnLoad="(?:1|true)"/.test((await archive.readText('xl/workbook.xml')) ?? ''))
    wanted.forEach(dropStandInResults);
  return { sheets: wanted.map((sheet) => sheetOf(parsers, book, sheet)), names: book.sheets.map(({ name }) => name) };
}
