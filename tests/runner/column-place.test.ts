import { expect, it } from 'vitest';
import { isSureWithin } from '../../src/observer/sure.js';
import { gradeWithin } from '../../src/observer/within.js';

it.each([
  ['Name = Ann', ['Ann', 'Cy'], true],
  ['Name = Ann · Staff', ['Ann, Leeds', 'Cy'], true],
  ['#2 = Cy', ['Ann', 'Cy'], true],
  ['Name = a = b', ['a = b', 'Cy'], true],
  ['x = 1', ['x = 1', 'Cy'], true],
  ['Name = Ann', ['Name = Ann', 'Cy'], true],
  ['Name = Ann', ['Bob', 'Ann'], false],
  ['Name = Ann', ['Ann Lee', 'Ann'], false],
  ['Name = Ann · Guests', ['Ann', 'Cy'], false],
  ['Owner = Ann', ['Ann', 'Cy'], false],
])('"%s" names the row %j: %s', (within, row, isNamed) => {
  expect(isSureWithin(gradeWithin(within, { row, columns: ['Name', '#2'], sections: ['Staff'] }))).toBe(isNamed);
});
