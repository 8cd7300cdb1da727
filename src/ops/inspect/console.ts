import type { ConsoleMessage, SourcePlace } from '../../browser/devtools/console-log.js';
import type { Tab } from '../../browser/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { clip, plural, quote } from '../../core/text.js';
import { type Entry, fitsFilter, markEarlier, thisPageFirst } from './listing.js';

const SOURCES_SHOWN = 8;
const SEVERITY: ConsoleMessage['level'][] = ['uncaught', 'error', 'warning', 'log', 'debug'];

export function isError({ level }: ConsoleMessage): boolean {
  return level === 'uncaught' || level === 'error';
}

export function describeMessage(tab: Tab, { level, text, place, repeats }: ConsoleMessage): string {
  const where = place && ` at ${clip(tab.shown(place.url), 160)}:${place.line + 1}:${place.column + 1}`;
  const words = text.replace(/https?:\/\/\S+/g, (url) => tab.shown(url));
  return `${level === 'uncaught' ? 'uncaught error' : level} ${quote(tab.options.secrets.redact(words), 280)}${where ?? ''}${repeats > 1 ? ` (${repeats} times)` : ''}`;
}

/** The line of code itself, while the browser still has the file. */
async function sourceAt(tab: Tab, { url, line, column }: SourcePlace, deadline: Deadline): Promise<string | undefined> {
  for (const { cdp, id } of tab.frames.all()) {
    const file = await cdp
      .send('Page.getResourceContent', { frameId: id, url }, deadline.within(1000))
      .catch(() => undefined);
    const code = file?.content.split('\n', line + 1)[line];
    if (!code || file?.base64Encoded) continue;
    // In minified code, the line is the whole file.
    return `source: ${quote(tab.options.secrets.redact(code.slice(Math.max(0, column - 600), column + 600)).slice(Math.max(0, Math.min(column, 600) - 80)), 200)}`;
  }
  return undefined;
}

/** Errors first, and the newest first among equals. */
export async function consoleEntries(
  tab: Tab,
  messages: ConsoleMessage[],
  filter: string | undefined,
  deadline: Deadline,
): Promise<Entry[]> {
  const sorted = messages
    .map((message) => ({ message, line: markEarlier(message, describeMessage(tab, message)) }))
    .filter(({ line }) => fitsFilter(line, filter))
    .sort(
      (a, b) =>
        thisPageFirst(a.message, b.message) ||
        SEVERITY.indexOf(a.message.level) - SEVERITY.indexOf(b.message.level) ||
        b.message.number - a.message.number,
    );
  return Promise.all(
    sorted.map(async ({ message, line }, index) => {
      const wantsSource = !message.isEarlier && isError(message) && index < SOURCES_SHOWN && !tab.dialogs.current;
      const source = wantsSource && message.place && (await sourceAt(tab, message.place, deadline));
      return source ? [line, source] : line;
    }),
  );
}

export function summarizeConsole(messages: ConsoleMessage[]): string {
  return `${plural(messages.length, 'message')}, ${plural(messages.filter(isError).length, 'error')}`;
}
