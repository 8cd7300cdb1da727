// Taking the focus out of a field, since many fields correct or drop their value only then.

import type { Departure } from '../../kept-model.js';
import { hasWords } from '../../wording.js';
import { nameOf, visibleText } from '../dom/accessible-name.js';
import { closest, contains, elementAt, focusedElement, isRendered, isTrue, matches, referencedBy } from '../dom/dom.js';
import type { Scan } from '../dom/items.js';
import { findElement } from '../dom/registry.js';
import { isTextInput } from '../dom/roles.js';
import { recentScan } from '../snapshot/scan.js';
import { beginInput } from './settle.js';

const FOCUS_EVENTS = ['blur', 'focusout', 'focus', 'focusin'];

let comeBack: (() => void) | undefined;

function floatsOver(field: Element, element: Element | undefined): boolean {
  const layer = closest(
    element,
    (at) =>
      contains(at, field) ||
      matches(at, '[role=listbox], [role=menu], :popover-open') ||
      getComputedStyle(at).position === 'absolute',
  );
  if (!layer || contains(layer, field)) return false;
  // A list or a calendar lies against its field. A button bar that is placed elsewhere is neither.
  const [own, other] = [field.getBoundingClientRect(), layer.getBoundingClientRect()];
  const gap = Math.max(other.top - own.bottom, own.top - other.bottom, other.left - own.right, own.left - other.right);
  return gap < 24 || layer.hasAttribute('role');
}

/** The controls that typing brought up, and that repeat what was typed. */
function suggestionsFor(typed: string, before: Scan | undefined): Element[] {
  const words = typed.trim().toLowerCase();
  if (!before || !words) return [];
  const old = new Set(before.controls.map(({ element }) => element));
  return recentScan()
    .controls.filter((control) => !old.has(control.element) && nameOf(control).toLowerCase().includes(words))
    .map(({ element }) => element);
}

function hasOpenList(field: Element, typed: string, before: Scan | undefined): boolean {
  const { left, bottom } = field.getBoundingClientRect();
  return (
    isTrue(field, 'aria-expanded') ||
    floatsOver(field, elementAt(left + 12, bottom + 12)) ||
    suggestionsFor(typed, before).length > 0
  );
}

/** A dropdown whose list has no entry for the text often drops that text when it is left. */
function offersNothing(field: Element, typed: string): boolean {
  const lists = referencedBy(field, 'aria-controls').filter((list) => matches(list, '[role=listbox]'));
  const hasEntry = (list: Element): boolean =>
    [...list.querySelectorAll('[role=option], a, button')].some(isRendered) || hasWords(visibleText(list), typed);
  return lists.length > 0 && !lists.some(hasEntry);
}

function rememberPlace(field: HTMLElement): () => void {
  const input = isTextInput(field) ? field : undefined;
  const [value, from = null, to = null] = [input?.value, input?.selectionStart, input?.selectionEnd];
  return () => {
    if (focusedElement()) return;
    field.focus({ preventScroll: true });
    if (input && from !== null && input.value === value) input.setSelectionRange(from, to);
  };
}

/**
 * Enter in a form's input fires `change` and then sends the form. This fires the `change` alone, and returns whether
 * it could. The page hears nothing of the focus, so an inline edit stays open.
 */
export function commitField(): boolean {
  const field = focusedElement();
  return field instanceof HTMLInputElement && field.form !== null && fireChange(field);
}

export function withoutFocusEvents(move: () => void): void {
  const hush = (event: Event): void => event.stopImmediatePropagation();
  for (const type of FOCUS_EVENTS) window.addEventListener(type, hush, true);
  move();
  for (const type of FOCUS_EVENTS) window.removeEventListener(type, hush, true);
}

/** Has the browser fire `change` on the focused field, without the focus events. Returns whether it could. */
function fireChange(field: Element): boolean {
  if (!(field instanceof HTMLInputElement) || isTrue(field, 'aria-expanded')) return false;
  beginInput();
  const goBack = rememberPlace(field);
  withoutFocusEvents(() => {
    field.blur();
    goBack();
  });
  return true;
}

/** Returns whether the focus moved. It stays where moving it would close a list that may be picked from. */
export function leaveField(
  { before, pressed }: Departure,
  typed: string,
  scan: Scan | undefined,
  isBacked: boolean,
): boolean {
  const field = focusedElement();
  // An editor's toolbar works on its selection, which goes with the focus. A list of tags takes its text on leaving.
  const mayLeave = field instanceof HTMLElement && (isTextInput(field) || (isBacked && before === 'press'));
  if (!mayLeave) return false;
  const target = pressed === undefined ? undefined : findElement(pressed);
  if (before === 'enter' && (!target || contains(target, field))) return commitField();
  // A search box often drops its results when the focus leaves.
  if (before === 'end of search') return !hasOpenList(field, typed, scan) && fireChange(field);
  const isPick =
    target && (floatsOver(field, target) || suggestionsFor(typed, scan).some((each) => contains(each, target)));
  if (isPick || (before === 'end' && hasOpenList(field, typed, scan) && !offersNothing(field, typed))) return false;
  beginInput();
  const goBack = before === 'end' ? rememberPlace(field) : undefined;
  // A dropdown that hears the focus come back may open its list again.
  comeBack = goBack && field.matches('[role=combobox]') ? () => withoutFocusEvents(goBack) : goBack;
  // A field may keep its value only when the focus goes to its own button, as a press would send it.
  if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  if (focusedElement() === field) field.blur();
  return true;
}

/** At the end of a run the focus goes back, since the next call may press a key there. */
export function returnToField(): void {
  comeBack?.();
  comeBack = undefined;
}
