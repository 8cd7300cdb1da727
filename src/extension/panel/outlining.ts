import type { AttachedTab } from '../attached-tab.js';

/** Outlines the page's element while the pointer or the focus is on `control`. */
export function outlineOnHover(control: HTMLElement, tab: AttachedTab, ref: string): void {
  // A row of an earlier table may name an element that has gone.
  const outline = (target?: string): void => void tab.outline(target).catch(() => {});
  control.tabIndex = 0;
  for (const type of ['pointerenter', 'focus']) control.addEventListener(type, () => outline(ref));
  for (const type of ['pointerleave', 'blur']) control.addEventListener(type, () => outline());
}
