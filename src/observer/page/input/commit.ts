// Committing a value as a person does, by going elsewhere, without losing the place where the next key is to go.

import { closest, focusedElement, parentOf } from '../dom/dom.js';
import { elementOf, findElement } from '../dom/registry.js';
import { isDialog } from '../dom/roles.js';
import { withoutFocusEvents } from './leave.js';
import { beginInput } from './settle.js';

let left: Element | undefined;

export function dropFocus(): void {
  beginInput();
  left = focusedElement();
  (left as HTMLElement | undefined)?.blur();
}

/** The page is not told, or the field would open its popup again. A focus that the page has placed stays there. */
export function returnFocus(id?: number): void {
  if (focusedElement()) return;
  const field = (id === undefined ? left : findElement(id)) as HTMLElement | undefined;
  withoutFocusEvents(() => field?.focus({ preventScroll: true }));
}

/** Tells the page of a press beside the field, which closes most popups. No click follows, so nothing is worked. */
export function pressBeside(id: number): void {
  const field = elementOf(id);
  const beside = closest(
    parentOf(field),
    (at) => at.clientHeight > field.clientHeight * 2 || at.querySelector('label') !== null,
  );
  if (!beside || isDialog(beside)) return;
  beginInput();
  const { left: clientX, top: clientY } = beside.getBoundingClientRect();
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup'])
    beside.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true, clientX, clientY }));
}
