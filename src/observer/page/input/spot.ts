// What lies at a point that the caller gives in pixels.
import { Failure } from '../../../core/failure.js';
import type { Point } from '../../page-protocol.js';
import { closest, contains, elementAt } from '../dom/dom.js';
import { elementOf, idOf } from '../dom/registry.js';
import { declaredRole } from '../dom/roles.js';
import { pointInFrame } from '../snapshot/frames.js';
import { describeCover } from '../snapshot/geometry.js';
import { scanAround } from '../snapshot/scan.js';
import { nextFrame } from '../watch/waiting.js';
import { armInterceptor } from './hit-target.js';
import { outlastViewTransition } from './moving.js';
import { beginInput } from './settle.js';

export interface Spot {
  /** The control that a press there would work, or else the element that is drawn there. */
  id: number;
  /** If that element is a frame, the point in the frame's own viewport. */
  inFrame?: Point;
  /** That frame is an `object` or `embed`, which may hold a picture or a PDF in place of a page. */
  isObject?: boolean;
  isCanvas: boolean;
  /** The point from that element's top left corner, unless it lies on a label beside it. */
  offset?: Point;
}

/** A drawing is often a stack of canvases of one size, of which only the top one takes the pointer. */
function isLayerOf(hit: Element, element: Element): boolean {
  const [one, other] = [hit.getBoundingClientRect(), element.getBoundingClientRect()];
  const isSameBox = (['x', 'y', 'width', 'height'] as const).every((side) => Math.abs(one[side] - other[side]) < 2);
  return isSameBox && hit.localName === 'canvas';
}

/** The point of this frame's viewport at `offset` from the element's top left corner, scrolled into view. */
export async function pointWithin(id: number, offset: Point, mayScroll: boolean): Promise<Point | null> {
  const element = elementOf(id);
  const { width, height } = element.getBoundingClientRect();
  if (offset.x > width || offset.y > height) {
    const cause = `${offset.x},${offset.y} is outside the element, which is ${Math.round(width)} by ${Math.round(height)} pixels`;
    throw new Failure('invalid_request', cause, 'Give x and y from its top left corner');
  }
  await outlastViewTransition();
  const locate = (): Point => {
    const { x, y } = element.getBoundingClientRect();
    return { x: x + Math.min(offset.x, width - 1), y: y + Math.min(offset.y, height - 1) };
  };
  const hitThere = (): Element | undefined => elementAt(locate().x, locate().y);
  const isOwn = (hit: Element | undefined): boolean => !!hit && (contains(element, hit) || isLayerOf(hit, element));
  if (isOwn(hitThere())) return locate();
  if (!mayScroll) return null;
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  // The point of an element that is larger than its scroller may still be out of view.
  for (let at = element.parentElement; at && !isOwn(hitThere()); at = at.parentElement) {
    const box =
      at === document.documentElement ? new DOMRect(0, 0, innerWidth, innerHeight) : at.getBoundingClientRect();
    const { x, y } = locate();
    at.scrollBy({ left: x - box.x - box.width / 2, top: y - box.y - box.height / 2, behavior: 'instant' });
  }
  await nextFrame();
  const hit = hitThere();
  if (isOwn(hit)) return locate();
  throw hit
    ? new Failure(
        'occluded',
        `that point is covered by ${describeCover(hit)}`,
        'Close or answer what covers it, then try again',
      )
    : new Failure('hidden', 'that point cannot be scrolled into view', 'Open the panel that holds it');
}

export function spotAt(point: Point): Spot {
  const hit = elementAt(point.x, point.y);
  if (!hit) {
    const cause = `${point.x},${point.y} is outside the viewport, which is ${innerWidth} by ${innerHeight} pixels`;
    throw new Failure('invalid_request', cause, 'Scroll first, or name an element to measure from');
  }
  if (hit.matches('iframe, frame, object, embed'))
    return {
      id: idOf(hit),
      inFrame: pointInFrame(hit, point),
      isCanvas: false,
      isObject: hit.matches('object, embed'),
    };
  const listed = new Set(scanAround(hit).controls.flatMap(({ element, role }) => (role === 'scroller' ? [] : element)));
  const isControl = (at: Element): boolean => listed.has(at) || declaredRole(at) !== undefined;
  const holder = closest(hit, (at) => isControl(at) || at instanceof HTMLLabelElement);
  const control = (holder instanceof HTMLLabelElement && !listed.has(holder) && holder.control) || holder;
  const { left, top, width, height } = (control ?? hit).getBoundingClientRect();
  const [x, y] = [Math.round(point.x - left), Math.round(point.y - top)];
  const offset = x >= 0 && y >= 0 && x <= width && y <= height ? { x, y } : undefined;
  return { id: idOf(control ?? hit), isCanvas: hit.localName === 'canvas', offset };
}

/** Watches the press that follows, which must land on the element. */
export function expectPress(id: number): void {
  beginInput();
  armInterceptor('pointer', elementOf(id));
}
