import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import Papa from 'papaparse';
import { describe, expect, test } from 'vitest';
import { asSpreadsheetText } from '../../src/app/exports/formats.js';
import { RowCollector } from '../../src/app/exports/row-collector.js';
import { renderRows } from '../../src/report/rows.js';
import { Secrets } from '../../src/safety/secrets.js';
import { scratchFolder } from '../support/scratch.js';

async function collector(output?: string, stateDir = scratchFolder()) {
  const secrets = new Secrets([{ name: 'PIN', value: 'hunter-2291', domains: [] }]);
  const rows = new RowCollector({ settings: { stateDir, maxReply: 8_000 }, secrets });
  await rows.configure({ output });
  return { rows, sink: rows.open(), path: join(stateDir, 'exports', output ?? ''), stateDir };
}

const READERS: Record<string, (text: string) => unknown> = {
  csv: (text) => Papa.parse(text.slice(1, -2), { header: true, delimiter: ',', newline: '\r\n' }).data,
  json: JSON.parse,
  jsonl: (text) => text.split('\n').flatMap((line) => (line ? JSON.parse(line) : [])),
};

describe.each(Object.keys(READERS))('a .%s file', (extension) => {
  test('has every row after each batch, also when columns come late', async () => {
    const cell = fc.string({ unit: fc.constantFrom('a', '"', ',', ';', '\n', '\r', '}', '=', '-', '1', 'é', '😀') });
    const batches = fc.array(fc.tuple(fc.nat(1), fc.array(fc.array(cell, { minLength: 8 }), { minLength: 1 })), {
      maxLength: 5,
    });
    const property = fc.asyncProperty(batches, async (given) => {
      const { sink, path } = await collector(`out.${extension}`);
      const columns = ['Name'];
      const all: string[][] = [];
      const stored = extension === 'csv' ? asSpreadsheetText : String;
      for (const [added, cells] of given) {
        if (added) columns.push(`Größe "${columns.length}"`);
        const rows = cells.map((row) => row.slice(0, columns.length));
        all.push(...rows);
        await sink.add({ columns: [...columns], rows });
        const expected = all.map((row) => Object.fromEntries(columns.map((name, at) => [name, stored(row[at] ?? '')])));
        expect(READERS[extension]?.(readFileSync(path, 'utf8'))).toEqual(expected);
      }
    });
    await fc.assert(property, { seed: 18, numRuns: 25 });
  });
});

test.each(['=1+1', '+49 30 1', '-2+3', '@SUM(A1)', '\t=A1', ' =A1', '-A1', '＝A1', '-1-1'])('%j stays text', (cell) => {
  expect(asSpreadsheetText(cell)).toBe(`'${cell}`);
});

test.each(['-5', '-1,234.50', '-.5', '-1e3', '-12%', '-$5.00', '-5,00 €', '-', 'a=b'])('%j is left alone', (cell) => {
  expect(asSpreadsheetText(cell)).toBe(cell);
});

test('CSV has a byte order mark and CRLF, and no secret or formula in it', async () => {
  const { sink, path } = await collector('out.csv');
  await sink.add({ columns: ['=A', 'B'], rows: [['key hunter-2291', '-5']] });
  expect(readFileSync(path, 'utf8')).toBe("\ufeff'=A,B\r\nkey {{secret:PIN}},-5\r\n");
});

test('each earlier file of that name is kept, and the reply says where', async () => {
  const stateDir = scratchFolder({ 'exports/out.jsonl': 'mine', 'exports/out.1.jsonl': 'older' });
  const { rows, sink, path } = await collector('out.jsonl', stateDir);
  expect(readFileSync(path, 'utf8')).toBe('mine');
  await sink.add({ columns: ['A'], rows: [['1']] });
  const kept = join(stateDir, 'exports', 'out.2.jsonl');
  expect(renderRows(await rows.result(true), 8_000, true).at(-1)).toContain(kept);
  expect([kept, kept.replace('.2.', '.1.')].map((each) => readFileSync(each, 'utf8'))).toEqual(['mine', 'older']);
});

test('a file that was edited during a pause is not written to', async () => {
  const { sink, path } = await collector('out.csv');
  await sink.add({ columns: ['A'], rows: [['1']] });
  writeFileSync(path, 'my edits');
  await expect(sink.add({ columns: ['A'], rows: [['2']] })).rejects.toThrow('edited');
  expect(readFileSync(path, 'utf8')).toBe('my edits');
});

test.each([3, 1_000])('each of %i rows is in the reply or in a file', async (count) => {
  const { rows, sink, stateDir } = await collector();
  for (let at = 0; at < count; at++) await sink.add({ columns: ['A'], rows: [[`row ${at}`]] });
  await sink.report({ count, columns: ['A'], complete: true });
  const result = await rows.result(true);
  const lines = renderRows(result, 8_000, true);
  expect(lines.slice(0, 3)).toEqual([`rows: ${count}, complete`, 'columns: A', '  > row 0']);
  if (count === 3) expect([lines.length, readdirSync(stateDir)]).toEqual([5, []]);
  else expect(readFileSync(result.collection?.file ?? '', 'utf8').split('\r\n')).toHaveLength(count + 2);
});

test('two steps make one table, which is incomplete if either is', async () => {
  const { rows, sink } = await collector();
  await sink.add({ columns: ['A', 'B'], rows: [['1', '2']] });
  await sink.report({ count: 1, columns: ['A', 'B'], complete: false, why: 'max_rows' });
  const second = rows.open();
  await second.add({ columns: ['C', 'A'], rows: [['x|\ny', '4']] });
  await second.report({ count: 1, columns: ['C', 'A'], complete: true });
  expect(renderRows(await rows.result(true), 8_000, true)).toEqual([
    'rows: 2, incomplete: max_rows',
    'columns: A | B | C',
    '  > 1 | 2 | ',
    '  > 4 |  | x\\|\\ny',
  ]);
});

test.each(['../out.csv', 'out.xlsx', '.csv', 'a/b.json'])('the output %s is refused', async (output) => {
  await expect(collector(output)).rejects.toMatchObject({ code: 'invalid_request' });
});
