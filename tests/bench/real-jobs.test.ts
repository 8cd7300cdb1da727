import { expect, test } from 'vitest';
import { REAL_JOBS } from '../../scripts/bench/real-jobs.mjs';

test.each(Object.entries(REAL_JOBS))('the suite still has the task that is timed in %s', async (name, { task }) => {
  const { tasks } = await import(`../../scripts/apps/suite/${name}.mjs`);
  expect(tasks).toContainEqual(expect.objectContaining({ name: task, proof: expect.any(String) }));
});
