// Pictures of a tab, with sensitive fields and echoes of secrets painted over before they leave this file.

import type { Protocol } from 'devtools-protocol';
import type { Deadline } from '../../core/deadline.js';
import { MASK } from '../../core/sensitive.js';
import type { Exposure } from '../../observer/page/snapshot/diagnostics.js';
import type { Box } from '../../observer/page-protocol.js';
import type { FrameDocument } from '../frames/frame-document.js';
import type { Tab } from '../tab.js';
import { type FrameQuery, liftToTop, walkFrames } from './frame-walk.js';

/** Image formats end at 65,535 pixels, and a browser runs out of memory well before that. */
const LONGEST_CAPTURE = 30_000;

export interface Screenshot {
  base64: string;
  /** What it shows, in the coordinates of the tab's viewport. */
  area: Box;
  /** The page goes on below what could be captured. */
  isCut: boolean;
  /** What the screen shows, in the same coordinates. */
  screen: Box;
  /** The picture's pixels for one CSS pixel. */
  zoom: number;
  /** How far a phone has zoomed in or out on the page. */
  pageScale: number;
}

export interface ScreenshotRequest {
  format: 'jpeg' | 'png';
  /** In the coordinates of the tab's viewport. Defaults to the viewport. */
  area?: Box | 'page';
  /** In pixels of the image. */
  longestSide?: number;
}

/** A frame's boxes, in the coordinates of the tab's viewport. */
export async function liftBoxes(tab: Tab, document: FrameDocument, boxes: Box[], deadline: Deadline): Promise<Box[]> {
  const corners = boxes.flatMap(({ left, top, right, bottom }) =>
    [left, right].flatMap((x) => [top, bottom].map((y) => ({ x, y }))),
  );
  const lifted = await liftToTop(tab, document, corners, deadline);
  return boxes.map((_, index) => {
    const own = lifted.slice(index * 4, index * 4 + 4);
    const [xs, ys] = [own.map(({ x }) => x), own.map(({ y }) => y)];
    return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
  });
}

/** Scrolls an element into view, and gives its box in the coordinates of the tab's viewport. */
export async function boxInView(
  tab: Tab,
  { document, id }: { document: FrameDocument; id: number },
  deadline: Deadline,
): Promise<Box | undefined> {
  const box = await document.call(deadline, 'boxOf', id);
  // A scroll reaches the frames around it a frame later.
  if (document.frame.parent) await document.call(deadline, 'nextFrame');
  return (await liftBoxes(tab, document, [box], deadline))[0];
}

/** Where the page shows something that no reply may. A password field draws only dots. */
export async function privateBoxes(
  tab: Tab,
  isWholePage: boolean,
  deadline: Deadline,
): Promise<{ box: Box; isLegible: boolean }[]> {
  const question: FrameQuery<Exposure> = {
    ask: (document, _, limit) => document.call(limit, 'exposure', !tab.options.secrets.isEmpty, isWholePage),
    framesIn: ({ frames }) => frames,
  };
  const { parts } = await tab.withDocument(deadline, (main) => walkFrames(tab, main, question, deadline));
  const found = parts.map(async ({ document, answer }) => {
    const spots = answer.spots.filter(({ text }) => text.includes(MASK) || text.includes('{{secret:'));
    const boxes = await liftBoxes(
      tab,
      document,
      spots.map(({ box }) => box),
      deadline,
    );
    return boxes.map((box, index) => ({ box, isLegible: !spots[index]?.isPassword }));
  });
  return (await Promise.all(found)).flat();
}

export function asShareOf(area: Box, { left, top, right, bottom }: Box): Box {
  const [width, height] = [area.right - area.left, area.bottom - area.top];
  return {
    left: (left - area.left) / width,
    top: (top - area.top) / height,
    right: (right - area.left) / width,
    bottom: (bottom - area.top) / height,
  };
}

/** The tab's top document, with the script for pictures in it. */
export async function pictureDocument(tab: Tab, deadline: Deadline): Promise<FrameDocument> {
  const document = await tab.document(deadline);
  await document.extend(PICTURE_SCRIPT, deadline);
  return document;
}

async function capture(
  tab: Tab,
  params: Protocol.Page.CaptureScreenshotRequest,
  deadline: Deadline,
): Promise<{ data: string; hidden: { box: Box }[] }> {
  const isBeyond = params.captureBeyondViewport === true;
  // For such a picture the browser drops the scrollbar for good, and the page would move after it was measured.
  const moving = isBeyond && !tab.devtools.emulation.settings.screen?.isMobile;
  const document = moving ? await pictureDocument(tab, deadline) : undefined;
  try {
    document?.postWithNext('hideScrollbar', true);
    const hidden = await privateBoxes(tab, isBeyond, deadline);
    const { data } = await tab.interruptible(tab.cdp.send('Page.captureScreenshot', params, deadline));
    // What is inside a scroller may still have moved.
    if (isBeyond && hidden.length) hidden.push(...(await privateBoxes(tab, true, deadline)));
    return { data, hidden };
  } finally {
    document?.postWithNext('hideScrollbar', false);
  }
}

export async function takeScreenshot(
  tab: Tab,
  { format, area: wanted, longestSide }: ScreenshotRequest,
  deadline: Deadline,
): Promise<Screenshot> {
  const metrics = await tab.interruptible(tab.cdp.send('Page.getLayoutMetrics', undefined, deadline));
  const { pageX, pageY, clientWidth, clientHeight } = metrics.cssLayoutViewport;
  const page = {
    left: -pageX,
    top: -pageY,
    right: metrics.cssContentSize.width - pageX,
    bottom: metrics.cssContentSize.height - pageY,
  };
  // A phone widens the layout viewport to hold a page that overflows, and shows only the visual viewport within it.
  const { offsetX, offsetY, clientWidth: screenWidth, clientHeight: screenHeight } = metrics.cssVisualViewport;
  const pageScale = metrics.cssVisualViewport.scale;
  const screen = { left: offsetX, top: offsetY, right: offsetX + screenWidth, bottom: offsetY + screenHeight };
  const whole = wanted === 'page' ? page : (wanted ?? screen);
  const density =
    tab.devtools.emulation.settings.screen?.scale || metrics.contentSize.width / metrics.cssContentSize.width;
  const [width, height] = [whole.right - whole.left, whole.bottom - whole.top].map((side) =>
    Math.max(1, Math.min(side, LONGEST_CAPTURE / density / pageScale)),
  ) as [number, number];
  const area = { left: whole.left, top: whole.top, right: whole.left + width, bottom: whole.top + height };
  const longest = Math.max(width, height) * density * pageScale;
  const scale = pageScale * (longestSide && longest > longestSide ? (longestSide - 1) / longest : 1);
  const isBeyond = area.top < 0 || area.left < 0 || area.bottom > clientHeight + 1 || area.right > clientWidth + 1;

  const clip = { x: area.left + pageX, y: area.top + pageY, width, height, scale };
  const { data, hidden } = await capture(tab, { format, clip, captureBeyondViewport: isBeyond }, deadline);
  const shares = hidden.map(({ box }) => asShareOf(area, box));
  const { base64 } = shares.length
    ? await (await tab.document(deadline)).call(deadline, 'blankOut', data, `image/${format}`, shares)
    : { base64: data };
  return { base64, area, isCut: area.bottom < whole.bottom - 1, screen, zoom: density * scale, pageScale };
}
