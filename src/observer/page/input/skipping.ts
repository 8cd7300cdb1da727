// The page's part in skipping idle time. It offers one skip at a time, and the server allows it in its next call.
import { NEXT_FRAME } from '../../hook/events.js';
import { idleness, reactsToFrames, SHORTEST_SKIP_MS, skipTime } from '../watch/idle-time.js';
import { mutationCount } from '../watch/mutations.js';
import { nextFrame } from '../watch/waiting.js';

export interface Skipping {
  /** `skip` allows the last offer. `wait` says that a request is open, so the next offer is to come a little later. */
  turn: 'offer' | 'skip' | 'wait';
}

export interface SkipOffer {
  ms: number;
  leadMs: number;
  origin: string;
  /** How many frames would skip. One in a shadow root is not among a window's frames, and the server counts them all. */
  frameCount: number;
}

let offeredIn: string | undefined;
let drawnAt: number | undefined;

async function drawFrame(): Promise<void> {
  drawnAt = mutationCount();
  await nextFrame();
}

/** Skips what was offered, unless the page has done something since: it may have sent a request. */
export async function takeSkip(): Promise<void> {
  const idle = idleness();
  const isUnchanged = idle !== undefined && idle.ms > 0 && idle.state === offeredIn;
  offeredIn = undefined;
  if (isUnchanged && skipTime(idle) && reactsToFrames(idle)) await drawFrame();
}

/**
 * Gives an offer; or `waited`, after a short wait for something that has to come first; or nothing, if the time has to
 * pass in real time. `isBusy` is costly, and is asked last.
 */
export async function offerSkip(skipping: Skipping, isBusy: () => boolean): Promise<SkipOffer | 'waited' | undefined> {
  const idle = idleness();
  if (!idle) return undefined;
  if (idle.ms >= 0 && idle.ms < SHORTEST_SKIP_MS) {
    await new Promise((resolve) => setTimeout(resolve, idle.ms));
    return 'waited';
  }
  // Observers of size and visibility run with a frame, which would have come before the timer.
  if (idle.ms === NEXT_FRAME || skipping.turn === 'wait' || (drawnAt !== mutationCount() && reactsToFrames(idle))) {
    skipping.turn = 'offer';
    await drawFrame();
    return 'waited';
  }
  if (isBusy()) return undefined;
  offeredIn = idle.state;
  return { ms: idle.ms, leadMs: idle.leadMs, origin, frameCount: idle.views.length };
}
