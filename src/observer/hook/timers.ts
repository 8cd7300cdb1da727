// The page's timers, intervals, frames and idle callbacks, and which of them the action is to wait for.
import {
  action,
  type Cause,
  currentCause,
  enter,
  inputAt,
  isInInputEvent,
  knownCause,
  LOAD,
  NO_ACTION,
} from './causes.js';
import { siteOf, takeClockSite } from './clocks.js';
import { HookEvent, LONGEST_TIMER_MS, USUAL_TIMER_MS } from './events.js';
import { apply, type CallStack, callersOf, emit, NativeEvent, newTable, now, type Wrapper, wrap } from './natives.js';

const LONGEST_TIMER_CHAIN = 8;
const LONGEST_FRAME_CHAIN = 4;
/** A timer that follows from this many with the same delay is repeating. */
const POLLING_ROUNDS = 3;
/** Shorter timers only defer work, so their delays say nothing of repeating. */
const SHORTEST_ROUND_MS = 20;
/** An interval this short that input starts is often a countdown or an animation, which clears itself. */
const COUNTDOWN = { stepMs: 120, lastsMs: 700 };
/** A loop with steps this short may be a debounce that keeps looking at the time. It ends up to a step late. */
const LOOP_STEP_MS = 250;
/** Idle time is waited for as a timer of this length is. */
const IDLE_MS = 50;
/** A framework's scheduler has run the input's effects by then. */
const EFFECTS_MS = 100;
const PATHS_KEPT = 500;

type Kind = 'timeout' | 'interval' | 'frame' | 'idle';

interface Timer {
  delay: number;
  /** The cause of its callback. */
  cause: Cause;
  /** How its action waits for it: until it fires, only while it draws nothing, or not at all. */
  wait: 'timer' | 'loop' | 'none';
}

/** Timeouts and intervals share their ids, and either function clears both. */
const ID_PREFIX: Record<Kind, string> = { timeout: 't', interval: 't', frame: 'f', idle: 'i' };
const timers = newTable<Timer>();

/** How often each path of calls has led to a timer that fired: between actions, and in the latest action. */
let paths = newTable<{ idleRounds: number; action: number; rounds: number }>();
let pathCount = 0;

/** A socket's messages, or a framework's scheduler, hide why the running code runs. */
function isCauseHidden(): boolean {
  return !knownCause() && !isInInputEvent() && (action <= LOAD || now() - inputAt > EFFECTS_MS);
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

function childOf({ action, depth, delays, isTyping, sinceAdoption }: Cause, delay: number): Cause {
  return {
    action,
    depth: depth + 1,
    delays: [delay, ...delays.slice(0, LONGEST_TIMER_CHAIN)],
    isTyping,
    sinceAdoption: sinceAdoption === undefined ? undefined : sinceAdoption + 1,
  };
}

function isRepeating({ depth, delays, sinceAdoption }: Cause, kind: Kind, delay: number): boolean {
  // A timer that was taken over is set once more, for the time that is left.
  if (sinceAdoption === 0) return false;
  if (depth >= (kind === 'frame' ? LONGEST_FRAME_CHAIN : LONGEST_TIMER_CHAIN)) return true;
  return delay >= SHORTEST_ROUND_MS && delays.filter((earlier) => earlier === delay).length >= POLLING_ROUNDS;
}

/** How to wait for one more round of something that repeats. */
function waitForRound({ action, isTyping, sinceAdoption }: Cause, delay: number, keepsTime: boolean): Timer['wait'] {
  if (action <= LOAD || sinceAdoption !== undefined || delay > LOOP_STEP_MS || !(isTyping || keepsTime)) return 'none';
  if (now() - inputAt > (isTyping ? LONGEST_TIMER_MS : USUAL_TIMER_MS) + LOOP_STEP_MS) return 'none';
  return isTyping && keepsTime ? 'timer' : 'loop';
}

/**
 * An interval that outlives its first tick repeats. One that writes counts until the server knows its pace, which
 * takes two writes to one address, or three to several.
 */
function waitForTick({ delay, cause }: Timer, tick: Cause, ticks: number, wroteTo?: string): Timer['wait'] {
  if (cause.action <= LOAD) return 'none';
  if (tick.wroteTo !== undefined && tick.wroteTo !== wroteTo && ticks < POLLING_ROUNDS) return 'timer';
  if (delay <= COUNTDOWN.stepMs && ticks * Math.max(delay, 4) < COUNTDOWN.lastsMs) return 'timer';
  return waitForRound(cause, delay, tick.hasReadClock === true);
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
  // What a page repeats or leaves for idle time as it starts is not part of its start-up.
  if (parent.action === LOAD && (kind === 'interval' || kind === 'idle')) return { delay, cause, wait: 'none' };
  if (!isRepeating(parent, kind, delay)) return { delay, cause, wait: 'timer' };
  return { delay, cause, wait: waitForRound(parent, delay, takesTime || parent.hasReadClock === true) };
}

function watch(kind: Kind, start: string, cancel: string): void {
  const set: Wrapper = (native, self, args) => {
    const callback = args[0];
    const delay = kind === 'frame' ? 0 : kind === 'idle' ? IDLE_MS : Number(args[1]) || 0;
    if (typeof callback !== 'function') return apply(native, self, args);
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
    args[0] = function (this: unknown, ...given: unknown[]): void {
      if (record) record[startedIdle ? 'idleRounds' : 'rounds']++;
      // What an interval's later ticks start repeats as the interval does.
      const cause = { ...timer.cause, depth: ticks && !isAwaited(timer) ? LONGEST_TIMER_CHAIN : timer.cause.depth };
      enter(cause);
      try {
        apply(callback, this, given);
      } finally {
        if (kind !== 'interval') end(key);
        else {
          if (isAwaited(timer)) announce();
          timer.wait = waitForTick(timer, cause, ++ticks, wroteTo);
          ({ wroteTo } = cause);
        }
      }
    };
    const id = apply(native, self, args);
    const key = `${ID_PREFIX[kind]}${id}`;
    timers[key] = timer;
    return id;
  };
  wrap(window, start, set);
  wrap(window, cancel, (native, self, args) => {
    end(`${ID_PREFIX[kind]}${Number(args[0])}`);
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
  }
}

/** A timer that follows from typing counts as a usual one, however long it is within the limit. */
export function hasTimer(longestMs: number): boolean {
  for (const key in timers) {
    const timer = timers[key] as Timer;
    const limit = timer.cause.isTyping && longestMs >= USUAL_TIMER_MS ? LONGEST_TIMER_MS : longestMs;
    if (isAwaited(timer) && timer.wait === 'timer' && timer.delay <= limit) return true;
  }
  return false;
}

export function hasLoop(): boolean {
  for (const key in timers) if (isAwaited(timers[key] as Timer) && timers[key]?.wait === 'loop') return true;
  return false;
}
