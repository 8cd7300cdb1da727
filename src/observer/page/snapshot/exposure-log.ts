// A video's picture is taken while the page runs, so what it must hide is noted before every paint around that moment.
import type { Box, ChildFrame } from '../../page-protocol.js';
import { clearAncestorCache } from '../dom/ancestor-cache.js';
import { atMost } from '../watch/waiting.js';
import { type Exposure, spotsOf } from './diagnostics.js';
import { describeFrame } from './frames.js';
import { walkPage } from './walk.js';

/** By then a picture that was painted before the log began has left the screen. */
const PAINTS_BEFORE_PICTURE = 3;
const LONGEST_WAIT_MS = 1_000;
/** A log that the server never ends stops by itself. */
const LONGEST_LOG_MS = 10_000;
const WIDEST_SCROLLBAR = 30;

export interface LogStart {
  /** The page's wall clock. No earlier picture is covered by the log. */
  at: number;
  frames: ChildFrame[];
}

export interface ExposureLog {
  /** Each box holds every place that its text has had. */
  spots: Exposure['spots'];
  frames: { id: number; box: Box; hasMoved: boolean }[];
  /** What a picture of the tab shows, in the coordinates of the viewport. */
  screen: Box;
  /** False if the screen may have shown something that the log knows nothing of. */
  isWhole: boolean;
}

let current: { end(): ExposureLog } | undefined;

function around(a: Box, b: Box = a): Box {
  const [left, top] = [Math.min(a.left, b.left), Math.min(a.top, b.top)];
  return { left, top, right: Math.max(a.right, b.right), bottom: Math.max(a.bottom, b.bottom) };
}

/** A new resize observer reports after the frame's animation callbacks and layout, as the last script before paint. */
function beforeNextPaint(work: () => void): void {
  requestAnimationFrame(() => {
    const observer = new ResizeObserver(() => {
      observer.disconnect();
      work();
    });
    observer.observe(document.documentElement);
  });
}

/** Until its first paint a page shows the one before it, and a view transition shows a picture of an earlier state. */
function showsEarlierState(): boolean {
  const isUnpainted = window === window.top && !performance.getEntriesByType('paint').length;
  const transition = ':active-view-transition';
  return isUnpainted || (CSS.supports(`selector(${transition})`) && document.documentElement.matches(transition));
}

function screenBox(): Box {
  const { offsetLeft: left, offsetTop: top, width, height } = visualViewport as VisualViewport;
  // A picture includes the scrollbars. A phone shows only a part of a page that overflows.
  const side = (shown: number, whole: number): number => (whole - shown < WIDEST_SCROLLBAR ? whole : shown);
  return { left, top, right: left + side(width, innerWidth), bottom: top + side(height, innerHeight) };
}

/** Resolves once every picture from now on is covered by the log. */
export async function beginExposureLog(hasSecrets: boolean): Promise<LogStart> {
  current?.end();
  const spots = new Map<string, Exposure['spots'][number]>();
  const frames = new Map<number, ExposureLog['frames'][number]>();
  const [screen, endsAt] = [screenBox(), performance.now() + LONGEST_LOG_MS];
  let [paints, isWhole, isEnded] = [0, true, false];
  let children: ChildFrame[] = [];
  let onReady = (): void => {};

  const note = (): void => {
    clearAncestorCache();
    // A scan would count as the run's own look at the page, and change what it takes for news.
    const { items } = walkPage(false);
    const counts = new Map<string, number>();
    for (const { text, box } of spotsOf(items, hasSecrets, false)) {
      const count = counts.get(text) ?? 0;
      counts.set(text, count + 1);
      spots.set(`${count} ${text}`, { text, box: around(box, spots.get(`${count} ${text}`)?.box) });
    }
    children = items.flatMap((item) => {
      const frame = item.kind === 'frame' ? describeFrame(item) : undefined;
      if (!frame?.view) return [];
      const [box, known] = [around(item.element.getBoundingClientRect()), frames.get(frame.id)];
      const hasMoved = known !== undefined && (known.hasMoved || JSON.stringify(known.box) !== JSON.stringify(box));
      frames.set(frame.id, { id: frame.id, box: around(box, known?.box), hasMoved });
      return frame;
    });
    if (showsEarlierState() || JSON.stringify(screenBox()) !== JSON.stringify(screen)) isWhole = false;
  };
  const onPaint = (): void => {
    if (isEnded || performance.now() > endsAt) return;
    try {
      note();
    } catch {
      isWhole = false;
    }
    if (++paints === PAINTS_BEFORE_PICTURE) onReady();
    beforeNextPaint(onPaint);
  };
  current = {
    end: () => {
      [isEnded, current] = [true, undefined];
      isWhole &&= performance.now() <= endsAt;
      return { spots: [...spots.values()], frames: [...frames.values()], screen, isWhole };
    },
  };
  beforeNextPaint(onPaint);
  const ready = new Promise<void>((resolve) => {
    onReady = resolve;
  });
  if (!(await atMost(LONGEST_WAIT_MS, ready))) isWhole = false;
  return { at: Date.now(), frames: children };
}

export function endExposureLog(): ExposureLog | undefined {
  return current?.end();
}
