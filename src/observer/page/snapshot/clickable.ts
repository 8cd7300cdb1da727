// Signs that a person can use an element although its markup does not say so.

import { containerName, isAriaLabelOfField } from '../dom/accessible-name.js';
import { isRendered, isTrue, matches, squeeze } from '../dom/dom.js';
import { hasPressListener } from '../watch/hook-link.js';
import type { Inherited } from './inherited.js';

const PRESS_CURSOR = /^(?:pointer|grab|move|zoom-in|\w+-resize)$/;
const FIELD = 'input:not([type=hidden]), select, textarea, [role=combobox]';
const LISTENING_MARKUP =
  '[onclick], [ondblclick], [onmousedown], [onmouseup], [onpointerdown], [data-action], [data-toggle], [data-dismiss], video[controls]';

function hasLikeChildren(element: Element): boolean {
  const first = element.firstElementChild;
  if (!first || element.childElementCount < 2) return false;
  if (first.localName === 'li' || first.localName === 'tr') return true;
  const className = first.classList[0];
  const isLike = (child: Element): boolean => child.localName === first.localName && child.classList[0] === className;
  return (
    element.childElementCount > 2 &&
    (className !== undefined || first.attributes.length > 0) &&
    [...element.children].every(isLike)
  );
}

/** A checkbox, radio or file input that is not drawn, and is operated through this label. */
export function hiddenInputOf(label: HTMLLabelElement): HTMLInputElement | undefined {
  const input = label.control;
  const isOperable = input instanceof HTMLInputElement && /^(?:checkbox|radio|file)$/.test(input.type);
  return isOperable && !isRendered(input) ? input : undefined;
}

export function areasOf(image: Element): Element[] {
  const name = image.getAttribute('usemap')?.slice(1);
  return name
    ? [...(image.getRootNode() as ParentNode).querySelectorAll(`map[name="${CSS.escape(name)}"] area[href]`)]
    : [];
}

/** What an image or a progress bar tells a person who sees it. */
export function pictureWords(element: Element, tag: string): string | undefined {
  if (tag === 'progress' || tag === 'meter') {
    const { value, max } = element as HTMLProgressElement;
    return element.hasAttribute('value') ? `${tag} ${value}/${max}` : undefined;
  }
  if (tag === 'img') return squeeze(element.getAttribute('alt') ?? '');
  const role = element.getAttribute('role');
  const now = role === 'progressbar' && element.getAttribute('aria-valuenow');
  if (now) return `progress ${now}/${element.getAttribute('aria-valuemax') ?? 100}`;
  return role === 'img' ? containerName(element) : undefined;
}

export function isScroller(element: Element, style: CSSStyleDeclaration = getComputedStyle(element)): boolean {
  if (!/auto|scroll/.test(style.overflow) || element === document.documentElement) return false;
  // The body's overflow belongs to the viewport unless the root has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflow === 'visible') return false;
  const scrollsDown = style.overflowY !== 'hidden' && element.scrollHeight > element.clientHeight + 4;
  return scrollsDown || (style.overflowX !== 'hidden' && element.scrollWidth > element.clientWidth + 4);
}

/** A widget's label listens for presses only to pass the focus on, as a native label does. */
function labelsField(element: Element): boolean {
  const next = element.nextElementSibling ?? element.parentElement?.nextElementSibling;
  if (element.localName === 'label' && next?.querySelector(FIELD)) return true;
  return isAriaLabelOfField(element);
}

/** A list item with a folded list of links, which CSS shows while the pointer is on it. */
export function holdsHiddenMenu(item: Element): boolean {
  const last = item.lastElementChild;
  return item.localName === 'li' && last?.querySelector('a[href]') != null && !isRendered(last);
}

/** Whether the element handles presses for its children, which are then the things to press. */
export function isDelegating(element: Element, tag: string, sign: PressSign): boolean {
  if (tag === 'table' || tag === 'tbody') return true;
  // A row that holds only day numbers is a week of a calendar, whose cells are the things to press.
  if (tag === 'tr') return [...element.children].every((cell) => /^\s*\d{0,2}\s*$/.test(cell.textContent ?? ''));
  return (sign === 'listener' || tag === 'ul' || tag === 'ol') && hasLikeChildren(element);
}

export function listens(element: Element): boolean {
  return hasPressListener(element) || matches(element, LISTENING_MARKUP);
}

export type PressSign = 'cursor' | 'listener' | 'delegated' | 'focus' | 'menu';

/** Why an element with no role may be something to press. */
export function pressSign(element: Element, tag: string, here: Inherited, outer: Inherited): PressSign | undefined {
  if (here.inControl || tag === 'body' || tag === 'html' || tag === 'iframe' || tag === 'slot') return undefined;
  if (tag === 'label' && (element as HTMLLabelElement).control) return undefined;
  if (here.cursor !== outer.cursor && PRESS_CURSOR.test(here.cursor)) return 'cursor';
  if (hasPressListener(element)) return labelsField(element) ? undefined : 'listener';
  if (outer.isDelegated) return tag === 'thead' || labelsField(element) ? undefined : 'delegated';
  if (tag === 'li' && holdsHiddenMenu(element)) return 'menu';
  if (!element.hasAttributes()) return undefined;
  if (matches(element, LISTENING_MARKUP)) return 'listener';
  if (isTrue(element, 'draggable')) return 'cursor';
  const isTabStop = Number.parseInt(element.getAttribute('tabindex') ?? '', 10) >= 0;
  const isContainer = /^(?:tabpanel|region|dialog|document|main|group|application)$/.test(
    element.getAttribute('role') ?? '',
  );
  return (isTabStop && !isContainer && !/^(?:pre|p|h[1-6])$/.test(tag)) || element.hasAttribute('aria-haspopup')
    ? 'focus'
    : undefined;
}
