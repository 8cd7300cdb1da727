// Skipping the time in which a page only waits for its next timer or for an animation to end. Frames of one origin can
// call each other, so they all skip together.
import { HookEvent, type IdleTime, REAL_TIME } from '../../hook/events.js';
import { LONGEST_LEAD_MS } from '../../hook/lead.js';
import { advance, finiteAnimations, remainingMs } from './animations.js';
import { askHook } from './hook-link.js';
import { mutationCount } from './mutations.js';

/** A shorter wait costs less than the round trip that a skip needs. */
export const SHORTEST_SKIP_MS = 6;

export interface Idleness {
  /** Until the next timer is due or the next animation ends, or `NEXT_FRAME`. */
  ms: number;
  leadMs: number;
  /** Differs once the page has done anything. */
  state: string;
  views: Window[];
  animations: Animation[];
}

/** The tab's windows, or undefined if one is of another origin. A message to that one would go unseen. */
function windowsFrom(view: Window): Window[] | undefined {
  // The prototype of another origin's window reads as null.
  if (!Object.getPrototypeOf(view)) return undefined;
  const below = Array.from({ length: view.length }, (_, index) => windowsFrom(view[index] as Window));
  return below.every((each) => each !== undefined) ? [view, ...below.flat()] : undefined;
}

function idleTimeOf(view: Window): IdleTime {
  // A frame that its parent writes, as an editor's, has no hook that answers. Without scripts it has no timers.
  let time: IdleTime = [view !== top && !view.document.scripts.length ? Number.POSITIVE_INFINITY : REAL_TIME, 0, 0];
  const onAnswer = (event: Event): void => {
    time = String((event as CustomEvent).detail)
      .split(' ')
      .map(Number) as IdleTime;
  };
  view.addEventListener(HookEvent.idle, onAnswer);
  askHook('idle', view);
  view.removeEventListener(HookEvent.idle, onAnswer);
  return time;
}

/** The time that could be skipped now. Undefined if it has to pass in real time. */
export function idleness(): Idleness | undefined {
  const views = top ? windowsFrom(top) : undefined;
  if (!views || top?.opener) return undefined;
  const times = views.map(idleTimeOf);
  if (!times.every(([idleMs]) => idleMs > REAL_TIME)) return undefined;
  const animations = finiteAnimations(views.map((view) => view.document));
  const ms = Math.min(...times.map(([idleMs]) => idleMs), ...animations.map(remainingMs));
  const leadMs = Math.max(...times.map(([, lead]) => lead));
  if (!(leadMs + ms <= LONGEST_LEAD_MS)) return undefined;
  return { ms, leadMs, state: [mutationCount(), ...times.map(([, , steps]) => steps)].join(), views, animations };
}

/** Whether drawing a frame may run the page's code: an observer of size or visibility, or an animation's listener. */
export function reactsToFrames({ views }: Idleness): boolean {
  return views.some(
    (view) => askHook('frames', view) || view.document.querySelector('[ontransitionend], [onanimationend]'),
  );
}

/** Returns whether an animation has ended, whose events come with the next frame. */
export function skipTime({ ms, views, animations }: Idleness): boolean {
  for (const view of views) view.dispatchEvent(new CustomEvent(HookEvent.skip, { detail: ms }));
  return animations.filter((animation) => advance(animation, ms)).length > 0;
}
