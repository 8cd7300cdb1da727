// The options of a native select.
import type { SelectOption } from '../../model.js';
import { elementOf } from '../dom/registry.js';
import { optionsOf } from '../snapshot/element-state.js';
import { mutationCount } from '../watch/mutations.js';
import { announceChange } from './kinds/picker.js';
import { beginInput } from './settle.js';

/** Null if the element is no native select. */
export function nativeOptions(id: number): SelectOption[] | null {
  const element = elementOf(id);
  return element instanceof HTMLSelectElement ? optionsOf(element) : null;
}

/** Whether the DOM has changed since a search found its mutation count to be `foundAt`. */
export function isRedrawnSince(foundAt: number): boolean {
  return mutationCount() !== foundAt;
}

/** The browser draws a select's list outside the page, where no input reaches, so the choice is set directly. */
export function chooseNative(id: number, indexes: number[]): void {
  const select = elementOf(id) as HTMLSelectElement;
  if (select.multiple) for (const option of select.options) option.selected = indexes.includes(option.index);
  else select.selectedIndex = indexes[0] ?? -1;
  announceChange(select);
}

/** Tells the page that a select is being opened. A real press would open the browser's list, which no input can close. */
export function touchNative(id: number): void {
  const select = elementOf(id) as HTMLSelectElement;
  beginInput();
  select.focus();
  for (const type of ['pointerenter', 'mouseenter', 'mouseover', 'pointerdown', 'mousedown', 'mouseup', 'click'])
    select.dispatchEvent(new PointerEvent(type, { bubbles: !type.endsWith('enter'), composed: true }));
}
