import type { Phrase } from '../../observer/naming/phrase.js';
import { ARTICLE } from '../../observer/naming/queries.js';
import { selectorIn } from '../../observer/naming/selectors.js';
import { parseOp } from '../../ops/schema.js';
import { type Parsed, plain } from './builders.js';

// Steps that wait, or scroll, until the page shows something.

const SHOWS =
  /\s(?:to\s+(?:appear|show(?:\s+up)?|be\s+(?:shown|visible))|appears?|shows(?:\s+up)?|(?:is|are)\s+(?:shown|visible|displayed))$/i;
const GOES = /\s(?:to\s+(?:disappear|go(?:\s+away)?|vanish|be\s+gone)|disappears?|goes\s+away|(?:is|are)\s+gone)$/i;
const LOADS =
  /^(?:the\s+)?(?:page|load|[^\ue000]+\s(?:to\s+(?:load|finish\s+loading)|loads?|(?:has|have|is|are)\s+loaded)|spinner\s.*)$/i;
const DURATION = '(\\d+(?:\\.\\d+)?|an?|one)\\s*(ms|milliseconds?|s|secs?|seconds?|mins?|minutes?|moment)';
const PAUSE = new RegExp(`^(?:for\\s+)?${DURATION}$`, 'i');
const TIMEOUT = new RegExp(
  `(?:^|,?\\s)(?:for\\s+)?(?:up\\s+to|at\\s+most)\\s+${DURATION}(?:\\s+(?=for\\s|until\\s)|$)`,
  'i',
);
const PAGE_SAYS =
  /^(?:(?:the\s+page|it)\s+(?:shows|says|reads|contains)|(?:you|I)\s+see|(?:the\s+)?(?:text|words)(?=\s+\ue000))\s+/i;

/** The X in "the page says X", "X appears" or "X to disappear", and whether X should go away. */
export function awaitedWords(phrase: Phrase): { words: Phrase; gone: boolean } {
  const going = phrase.without(GOES);
  const words = (going ?? phrase.trim(SHOWS)).trim(PAGE_SAYS);
  const quotation = words.trim(ARTICLE).trim(/\s(?:text|message|heading|button|link)$/i);
  return { words: quotation.isQuoted ? quotation : words, gone: going !== undefined };
}

/** Whether the words speak of what the page shows, so that they cannot be part of a label. */
export function speaksOfPage(phrase: Phrase): boolean {
  return phrase.has(PAGE_SAYS) || awaitedWords(phrase).words.isQuoted;
}

function millisecondsIn(phrase: Phrase, pattern: RegExp): number | undefined {
  const [, amount, unit = ''] = pattern.exec(phrase.outline) ?? [];
  if (!amount) return undefined;
  return (
    (/^\d/.test(amount) ? Number(amount) : 1) * (/^(?:ms|mil)/i.test(unit) ? 1 : /^min/i.test(unit) ? 60_000 : 1000)
  );
}

export function parseWait(phrase: Phrase): Parsed {
  const ms = millisecondsIn(phrase, PAUSE);
  if (ms !== undefined) return plain(parseOp({ op: 'wait', ms }, phrase.raw));
  const awaited = phrase.trim(TIMEOUT).without(/^(?:for|until|till)\s+/i);
  if (!awaited) return undefined;
  const timeout_ms = millisecondsIn(phrase, TIMEOUT);
  if (awaited.has(LOADS)) return plain(parseOp({ op: 'wait_for_load', timeout_ms }, phrase.raw));
  const { words, gone } = awaitedWords(awaited);
  const { text } = words.trim(/^the\s+/i).trim(/\s(?:button|link)$/i);
  const what =
    selectorIn(text) && !words.isQuoted
      ? { op: 'wait_for_ref', target: text }
      : { op: 'wait_for_text', text, whole: true };
  return plain(parseOp({ ...what, gone: gone || undefined, timeout_ms }, phrase.raw));
}

/** Parses `verify that the page shows "Saved"` as a wait for that text. A claim with no quotation is left to Jev. */
export function expectation(phrase: Phrase): Parsed {
  const { words, gone } = awaitedWords(phrase);
  const isStated = gone || phrase.has(PAGE_SAYS) || phrase.has(SHOWS);
  return isStated && words.isQuoted
    ? plain({ op: 'wait_for_text', text: words.text, whole: true, ...(gone && { gone }) })
    : undefined;
}

export function parseScroll(phrase: Phrase): Parsed {
  const edge = /^(?:(?:(?:down|up)\s+)?to\s+(?:the\s+)?(top|bottom|end)(?:\s+of\s+the\s+page)?|(down|up|left|right))$/i;
  const [, end, direction] = edge.exec(phrase.outline.toLowerCase()) ?? [];
  if (end ?? direction) return plain(parseOp({ op: 'scroll', dir: end === 'end' ? 'bottom' : (end ?? direction) }));
  const text = phrase.without(/^(?:(?:down|up)\s+)?(?:to|until)\s+/i);
  const way = phrase.has(/^up\s/i) && { dir: 'up' as const };
  return text && plain({ op: 'scroll', text: awaitedWords(text).words.trim(/^the\s+/i).text, ...way });
}
