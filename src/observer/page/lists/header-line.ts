// Tells whether a line of ordinary cells names the columns under it, where no markup says that it is a header.
import { observer } from './observer.js';
import { classOf } from './tree.js';
import { valueIn } from './value.js';

const LONGEST_NAME = 40;
const BOLD = 600;
const HEADER_CLASS = /(?:^|[\s_-])(?:t?head|header|heading)s?(?:$|[\s_-])/i;
/** A record may be bold too, as unread mail is, but it has a number, a day or an address. */
const DATUM = /\d|@|^(?:today|yesterday|now)$/i;

/** How many records a line is compared with. */
export const COMPARED_RECORDS = 30;

/** Whether the cells have short words that all differ, and no links but those that sort this page. */
export function mayBeNames(cells: Element[]): boolean {
  const values = cells.map((cell) => valueIn(cell, true)).filter(({ text }) => text);
  const leadsAway = (url?: string): boolean => url !== undefined && new URL(url).pathname !== location.pathname;
  return (
    values.length > 1 &&
    new Set(values.map(({ text }) => text)).size === values.length &&
    values.every(({ text, url }) => text.length <= LONGEST_NAME && !DATUM.test(text) && !leadsAway(url))
  );
}

function isStressed(cell: Element): boolean {
  if ([cell, observer.parentOf(cell)].some((each) => each && HEADER_CLASS.test(classOf(each)))) return true;
  const text = cell.textContent?.trim();
  const holder = [...cell.querySelectorAll('*')].findLast((each) => each.textContent?.trim() === text) ?? cell;
  const { fontWeight, textTransform } = getComputedStyle(holder);
  return Number(fontWeight) >= BOLD || textTransform === 'uppercase';
}

/** Whether `cells` stand out from all the `records`, and share no value with them. */
export function isHeaderLine(cells: Element[], records: Element[][]): boolean {
  const standsOut = (line: Element[]): boolean => {
    const filled = line.filter((cell) => cell.textContent?.trim());
    return filled.length > 1 && filled.every(isStressed);
  };
  if (!records.length || !standsOut(cells) || !mayBeNames(cells)) return false;
  const names = cells.map((cell) => cell.textContent?.trim() || undefined);
  return !records.some((line) => standsOut(line) || line.some((cell, at) => cell.textContent?.trim() === names[at]));
}
