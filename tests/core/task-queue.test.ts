import { setImmediate as flush } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { TaskQueue } from '../../src/core/task-queue.js';

/** A task that runs until `finish` is called. */
function heldTask(value) {
  let finish = () => {};
  const finished = new Promise((resolve) => {
    finish = () => resolve(value);
  });
  return Object.assign(
    vi.fn(() => finished),
    { finish },
  );
}

const fail = () => Promise.reject(new Error('broken'));

test('tasks run one at a time, in order, and each caller gets its own result', async () => {
  const queue = new TaskQueue();
  const tasks = ['a', 'b', 'c'].map(heldTask);
  const results = tasks.map((task) => queue.run(task));
  for (const [index, task] of tasks.entries()) {
    await flush();
    expect(tasks.filter(({ mock }) => mock.calls.length)).toEqual(tasks.slice(0, index + 1));
    expect(queue.size).toBe(3 - index);
    task.finish();
  }
  expect(await Promise.all(results)).toEqual(['a', 'b', 'c']);
  expect(queue.size).toBe(0);
});

test('a failure reaches its own caller only', async () => {
  const queue = new TaskQueue();
  const [failed, next] = [queue.run(fail), queue.run(async () => 'next')];
  await expect(failed).rejects.toThrow('broken');
  expect(await next).toBe('next');
});

test('with stopsOnError, no task starts after a failure', async () => {
  const queue = new TaskQueue({ stopsOnError: true });
  const later = heldTask('later');
  const results = await Promise.allSettled([queue.run(fail), queue.run(later)]);
  expect(results).toMatchObject([{ reason: { message: 'broken' } }, { reason: { message: 'broken' } }]);
  expect(later).not.toHaveBeenCalled();
});

test('a task that gives up waiting never starts, and the next still waits for the running task', async () => {
  const queue = new TaskQueue();
  const [running, impatient, next] = ['running', 'impatient', 'next'].map(heldTask);
  void queue.run(running);
  await expect(queue.run(impatient, fail)).rejects.toThrow('broken');
  const result = queue.run(next);
  await flush();
  expect(next).not.toHaveBeenCalled();
  running.finish();
  next.finish();
  expect(await result).toBe('next');
  expect(impatient).not.toHaveBeenCalled();
});

test('the limit on waiting does not apply to an empty queue', async () => {
  expect(await new TaskQueue().run(async () => 'ran', fail)).toBe('ran');
});
