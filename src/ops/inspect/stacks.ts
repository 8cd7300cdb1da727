// Finds where an error was written: its stack through source maps, without the frames of libraries.
import type { ConsoleMessage, SourcePlace } from '../../browser/devtools/console-log.js';
import { findOrigin, type Origin } from '../../browser/devtools/source-maps.js';
import type { Tab } from '../../browser/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { parseUrl } from '../../safety/hosts.js';

/** How long a reply waits for source maps that nobody asked for. */
const UNASKED_MS = 3_000;
const LIBRARY = /\/node_modules\/|\/@vite\/|\/@react-refresh|\/webpack\/(?:runtime|bootstrap)/;
const LOCAL_HOST = /^(?:localhost|127\.[\d.]+|\[::1\]|.*\.(?:localhost|test|local))?$/;

function isLibrary({ url }: SourcePlace): boolean {
  return LIBRARY.test(url);
}

/**
 * Up to `most` frames of the app's own code, innermost first, or else the top frame. Empty if the top frame's script
 * cannot be read.
 */
export async function stackOf(tab: Tab, message: ConsoleMessage, most: number, deadline: Deadline): Promise<Origin[]> {
  const { stack, isEarlier } = message;
  // A page under a dialog, or one that is being left, hands over no script.
  if (isEarlier || tab.dialogs.current || tab.activity.isNavigating) return [];
  const own: Origin[] = [];
  for (const place of stack.filter((frame) => !isLibrary(frame))) {
    const origin = await findOrigin(tab, place, deadline);
    if (!origin && !own.length) return [];
    if (origin && !origin.isIgnored && !isLibrary(origin.place)) own.push(origin);
    if (own.length === most) break;
  }
  const top = !own.length && stack[0] && (await findOrigin(tab, stack[0], deadline));
  return top ? [top] : own;
}

/** Where each was written. Other people's sites log errors all the time, so those are not worth fetching a map for. */
export function originsOfErrors(
  tab: Tab,
  messages: readonly ConsoleMessage[],
  deadline: Deadline,
): Promise<(Origin | undefined)[]> {
  const limit = deadline.within(Math.min(UNASKED_MS, deadline.remainingMs / 2));
  const isLocal = LOCAL_HOST.test(parseUrl(tab.frames.main.url)?.hostname ?? '');
  return Promise.all(
    messages.map(async (message) =>
      isLocal || message.level === 'uncaught' ? (await stackOf(tab, message, 1, limit))[0] : undefined,
    ),
  );
}
