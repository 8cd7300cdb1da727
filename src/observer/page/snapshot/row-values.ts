// The values of the fields in a row, which name a row that has no telling text.
import { clip } from '../../../core/text.js';
import { LONGEST_TEXT_SENT } from '../dom/accessible-name.js';
import type { Control, Item } from '../dom/items.js';
import { isTextInput } from '../dom/roles.js';
import { isSensitive } from './sensitive.js';

const firstValues = new WeakMap<Element, string>();
const edited = new WeakSet<EventTarget>();

export function listenForEdits(): void {
  for (const type of ['focusin', 'input'])
    window.addEventListener(type, (event) => edited.add(event.composedPath()[0] ?? window), true);
}

/**
 * The values of the row's other fields. An edited field's first value is kept too, so that the row can still be found.
 * A value that only the page has replaced is not, since the row may now show another record.
 */
export function valuesIn(items: Item[], control: Control): string[] {
  return items.flatMap(({ kind, element }) => {
    if (kind !== 'control' || element === control.element || !isTextInput(element) || isSensitive(element)) return [];
    const value = clip(element.value, LONGEST_TEXT_SENT);
    if (!edited.has(element) || !firstValues.get(element)) firstValues.set(element, value);
    return [...new Set([value, firstValues.get(element) ?? ''])].filter(Boolean);
  });
}
