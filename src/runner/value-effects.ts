// What an action may do to the values that a run has set.

import { CHECKABLE_ROLES, FIELD_ROLES } from '../observer/matcher.js';
import { isDropdown, type PageElement } from '../observer/model.js';
import type { Op, OpOf } from '../ops/schema.js';
import type { Step } from './step.js';

export type ValueEffect =
  /** It gives a field a value. If another field changes with it, that is a loss. */
  | 'sets'
  /** It picks an option, which may complete the text of the field that has the focus. */
  | 'picks'
  /** It may send the values, and may then clear or change any of them. */
  | 'sends'
  /** It changes values on purpose, as a key in a field does. */
  | 'edits'
  /** It gives the values up, as Cancel does. */
  | 'discards'
  | 'none';

const DISCARDING = /^(?:cancel|reset|clear|discard|undo|revert|close|dismiss)\b(?! (?:and|&) )/i;
const SENDING = /\b(?:save|submit|send|apply|search|create|update|confirm|post|publish|sign|log ?in|ok|done|go)\b/i;

function keysOf({ key, keys = [] }: OpOf<'keys'>): string[] {
  return key === undefined ? keys : [key, ...keys];
}

function effectOfKeys(op: OpOf<'keys'>, element: PageElement | undefined): ValueEffect {
  const keys = keysOf(op);
  if (keys.some((key) => /(?:^|\+)(?:enter|return)$|^(?:ctrl|control|cmd|meta|mod)\+s$/i.test(key))) return 'sends';
  if (keys.some((key) => /^space$/i.test(key)) && !element?.editable) return 'sends';
  if (keys.some((key) => /^esc(?:ape)?$/i.test(key))) return 'discards';
  return keys.every((key) => /^(?:shift\+)?tab$/i.test(key)) ? 'none' : 'edits';
}

function effectOfPress(element: PageElement, step: Step): ValueEffect {
  const { role, name, checked, submits } = element;
  if (CHECKABLE_ROLES.includes(role)) return 'sets';
  if (role === 'option' || step.kind === 'set' || step.kind === 'choose' || step.kind === 'fill') return 'picks';
  if (FIELD_ROLES.includes(role)) return 'none';
  if (DISCARDING.test(name) && (!submits || !name.includes(' '))) return 'discards';
  if (submits || SENDING.test(name)) return 'sends';
  if (isDropdown(element)) return 'none';
  return checked !== undefined && role === 'button' ? 'picks' : 'sends';
}

export function valueEffectOf(op: Op, element: PageElement | undefined, step: Step): ValueEffect {
  switch (op.op) {
    case 'type':
    case 'select':
    case 'toggle':
      return 'sets';
    case 'click':
      return element ? effectOfPress(element, step) : 'sends';
    case 'keys':
      return effectOfKeys(op, element);
    case 'drag':
    case 'upload':
    case 'eval':
      return 'edits';
    case 'nav':
    case 'back':
    case 'forward':
    case 'reload':
      return 'discards';
    default:
      return 'none';
  }
}

/** Whether an action that may send the values surely does. */
export function isSubmit(op: Op, element: PageElement | undefined): boolean {
  return op.op !== 'click' || element?.submits === true || SENDING.test(element?.name ?? '');
}

/** Whether a press goes to another page of the same form, from which the run may come back. */
export function turnsPage(element: PageElement | undefined): boolean {
  return /^\W*(?:next|continue|proceed|(?:go )?back|previous)\b/i.test(element?.name ?? '');
}

/** Whether a press goes on with what a form of several pages holds. */
export function goesOnward(element: PageElement | undefined): boolean {
  return /^\W*(?:next|continue|proceed|finish|complete|review|pay|place|book|check ?out)\b/i.test(element?.name ?? '');
}

/** Whether fields that leave the page at this press are meant to go for good. */
export function removes(element: PageElement | undefined): boolean {
  return /^\W*(?:remove|delete|start (?:over|again))\b/i.test(element?.name ?? '');
}
