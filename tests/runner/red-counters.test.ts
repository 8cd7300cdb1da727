import { expect, it } from 'vitest';
import { complaintsOf } from '../../src/observer/form-feedback.js';

const RED = { isOld: false, isLive: false, isInForm: true, isInRow: false, isMarkedSuccess: false, isRed: true };

it.each([
  ['2 pending comments', false, 0],
  ['2 pending comments', true, 1],
  ['2 new errors', false, 1],
  ['2 fields need attention', false, 1],
])('after a submit, "%s" in red, marked as an error: %s, makes %d complaints', (text, isMarkedError, count) => {
  const before = { messages: [], fields: [] };
  const after = { messages: [{ ...RED, text, isMarkedError }], fields: [] };
  expect(complaintsOf({ before, after, isNewPage: false, hasWritten: true })).toHaveLength(count);
});
