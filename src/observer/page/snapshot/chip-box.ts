// Chips are laid out in a wrapping row inside a drawn box, with a bare input at the end of the row.
import { isRendered, matches, parentOf } from '../dom/dom.js';
import { isTextInput } from '../dom/roles.js';

const FIELD = 'input:not([type=hidden]), select, textarea, [role=combobox]';
const LEVELS_AROUND = 3;

export function isChipBox(control: Element): boolean {
  if (!isTextInput(control) || getComputedStyle(control).borderBottomWidth !== '0px') return false;
  const isOther = (field: Element): boolean => !field.contains(control) && isRendered(field);
  for (let at = parentOf(control), level = 0; at && level < LEVELS_AROUND; at = parentOf(at), level++) {
    if (matches(at, 'body, main, form') || [...at.querySelectorAll(FIELD)].some(isOther)) break;
    const { display, flexWrap } = getComputedStyle(at);
    if (display.endsWith('flex') && flexWrap === 'wrap') return true;
  }
  return false;
}
