// The page's timers, intervals, frames and idle callbacks, and which of them the action is to wait for.
import { action, currentCause, enter, inputAt, isInInputEvent, knownCause, LOAD, NO_ACTION } from './causes.js';
import { siteOf, takeClockSite } from './clocks.js';
import { HookEvent, LONGEST_TIMER_MS, NEXT_FRAME, REAL_TIME, USUAL_TIMER_MS } from './events.js';
import {
  apply,
  type Callback,
  type CallStack,
  callersOf,
  emit,
  NativeEvent,
  newTable,
  now,
  type Wrapper,
  wrap,
} from './natives.js';
import { countStep, isScrolling, LONGEST_WORK_MS, mayBeWorking, msSinceWork, noteWork } from './outside-work.js';
import { canMoveClocks, frameTime, pageTime } from './page-time.js';
import { takeRefresh } from './relative-times.js';
import {
  childOf,
  isRepeating,
  type Kind,
  LONGEST_TIMER_CHAIN,
  POLLING_ROUNDS,
  SHORTEST_ROUND_MS,
  type Timer,
  waitForRound,
  waitForTick,
} from './repeating.js';
import { nextDueMs, schedule, skip, unschedule } from './schedule.js';

/** Idle time is waited for as a timer of this length is. */
const IDLE_MS = 50;
/** A framework's scheduler has run the input's effects by then. */
const EFFECTS_MS = 100;
const PATHS_KEPT = 500;
/** A timer that is set this close to the start of outside work may be its time-out. */
const BESIDE_WORK_MS = 50;
/** While time is skipped, a loop that goes by the time gets a frame this often, as on a slow machine. */
const FRAME_GAP_MS = 100;

/** Timeouts and intervals share their ids, and either function clears both. */
const ID_PREFIX: Record<Kind, string> = { timeout: 't', interval: 't', frame: 'f', idle: 'i' };
const timers = newTable<Timer>();

/** How often each path of calls has led to a timer that fired: between actions, and in the latest action. */
let paths = newTable<{ idleRounds: number; action: number; rounds: number }>();
let pathCount = 0;
/** Whether time has been skipped since the last frame, and when real time will have made up for the frames left out. */
let hasSkippedSinceFrame = false;
let caughtUpAt = 0;

/** A socket's messages, or a framework's scheduler, hide why the running code runs. */
function isCauseHidden(): boolean {
  return !knownCause() && !isInInputEvent() && (action <= LOAD || pageTime() - inputAt > EFFECTS_MS);
}

/** A timer whose cause is hidden is judged by the earlier ones with the same call stack. */
function recordOf(delay: number, callers: CallStack): (typeof paths)[string] {
  const path = `${delay}${callers.stack}`;
  if (!paths[path] && ++pathCount > PATHS_KEPT) [paths, pathCount] = [newTable(), 0];
  paths[path] ??= { idleRounds: 0, action, rounds: 0 };
  const record = paths[path];
  if (record.action !== action) [record.action, record.rounds] = [action, 0];
  return record;
}

function isAwaited({ cause, wait }: Timer): boolean {
  return wait !== 'none' && cause.action === action && action !== NO_ACTION;
}

function announce(): void {
  emit(window, new NativeEvent(HookEvent.tick));
}

function end(key: string): void {
  const timer = timers[key];
  delete timers[key];
  if (timer && isAwaited(timer)) announce();
}

function newTimer(kind: Kind, delay: number, takesTime: boolean): Timer {
  const parent = currentCause();
  const cause = childOf(parent, delay);
  if (kind === 'timeout' || kind === 'interval') {
    // A debounce that sets its timer again, for the time that is left, reads the clock at another place.
    const site = takeClockSite();
    if (site) cause.clockSites = [site, ...(parent.clockSites?.slice(-1) ?? [])];
  }
  if (kind === 'frame') cause.isTimedFrame = parent.depth > 0 && (takesTime || parent.hasReadClock === true);
  if (msSinceWork() < BESIDE_WORK_MS) cause.watchesSince = now();
  const timer = { kind, delay, cause, setAt: now(), isRefresh: parent.action === LOAD && takeRefresh(delay) };
  // What a page repeats or leaves for idle time as it starts is not part of its start-up.
  if (parent.action === LOAD && (kind === 'interval' || kind === 'idle')) return { ...timer, wait: 'none' };
  if (!isRepeating(parent, kind, delay)) return { ...timer, wait: 'timer' };
  return { ...timer, wait: waitForRound(parent, delay, takesTime || parent.hasReadClock === true) };
}

function watch(kind: Kind, start: string, cancel: string): void {
  const set: Wrapper = (native, self, args) => {
    const callback = args[0];
    const delay = kind === 'frame' ? 0 : kind === 'idle' ? IDLE_MS : Number(args[1]) || 0;
    if (typeof callback !== 'function') {
      // A timer that is given source text cannot be followed.
      if (callback) noteWork();
      return apply(native, self, args);
    }
    // A frame's callback is handed the time, and need not read a clock.
    const timer = newTimer(kind, delay, kind === 'frame' && callback.length > 0);
    const isRound = delay >= SHORTEST_ROUND_MS && delay <= LONGEST_TIMER_MS;
    const record = isRound && isCauseHidden() ? recordOf(delay, callersOf(set)) : undefined;
    if (record && record.idleRounds >= POLLING_ROUNDS) timer.cause.action = NO_ACTION;
    else if (record && record.rounds >= POLLING_ROUNDS) {
      // It repeats, but it is still the action's, and so are its writes.
      timer.cause = { ...timer.cause, depth: LONGEST_TIMER_CHAIN, isTyping: false };
      timer.wait = 'none';
    }
    const startedIdle = action === NO_ACTION;
    let ticks = 0;
    let wroteTo: string | undefined;
    const run = (given: unknown[]): void => {
      countStep();
      if (kind === 'frame') hasSkippedSinceFrame = false;
      if (record) record[startedIdle ? 'idleRounds' : 'rounds']++;
      // What an interval's later ticks start repeats as the interval does.
      const cause = { ...timer.cause, depth: ticks && !isAwaited(timer) ? LONGEST_TIMER_CHAIN : timer.cause.depth };
      enter(cause);
      try {
        apply(callback, kind === 'frame' || kind === 'idle' ? undefined : window, given);
      } finally {
        if (kind !== 'interval') end(key);
        else {
          if (isAwaited(timer)) announce();
          timer.wait = waitForTick(timer, cause, ++ticks, wroteTo);
          ({ wroteTo } = cause);
          if (timer.cause.sinceAdoption === 0) timer.cause.sinceAdoption = 1;
        }
      }
    };
    const begin = (first: Callback): number => apply(native, self, [first, args[1]]) as number;
    const keepsLead = kind === 'timeout' && timer.wait !== 'none' && delay <= LONGEST_TIMER_MS;
    // The browser takes a delay as a 32-bit integer, and a negative one as none.
    const how = { delay: Math.max(delay | 0, 0), repeats: kind === 'interval', keepsLead };
    const id =
      kind === 'frame' || kind === 'idle'
        ? begin((given) => run([kind === 'frame' ? frameTime(given as number) : given]))
        : schedule(() => run(args.slice(2)), how, begin);
    const key = `${ID_PREFIX[kind]}${id}`;
    timers[key] = timer;
    return id;
  };
  wrap(window, start, set);
  wrap(window, cancel, (native, self, args) => {
    end(`${ID_PREFIX[kind]}${Number(args[0])}`);
    if (ID_PREFIX[kind] === 't') unschedule(Number(args[0]));
    return apply(native, self, args);
  });
}

export function watchTimers(): void {
  watch('timeout', 'setTimeout', 'clearTimeout');
  watch('interval', 'setInterval', 'clearInterval');
  watch('frame', 'requestAnimationFrame', 'cancelAnimationFrame');
  watch('idle', 'requestIdleCallback', 'cancelIdleCallback');
}

/** The action has read a clock, and takes over the earlier timers that were set after a reading at the same place. */
export function adoptTimers(callers: CallStack): void {
  if (action <= LOAD) return;
  const reader = currentCause();
  // A clock that a framework's scheduler drives reads the time at its own place in every round.
  if (reader.action !== action || isCauseHidden()) return;
  for (const key in timers) {
    const timer = timers[key] as Timer;
    const { cause, delay } = timer;
    const isOwn = cause.action === action;
    if (!cause.clockSites || (isOwn && reader.depth > 0)) continue;
    if (delay > (reader.isTyping ? LONGEST_TIMER_MS : USUAL_TIMER_MS)) continue;
    if (!cause.clockSites.includes(siteOf(callers) ?? '')) continue;
    timer.cause = { ...cause, action, depth: 1, isTyping: reader.isTyping || (isOwn && cause.isTyping) };
    // Each key of a long text puts the action's own debounce off again, which is not repeating.
    if (isOwn && cause.sinceAdoption === undefined) timer.cause.delays = [delay];
    else timer.cause.sinceAdoption = 0;
    timer.wait = 'timer';
    timer.isRefresh = false;
  }
}

/** A timer that follows from typing counts as a usual one, however long it is within the limit. */
export function hasTimer(longestMs: number): boolean {
  for (const key in timers) {
    const timer = timers[key] as Timer;
    if (timer.isRefresh && longestMs <= USUAL_TIMER_MS) continue;
    const limit = timer.cause.isTyping && longestMs >= USUAL_TIMER_MS ? LONGEST_TIMER_MS : longestMs;
    if (isAwaited(timer) && timer.wait === 'timer' && timer.delay <= limit) return true;
  }
  return false;
}

export function hasLoop(): boolean {
  for (const key in timers) if (isAwaited(timers[key] as Timer) && timers[key]?.wait === 'loop') return true;
  return false;
}

export function hasAnyTimer(): boolean {
  for (const _ in timers) return true;
  return false;
}

/** Outside work has begun, and the timers that were set just before it may be its time-outs. */
export function markTimeOuts(): void {
  const at = now();
  const running = knownCause();
  if (running) running.watchesSince = at;
  for (const key in timers) {
    const { setAt, cause } = timers[key] as Timer;
    if (at - setAt < BESIDE_WORK_MS) cause.watchesSince = at;
  }
}

function needsRealTime({ delay, cause: { followsResponse, watchesSince } }: Timer): boolean {
  if (delay < SHORTEST_ROUND_MS) return false;
  if (watchesSince !== undefined && now() - watchesSince < LONGEST_WORK_MS) return true;
  return followsResponse === true && delay <= LONGEST_TIMER_MS;
}

/** How long the page has nothing to do but wait for a timer; or `REAL_TIME`, or `NEXT_FRAME`. */
export function idleMs(): number {
  if (!canMoveClocks() || mayBeWorking()) return REAL_TIME;
  let isDrawing = isScrolling();
  let ms = nextDueMs();
  for (const key in timers) {
    const timer = timers[key] as Timer;
    if (timer.cause.isTimedFrame && !hasSkippedSinceFrame) ms = Math.min(ms, FRAME_GAP_MS);
    else if (timer.kind === 'frame' || timer.kind === 'idle') isDrawing = true;
    else if (needsRealTime(timer)) return REAL_TIME;
  }
  return isDrawing ? NEXT_FRAME : ms;
}

function hasFrame(): boolean {
  for (const key in timers) if (timers[key]?.kind === 'frame') return true;
  return false;
}

export function skipIdleTime(ms: number): void {
  hasSkippedSinceFrame = hasFrame();
  caughtUpAt = hasSkippedSinceFrame ? Math.max(caughtUpAt, now()) + ms : 0;
  skip(ms);
}

/** A loop may limit its steps, and then needs the frames that a skip left out. */
export function isLoopBehind(): boolean {
  return now() < caughtUpAt && hasFrame();
}
