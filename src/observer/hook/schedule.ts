// When each timeout and interval is due. To skip time they are all set again, sooner, so the browser itself still runs
// each one in its own task and in order.
import { apply, type Callback, newTable, now } from './natives.js';
import { countStep } from './outside-work.js';
import { addLead, lead, pageTime } from './page-time.js';

const { setTimeout: setOnce, setInterval: setRepeating, clearTimeout: clear } = window as Window;
const { ceil, max, min } = Math;
const { values } = Object;

interface Entry {
  /** The browser's present id. The page keeps the first. */
  nativeId: number;
  /** In real time. */
  dueAt: number;
  /** Set for an interval. */
  periodMs?: number;
  run(): void;
}

const entries = newTable<Entry>();

export interface Scheduling {
  delay: number;
  repeats: boolean;
  /** It may check the clock against its delay, so it must not find that the lead was paid back meanwhile. */
  keepsLead: boolean;
}

/** `start` sets the browser's timer with the callback that it is given. Returns the timer's id. */
export function schedule(callback: Callback, how: Scheduling, start: (callback: Callback) => number): number {
  const { delay, repeats, keepsLead } = how;
  const dueOnPage = keepsLead && lead() ? pageTime() + delay : 0;
  const dueAt = now() + delay;
  const id = start(run);
  const entry: Entry = { nativeId: id, dueAt, periodMs: repeats ? delay : undefined, run };
  entries[id] = entry;
  function run(): void {
    if (repeats) entry.dueAt = now() + delay;
    else delete entries[id];
    if (dueOnPage > pageTime()) addLead(dueOnPage - pageTime());
    callback();
  }
  return id;
}

export function unschedule(id: number): void {
  const entry = entries[id];
  delete entries[id];
  if (entry && entry.nativeId !== id) apply(clear, window, [entry.nativeId]);
}

/** How long it is until the next timer is due. */
export function nextDueMs(): number {
  let dueAt = Number.POSITIVE_INFINITY;
  for (const id in entries) dueAt = min(dueAt, (entries[id] as Entry).dueAt);
  return max(0, dueAt - now());
}

/** Moves the clocks on by `ms`, and brings every timer that much closer. */
export function skip(ms: number): void {
  countStep();
  addLead(ms);
  const at = now();
  // The table is in the order of the ids, which a stable sort keeps among timers that are due together.
  for (const entry of values(entries).sort((a, b) => a.dueAt - b.dueAt)) {
    const resume = (): void => {
      if (entry.periodMs !== undefined) entry.nativeId = apply(setRepeating, window, [entry.run, entry.periodMs]);
      entry.run();
    };
    apply(clear, window, [entry.nativeId]);
    entry.dueAt -= ms;
    entry.nativeId = apply(setOnce, window, [resume, max(0, ceil(entry.dueAt - at))]);
  }
}
