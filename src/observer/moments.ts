// A day, a month, a time or a range of them: as a step gives it, and as a field shows it.

import { daysMeant } from './date-masks.js';
import { pickerForm } from './dates.js';

export interface Moment {
  /** "2031-03-09", or "2031-03" for a month. */
  date?: string;
  /** "14:30", with seconds only if they are not zero. */
  time?: string;
}

const LONGEST_MOMENTS = 90;
const RANGE_JOINT = / (?:to|until|through|[-~→]) | ?[–—] ?/g;
const CLOCK = /(?<![\d:])\d\d?(?:(?::\d\d){1,2}(?: ?[ap]\.?m\b\.?)?| ?[ap]\.?m\b\.?)/g;

function tidy(text: string): string {
  return text
    .toLowerCase()
    .replace(/\p{Cf}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
}

function timeOf(text: string): string | undefined {
  const time = pickerForm('time', text);
  return /^(?:[01]\d|2[0-3])(?::[0-5]\d){1,2}$/.test(time) ? time.replace(/(?<=:\d\d):00$/, '') : undefined;
}

function momentIn(text: string, order?: string): Moment | undefined {
  const [clock, otherClock] = text.match(CLOCK) ?? [];
  const time = clock && timeOf(clock);
  if (otherClock || (clock && (!time || !text.endsWith(clock)))) return undefined;
  const rest = clock ? text.slice(0, -clock.length).replace(/(?:,? at |,? |(?<=\d)t)$/, '') : text;
  if (!rest) return time ? { time } : undefined;
  const [date, other] = daysMeant(rest, /^\d{4}-\d\d$/.test(rest) ? 'ym' : order) ?? [];
  return date && !other ? { date, ...(time && { time }) } : undefined;
}

/** The ways to cut "A to B" into its ends. */
export function cutsOfRange(text: string): [string, string][] {
  const range = text.trim().replace(/^from /i, '');
  return [...range.matchAll(RANGE_JOINT)].map(({ index, 0: joint }) => [
    range.slice(0, index),
    range.slice(index + joint.length),
  ]);
}

/** One moment, or the two ends of a range. Undefined for other text, and for a date that `order` leaves ambiguous. */
export function momentsIn(typed: string, order?: string): Moment[] | undefined {
  if (typed.length > LONGEST_MOMENTS || !/\d/.test(typed)) return undefined;
  const text = tidy(typed);
  const readings = [[text], ...cutsOfRange(text)].map((ends) => ends.map((end) => momentIn(end, order)));
  return readings.find((ends): ends is Moment[] => ends.every(Boolean));
}

export function writeMoments(moments: Moment[]): string {
  return moments.map(({ date, time }) => [date, time].filter(Boolean).join(' ')).join(' to ');
}

/** The usual ways to write a time such as "14:30". */
export function clockForms(time: string): string[] {
  const hour = Number(time.slice(0, 2));
  const inHalves = `${hour % 12 || 12}${time.slice(2)} ${hour < 12 ? 'AM' : 'PM'}`;
  return [time, `${time}:00`.slice(0, 8), inHalves, inHalves.replace(/^\d:/, '0$&').toLowerCase()];
}

const namesByLanguage = new Map<string, Map<string, number>>();

function monthNames(language: string): Map<string, number> {
  const known = namesByLanguage.get(language);
  if (known) return known;
  const names = new Map([['sept', 9]]);
  const languages = /^[a-z]{2,3}(?:-|$)/i.exec(language)?.[0].replace('-', '') ?? [];
  // Some languages inflect the month after a day.
  for (const locale of ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'].concat(languages))
    for (const month of ['long', 'short'] as const)
      for (const day of [undefined, 'numeric'] as const) {
        const format = new Intl.DateTimeFormat(locale, { month, day, calendar: 'gregory' });
        for (let at = 0; at < 12; at++) {
          const name = format.formatToParts(new Date(2031, at, 15)).find(({ type }) => type === 'month')?.value;
          if (name && /^\p{L}{3}/u.test(name)) names.set(name.toLowerCase().replace('.', ''), at + 1);
        }
      }
  namesByLanguage.set(language, names);
  return names;
}

/** The month, from 1 to 12, that a word names in the language or in a common one. */
export function monthNamed(word: string, language: string): number | undefined {
  return monthNames(language).get(word.trim().toLowerCase().replace(/\.$/, ''));
}

/** The figures of a text in order, with a month's name as its number. */
function figuresIn(text: string, language: string): { figure: number; isMonth: boolean }[] {
  return (text.match(/\p{L}+|\d+/gu) ?? []).flatMap((word) => {
    const month = monthNamed(word, language);
    return month || /\d/.test(word) ? [{ figure: month ?? Number(word), isMonth: month !== undefined }] : [];
  });
}

/** The orders in which a field may write a date. It may leave out the year. */
const ORDERS = ['ymd', 'dmy', 'mdy', 'dm', 'md'];
/** The start of a range may leave out what it shares with the end. */
const ORDERS_OF_START = [...ORDERS, 'd'];

/**
 * Whether the text shows the moments in some usual form. It cannot tell 3 May from 5 March in figures, so it serves
 * only where something else, such as a calendar, vouches for the day.
 */
export function showsMoments(shown: string, moments: Moment[], language: string): boolean {
  const text = tidy(shown);
  const times = moments.flatMap(({ time }) => time ?? []);
  if (times.length && String(text.match(CLOCK)?.map(timeOf)) !== String(times)) return false;
  const figures = figuresIn(text.replace(CLOCK, ' '), language);
  const dates = moments.flatMap(({ date }) => date ?? []);
  const fits = (from: number, [date, ...later]: string[]): boolean => {
    if (!date) return from === figures.length;
    const [year = 0, month, day] = date.split('-').map(Number);
    const orders = !day ? ['ym', 'my'] : later.length ? ORDERS_OF_START : [...ORDERS, ...(from ? ['dy', 'd'] : [])];
    return orders.some(
      (order) =>
        [...order].every((part, at) => {
          const { figure, isMonth } = figures[from + at] ?? {};
          if (part === 'm') return figure === month;
          return !isMonth && (part === 'd' ? figure === day : figure === year || figure === year % 100);
        }) && fits(from + order.length, later),
    );
  };
  return fits(0, dates);
}
