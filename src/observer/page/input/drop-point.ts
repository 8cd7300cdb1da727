// Where to let go of an item that is being dragged.

import type { Box, Point } from '../../page-protocol.js';
import { closest, contains, matches, parentOf } from '../dom/dom.js';
import { elementOf, findElement } from '../dom/registry.js';
import { centreOf, intersect, viewport } from '../snapshot/geometry.js';

const LIST_ITEM = 'li, tr, [role=listitem], [role=row], [role=option], [role=treeitem], [role=tab]';
const EDGE_PX = 2;

/** An item as it was picked up. */
export interface Grip {
  id: number;
  point: Point;
  /** From the item's middle to the pointer. */
  offset: Point;
  width: number;
  height: number;
}

function isDrawn(element: Element): boolean {
  const { backgroundColor, borderBottomWidth, outlineStyle } = getComputedStyle(element);
  return backgroundColor !== 'rgba(0, 0, 0, 0)' || borderBottomWidth !== '0px' || outlineStyle !== 'none';
}

/** The box that is drawn around an element which is only its caption. */
function drawnBoxOf(element: Element): Element {
  const words = element.textContent?.trim();
  const box = closest(element, (at) => at.textContent?.trim() !== words || isDrawn(at));
  return box && box !== document.body && box.textContent?.trim() === words ? box : element;
}

export function gripOn(id: number, point: Point): Grip {
  const box = drawnBoxOf(elementOf(id)).getBoundingClientRect();
  const centre = centreOf(box);
  return { id, point, offset: { x: point.x - centre.x, y: point.y - centre.y }, width: box.width, height: box.height };
}

/** A larger neighbour in a list is passed, and not entered. */
function holds(place: Element, item: Element | undefined, { width, height }: Grip): boolean {
  const box = place.getBoundingClientRect();
  if (box.width <= width || box.height <= height) return false;
  if (!item || contains(place, item)) return true;
  const isInFlow = !/absolute|fixed/.test(getComputedStyle(place).position);
  return !matches(place, LIST_ITEM) && !(isInFlow && parentOf(place) === parentOf(item));
}

function keepInside({ x, y }: Point, { left, top, right, bottom }: Box): Point {
  const within = (at: number, low: number, high: number): number =>
    Math.max(low + EDGE_PX, Math.min(high - EDGE_PX, at));
  return { x: within(x, left, right), y: within(y, top, bottom) };
}

/** A list moves an item past its neighbour only once the pointer is past the middle. A straight drag stays straight. */
function pointPast(box: Box, from: Point): Point {
  const centre = centreOf(box);
  const past = (start: number, middle: number, size: number): number =>
    middle + Math.sign(middle - start) * Math.min(size / 4, 12);
  if (from.x >= box.left && from.x <= box.right) return { x: from.x, y: past(from.y, centre.y, box.bottom - box.top) };
  const isLevel = from.y >= box.top && from.y <= box.bottom;
  return { x: past(from.x, centre.x, box.right - box.left), y: isLevel ? from.y : centre.y };
}

/** Where to let go over an element. `grip` is absent if the item is in another frame, or either is in a child frame. */
export function dropPoint(id: number, grip?: Grip, scrolls: boolean = true): Point {
  const element = elementOf(id);
  if (scrolls && !intersect(element.getBoundingClientRect(), viewport()))
    element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const shown = (each: Element): Box =>
    intersect(each.getBoundingClientRect(), viewport()) ?? (scrolls ? viewport() : each.getBoundingClientRect());
  if (!grip) return centreOf(shown(element));
  const place = drawnBoxOf(element);
  const item = findElement(grip.id);
  if (!holds(place, item && drawnBoxOf(item), grip))
    return keepInside(pointPast(shown(element), grip.point), shown(element));
  const { x, y } = centreOf(shown(place));
  return keepInside({ x: x + grip.offset.x, y: y + grip.offset.y }, shown(place));
}
