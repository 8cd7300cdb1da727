// The record of a batch knows a row by what it holds.
import { appendFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Entry, Journal } from '../../src/app/each/journal.js';
import { type Identity, identitiesOf, pairRows } from '../../src/app/each/row-identity.js';
import { Deadline } from '../../src/core/deadline.js';
import { scratchFolder } from '../support/scratch.js';

type Row = Record<string, string>;

const identityOf = (row: Row): Identity => identitiesOf([row])[0];
const entryOf = (row: Row, id = 'a', state: Entry['state'] = 'done'): Entry => ({ id, state, ...identityOf(row) });
const APRON = { Name: 'Apron', Code: '007', Price: '12.50', Day: '2027-03-01' };

test.each<[string, Row, string]>([
  ['columns in another order and case', { day: '2027-03-01', PRICE: '12.50', code: '007', name: 'Apron' }, 'same'],
  ['a spreadsheet’s spelling', { Name: 'Apron', Code: '7', Price: '12,5', Day: '3/1/27' }, 'same'],
  ['a new column', { ...APRON, Note: 'new' }, 'same'],
  ['its day and month swapped', { ...APRON, Day: '2027-01-03' }, 'changed'],
  ['an edited cell', { ...APRON, Name: 'Linen apron' }, 'changed'],
  ['another product', { ...APRON, Name: 'Mug', Code: '8', Price: '3' }, 'new'],
])('an entered row with %s', (_, row, expected) => {
  const [pairing] = pairRows([identityOf(row)], [entryOf(APRON)]);
  expect(pairing ? (pairing.isChanged ? 'changed' : 'same') : 'new').toBe(expected);
});

test('a row like an entered one is new while that one is still in the file', () => {
  const rows = [{ ...APRON, Code: '7' }, { ...APRON, Name: 'Mug' }, APRON];
  expect(pairRows(rows.map(identityOf), [entryOf(APRON)]).map(Boolean)).toEqual([false, false, true]);
});

test('in any order, the rows that are left are exactly those that were not entered', () => {
  const text = fc.constantFrom('a', 'A', '7', '007', '');
  const rows = fc.array(fc.record({ row: fc.record({ x: text, y: text }), isEntered: fc.boolean(), place: fc.nat() }));
  const sorted = (list: { row: Row }[]): string[] => list.map(({ row }) => JSON.stringify(row)).sort();
  fc.assert(
    fc.property(rows, (file) => {
      const entries = file.map(({ row, isEntered }, at) => entryOf(row, String(at), isEntered ? 'done' : 'failed'));
      const shuffled = file.toSorted((a, b) => a.place - b.place);
      const pairings = pairRows(
        shuffled.map(({ row }) => identityOf(row)),
        entries,
      );
      const left = shuffled.filter((_, at) => pairings[at]?.entry.state !== 'done');
      expect(sorted(left)).toEqual(sorted(file.filter(({ isEntered }) => !isEntered)));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a line that a crash cut short is passed over, and a damaged one is not', async () => {
  const folder = scratchFolder();
  const open = (): Promise<Journal> => Journal.open(folder, 'b', new Deadline(5_000));
  const first = await open();
  first.write(entryOf(APRON, 'a', 'sent'));
  await first.close();
  appendFileSync(first.path, '\n{"id":"a","state":"done","cells":{}');
  const second = await open();
  second.write(entryOf(APRON, 'b'));
  await second.close();
  const third = await open();
  await third.close();
  expect(third.entries.map(({ state }) => state)).toEqual(['sent', 'done']);
  appendFileSync(first.path, '\n{"id":3}\t');
  await expect(open()).rejects.toThrow('is damaged');
});

test('a second writer is refused by the lock, and noticed without it', async () => {
  const folder = scratchFolder();
  const journal = await Journal.open(folder, 'b', new Deadline(5_000));
  await expect(Journal.open(folder, 'b', new Deadline(1))).rejects.toThrow('another call');
  appendFileSync(journal.path, '\n');
  expect(() => journal.write(entryOf(APRON))).toThrow('another call');
  await journal.close();
});
