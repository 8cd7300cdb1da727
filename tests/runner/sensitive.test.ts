import { expect, test } from 'vitest';
import { parseStep } from '../../src/runner/grammar/parse.js';
import { sensitiveTextsIn } from '../../src/runner/sensitive.js';

test('a password among a page tool’s parameters is known before the step runs', () => {
  const op = { op: 'page_tool', name: 'sign_in', params: { user: 'ada', password: 'hunter-2231' } };
  expect(sensitiveTextsIn([parseStep(JSON.stringify(op))].flat())).toEqual(['hunter-2231']);
});
