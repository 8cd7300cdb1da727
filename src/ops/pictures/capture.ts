// A picture of what an op or a check names, taken while the page is held still.
import type { FrameDocument } from '../../browser/frames/frame-document.js';
import { walkFrames } from '../../browser/query/frame-walk.js';
import { boxInView, type ScreenshotRequest } from '../../browser/query/screenshot.js';
import type { Tab } from '../../browser/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import type { Hold, PictureApi } from '../../observer/picture-protocol.js';
import type { Host } from '../host.js';
import type { ResolvedTarget } from '../op-context.js';
import type { Shots } from './shots.js';

type Held = Awaited<ReturnType<PictureApi['holdStill']>>;

export function requireShots({ files }: Host): Shots {
  if (files) return files.shots;
  throw new Failure('blocked_by_policy', 'files cannot be saved from here', 'Take the screenshot through the server');
}

/** Runs `work` with the caret hidden in every frame, and the animations held if asked. It gets the number held. */
export async function whileStill<T>(
  tab: Tab,
  hold: Hold,
  deadline: Deadline,
  work: (animations: number) => Promise<T>,
): Promise<T> {
  const documents = new Set<FrameDocument>();
  const ask = async (document: FrameDocument, _: unknown, limit: Deadline): Promise<Held> => {
    await document.extend(PICTURE_SCRIPT, limit);
    documents.add(document);
    return document.call(limit, 'holdStill', hold);
  };
  try {
    const { parts } = await tab.withDocument(deadline, (main) =>
      walkFrames(tab, main, { ask, framesIn: ({ frames }) => frames }, deadline),
    );
    return await work(parts.reduce((sum, { answer }) => sum + answer.animations, 0));
  } finally {
    for (const document of documents) document.postWithNext('letGo');
  }
}

/** An element is scrolled into view. */
export async function areaOf(
  tab: Tab,
  target: ResolvedTarget | undefined,
  isFull: boolean | undefined,
  deadline: Deadline,
): Promise<ScreenshotRequest['area']> {
  return target ? boxInView(tab, target, deadline) : isFull ? 'page' : undefined;
}
