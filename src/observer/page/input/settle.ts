// The page's half of settling: timers, frames and transitions. The server waits for requests and navigations.

import { difference } from '../../difference.js';
import { HookEvent, LONGEST_TIMER_MS, USUAL_TIMER_MS } from '../../hook/events.js';
import type { Scan, TextBlock } from '../dom/items.js';
import { forgetSampledMessages, noteScanBeforeInput, sampleMessage } from '../snapshot/form-feedback.js';
import { currentScan, expireScan, lastScan, scanPage } from '../snapshot/scan.js';
import { actionPhase, isInAction, setActionPhase } from '../watch/action-phase.js';
import { allEnded, transitions } from '../watch/animations.js';
import { askHook } from '../watch/hook-link.js';
import { mutationCount, watch } from '../watch/mutations.js';
import { staysStill } from '../watch/rest.js';
import { countInput, noteTransientText } from '../watch/transient-changes.js';
import { atMost, nextFrame, nextTask } from '../watch/waiting.js';
import { signalWarnings } from '../watch/warnings.js';
import { soundsBusy } from './busy-words.js';
import { isInViewTransition, outlastViewTransition } from './moving.js';
import { awaitPictures } from './pictures.js';
import { offerSkip, type SkipOffer, type Skipping, takeSkip } from './skipping.js';

/** Timers this short only defer work to a later task. */
const DEFERRAL_MS = 20;
/** Words that stay until a timer this long ends were there to be read. */
const READABLE_MS = 350;
const LONGEST_TRANSITION_MS = 1000;
/** A loop that has changed the DOM in this many rounds is drawing something, such as a spinner, and is no debounce. */
const DRAWING_ROUNDS = 2;

let mutationsAtStart = 0;
let textAtStart: Scan | undefined;
let spinnersAtStart: Element[] = [];
let sampledAt = 0;
let progress: { at: number; isShown: boolean } | undefined;
let needsFrame = false;

/** The server has opened an action in this document. */
export function openAction(): void {
  // Input to another frame may set this one off, and the requests that follow are the action's.
  if (actionPhase() === 'idle' && window !== top) {
    askHook('begin');
    forgetSampledMessages();
  }
  setActionPhase('open');
}

/**
 * Marks the moment just before input: what the page schedules from here on is the input's effect. A call that
 * outlives its op, such as one that waited for an animation, finds the action closed and does not reopen it.
 */
export function beginInput(): void {
  if (!isInAction()) return;
  watch(document);
  const scan = lastScan();
  if (textAtStart && scan && hasMutatedSinceInput()) signalWarnings(textAdded(textAtStart, scan));
  expireScan();
  askHook('begin');
  mutationsAtStart = mutationCount();
  sampledAt = mutationsAtStart;
  progress = undefined;
  textAtStart = lastScan();
  spinnersAtStart = spinners();
  noteScanBeforeInput(lastScan());
  countInput();
  setActionPhase('input');
}

export function hasMutatedSinceInput(): boolean {
  return mutationCount() !== mutationsAtStart;
}

function textAdded(before: Scan, now: Scan): TextBlock[] {
  return difference(before.blocks, now.blocks, ({ text }) => text).added;
}

/** The awaited timer may be the one that removes a message, so the text is sampled first. */
function sampleTransientText(): void {
  if (!textAtStart || sampledAt === mutationCount() || askHook(READABLE_MS)) return;
  sampledAt = mutationCount();
  const blocks = textAdded(textAtStart, currentScan());
  if (actionPhase() === 'input') signalWarnings(blocks);
  for (const added of blocks) {
    if (soundsBusy(added.text, () => true)) continue;
    noteTransientText(added.text);
    if (actionPhase() === 'input') sampleMessage(added);
  }
}

/** Scroll events and visibility observers fire with the next frame. */
export function expectFrame(): void {
  needsFrame = true;
}

function spinners(): Element[] {
  return [
    ...document.querySelectorAll('[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])'),
  ].filter((sign) => sign.checkVisibility());
}

function isNewText(text: string): boolean {
  return !textAtStart?.blocks.some((old) => old.text === text);
}

function saysBusy({ text, owner, isPicture }: TextBlock): boolean {
  return owner !== 'link' && soundsBusy(isPicture ? text.slice(1, -1) : text, () => isNewText(text));
}

/** A spinner shows, or words such as "Saving…". */
export function showsProgress({ blocks }: Scan = scanPage()): boolean {
  return spinners().length > 0 || blocks.some(saysBusy);
}

/** As `showsProgress`, for signs that have come up since the input. "Save as…" in a menu that has opened is none. */
export function showsNewProgress(): boolean {
  const isSign = (block: TextBlock): boolean => block.owner === 'page' && saysBusy(block) && isNewText(block.text);
  return spinners().some((sign) => !spinnersAtStart.includes(sign)) || currentScan().blocks.some(isSign);
}

export function looksBusy(): boolean {
  const scan = scanPage();
  return !scan.controls.length || showsProgress(scan);
}

/** Nothing in the document is pending, and it does not say that it is busy. */
export async function isAtRest(): Promise<boolean> {
  return (await staysStill()) && !showsProgress();
}

/** A page that shows progress may be waiting for something unseen, so its time is not skipped. */
function needsRealTime(): boolean {
  if (progress?.at !== mutationCount()) {
    const isShown = textAtStart ? hasMutatedSinceInput() && showsNewProgress() : showsProgress();
    progress = { at: mutationCount(), isShown };
  }
  return progress.isShown;
}

export interface SettleRequest {
  maxMs: number;
  /** Wait for deferred work only. Longer timers stay counted for the next settle. */
  brief?: boolean;
  /** Absent where time is to be waited out. */
  skipping?: Skipping;
}

export interface Settled {
  isQuiet: boolean;
  /** The DOM has changed since the action began. */
  mutated: boolean;
  /** The wait has stopped early, to offer this. */
  offer?: SkipOffer;
}

export async function settle({ maxMs, brief, skipping }: SettleRequest): Promise<Settled> {
  const endsAt = performance.now() + maxMs;
  const left = (): number => endsAt - performance.now();
  // With no input, as in `wait_for_load`, what is waited for is the page's start-up, whoever loaded it.
  if (actionPhase() === 'open') askHook('load');
  let drawingRounds = 0;
  let hasSeenTransition = false;
  let isQuiet = false;
  let offer: SkipOffer | undefined;
  const skipOr = async (wait: () => Promise<unknown>): Promise<void> => {
    const outcome = skipping && (await offerSkip(skipping, needsRealTime));
    if (!outcome) await wait();
    else if (outcome !== 'waited') offer = outcome;
  };
  if (skipping?.turn === 'skip') await takeSkip();
  while (!isQuiet && !offer && left() > 0) {
    // A framework renders in one task and runs its effects in the next.
    await nextTask();
    await nextTask();
    if (needsFrame) {
      needsFrame = false;
      await nextFrame();
    } else if (askHook(brief ? DEFERRAL_MS : USUAL_TIMER_MS) || (!brief && askHook(LONGEST_TIMER_MS) && looksBusy())) {
      if (!brief) sampleTransientText();
      await skipOr(() => nextTick(left()));
    } else if (!brief && drawingRounds < DRAWING_ROUNDS && askHook('loop')) {
      const before = mutationCount();
      await nextTick(left());
      if (mutationCount() !== before) drawingRounds++;
    } else if (!brief && askHook('behind')) {
      await nextFrame();
    } else if (!brief && !hasSeenTransition && isInViewTransition()) {
      hasSeenTransition = true;
      await outlastViewTransition(left());
    } else {
      const running = brief ? [] : transitions(LONGEST_TRANSITION_MS);
      isQuiet = !running.length;
      if (running.length) await skipOr(async () => (await atMost(left(), allEnded(running))) && expectFrame());
    }
  }
  if (isQuiet && !brief && mutationCount() !== mutationsAtStart) await awaitPictures(left());
  expireScan();
  return { isQuiet, mutated: mutationCount() !== mutationsAtStart, offer };
}

function nextTick(ms: number): Promise<boolean> {
  // The page can cancel a timer in ways that the hook does not see; asking again now and then costs little.
  return atMost(
    Math.min(ms, 250),
    new Promise((resolve) => window.addEventListener(HookEvent.tick, resolve, { once: true })),
  );
}

/** The server has closed the action, or has none for this new document. What the page schedules is not waited for. */
export function closeAction(): void {
  askHook('end');
  mutationCount();
  setActionPhase('idle');
}
