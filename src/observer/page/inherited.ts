import type { Role } from '../model.js';
import type { Control, TextBlock } from './items.js';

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
/** Roles whose content is made of other controls. */
const COMPOSITE = new Set<Role>(['listbox', 'scroller', 'gridcell', 'treeitem']);

/** What an element takes from those around it. */
export interface Inherited {
  cursor: string;
  owner: TextBlock['owner'];
  level: number;
  /** Inside a control, where only a control of its own kind is another one. */
  inControl: boolean;
  /** Its parent handles presses for a list of like children. */
  isDelegated: boolean;
  isInert: boolean;
  isTransparent: boolean;
  /** Inside a box of no size that cuts off its content; `all` when that holds for absolute content too. */
  collapsed: false | 'flow' | 'all';
  /** An ancestor's attributes changed, so nothing remembered holds. */
  isStale: boolean;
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
  isStale: false,
};

/** What holds for the element itself, given its own style. */
export function inherit(element: Element, style: CSSStyleDeclaration, display: string, outer: Inherited): Inherited {
  const cursor = style.cursor;
  const isInert = outer.isInert || element.hasAttribute('inert');
  const isTransparent = outer.isTransparent || (style.opacity === '0' && !isAboutToShow(element));
  let collapsed = outer.collapsed;
  if (collapsed && (style.position === 'fixed' || (style.position === 'absolute' && collapsed === 'flow')))
    collapsed = false;
  const canClip = display !== 'inline' && display !== 'contents' && !display.startsWith('table');
  if (canClip && style.overflowY !== 'visible' && element !== document.body && !OPAQUE.has(element.localName)) {
    const { width, height } = element.getBoundingClientRect();
    if (width === 0 || height === 0) collapsed = style.position === 'static' && collapsed !== 'all' ? 'flow' : 'all';
  }
  const isSame =
    cursor === outer.cursor &&
    isInert === outer.isInert &&
    isTransparent === outer.isTransparent &&
    collapsed === outer.collapsed;
  return isSame ? outer : { ...outer, cursor, isInert, isTransparent, collapsed };
}

/** It is fading in, or waits below the fold to be revealed by scrolling. */
function isAboutToShow(element: Element): boolean {
  if (element.getAnimations().some((animation) => animation.playState === 'running')) return true;
  return element.getBoundingClientRect().top > innerHeight && getComputedStyle(element).position !== 'fixed';
}

/** What holds for the element's content. */
export function inside(
  element: Element,
  tag: string,
  control: Control | undefined,
  here: Inherited,
  isDelegated: boolean,
): Inherited {
  const isLabel = tag === 'label' && (element as HTMLLabelElement).control !== null;
  const isLeaf = isLabel || (control !== undefined && !COMPOSITE.has(control.role));
  const isHeading = /^h[1-6]$/.test(tag) || element.getAttribute('role') === 'heading';
  if (!isLeaf && !isHeading && !control && isDelegated === here.isDelegated) return here;
  const showsOwnText =
    control?.role === 'link' || control?.role === 'gridcell' || control?.role === 'treeitem' || isLabel;
  return {
    ...here,
    isDelegated,
    inControl: here.inControl || isLeaf,
    owner: showsOwnText ? 'link' : isLeaf && control?.role !== 'textbox' ? 'control' : here.owner,
    level: isHeading ? Number(element.getAttribute('aria-level') ?? tag[1]) || 2 : here.level,
  };
}
