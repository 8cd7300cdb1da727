// The answers to `find` and `read`.
import { argumentHint } from '../core/hints.js';
import { byteLength, clipBytes, plural, quote } from '../core/text.js';
import type { Findings } from '../observer/model.js';
import { renderUrl } from './notices.js';
import { bytesOf, fitLines } from './reply.js';
import { fitElements } from './table.js';

const NOTE_BYTES = 160;

export function renderFindings(
  words: string,
  { elements, elementCount, quotes, quoteCount }: Findings,
  maxBytes: number,
): string[] {
  // The searched words are not repeated here, because the caller could mistake them for a match.
  if (!elementCount && !quoteCount)
    return ['nothing found; a long list may draw its rows only as it scrolls (scroll op with text)'];
  const head = `found ${plural(elementCount, 'control')} and ${plural(quoteCount, 'passage')} for ${quote(words)}`;
  const room = maxBytes - byteLength(head) - NOTE_BYTES;
  const quoted = quotes.map((text) => `text: ${quote(text, 400)}`);
  const rows = fitElements(elements, room - Math.min(bytesOf(quoted), room * 0.4));
  const passages = fitLines(quoted, room - bytesOf(rows));
  const leftOut = elementCount - rows.length + quoteCount - passages.length;
  return [head, ...rows, ...passages, ...(leftOut > 0 ? [`! ${leftOut} more left out: find with more words`] : [])];
}

export interface PageContent {
  kind: string;
  url: string;
  lines: string[];
}

export interface ReadingWindow {
  /** Where the window starts, in characters. */
  offset: number;
  maxCharacters: number;
  maxBytes: number;
}

/** One window of the page's content. Each line starts with `>`, so that it cannot pass for part of the reply. */
export function renderReading(
  { kind, url, lines }: PageContent,
  { offset, maxCharacters, maxBytes }: ReadingWindow,
): string[] {
  const whole = lines.join('\n');
  const head = `[read ${kind}] ${renderUrl(url)}`;
  if (offset >= whole.length)
    return [head, whole ? `! nothing past offset=${offset}; there are ${whole.length} characters` : `(no ${kind})`];
  const room = maxBytes - byteLength(head) - NOTE_BYTES;
  const wanted = whole
    .slice(offset, offset + maxCharacters)
    .replace(/[\ud800-\udbff]$/, '')
    .split('\n')
    .map((line) => `> ${line}`);
  // Unless the text ends here, the last line was cut short, so it is left for the next window.
  if (offset + maxCharacters < whole.length && wanted.length > 1) wanted.pop();
  const fitting = fitLines(wanted, room);
  const shown = fitting.length ? fitting : [clipBytes(wanted[0] ?? '', room).slice(0, -1)];
  const end = offset + shown.reduce((sum, line) => sum + line.length - 1, -1);
  const next = whole[end] === '\n' ? end + 1 : end;
  const more =
    next < whole.length
      ? [`! ${plural(whole.length - next, 'more character')} left out: repeat with ${argumentHint('offset', next)}`]
      : [];
  return [head, ...shown, ...more];
}
