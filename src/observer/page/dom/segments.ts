// A date or a time whose parts are controls of their own.

import { accessibleName } from './accessible-name.js';
import { isRendered, parentOf } from './dom.js';

const UNITS = ['year', 'month', 'day', 'hour', 'minute', 'second', 'dayPeriod'] as const;
export type Unit = (typeof UNITS)[number];

export interface Segment {
  element: Element;
  unit: Unit;
}

const PART = '[role=spinbutton], input:not([type]), input:is([type=text], [type=number], [type=tel]), select';
const UNIT_BY_MAXIMUM: Record<string, Unit> = { 31: 'day', 23: 'hour', 59: 'minute', 9999: 'year' };
const MOST_LEVELS = 4;
const MOST_PARTS = 14;
const TALLEST_PX = 160;

/** The names that `Intl.DisplayNames` has in 13 languages. Asking it for them would cost every page 4 ms. */
const WORDS: Record<Unit, string> = {
  year: 'yyyy|yy|year|jahr|année|año|anno|ano|jaar|rok|år|год|年|년',
  month: 'month|monat|mois|mes|mese|mês|maand|miesiąc|månad|месяц|月|월',
  day: 'dd|day|tag|jour|día|giorno|dia|dag|dzień|день|日|일',
  hour: 'hh|hour|stunde|heure|hora|ora|uur|godzina|timme|час|時|小时|시',
  minute: 'minute|minuto|minuut|minuta|minut|минута|分|分钟|분',
  second: 'ss|second|sekunde|seconde|segundo|secondo|sekunda|sekund|секунда|秒|초',
  dayPeriod:
    'meridiem|am/pm|tageshälfte|cadran|a.m./p.m.|a. m./p. m.|rano / po południu / wieczorem|fm/em|午前/午後|上午/下午|오전/오후',
};

const UNIT_BY_WORD = new Map(UNITS.flatMap((unit) => WORDS[unit].split('|').map((word) => [word, unit] as const)));

function unitNamed(word: string): Unit | undefined {
  return UNIT_BY_WORD.get(word.replace(/\s/g, ' ')) ?? UNIT_BY_WORD.get(word.replace(/s$/, ''));
}

function isHalfOfDay(part: Element): boolean {
  const texts = part instanceof HTMLSelectElement ? [...part.options].map(({ label }) => label) : [];
  return texts.length <= 3 && texts.some((text) => /^pm$/i.test(text.trim()));
}

function isBeforeColon(part: Element): boolean {
  return (part.nextSibling?.textContent?.trim() || part.nextElementSibling?.textContent?.trim()) === ':';
}

function unitOf(part: Element, before: Unit | undefined): Unit | undefined {
  if (isHalfOfDay(part)) return 'dayPeriod';
  const name = accessibleName(part).split(/[,(]/)[0] ?? '';
  const words = [name, part.getAttribute('placeholder'), part.getAttribute('autocomplete')?.replace('bday-', '')];
  const named = words.map((word) => unitNamed(word?.toLowerCase().replace(/[\s:*]+$/, '') ?? '')).find(Boolean);
  const isMm = words.some((word) => /^mm$/i.test(word ?? ''));
  const unit = named ?? (isMm ? (before === 'hour' ? 'minute' : 'month') : undefined);
  if (unit || part.getAttribute('role') !== 'spinbutton') return unit;
  const maximum = part.getAttribute('aria-valuemax') ?? '';
  if (maximum === '12') return isBeforeColon(part) ? 'hour' : 'month';
  return maximum === '59' && before === 'minute' ? 'second' : UNIT_BY_MAXIMUM[maximum];
}

function partsIn(box: Element): Element[] {
  return [...box.querySelectorAll(PART)].filter((part) => isRendered(part) && part.ariaHidden !== 'true');
}

/** The parts as one moment, or as the two ends of a range. Undefined unless all of them belong. */
function asMoments(parts: Element[]): Segment[][] | undefined {
  const ends: Segment[][] = [[]];
  for (const element of parts) {
    const unit = unitOf(element, ends.at(-1)?.at(-1)?.unit);
    if (!unit) return undefined;
    if (ends.at(-1)?.some((segment) => segment.unit === unit)) ends.push([]);
    ends.at(-1)?.push({ element, unit });
  }
  const isWhole = (end: Segment[]): boolean => {
    const has = (wanted: Unit): boolean => end.some(({ unit }) => unit === wanted);
    return has('hour') === has('minute') && (has('month') ? has('year') : has('hour') && !has('day'));
  };
  return ends.length <= 2 && ends.every(isWhole) ? ends : undefined;
}

export interface SegmentedField {
  box: Element;
  ends: Segment[][];
}

/** The boxes around the element that hold only whole dates and times, innermost first. */
export function segmentedFieldsAround(element: Element): SegmentedField[] {
  if (!element.matches(PART) || !(unitOf(element, undefined) ?? unitOf(element, 'hour'))) return [];
  const fields: SegmentedField[] = [];
  let box = parentOf(element);
  for (let level = 0; box && box !== document.body && level < MOST_LEVELS; level++, box = parentOf(box)) {
    const parts = partsIn(box);
    if (parts.length > MOST_PARTS || box.getBoundingClientRect().height > TALLEST_PX) break;
    const ends = parts.length > (fields.at(-1)?.ends.flat().length ?? 1) ? asMoments(parts) : undefined;
    if (ends) fields.push({ box, ends });
    // Two fields that each have a name are not the ends of one range.
    if (box.matches('fieldset, [role=group]:is([aria-label], [aria-labelledby])') && fields.length) break;
  }
  return fields;
}
