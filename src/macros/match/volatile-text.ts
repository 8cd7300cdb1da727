// Finds the volatile parts of a text: the counts, dates and prices that change while the text still names the same
// thing. A number is part of the name ("Invoice 1041", "3 adults") unless its shape or the word beside it shows that it
// counts something ("Inbox (3)", "3 replies").

import { bare, fold, indexOfWords } from '../../observer/wording.js';
import type { AdjacentText } from '../file/macro.js';

const LOCALES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'sv', 'pl', 'tr', 'ru'];
const COUNTED =
  '(?:item|result|message|notification|comment|review|rating|point|coin|like|view|vote|follower|task|update|alert)s?' +
  '|repl(?:y|ies)|new|unread|left|remaining|available|in stock|more|selected|days? (?:streak|in a row|left)';
const COUNTERS =
  'cart|basket|bag|inbox|drafts|notifications|messages|comments|issues|requests|alerts|reviews|tasks|likes' +
  '|unread|stock|streak|points|warenkorb|panier|carrito|购物车|消息|通知|カート';
const NUMBER = String.raw`\d+(?:[.,]\d+)*[k+]?`;
const START = String.raw`(?<![\p{sc=Latin}\p{sc=Cyrillic}\d#])`;
const END = String.raw`(?![\p{sc=Latin}\p{sc=Cyrillic}\d])`;
const TIME = String.raw`\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?`;
const AMOUNT = String.raw`\d+(?:[.,' ]\d+)*`;
const CURRENCY = String.raw`(?:\p{Sc}|usd|eur|gbp|chf|jpy|cny|kr|zł|元|円)`;
const UNIT = '(?:sec(?:ond)?|min(?:ute)?|hour|day|week|month|year)';
const DATE_IN_WORDS = String.raw`\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|just now|an? ${UNIT} ago|(?<=\bgood )(?:morning|afternoon|evening))\b|(?:星期|周)[一二三四五六日天]`;
const BADGE = /^(?:new|sale|on sale|popular|best ?seller|featured|(?:in|low) stock|only|from|now|\d{1,2}(?: ?[×x])?)$/;

export const PHRASE_END = /[,;:·•|/()[\]、，：（）]|(?<!\S)[-–—](?!\S)|(?=\p{Sc})/u;

const anyOf = (...shapes: string[]): RegExp => new RegExp(shapes.join('|'), 'gu');

interface Patterns {
  /** A number and what it counts, which is captured: "3 replies". */
  tally: RegExp;
  /** A count that is removed whole: "(3)", or the 3 of "Inbox 3". */
  count: RegExp;
  date: RegExp;
  price: RegExp;
}

let patterns: Patterns | undefined;

function calendarWords(options: Intl.DateTimeFormatOptions, dates: Date[], locales: string[] = LOCALES): string {
  const words = locales.flatMap((locale) => {
    const format = new Intl.DateTimeFormat(locale, options);
    return dates.flatMap((date) => format.formatToParts(date).filter(({ type }) => /month|weekday/.test(type)));
  });
  const spelled = new Set(words.map(({ value }) => fold(value).replace(/\.$/, '')).filter((word) => !/\d/.test(word)));
  return `(?:${[...spelled].sort((a, b) => b.length - a.length).join('|')})`;
}

function buildPatterns(): Patterns {
  const days = (count: number): Date[] => Array.from({ length: count }, (_, index) => new Date(2024, index, 1));
  const week = Array.from({ length: 7 }, (_, index) => new Date(2024, 0, index + 1));
  const months = (['long', 'short'] as const).map((month) => calendarWords({ day: 'numeric', month }, days(12)));
  const month = String.raw`(?:${months.join('|')}|sept)\.?`;
  const weekday = calendarWords({ weekday: 'long' }, week);
  const shortWeekday = calendarWords({ weekday: 'short' }, week, ['en']);
  const day = String.raw`\d{1,2}(?:st|nd|rd|th|er|\.)?`;
  const year = String.raw`(?:19|20)\d\d`;
  const date = [
    String.raw`${year}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]${year}|\d\d?/\d\d?/\d\d`,
    String.raw`(?:${year}年)?\d\d?月\d\d?[日号]`,
    `${day} (?:of |de )?${month}(?:,? (?:de )?${year})?`,
    `${month} (?:${year}|${day}(?:,? ${year})?)`,
  ].join('|');
  return {
    tally: anyOf(`${START}(?<![(\\[] ?)${NUMBER}((?:[ -](?:${COUNTED}))+)${END}`),
    count: anyOf(
      String.raw`[(\[] ?(?:\d{1,3}(?:[.,]\d+)*[k+]?|\d+/\d+)(?: (?:${COUNTED}))* ?[)\]]`,
      `(?<=${START}(?:${COUNTERS}))[:,]? ?(?:· )?${NUMBER}(?: days?)?${END}`,
      `^${NUMBER} (?=(?:${COUNTERS})$)`,
      String.raw`\d+ ?[件条個个]`,
    ),
    date: anyOf(
      `${START}(?:(?:${weekday}|${shortWeekday}),? )?(?:${date})(?:(?:,| at)? ${TIME})?${END}`,
      DATE_IN_WORDS,
      String.raw`${START}\d+ ?(?:[smhd]|${UNIT}s?) ago${END}`,
      String.raw`(?<=${START}day )\d+${END}|(?<=第)\d+(?=天)|(?<=(?:updated|as of)(?: at)? )${TIME}`,
    ),
    price: anyOf(`${START}${CURRENCY} ?${AMOUNT}`, `${START}${AMOUNT} ?${CURRENCY}${END}`),
  };
}

/** Builds the patterns on first use. Listing month and weekday names takes milliseconds, and only digits need them. */
function volatile(): Patterns {
  patterns ??= buildPatterns();
  return patterns;
}

/** The words around the dates in a text, with its counts left out. */
function stableParts(folded: string): string[] {
  const singular = (_: string, counted: string): string => counted.replace(/ies\b/g, 'y').replace(/s\b/g, '');
  const parts = /\d/.test(folded)
    ? folded
        .split(volatile().date)
        .map((part) => part.replace(volatile().tally, singular).replace(volatile().count, ' '))
    : folded.split(new RegExp(DATE_IN_WORDS));
  return parts.map((part) => bare(part.replace(/[()[\]·|]|(?<!\S)-(?!\S)/g, ' ')));
}

/**
 * Removes spaces, because markup around part of a label can add or drop one. A space between digits is kept, because "1
 * 2" is not "12".
 */
function unspaced(label: string): string {
  return fold(label).replace(/(?<!\d) | (?!\d)/g, '');
}

/** Whether two labels differ at most in spacing, decoration, counts and dates. A label that is only a date has to be equal. */
export function isSameLabel(one: string, other: string): boolean {
  if (unspaced(one) === unspaced(other)) return true;
  const [parts, otherParts] = [stableParts(fold(one)), stableParts(fold(other))];
  return parts.some(Boolean) && parts.join('\n') === otherParts.join('\n');
}

/** Whether two labels differ at most in a count in brackets at their end, as "Books (12)" and "Books (14)" do. */
export function isSameButForCounts(one: string, other: string): boolean {
  const [stem, otherStem] = [one, other].map((label) => /^(.+?) ?\(\d{1,3}(?:,\d{3})*\+?\)$/.exec(fold(label))?.[1]);
  return stem !== undefined && stem === otherStem;
}

/** The words of a label that will still be there tomorrow, to search by. */
export function stableWords(label: string): string {
  return stableParts(fold(label)).filter(Boolean).join(' ') || label;
}

/** A text of a row without its prices and counts. */
export function withoutAmounts(text: string): string {
  const folded = fold(text);
  if (!/\d/.test(folded)) return folded;
  const { price, tally, count } = volatile();
  return folded.replace(price, ' ').replace(tally, ' ').replace(count, ' ');
}

/** As `isSameLabel`, for the text around a control, where a price may change too. */
export function isSameSurrounding(one: string, other: string): boolean {
  return fold(one) === fold(other) || isSameLabel(withoutAmounts(one), withoutAmounts(other));
}

/** Whether a cell or line is only a price, count, date or badge, and so says little about which row it is in. */
export function isVolatile(piece: string): boolean {
  const rest = stableParts(withoutAmounts(piece)).join(' ').trim();
  return !rest || BADGE.test(rest);
}

/** Whether a text has nothing but prices, counts and dates. */
export function isOnlyAmounts(text: string = ''): boolean {
  return !stableParts(withoutAmounts(text)).some(Boolean);
}

/** Whether a text is a word that shops pin to an item for a while, such as "New". */
export function isBadge(text: string): boolean {
  return !/\d/.test(text) && BADGE.test(bare(text));
}

export function isDate(text: string): boolean {
  return /\d/.test(text) && fold(text).replace(volatile().date, '') === '';
}

/** Whether a text has a number, or a date in words such as "Monday". Placeholders do not count. */
export function hasVolatilePart(text: string): boolean {
  return new RegExp(`\\d|${DATE_IN_WORDS}`).test(fold(text.replace(/\{\{[^{}]*\}\}/g, ' ')));
}

/** Whether a text is a sentence. A sentence describes an item and gets rewritten, so it is no use as a name. */
export function isProse(text: string): boolean {
  return text.length > 80 || /(?:\S+ ){3}.*[.!…]$|[。！]$/.test(text);
}

/**
 * What stands beside `words` in `text`. For "Wool scarf", the text "Wool scarf €24" gives `amounts`, and "Wool scarf,
 * blue" gives `phrases`. Undefined if the words are absent, or run on as in "Wool scarf pin".
 */
export function adjacentTextOf(words: string, text: string): AdjacentText | undefined {
  const [wanted, whole] = [fold(words), fold(text)];
  const at = indexOfWords(whole, wanted);
  if (at < 0) return undefined;
  const [before, after] = [whole.slice(0, at), whole.slice(at + wanted.length)];
  if (isOnlyAmounts(before) && isOnlyAmounts(after)) return 'amounts';
  const isSetOff = isOnlyAmounts(before.split(PHRASE_END).at(-1)) && isOnlyAmounts(after.split(PHRASE_END)[0]);
  return isSetOff ? 'phrases' : undefined;
}
