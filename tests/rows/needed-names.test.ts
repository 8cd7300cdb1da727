import { expect, test } from 'vitest';
import { namesNeededBy } from '../../src/runner/found-values.js';
import { parseStep } from '../../src/runner/grammar/parse.js';

test('for each row needs the values in its list’s name and its filter, and not those that may be columns', () => {
  const steps = parseStep('for each row of {{table}} with {{state}}, set Note to {{Number}}');
  expect(namesNeededBy(steps)).toEqual(['table', 'state']);
});
