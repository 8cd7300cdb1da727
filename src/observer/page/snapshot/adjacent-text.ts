// The text next to a nameless control, whether or not it is the control's caption. No step goes by it. A macro's
// `alias` hint holds it, so this rule is part of the file format and must not change.
import { closest, contains } from '../dom/dom.js';
import type { Control, Item, Scan } from '../dom/items.js';

const LONGEST = 100;
const MOST_GAP_ABOVE = 40;
const ITEMS_LOOKED_BACK = 16;

function shortText(item: Item | undefined): string | undefined {
  return item?.kind === 'text' && item.owner === 'page' && item.text.length <= LONGEST ? item.text : undefined;
}

/** The text just before a field or just after a box, or else on its other side, if it stands beside or close above. */
function besideOrAbove(scan: Scan, { role, index, element }: Control): string | undefined {
  const step = /checkbox|radio|switch/.test(role) ? 1 : -1;
  for (const direction of [step, -step]) {
    const item = scan.items[index + direction];
    if (item?.kind !== 'text' || item.isPicture || !shortText(item) || contains(element, item.element)) continue;
    const [field, words] = [element.getBoundingClientRect(), item.element.getBoundingClientRect()];
    const isBeside = words.top < field.bottom && words.bottom > field.top;
    if (isBeside || (direction < 0 && field.top - words.bottom < MOST_GAP_ABOVE)) return item.text;
  }
  return undefined;
}

function inCellBefore(scan: Scan, { index, element }: Control): string | undefined {
  const cell = closest(element, (at) => at.localName === 'td')?.previousElementSibling;
  const before = cell ? scan.items.slice(Math.max(0, index - ITEMS_LOOKED_BACK), index) : [];
  return shortText(before.find((item) => cell && contains(cell, item.element)));
}

export function textNextTo(scan: Scan, control: Control, column: string | undefined): string | undefined {
  return besideOrAbove(scan, control) ?? (column || inCellBefore(scan, control));
}
