// Whether the page has code that the browser calls as it draws a frame. If not, a skip need not wait for one.
import { apply, type Wrapper, wrap, wrapAccessor } from './natives.js';

const FRAME_EVENT = /^(?:(?:webkit)?(?:transition|animation)|finish$|contentvisibility)/i;

let isListening = false;

export function listensToFrames(): boolean {
  return isListening;
}

export function noteFrameListener(type: unknown): void {
  isListening ||= typeof type === 'string' && FRAME_EVENT.test(type);
}

export function watchFrameListeners(): void {
  const note: Wrapper = (native, self, args) => {
    isListening = true;
    return apply(native, self, args);
  };
  for (const { prototype } of [ResizeObserver, IntersectionObserver]) wrap(prototype, 'observe', note);
  wrapAccessor(Animation.prototype, 'onfinish', 'set', note);
  for (const owner of [window, Document.prototype, HTMLElement.prototype, SVGElement.prototype])
    for (const name of ['ontransitionend', 'onanimationend']) wrapAccessor(owner, name, 'set', note);
}
