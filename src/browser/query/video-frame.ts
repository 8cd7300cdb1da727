// One picture of a tab that is in use, for a video. A screenshot would resize the page's view under the run's input.
import type { Protocol } from 'devtools-protocol';
import type { Deadline } from '../../core/deadline.js';
import { MASK } from '../../core/sensitive.js';
import type { ExposureLog, LogStart } from '../../observer/page/snapshot/exposure-log.js';
import type { Box } from '../../observer/page-protocol.js';
import type { FrameDocument } from '../frames/frame-document.js';
import type { Tab } from '../tab.js';
import { type FrameAnswer, type FrameQuery, walkFrames } from './frame-walk.js';
import { asShareOf, liftBoxes } from './screenshot.js';

const SCREENCAST = { format: 'jpeg', quality: 80, maxWidth: 1_920, maxHeight: 1_920 } as const;
/** A letter may reach past its box, and JPEG smears an edge into the pixels beside it. */
const MARGIN = 4;

export interface VideoFrame {
  /** A JPEG picture. */
  base64: string;
  /** In CSS pixels. */
  width: number;
  height: number;
}

type LoggedPart = FrameAnswer<ExposureLog | undefined>;

async function pictureAfter({ cdp }: Tab, time: number, deadline: Deadline): Promise<string> {
  let stop = (): void => {};
  const picture = new Promise<string>((resolve) => {
    stop = cdp.on('Page.screencastFrame', ({ data, metadata, sessionId }: Protocol.Page.ScreencastFrameEvent) => {
      if ((metadata.timestamp ?? 0) * 1_000 >= time) resolve(data);
      else cdp.post('Page.screencastFrameAck', { sessionId });
    });
  });
  try {
    await cdp.send('Page.startScreencast', SCREENCAST, deadline);
    return await deadline.race(picture, 'taking a picture');
  } finally {
    stop();
    cdp.post('Page.stopScreencast');
  }
}

/** The boxes to paint over in a document and below it, by the document whose coordinates they have. */
function hiddenIn(part: LoggedPart, log: ExposureLog, parts: LoggedPart[]): { document: FrameDocument; box: Box }[] {
  const { document, path } = part;
  const own = log.spots.filter(({ text }) => text.includes(MASK) || text.includes('{{secret:'));
  const below = log.frames.flatMap(({ id, box, hasMoved }) => {
    const child = parts.find(
      (other) =>
        other.document.frame.parent === document.frame &&
        other.path.length > path.length &&
        other.path.at(-1)?.id === id,
    );
    const hidden = child?.answer?.isWhole && hiddenIn(child, child.answer, parts);
    // A frame is painted over as a whole if what it showed is not known, or where.
    return hidden && !(hidden.length && hasMoved) ? hidden : [{ document, box }];
  });
  return [...own.map(({ box }) => ({ document, box })), ...below];
}

/** Gives nothing unless it is known where the picture shows something private. Throws if the page goes away. */
export async function takeVideoFrame(tab: Tab, deadline: Deadline): Promise<VideoFrame | undefined> {
  const question: FrameQuery<LogStart> = {
    ask: (document, _, limit) => document.call(limit, 'beginExposureLog', !tab.options.secrets.isEmpty),
    framesIn: ({ frames }) => frames,
  };
  const main = await tab.document(deadline);
  const begun = (await walkFrames(tab, main, question, deadline)).parts;
  const data = await pictureAfter(tab, Math.max(...begun.map(({ answer }) => answer.at)), deadline);
  const parts = await Promise.all(
    begun.map(async (part) => ({
      ...part,
      answer: await part.document.call(deadline, 'endExposureLog').catch(() => undefined),
    })),
  );
  const [top] = parts;
  if (!top?.answer?.isWhole) return undefined;
  const { screen } = top.answer;
  const lifted = hiddenIn(top, top.answer, parts).map(({ document, box }) => liftBoxes(tab, document, [box], deadline));
  const shares = (await Promise.all(lifted))
    .flat()
    .map(({ left, top, right, bottom }) =>
      asShareOf(screen, { left: left - MARGIN, top: top - MARGIN, right: right + MARGIN, bottom: bottom + MARGIN }),
    );
  const { base64 } = shares.length
    ? await main.call(deadline, 'blankOut', data, 'image/jpeg', shares)
    : { base64: data };
  return { base64, width: screen.right - screen.left, height: screen.bottom - screen.top };
}
