// Lists a row of stars as one slider, ahead of its stars.

import { accessibleName, containerName } from '../dom/accessible-name.js';
import { contains, parentOf } from '../dom/dom.js';
import { type Control, type Item, newControl } from '../dom/items.js';
import { GLYPHS, starsIn } from '../dom/stars.js';

const MOST_LEVELS = 3;
const MOST_CHILDREN = 10;

function mayBeStar(item: Item | undefined): item is Control {
  if (item?.kind !== 'control' || item.isFar) return false;
  const { role, element } = item;
  if (role === 'radio') return true;
  return (
    /^(?:clickable|button)$/.test(role) &&
    element.childElementCount <= MOST_CHILDREN &&
    GLYPHS.test(element.textContent ?? '')
  );
}

function rowAround(star: Element, refused: Set<Element>): Element | undefined {
  let row: Element | undefined = star;
  for (let level = 0; row && level <= MOST_LEVELS && !refused.has(row); level++, row = parentOf(row)) {
    if (row.childElementCount < 3) continue;
    if (starsIn(row).length) return row;
    refused.add(row);
    if (row !== star) break;
  }
  return undefined;
}

/** A group that has a name is already one field, whose options are its radios. */
function isNamedGroup(row: Element): boolean {
  const group = row.closest('fieldset, [role=radiogroup]');
  const stars = starsIn(row);
  const names = new Set(stars.map(({ element }) => accessibleName(element)));
  const hasOnlyRow = group?.querySelectorAll('[type=radio], [role=radio]').length === stars.length;
  return !!group && hasOnlyRow && names.size === stars.length && containerName(group) !== '';
}

export function addStarRows(items: Item[]): void {
  const refused = new Set<Element>();
  let row: Element | undefined;
  for (let at = 0; at < items.length; at++) {
    const item = items[at];
    if (!mayBeStar(item) || (row && contains(row, item.element))) continue;
    row = rowAround(item.element, refused);
    if (!row || isNamedGroup(row)) continue;
    let start = at;
    while (items[start - 1] && contains(row, (items[start - 1] as Item).element)) start--;
    const isListed = items[start]?.kind === 'control' && items[start]?.element === row;
    items.splice(start, Number(isListed), newControl(row, 'slider'));
  }
}
