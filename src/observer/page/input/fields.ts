// Preparing a field for typing, and reading back what it took.

import { Failure } from '../../../core/failure.js';
import { MASK } from '../../../core/sensitive.js';
import { clip, quote } from '../../../core/text.js';
import { pickerForm } from '../../dates.js';
import { compareReadBack, type ReadBack } from '../../read-back.js';
import { LONGEST_TEXT_SENT } from '../dom/accessible-name.js';
import { closest, contains, focusedElement, matches, parentOf, shadowOf } from '../dom/dom.js';
import { elementOf, findElement, idOf } from '../dom/registry.js';
import { declaredRole, isDialog, isDisabled, isTextInput, PICKER_TYPES, takesText } from '../dom/roles.js';
import { checkedOf, formOf, isReadOnly, rawValueOf } from '../snapshot/element-state.js';
import { layerOf } from '../snapshot/geometry.js';
import { recentScan } from '../snapshot/scan.js';
import { isSensitive } from '../snapshot/sensitive.js';
import { mutationCount } from '../watch/mutations.js';
import { refusalFor, scrollIntoReach } from './actionability.js';
import { armInterceptor } from './hit-target.js';
import { beginInput, expectFrame } from './settle.js';

const PICKER_FORMATS: Record<string, string> = {
  date: '2031-03-09',
  time: '14:30',
  'datetime-local': '2031-03-09T14:30',
  month: '2031-03',
  week: '2031-W10',
  color: '#336699',
};

/** Room for an editor's toolbar and status line. */
const EDITOR_CHROME_PX = 120;

export type FieldPlan =
  | { kind: 'text'; id: number; isEditor: boolean; isMasked: boolean }
  /** A date, time, colour or range input, which is given its value whole. */
  | { kind: 'picker'; id: number }
  /** A code that is spread over a row of small boxes. */
  | { kind: 'boxes'; boxes: { id: number; size: number }[] }
  /** A slider that is drawn by script and moved by arrow keys. */
  | { kind: 'slider'; id: number; min: number; max: number };

/** The element itself, or the one real field that a widget wraps. */
function innerField(element: Element): Element {
  if (takesText(element)) return element;
  const inner = [...(shadowOf(element) ?? element).querySelectorAll('input, textarea, [contenteditable]')].filter(
    (field) => takesText(field) && field.checkVisibility(),
  );
  return inner.length === 1 && inner[0] ? inner[0] : element;
}

function codeBoxes(first: HTMLInputElement, length: number): { id: number; size: number }[] | undefined {
  const sizeOf = (box: HTMLInputElement): number => (box.maxLength > 0 ? box.maxLength : Number(box.offsetWidth <= 72));
  if (!sizeOf(first) || sizeOf(first) > 4 || length <= sizeOf(first)) return undefined;
  const inputs = recentScan().controls.flatMap(({ element }) =>
    element instanceof HTMLInputElement && isTextInput(element) ? [element] : [],
  );
  const boxes: HTMLInputElement[] = [];
  let room = 0;
  for (const box of inputs.slice(inputs.indexOf(first))) {
    const isInLine = Math.abs(box.getBoundingClientRect().top - first.getBoundingClientRect().top) < 8;
    if (room >= length || !isInLine || !sizeOf(box) || sizeOf(box) > 4) break;
    boxes.push(box);
    room += sizeOf(box);
  }
  // Narrow fields with no limit may be unrelated numbers, so it takes a longer row of them to make a code.
  const isCode = room === length ? first.maxLength > 0 || boxes.length >= 4 : false;
  return isCode ? boxes.map((box) => ({ id: idOf(box), size: sizeOf(box) })) : undefined;
}

/** Decides how the text goes in, and refuses text that cannot go in before anything is touched. */
export function planTyping(id: number, length: number, clear: boolean): FieldPlan {
  const field = innerField(elementOf(id));
  if (isDisabled(field)) throw new Failure('disabled', 'the field is disabled', 'Do what the page asks for first');
  if (isReadOnly(field))
    throw new Failure(
      'readonly',
      'the field is read-only',
      'Click it if that unlocks it or opens a picker; else it cannot be changed',
    );
  if (!takesText(field)) {
    const role = declaredRole(field);
    const bound = (name: string, usual: number): number => Number(field.getAttribute(name) ?? usual);
    if (role === 'slider' || role === 'spinbutton') {
      return {
        kind: 'slider',
        id,
        min: bound('aria-valuemin', role === 'slider' ? 0 : -1e9),
        max: bound('aria-valuemax', role === 'slider' ? 100 : 1e9),
      };
    }
    if (role === 'textbox')
      throw new Failure('readonly', 'the field cannot be edited now', 'Click it, or its edit button, first');
    const next =
      role === 'combobox' || role === 'listbox' ? 'Use select' : 'Use click, select or toggle, or name a text field';
    throw new Failure('invalid_request', `a ${role ?? 'clickable'} takes no text`, next);
  }
  if (!isTextInput(field)) return { kind: 'text', id: idOf(field), isEditor: true, isMasked: false };
  if (PICKER_TYPES.includes(field.type)) return { kind: 'picker', id: idOf(field) };
  const boxes = field instanceof HTMLInputElement ? codeBoxes(field, length) : undefined;
  if (boxes) return { kind: 'boxes', boxes };
  if (field.maxLength >= 0 && field.type !== 'number' && length + (clear ? 0 : field.value.length) > field.maxLength) {
    throw new Failure(
      'not_applied',
      `the field takes at most ${field.maxLength} characters, so it was left alone`,
      'Shorten the text',
    );
  }
  const isMasked =
    field.type === 'tel' ||
    /_{2}/.test(field.value + field.placeholder) ||
    field.getAttributeNames().some((name) => name.includes('mask'));
  return { kind: 'text', id: idOf(field), isEditor: false, isMasked };
}

/** A person cannot use a field that lies under a dialog or banner. Its own suggestion list, or a neighbour's, is no obstacle. */
export function assertUncovered(field: Element): void {
  const { found, scrolled } = scrollIntoReach(field, {});
  if (scrolled) expectFrame();
  if (found.kind !== 'covered') return;
  const layer = layerOf(found.cover);
  const isOwnLayer = contains(layer, field) && layer !== document.documentElement;
  const isSuggestions = closest(found.cover, (at) => matches(at, '[role=listbox], [role=tooltip]')) !== undefined;
  const isEditorsSurface = field.clientWidth < 8 || field.clientHeight < 8 || getComputedStyle(field).opacity === '0';
  // An editor's placeholder or highlighting lies over it, within its own frame.
  const frame = parentOf(field) ?? field;
  const isNearby =
    contains(frame, found.cover) &&
    frame !== document.body &&
    frame.clientHeight <= field.clientHeight + EDITOR_CHROME_PX &&
    !isDialog(layer) &&
    getComputedStyle(found.cover).position !== 'fixed' &&
    layer === found.cover &&
    !field.matches('input, select');
  if (!isSuggestions && !((isOwnLayer || layer === found.cover) && isEditorsSurface) && !isNearby)
    throw refusalFor(found, field);
}

export function focusElement(id: number): void {
  const element = elementOf(id);
  beginInput();
  assertUncovered(element);
  (element as HTMLElement).focus({ preventScroll: true });
  const focused = focusedElement();
  if (!focused || !contains(element, focused)) {
    throw new Failure(
      'not_applied',
      'it would not take the focus, so no key was sent',
      'Click it first, or close the dialog that holds the focus',
    );
  }
}

export interface Caret {
  hasText: boolean;
  needsEndKey: boolean;
  isOneLine?: boolean;
}

/** Focuses the field and selects its text, or puts the caret at its end. */
export function startTyping(id: number, clear: boolean): Caret {
  focusElement(id);
  const field = elementOf(id);
  armInterceptor('keys', field);
  if (isTextInput(field)) {
    // Email and number fields have no selection range to set.
    const hasRange = field.selectionStart !== null;
    if (clear) field.select();
    else if (hasRange) field.setSelectionRange(field.value.length, field.value.length);
    return {
      hasText: field.value !== '',
      needsEndKey: !clear && !hasRange,
      isOneLine: field instanceof HTMLInputElement,
    };
  }
  getSelection()?.selectAllChildren(field);
  if (!clear) getSelection()?.collapseToEnd();
  return { hasText: /\S/.test(field.textContent ?? ''), needsEndKey: false };
}

/** Plans, and starts at once on a plain field, unless the DOM has changed since the mutation count `foundAt`. */
export function prepareTyping(
  id: number,
  length: number,
  clear: boolean,
  foundAt?: number,
): { plan: FieldPlan; redrawn: boolean; caret?: Caret } {
  const plan = planTyping(id, length, clear);
  const redrawn = foundAt !== undefined && foundAt !== mutationCount();
  return { plan, redrawn, caret: plan.kind === 'text' && !redrawn ? startTyping(plan.id, clear) : undefined };
}

/** One edit that can land nowhere but in this field, wherever the focus goes between frames. */
export function insertText(id: number, text: string): void {
  const field = elementOf(id);
  (field as HTMLElement).focus({ preventScroll: true });
  const focused = focusedElement();
  if (focused && contains(field, focused)) document.execCommand('insertText', false, text);
}

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** The value that a picker would hold for the text. It is tried on a copy, since a bad one empties the field. */
export function pickerValue(id: number, text: string): string {
  const input = elementOf(id) as HTMLInputElement;
  const value = pickerForm(input.type, text);
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = value;
  if (input.type === 'range' && (!value || Number(trial.value) !== Number(value))) {
    const scale = `${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
    throw new Failure(
      'not_applied',
      `the slider runs from ${scale}, so it cannot take ${quote(text)}`,
      'Give a number on that scale',
    );
  }
  if (input.type === 'color' ? trial.value !== value.toLowerCase() : value && !trial.value) {
    throw new Failure(
      'invalid_request',
      `a ${input.type} field cannot take ${quote(text)}`,
      `Write it like ${PICKER_FORMATS[input.type]}`,
    );
  }
  return trial.value;
}

/** The keys for a date or time input depend on the locale, so the value is set whole, as the browser's own picker does. */
export function setPicker(id: number, value: string): void {
  const input = elementOf(id) as HTMLInputElement;
  input.value = value;
  announceChange(input);
}

function heldBy(field: Element): string {
  return isTextInput(field)
    ? field.value
    : (rawValueOf({ element: field, role: declaredRole(field) ?? 'textbox' }) ?? '');
}

export interface FieldReadBack {
  verdict: ReadBack;
  /** Masked if the field is sensitive. */
  value: string;
}

/** Null if the fields have gone, as they do when a full code sends itself. */
export function readBack(ids: number[], typed: string, isAppended: boolean): FieldReadBack | null {
  const focused = focusedElement();
  const successor = ids.length === 1 && focused && takesText(focused) ? focused : undefined;
  const fields = ids.flatMap((id) => findElement(id) ?? successor ?? []);
  const [first] = fields;
  if (!first || fields.length < ids.length) return null;
  const held = fields.map(heldBy).join('');
  // Inline completion adds a selected tail to what was typed.
  const isCompleted = isTextInput(first) && first.selectionStart === typed.length && first.selectionEnd === held.length;
  const verdicts = [
    held,
    isCompleted ? held.slice(0, typed.length) : undefined,
    isAppended ? held.slice(-typed.length || held.length) : undefined,
  ].flatMap((text) => (text === undefined ? [] : [compareReadBack(typed, text)]));
  const verdict = verdicts.find((found) => found !== 'different') ?? 'different';
  return { verdict, value: held && isSensitive(first) ? MASK : clip(held, LONGEST_TEXT_SENT) };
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

export interface KeyTarget {
  /** What has the focus, and what the key would press: that control, or its form's default button. */
  focused?: number;
  pressed?: number;
  isFrame?: boolean;
  isSensitive?: boolean;
}

export function keyTarget(key: 'Enter' | 'Space' | 'other', fromId?: number): KeyTarget {
  beginInput();
  const focused = fromId === undefined ? focusedElement() : innerField(elementOf(fromId));
  if (!focused) return {};
  const target = {
    focused: idOf(focused),
    isFrame: focused instanceof HTMLIFrameElement,
    isSensitive: isSensitive(focused),
  };
  if (key === 'other' || target.isFrame) return target;
  const active = focused.ariaActiveDescendantElement;
  if (active && (key === 'Enter' || !takesText(focused))) return { ...target, pressed: idOf(active) };
  const isField = takesText(focused) || focused.matches('select, [type=checkbox], [type=radio]');
  if (!isField || key === 'Space') return takesText(focused) ? target : { ...target, pressed: target.focused };
  const form = formOf(focused);
  const native =
    form &&
    [...(form.getRootNode() as ParentNode).querySelectorAll<HTMLButtonElement>('button, input')].find(
      (other) => other.form === form && /^(?:submit|image)$/.test(other.type),
    );
  // A custom element can stand in for the submit button.
  const button = native ?? form?.querySelector('[type=submit]');
  return { ...target, pressed: button && !focused.matches('textarea') ? idOf(button) : undefined };
}
