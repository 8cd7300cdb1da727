import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dateMaskIn, daysMeant, writeInMask } from '../../src/observer/date-masks.js';
import { isHiddenForm } from '../../src/observer/dressed-forms.js';
import { decimalMarkOf, meaningsInNumberInput, parseNumber } from '../../src/observer/numbers.js';
import { compareReadBack, type FieldFormat } from '../../src/observer/read-back.js';

const SEEDED = { seed: 2031, numRuns: 200 };
const isSame = (typed: string, held: string, format?: FieldFormat) =>
  compareReadBack(typed, held, format) !== 'different';
const mask = (text: string) => dateMaskIn(text) ?? expect.fail(`${text} is no mask`);

describe('numbers', () => {
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'pt-BR');
  const cents = fc.integer({ min: -1e10, max: 1e10 });
  const dressed = (amount: number, tag: string) =>
    (amount / 100).toLocaleString(tag, { style: 'currency', currency: 'EUR' });

  test('an amount is the same however a locale dresses it', () => {
    const property = fc.property(locale, cents, (tag, amount) =>
      isSame(String(amount / 100), dressed(amount, tag), { decimalMark: decimalMarkOf(tag) }),
    );
    fc.assert(property, SEEDED);
  });

  test('the same digits with the decimal mark elsewhere are another amount', () => {
    const property = fc.property(
      locale,
      cents.filter(Boolean),
      fc.constantFrom(10, 100, 1000, -1),
      (tag, amount, factor) => {
        expect(isSame(String(amount / 100), dressed(amount * factor, tag), { decimalMark: decimalMarkOf(tag) })).toBe(
          false,
        );
      },
    );
    fc.assert(property, SEEDED);
  });

  test.each([
    ['12,50', undefined, false, ['12.5']],
    ['1,250', '.', false, ['1250']],
    ['1,250', undefined, true, ['1250']],
    ['1,250', undefined, false, ['1250', '1.25']],
    ['1.250', ',', false, ['1.25', '1250']],
    ['1.250', undefined, false, ['1.25']],
    ['0,125', '.', false, ['0.125']],
    ['1.250,75', '.', false, ['1250.75']],
  ] as const)('%s, with the mark %s and whole %s, means %j in a number input', (text, mark, isWhole, meanings) => {
    const number = parseNumber(text) ?? expect.fail('no number');
    expect(meaningsInNumberInput(number, mark, isWhole)).toEqual(meanings);
  });
});

describe('dates', () => {
  const masks = fc.constantFrom('MM/DD/YYYY', 'TT.MM.JJJJ', 'JJ/MM/AAAA', 'yyyy-mm-dd', 'Due (dd/mm/yy)', 'ДД.ММ.ГГГГ');
  const day = fc.integer({ min: 11_000, max: 40_000 }).map((days) => new Date(days * 864e5).toISOString().slice(0, 10));

  test('a day written in a mask reads back as that day, and as no other', () => {
    const property = fc.property(masks, day, day, (words, one, other) => {
      const dateMask = mask(words);
      const written = writeInMask(one, dateMask) ?? '';
      expect(daysMeant(written, dateMask.order)).toEqual([one]);
      expect(isSame(other, written, { dateMask })).toBe(one === other);
    });
    fc.assert(property, SEEDED);
  });

  test('figures with no mask have every reading that exists', () => {
    expect(daysMeant('03/04/2031')).toEqual(['2031-04-03', '2031-03-04']);
    expect(daysMeant('25/12/2031')).toEqual(['2031-12-25']);
    expect(daysMeant('31/04/2031')).toEqual([]);
    expect(daysMeant('555-123-4567')).toBeUndefined();
  });
});

test('text with lines keeps every space', () => {
  const lines = fc.array(fc.stringMatching(/^ {0,4}[a-z(:]{1,6}$/), { minLength: 2, maxLength: 6 });
  const property = fc.property(lines, fc.constantFrom('plain', 'rich'), (given, kind) => {
    expect(isSame(given.join('\n'), given.join('\n '), { lines: kind })).toBe(false);
    expect(isSame(given.join('\r\n'), given.join('\n'), { lines: kind })).toBe(true);
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['5551234567', '(555) 123-4567', true],
  ['2:30 pm', '14:30', true],
  ['1/2/2031', '01/02/2031', true],
  ['2031-03-09', 'Mar 9, 2031', true],
  ['5', '5 kg', true],
  ['1,250', '$1,250.00', true],
  ['acme.test', 'https://acme.test/', true],
  ['http://acme.test', 'https://acme.test', false],
  ['acme.test/a', 'https://acme.test', false],
  ['020 7946 0958', '+44 20 7946 0958', true],
  ['020 7946 0958', '+1 207 946 0958', false],
  ['020 7946 0958', '+44 20 7946 095', false],
  ['3/9/31', '03/09/2031', true],
  ['3/9/31', '09/03/2031', false],
  ['3/9/1931', '03/09/31', false],
  ['04/2031', '04 / 31', true],
  ['04/2031', '04 / 20', false],
  ['1,250', '1.25', false],
  ['1/12/2031', '11/22/031', false],
  ['1:30', '13:0', false],
  ['$5', '€5', false],
  ['01234', '1234', false],
  ['New York', 'NewYork', false],
  ['max(a', 'max(a)', false],
  ['10.1.11.2', '10.11.1.2', false],
])('%s held as %s is the same: %s', (typed, held, expected) => {
  expect(isSame(typed, held)).toBe(expected);
});

test.each([
  ['123-45-6789', '•••-••-6789', true],
  ['12345678', '****5678', true],
  ['1234', '••••', true],
  ['123456789', '****5678', false],
  ['123456', '••••', false],
])('%s hidden as %s is the same: %s', (typed, held, expected) => {
  expect(isHiddenForm(typed, held)).toBe(expected);
});

test('a last zero counts in a version, and not in an amount', () => {
  expect([isSame('3.10', '3.1', { isIdentifier: true }), isSame('12.50', '12.5')]).toEqual([false, true]);
});
