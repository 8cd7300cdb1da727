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
  probeInside: 'jevcdp:inside',
} as const;

/** A number asks whether a counted timer of at most that many milliseconds is pending. */
export type HookRequest = 'listeners' | 'begin' | 'end' | number;

export const PRESS_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
