import type { ConsoleMessage } from '../../browser/devtools/console-log.js';
import { type Origin, originFinder } from '../../browser/devtools/source-maps.js';
import type { Tab } from '../../browser/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { clip, plural, quote } from '../../core/text.js';
import { type Entry, fitsFilter, markEarlier, thisPageFirst } from './listing.js';

const SOURCES_SHOWN = 8;
const SEVERITY: ConsoleMessage['level'][] = ['uncaught', 'error', 'warning', 'log', 'debug'];

export function isError({ level }: ConsoleMessage): boolean {
  return level === 'uncaught' || level === 'error';
}

/** Without `origin`, nobody has looked for a source map, so the position is only said to be that of the served file. */
export function describeMessage(
  tab: Tab,
  { level, text, place: served, repeats }: ConsoleMessage,
  origin?: Origin,
): string {
  const place = origin?.place ?? served;
  const caveat = origin ? (origin.isGenerated ? ' (in generated code)' : '') : ' (as served)';
  const where = place && ` at ${clip(tab.shown(place.url), 160)}:${place.line + 1}:${place.column + 1}${caveat}`;
  const words = text.replace(/https?:\/\/\S+/g, (url) => tab.shown(url));
  return `${level === 'uncaught' ? 'uncaught error' : level} ${quote(tab.options.secrets.redact(words), 280)}${where ?? ''}${repeats > 1 ? ` (${repeats} times)` : ''}`;
}

function describeCode(tab: Tab, code: string, column: number): string {
  // In minified code, the line is the whole file.
  return `source: ${quote(tab.options.secrets.redact(code.slice(Math.max(0, column - 600), column + 600)).slice(Math.max(0, Math.min(column, 600) - 80)), 200)}`;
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
  const originOf = originFinder(tab, deadline);
  return Promise.all(
    sorted.map(async ({ message, line }, index) => {
      const origin = message.place && !message.isEarlier && !tab.dialogs.current && (await originOf(message.place));
      if (!origin) return line;
      const mapped = describeMessage(tab, message, origin);
      const wantsCode = isError(message) && index < SOURCES_SHOWN;
      return wantsCode && origin.code ? [mapped, describeCode(tab, origin.code, origin.place.column)] : mapped;
    }),
  );
}

export function summarizeConsole(messages: ConsoleMessage[]): string {
  return `${plural(messages.length, 'message')}, ${plural(messages.filter(isError).length, 'error')}`;
}
