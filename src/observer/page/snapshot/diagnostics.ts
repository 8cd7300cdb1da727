// What `inspect` and screenshots need from inside the page.
import { MASK } from '../../../core/sensitive.js';
import type { Box, ChildFrame } from '../../page-protocol.js';
import type { Item } from '../dom/items.js';
import { isTextInput } from '../dom/roles.js';
import { bitmapOf, encoded } from './bitmaps.js';
import { drawnTexts } from './drawn-texts.js';
import { describeFrame } from './frames.js';
import { boxesOf, intersect, viewport } from './geometry.js';
import { scanPage } from './scan.js';
import { echoMasker, isSensitive } from './sensitive.js';

/** Layout shifts this close together, within this span, are one burst. Cumulative Layout Shift is the worst burst. */
const SHIFT_GAP_MS = 1_000;
const SHIFT_SPAN_MS = 5_000;

export interface Vitals {
  firstByteMs?: number;
  firstPaintMs?: number;
  loadMs?: number;
  largestPaint?: { ms: number; element: string };
  layoutShift: number;
  /** Durations, in the order in which they ran. */
  longTasksMs: number[];
}

/** What the browser has recorded since the page began to load. */
function recorded<Entry extends PerformanceEntry>(type: string): Entry[] {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords() as Entry[];
  observer.disconnect();
  return entries;
}

export function vitals(): Vitals {
  const [navigation] = recorded<PerformanceNavigationTiming>('navigation');
  const largest = recorded<PerformanceEntry & { element?: Element }>('largest-contentful-paint').at(-1);
  let [worst, burst, first, last] = [0, 0, 0, Number.NEGATIVE_INFINITY];
  for (const { startTime, value, hadRecentInput } of recorded<
    PerformanceEntry & { value: number; hadRecentInput: boolean }
  >('layout-shift')) {
    if (hadRecentInput) continue;
    if (startTime - last > SHIFT_GAP_MS || startTime - first > SHIFT_SPAN_MS) [burst, first] = [0, startTime];
    burst += value;
    last = startTime;
    worst = Math.max(worst, burst);
  }
  return {
    firstByteMs: navigation?.responseStart,
    firstPaintMs: recorded('paint').find(({ name }) => name === 'first-contentful-paint')?.startTime,
    loadMs: navigation?.loadEventEnd || undefined,
    largestPaint: largest && {
      ms: largest.startTime,
      element: largest.element?.localName ?? 'an element that is gone',
    },
    layoutShift: worst,
    longTasksMs: recorded('longtask').map(({ duration }) => duration),
  };
}

/** Fetches as the page would, so that the request and its redirects pass the domain lists. */
export async function fetchText(url: string): Promise<string> {
  return (await fetch(url)).text();
}

export interface Exposure {
  /** Texts and values, each with its box. The server paints over every box whose text holds a mask after redaction. */
  spots: { text: string; box: Box; isPassword?: boolean }[];
  frames: ChildFrame[];
}

/** `hasSecrets` says that the server knows of secrets that the page may show. */
export function spotsOf(items: Item[], hasSecrets: boolean, isWholePage: boolean): Exposure['spots'] {
  const mayEcho = hasSecrets || echoMasker() !== undefined;
  const spots = items.flatMap((item) => {
    const { element } = item;
    const value = item.kind === 'control' && isTextInput(element) ? element.value : '';
    const isField = value !== '' && isSensitive(element);
    const text = isField ? MASK : mayEcho && (item.kind === 'text' ? item.text : value);
    if (!text || (item.isFar && !isWholePage)) return [];
    // A run of text starts in one element and may go on in the next, so its whole block is taken.
    let holder = element;
    while (item.kind === 'text' && holder.parentElement && getComputedStyle(holder).display === 'inline')
      holder = holder.parentElement;
    return boxesOf(holder)
      .filter((box) => isWholePage || intersect(box, viewport()))
      .map(({ left, top, right, bottom }) => ({
        text,
        box: { left, top, right, bottom },
        isPassword: element.matches('[type=password]'),
      }));
  });
  const others = mayEcho ? drawnTexts().filter(({ box }) => isWholePage || intersect(box, viewport())) : [];
  return [...spots, ...others];
}

/** What a screenshot may have to hide. */
export function exposure(hasSecrets: boolean, isWholePage: boolean): Exposure {
  const { items, frames } = scanPage();
  return {
    spots: spotsOf(items, hasSecrets, isWholePage),
    frames: frames.flatMap((frame) => describeFrame(frame) ?? []),
  };
}

/** Paints over parts of an image, given as shares of its size. Nothing is added to the page. */
export async function blankOut(base64: string, type: string, boxes: Box[]): Promise<{ base64: string }> {
  const image = await bitmapOf(base64);
  const { width, height } = image;
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0);
  context.fillStyle = '#333';
  for (const { left, top, right, bottom } of boxes) {
    context.fillRect(left * width - 1, top * height - 1, (right - left) * width + 2, (bottom - top) * height + 2);
  }
  return encoded(canvas, type);
}

/** How this document was answered. `isErrorPage` says that the browser drew it, for want of another. */
export function arrival(): { status?: number; isErrorPage: boolean } {
  const [entry] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return { status: entry?.responseStatus || undefined, isErrorPage: location.protocol === 'chrome-error:' };
}
