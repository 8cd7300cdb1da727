// Choosing how text goes into a field, and getting the field ready for it.

import { Failure } from '../../../core/failure.js';
import { contains, focusedElement } from '../dom/dom.js';
import { elementOf, findElement } from '../dom/registry.js';
import { declaredRole, isDisabled, isTextInput, takesText } from '../dom/roles.js';
import { checkedOf, isReadOnly, rawValueOf } from '../snapshot/element-state.js';
import { noteWritten } from '../snapshot/outputs.js';
import { askHook } from '../watch/hook-link.js';
import { mutationCount } from '../watch/mutations.js';
import { isUnreachable } from './backing.js';
import { focusElement, forgetCaret, hasMovedCaret, innerField } from './focus.js';
import { armInterceptor } from './hit-target.js';
import { type FieldPlan, KINDS } from './kinds/index.js';
import type { Placement } from './kinds/kind.js';
import { noteStart } from './typed.js';

/** Text for `focus` goes in at the caret in a field of several lines, or once keys have moved the caret. */
export type AskedPlacement = Placement | 'focus';

function placementIn(field: Element, asked: AskedPlacement): Placement {
  if (asked !== 'focus') return asked;
  const hasLines = !(field instanceof HTMLInputElement) && field.ariaMultiLine !== 'false';
  const hasCaret = field === focusedElement() && (takesText(field) || (field as HTMLElement).isContentEditable);
  return hasCaret && (hasLines || hasMovedCaret(field)) ? 'caret' : 'replace';
}

/** Decides how the text goes in, and refuses text that cannot go in before anything is touched. */
export function planTyping(id: number, text: string, asked: AskedPlacement): FieldPlan {
  const field = innerField(elementOf(id));
  if (isDisabled(field)) throw new Failure('disabled', 'the field is disabled', 'Do what the page asks for first');
  noteWritten(field);
  const request = { text, placement: placementIn(field, asked) };
  // A read-only field may still be set through its calendar.
  const picked = isReadOnly(field) && KINDS.date.recognise(field, request);
  if (picked) return picked;
  if (isReadOnly(field))
    throw new Failure(
      'readonly',
      'the field is read-only',
      'Click it if that unlocks it or opens a picker; else it cannot be changed',
    );
  if (isUnreachable(field))
    throw new Failure(
      'not_applied',
      'the field is kept out of sight and reach, so it was left alone',
      'Use the visible control that stands for it',
    );
  for (const kind of Object.values(KINDS)) {
    const plan = kind.recognise(field, request);
    if (plan) return plan;
  }
  const role = declaredRole(field);
  if (role === 'textbox')
    throw new Failure('readonly', 'the field cannot be edited now', 'Click it, or its edit button, first');
  const next =
    role === 'combobox' || role === 'listbox' ? 'Use select' : 'Use click, select or toggle, or name a text field';
  throw new Failure('invalid_request', `a ${role ?? 'clickable'} takes no text`, next);
}

export interface Caret {
  hasText: boolean;
  needsEndKey: boolean;
  isOneLine?: boolean;
  /** The page listens for keys on this very field, and may take its value from them alone. */
  readsKeys?: boolean;
}

/** Focuses the field, and selects its text or places the caret. */
export function startTyping(id: number, placement: Placement): Caret {
  focusElement(id);
  const field = elementOf(id);
  armInterceptor('keys', field);
  if (placement === 'replace') forgetCaret();
  const caret = isTextInput(field) ? placeInInput(field, placement) : placeInEditor(field, placement);
  noteStart(field, placement);
  return caret;
}

function placeInInput(field: HTMLInputElement | HTMLTextAreaElement, placement: Placement): Caret {
  // Email and number fields have no selection range to set.
  const hasRange = field.selectionStart !== null;
  if (placement === 'replace') field.select();
  else if (placement === 'append' && hasRange) field.setSelectionRange(field.value.length, field.value.length);
  const isOneLine = field instanceof HTMLInputElement;
  return {
    hasText: field.value !== '',
    needsEndKey: placement === 'append' && !hasRange,
    isOneLine,
    // A dropdown listens for the arrow keys, and would search once for each letter.
    readsKeys: isOneLine && declaredRole(field) !== 'combobox' && askHook('keys'),
  };
}

function placeInEditor(field: Element, placement: Placement): Caret {
  if (placement !== 'caret') getSelection()?.selectAllChildren(field);
  if (placement === 'append') getSelection()?.collapseToEnd();
  return { hasText: /\S/.test(field.textContent ?? ''), needsEndKey: false };
}

export interface Preparation {
  plan: FieldPlan;
  placement: Placement;
  redrawn: boolean;
  caret?: Caret;
}

/** Plans, and starts at once on a plain field, unless the DOM has changed since the mutation count `foundAt`. */
export function prepareTyping(id: number, text: string, asked: AskedPlacement, foundAt?: number): Preparation {
  const plan = planTyping(id, text, asked);
  const placement = placementIn(innerField(elementOf(id)), asked);
  const redrawn = foundAt !== undefined && foundAt !== mutationCount();
  const caret = plan.kind === 'text' && !redrawn ? startTyping(plan.id, placement) : undefined;
  return { plan, placement, redrawn, caret };
}

/** One edit that can land nowhere but in this field, wherever the focus goes between frames. */
export function insertText(id: number, text: string): void {
  const field = elementOf(id);
  (field as HTMLElement).focus({ preventScroll: true });
  const focused = focusedElement();
  if (focused && contains(field, focused)) document.execCommand('insertText', false, text);
}

/** Compared here, since a sensitive or long value never reaches the server whole. */
export function holdsValue(id: number, wanted: string): boolean {
  const element = elementOf(id);
  if (element instanceof HTMLSelectElement && element.value === wanted) return true;
  return rawValueOf({ element, role: declaredRole(element) ?? 'textbox' }) === wanted;
}

export function isChecked(id: number): boolean | null {
  const element = findElement(id);
  return element ? (checkedOf({ element, role: declaredRole(element) ?? 'button' }) ?? false) : null;
}
