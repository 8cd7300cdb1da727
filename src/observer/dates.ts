// Converts dates and times as people write them into the form that a date or time input takes. An ambiguous date, such
// as 03/04/2031, is not converted.

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]* /;
const TIME = /(?:^|(?: at)? |(?<=\d)t)(?:(\d{1,2})(:\d\d(?::\d\d)?)?|(\d{1,2})\.(\d\d)) ?(?:([ap])\.?m\.?)?$/;

function pad(number: number | string): string {
  return String(number).padStart(2, '0');
}

/** "2031-03-09", or "2031-03" where no day is given. */
export function dateIn(text: string): string | undefined {
  const yearFirst = /^(\d{4})[-/.](\d{1,2})(?:[-/.](\d{1,2}))?$/.exec(text);
  if (yearFirst) return yearFirst.slice(1).filter(Boolean).map(pad).join('-');
  const words =
    text
      .replace(WEEKDAY, '')
      .replace(/(?<=\d)(?:st|nd|rd|th)\b|\b(?:the|of)\b/g, '')
      .match(/[a-z]+|\d+/g) ?? [];
  const year = words.find((word) => /^\d{4}$/.test(word));
  const day = words.find((word) => /^\d\d?$/.test(word));
  const month = MONTHS.findIndex((name) => words.some((word) => word.length >= 3 && name.startsWith(word))) + 1;
  if (!year || !month || words.length !== (day ? 3 : 2)) return undefined;
  return [year, month, ...(day ? [day] : [])].map(pad).join('-');
}

/** The time that ends the text, and what comes before it. A bare number is no time. */
function splitTime(text: string): { date: string; time: string } | undefined {
  const found = TIME.exec(text);
  if (!found) return undefined;
  const [, colonHour, colonRest, dotHour, dotMinutes, half] = found;
  const hour = Number(colonHour ?? dotHour);
  if (half ? hour < 1 || hour > 12 : !colonRest) return undefined;
  const fullHour = half ? (hour % 12) + (half === 'p' ? 12 : 0) : hour;
  return { date: text.slice(0, found.index), time: `${pad(fullHour)}${colonRest ?? `:${dotMinutes ?? '00'}`}` };
}

/**
 * The value for an input of this type, or the text itself if its form is unknown. The input rejects a date that does
 * not exist.
 */
export function pickerForm(type: string, typed: string): string {
  const text = typed
    .toLowerCase()
    .replace(/[\s,]+/g, ' ')
    .trim();
  if (type === 'date' || type === 'month') return dateIn(text) ?? typed.trim();
  const split = splitTime(text);
  if (type === 'time' && split && !split.date) return split.time;
  const date = type === 'datetime-local' && split && dateIn(split.date);
  return date ? `${date}T${split.time}` : typed.trim();
}
