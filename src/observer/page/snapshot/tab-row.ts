// Tabs that no markup declares are still drawn side by side, with one of them marked as the current one.
import { parentOf } from '../dom/dom.js';
import type { Control, Scan } from '../dom/items.js';
import { isCurrent } from './element-state.js';

function barOf({ element }: Control): Element | undefined {
  const parent = parentOf(element) ?? undefined;
  return parent?.localName === 'li' ? (parentOf(parent) ?? undefined) : parent;
}

export function isInTabRow(scan: Scan, control: Control): boolean {
  const bar = barOf(control);
  const { top, bottom } = control.element.getBoundingClientRect();
  const isLevel = ({ element }: Control): boolean => {
    const box = element.getBoundingClientRect();
    return box.top < bottom - 2 && box.bottom > top + 2;
  };
  const line = scan.controls.filter((other) => other.role === control.role && barOf(other) === bar && isLevel(other));
  return line.length > 1 && line.filter(isCurrent).length === 1;
}
