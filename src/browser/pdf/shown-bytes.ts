// Gets the bytes of a PDF that a frame shows, without a request. Asking the server again could repeat a POST, use up a
// one-time link, or bring another document than the one on show. CDP's own copy of the response is only the HTML that
// wraps the viewer.
import type { CdpSession } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import { LIMITS } from '../../core/limits.js';
import { poll } from '../../core/poll.js';
import type { FrameDocument } from '../frames/frame-document.js';
import type { Tab } from '../tab.js';
import { BROKEN, ENCRYPTED, TOO_LARGE } from './pdf-text.js';

const VIEWER_URL = 'chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/';
/** How long a browser gets to open its viewer's frame, before it is taken to have another kind of viewer. */
const VIEWER_MS = 8_000;

/** The bytes in blocks, or why there are none. */
export type ShownBytes = { base64: string[] } | { doubt: string };

type Answer = string[] | 'loading' | 'locked' | 'failed' | 'large' | 'unknown';

/** What we use of the element in Chrome's viewer. None of it is a public API, so any part may be missing. */
interface Viewer extends Element {
  loadState_?: string;
  showPasswordDialog_?: boolean;
  pluginController_?: {
    getSaveDataBlock?(
      type: string,
      offset: number,
      size: number,
    ): Promise<{ dataToSave: ArrayBuffer; totalFileSize: number }>;
  };
}

// These three functions are sent to the browser as source text, so they use nothing from outside themselves.

function toBase64(bytes: Blob | ArrayBuffer): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).replace(/^[^,]*,?/, ''));
    reader.onerror = reject;
    reader.readAsDataURL(new Blob([bytes]));
  });
}

async function askViewer(encode: typeof toBase64, maxBytes: number): Promise<Answer> {
  const viewer = document.querySelector<Viewer>('pdf-viewer');
  if (!viewer?.shadowRoot) return 'loading';
  if (viewer.showPasswordDialog_) return 'locked';
  if (viewer.loadState_ === 'loading' || viewer.loadState_ === 'failed') return viewer.loadState_;
  const original = Reflect.get(chrome, 'pdfViewerPrivate')?.SaveRequestType?.ORIGINAL;
  const controller = viewer.pluginController_;
  if (!original || !controller?.getSaveDataBlock) return 'unknown';
  // The viewer chooses the size of the first block, and wants that size for every other block but the last.
  const { dataToSave: first, totalFileSize: total } = await controller.getSaveDataBlock(original, 0, 0);
  if (total > maxBytes) return 'large';
  const blocks = [await encode(first)];
  for (let at = first.byteLength; at < total; at += first.byteLength) {
    const { dataToSave } = await controller.getSaveDataBlock(original, at, Math.min(first.byteLength, total - at));
    blocks.push(await encode(dataToSave));
  }
  return blocks;
}

/** This kind of fetch never reaches the network. A POST removes its address from the cache, so it finds nothing. */
async function askCache(encode: typeof toBase64, maxBytes: number): Promise<Answer> {
  const response = await fetch(location.href, { cache: 'only-if-cached', mode: 'same-origin' });
  const bytes = await response.blob();
  return !response.ok ? 'unknown' : bytes.size > maxBytes ? 'large' : [await encode(bytes)];
}

/** Without a `uniqueContextId`, it asks the session's top frame. */
async function answerOf(
  cdp: CdpSession,
  ask: typeof askViewer,
  deadline: Deadline,
  uniqueContextId?: string,
): Promise<Answer> {
  const expression = `(${ask})(${toBase64}, ${LIMITS.pdfBytes})`;
  const params = { expression, uniqueContextId, awaitPromise: true, returnByValue: true };
  const { result, exceptionDetails } = await cdp.send('Runtime.evaluate', params, deadline);
  return exceptionDetails ? 'unknown' : result.value;
}

function fromViewer(tab: Tab, document: FrameDocument, deadline: Deadline): Promise<Answer> {
  const opening = deadline.within(VIEWER_MS);
  const look = async (): Promise<Answer> => {
    if (document.isGone) return 'unknown';
    const viewer = tab.frames.all().find(({ parent, url }) => parent === document.frame && url.startsWith(VIEWER_URL));
    if (!viewer || viewer.cdp === document.cdp) return opening.isOver ? 'unknown' : 'loading';
    // A question fails if it comes as the viewer's document arrives.
    return answerOf(viewer.cdp, askViewer, deadline).catch(() => 'loading');
  };
  return poll(look, {
    deadline,
    timeoutMs: deadline.remainingMs,
    until: (answer) => answer !== 'loading',
    nextChange: (limit) => tab.activity.next(limit).then(() => false),
  });
}

const DOUBTS: Record<Extract<Answer, string>, string> = {
  loading: 'did not finish loading',
  locked: ENCRYPTED,
  failed: BROKEN,
  large: TOO_LARGE,
  unknown: 'cannot be had from this browser’s viewer without asking the server again (download it, and read that)',
};

export async function shownBytes(tab: Tab, document: FrameDocument, deadline: Deadline): Promise<ShownBytes> {
  let answer = await fromViewer(tab, document, deadline);
  if (answer === 'unknown')
    answer = await answerOf(document.cdp, askCache, deadline, document.context.uniqueId).catch(
      () => 'unknown' as const,
    );
  return typeof answer === 'string' ? { doubt: DOUBTS[answer] } : { base64: answer };
}
