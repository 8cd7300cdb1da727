import { expect, it } from 'vitest';
import { evaluate } from '../../scripts/eval/evaluate.mjs';
import { TASKS } from '../../scripts/eval/tasks.mjs';

it('offers the right action at every step, in small requests', { timeout: 600_000 }, async () => {
  const { results, summary } = await evaluate(TASKS);
  expect(results.flatMap(({ task, misses }) => misses.map((miss) => `${task.goal}: ${miss}`))).toEqual([]);
  expect(results.filter(({ passed }) => !passed).map(({ reply }) => reply)).toEqual([]);
  expect(summary.tasks).toBeGreaterThanOrEqual(40);
  expect(summary).toMatchObject({ offered: summary.steps, refused: 0, wrong: 0, alike: 0 });
  expect(summary.medianTokens).toBeLessThan(2_000);
});
