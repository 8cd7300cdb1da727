// A cell of a grid, which opens an editor: at Enter if the grid is painted, and else at a double click.

import { Failure } from '../../../../core/failure.js';
import { visibleText } from '../../dom/accessible-name.js';
import { closest, contains, elementAt, focusedElement, isTrue, parentOf, squeeze } from '../../dom/dom.js';
import { elementOf, findElement, idOf } from '../../dom/registry.js';
import { isEditableCell, takesText } from '../../dom/roles.js';
import { isPaintedField } from '../../snapshot/painted-grid.js';
import { beginInput } from '../settle.js';
import type { FieldKind } from './kind.js';

export interface CellPlan {
  kind: 'cell';
  id: number;
  isPainted: boolean;
}

let editedPlace = '';

/** A cell's column, and what the rest of its row says. */
function placeOf(own: Element): string {
  return JSON.stringify([...(parentOf(own)?.children ?? [])].map((each) => each !== own && cell.read(each)));
}

/** The cell that was edited, or the one that a redraw has put in its place. */
export function editedCell(id: number): number | undefined {
  if (findElement(id)) return id;
  const cells = [...document.querySelectorAll('td, [role=gridcell]')].filter(isEditableCell);
  const [successor, other] = cells.filter((each) => placeOf(each) === editedPlace);
  return successor && !other ? idOf(successor) : undefined;
}

/** Gives the cell's text. A grid lays a box of its own over its canvas, but anything from further out covers it. */
export function revealCell(id: number): string {
  const canvas = elementOf(id).closest('canvas');
  if (!canvas) {
    editedPlace = placeOf(elementOf(id));
    return cell.read(elementOf(id));
  }
  canvas.scrollIntoView({ block: 'center', behavior: 'instant' });
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const hit = elementAt(x + width / 2, y + height / 2);
  const shared = closest(parentOf(canvas), (at) => hit !== undefined && contains(at, hit));
  const box = shared?.getBoundingClientRect();
  if (!box || shared === document.body || box.height > height * 1.5)
    throw new Failure('occluded', 'the grid is covered', 'Close what lies over it first');
  return cell.read(elementOf(id));
}

export function focusCell(id: number): void {
  beginInput();
  (elementOf(id) as HTMLElement).focus({ preventScroll: true });
}

export function isCellSelected(id: number): boolean {
  return isTrue(elementOf(id), 'aria-selected');
}

/** The editor that has opened over the cell, or over its painted grid, and taken the focus. */
export function editorOfCell(id: number): number | undefined {
  const [editor, area] = [focusedElement(), elementOf(id).closest('canvas') ?? elementOf(id)];
  if (!editor || !takesText(editor)) return undefined;
  const [field, grid] = [editor.getBoundingClientRect(), area.getBoundingClientRect()];
  const isOver =
    field.top < grid.bottom && field.bottom > grid.top && field.left < grid.right && field.right > grid.left;
  return isOver ? idOf(editor) : undefined;
}

export const cell: FieldKind<CellPlan> = {
  recognise(field) {
    const isPainted = isPaintedField(field);
    return isPainted || isEditableCell(field) ? { kind: 'cell', id: idOf(field), isPainted } : undefined;
  },
  read(field) {
    if (isPaintedField(field)) return squeeze(field.textContent ?? '');
    // A selected cell may draw buttons beside its value.
    return visibleText(field.querySelector('[data-editable=true]') ?? field);
  },
};
