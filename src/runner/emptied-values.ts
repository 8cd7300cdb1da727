// Values that one of the run's own presses has cost: a button emptied the field, a tab or a wizard drew it again without
// its value, or a refused submit wiped it. A press may also have taken the value, so each case needs its own evidence.

import type { ValueReading } from '../observer/kept-model.js';
import type { PageElement } from '../observer/model.js';
import type { Op } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import { goesOnward, isSubmit } from './value-effects.js';

/** A submit that nothing shows to have been stored. */
export interface DoubtfulSubmit {
  /** The name of the button, if one was pressed. */
  button?: string;
  hasFailed: boolean;
}

/** What emptied a field. */
export type Emptying = 'press' | 'return' | DoubtfulSubmit;

export interface PressedValue {
  /** As it was before it was set. */
  element: PageElement;
  /** The field has left the page or is hidden, and its value has not been sent. */
  isAway?: boolean;
  /** The submit that the run has made since the value was last read, if it may have been refused. */
  submit?: DoubtfulSubmit;
}

export function doubtfulSubmitOf({ op, element, requests = [] }: OpResult): DoubtfulSubmit | undefined {
  const writes = requests.filter(({ isWrite }) => isWrite);
  const button = op.op === 'click' ? element?.name : undefined;
  if (!writes.every(({ hasFailed, wasRetried }) => hasFailed && !wasRetried)) return undefined;
  // Enter with no request is how most lists and consoles take their text.
  return writes.length || button ? { button, hasFailed: writes.length > 0 } : undefined;
}

/** `all` has the readings of every value. A form that took its values clears them all, or shows one of them anew. */
export function emptyingOf(
  { element, isAway, submit }: PressedValue,
  wasPressed: boolean,
  reading: ValueReading,
  all: ValueReading[],
): Emptying | undefined {
  if (reading.state !== 'lost') return undefined;
  if (reading.isRefused) return 'press';
  if (all.some(({ isEchoed }) => isEchoed) && !submit?.hasFailed) return undefined;
  const isUndone = !reading.value || (reading.isReverted && element.editable);
  if (isAway) return isUndone && !reading.isElsewhere ? 'return' : undefined;
  if (reading.value) return undefined;
  if (wasPressed) return 'press';
  if (!submit || reading.isElsewhere) return undefined;
  return submit.hasFailed || element.sensitive || all.some(({ state }) => state === 'holds') ? submit : undefined;
}

/** Whether the action would send the emptied `field`. After a refused submit, only the same submit would. */
export function sendsEmptied(by: Emptying, field: PageElement, op: Op, element: PageElement | undefined): boolean {
  if (typeof by === 'string') return isSubmit(op, element) || goesOnward(element);
  if (op.op !== 'click') return field.form !== undefined && (!element || element.form === field.form);
  return by.button === undefined ? isSubmit(op, element) : by.button === element?.name;
}
