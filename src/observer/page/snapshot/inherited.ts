// The state that a scan passes down from an element to its children, such as being inert or collapsed.

import type { Role } from '../../model.js';
import { matches } from '../dom/dom.js';
import type { Control, TextBlock } from '../dom/items.js';
import { editContextOf, takesText } from '../dom/roles.js';
import { editorAround } from '../input/kinds/proxy.js';
import { flowsInSeenRow, type Layout, type Sight, sightInside, UNLIMITED } from './sight.js';

/** Elements whose children are never drawn as page content. */
export const OPAQUE = new Set([
  'input',
  'select',
  'textarea',
  'iframe',
  'frame',
  'video',
  'audio',
  'canvas',
  'img',
  'object',
]);
const FAINTEST_OPACITY = 0.01;
const WIDEST_CARET_PX = 4;
/** Roles whose content is made of other controls. */
const COMPOSITE = new Set<Role>(['listbox', 'scroller', 'gridcell', 'treeitem']);

/** What an element takes from its ancestors. */
export interface Inherited {
  cursor: string;
  owner: TextBlock['owner'];
  level: number;
  /** Inside a control, where only an element with a declared role counts as another control. */
  inControl: boolean;
  /** The parent handles presses for a list of similar children. */
  isDelegated: boolean;
  isInert: boolean;
  isTransparent: boolean;
  /** Inside a box of no size that cuts off its content; `all` when that holds for absolute content too. */
  collapsed: false | 'flow' | 'all';
  /** Inside a fixed box that waits outside the viewport, where no scrolling reaches it. */
  isParked: boolean;
  /** An ancestor's attributes changed, so the cached scan of this subtree cannot be reused. */
  isStale: boolean;
  sight: Sight;
  isInSeenRow: boolean;
  /** The control that text here gives a name to, with the sight around it. */
  named?: { element: Element; sight: Sight };
}

export const PAGE: Inherited = {
  cursor: 'auto',
  owner: 'page',
  level: 0,
  inControl: false,
  isDelegated: false,
  isInert: false,
  isTransparent: false,
  collapsed: false,
  isParked: false,
  isStale: false,
  sight: UNLIMITED,
  isInSeenRow: false,
};

/** What holds for the element itself, given its own style. */
export function inherit(element: Element, style: CSSStyleDeclaration, layout: Layout, outer: Inherited): Inherited {
  const { position, cutsOverflow } = layout;
  const cursor = style.cursor;
  const isInert = outer.isInert || element.hasAttribute('inert');
  const transparent = outer.isTransparent || isTransparent(element, style);
  const sight = sightInside(element, style, layout, outer.sight);
  const isInSeenRow = flowsInSeenRow(element, style, layout, sight, outer.isInSeenRow && sight === outer.sight);
  let collapsed = outer.collapsed;
  if (collapsed && (position === 'fixed' || (position === 'absolute' && collapsed === 'flow'))) collapsed = false;
  // A drawer's handle may stick out into the viewport, so each descendant of a parked box is measured too.
  const isParked = (position === 'fixed' || outer.isParked) && isOutsideViewport(element, outer.isParked);
  if (position !== 'static' && isScaledToNothing(element, style)) collapsed = 'all';
  if (cutsOverflow && style.overflowY !== 'visible' && element !== document.body && !OPAQUE.has(element.localName)) {
    const { width, height } = element.getBoundingClientRect();
    // An editor's field may have no size of its own, since its text is drawn beside it.
    if ((width === 0 || height === 0) && !editContextOf(element) && !holdsEditorField(element, width))
      collapsed = position === 'static' && collapsed !== 'all' ? 'flow' : 'all';
  }
  const isSame =
    cursor === outer.cursor &&
    isInert === outer.isInert &&
    transparent === outer.isTransparent &&
    sight === outer.sight &&
    isInSeenRow === outer.isInSeenRow &&
    isParked === outer.isParked &&
    collapsed === outer.collapsed;
  return isSame
    ? outer
    : { ...outer, cursor, isInert, isTransparent: transparent, isParked, collapsed, sight, isInSeenRow };
}

/** Whether the box is the speck at an editor's caret that hides the editor's text area. A folded panel is wider. */
function holdsEditorField({ firstElementChild: field, childElementCount }: Element, width: number): boolean {
  if (!(field instanceof HTMLTextAreaElement) || childElementCount > 1) return false;
  return width > 0 && width <= WIDEST_CARET_PX && editorAround(field) !== undefined;
}

export function isTransparent(element: Element, style: CSSStyleDeclaration): boolean {
  return Number(style.opacity) <= FAINTEST_OPACITY && !isAboutToShow(element);
}

function isMoving(element: Element): boolean {
  return element.getAnimations().some((animation) => animation.playState === 'running');
}

/** Whether the element is a header that slid away as the page scrolled down, and that comes back at the top. */
export function isRetractedHeader(element: Element): boolean {
  const HEADER = 'header, nav, [role=banner]';
  if (scrollY === 0 || element.getBoundingClientRect().bottom > 0 || element.clientWidth < innerWidth / 2) return false;
  return matches(element, HEADER) || element.querySelector(HEADER) !== null;
}

function isOutsideViewport(element: Element, isInParked: boolean): boolean {
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  if (!width || !height) return isInParked;
  if (isRetractedHeader(element)) return false;
  const isOutside = right <= 0 || bottom <= 0 || left >= innerWidth || top >= innerHeight;
  // Under a transformed ancestor, a fixed box scrolls like any other. Editors keep their real field out of sight.
  return (
    isOutside && (isInParked || (!(element as HTMLElement).offsetParent && !isMoving(element) && !takesText(element)))
  );
}

function isScaledToNothing(element: Element, { transform, scale }: CSSStyleDeclaration): boolean {
  const isFlat = /^matrix\((?:0, 0,|[^,]+, [^,]+, 0, 0,)/.test(transform) || /(?:^| )0(?: |$)/.test(scale);
  return isFlat && !OPAQUE.has(element.localName) && !isMoving(element);
}

/** Whether a transparent element is fading in, or waits below the viewport to be revealed by scrolling. */
function isAboutToShow(element: Element): boolean {
  if (isMoving(element)) return true;
  return element.getBoundingClientRect().top > innerHeight && getComputedStyle(element).position !== 'fixed';
}

/** What holds for the element's content. */
export function inside(
  element: Element,
  tag: string,
  control: Control | undefined,
  here: Inherited,
  outer: Inherited,
  isDelegated: boolean,
): Inherited {
  const isLabel = tag === 'label' && (element as HTMLLabelElement).control !== null;
  const isLeaf = isLabel || (control !== undefined && !COMPOSITE.has(control.role));
  const isHeading = /^h[1-6]$/.test(tag) || element.getAttribute('role') === 'heading';
  if (!isLeaf && !isHeading && !control && isDelegated === here.isDelegated) return here;
  const showsOwnText =
    control?.role === 'link' || control?.role === 'gridcell' || control?.role === 'treeitem' || isLabel;
  const named = isLabel ? (element as HTMLLabelElement).control : isLeaf && control?.role !== 'textbox' && element;
  return {
    ...here,
    isDelegated,
    inControl: here.inControl || isLeaf,
    named: named ? { element: named, sight: outer.sight } : here.named,
    owner: showsOwnText ? 'link' : isLeaf && control?.role !== 'textbox' ? 'control' : here.owner,
    level: isHeading ? Number(element.getAttribute('aria-level') ?? tag[1]) || 2 : here.level,
  };
}
