// Whether a document can still change by itself.
import { finiteAnimations, isAnimated } from './animations.js';
import { askHook } from './hook-link.js';
import { mutationCount } from './mutations.js';
import { nextFrame } from './waiting.js';

function hasNothingPending(): boolean {
  return (
    document.readyState === 'complete' &&
    !opener &&
    askHook('rest') &&
    !finiteAnimations([document]).length &&
    !isAnimated() &&
    !document.querySelector('meta[http-equiv=refresh i]') &&
    [...document.querySelectorAll<HTMLMediaElement>('audio, video')].every(({ paused }) => paused)
  );
}

/** Observers of size and visibility run with a frame, and a scheduler's tasks between frames, so two are let pass. */
export async function staysStill(): Promise<boolean> {
  const before = mutationCount();
  for (let frames = 0; frames < 2; frames++) {
    if (!hasNothingPending()) return false;
    await nextFrame();
  }
  return hasNothingPending() && mutationCount() === before;
}
