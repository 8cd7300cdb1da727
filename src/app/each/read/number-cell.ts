// Turns a workbook's number into the text that a person would type for it. The cell's format says what it stands for.
import type { Cell } from './sheet.js';

type Formats = Pick<typeof import('./parsers.js'), 'format' | 'getFormatDateInfo' | 'getFormatInfo'>;

/** A spreadsheet keeps this many digits. Further ones are noise from binary fractions, or have been lost. */
const DIGITS = 15;
const DAYS_FROM_1900_TO_1904 = 1462;
const SECONDS_A_DAY = 86_400;
const PLAIN = new Intl.NumberFormat('en-US', { useGrouping: false, maximumSignificantDigits: DIGITS });
/** Formats that make a code of a number: leading zeros, or marks between its digits as in a phone number. */
const CODE = /^[^.,#]*00[^.,]*$|[0#](?:\) ?|[-/])[0#]/;

function dateText(formats: Formats, serial: number, pattern: string, is1904: boolean): string {
  const { format, getFormatDateInfo } = formats;
  // A duration, such as [h]:mm, is no time of day.
  if (/\[(?:h+|m+|s+)\]/i.test(pattern)) return format(pattern, serial);
  const { year, month, day, hours, minutes, seconds } = getFormatDateInfo(pattern);
  const hasSeconds = seconds && Math.round(serial * SECONDS_A_DAY) % 60 !== 0;
  const date = year || month || day ? ['yyyy-mm-dd'] : [];
  const time = hours || minutes || seconds ? [hasSeconds ? 'hh:mm:ss' : 'hh:mm'] : [];
  return format([...date, ...time].join(' '), serial + (is1904 ? DAYS_FROM_1900_TO_1904 : 0));
}

/**
 * A date becomes 2027-03-01, whatever its format, since 03/01/27 has several readings. An amount loses its currency and
 * grouping, and is never rounded. A percentage and a code are as the cell shows them.
 */
export function numberCell(formats: Formats, value: number, pattern: string, is1904: boolean): Cell {
  const { isDate, isPercent, minDecimals, maxDecimals, type } = formats.getFormatInfo(pattern);
  if (isDate) {
    const text = value < 0 && !is1904 ? '#' : dateText(formats, value, pattern, is1904);
    return text.startsWith('#') ? { text: '', fault: 'is formatted as a date, and holds none' } : { text };
  }
  if (Math.abs(value) >= 10 ** DIGITS)
    return { text: '', fault: `holds a number of over ${DIGITS} digits, which a spreadsheet keeps only as text` };
  const digitsOfPattern = pattern.replace(/\[[^\]]*\]|[_*].|[\\"]/g, '');
  if (Number.isInteger(value) && !isPercent && type !== 'scientific' && CODE.test(digitsOfPattern))
    return { text: formats.format(pattern, value).trim() };
  const [whole, decimals = ''] = PLAIN.format(isPercent ? value * 100 : value).split('.');
  const isFixed = ['number', 'grouped', 'currency', 'percent'].includes(type);
  const figures = [whole, decimals.padEnd(isFixed ? minDecimals : 0, '0')].filter(Boolean).join('.');
  return { text: isPercent ? `${figures}%` : figures, isShownRounded: isFixed && decimals.length > maxDecimals };
}
