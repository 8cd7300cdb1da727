import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Deadline } from '../../src/core/deadline.js';
import { poll } from '../../src/core/poll.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const stillPage = (limit: Deadline) => limit.sleep(limit.remainingMs).then(() => false);
const restlessPage = (limit: Deadline) => limit.sleep(10).then(() => true);

/** Polls a clock until it shows `dueMs`, and gives what it showed last. */
async function lastSeen(dueMs: number, options) {
  const start = performance.now();
  const polling = poll(async () => performance.now() - start, {
    deadline: new Deadline(60_000),
    nextChange: stillPage,
    until: (ms) => ms >= dueMs,
    ...options,
  });
  polling.catch(() => {});
  await vi.runAllTimersAsync();
  return polling;
}

test('a time-out of 0 looks once', async () => {
  expect(await lastSeen(1, { timeoutMs: 0 })).toBe(0);
});

test('a page that comes to rest gets one more look, and no more time', async () => {
  const start = performance.now();
  const isAtRest = async () => performance.now() - start >= 400;
  expect(await lastSeen(9_000, { timeoutMs: 5_000, isAtRest })).toBeLessThan(500);
});

test('it finds what comes with no event to announce it', async () => {
  expect(await lastSeen(500, { timeoutMs: 5_000 })).toBeLessThan(750);
});

test.each([
  ['its time-out', { timeoutMs: 1_000 }, 1_000],
  ['a page that stays still', { timeoutMs: 5_000, stillMs: 1_000 }, 1_000],
  ['its time-out on a restless page', { timeoutMs: 5_000, stillMs: 1_000, nextChange: restlessPage }, 5_000],
])('it ends with a last look at %s', async (_, options, endMs) => {
  expect(await lastSeen(Infinity, options)).toBeCloseTo(endMs, -1);
});

test.each([
  ['briefly after a look that the page held up', [2_000, 10, 10], [200, 10]],
  ['as long as a look takes where each is slow', [600, 600, 600], [200, 600]],
])('it rests %s', async (_, looksMs, restsMs) => {
  const rests: number[] = [];
  let endedAt: number | undefined;
  const look = async () => {
    if (endedAt !== undefined) rests.push(performance.now() - endedAt);
    await new Promise((resolve) => setTimeout(resolve, looksMs[rests.length]));
    endedAt = performance.now();
  };
  const until = () => rests.length === restsMs.length;
  const polling = poll(look, { deadline: new Deadline(60_000), timeoutMs: 9_000, nextChange: async () => true, until });
  await vi.runAllTimersAsync();
  await polling;
  expect(rests).toEqual(restsMs.map((ms) => expect.closeTo(ms, -1)));
});

test('the call’s deadline ends it sooner', async () => {
  expect(await lastSeen(Infinity, { timeoutMs: 5_000, deadline: new Deadline(300) })).toBeCloseTo(300, -1);
});

test('a cancelled call throws', async () => {
  const deadline = new Deadline(60_000, AbortSignal.abort());
  await expect(lastSeen(Infinity, { timeoutMs: 5_000, deadline })).rejects.toMatchObject({ code: 'cancelled' });
});
