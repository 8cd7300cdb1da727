// Which action the running code follows from. Timers and requests pass their cause on to their callbacks.
import { HookEvent } from './events.js';
import { addEventListener, apply, emit } from './natives.js';
import { addLead, pageTime } from './page-time.js';

/** Actions that send input are numbered from 1. */
export const LOAD = 0;
export const NO_ACTION = -1;
/** How many turns of the microtask queue a cause outlasts its callback by, so that it reaches the code after `await`. */
const PROMISE_TURNS = 24;
const INPUT_EVENT = /click|mouse|pointer|key|input|change|submit|focus|blur|scroll|wheel|drag|drop|paste/;
const TAKES_NO_TEXT = /^(?:checkbox|radio|file|select-)/;

export interface Cause {
  action: number;
  /** How many timers and frames lead from the action to here. */
  depth: number;
  /** The delays of the latest of them. */
  delays: number[];
  /** It follows from typing, and no write has stored the text since. */
  isTyping: boolean;
  /** How many timers lead here from an earlier one that the action took over, if it did. */
  sinceAdoption?: number;
  /** It follows from a response, so a timer may be giving the server time. */
  followsResponse?: boolean;
  /** When the outside work began that it may be watching over. */
  watchesSince?: number;
  /** The callback is a frame's, in a loop that goes by the time and so can do with fewer frames. */
  isTimedFrame?: boolean;
  /** The callback has read a clock. */
  hasReadClock?: boolean;
  /** The address of the write that the callback has sent, or an empty one if the hook did not see it. */
  wroteTo?: string;
  /** Where the timer whose callback this is read the clock before it was set. */
  clockSites?: string[];
}

/**
 * Mirrors the tab's action. A new document's first timers start before the server can say whether an action loaded it,
 * so it begins in `LOAD`.
 */
export let action = LOAD;
/** When the action's last input came, in the page's time. */
export let inputAt = 0;
let lastAction = LOAD;
let isTyping = false;
let running: Cause | undefined;
const requestCauses = new WeakMap<EventTarget, Cause>();

export function beginAction(): void {
  if (action <= LOAD) action = ++lastAction;
  addLead(0);
  inputAt = pageTime();
}

export function endAction(): void {
  action = NO_ACTION;
  isTyping = false;
}

export function resumeLoad(): void {
  if (lastAction === LOAD) action = LOAD;
}

/** An editor in a frame often hands its text to the page around it, so that page is told too. */
export function noteTyping(): void {
  isTyping = action > LOAD;
  inputAt = pageTime();
  if (frameElement) emit(frameElement.ownerDocument.defaultView, new CustomEvent(HookEvent.ask, { detail: 'typing' }));
}

/** The cause of the running code, if it was passed on. An observer's or a message's handler has none. */
export function knownCause(): Cause | undefined {
  const target = window.event?.target;
  return running ?? (target ? requestCauses.get(target) : undefined);
}

/** Code of no known cause is put down to the action, since missing a debounce is worse than waiting. */
export function currentCause(): Cause {
  return knownCause() ?? { action: lastAction === LOAD ? LOAD : action, depth: 0, delays: [], isTyping };
}

export function isInInputEvent(): boolean {
  return INPUT_EVENT.test(window.event?.type ?? '');
}

/** Makes `cause` the cause of the running code, and of the promise callbacks that follow it in this task. */
export async function enter(cause: Cause): Promise<void> {
  running = cause;
  for (let turn = 0; turn < PROMISE_TURNS; turn++) await undefined;
  if (running === cause) running = undefined;
}

/** The handlers of `target`'s events will have this cause. */
export function passOn(target: EventTarget, cause: Cause): void {
  requestCauses.set(target, cause);
}

export function watchInput(): void {
  const on = <E extends Event>(type: string, listener: (event: E) => void): void =>
    apply(addEventListener, window, [type, listener, true]);
  // Enter in a one-line field announces a line break too, and submits instead.
  on<InputEvent>('beforeinput', ({ inputType }) => inputType === 'insertLineBreak' || noteTyping());
  on('input', (event) => TAKES_NO_TEXT.test((event.composedPath()[0] as HTMLInputElement).type) || noteTyping());
  on<KeyboardEvent>('keydown', ({ key, ctrlKey, metaKey }) => {
    if (key === 'Enter') isTyping = false;
    else if (/^\S$/u.test(key) && !ctrlKey && !metaKey) noteTyping();
  });
  on('pointerdown', () => {
    isTyping = false;
  });
}
