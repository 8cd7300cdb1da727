// The geometry of child frames, whose content may be offset, scaled, zoomed or rotated.
import type { ChildFrame, Point } from '../../page-protocol.js';
import { containerName } from '../dom/accessible-name.js';
import { closest, elementAt, parentOf } from '../dom/dom.js';
import type { Region } from '../dom/items.js';
import { elementOf, idOf } from '../dom/registry.js';
import { isDialog } from '../dom/roles.js';
import { centreOf, clipOf, describeCover, intersect, viewport } from './geometry.js';
import { isInFloatingWindow } from './undeclared-places.js';

/** The matrix that maps the frame's own coordinates to this document's viewport. */
function matrixOf(frame: HTMLElement): DOMMatrix {
  let linear = new DOMMatrix().scale(frame.currentCSSZoom ?? 1);
  for (let at: Element | undefined = frame; at; at = parentOf(at)) {
    const { transform, rotate, scale } = getComputedStyle(at);
    const steps = [
      rotate !== 'none' && !rotate.includes(' ') && `rotate(${rotate})`,
      scale !== 'none' && `scale(${scale.split(' ').slice(0, 2)})`,
      transform !== 'none' && transform,
    ];
    const { a, b, c, d } = new DOMMatrix(steps.filter(Boolean).join(' '));
    linear = new DOMMatrix([a, b, c, d, 0, 0]).multiply(linear);
  }
  // However a box is transformed, its centre stays the centre of its bounding rectangle.
  const centre = centreOf(frame.getBoundingClientRect());
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return new DOMMatrix()
    .translate(centre.x, centre.y)
    .multiply(linear)
    .translate(
      frame.clientLeft + Number.parseFloat(paddingLeft) - frame.offsetWidth / 2,
      frame.clientTop + Number.parseFloat(paddingTop) - frame.offsetHeight / 2,
    );
}

/** Describes a child frame. Returns undefined for a frame too small to use, such as a tracker's. */
export function describeFrame({ element, index, isUnseen }: Region): ChildFrame | undefined {
  const box = element.getBoundingClientRect();
  if (box.width < 8 || box.height < 8) return undefined;
  const clip = clipOf(element, viewport());
  const shown = clip && intersect(box, clip);
  const inward = matrixOf(element as HTMLElement).inverse();
  const corners =
    shown &&
    [shown.left, shown.right].flatMap((x) => [shown.top, shown.bottom].map((y) => inward.transformPoint({ x, y })));
  const [xs, ys] = [corners?.map(({ x }) => x) ?? [], corners?.map(({ y }) => y) ?? []];
  return {
    id: idOf(element),
    order: index,
    name: containerName(element) || (element.getAttribute('title') ?? ''),
    view: corners && { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) },
    inDialog: closest(element, isDialog) !== undefined || isInFloatingWindow(element),
    isUnseen: isUnseen || undefined,
  };
}

/** Maps a point of this document into a child frame. */
export function pointInFrame(frame: Element, point: Point): Point {
  const { x, y } = matrixOf(frame as HTMLElement)
    .inverse()
    .transformPoint(point);
  return { x, y };
}

export interface LiftedPoint extends Point {
  /** The name of whatever covers the frame at this point. */
  cover?: string;
  isOutside?: boolean;
}

/** Maps points of a child frame into this document, and tests whether anything in this document covers them. */
export function liftPoints(frameId: number, points: Point[]): LiftedPoint[] {
  const frame = elementOf(frameId) as HTMLElement;
  const matrix = matrixOf(frame);
  return points.map((point) => {
    const { x, y } = matrix.transformPoint(point);
    const hit = elementAt(x, y);
    return { x, y, isOutside: !hit || undefined, cover: hit && hit !== frame ? describeCover(hit) : undefined };
  });
}
