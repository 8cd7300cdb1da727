// A text field that takes no typing is often where a page puts a result, which a person reads like any other text.
import { nameOf } from '../dom/accessible-name.js';
import type { Item } from '../dom/items.js';
import { isTextInput } from '../dom/roles.js';
import { isSeen } from './seen.js';
import { isSensitive } from './sensitive.js';

const LOWEST_PX = 8;

/** A form may lock its fields while it saves. What was put into them says nothing of the outcome. */
const written = new WeakSet<Element>();

export function noteWritten(field: Element): void {
  written.add(field);
}

/** The text that the page itself shows in a read-only or disabled field. */
export function outputOf(item: Item): string | undefined {
  const { element } = item;
  if (item.kind !== 'control' || !/^(?:textbox|spinbutton)$/.test(item.role) || !isTextInput(element)) return undefined;
  if (!element.value || !element.matches(':read-only') || written.has(element)) return undefined;
  const shows =
    element.clientHeight >= LOWEST_PX && element.checkVisibility({ opacityProperty: true }) && isSeen(element);
  return shows && !isSensitive(element, nameOf(item)) ? element.value : undefined;
}
