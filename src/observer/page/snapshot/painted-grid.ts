// A grid that is painted on a canvas keeps a table of its cells inside the canvas, for screen readers.
import { squeeze } from '../dom/dom.js';
import { type Item, newControl } from '../dom/items.js';

const MOST_CELLS = 400;

export function isPaintedField(element: Element): boolean {
  return element.matches('canvas [role=grid] [role=gridcell][aria-readonly=false]');
}

/** The cells of a grid that can be edited. Each cell that says that it takes a value is a text field. */
export function paintedCellsOf(canvas: Element): Item[] {
  const cells = [...canvas.querySelectorAll('[role=grid] [role=gridcell]')].slice(0, MOST_CELLS);
  if (!cells.some(isPaintedField)) return [];
  return cells.flatMap((element): Item[] => {
    const text = squeeze(element.textContent ?? '');
    const words: Item = { kind: 'text', element, index: 0, isFar: false, text, owner: 'page', level: 0 };
    return [...(isPaintedField(element) ? [newControl(element, 'textbox')] : []), ...(text ? [words] : [])];
  });
}
