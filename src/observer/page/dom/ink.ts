// Whether an element's own text leaves a mark.
import { closest, parentOf } from './dom.js';

const TRANSPARENT = /^rgba\(.*, 0\)$|\/ 0\)$/;

/** A document viewer draws its pages on a canvas, and lays the same words over them in transparent text. */
function liesOverCanvas(element: Element): boolean {
  const layer = (element as HTMLElement).offsetParent;
  return getComputedStyle(element).position === 'absolute' && !!layer && !!parentOf(layer)?.querySelector('canvas');
}

/** Text with a transparent colour still shows by its shadow, its outline, or a background that is cut to its shape. */
export function isColourless(element: Element, style: CSSStyleDeclaration): boolean {
  if (!TRANSPARENT.test(style.webkitTextFillColor) || element instanceof SVGElement) return false;
  if (style.textShadow !== 'none' || style.webkitTextStrokeWidth !== '0px' || liesOverCanvas(element)) return false;
  return !closest(element, (at) => getComputedStyle(at).backgroundClip.includes('text'));
}

export function hasInk(element: Element): boolean {
  const style = getComputedStyle(element);
  return style.fontSize !== '0px' && !isColourless(element, style);
}
