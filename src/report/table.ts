// Renders an observation as the element table, within a limit of bytes.

import { argumentHint, callHint } from '../core/hints.js';
import { byteLength, clipBytes, plural, quote } from '../core/text.js';
import type { PageElement } from '../observer/model.js';
import type { Observation } from '../observer/observation.js';
import { renderUrl, renderWarnings } from './notices.js';
import { renderPageTools } from './page-tools.js';
import { bytesOf, fitLines } from './reply.js';
import { renderRow } from './row.js';

/** The largest share of a reply that page text may take when not all the rows fit. */
const TEXT_SHARE = 0.4;
/** The largest share of the rows' bytes that those which lead may take. */
const RELATED_SHARE = 0.6;
/** The bytes kept free for the lines that say what was left out. */
const NOTE_BYTES = 190;

export interface ViewOptions {
  maxBytes: number;
  includeText?: boolean;
  /** The caller set the length of the text, so all of it is printed and only the rest has to fit. */
  isTextUncapped?: boolean;
  /** The rows that a table leads with, best first. */
  related?: readonly PageElement[];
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

export function behindNote(count: number): string {
  return `! ${plural(count, 'row')} behind the dialog left out: ${callHint('observe', 'mode', 'full')}`;
}

/** The whole table, as lines within `maxBytes`. */
export function renderTable(
  observation: Observation,
  { maxBytes, includeText = true, isTextUncapped, related = [] }: ViewOptions,
): string[] {
  const { elements, total, offset, text, textLeftOut } = observation;
  const tools = renderPageTools(observation.tools ?? [], maxBytes / 3);
  const head = [renderHeader('obs', observation), ...renderWarnings(observation), ...tools];
  const behind = new Set(observation.behind);
  const room = Math.max(0, maxBytes - bytesOf(head) - NOTE_BYTES * (behind.size ? 1.5 : 1));
  const wholeText = includeText && text.length ? textLine('text', text) : '';
  const reserved = isTextUncapped ? 0 : Math.min(byteLength(wholeText), room * TEXT_SHARE);
  const leading = fitLines(
    related.map((element) => renderRow(element)),
    (room - reserved) * RELATED_SHARE,
  );
  const led = new Set(related.slice(0, leading.length));
  const others = elements.filter((element) => !led.has(element) && !behind.has(element.ref));
  const lead = leading.length ? ['related:', ...leading, ...(others.length ? ['other rows:'] : [])] : [];
  const fitting = fitElements(others, room - reserved - bytesOf(lead));
  const rows = [...lead, ...fitting];
  const shownText = isTextUncapped ? wholeText : clipBytes(wholeText, Math.floor(room - bytesOf(rows)));
  const unlisted = total - offset - leading.length - fitting.length;
  // The rows of a dialog rank first, so once they are all listed, the rest of the page is behind it.
  const firstCut = others.toSorted((a, b) => a.rank - b.rank)[fitting.length];
  const isRestBehind = behind.size > 0 && !firstCut;
  const rowsBehind = isRestBehind ? unlisted : elements.length - led.size - others.length;
  const rowsLeft = unlisted - rowsBehind;
  const nextOffset = offset + elements.filter(({ rank }) => !firstCut || rank < firstCut.rank).length;
  const charactersLeft = includeText ? textLeftOut + wholeText.length - shownText.length : 0;
  return [
    ...head,
    ...rows,
    shownText.length > 1 && shownText,
    rowsBehind > 0 && behindNote(rowsBehind),
    rowsLeft > 0 &&
      `! ${plural(rowsLeft, 'more row')} left out: ${callHint('observe', 'find', 'words')}, or ${argumentHint('offset', nextOffset)}`,
    offset > 0 && !elements.length && `! no rows past offset=${offset}; the page has ${total}`,
    charactersLeft > 0 &&
      `! ${plural(charactersLeft, 'more character')} of text left out: ${callHint('observe', 'read', 'text')}`,
  ].flatMap((line) => line || []);
}
