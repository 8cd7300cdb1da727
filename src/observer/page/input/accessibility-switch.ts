// An app that paints itself on a canvas may make elements only once its switch for screen readers is pressed.
import { isAccessibilitySwitch } from '../../accessibility-switch.js';
import { accessibleName } from '../dom/accessible-name.js';
import { elementOf } from '../dom/registry.js';
import { beginInput } from './settle.js';

const LARGEST_SWITCH_PX = 2;

/** Presses the switch as a screen reader does, since no pointer can reach it. False if the element is no such switch. */
export function pressAccessibilitySwitch(id: number): boolean {
  const element = elementOf(id);
  const { width, height } = element.getBoundingClientRect();
  const isSpeck = width <= LARGEST_SWITCH_PX && height <= LARGEST_SWITCH_PX;
  if (!(element instanceof HTMLElement) || !isSpeck || !isAccessibilitySwitch(accessibleName(element))) return false;
  beginInput();
  element.click();
  return true;
}
