// What ties a control to the last action: a list that the action opened, or a box that it shares with the last field.
import { nameOf } from '../dom/accessible-name.js';
import { closest, contains, focusedElement, isTrue, matches, parentOf } from '../dom/dom.js';
import type { Control, Scan } from '../dom/items.js';
import { inputCount } from '../watch/transient-changes.js';

const LIST = '[role=menu], [role=listbox], [role=tree], [popover]';
const NOTICE = '[role=alert], [role=status], [aria-live]';
const ENCLOSURE =
  'tr, li, article, section, fieldset, form, dialog, nav, aside, [role=row], [role=listitem], [role=dialog]';
const WIDEST_GAP_PX = 24;

let latest: { scan: Scan; inputs: number; expanded: Control[] } | undefined;
/** The page as it was last scanned before the latest input. */
let earlier: { scan: Scan; expanded: Control[]; shown?: Set<Element> } | undefined;

export function noteScan(scan: Scan): void {
  if (latest && latest.inputs !== inputCount()) earlier = { scan: latest.scan, expanded: latest.expanded };
  const expanded = scan.controls.filter(
    ({ role, isFar, element }) => role === 'button' && !isFar && isTrue(element, 'aria-expanded'),
  );
  latest = { scan, inputs: inputCount(), expanded };
}

function touches(one: DOMRect, other: DOMRect): boolean {
  return (
    Math.max(one.left - other.right, other.left - one.right, one.top - other.bottom, other.top - one.bottom) <=
    WIDEST_GAP_PX
  );
}

/** A list with no markup is a box that floats beside what was pressed. */
function floatingBoxOf(element: Element): Element | undefined {
  const box = closest(parentOf(element), (at) => /absolute|fixed/.test(getComputedStyle(at).position));
  if (!box || closest(element, (at) => matches(at, NOTICE))) return undefined;
  const openers = [focusedElement(), [...document.querySelectorAll(':hover')].at(-1)];
  const isBeside = (opener: Element | undefined): boolean =>
    !!opener && !matches(opener, 'html, body') && touches(box.getBoundingClientRect(), opener.getBoundingClientRect());
  return openers.some(isBeside) ? box : undefined;
}

/** Whether the control is in a list or menu that did not show before the last action. */
export function isJustOpened({ element }: Control): boolean {
  if (!earlier) return false;
  earlier.shown ??= new Set(earlier.scan.controls.flatMap((control) => (control.isAway ? [] : control.element)));
  if (earlier.shown.has(element)) return false;
  const list = closest(parentOf(element), (at) => matches(at, LIST));
  if (list)
    return closest(list, (at) => /absolute|fixed/.test(getComputedStyle(at).position)) !== undefined || isNew(list);
  const box = floatingBoxOf(element);
  return box !== undefined && isNew(box);
}

/** The name of the one button that the last action expanded, if the control is in a floating box that came with it. */
export function openerOf({ element }: Control): string | undefined {
  const { scan, expanded = [] } = earlier ?? {};
  const isSame = (one: Control) => (other: Control) => one.element === other.element;
  const [opener, other] = (latest?.expanded ?? []).filter(
    (button) => !expanded.some(isSame(button)) && scan?.controls.some(isSame(button)),
  );
  if (!opener || other || closest(element, (at) => matches(at, NOTICE))) return undefined;
  const box = closest(parentOf(element), (at) => /absolute|fixed/.test(getComputedStyle(at).position));
  return box && isNew(box) ? nameOf(opener) : undefined;
}

/** Whether nothing in the box showed before. */
function isNew(box: Element): boolean {
  const { controls = [] } = earlier?.scan ?? {};
  return !controls.some(({ element, isAway }) => !isAway && contains(box, element));
}

/** How many boxes lie between the field and the smallest box that it shares with the control, if that box is their own. */
export function distanceFrom(field: Element, { element }: Control): number | undefined {
  const enclosure = closest(element, (at) => matches(at, ENCLOSURE));
  if (enclosure && !contains(enclosure, field)) return undefined;
  let distance = 0;
  for (let at = parentOf(field); at && !matches(at, 'body, main'); at = parentOf(at), distance++) {
    if (contains(at, element)) return at.querySelectorAll('h1, h2, h3, h4').length > 1 ? undefined : distance;
  }
  return undefined;
}
