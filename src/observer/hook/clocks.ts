// A debounce that keeps time by the clock sets no timer while it has one running: it only notes the time. So reading
// the clock at the place where an earlier timer's setter read it is the sign that an action relies on that timer.
import { inputAt, knownCause } from './causes.js';
import { apply, type CallStack, callersOf, type Wrapper, wrap } from './natives.js';
import { pageDate, pageTime } from './page-time.js';

/** A call stack takes microseconds, so a page that reads a clock in a tight loop gets only so many in each period. */
const STACKS_PER_PERIOD = 40;
const PERIOD_MS = 100;
/** A timer belongs with a reading of the clock that came at most this long before it. */
const JUST_BEFORE_MS = 5;
/** The same, while the script that read it is still running. A busy machine can pause a script between two lines. */
const SAME_SCRIPT_MS = 250;

let lastReading: { at: number; callers: CallStack; withinMs: number } | undefined;

async function noteReading(at: number, callers: CallStack): Promise<void> {
  const reading = { at, callers, withinMs: SAME_SCRIPT_MS };
  lastReading = reading;
  await undefined;
  reading.withinMs = JUST_BEFORE_MS;
}

/** The place in the page's code that read the clock: the stack's first line after its heading. */
export function siteOf({ stack }: CallStack): string | undefined {
  return typeof stack === 'string' ? stack.split('\n', 2)[1] : undefined;
}

/** Where a clock was read just now, if one was. Each reading is given once. */
export function takeClockSite(): string | undefined {
  const reading = lastReading;
  lastReading = undefined;
  return reading && pageTime() - reading.at <= reading.withinMs ? siteOf(reading.callers) : undefined;
}

function watchClock(owner: object, move: (real: number) => number, onReading: (callers: CallStack) => void): void {
  let periodStart = 0;
  let stacks = 0;
  const read: Wrapper = (native, self, args) => {
    const at = pageTime();
    if (at - periodStart > PERIOD_MS || inputAt > periodStart) [periodStart, stacks] = [at, 0];
    if (stacks++ < STACKS_PER_PERIOD) {
      const cause = knownCause();
      if (cause) cause.hasReadClock = true;
      const callers = callersOf(read);
      void noteReading(at, callers);
      onReading(callers);
    }
    return move(apply(native, self, args) as number);
  };
  wrap(owner, 'now', read);
}

export function watchClocks(onReading: (callers: CallStack) => void): void {
  watchClock(Date, pageDate, onReading);
  watchClock(Performance.prototype, pageTime, onReading);
}
