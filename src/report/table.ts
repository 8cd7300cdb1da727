// Renders an observation as the element table, within a limit of bytes.

import { byteLength, clipBytes, plural, quote } from '../core/text.js';
import type { Observation, PageElement } from '../observer/model.js';
import { renderUrl, renderWarnings } from './notices.js';
import { bytesOf, fitLines } from './reply.js';
import { renderRow } from './row.js';

/** The largest share of a reply that page text may take when not all the rows fit. */
const TEXT_SHARE = 0.4;
/** The bytes kept free for the lines that say what was left out. */
const NOTE_BYTES = 190;

export interface ViewOptions {
  maxBytes: number;
  includeText?: boolean;
  /** The caller set the length of the text, so all of it is printed and only the rest has to fit. */
  isTextUncapped?: boolean;
}

export function renderHeader(kind: 'obs' | 'delta', observation: Observation): string {
  const { number, url, title, scroll, elements, total, dialog, delta } = observation;
  const head = `[${kind}#${number}] ${renderUrl(url)} ${quote(title, 100)}`;
  if (dialog) return head;
  const reachable = elements.filter(({ offscreen, covered, disabled }) => !offscreen && !covered && !disabled).length;
  const position = kind === 'obs' || delta?.scrolled ? ` scroll=${scroll.position}/${scroll.range}` : '';
  return `${head}${position} reachable=${reachable}/${total}`;
}

/** The lines of the best-ranking rows that fit, in the order given. */
export function fitRows<T>(
  items: readonly T[],
  rankOf: (item: T) => number,
  render: (item: T) => string,
  maxBytes: number,
): string[] {
  const ranked = items
    .map((item, place) => ({ place, rank: rankOf(item), line: render(item) }))
    .sort((a, b) => a.rank - b.rank);
  const kept = fitLines(
    ranked.map(({ line }) => line),
    maxBytes,
  ).length;
  return ranked
    .slice(0, kept)
    .sort((a, b) => a.place - b.place)
    .map(({ line }) => line);
}

export function fitElements(elements: readonly PageElement[], maxBytes: number): string[] {
  return fitRows(
    elements,
    ({ rank }) => rank,
    (element) => renderRow(element),
    maxBytes,
  );
}

/** Page text goes on one line after `lead`, so that it cannot start a line and pass for part of the reply. */
export function textLine(lead: string, blocks: readonly string[]): string {
  return `${lead}: ${blocks.join(' | ')}`;
}

/** The whole table, as lines within `maxBytes`. */
export function renderTable(
  observation: Observation,
  { maxBytes, includeText = true, isTextUncapped }: ViewOptions,
): string[] {
  const { elements, total, offset, text, textLeftOut } = observation;
  const head = [renderHeader('obs', observation), ...renderWarnings(observation)];
  const room = Math.max(0, maxBytes - bytesOf(head) - NOTE_BYTES);
  const wholeText = includeText && text.length ? textLine('text', text) : '';
  const reserved = isTextUncapped ? 0 : Math.min(byteLength(wholeText), room * TEXT_SHARE);
  const rows = fitElements(elements, room - reserved);
  const shownText = isTextUncapped ? wholeText : clipBytes(wholeText, Math.floor(room - bytesOf(rows)));
  const rowsLeft = total - offset - rows.length;
  const charactersLeft = includeText ? textLeftOut + wholeText.length - shownText.length : 0;
  return [
    ...head,
    ...rows,
    shownText.length > 1 && shownText,
    rowsLeft > 0 &&
      `! ${plural(rowsLeft, 'more row')} left out: browser_observe with find="words", or offset=${offset + rows.length}`,
    offset > 0 && !elements.length && `! no rows past offset=${offset}; the page has ${total}`,
    charactersLeft > 0 &&
      `! ${plural(charactersLeft, 'more character')} of text left out: browser_observe with read="text"`,
  ].flatMap((line) => line || []);
}
