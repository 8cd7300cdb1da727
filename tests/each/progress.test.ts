import { expect, test } from 'vitest';
import { progressOf } from '../../src/mcp/progress.js';

test('progress rises and stays within its total while failed rows are tried again', () => {
  const updates = [];
  const { onRows, onProgress } = progressOf((update) => updates.push(update));
  onRows({ done: 2, failed: 1, uncertain: 0, left: 0 });
  onProgress('click Save');
  onRows({ done: 3, failed: 0, uncertain: 0, left: 0 });
  expect(updates.map(({ progress, total }) => progress <= total)).toEqual([true, true, true]);
  expect(updates.slice(1).map(({ progress }, at) => progress > updates[at].progress)).toEqual([true, true]);
});
