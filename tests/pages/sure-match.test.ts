import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { matchElement, matchOptions } from '../../src/observer/matcher.js';
import type { PageElement } from '../../src/observer/model.js';

const elements = (list: Partial<PageElement>[]): PageElement[] =>
  list.map((facts, rank) => ({ role: 'button', name: 'Remove', ref: `e${rank}`, rank, ...facts }));
const rows = (...texts: string[]) => elements(texts.map((text) => ({ row: text.split('|') })));
const rowNamed = (within: string, ...texts: string[]) => {
  const match = matchElement({ label: 'Remove', within }, rows(...texts));
  return match.kind === 'one' ? match.element.row?.join('|') : match.kind;
};

describe('a row', () => {
  test.each([
    ['Milk', 'Milk, 2 l'],
    ['Milk', 'Milk $2.50 In stock'],
    ['Milk', 'Milk 2,50 €'],
    ['Milk', '2 × Milk'],
    ['Milk', 'Milk (organic)'],
    ['Milk', 'Dairy - Milk'],
    ['the Milk row', 'Dairy|Milk'],
    ['ann@x.test', 'Ann Lee <ann@x.test>'],
    ['Ann Lee', 'Ann|Lee'],
    ['Ann Lee, Leeds', 'Ann Lee|Admin|Leeds'],
    ['Leeds Ann Lee', 'Ann Lee|Admin|Leeds'],
    ['order 1042', 'Order #1042|Paid'],
    ['1042', 'Order #1042|Paid'],
    ['Pate', 'Pâté'],
    ['牛乳', '牛乳（2本）'],
  ])('%s names %s', (within, row) => expect(rowNamed(within, 'Other', row)).toBe(row));

  test.each([
    ['Milk', 'Oat milk'],
    ['Milk', 'Milk chocolate'],
    ['Milk', '2% milk'],
    ['Milk', 'Tea|Goes well with lemon, milk, sugar'],
    ['ann@x.test', 'mary.ann@x.test'],
    ['ann.lee@x.test', 'ann_lee@x.test'],
    ['report.pdf', 'report.pdf.bak'],
    ['Production', 'Pre-production'],
    ['Ann Lee', 'Ann Smith|Manager: Bob Lee'],
    ['Invoice 7', 'Invoice 7.5'],
    ['Invoice 7', 'Invoice|8|7'],
    ['104', 'INV-104'],
    ['Pâté', 'Pâte'],
    ['牛乳', '低脂肪牛乳'],
  ])('%s does not name %s', (within, row) => expect(rowNamed(within, 'Other', row)).toBe('none'));

  test('a whole cell beats a phrase, and the same accents beat none', () => {
    expect(rowNamed('Milk', 'Milk, oat', 'Milk')).toBe('Milk');
    expect(rowNamed('Cafe', 'Café', 'Cafe')).toBe('Cafe');
    expect(rowNamed('Pate', 'Pâté', 'Pâte')).toBe('ambiguous');
  });

  test('the near rows are offered first', () => {
    const match = matchElement({ label: 'Remove', within: 'Milk' }, rows('Eggs', 'Rice', 'Oat milk'));
    expect(match.kind === 'none' && match.candidates[0]?.row).toEqual(['Oat milk']);
  });

  test('is never named by some of its words, and always by all', () => {
    const words = fc.uniqueArray(fc.stringMatching(/^[b-df-hj-np-tv-z]{4,7}$/), { minLength: 2, maxLength: 5 });
    fc.assert(
      fc.property(words, fc.nat(), (all, seed) => {
        const cut = 1 + (seed % (all.length - 1));
        const row = all.join(' ');
        for (const part of [all.slice(0, cut), all.slice(cut)]) expect(rowNamed(part.join(' '), row)).toBe('none');
        expect(rowNamed(row.toUpperCase(), row, `${row} extra`)).toBe(row);
      }),
      { seed: 14 },
    );
  });
});

test.each([
  ['Members', 'Members (3)', 'one'],
  ['the billing section', 'Your billing details', 'one'],
  ['Members', 'Former members', 'none'],
  ['Team 1', 'Team 10', 'none'],
])('%s, for the section %s, finds %s', (within, section, kind) => {
  expect(matchElement({ label: 'Remove', within }, elements([{ sections: [section] }])).kind).toBe(kind);
});

test.each([
  ['Email', { name: 'Enter your e-mail address' }, 'one'],
  ['Email', { name: 'Username or email' }, 'one'],
  ['Search', { name: 'Search products' }, 'one'],
  ['Quantity', { name: 'Quantity of Milk', row: ['Milk'] }, 'one'],
  ['Name', { name: 'Project name', hints: { fieldName: 'project[name]' } }, 'one'],
  ['Name', { name: 'Last name', hints: { fieldName: 'last_name' } }, 'none'],
  ['Address', { name: 'Email address' }, 'none'],
  ['Reply', { name: 'Reply to' }, 'none'],
  ['Country', { name: 'Country code' }, 'none'],
  ['Country', { name: 'Country Peru', opensMenu: true }, 'one'],
  ['Country', { name: 'Country code +44', opensMenu: true }, 'none'],
])('%s, for the field %j, finds %s', (label, facts, kind) => {
  expect(matchElement({ label }, elements([{ role: 'textbox', ...facts }])).kind).toBe(kind);
});

test.each([
  ['5', '04=3 05=4 06=5', ['05']],
  ['2', '1_adult=0 2_adults=1 3_adults=2', []],
  ['2', 'January=0 February=1 March=2', []],
  ['2', 'January=1 February=2 March=3', ['February']],
  ['DE', 'Germany=DE Sweden=SE Denmark=DK', ['Germany']],
  ['Niger', 'Nigeria=a Peru=Niger', []],
  ['Korea', 'Korea,_North=a South_Korea=b', ['Korea, North', 'South Korea']],
  ['Zurich', 'Zurich_(ZRH)=a Geneva=b', ['Zurich (ZRH)']],
])('the option %s among %s is %j', (wanted, list, labels) => {
  const options = list.split(' ').map((each) => {
    const [label = '', value] = each.replaceAll('_', ' ').split('=');
    return { label, value };
  });
  expect(matchOptions(wanted, 'label', options).map(({ label }) => label)).toEqual(labels);
});
