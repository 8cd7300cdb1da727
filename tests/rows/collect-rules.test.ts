// The rules of `collect` that need no browser: its wording, stated totals, column names and repeated rows.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { statementIn } from '../../src/observer/stated-totals.js';
import { ColumnSet } from '../../src/rows/columns.js';
import { Repeats } from '../../src/rows/repeats.js';
import { parseStep } from '../../src/runner/grammar/parse.js';

const SEEDED = { seed: 18, numRuns: 200 };

test.each([
  ['collect the table', { isTable: true }, false],
  ['collect all rows from all pages', { isTable: false }, true],
  ['collect the list of issues from every page', { name: 'issues' }, true],
  ['collect the second table', { nth: 2 }, false],
  ['collect Name and Price', { columns: ['Name', 'Price'] }, false],
  ['collect name, search volume and type from every page', { columns: ['name', 'search volume', 'type'] }, true],
  ['collect Name and Open rate from the Campaigns table', { name: 'Campaigns', columns: ['Name', 'Open rate'] }, false],
  ['collect "Terms and conditions" and Price', { columns: ['Terms and conditions', 'Price'] }, false],
])('%s', (text, query, isEveryPage) => {
  const queries = expect.arrayContaining([expect.objectContaining(query)]);
  expect(parseStep(text)).toMatchObject([{ kind: 'collect', queries, isEveryPage }]);
});

test('a step may follow', () => {
  for (const text of ['collect the table and click Log out', 'collect Name and Price, then Click Back'])
    expect(parseStep(text).map(({ kind }) => kind)).toEqual(['collect', 'op']);
});

const totalIn = (text: string): number | undefined => {
  const statement = statementIn(text, new Set(['product']), false);
  return statement && 'total' in statement ? statement.total : undefined;
};

test('a total is read however its digits are grouped', () => {
  const wordings = [
    'Showing 1 to 20 of N entries',
    '1–20 of N',
    '(1-20/N)',
    'N results',
    'N products',
    'Products (N)',
    'Showing 20 of N',
  ];
  const locales = fc.constantFrom('en', 'de', 'fr');
  fc.assert(
    fc.property(
      fc.integer({ min: 20, max: 9_999_999 }),
      locales,
      fc.constantFrom(...wordings),
      (total, locale, wording) => {
        expect(totalIn(wording.replace('N', total.toLocaleString(locale)))).toBe(total);
      },
    ),
    SEEDED,
  );
});

test.each([
  '0 of 20 selected',
  '20 items per page',
  'Showing 20 results',
  '1–20 of 100+',
  '1-20 of 1.5k',
  'About 300 results',
  '3 comments',
  'Rows: 20',
  '2026-03-01 / 12',
])('%s states no total', (text) => expect(totalIn(text)).toBeUndefined());

test('columns keep their places and distinct names, and each value stays under its own', () => {
  const names = ['A', 'A', 'A 2', 'A url', 'B'];
  const page = fc.record({ keys: fc.shuffledSubarray([0, 1, 2, 3, 4]), hasLinks: fc.boolean() });
  fc.assert(
    fc.property(fc.array(page), (pages) => {
      const set = new ColumnSet();
      const held = new Map<number, string>();
      for (const { keys, hasLinks } of pages) {
        const before = set.names;
        const columns = keys.map((key) => ({ key: `${key}`, name: names[key] ?? '', order: key }));
        const texts = keys.map((key) => `text ${key}`);
        const urls = hasLinks ? keys.map((key) => `url ${key}`) : [];
        const [row = []] = set.arrange(columns, [{ texts, urls }]);
        expect(set.names.slice(0, before.length)).toEqual(before);
        expect(new Set(set.names).size).toBe(row.length);
        expect(row.filter(Boolean).sort()).toEqual([...texts, ...urls].sort());
        for (const [at, value] of row.entries()) if (value && !held.has(at)) held.set(at, value);
        expect(row.every((value, at) => !value || held.get(at) === value)).toBe(true);
      }
    }),
    SEEDED,
  );
});

test('equal rows are never dropped for their text, or for an id that only numbers them on their page', () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.constantFrom('a', 'b'))), fc.boolean(), (pages, isNumbered) => {
      const repeats = new Repeats();
      for (const page of pages) {
        const rows = page.map((text, at) => ({ texts: [text], key: isNumbered ? `row-${at}` : undefined }));
        expect(repeats.withoutRepeats(rows)).toEqual(rows);
        repeats.beginPage();
      }
    }),
    SEEDED,
  );
});

test('a span of time is no count of the rows that show', () => {
  const kindOf = (noun: string) => statementIn(`Showing the last 15 ${noun}`, new Set(['product']), false)?.kind;
  expect(['seconds', 'minutes', 'products'].map(kindOf)).toEqual([undefined, undefined, 'first']);
});
