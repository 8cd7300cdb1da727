// Files as people and spreadsheets save them give the rows of a clean file, or a message that names the cause.
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ZipArchive } from '@borgar/zip';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { numberCell } from '../../src/app/each/read/number-cell.js';
import * as parsers from '../../src/app/each/read/parsers.js';
import type { ColumnNeeds, Table } from '../../src/app/each/read/table.js';
import { parseTableFile, readTable } from '../../src/app/each/read/table-file.js';
import { LIMITS } from '../../src/core/limits.js';
import { scratchFolder } from '../support/scratch.js';

const ALL: ColumnNeeds = { required: [], optional: [], takesAll: true };
const named = (...required: string[]): ColumnNeeds => ({ required, optional: [], takesAll: false });
const STOCK = join(ROOT, 'fixtures/sheets/stock.xlsx');

function read(content: string | Uint8Array, needs = ALL, name = 'rows.csv'): Promise<Table> {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return readTable({ path }, needs);
}

const cellsOf = ({ rows }: Table) => rows.map(({ cells, fault }) => fault ?? Object.values(cells));

describe('CSV', () => {
  const CLEAN = 'Name,Code,Price\nApron,007,12.50\n"Mug, café",010,3\n';
  const ROWS = [
    ['Apron', '007', '12.50'],
    ['Mug, café', '010', '3'],
  ];
  const SEMICOLONS = 'Name;Code;Price\nApron;007;12.50\nMug, café;010;3\n';

  test.each<[string, string | Uint8Array]>([
    ['as it is', CLEAN],
    ['semicolons', SEMICOLONS],
    ['a sep= line', `sep=;\n${SEMICOLONS}`],
    ['a byte order mark and CRLF', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
    ['mixed line ends', CLEAN.replace('\n', '\r\n')],
    ['UTF-16 with tabs', Buffer.from(`\ufeff${SEMICOLONS.replaceAll(';', '\t')}`, 'utf16le')],
    ['other letter case and spaces', CLEAN.replace('Name,Code', ' NAME , code').replace(',007', ', 007 ')],
    ['a title', `Stock list,,\n,,\n${CLEAN}`],
    ['facts above the header', `Shop,Acme\nExported,2027-03-01\n\n${CLEAN}`],
    ['empty rows and columns', ',Name,,Code,Price,\n\n,Apron,,007,12.50,\n,,,,,\n,"Mug, café",,010,3,\n\n'],
    ['a separator that ends each row', CLEAN.replace('50\n', '50,\n').replace('3\n', '3,\n')],
    ['codes written as formulas', CLEAN.replace('007', '="007"')],
    ['the header again', CLEAN.replace('"Mug', 'Name,Code,Price\n"Mug')],
    ['totals', `${CLEAN}Total,,15.50\n`],
    ['totals with no label', `${CLEAN},,15.5\n`],
    ['subtotals', `${CLEAN.replace('"Mug', 'Subtotal,,12.5\n"Mug')}Subtotal,,3\nGrand total,,15.5\n`],
  ])('%s', async (_, content) => {
    expect(cellsOf(await read(content))).toEqual(ROWS);
    expect(cellsOf(await read(content, named('name', 'Code', 'price')))).toEqual(ROWS);
  });

  test('rows have a spreadsheet’s numbers, and what is left out is told', async () => {
    const { rows, notes } = await read('Stock\n\nName,Note,Price\nA,"two\nlines",1\n\nB,,2\nTotal,,3', named('Name'));
    expect(rows.map(({ number }) => number)).toEqual([4, 6]);
    expect(notes).toEqual([
      'row 3 is the header, and what is above it was left out',
      'left out as totals: row 7',
      'columns that the task does not use: "Note", "Price"',
    ]);
  });

  test('a firm called Total is a row', async () => {
    expect(cellsOf(await read('Firm,Due\nShell,5\nTotal,9\nBP,1'))).toHaveLength(3);
    expect(cellsOf(await read('Firm,City,Due\nShell,Hague,5\nTotal,Paris,5'))).toHaveLength(2);
  });

  test.each([
    ['Mug, large,010,3', 'it has 4 cells, and the header has 3'],
    ['Mug, large,010,', 'it has 4 cells, and the header has 3'],
    ['Mug,#N/A,3', '"Code" holds the error #N/A'],
    ['Mug,4.00638E+12,3', 'last digits'],
    ['{{secret:PIN}},010,3', 'names a secret'],
  ])('the row %s is bad, and the others are not', async (line, cause) => {
    expect(cellsOf(await read(`Name,Code,Price\n${line}\nApron,007,12.50`))).toEqual([
      expect.stringContaining(cause),
      ROWS[0],
    ]);
  });

  test.each<[string | Uint8Array, string, ColumnNeeds?]>([
    [Buffer.from(CLEAN, 'latin1'), 'line 3 of the file is not UTF-8'],
    [`${CLEAN}"Hat,1,2\nCap,2,3`, 'row 4 has a quotation mark'],
    [`${CLEAN}Total,,99`, 'row 4, "Total", looks like a row of totals'],
    [`${CLEAN}\nExported by Ada`, 'row 5 has one cell'],
    [CLEAN.replace('Apron', ',,$\nApron'), 'row 2 has only words above numbers'],
    [CLEAN.replace('Code', 'name'), 'two columns are called "name"'],
    [CLEAN.replace('Code', ''), 'column B has values and no name'],
    [CLEAN, 'no column "Cost"; its columns are "Name", "Code", "Price"', named('Name', 'Cost')],
    [CLEAN, 'uses none of the columns', named()],
    ['Name,Code\n', 'no rows'],
    ['', 'no rows'],
    [`Name\n${'a\n'.repeat(LIMITS.eachRows + 1)}`, 'more than 10,000 rows'],
    [`${'a,'.repeat(201)}\n1`, 'more than 200 columns'],
  ])('refusal %#', async (content, cause, needs = ALL) => {
    await expect(read(content, needs)).rejects.toThrow(cause);
  });

  test('a file past the limit is refused unread', async () => {
    const path = join(scratchFolder({ 'big.csv': '' }), 'big.csv');
    truncateSync(path, LIMITS.eachBytes + 1);
    await expect(readTable({ path }, ALL)).rejects.toThrow('larger than');
  });

  test('any text in quotation marks comes back as it was', async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab ,;"\n\t|é0') }).map((middle) => `<${middle}>`);
    const table = fc.array(fc.tuple(text, text, text), { minLength: 1, maxLength: 5 });
    await fc.assert(
      fc.asyncProperty(table, fc.constantFrom(',', ';', '\t'), async (rows, separator) => {
        const lines = [['A', 'B', 'C'], ...rows].map((row) => row.map((cell) => `"${cell.replaceAll('"', '""')}"`));
        expect(cellsOf(await read(lines.map((line) => line.join(separator)).join('\r\n')))).toEqual(rows);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

describe('XLSX', () => {
  async function edited(change: (xml: string) => string, part = 'xl/worksheets/sheet2.xml'): Promise<Uint8Array> {
    const archive = new ZipArchive(new Uint8Array(readFileSync(STOCK)).buffer);
    await archive.write(part, change((await archive.readText(part)) ?? ''));
    return new Uint8Array(archive.toArrayBuffer());
  }

  test('a title, merged cells, formats, formulas and totals', async () => {
    const table = await readTable(parseTableFile(`${STOCK}#march`), ALL);
    expect(table.columns).toEqual(['Name', 'Supplier', 'Code', 'Price', 'Tax', 'Released', 'Gross']);
    expect(cellsOf(table)).toEqual([
      ['Apron', 'Acme', '00007', '1250.50', '7%', '2027-03-01', '1338.035'],
      ['Café mug', 'Acme', '00120', '0.10', '10%', '2027-12-31', '0.11'],
      '"Gross" holds the error #DIV/0!',
    ]);
  });

  test('of several sheets, only one with the task’s columns is taken unasked', async () => {
    expect(cellsOf(await readTable({ path: STOCK }, named('Name')))).toEqual([['Apron'], ['Café mug'], ['Scarf']]);
    expect((await readTable({ path: STOCK }, ALL)).notes[0]).toContain('only "March"');
    const copy = await new ZipArchive(new Uint8Array(readFileSync(STOCK)).buffer).readText('xl/worksheets/sheet2.xml');
    const twins = await edited(() => copy ?? '', 'xl/worksheets/sheet1.xml');
    await expect(read(twins, ALL, 'a.xlsx')).rejects.toThrow('several sheets could be meant: "Read me", "March"');
    await expect(readTable({ path: STOCK, sheet: 'May' }, ALL)).rejects.toThrow('there is no sheet "May"');
  });

  test('dates are right when counted from 1904, or written as text in another time zone', async () => {
    const firstDay = async (file: Uint8Array) => cellsOf(await read(file, named('Released'), 'a.xlsx'))[0];
    const from1904 = await edited((xml) => xml.replace('date1904="false"', 'date1904="true"'), 'xl/workbook.xml');
    expect(await firstDay(from1904)).toEqual(['2031-03-02']);
    vi.stubEnv('TZ', 'America/Los_Angeles');
    onTestFinished(() => void vi.unstubAllEnvs());
    const asText = await edited((xml) => xml.replace('t="n"><v>46447<', 't="d"><v>2027-03-05<'));
    expect(await firstDay(asText)).toEqual(['2027-03-05']);
  });

  test('a formula that was never worked out fails its row', async () => {
    const file = await edited((xml) => xml.replace('<v>1338.035</v>', ''));
    expect(cellsOf(await read(file, named('Gross'), 'a.xlsx'))[0]).toContain('formula with no saved result');
  });

  test('the zeros that a program saves in place of results fail their rows', async () => {
    const zeros = await edited((xml) => xml.replace(/ t="\w+"(><f[^>]*>[^<]*<\/f><v>)[^<]*/g, '$10'));
    expect(cellsOf(await read(zeros, named('Gross'), 'a.xlsx'))[0]).toEqual(['0.00']);
    const archive = new ZipArchive(new Uint8Array(zeros).buffer);
    const book = (await archive.readText('xl/workbook.xml')) ?? '';
    await archive.write('xl/workbook.xml', book.replace('<calcPr ', '<calcPr fullCalcOnLoad="1" '));
    const table = await read(new Uint8Array(archive.toArrayBuffer()), named('Name', 'Gross'), 'a.xlsx');
    expect(cellsOf(table)[0]).toContain('formula with no saved result');
  });

  test('hidden rows, a sheet that unpacks past the limit, and another kind of file are refused', async () => {
    const hidden = await edited((xml) => xml.replace(/(<row r="5"[^>]*hidden=")false/, '$1true'));
    await expect(read(hidden, named('Name'), 'a.xlsx')).rejects.toThrow('the sheet hides row 5');
    const huge = await edited((xml) => xml + ' '.repeat(LIMITS.eachUnpackedBytes));
    await expect(read(huge, ALL, 'a.xlsx')).rejects.toThrow('unpacks to more than');
    await expect(read('Name\nAda', ALL, 'a.xlsx')).rejects.toThrow('not an XLSX workbook');
    await expect(read('Name\nAda', ALL, 'a.xls')).rejects.toThrow('not a CSV, XLSX or JSON file');
  });

  test.each<[number, string, string, boolean?]>([
    [0.1 + 0.2, 'General', '0.3'],
    [4006381333931, 'General', '4006381333931'],
    [4006381333931, '0.00E+00', '4006381333931'],
    [1e-7, 'General', '0.0000001'],
    [-1250, '#,##0.00_);[Red](#,##0.00)', '-1250.00'],
    [-1250, '# ##0', '-1250'],
    [1250, '#,##0 "kg"', '1250'],
    [1250, '_-* #,##0.00 [$€-407]_-', '1250.00'],
    [12.345, '0.00', '12.345'],
    [0.075, '0%', '7.5%'],
    [42, '"SKU-"0000', 'SKU-0042'],
    [12345678, '000\\-00\\-0000', '012-34-5678'],
    [2125550123, '[<=9999999]###\\-####;\\(###\\)\\ ###\\-####', '(212) 555-0123'],
    [46447, 'm/d/yy', '2027-03-01'],
    [46447 - 1462, 'd-mmm', '2027-03-01', true],
    [46447.5625, 'm/d/yy h:mm AM/PM', '2027-03-01 13:30'],
    [0.5625, 'h:mm:ss', '13:30'],
    [1.5, '[h]:mm', '36:00'],
    [1e16, '0', ''],
  ])('%d formatted as %s is %j', (value, pattern, text, is1904 = false) => {
    expect(numberCell(parsers, value, pattern, is1904).text).toBe(text);
  });
});

describe('JSON', () => {
  const ROWS = ['{"Id": 12345678901234567890, "Price": 12.50, "On": true}', '{"On": null, "Id": "007"}'];

  test.each([
    ['a.json', `\ufeff[${ROWS}]`],
    ['a.JSON', `{"count": 2, "rows": [${ROWS}]}`],
    ['a.jsonl', `${ROWS.join('\r\n\r\n')}\n`],
  ])('%s keeps every digit', async (name, text) => {
    expect(cellsOf(await read(text, ALL, name))).toEqual([
      ['12345678901234567890', '12.50', 'true'],
      ['007', '', ''],
    ]);
  });

  test('what is no row, or no list of rows, is named', async () => {
    expect(cellsOf(await read('[{"A": [1]}, 3, {"A": 1}]', ALL, 'a.json'))).toEqual([
      expect.stringContaining('holds a list'),
      'it is not an object',
      ['1'],
    ]);
    await expect(read('{"A": 1}', ALL, 'a.json')).rejects.toThrow('not one list of rows');
    await expect(read('[{"A": 1},]', ALL, 'a.json')).rejects.toThrow('is not JSON');
  });
});
