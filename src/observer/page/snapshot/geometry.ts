// Where an element is drawn, and at which point a press would land on it.

import { quote } from '../../../core/text.js';
import { Grade } from '../../grades.js';
import { gradeLabel } from '../../matcher.js';
import type { Box, Point } from '../../page-protocol.js';
import { accessibleName, containerName, labelsOf, visibleText } from '../dom/accessible-name.js';
import { closest, contains, elementAt, forEachChild, isRendered, matches, parentOf } from '../dom/dom.js';
import { declaredRole, isDialog } from '../dom/roles.js';
import { listens } from './clickable.js';

/** Where to try within a box, as shares of its width and height. */
const SPOTS = [
  [0.5, 0.5],
  [0.25, 0.5],
  [0.75, 0.5],
  [0.06, 0.5],
  [0.94, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.04, 0.1],
  [0.96, 0.9],
] as const;
const MOST_BOXES = 6;
const MOST_TEXTS = 30;
const OUTLINE_POINTS = 12;
const FIELD = 'input:not([type=hidden]), select, textarea, [role=combobox], [role=slider]';

export function viewport(): Box {
  return { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
}

export function intersect(a: Box, b: Box): Box | undefined {
  const [left, right] = [Math.max(a.left, b.left), Math.min(a.right, b.right)];
  const [top, bottom] = [Math.max(a.top, b.top), Math.min(a.bottom, b.bottom)];
  return right - left >= 1 && bottom - top >= 1 ? { left, top, right, bottom } : undefined;
}

export function centreOf({ left, top, right, bottom }: Box): Point {
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

/** The small box that a widget draws around its one real field. */
export function wrapperOf(field: Element): Element | undefined {
  if (!field.matches(FIELD) || field.matches('[type=submit], [type=button], [type=image], [type=reset]'))
    return undefined;
  let wrapper: Element | undefined;
  let at = parentOf(field);
  for (let depth = 0; at && depth < 4 && at !== document.body && at.localName !== 'form'; depth++, at = parentOf(at)) {
    const others = [...at.querySelectorAll(FIELD)].filter(
      (other) => !contains(other, field) && other.getAttribute('aria-hidden') !== 'true',
    );
    if (others.length || at.getBoundingClientRect().height > Math.max(90, field.clientHeight + 40)) break;
    wrapper = at;
  }
  return wrapper;
}

function isVisuallyHidden(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  const { clip, clipPath } = getComputedStyle(element);
  return width < 5 || height < 5 || clip !== 'auto' || /^inset\((?:50|100)%\)$/.test(clipPath);
}

/** What a person points at to use the element: itself, its labels, or the box that is drawn for it. */
export function facesOf(element: Element): Element[] {
  if (!element.matches(FIELD)) return [element];
  const labels = labelsOf(element).filter(isRendered);
  if (isRendered(element) && !isVisuallyHidden(element)) return [element, ...labels];
  const drawn = closest(parentOf(element), (at) => !isVisuallyHidden(at));
  const wrapper = wrapperOf(element);
  const standIn = drawn && wrapper && contains(wrapper, drawn) ? [drawn] : [];
  return element.matches('[type=checkbox], [type=radio], [type=file]')
    ? [...labels, ...standIn, element]
    : [...standIn, element, ...labels];
}

export function imageOf(area: HTMLAreaElement): Element | undefined {
  const name = CSS.escape(area.closest('map')?.name ?? '');
  return (area.getRootNode() as ParentNode).querySelector(`img[usemap="#${name}"]`) ?? undefined;
}

function boxOfArea(area: HTMLAreaElement): DOMRect[] {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image || area.shape === 'default') return image ? [image] : [];
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  const [x = 0, y = 0, radius = 0] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const [xs, ys] = [corners.filter((_, index) => index % 2 === 0), corners.filter((_, index) => index % 2)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top)];
}

/** An empty link is often stretched over its card by a pseudo-element. */
function stretchedBox(element: Element): DOMRect[] {
  const isStretched = ['::before', '::after'].some(
    (pseudo) => getComputedStyle(element, pseudo).position === 'absolute',
  );
  const card = isStretched && (element as HTMLElement).offsetParent;
  return card ? [card.getBoundingClientRect()] : [];
}

export function boxesOfText(text: Node): DOMRect[] {
  const range = new Range();
  range.selectNode(text);
  return [...range.getClientRects()];
}

/** A level or upright line has a flat box, which leaves out the width of its stroke. */
function boxOfStroke(shape: SVGGeometryElement): DOMRect[] {
  const { stroke, strokeWidth } = getComputedStyle(shape);
  const { x, y, width, height } = shape.getBoundingClientRect();
  const painted = Number.parseFloat(strokeWidth);
  if (stroke === 'none' || !painted || width + height < 1) return [];
  const { a = 1, b = 0 } = shape.getScreenCTM() ?? {};
  const thickness = Math.max(1, painted * Math.hypot(a, b));
  return [new DOMRect(x - thickness / 2, y - thickness / 2, width + thickness, height + thickness)];
}

/** The element's boxes, one for each line if it wraps. An element with no box of its own gives its content's boxes. */
export function boxesOf(element: Element): DOMRect[] {
  const hasArea = ({ width, height }: DOMRect): boolean => width >= 1 && height >= 1;
  if (element instanceof HTMLAreaElement) return boxOfArea(element).filter(hasArea);
  const own = [...element.getClientRects()].filter(hasArea);
  if (own.length) return own;
  if (element instanceof SVGGeometryElement) return boxOfStroke(element);
  const content: DOMRect[] = [];
  forEachChild(element, (child) => {
    if (content.length > MOST_BOXES) return;
    if (child instanceof Element) content.push(...boxesOf(child));
    else content.push(...boxesOfText(child).filter(hasArea));
  });
  return content.length ? content : stretchedBox(element);
}

/** The part of `view` in which the element's scrolling and clipping ancestors let it show. */
export function clipOf(element: Element, view: Box): Box | undefined {
  let clip: Box | undefined = view;
  let position = getComputedStyle(element).position;
  for (let at = parentOf(element); clip && at && at !== document.body && position !== 'fixed'; at = parentOf(at)) {
    const style = getComputedStyle(at);
    if (position === 'absolute' && style.position === 'static' && style.transform === 'none') continue;
    if (style.overflow !== 'visible' && !/inline$|contents/.test(style.display))
      clip = intersect(clip, at.getBoundingClientRect());
    position = style.position;
  }
  return clip;
}

/** A filled box with its own words and listener, such as "Sign in to comment", is not part of the field under it. */
function isBarrier(hit: Element): boolean {
  const isFilled = getComputedStyle(hit).backgroundColor !== 'rgba(0, 0, 0, 0)';
  return isFilled && hit.localName === 'div' && listens(hit) && /\p{L}+ \p{L}/u.test(hit.textContent ?? '');
}

/** Whether a press on `hit` is a press on the element, and not on another control within it. */
export function isPartOf(element: Element, faces: Element[], hit: Element): boolean {
  const holder = closest(hit, (at) => at === element || faces.includes(at) || declaredRole(at) !== undefined);
  if (holder && (holder === element || faces.includes(holder))) return true;
  if (holder && contains(element, holder)) {
    // A cell or option is often filled by one link or checkbox of the same name.
    return element.matches('[role=combobox], [role=listbox]') || accessibleName(holder) === accessibleName(element);
  }
  if (holder && !contains(holder, element)) return false;
  // Floating labels, placeholders and drawn checkmarks lie over their own field.
  const wrapper = wrapperOf(element);
  return (
    wrapper !== undefined &&
    contains(wrapper, hit) &&
    !contains(hit, element) &&
    !isBarrier(hit) &&
    getComputedStyle(hit).position !== 'fixed'
  );
}

/** A ring, a line or a thin slice fills little of its box, so points along its outline are hit-tested instead. */
function pointOnOutline(element: SVGElement): Point | undefined {
  const shape =
    element instanceof SVGGeometryElement
      ? element
      : element.querySelector<SVGGeometryElement>('path, circle, line, polyline, polygon');
  const matrix = shape?.getScreenCTM();
  if (!shape || !matrix) return undefined;
  for (let step = 0.5; step < OUTLINE_POINTS; step++) {
    const edge = shape.getPointAtLength((shape.getTotalLength() * step) / OUTLINE_POINTS).matrixTransform(matrix);
    const near = [0, 3, -3].map((inset) => ({ x: edge.x + inset, y: edge.y + inset }));
    const point = near.find(({ x, y }) => elementAt(x, y) === shape);
    if (point) return point;
  }
  return undefined;
}

export type HitTest = { kind: 'clear'; point: Point } | { kind: 'covered'; cover: Element } | { kind: 'offscreen' };

/** Finds a point in `view` at which the pointer would land on the element. `tries` bounds the spots per box. */
export function hitTest(element: Element, view: Box, tries: number = SPOTS.length): HitTest {
  const faces = facesOf(element);
  let cover: Element | undefined;
  for (const face of faces) {
    for (const box of boxesOf(face).slice(0, MOST_BOXES)) {
      let shown = intersect(box, view);
      for (let spot = 0; shown && spot < tries; spot++) {
        const [across, down] = SPOTS[spot] ?? SPOTS[0];
        const point = {
          x: shown.left + (shown.right - shown.left) * across,
          y: shown.top + (shown.bottom - shown.top) * down,
        };
        const hit = elementAt(point.x, point.y);
        if (hit && isPartOf(element, faces, hit)) return { kind: 'clear', point };
        // Ancestors are measured only after a miss, which is rare.
        if (spot === 0) {
          const clip = clipOf(face, view);
          shown = clip && intersect(box, clip);
        }
        if (shown) cover ??= hit;
      }
    }
  }
  const point = cover && element instanceof SVGElement && pointOnOutline(element);
  if (point) return { kind: 'clear', point };
  return cover ? { kind: 'covered', cover } : { kind: 'offscreen' };
}

/**
 * A point on the element's own words. The middle of a row or a tab may be an icon that does something else, or empty
 * space that does nothing.
 */
export function pointOnWords(element: Element, line?: string): Point | undefined {
  if (matches(element, `${FIELD}, [role=listbox], [contenteditable]`)) return undefined;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const merits = new Map<Node, number>();
  while (walker.nextNode() && merits.size < MOST_TEXTS) {
    const text = walker.currentNode;
    const letters = text.nodeValue?.match(/[\p{L}\p{N}]/gu)?.length ?? 0;
    const handler = closest(text.parentElement ?? undefined, (at) => at === element || listens(at));
    if (letters)
      merits.set(
        text,
        Math.min(letters, 99) +
          (line && gradeLabel(line, text.nodeValue ?? '') >= Grade.lead ? 400 : 0) +
          (handler === element ? 200 : 0) +
          (text.parentNode === element ? 100 : 0),
      );
  }
  for (const [text] of [...merits].sort((a, b) => b[1] - a[1]).slice(0, 3)) {
    const [box] = boxesOfText(text);
    const point = box && box.width > 2 && centreOf(box);
    const hit = point ? elementAt(point.x, point.y) : undefined;
    if (point && hit && isPartOf(element, [element], hit)) return point;
  }
  return undefined;
}

/** The layer that a covering element belongs to. */
export function layerOf(cover: Element): Element {
  return closest(cover, (at) => isDialog(at) || /fixed|sticky/.test(getComputedStyle(at).position)) ?? cover;
}

export function layerName(layer: Element): string {
  const heading = layer.querySelector('h1, h2, h3, h4, [role=heading]');
  return containerName(layer) || visibleText(heading ?? layer) || (layer.getAttribute('title') ?? '');
}

export function describeCover(cover: Element): string {
  const layer = layerOf(cover);
  const modal = document.querySelector(':modal');
  const name =
    layer === document.documentElement || layer === document.body ? modal && layerName(modal) : layerName(layer);
  return name ? quote(name, 300) : `an element with no text (${layer.localName})`;
}
