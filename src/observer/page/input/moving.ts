// Waiting out what keeps the pointer from an element for a moment only.
import { parentOf } from '../dom/dom.js';
import { mutationCount } from '../watch/mutations.js';
import { nextFrame } from '../watch/waiting.js';

export const LONGEST_MOVEMENT_MS = 2500;
/** An eased movement may change its styles for this long before it has moved by a pixel. */
const SLOW_START_MS = 600;
const STILL_FRAMES = 3;
const FADING_ANCESTORS = 4;

/** `:is` makes the selector false in a browser that does not know it. */
export function isInViewTransition(): boolean {
  return document.documentElement?.matches(':is(:active-view-transition)') ?? false;
}

/** While a view transition runs, the page is a picture, and presses reach nothing in it. */
export async function outlastViewTransition(ms: number = LONGEST_MOVEMENT_MS): Promise<void> {
  const endsAt = performance.now() + ms;
  while (isInViewTransition() && performance.now() < endsAt) await nextFrame();
}

function poseOf(element: Element): string {
  const { x, y, width, height } = element.getBoundingClientRect();
  const opacities: string[] = [];
  for (let at: Element | undefined = element; at && opacities.length < FADING_ANCESTORS; at = parentOf(at))
    opacities.push(getComputedStyle(at).opacity);
  return [x, y, width, height, ...opacities].join();
}

/** Waits while the element or its cover moves or fades. `coverNow` gives what covers the element, if anything. */
export async function outlastCover(element: Element, coverNow: () => Element | undefined): Promise<void> {
  const started = performance.now();
  let last = '';
  for (let still = 0, cover = coverNow(); cover && still < STILL_FRAMES; cover = coverNow()) {
    const elapsed = performance.now() - started;
    if (elapsed > LONGEST_MOVEMENT_MS) return;
    const pose = `${poseOf(element)} ${poseOf(cover)} ${elapsed < SLOW_START_MS && mutationCount()}`;
    still = pose === last ? still + 1 : 0;
    last = pose;
    await nextFrame();
  }
}
