// Reads numbers as people write them: "12,50", "1 250.5", "$5,000.00". Nothing here guesses what "1,250" means.

export type DecimalMark = '.' | ',';

export interface WrittenNumber {
  /** The number under each decimal mark that the text allows, in plain form: "-1250.5". */
  readings: Partial<Record<DecimalMark, string>>;
  /** The currency or unit around it, if any. */
  unit: string;
  /** Its digits and marks alone. */
  figures: string;
}

/** One letter straight after a number, as in "5k" or "12b", is no unit. */
const WRITTEN =
  /^([-+]?)(\p{L}{0,3}\p{Sc} ?|\p{L}{2,3}\.? |\p{L}{3}(?=-.*\.\d\d$)|)(-?)([\d.,](?:[\d.,'’ ]*[\d.,])?)( ?[\p{Sc}%°]| \p{L}{1,4}\.?|\p{L}{2,3}|)$/u;
/** Thousands, or the Indian groups of two before the last three. */
const GROUPED = /^[1-9]\d{0,2}(?:([.,'’ ])\d{3}(?:\1\d{3})*|(?:,\d\d)+,\d{3})$/;

function readingOf(figures: string, mark: DecimalMark): string | undefined {
  const [whole = '', fraction = '', ...more] = figures.split(mark);
  if (more.length || !/^\d*$/.test(fraction) || !(whole || fraction)) return undefined;
  if (!/^\d*$/.test(whole) && !GROUPED.test(whole)) return undefined;
  const digits = whole.replace(/\D/g, '').replace(/^0+/, '') || '0';
  return [digits, fraction.replace(/0+$/, '')].filter(Boolean).join('.');
}

/** Undefined if the text is no number. Readings are text, so that a long number loses no digit. */
export function parseNumber(text: string): WrittenNumber | undefined {
  const found = WRITTEN.exec(text.normalize('NFKC').replace('−', '-').trim());
  if (!found) return undefined;
  const [, sign, before = '', innerSign, figures = '', after = ''] = found;
  const signed = (mark: DecimalMark): string | undefined => {
    const reading = readingOf(figures, mark);
    return reading && reading !== '0' && (sign === '-' || innerSign) ? `-${reading}` : reading;
  };
  const readings = { '.': signed('.'), ',': signed(',') };
  return (readings['.'] ?? readings[',']) ? { readings, unit: (before + after).trim(), figures } : undefined;
}

/** What the number can mean: one value, or two for "1,250" where no decimal mark is known. */
export function meaningsOf({ readings }: WrittenNumber, mark?: DecimalMark): string[] {
  const local = mark && readings[mark];
  return local ? [local] : [...new Set(Object.values(readings).filter((reading) => reading !== undefined))];
}

/** Undefined for a missing or malformed language tag. */
export function decimalMarkOf(language: string): DecimalMark | undefined {
  try {
    const [locale] = Intl.NumberFormat.supportedLocalesOf(language);
    if (!locale) return undefined;
    return (1.5).toLocaleString(locale, { numberingSystem: 'latn' }).includes(',') ? ',' : '.';
  } catch {
    return undefined;
  }
}

/**
 * What a number can mean in a number input. The input's own mark is the point, so "1.250" on a German page has two
 * fair readings, and so has "1,250" on a page that names no language. An input for whole numbers settles both.
 */
export function meaningsInNumberInput(
  number: WrittenNumber,
  mark: DecimalMark | undefined,
  isWhole: boolean,
): string[] {
  const hasPoint = number.figures.includes('.');
  const meanings = meaningsOf(number, hasPoint ? (mark === ',' ? undefined : '.') : mark);
  const whole = meanings.filter((meaning) => !meaning.includes('.'));
  return isWhole && whole.length ? whole : meanings;
}
