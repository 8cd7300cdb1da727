// A dropdown and the text field after it that share one caption, such as a list of reasons and a box for another one.
import { containerName, nameOf, replacedSelect } from '../dom/accessible-name.js';
import { closest, contains, matches, squeeze } from '../dom/dom.js';
import type { Control, Item, Scan } from '../dom/items.js';
import { takesText } from '../dom/roles.js';
import { isField, isNamedByValue, isPictureList, showsChoice } from './captions.js';
import { captionsOf } from './field-names.js';
import { itemsInside } from './surroundings.js';

const MOST_ITEMS_BETWEEN = 4;

interface Pair {
  list: Control;
  text: Control;
  select: HTMLSelectElement;
}

function nextField(scan: Scan, { index }: Control, side: 1 | -1): Control | undefined {
  for (let step = 1; step <= MOST_ITEMS_BETWEEN; step++) {
    const item = scan.items[index + step * side];
    if (showsChoice(item)) continue;
    if (item?.kind !== 'text' || item.owner !== 'control') return isField(item) ? item : undefined;
  }
  return undefined;
}

/** Only a dropdown whose options are known makes a pair, since the value has to say which of the two is meant. */
function pairOf(scan: Scan, control: Control): Pair | undefined {
  const [list, text] = takesText(control.element)
    ? [nextField(scan, control, -1), control]
    : [control, nextField(scan, control, 1)];
  if (list?.role !== 'combobox' || takesText(list.element) || (nameOf(list) && !isNamedByValue(list))) return undefined;
  if (!text || !(text.element instanceof HTMLInputElement) || text.element.type !== 'text' || nameOf(text))
    return undefined;
  const select = list.element instanceof HTMLSelectElement ? list.element : replacedSelect(list.element);
  const box = closest(list.element, (at) => contains(at, text.element));
  const isOther = (item: Item): boolean =>
    item.kind === 'text'
      ? item.owner !== 'control'
      : isField(item) && item.element !== list.element && item.element !== text.element;
  const isAlone = box && !matches(box, 'tr, [role=row]') && itemsInside(scan, list, box)?.some(isOther) === false;
  return select && isAlone ? { list, text, select } : undefined;
}

/** The names that a field has as one of a pair: the dropdown's caption, and the legend of a group of just the two. */
export function pairNamesOf(scan: Scan, control: Control): string[] {
  const pair = pairOf(scan, control);
  if (!pair) return [];
  const group = closest(control.element, (at) => matches(at, 'fieldset, [role=group]'));
  const fields = group && itemsInside(scan, control, group)?.filter((item) => isField(item) && !isPictureList(item));
  const legend = group && fields?.length === 2 ? [containerName(group)] : [];
  return [...captionsOf(scan, pair.list), ...legend];
}

/** All that the dropdown of a pair offers. */
export function choicesOf(scan: Scan, control: Control): string[] | undefined {
  const pair = control.role === 'combobox' ? pairOf(scan, control) : undefined;
  return pair?.list === control ? [...pair.select.options].map(({ label }) => squeeze(label)) : undefined;
}
