// The one way to wait for a page to show something: look, wait for a change, and look again.
import type { Deadline } from './deadline.js';

/** CSS can show and hide things with no event to hear, so a poll looks at least this often. */
const LONGEST_PAUSE_MS = 200;
/** A look that takes less than this costs the page too little to need a rest after it. */
const CHEAP_LOOK_MS = 5;

export interface PollOptions<T> {
  /** The call's deadline. No poll outlasts it. */
  deadline: Deadline;
  /** Counted from the first look. With 0 there is only that look. A function is asked again after each look. */
  timeoutMs: number | (() => number);
  /** Gives up sooner, once the page has not changed for this long. */
  stillMs?: number;
  /** Resolves true when the page changes, or false when `limit` ends first. */
  nextChange(limit: Deadline): Promise<boolean>;
  /** Whether nothing is pending that could change the page. Then one more look ends the poll. */
  isAtRest?(): Promise<boolean>;
  /** Whether a look has found what the poll waits for. */
  until(seen: T): boolean;
}

/** Gives the result of the last look, also when the time ran out. Throws if the call is cancelled. */
export async function poll<T>(look: () => Promise<T>, options: PollOptions<T>): Promise<T> {
  const { deadline, timeoutMs, stillMs = Number.POSITIVE_INFINITY } = options;
  const startedAt = performance.now();
  let changedAt = startedAt;
  let lastLookMs = LONGEST_PAUSE_MS;
  for (;;) {
    const lookedAt = performance.now();
    const seen = await look();
    const now = performance.now();
    // One slow look may only have queued behind the page's own work, so the cost is the lesser of two.
    const costMs = Math.min(now - lookedAt, lastLookMs);
    lastLookMs = now - lookedAt;
    const endsAt = Math.min(startedAt + (typeof timeoutMs === 'number' ? timeoutMs : timeoutMs()), changedAt + stillMs);
    const left = deadline.within(endsAt - now);
    if (options.until(seen) || left.remainingMs === 0) return seen;
    // The page may have made its last change since the look.
    if (await options.isAtRest?.()) return look();
    if (!(await options.nextChange(left.within(LONGEST_PAUSE_MS)))) continue;
    changedAt = performance.now();
    // On a page that never stops changing, resting as long as a look costs leaves the page half of the time to run.
    if (costMs > CHEAP_LOOK_MS) await left.sleep(costMs);
  }
}
