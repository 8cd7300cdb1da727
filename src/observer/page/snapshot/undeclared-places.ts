// Toolbars and dialogs that a person knows by sight, although their markup gives them no role.
import { closest, parentOf } from '../dom/dom.js';

const TOOLBAR_TOKEN = /tool-?bar(?: |$)/i;
const TALLEST_TOOLBAR_PX = 100;
const LARGEST_WINDOW_SHARE = 0.8;

/** Whether the element is in a low strip that the page's author calls a toolbar. */
export function isInToolbar(element: Element): boolean {
  const isToolbar = (box: Element): boolean =>
    TOOLBAR_TOKEN.test(`${box.id} ${box.getAttribute('class')}`) && box.clientHeight <= TALLEST_TOOLBAR_PX;
  return closest(parentOf(element), (at) => at !== document.body && isToolbar(at)) !== undefined;
}

/** Whether the element is in a small window that floats over the middle of the page. */
export function isInFloatingWindow(element: Element): boolean {
  const isWindow = (box: Element): boolean => {
    const { position, zIndex } = getComputedStyle(box);
    if (!/absolute|fixed/.test(position) || !(Number(zIndex) > 0)) return false;
    const { left, top, width, height } = box.getBoundingClientRect();
    const isCentred = Math.abs(left + width / 2 - innerWidth / 2) < innerWidth / 20;
    const isOverMiddle = top > 0 && top < innerHeight / 2 && top + height > innerHeight / 2;
    return isCentred && isOverMiddle && width < innerWidth * LARGEST_WINDOW_SHARE;
  };
  return closest(parentOf(element), isWindow) !== undefined;
}
