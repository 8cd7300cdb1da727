/** The DOM events by which the hook, in the page's world, and the observer, in its own, talk. */
export const HookEvent = {
  /** Observer to hook, with a `HookRequest` as its detail. The hook answers yes with `preventDefault`. */
  ask: 'jevcdp:ask',
  /** A counted timer or animation frame has ended. */
  tick: 'jevcdp:tick',
  /** Dispatched on an element that has a listener for presses. */
  listens: 'jevcdp:listens',
  /** Its `relatedTarget` is a node that is about to be put, for an instant, in a closed shadow root. */
  probe: 'jevcdp:probe',
  /** The page has asked for something that the browser prompts for. Its detail is a `Prompt`. */
  prompts: 'jevcdp:prompts',
  /** The page has registered a WebMCP tool. */
  tool: 'jevcdp:tool',
  probeInside: 'jevcdp:inside',
  /** Server to hook, as a document starts at the fast pace. Its detail is the `Lead` to start with, if any. */
  ahead: 'jevcdp:ahead',
  /** The answer to the request `idle`. Its detail is the three numbers of an `IdleTime`, with spaces between. */
  idle: 'jevcdp:idle',
  /** Observer to hook. Its detail is how many milliseconds to skip. */
  skip: 'jevcdp:skip',
} as const;

/**
 * A number asks whether the action has a timer of at most that many milliseconds pending, and `loop` whether it has a
 * loop of short timers or frames that may be watching the clock. `load` makes the page's start-up the action.
 * `keys` asks whether the focused input has a key listener of its own, and `rest` whether nothing at all is pending.
 * `behind` asks whether a loop of frames may lag behind the time that was skipped, and `frames` whether the page
 * listens for anything that comes with a frame.
 */
export type HookRequest =
  | 'listeners'
  | 'keys'
  | 'begin'
  | 'end'
  | 'load'
  | 'loop'
  | 'typing'
  | 'cancel_passkey'
  | 'idle'
  | 'behind'
  | 'frames'
  | 'rest'
  | number;

/** How long the page has nothing to do, its lead, and a count that grows whenever its code runs. */
export type IdleTime = [idleMs: number, leadMs: number, steps: number];
/** In place of an idle time: the page's time has to pass as real time does. */
export const REAL_TIME = -2;
/** In place of an idle time: the page has work to do in the next frame. */
export const NEXT_FRAME = -1;

/** But for `passkey`, these are the names of the Permissions API. */
export const PROMPTS = ['passkey', 'clipboard-read', 'geolocation', 'notifications', 'camera', 'microphone'] as const;
export type Prompt = (typeof PROMPTS)[number];

/** A longer timer is more often a toast's or a time-out's than part of the action. */
export const USUAL_TIMER_MS = 1000;
/** Timers up to this length count after typing, and while the page says that it is busy. */
export const LONGEST_TIMER_MS = 3000;

/**
 * The hook sends a request that no input caused from a function with one of these names. The browser gives the server
 * each request's call stack, so the server learns the cause with no round trip.
 */
export const RequestCause = { background: 'jevcdp:background', load: 'jevcdp:load' } as const;

export const PRESS_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
