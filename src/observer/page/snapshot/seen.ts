// Whether a person can see one element, for the checks that ask if it is there.
import { closest, parentOf } from '../dom/dom.js';
import { declaredRole } from '../dom/roles.js';
import { boxesOf, facesOf } from './geometry.js';
import { isTransparent } from './inherited.js';
import { isBlind, isInSight, sightWithin, UNLIMITED } from './sight.js';

/** A control may be transparent until the pointer is on it, and a field may be drawn by its label. */
export function isSeen(element: Element): boolean {
  if (!declaredRole(element) && closest(element, (at) => isTransparent(at, getComputedStyle(at)))) return false;
  return facesOf(element).some((face) => {
    // The box that holds a fixed dialog or an image that has not loaded may have no size of its own.
    const boxes = boxesOf(face);
    const isScaledAway = !boxes.length && (face as HTMLElement).offsetHeight > 0 && face.clientWidth > 0;
    if (!boxes.length) return !isScaledAway && !isBlind(sightWithin(parentOf(face)));
    return boxes.some((box) => isInSight(box, sightWithin(face)));
  });
}

/** Whether no scrolling shows the element. Nothing cuts off a fixed box, but it does not scroll into view either. */
export function isOutOfReach(element: Element): boolean {
  const { bottom, right } = element.getBoundingClientRect();
  const isFarOff = bottom < -innerHeight || right < -innerWidth;
  return !isSeen(element) || (isFarOff && sightWithin(element) === UNLIMITED);
}
