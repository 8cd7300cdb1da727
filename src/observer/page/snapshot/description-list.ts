// In a description list, a term (`dt`) names what stands in its descriptions (`dd`), although no box holds the two.
import { contains } from '../dom/dom.js';
import type { Control, Scan, TextBlock } from '../dom/items.js';

const MOST_ITEMS_WALKED = 60;

/** The texts of the term that `box`, a box around the control, describes. Empty if the box is no `dd`. */
export function termsOf(scan: Scan, control: Control, box: Element): TextBlock[] {
  let before: Element | null = box;
  while (before?.localName === 'dd') before = before.previousElementSibling;
  const term = before;
  if (term === box || term?.localName !== 'dt') return [];
  return scan.items
    .slice(Math.max(0, control.index - MOST_ITEMS_WALKED), control.index)
    .filter(
      (item): item is TextBlock => item.kind === 'text' && item.owner !== 'control' && contains(term, item.element),
    );
}
