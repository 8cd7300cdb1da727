// Giving a field the focus, and what a key would do where the focus is.

import { Failure } from '../../../core/failure.js';
import { closest, contains, focusedElement, matches, parentOf, shadowOf } from '../dom/dom.js';
import { elementOf, idOf } from '../dom/registry.js';
import { isDialog, takesText } from '../dom/roles.js';
import { formOf } from '../snapshot/element-state.js';
import { layerOf } from '../snapshot/geometry.js';
import { isSensitive } from '../snapshot/sensitive.js';
import { refusalFor, scrollIntoReach } from './actionability.js';
import { editorFor } from './backing.js';
import { buttonsAfter, controlWithShortcut, itemToDelete, optionsReached, type Shortcut } from './key-effects.js';
import { editorAround } from './kinds/proxy.js';
import { isBehindThumb } from './kinds/slider.js';
import { beginInput, expectFrame } from './settle.js';

/** Room for an editor's toolbar and status line. */
const EDITOR_CHROME_PX = 120;
const MOST_NEAR_BUTTONS = 5;

/** The field in which our keys have moved the caret, until it loses the focus or its text is replaced. */
let caretMovedIn: Element | undefined;

export function hasMovedCaret(field: Element): boolean {
  return field === caretMovedIn;
}

export function forgetCaret(): void {
  caretMovedIn = undefined;
}

/** The element itself, the editor that stands for it, or the one real field that a widget wraps. */
export function innerField(element: Element): Element {
  if (takesText(element)) return editorFor(element) ?? element;
  const inner = [...(shadowOf(element) ?? element).querySelectorAll('input, textarea, [contenteditable]')].filter(
    (field) => takesText(field) && field.checkVisibility(),
  );
  return inner.length === 1 && inner[0] ? inner[0] : element;
}

/** A person cannot use a field that lies under a dialog or banner. Its own suggestion list, or a neighbour's, is no obstacle. */
export function assertUncovered(field: Element): void {
  const { found, scrolled } = scrollIntoReach(field, {});
  if (scrolled) expectFrame();
  if (found.kind !== 'covered') return;
  if (contains(editorAround(field) ?? field, found.cover)) return;
  if (isBehindThumb(field) && contains(field.closest('[role=group]') ?? field, found.cover)) return;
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
  // An editor's proxy may be clipped to nothing. If it has the focus, a person's keys would reach it too.
  if (element !== focusedElement() || !editorAround(element)) assertUncovered(element);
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

export interface KeyTarget {
  /** What has the focus, and what the key would press: that control, or its form's default button. */
  focused?: number;
  pressed?: number;
  /** With Enter in a field that has no default button: the buttons that a script may press for it, the nearest first. */
  near?: { ids: number[]; isOwnForm: boolean };
  /** With the Delete key: the item of a list that it is for. */
  item?: number;
  /** In a native select: the labels of the options that the key may choose. */
  options?: string[];
  isFrame?: boolean;
  isSensitive?: boolean;
}

/** A `caret` key moves the caret of a text field, by itself or by editing. */
export type KeyKind = 'Enter' | 'Space' | 'caret' | 'other';

export function keyTarget(key: KeyKind, fromId?: number, shortcut?: Shortcut): KeyTarget {
  beginInput();
  const focused = fromId === undefined ? focusedElement() : innerField(elementOf(fromId));
  const isInText = focused !== undefined && takesText(focused);
  const isCommand = shortcut && (!isInText || shortcut.modifiers.some((modifier) => modifier !== 'Shift'));
  const declared = isCommand ? controlWithShortcut(shortcut) : undefined;
  const item = shortcut?.key === 'Delete' && !isInText ? itemToDelete(focused) : undefined;
  const effects = { pressed: declared && idOf(declared), item: item && idOf(item) };
  if (!focused) return effects;
  const select = focused.closest('select');
  const target = {
    focused: idOf(focused),
    isFrame: focused instanceof HTMLIFrameElement,
    isSensitive: isSensitive(focused),
    options: shortcut && select ? optionsReached(select, shortcut) : undefined,
  };
  if ((key === 'caret' || key === 'Space') && takesText(focused)) {
    caretMovedIn = focused;
    focused.addEventListener('blur', forgetCaret, { once: true });
  }
  if (target.isFrame) return target;
  if (key === 'other' || key === 'caret' || declared) return { ...target, ...effects };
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
  // Enter starts a new line in a text of several, where pages send the form on Control+Enter.
  if (focused.matches('textarea') && !isCommand) return target;
  if (button) return { ...target, pressed: idOf(button) };
  if (!focused.matches('input:not([type=search]), textarea')) return target;
  const { buttons, isOwnForm } = buttonsAfter(focused);
  return { ...target, near: { ids: buttons.slice(0, MOST_NEAR_BUTTONS).map((each) => idOf(each)), isOwnForm } };
}
