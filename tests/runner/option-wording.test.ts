import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listedIn, offersToCreate, pathIn } from '../../src/ops/handlers/option-wording.js';

const names = fc.array(fc.stringMatching(/^[B-Z][a-z]{1,8}( [b-z]{2,6})?$/), { minLength: 2, maxLength: 6 });

test('a list and a path give back the names that they were made of', () => {
  fc.assert(
    fc.property(
      names,
      fc.constantFrom(' and ', ', ', ', and '),
      fc.constantFrom(' > ', '>', ' / ', ' › '),
      (parts, joint, arrow) => {
        expect(listedIn(parts.join(joint))).toEqual(parts);
        expect(pathIn(parts.join(arrow))).toEqual(parts);
      },
    ),
    { seed: 1 },
  );
});

test('a number, a word with "and" in it and a slash inside a level stay whole', () => {
  expect([listedIn('1,000'), listedIn('Sandy land'), pathIn('Sales >')]).toEqual([[], [], []]);
  expect(pathIn('Audio/Video > Cables')).toEqual(['Audio/Video', 'Cables']);
});

test.each([
  ['Create "York"', true],
  ['+ Add York', true],
  ['New tag: York', true],
  ['York (new)', true],
  ['New York', false],
  ['Create "Yorkshire"', false],
])('whether %s offers to create York', (label, offers) => {
  expect(offersToCreate(label, 'York')).toBe(offers);
});
