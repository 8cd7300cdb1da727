// This document's mirror of the tab's `Action`. Only the server opens and closes an action.

/**
 * A new document is `unknown` until the server says whether an action loaded it. `open` means that the document takes
 * part in an action, and `input` that it is also getting the action's input.
 */
export type ActionPhase = 'unknown' | 'open' | 'input' | 'idle';

let phase: ActionPhase = 'unknown';
const awaitingPhase: (() => void)[] = [];

export function actionPhase(): ActionPhase {
  return phase;
}

export function setActionPhase(next: Exclude<ActionPhase, 'unknown'>): void {
  phase = next;
  for (const callback of awaitingPhase.splice(0)) callback();
}

export function isInAction(): boolean {
  return phase === 'open' || phase === 'input';
}

/** Runs `callback` at once, or in a new document as soon as the server has said whether an action is under way. */
export function whenPhaseIsKnown(callback: () => void): void {
  if (phase === 'unknown') awaitingPhase.push(callback);
  else callback();
}
