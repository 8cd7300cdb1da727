import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clockForms, momentsIn, showsMoments, writeMoments } from '../../src/observer/moments.js';

const SEEDED = { seed: 2031, numRuns: 200 };
const DAY_MS = 86_400_000;
const instant = fc.date({ min: new Date('1950-01-01'), max: new Date('2049-12-31'), noInvalidDate: true });
const dayOf = (at: Date) => at.toISOString().slice(0, 10);
const timeOf = (at: Date) => at.toISOString().slice(11, 16);

test.each([
  ['2027-03-01 to 10 March 2027', '2027-03-01 to 2027-03-10'],
  ['from March 1, 2027 – March 10, 2027', '2027-03-01 to 2027-03-10'],
  ['2027-03-01T09:30:00', '2027-03-01 09:30'],
  ['1 March 2027 at 2pm', '2027-03-01 14:00'],
  ['9:00 - 17:30', '09:00 to 17:30'],
  ['2027-03', '2027-03'],
  ...['03/04/2027', '2027-02-30', '25:00', '20 to 60', '1.5', 'at 9:00 sharp'].map((text) => [text, undefined]),
])('%s is read as %s', (text, meant) => {
  const moments = momentsIn(text ?? '');
  expect(moments && writeMoments(moments)).toBe(meant);
});

test('every form of a time is read as that time', () => {
  const property = fc.property(instant.map(timeOf), (time) =>
    clockForms(time).every((form) => momentsIn(form)?.[0]?.time === time),
  );
  fc.assert(property, SEEDED);
});

test('a day is shown however a locale writes it, and the next day is not', () => {
  const locale = fc.constantFrom('en-US', 'en-GB', 'de', 'fr', 'es', 'pl', 'ja');
  const style = fc.constantFrom('short', 'medium', 'long' as const);
  const property = fc.property(instant, locale, style, (at, language, dateStyle) => {
    const shown = at.toLocaleDateString(language, { dateStyle, timeZone: 'UTC' });
    const shows = (day: Date) => showsMoments(shown, [{ date: dayOf(day) }], language);
    return shows(at) && !shows(new Date(at.getTime() + DAY_MS));
  });
  fc.assert(property, SEEDED);
});

test.each([
  ['Mar 1 – 10, 2027', true],
  ['1 – 10 March 2027', true],
  ['March 1, 2027 – ', false],
  ['Mar 1 – 11, 2027', false],
])('a range shown as %s is whole: %s', (shown, isWhole) => {
  expect(showsMoments(shown, [{ date: '2027-03-01' }, { date: '2027-03-10' }], 'en')).toBe(isWhole);
});
