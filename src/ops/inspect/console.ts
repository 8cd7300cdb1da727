import { type ConsoleMessage, isError, type SourcePlace } from '../../browser/devtools/console-log.js';
import type { Origin } from '../../browser/devtools/source-maps.js';
import type { Tab } from '../../browser/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { clip, oneLine, plural, quote } from '../../core/text.js';
import { redact } from '../redact.js';
import { type Entry, fitsFilter, markEarlier, type Paging, thisPageFirst } from './listing.js';
import { withObjects } from './logged-objects.js';
import { stackOf } from './stacks.js';

const SOURCES_SHOWN = 8;
const FRAMES_SHOWN = 5;
/** The messages whose objects are read in depth. */
const OPENED = 20;
const FIRST_LINE = 280;
const MORE_LINES = /.{1,400}/gsu;
const MOST_LINES = 4;
const SEVERITY: ConsoleMessage['level'][] = ['uncaught', 'error', 'warning', 'log', 'debug'];

function describePlace(tab: Tab, { url, line, column }: SourcePlace): string {
  return `${clip(tab.shown(url), 160)}:${line + 1}:${column + 1}`;
}

function describeOrigin(tab: Tab, { place, isGenerated }: Origin): string {
  return `${describePlace(tab, place)}${isGenerated ? ' (in generated code)' : ''}`;
}

export function wordsOf(tab: Tab, { text }: ConsoleMessage): string {
  return tab.options.secrets.redact(text.replace(/https?:\/\/\S+/g, (url) => tab.shown(url)));
}

/** Without `origin`, no source map has been looked at, so the position is only said to be that of the served file. */
export function describeMessage(tab: Tab, message: ConsoleMessage, origin?: Origin): string {
  const { level, stack, repeats } = message;
  const where = origin ? describeOrigin(tab, origin) : stack[0] && `${describePlace(tab, stack[0])} (as served)`;
  return `${level === 'uncaught' ? 'uncaught error' : level} ${quote(wordsOf(tab, message), FIRST_LINE)}${where ? ` at ${where}` : ''}${repeats > 1 ? ` (${repeats} times)` : ''}`;
}

/** What did not fit the first line of a message with objects. */
function restOf(tab: Tab, message: ConsoleMessage): string[] {
  const words = oneLine(wordsOf(tab, message));
  const lines = words.length > FIRST_LINE ? (words.slice(FIRST_LINE - 1).match(MORE_LINES) ?? []) : [];
  return lines
    .slice(0, MOST_LINES)
    .map((line, at) => `> ${line}${at === MOST_LINES - 1 && lines[MOST_LINES] ? '…' : ''}`);
}

function describeCode(tab: Tab, code: string, column: number): string {
  // In minified code, the line is the whole file.
  return `source: ${quote(tab.options.secrets.redact(code.slice(Math.max(0, column - 600), column + 600)).slice(Math.max(0, Math.min(column, 600) - 80)), 200)}`;
}

/** Errors first, and the newest first among equals. */
export async function consoleEntries(
  tab: Tab,
  messages: ConsoleMessage[],
  { filter, offset = 0 }: Paging,
  deadline: Deadline,
): Promise<Entry[]> {
  const sorted = messages.toSorted(
    (a, b) => thisPageFirst(a, b) || SEVERITY.indexOf(a.level) - SEVERITY.indexOf(b.level) || b.number - a.number,
  );
  const opens = (index: number): boolean =>
    !tab.dialogs.current && (filter ? index < OPENED * 5 : index >= offset && index < offset + OPENED);
  const opened = await Promise.all(sorted.map((each, index) => (opens(index) ? withObjects(each, deadline) : each)));
  const fitting = (await redact({ tab, deadline }, opened))
    .map((message, index) => ({ ...message, objects: opened[index]?.objects }))
    .filter((message) =>
      fitsFilter([markEarlier(message, describeMessage(tab, message)), wordsOf(tab, message)], filter),
    );
  return Promise.all(
    fitting.map(async (message, index): Promise<Entry> => {
      const isTraced = isError(message) && index < offset + SOURCES_SHOWN;
      const [origin, ...callers] = await stackOf(tab, message, isTraced ? FRAMES_SHOWN : 1, deadline);
      return [
        markEarlier(message, describeMessage(tab, message, origin)),
        ...(message.objects ? restOf(tab, message) : []),
        ...(isTraced && origin?.code ? [describeCode(tab, origin.code, origin.place.column)] : []),
        ...callers.map(
          (caller) =>
            `called from ${caller.place.name ? `${quote(caller.place.name, 60)} at ` : ''}${describeOrigin(tab, caller)}`,
        ),
      ];
    }),
  );
}

export function summarizeConsole(messages: ConsoleMessage[]): string {
  return `${plural(messages.length, 'message')}, ${plural(messages.filter(isError).length, 'error')}`;
}
