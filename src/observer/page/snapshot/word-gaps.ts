// Markup often has no space between two words that a margin sets apart, as in a caption and its badge.
import { closest, contains } from '../dom/dom.js';

const ENDS_IN_WORD = /[\p{L}\p{N}]$/u;
const STARTS_IN_WORD = /^[\p{L}\p{N}]/u;
const LEAST_GAP_PX = 2;

/** Whether `element`, or a box around it that does not hold `other`, keeps a distance on that side. */
function hasGap(element: Element, other: Element, side: 'marginInlineStart' | 'marginInlineEnd'): boolean {
  const isGap = (at: Element): boolean => Number.parseFloat(getComputedStyle(at)[side]) >= LEAST_GAP_PX;
  const found = closest(element, (at) => contains(at, other) || isGap(at));
  return found !== undefined && !contains(found, other);
}

/** Whether two texts that would run into one word are drawn apart. */
export function areDrawnApart(before: string, first: Element, after: string, second: Element): boolean {
  if (first === second || !STARTS_IN_WORD.test(after) || !ENDS_IN_WORD.test(before.slice(-2))) return false;
  return hasGap(first, second, 'marginInlineEnd') || hasGap(second, first, 'marginInlineStart');
}
