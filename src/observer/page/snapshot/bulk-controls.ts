// A table whose rows can be ticked often repeats its controls under it: the box that ticks all, and the list of actions.
import type { Effect } from '../../model.js';
import { closest } from '../dom/dom.js';
import { idOf } from '../dom/registry.js';

const BOX = 'input[type=checkbox]';
/** A heading or a note may stand between a table and its bar of actions. */
const MOST_SIBLINGS = 2;

function hasTickableRows(table: Element): boolean {
  return ['thead', 'tbody'].every((part) => table.querySelector(`:scope > ${part} ${BOX}`) !== null);
}

function effectOfBox(box: Element): Effect | undefined {
  const cell = box.closest<HTMLTableCellElement>(':is(thead, tfoot) > tr > *');
  const table = cell?.closest('table');
  if (!cell || !table || !hasTickableRows(table)) return undefined;
  return { key: `${idOf(table)} column ${cell.cellIndex}`, end: cell.closest('thead') ? 'top' : 'bottom' };
}

function tableBeside(bar: Element, side: 'nextElementSibling' | 'previousElementSibling'): Element | undefined {
  let at = bar[side];
  for (let passed = 0; at && passed < MOST_SIBLINGS; passed++, at = at[side]) {
    const table = at.localName === 'table' ? at : at.querySelector(':scope > table');
    if (table) return hasTickableRows(table) ? table : undefined;
  }
  return undefined;
}

function effectOfList(list: HTMLSelectElement): Effect | undefined {
  const bar = closest(list, (at) => at.parentElement?.querySelector('table') != null);
  if (!bar?.querySelector('button, input[type=submit]') || bar.querySelector('legend') || list.closest('td, th'))
    return undefined;
  const [below, above] = [tableBeside(bar, 'nextElementSibling'), tableBeside(bar, 'previousElementSibling')];
  const table = below ?? above;
  // A bar between two tables could belong to either.
  if (!table || (below && above)) return undefined;
  const options = [...list.options].map(({ value, label }) => [value, label]);
  return { key: `${idOf(table)} ${JSON.stringify(options)}`, end: below ? 'top' : 'bottom' };
}

/** The effect of a checkbox or a select, if it acts on all the rows or the ticked rows of a table. */
export function bulkEffectOf(element: Element): Effect | undefined {
  return element instanceof HTMLSelectElement ? effectOfList(element) : effectOfBox(element);
}
