// Where a control stands in the page's markup, which tells the rows of one list from like-named controls elsewhere.
import type { ListPlace } from '../../model.js';
import { fromAncestry } from '../dom/ancestor-cache.js';
import { closest, matches, parentOf, tagOf } from '../dom/dom.js';
import { idOf } from '../dom/registry.js';

const LIST_ITEM = 'tr, li, [role=row], [role=listitem]';
const LIST = 'table, ul, ol, [role=grid], [role=treegrid], [role=table], [role=list]';
/** Rows of one list often differ in these, as when only some buttons have a tooltip or a form. */
const WRAPPER = 'span, form';
const CLASSED_BOXES = 2;

const pathOf = fromAncestry<string>(
  (element, outer) => (matches(element, WRAPPER) ? outer : `${outer}/${tagOf(element)}`),
  '',
);

function boxAround(element: Element): Element | undefined {
  return closest(parentOf(element), (at) => !matches(at, WRAPPER));
}

export function listPlaceOf(element: Element): ListPlace {
  const item = closest(parentOf(element), (at) => matches(at, LIST_ITEM));
  const list = item && closest(item, (at) => matches(at, LIST));
  const box = item ?? boxAround(element);
  const classes: string[] = [];
  for (let at = box; at && classes.length < CLASSED_BOXES; at = boxAround(at))
    classes.push([...at.classList].slice(0, 4).join(' '));
  return { path: pathOf(box), classes, item: item && tagOf(item), list: list && idOf(list) };
}
