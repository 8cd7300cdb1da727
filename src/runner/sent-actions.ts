// A resume runs a step's work again from its start. This record keeps that from repeating a press, a toggle or a choice.
import type { OpName } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import { areTwins } from './page-state.js';
import type { Action, Step } from './step.js';

/** Ops whose every input may have an effect of its own. */
const ONE_OFF_OPS: readonly OpName[] = [
  'click',
  'toggle',
  'keys',
  'drag',
  'upload',
  'dialog',
  'back',
  'forward',
  'reload',
  'page_tool',
];

interface SentAction {
  step: Step;
  /** With its values filled in, so that a resume with another value makes another action. */
  action: Action;
  result: OpResult;
  serial: number;
  /** The work that sent it was interrupted, and will start again. */
  isInterrupted: boolean;
}

export function ranOutOfTime({ failure }: OpResult): boolean {
  return failure?.code === 'timeout' || failure?.code === 'cancelled';
}

/** Whether doing the op again could do something twice. Opening a list, or replacing a field's text, cannot. */
export function isUnrepeatable(result: OpResult): boolean {
  const { op, ok, sent, fullySent, changed } = result;
  // A press that failed, and that the page did not answer with any change or request, did nothing.
  if (!sent || !(ok || changed || ranOutOfTime(result))) return false;
  const hasSentLast = ok || fullySent === true;
  if (op.op === 'select') return hasSentLast;
  if (op.op === 'type') return op.clear === false || (op.submit === true && hasSentLast);
  return ONE_OFF_OPS.includes(op.op);
}

function isSameAction(one: Action, other: Action): boolean {
  const [a, b] = [one.element, other.element];
  return JSON.stringify(one.op) === JSON.stringify(other.op) && (a && b ? a.ref === b.ref || areTwins(a, b) : a === b);
}

/** The unrepeatable actions of one run. */
export class SentActions {
  #actions: SentAction[] = [];
  #serial = 0;

  /** Stands for this moment in the `since` of the other methods. */
  get now(): number {
    return this.#serial;
  }

  add(step: Step, action: Action, result: OpResult): void {
    this.#actions.push({ step, action, result, serial: ++this.#serial, isInterrupted: false });
  }

  /** Says whether the work that began at `since` is to start again, or has now finished. */
  setInterrupted(since: number, isInterrupted: boolean): void {
    for (const sent of this.#actions) if (sent.serial > since) sent.isInterrupted = isInterrupted;
  }

  /** A link that led to a sign-in page has to be followed again once a person has signed in. */
  forgetLinks(since: number): void {
    this.#actions = this.#actions.filter(({ serial, action }) => serial <= since || !action.element?.href);
  }

  /** The result of this very action, if the step sent it before it was interrupted. The caller adds it again. */
  takeEarlier(step: Step, action: Action): OpResult | undefined {
    const earlier = this.#actions.find(
      (sent) => sent.isInterrupted && sent.step === step && isSameAction(sent.action, action),
    );
    this.#actions = this.#actions.filter((sent) => sent !== earlier);
    return earlier?.result;
  }
}
