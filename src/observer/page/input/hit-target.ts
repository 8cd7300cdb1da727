// The last line of defence. A page can change between the check and the input, so the input itself is watched,
// and swallowed if it is about to land on anything but its target.

import { accessibleName } from '../dom/accessible-name.js';
import { contains, elementAt, focusedElement, isRendered } from '../dom/dom.js';
import { takesText } from '../dom/roles.js';
import { describeCover, facesOf, isPartOf } from '../snapshot/geometry.js';
import { noteTransientText } from '../watch/transient-changes.js';
import { isPicture, lacksPicture } from './pictures.js';

const POINTER_EVENTS = [
  'pointerdown',
  'mousedown',
  'pointerup',
  'mouseup',
  'click',
  'auxclick',
  'dblclick',
  'contextmenu',
];
const KEY_EVENTS = ['keydown', 'keypress', 'beforeinput'];
/** An interceptor that the server never collects must not go on swallowing a person's input. */
const LIFETIME_MS = 10_000;

export interface HitTargetReport {
  /** `waiting`: no input reached this frame. `swallowed`: it was about to land elsewhere, and did nothing. */
  state: 'waiting' | 'landed' | 'swallowed';
  landedOn?: string;
  /** The pointer has been seen over the target. */
  isHovered?: boolean;
}

interface Interceptor extends HitTargetReport {
  kind: 'pointer' | 'keys';
  element: Element;
  name: string;
  /** The target's ARIA states before the input. */
  states: string;
  expiresAt: number;
  /** Where the element was when the press took the focus out of a field. */
  boxAtBlur?: DOMRect;
}

let intercept: Interceptor | undefined;
const lostPictures = new WeakSet<Element>();

/** Whether a press missed the element because it had no size, for want of its picture. */
export function hasLostPicture(element: Element): boolean {
  return lostPictures.has(element);
}

function isOnTarget({ element }: Interceptor, event: MouseEvent): boolean {
  const faces = facesOf(element);
  if (event.composedPath().some((node) => faces.includes(node as Element))) return true;
  const hit = elementAt(event.clientX, event.clientY);
  return hit !== undefined && isPartOf(element, faces, hit);
}

/** A tooltip often takes over an icon's `title`, or adds its words, as the pointer arrives. */
function hasKeptName({ element, name }: Interceptor): boolean {
  const now = accessibleName(element);
  return now === name || !now || now.startsWith(`${name} `) || now.endsWith(` ${name}`);
}

function statesOf({ ariaChecked, ariaPressed, ariaSelected, ariaExpanded }: Element): string {
  return [ariaChecked, ariaPressed, ariaSelected, ariaExpanded].join();
}

/** Leaving a field often shows a message or redraws the form, between press and release. No click comes of that. */
function hasSlipped(armed: Interceptor, release: MouseEvent): boolean {
  const { element, boxAtBlur } = armed;
  // These controls act on the press itself.
  if (!boxAtBlur || element.matches('[aria-haspopup], [role=option], [role=combobox]') || takesText(element))
    return false;
  if (statesOf(element) !== armed.states) return false;
  if (!element.isConnected) return element.matches('button, input');
  const { x, y } = element.getBoundingClientRect();
  return isRendered(element) && (x !== boxAtBlur.x || y !== boxAtBlur.y) && !isOnTarget(armed, release);
}

/** Under the pointer, a control may swap its picture for one that has not loaded, and flicker between no size and its own. */
function hasMissedPicture(armed: Interceptor, event: MouseEvent): boolean {
  const { element } = armed;
  if (event.composedPath().includes(element) || !isPicture(element)) return false;
  return lacksPicture(element) || isOnTarget(armed, event);
}

function onLeave({ target }: Event): void {
  if (intercept?.kind !== 'pointer' || intercept.state !== 'landed' || !(target instanceof Element)) return;
  if (target !== intercept.element && intercept.element.isConnected)
    intercept.boxAtBlur ??= intercept.element.getBoundingClientRect();
}

function checkEvent(armed: Interceptor, event: Event): void {
  if (armed.kind === 'keys') {
    const focused = focusedElement();
    // Some pages swap a field for a richer one at the first key.
    const isTarget =
      focused && (contains(armed.element, focused) || (!armed.element.isConnected && takesText(focused)));
    armed.state = isTarget && armed.state !== 'swallowed' ? 'landed' : 'swallowed';
    if (!isTarget) armed.landedOn ??= focused && describeCover(focused);
  } else if (armed.state === 'waiting' && event instanceof MouseEvent) {
    const isTarget = isOnTarget(armed, event) && hasKeptName(armed);
    armed.state = isTarget ? 'landed' : 'swallowed';
    if (!isTarget && event.target instanceof Element) armed.landedOn = describeCover(event.target);
  } else if (event.type === 'pointerup' && hasSlipped(armed, event as MouseEvent)) {
    armed.state = 'swallowed';
  }
}

function onInput(event: Event): void {
  if (!intercept || !event.isTrusted || performance.now() > intercept.expiresAt) return;
  if (event.type === 'pointermove') {
    if (intercept.kind === 'pointer' && intercept.state === 'waiting')
      intercept.isHovered ||= isOnTarget(intercept, event as MouseEvent);
    return;
  }
  if (KEY_EVENTS.includes(event.type) !== (intercept.kind === 'keys')) return;
  checkEvent(intercept, event);
  if (/^pointer(?:down|up)$/.test(event.type) && hasMissedPicture(intercept, event as MouseEvent)) {
    lostPictures.add(intercept.element);
    intercept.state = 'swallowed';
  }
  if (intercept.state !== 'swallowed') return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** The browser refuses to send a form with an invalid field, and says nothing if that field is hidden. */
function onInvalid({ target }: Event): void {
  const field = target as HTMLInputElement;
  if (!isRendered(field))
    noteTransientText(`${accessibleName(field) || field.name} (a hidden field): ${field.validationMessage}`);
}

/** Called before the page's scripts run, to be first in line, and again later since `document.open` drops listeners. */
export function listenForInput(): void {
  for (const type of [...POINTER_EVENTS, ...KEY_EVENTS, 'pointermove']) window.addEventListener(type, onInput, true);
  for (const type of ['change', 'blur']) window.addEventListener(type, onLeave, true);
  window.addEventListener('invalid', onInvalid, true);
}

export function armInterceptor(kind: Interceptor['kind'], element: Element): void {
  listenForInput();
  intercept = {
    kind,
    element,
    name: accessibleName(element),
    states: statesOf(element),
    state: 'waiting',
    expiresAt: performance.now() + LIFETIME_MS,
  };
}

export function isHovered(): boolean {
  return intercept?.isHovered ?? false;
}

export function collectHitTarget(): HitTargetReport {
  const { state = 'waiting', landedOn, isHovered } = intercept ?? {};
  intercept = undefined;
  return { state, landedOn, isHovered };
}
