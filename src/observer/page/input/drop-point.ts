// Where to let go of an item that is being dragged.

import type { Box, Point } from '../../page-protocol.js';
import { closest, contains, elementAt, matches, parentOf } from '../dom/dom.js';
import { elementOf, findElement } from '../dom/registry.js';
import { centreOf, intersect, viewport } from '../snapshot/geometry.js';

const LIST_ITEM = 'li, tr, [role=listitem], [role=row], [role=option], [role=treeitem], [role=tab]';
const EDGE_PX = 2;
/** A place this many times the item's size is an area, and not a target to be hit in its middle. */
const ROOM_IN_ITEMS = 3;
const SHARES = [-0.3, -0.2, -0.1, 0, 0.1, 0.2, 0.3];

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

/** Whether something small has been placed at the point, as a node is on a diagram. Cards in a column's flow are not. */
function isTaken(place: Element, item: Element | undefined, { x, y }: Point): boolean {
  const hit = elementAt(x, y);
  if (!hit || hit === place || !contains(place, hit) || (item && contains(item, hit))) return false;
  const areaOf = (each: Element): number => each.getBoundingClientRect().width * each.getBoundingClientRect().height;
  const isPlaced = (at: Element): boolean =>
    (at instanceof SVGGraphicsElement || getComputedStyle(at).position === 'absolute') &&
    areaOf(at) < areaOf(place) / 4;
  return closest(hit, (at) => at === place || isPlaced(at)) !== place && !closest(hit, (at) => matches(at, LIST_ITEM));
}

/** The middle of an area, or the nearest spot to it where the item would lie on nothing else. */
function freeSpot(place: Element, view: Box, item: Element | undefined, { width, height }: Grip): Point {
  const centre = centreOf(view);
  const [across, down] = [view.right - view.left, view.bottom - view.top];
  if (across < width * ROOM_IN_ITEMS || down < height * ROOM_IN_ITEMS) return centre;
  const spots = SHARES.flatMap((x) => SHARES.map((y) => ({ x: centre.x + x * across, y: centre.y + y * down })));
  const distanceOf = ({ x, y }: Point): number => Math.hypot(x - centre.x, y - centre.y);
  const isFree = ({ x, y }: Point): boolean =>
    [-0.5, 0, 0.5].every((dx) =>
      [-0.5, 0, 0.5].every((dy) => !isTaken(place, item, { x: x + dx * width, y: y + dy * height })),
    );
  return spots.sort((a, b) => distanceOf(a) - distanceOf(b)).find(isFree) ?? centre;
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
  const { x, y } = freeSpot(place, shown(place), item, grip);
  return keepInside({ x: x + grip.offset.x, y: y + grip.offset.y }, shown(place));
}
