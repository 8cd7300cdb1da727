// A field of several controls goes by one name, which its first control carries.

import { containerName, labelText, nameOf, visibleText } from '../dom/accessible-name.js';
import { contains, parentOf } from '../dom/dom.js';
import { fieldBeginningWith } from '../dom/field-parts.js';
import type { Control, Scan } from '../dom/items.js';
import { adjacentCaptionsOf, isField } from './captions.js';

const MOST_LEVELS = 3;
const ITEMS_NEARBY = 40;

/** A label may point at a box, although the browser ties it only to a form control. */
function givenName(box: Element): string {
  const label = box.id && (box.getRootNode() as ParentNode).querySelector(`label[for="${CSS.escape(box.id)}"]`);
  return containerName(box) || (label ? visibleText(label) : '');
}

/** The names of the box that is drawn for one field, given the first item in it. */
export function namesOfBox(scan: Scan, box: Element, first: Control): string[] {
  const nearby = scan.items.slice(Math.max(0, first.index - ITEMS_NEARBY), first.index + ITEMS_NEARBY);
  const others = nearby.filter(
    (item) =>
      isField(item) &&
      !contains(box, item.element) &&
      item.element.checkVisibility() &&
      !item.element.closest('[aria-hidden=true]'),
  );
  let at: Element | undefined = box;
  for (let level = 0; at && level < MOST_LEVELS; level++, at = parentOf(at)) {
    const around = at;
    if (others.some(({ element }) => contains(around, element))) break;
    const name = givenName(around);
    if (name) return [name];
  }
  const index = nearby.find(({ element }) => contains(box, element))?.index ?? first.index;
  const before = adjacentCaptionsOf(scan, { ...first, role: 'textbox', element: box, index, name: '' });
  return before.filter((words) => words.index < index).map(({ text }) => text);
}

/** The names of the whole field, if the control is the first of several that make one. */
export function wholeFieldNames(scan: Scan, control: Control): string[] {
  const field = fieldBeginningWith(control.element);
  if (!field) return [];
  const label = labelText(control.element);
  return label && label !== nameOf(control) ? [label] : namesOfBox(scan, field.box, control);
}
