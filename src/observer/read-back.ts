// Compares what was typed with what a field holds, as what it is: lines of text, a day, a time, a number or a code.

import { type DateMask, daysMeant } from './date-masks.js';
import { pickerForm } from './dates.js';
import { differsInYearLength, hasGainedScheme, isInternationalForm } from './dressed-forms.js';
import { type DecimalMark, meaningsOf, parseNumber } from './numbers.js';

/** How a field's content compares with the text that was typed. Only `different` is a failure. */
export type ReadBack = 'same' | 'reformatted' | 'different';

/** What a field and its page say of how values are written there. */
export interface FieldFormat {
  /** It has several lines. In `rich` text an empty line is a matter of markup, and cannot be counted. */
  lines?: 'plain' | 'rich';
  decimalMark?: DecimalMark;
  dateMask?: DateMask;
  /** The order of day, month and year in the page's language, such as "dmy". */
  dateOrder?: string;
  /** Its label says that its figures name something, as a version's do. */
  isIdentifier?: boolean;
}

/** Undefined if the two texts are not values of its kind. */
type Comparison = (typed: string, held: string, format: FieldFormat) => boolean | undefined;

function tidy(text: string): string {
  return text.replace(/\s+/g, ' ').trim().toLowerCase();
}

function lettersAndDigits(text: string): string {
  return text.replace(/[^\p{L}\p{N}\p{M}]/gu, '');
}

function count(text: string, sign: string): number {
  return text.split(sign).length - 1;
}

function hasSameLines(typed: string, held: string, { lines }: FieldFormat): boolean {
  if (lines !== 'rich') return held === typed.trimEnd() || held === typed.trim();
  const linesOf = (text: string): string =>
    text
      .replace(/\u00a0/g, ' ')
      .replace(/\s*\n/g, '\n')
      .replace(/^\n|\s+$/g, '');
  return linesOf(typed) === linesOf(held);
}

const isSameDay: Comparison = (typed, held, { dateMask, dateOrder }) => {
  const wanted = daysMeant(typed, dateMask?.order);
  if (!wanted) return undefined;
  const figuresOf = (text: string): string => String(text.match(/\d+/g)?.map(Number));
  const isInFigures = !/\p{L}/u.test(typed + held);
  if (isInFigures && (figuresOf(typed) === figuresOf(held) || held === lettersAndDigits(typed))) return true;
  const meant = wanted.length > 1 ? (daysMeant(typed, dateOrder) ?? []) : wanted;
  const found = daysMeant(held, dateMask?.order ?? dateOrder) ?? [];
  if (meant.length === 1 && found.includes(meant[0] ?? '')) return true;
  // Figures that make no day, such as 0171-23-45, may be a code that a mask groups in its own way.
  return wanted.length || dateMask ? false : undefined;
};

const isSameTime: Comparison = (typed, held) => {
  const [wanted, found] = [typed, held].map((text) => /^(\d\d:\d\d)(?::00|(:\d\d))?$/.exec(pickerForm('time', text)));
  return wanted && found ? wanted[1] === found[1] && wanted[2] === found[2] : undefined;
};

/** "1000" may become "$1,000.00", but "1.5" may not become "15", nor "1250" "12.50". */
const isSameNumber: Comparison = (typed, held, { decimalMark, isIdentifier }) => {
  const [wanted, found] = [parseNumber(typed), parseNumber(held)];
  if (!wanted || !found) return undefined;
  const hasLostUnit = found.unit ? !found.unit.includes(wanted.unit) : /\p{L}/u.test(wanted.unit);
  if (hasLostUnit && wanted.unit) return false;
  if (wanted.figures === found.figures)
    return wanted.readings['.'] === found.readings['.'] && wanted.readings[','] === found.readings[','];
  // Version 3.10 is not version 3.1, though 3.0 is 3.
  if (isIdentifier && /\.\d*[1-9]0+$/.test(wanted.figures)) return false;
  // The zeros of a postcode such as 01234 are part of it.
  if (/^0\d{2,}$/.test(wanted.figures) && !found.figures.startsWith('0')) return false;
  const showsPoint = found.readings[','] === undefined && found.figures.includes('.');
  const [meant, other] = meaningsOf(wanted, decimalMark ?? (showsPoint ? '.' : undefined));
  return other === undefined && meaningsOf(found, decimalMark).includes(meant ?? '');
};

/** A mask may add, move or drop the punctuation of a code, such as a phone number. Words keep theirs. */
function isSameCode(typed: string, held: string): boolean {
  const [wanted, found] = [lettersAndDigits(typed), lettersAndDigits(held)];
  const gainedDialCode =
    held.startsWith('+') && wanted.length >= 7 && /^\d{1,3}$/.test(found.replace(wanted, '')) && found.endsWith(wanted);
  if (wanted !== found && !gainedDialCode) return false;
  const isLongNumber = /^[\d\W]{6,}$/.test(typed);
  const groupsOf = (text: string): string[] => text.match(/\d+/g) ?? [];
  const [given, made] = [groupsOf(typed), groupsOf(held)];
  // In a short value the groups carry meaning: 1:30 is not 13:0. So they do in an address such as 10.1.11.2.
  const groupsMatter = wanted.length < 6 || /^\d{1,3}(?:\.\d{1,3}){3}$/.test(typed);
  if (groupsMatter && given.length > 1 && made.length > 1 && String(given) !== String(made)) return false;
  const separators = isLongNumber ? /[\s()./+-]/ : /\d/.test(typed) ? /[\s()/-]/ : /^$/;
  const signs = [...typed.replace(/[\p{L}\p{N}\p{M}]/gu, '')].filter((sign) => !separators.test(sign));
  const hasClosedBracket =
    !isLongNumber && /[([{"'`]/.test(typed) && [...')]}"\'`'].some((sign) => count(held, sign) > count(typed, sign));
  return !hasClosedBracket && signs.every((sign) => count(held, sign) >= count(typed, sign));
}

/** A field may dress a value: change its case, group its digits, add a currency. Any other change is `different`. */
export function compareReadBack(typed: string, held: string, format: FieldFormat = {}): ReadBack {
  const text = typed.replace(/\r\n?/g, '\n');
  if (held === text) return 'same';
  const [wanted, found] = [text.normalize('NFC'), held.normalize('NFC')];
  return isSameValue(wanted, found, format) ? 'reformatted' : 'different';
}

function isSameValue(typed: string, held: string, format: FieldFormat): boolean {
  if (format.lines && typed.trim().includes('\n')) return typed === held || hasSameLines(typed, held, format);
  const [wanted, found] = [tidy(typed), tidy(held)];
  if (wanted === found) return true;
  if (format.lines && /\p{L}/u.test(wanted)) return false;
  if (hasGainedScheme(wanted, found) || isInternationalForm(wanted, found)) return true;
  if (!format.dateMask && differsInYearLength(wanted, found)) return true;
  return (
    isSameDay(wanted, found, format) ??
    isSameTime(wanted, found, format) ??
    isSameNumber(wanted, found, format) ??
    isSameCode(wanted, found)
  );
}
