// A date or a time that is a group of segments, each of which takes its own part of the value.

import { Failure } from '../../../../core/failure.js';
import { quote } from '../../../../core/text.js';
import { type Moment, momentsIn, monthNamed, writeMoments } from '../../../moments.js';
import { elementOf, idOf } from '../../dom/registry.js';
import { takesText } from '../../dom/roles.js';
import { type Segment, segmentedFieldsAround, type Unit } from '../../dom/segments.js';
import { languageOf } from '../language.js';
import type { FieldKind } from './kind.js';

export interface SegmentsPlan {
  kind: 'segments';
  /** The first segment of each end of the field, by which it is read. */
  ids: number[];
  /** The value in the form in which it is read back. */
  wanted: string;
  /** The keys for a segment, or the option of one that is a list. */
  entries: { id: number; keys: string; option?: number }[];
}

/** A month bounds its days, so the larger unit goes in first. */
const ORDER: Unit[] = ['year', 'month', 'day', 'hour', 'minute', 'second', 'dayPeriod'];

function pad(number: number | undefined, size: number = 2): string {
  return number === undefined ? '?'.repeat(size) : String(number).padStart(size, '0');
}

function numberIn(text: string, { element, unit }: Segment): number | undefined {
  const words = text.replace(/\p{Cf}/gu, '').trim();
  if (unit === 'dayPeriod') return /^p|午後|下午|오후/i.test(words) ? 12 : /^\p{L}/u.test(words) ? 0 : undefined;
  return /^\d+$/.test(words) ? Number(words) : unit === 'month' ? monthNamed(words, languageOf(element)) : undefined;
}

function textOf(element: Element): string {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? '';
  return element instanceof HTMLInputElement ? element.value : (element.textContent ?? '');
}

function momentOf(end: Segment[]): Moment {
  const held = new Map(end.map((segment) => [segment.unit, numberIn(textOf(segment.element), segment)]));
  const [year, hour, half, second] = (['year', 'hour', 'dayPeriod', 'second'] as const).map((unit) => held.get(unit));
  const isShort = year !== undefined && end.some(({ element, unit }) => unit === 'year' && hasShortYear(element));
  const day = held.has('day') ? [pad(held.get('day'))] : [];
  const fullHour = !held.has('dayPeriod')
    ? hour
    : hour === undefined || half === undefined
      ? undefined
      : (hour % 12) + half;
  return {
    date: held.has('month')
      ? [pad(isShort ? 2000 + year : year, 4), pad(held.get('month')), ...day].join('-')
      : undefined,
    time: held.has('hour')
      ? [fullHour, held.get('minute'), ...(second ? [second] : [])].map((part) => pad(part)).join(':')
      : undefined,
  };
}

function hasShortYear(element: Element): boolean {
  return element.getAttribute('maxlength') === '2' || /^yy$/i.test(element.getAttribute('placeholder') ?? '');
}

function entriesFor(end: Segment[], { date = '', time = '' }: Moment): SegmentsPlan['entries'] {
  const [year, month, day] = date.split('-');
  const [hours, minute, second = time && '00'] = time.split(':');
  const hasHalves = end.some(({ unit }) => unit === 'dayPeriod');
  const hour = hours && hasHalves ? pad(Number(hours) % 12 || 12) : hours;
  const parts = { year, month, day, hour, minute, second, dayPeriod: hours && (Number(hours) < 12 ? 'AM' : 'PM') };
  return end
    .toSorted((a, b) => ORDER.indexOf(a.unit) - ORDER.indexOf(b.unit))
    .flatMap((segment) => {
      const { element, unit } = segment;
      const part = parts[unit];
      if (!part) return [];
      const keys = unit === 'year' && hasShortYear(element) ? part.slice(2) : part;
      if (!(element instanceof HTMLSelectElement))
        return [{ id: idOf(element), keys: unit === 'dayPeriod' ? keys.charAt(0) : keys }];
      const option = [...element.options].findIndex(
        ({ label, disabled }) => !disabled && numberIn(label, segment) === numberIn(keys, segment),
      );
      if (option >= 0) return [{ id: idOf(element), keys, option }];
      throw new Failure(
        'not_applied',
        `the list of ${unit}s has no ${keys}, so the field was left alone`,
        'Give a value that it offers',
      );
    });
}

/** The moment with what it leaves out, such as the time of a day, taken from the field. Undefined if it does not fit. */
function completed(given: Moment, held: Moment): Moment | undefined {
  const whole = { date: given.date ?? held.date, time: given.time ?? held.time };
  const fits = whole.date?.length === held.date?.length && !whole.time === !held.time;
  return fits && !writeMoments([whole]).includes('?') ? whole : undefined;
}

function dateOrderOf(end: Segment[]): string {
  return end.flatMap(({ unit }) => (/^(?:year|month|day)$/.test(unit) ? unit.charAt(0) : [])).join('');
}

/** The widest field around the segment that is one moment, or else the end of a range that holds it. */
function endAround(segment: Element): Segment[] | undefined {
  const holds = (end: Segment[]): boolean => end.some(({ element }) => element === segment);
  return segmentedFieldsAround(segment).at(-1)?.ends.find(holds);
}

/** The `aria-valuenow` at which a spin button that took no keys shows them. Months may be counted from zero. */
export function valueLeftFor(id: number, keys: string): number | undefined {
  const element = elementOf(id);
  const segment = takesText(element) ? undefined : endAround(element)?.find((each) => each.element === element);
  if (!segment || segment.unit === 'dayPeriod' || !element.ariaValueNow) return undefined;
  const shown = numberIn(textOf(element), segment);
  return shown === undefined || shown === Number(keys)
    ? undefined
    : Number(element.ariaValueNow) + Number(keys) - shown;
}

export const segments: FieldKind<SegmentsPlan> = {
  recognise(field, { text, placement }) {
    // A bare number is for the one segment that was named.
    const own = placement === 'replace' && /\d\D+\d|\d ?[ap]\.?m/i.test(text) ? endAround(field) : undefined;
    if (!own) return undefined;
    const moments = momentsIn(text, dateOrderOf(own)) ?? [];
    if (!moments.length && field instanceof HTMLInputElement && !field.role) return undefined;
    const ends = moments.length === 2 ? (segmentedFieldsAround(field).at(-1)?.ends ?? []) : [own];
    const wanted = ends.flatMap((end, at) => (moments[at] && completed(moments[at], momentOf(end))) || []);
    if (!wanted.length || wanted.length !== moments.length) {
      const { date, time } = momentOf(own);
      const example = writeMoments([{ date: date && '2031-03-09'.slice(0, date.length), time: time && '14:30' }]);
      throw new Failure(
        'not_applied',
        `the field cannot take ${quote(text)}, so it was left alone`,
        `Write it like ${example}`,
      );
    }
    return {
      kind: 'segments',
      ids: ends.flatMap(([first]) => (first ? idOf(first.element) : [])),
      wanted: writeMoments(wanted),
      entries: ends.flatMap((end, at) => entriesFor(end, moments[at] ?? {})),
    };
  },
  read: (field) => writeMoments([momentOf(endAround(field) ?? [])]),
  joint: ' to ',
  compare: (_, typed, held) => (typed === held ? 'same' : 'different'),
};
