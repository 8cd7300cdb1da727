// The list that a dropdown opens: where it is, whether it is still open, and moving through it.
import { nameOf } from '../../dom/accessible-name.js';
import {
  closest,
  contains,
  focusedElement,
  isRendered,
  isTrue,
  matches,
  parentOf,
  referencedBy,
} from '../../dom/dom.js';
import { elementOf, findElement } from '../../dom/registry.js';
import { isDialog } from '../../dom/roles.js';
import { isScroller } from '../../snapshot/clickable.js';
import { scanPage } from '../../snapshot/scan.js';
import { beginInput, expectFrame } from '../settle.js';

export const LIST = '[role=listbox], [role=menu], [role=tree]';
const APPLIES = /^(?:apply|ok|done|save|confirm)\b/i;

/** The box in which each control's options were last seen. */
const popups = new WeakMap<Element, Element>();

/** The layer that floats over the page and holds `element`, but not the control. */
function layerOf(control: Element, element: Element | undefined): Element | undefined {
  const layer = closest(element, (at) => contains(at, control) || /absolute|fixed/.test(getComputedStyle(at).position));
  return layer && !contains(layer, control) ? layer : undefined;
}

/** The lists that `owner` names as its own. One that is only there for screen readers stands for the layer around it. */
export function listsNamedBy(owner: Element, control: Element): Element[] {
  return [...referencedBy(owner, 'aria-controls'), ...referencedBy(owner, 'aria-owns')].map(
    (list) => (isRendered(list) && list.clientHeight < 2 && layerOf(control, parentOf(list))) || list,
  );
}

export function rememberPopup(control: Element, first: Element, last: Element): void {
  const shared = closest(parentOf(first), (at) => contains(at, last));
  const list = closest(shared, (at) => at === control || matches(at, LIST));
  const popup = list && !contains(list, control) ? list : shared;
  if (popup && !contains(popup, control)) popups.set(control, popup);
}

export function popupOf(control: Element): Element | undefined {
  const popup = popups.get(control);
  return popup?.isConnected ? popup : undefined;
}

export interface OpenList {
  /** The list has a button such as Apply, so closing it would drop the choice. */
  awaitsButton: boolean;
  /** Escape might close a dialog around the control as well. */
  isEscapeRisky: boolean;
  /** The control says that it is open, and a press on it can hit nothing else. */
  mayPressControl: boolean;
}

/** Null if the control's list is not open. */
export function openList(id: number): OpenList | null {
  const control = findElement(id);
  if (!control) return null;
  // A list that is fading out has been closed. One inside its control may be open whatever the control says.
  const isClosed = control.getAttribute('aria-expanded') === 'false';
  const popup = [popupOf(control), ...listsNamedBy(control, control)].find((each) => each && isRendered(each));
  if (!popup || (isClosed && !contains(control, popup))) return null;
  const { items, controls } = scanPage();
  const isExpanded = isTrue(control, 'aria-expanded');
  if (!isExpanded && !items.some(({ element }) => element !== popup && contains(popup, element))) return null;
  const layer = layerOf(control, popup) ?? parentOf(popup) ?? popup;
  const buttons = controls.filter(({ role, element }) => role === 'button' && contains(layer, element));
  const focused = focusedElement();
  return {
    awaitsButton: !contains(layer, control) && buttons.some((button) => APPLIES.test(nameOf(button))),
    isEscapeRisky:
      closest(control, isDialog) !== undefined && !(focused && contains(layer, focused) && !contains(layer, control)),
    mayPressControl: isExpanded && !control.querySelector('button, [role=button], a'),
  };
}

/** Tells the page of a press beside the control. A real press could land on something, or close a dialog. */
export function pressOutside(id: number): void {
  const around = closest(findElement(id), (at) => isDialog(at) || matches(at, 'form, body'));
  if (!around || isDialog(around)) return;
  beginInput();
  for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
    around.dispatchEvent(new PointerEvent(type, { bubbles: true, composed: true }));
}

/** The box that shows a part of a longer list, with or without a scroll bar. */
export function paneOf(control: Element, option: Element | undefined): Element | undefined {
  const holdsControl = (at: Element): boolean => at !== control && contains(at, control);
  const isCut = (at: Element): boolean =>
    getComputedStyle(at).overflowY !== 'visible' && at.clientHeight > 0 && at.scrollHeight > at.clientHeight + 4;
  const pane = closest(option && parentOf(option), (at) => holdsControl(at) || isScroller(at) || isCut(at));
  return pane && !holdsControl(pane) ? pane : undefined;
}

/** Moves a list to its start or down by most of its height. Returns whether it moved. */
export function scrollList(id: number, direction: 'top' | 'down'): boolean {
  const pane = elementOf(id);
  const start = pane.scrollTop;
  beginInput();
  pane.scrollTo({ top: direction === 'top' ? 0 : start + pane.clientHeight * 0.9, behavior: 'instant' });
  expectFrame();
  return Math.abs(pane.scrollTop - start) >= 1;
}
