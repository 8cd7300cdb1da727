// Tells a timer that repeats from one that an action is to wait for.
import { type Cause, inputAt, LOAD } from './causes.js';
import { LONGEST_TIMER_MS, USUAL_TIMER_MS } from './events.js';
import { pageTime } from './page-time.js';

export const LONGEST_TIMER_CHAIN = 8;
const LONGEST_FRAME_CHAIN = 4;
/** A timer that follows from this many with the same delay is repeating. */
export const POLLING_ROUNDS = 3;
/** Shorter timers only defer work, so their delays say nothing of repeating. */
export const SHORTEST_ROUND_MS = 20;
/** An interval this short that input starts is often a countdown or an animation, which clears itself. */
const COUNTDOWN = { stepMs: 120, lastsMs: 700 };
/** A loop with steps this short may be a debounce that keeps looking at the time. It ends up to a step late. */
const LOOP_STEP_MS = 250;

export type Kind = 'timeout' | 'interval' | 'frame' | 'idle';

export interface Timer {
  kind: Kind;
  /** In real time. */
  setAt: number;
  delay: number;
  /** The cause of its callback. */
  cause: Cause;
  /** It keeps a relative time up to date, so it counts only while the page says that it is busy. */
  isRefresh: boolean;
  /** How its action waits for it: until it fires, only while it draws nothing, or not at all. */
  wait: 'timer' | 'loop' | 'none';
}

export function childOf(parent: Cause, delay: number): Cause {
  const { action, depth, delays, isTyping, sinceAdoption, followsResponse, watchesSince } = parent;
  return {
    action,
    depth: depth + 1,
    delays: [delay, ...delays.slice(0, LONGEST_TIMER_CHAIN)],
    isTyping,
    followsResponse,
    watchesSince,
    sinceAdoption: sinceAdoption === undefined ? undefined : sinceAdoption + 1,
  };
}

export function isRepeating({ depth, delays, sinceAdoption }: Cause, kind: Kind, delay: number): boolean {
  // A timer that was taken over is set once more, for the time that is left.
  if (sinceAdoption === 0) return false;
  if (depth >= (kind === 'frame' ? LONGEST_FRAME_CHAIN : LONGEST_TIMER_CHAIN)) return true;
  return delay >= SHORTEST_ROUND_MS && delays.filter((earlier) => earlier === delay).length >= POLLING_ROUNDS;
}

/** How to wait for one more round of something that repeats. */
export function waitForRound(
  { action, isTyping, sinceAdoption }: Cause,
  delay: number,
  keepsTime: boolean,
): Timer['wait'] {
  if (action <= LOAD || sinceAdoption !== undefined || delay > LOOP_STEP_MS || !(isTyping || keepsTime)) return 'none';
  if (pageTime() - inputAt > (isTyping ? LONGEST_TIMER_MS : USUAL_TIMER_MS) + LOOP_STEP_MS) return 'none';
  return isTyping && keepsTime ? 'timer' : 'loop';
}

/**
 * An interval that outlives its first tick repeats. One that writes counts until the server knows its pace, which
 * takes two writes to one address, or three to several.
 */
export function waitForTick({ delay, cause }: Timer, tick: Cause, ticks: number, wroteTo?: string): Timer['wait'] {
  if (cause.action <= LOAD) return 'none';
  // An interval that was taken over may be left running for the time that is left, in place of a new timer.
  if (cause.sinceAdoption === 0 && tick.hasReadClock) return 'timer';
  if (tick.wroteTo !== undefined && tick.wroteTo !== wroteTo && ticks < POLLING_ROUNDS) return 'timer';
  if (delay <= COUNTDOWN.stepMs && ticks * Math.max(delay, 4) < COUNTDOWN.lastsMs) return 'timer';
  return waitForRound(cause, delay, tick.hasReadClock === true);
}
