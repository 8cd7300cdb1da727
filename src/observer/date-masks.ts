// Dates in text fields, whose placeholder, such as MM/DD/YYYY or TT.MM.JJJJ, says how they are written.

import { dateIn } from './dates.js';

export interface DateMask {
  /** As the page writes it. */
  text: string;
  /** The parts in order, such as "mdy", or "my" for a card's expiry. */
  order: string;
  separator: string;
  hasShortYear: boolean;
  /** How a time is written after the day, if the mask has one. */
  clock?: { hasSeconds: boolean; hasHalves: boolean };
}

const MASK = /(?<![\p{L}\d])(?:(\p{L})\1{0,3})( ?[-/.] ?)(?:(\p{L})\3{0,3})(?:\2(\p{L})\4{0,3})?(?![\p{L}\d])/iu;
const CLOCK_MASK = /^,? hh?:mm(:ss)?( ?(?:aa?|am|tt|xm)\b)?/i;
const IN_FIGURES = /^(\d{1,4}) ?([-/. ]) ?(\d{1,4})(?: ?\2 ?(\d{1,4}))?\.?$/;

/** J is the year in TT.MM.JJJJ, and the day in JJ/MM/AAAA. */
function partOf(letters: string, mask: string): string {
  if (/^[mм]{1,2}$/i.test(letters)) return 'm';
  if (/^[yaгrå]{2,4}$/i.test(letters) || (/^j{2,4}$/i.test(letters) && /[td]/i.test(mask))) return 'y';
  return /^[dtjgд]{1,2}$/i.test(letters) ? 'd' : '?';
}

/** The mask among a field's words, as in "Due (DD/MM/YYYY)". */
export function dateMaskIn(words: string): DateMask | undefined {
  const [text, , separator] = MASK.exec(words) ?? [];
  if (!text || !separator) return undefined;
  const parts = text.split(separator);
  const order = parts.map((letters) => partOf(letters, text)).join('');
  if (!/^(?:mdy|dmy|ymd|my|ym)$/.test(order)) return undefined;
  const [time, seconds, halves] = CLOCK_MASK.exec(words.slice(words.indexOf(text) + text.length)) ?? [];
  const clock = time ? { hasSeconds: !!seconds, hasHalves: !!halves } : undefined;
  return { text, order, separator, hasShortYear: parts[order.indexOf('y')]?.length === 2, clock };
}

function exists(date: string): boolean {
  const day = date.length === 7 ? `${date}-01` : date;
  return new Date(day).toJSON()?.startsWith(day) ?? false;
}

function inOrder(parts: string[], order: string): string[] {
  const [year = '', month, day] = [...'ymd'].map((part) => parts[order.indexOf(part)]);
  if (parts.length !== order.length || !/^(?:\d\d){1,2}$/.test(year)) return [];
  const date = [year.padStart(4, '20'), month, day].flatMap((part) => part?.padStart(2, '0') ?? []).join('-');
  return exists(date) ? [date] : [];
}

/**
 * The days that the text can mean, as "2031-03-09", or its months, as "2031-03". The list is empty for a day that does
 * not exist, and undefined for text that is no date. `order` decides between 9 March and 3 September.
 */
export function daysMeant(typed: string, order?: string): string[] | undefined {
  const text = typed.trim().toLowerCase();
  const [, first, separator, ...rest] = IN_FIGURES.exec(text) ?? [];
  if (!first) {
    const named = /\p{L}/u.test(text) ? dateIn(text.replace(/[\s,]+/g, ' ')) : undefined;
    return named ? [named].filter(exists) : undefined;
  }
  const parts = [first, ...rest.filter(Boolean)];
  const isMonth = parts.length === 2;
  if (parts.some(({ length }) => length === 3) || parts.filter(({ length }) => length === 4).length > 1)
    return undefined;
  // "12-34" and "20 45 78" are dates only where a mask says so.
  if (order?.length !== parts.length && (isMonth || separator === ' ' || parts.every(({ length }) => length < 4)))
    return undefined;
  if (first.length === 4) return inOrder(parts, isMonth ? 'ym' : 'ymd');
  const expected = order ? inOrder(parts, order) : [];
  if (expected.length) return expected;
  // No country writes the month first with points.
  const orders = isMonth ? ['my'] : separator === '.' ? ['dmy'] : ['dmy', 'mdy'];
  return [...new Set(orders.flatMap((each) => inOrder(parts, each)))];
}

/** Undefined if the mask wants a day and the date is a month, or the other way round. */
export function writeInMask(date: string, { order, separator, hasShortYear }: DateMask): string | undefined {
  const [year = '', ...rest] = date.split('-');
  const parts = [hasShortYear ? year.slice(2) : year, ...rest];
  return parts.length === order.length
    ? [...order].map((part) => parts['ymd'.indexOf(part)]).join(separator)
    : undefined;
}
