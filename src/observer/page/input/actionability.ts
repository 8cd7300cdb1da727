// Bringing an element to where the pointer can reach it.
import { Failure } from '../../../core/failure.js';
import type { Box, Point } from '../../page-protocol.js';
import { closest, contains, isRendered, parentOf } from '../dom/dom.js';
import { elementOf } from '../dom/registry.js';
import {
  boxesOf,
  describeCover,
  facesOf,
  type HitTest,
  hitTest,
  imageOf,
  pointOnWords,
  viewport,
} from '../snapshot/geometry.js';
import { isRetractedHeader } from '../snapshot/inherited.js';
import { allEnded, movementsOf } from '../watch/animations.js';
import { mutationCount } from '../watch/mutations.js';
import { atMost, nextFrame } from '../watch/waiting.js';
import { armInterceptor, hasLostPicture } from './hit-target.js';
import { LONGEST_MOVEMENT_MS, outlastCover, outlastViewTransition } from './moving.js';
import { LONGEST_PICTURE_MS } from './pictures.js';
import { beginInput, expectFrame } from './settle.js';

/** Each alignment is tried until one gets the element clear of sticky bars. */
const ALIGNMENTS: ScrollLogicalPosition[] = ['center', 'end', 'start'];
/** Menus wait a moment, to tell a pointer that rests from one that passes. */
const LONGEST_HOVER_DELAY_MS = 1_000;

export interface PointRequest {
  id: number;
  /** Scroll even if the element shows in its own frame: it does not in a frame above. */
  alignment?: number;
  /** Watch the press that follows. */
  intercept?: boolean;
  /** Words of the element that the press is meant for. */
  line?: string;
  /** Any point of the element will do, even on a control inside it, as for the wheel or a drop. */
  anyPart?: boolean;
  /** Wait until the element has stopped moving, by whatever means it is moved. */
  steady?: boolean;
  /** For an element that is parked far off the page: `find` the box that holds it, or `await` the hover's effect. */
  holder?: 'find' | 'await';
  /** Leave the page as it is, scroll position included. */
  dryRun?: boolean;
  /** The mutation count of the search that found the element. Any change since then counts as a redraw. */
  foundAt?: number;
}

export interface ClickablePoint extends Point {
  scrolled: boolean;
  /** The page changed meanwhile, as a virtual list does when it gives its rows to other items. */
  redrawn: boolean;
  /** The redrawing took the element out of reach again, so there is no point. */
  isLost?: boolean;
  /** The element is parked, and the point is on the box that holds it. */
  isOnHolder?: boolean;
}

function faceOf(element: Element): Element {
  if (element instanceof HTMLAreaElement) return imageOf(element) ?? element;
  const face = facesOf(element).find((each) => isRendered(each) && boxesOf(each).length) ?? element;
  // What has no box of its own cannot be scrolled to.
  return face.getClientRects().length
    ? face
    : (closest(face.firstElementChild ?? face, (at) => at.getClientRects().length > 0) ?? face);
}

async function comeToRest(element: Element): Promise<void> {
  const endsAt = performance.now() + LONGEST_MOVEMENT_MS;
  for (let last = ''; performance.now() < endsAt; await nextFrame()) {
    const { x, y } = element.getBoundingClientRect();
    if (last === `${x},${y}`) return;
    last = `${x},${y}`;
    await nextFrame();
  }
}

function reachFor(element: Element, anyPart: boolean | undefined): HitTest {
  const found = hitTest(element, viewport());
  if (found.kind !== 'covered' || !anyPart || !contains(element, found.cover)) return found;
  const { left, top, right, bottom } = found.cover.getBoundingClientRect();
  return { kind: 'clear', point: { x: (left + right) / 2, y: (top + bottom) / 2 } };
}

export function refusalFor(found: HitTest, element: Element): Failure {
  if (
    found.kind === 'covered' &&
    contains(found.cover, element) &&
    getComputedStyle(element).pointerEvents === 'none'
  ) {
    return new Failure('disabled', 'it takes no pointer input', 'Do what the page asks for first');
  }
  return found.kind === 'covered'
    ? new Failure(
        'occluded',
        `covered by ${describeCover(found.cover)}`,
        'Close or answer what covers it, then try again',
      )
    : new Failure('hidden', 'it cannot be scrolled into view', 'Open the menu or panel that holds it');
}

function rememberScrolling(element: Element): () => void {
  const positions = new Map<Element, ScrollToOptions>();
  for (let at = parentOf(element); at; at = parentOf(at))
    positions.set(at, { left: at.scrollLeft, top: at.scrollTop, behavior: 'instant' });
  return () => {
    for (const [at, position] of positions) at.scrollTo(position);
  };
}

/** Scrolls until the element can be reached, and puts the page back if it never can. */
export function scrollIntoReach(
  element: Element,
  { alignment, anyPart }: Pick<PointRequest, 'alignment' | 'anyPart'>,
): { found: HitTest; scrolled: boolean } {
  let found = alignment === undefined ? reachFor(element, anyPart) : undefined;
  if (found?.kind === 'clear') return { found, scrolled: false };
  const scrollBack = rememberScrolling(element);
  for (const block of ALIGNMENTS.slice(alignment ?? 0)) {
    faceOf(element).scrollIntoView({ block, inline: block === 'center' ? 'nearest' : block, behavior: 'instant' });
    const next = reachFor(element, anyPart);
    if (next.kind === 'clear') return { found: next, scrolled: true };
    if (found?.kind !== 'covered') found = next;
  }
  scrollBack();
  return { found: found ?? { kind: 'offscreen' }, scrolled: false };
}

async function recallHeader(element: Element): Promise<void> {
  if (element.getBoundingClientRect().bottom > 0) return;
  if (!closest(element, (at) => getComputedStyle(at).position === 'fixed' && isRetractedHeader(at))) return;
  scrollTo({ top: 0, behavior: 'instant' });
  await nextFrame();
  await nextFrame();
}

/** A row's actions and a menu's links are often kept far off the page until the pointer is over the row or the menu. */
function isParked(element: Element): boolean {
  const { right, bottom } = element.getBoundingClientRect();
  return right + scrollX < -innerWidth || bottom + scrollY < -innerHeight;
}

function pointOnHolder(element: Element): ClickablePoint | undefined {
  const holder = isParked(element) ? closest(element, (at) => !isParked(at) && boxesOf(at).length > 0) : undefined;
  if (!holder || holder === document.body) return undefined;
  const { found, scrolled } = scrollIntoReach(holder, { anyPart: true });
  return found.kind === 'clear' ? { ...found.point, scrolled, redrawn: false, isOnHolder: true } : undefined;
}

async function unparked(element: Element): Promise<void> {
  const endsAt = performance.now() + LONGEST_HOVER_DELAY_MS;
  while (isParked(element) && performance.now() < endsAt) await nextFrame();
}

export async function clickablePoint(request: PointRequest): Promise<ClickablePoint> {
  const element = elementOf(request.id);
  if (request.dryRun) {
    const found = reachFor(element, request.anyPart);
    const isFixed = found.kind === 'covered' && (document.querySelector(':modal, [aria-modal=true]') || scrollY === 0);
    if (found.kind === 'covered' && isFixed) throw refusalFor(found, element);
    return { x: 0, y: 0, scrolled: false, redrawn: false };
  }
  const mutationsBefore = mutationCount();
  if (request.holder === 'await') await unparked(element);
  await outlastViewTransition();
  await recallHeader(element);
  const movements = movementsOf(faceOf(element), LONGEST_MOVEMENT_MS);
  if (movements.length) await atMost(LONGEST_MOVEMENT_MS, allEnded(movements));
  // The pointer's arrival may have asked for another picture, which the element has no size without.
  if (request.steady && hasLostPicture(element)) await atMost(LONGEST_PICTURE_MS / 2, new Promise(() => {}));
  if (request.steady) await comeToRest(faceOf(element));
  beginInput();
  let { found, scrolled } = scrollIntoReach(elementOf(request.id), request);
  if (scrolled) {
    // The page answers a scroll with the next frame: bars stick, and virtual lists redraw.
    await nextFrame();
    expectFrame();
    // The element may be another item's row by now, and following it would scroll the wanted item away.
    if (
      request.intercept &&
      !request.steady &&
      mutationCount() !== mutationsBefore &&
      reachFor(element, false).kind !== 'clear'
    )
      return { x: 0, y: 0, scrolled, redrawn: true, isLost: true };
    found = scrollIntoReach(elementOf(request.id), { anyPart: request.anyPart }).found;
  }
  if (found.kind === 'covered') {
    await outlastCover(element, () => {
      const now = reachFor(element, request.anyPart);
      return now.kind === 'covered' ? now.cover : undefined;
    });
    if (reachFor(element, request.anyPart).kind === 'clear') {
      await comeToRest(faceOf(element));
      beginInput();
      found = reachFor(elementOf(request.id), request.anyPart);
    }
  }
  const onHolder = found.kind === 'offscreen' && request.holder === 'find' && pointOnHolder(element);
  if (onHolder) return onHolder;
  if (found.kind !== 'clear') throw refusalFor(found, element);
  if (request.intercept) armInterceptor('pointer', element);
  const point = (request.intercept && pointOnWords(element, request.line)) || found.point;
  return { ...point, scrolled, redrawn: mutationCount() !== (request.foundAt ?? mutationsBefore) };
}

/** The element's box in this frame's viewport, after scrolling to it. */
export function boxOf(id: number): Box {
  const face = faceOf(elementOf(id));
  face.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const { left, top, right, bottom } = face.getBoundingClientRect();
  return { left, top, right, bottom };
}

/** Differs once a drag has moved the element or changed its value. */
export function dragState(id: number): string {
  const element = elementOf(id);
  const { x, y } = element.getBoundingClientRect();
  return `${Math.round(x + scrollX)} ${Math.round(y + scrollY)} ${element instanceof HTMLInputElement ? element.valueAsNumber : ''}`;
}
