// Where files can go when the element that was named is no file input.

import { closest, contains, elementAt, parentOf } from '../dom/dom.js';
import { elementOf, idOf } from '../dom/registry.js';
import { centreOf } from '../snapshot/geometry.js';
import { scrollIntoReach } from './actionability.js';

const FILE_INPUT = 'input[type=file]:enabled';

/**
 * What a person would press or drop on in place of the element: the clear file input that lies over it, or the zone in
 * which it is hidden for the keyboard's sake.
 */
export function uploadSpotFor(id: number): number | undefined {
  const element = elementOf(id);
  const hider = [element, parentOf(element)].find((at) => at?.clientHeight === 1 && at.clientWidth === 1);
  const zone = hider && parentOf(hider);
  if (zone && zone !== document.body) return idOf(zone);
  const { found } = scrollIntoReach(element, {});
  const { x, y } = centreOf(element.getBoundingClientRect());
  const hit = found.kind === 'covered' ? found.cover : elementAt(x, y);
  if (hit?.matches(FILE_INPUT) && Number(getComputedStyle(hit).opacity) < 0.1) return idOf(hit);
  const under = hit && zoneUnder(element, hit);
  return under && idOf(under);
}

/** The zone on which a caption is drawn. It holds the only file input of the box that the two share. */
function zoneUnder(caption: Element, hit: Element): Element | undefined {
  if (getComputedStyle(caption).pointerEvents !== 'none') return undefined;
  const zone = closest(hit, (at) => at.querySelector(FILE_INPUT) !== null);
  const box = closest(zone, (at) => contains(at, caption));
  const isShared = box && box !== zone && box !== document.body && box.querySelectorAll(FILE_INPUT).length === 1;
  return isShared ? zone : undefined;
}

/** Who took a drag's event: a part of the page around the pointer, the page as a whole, or nobody. */
export type Taker = 'zone' | 'page' | 'none';

let watched: { stop: AbortController; event?: Event; isZones: boolean } | undefined;

/** Many pages cancel every drop so that a stray file does not replace them. They do that from the body upwards. */
export function watchDrag(id: number, type: 'dragover' | 'drop'): void {
  watched?.stop.abort();
  const watch: typeof watched = { stop: new AbortController(), isZones: true };
  watched = watch;
  const { signal } = watch.stop;
  const noteEvent = (event: Event): void => {
    Object.assign(watch, { event, isZones: true });
  };
  const noteLeaving = ({ defaultPrevented }: Event): void => {
    watch.isZones = defaultPrevented;
  };
  window.addEventListener(type, noteEvent, { capture: true, signal });
  closest(elementOf(id), (at) => parentOf(at) === document.body)?.addEventListener(type, noteLeaving, { signal });
}

export function dragTaker(): Taker {
  watched?.stop.abort();
  return !watched?.event?.defaultPrevented ? 'none' : watched.isZones ? 'zone' : 'page';
}
