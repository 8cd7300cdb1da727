import { byteLength, clip, oneLine } from '../../core/text.js';
import { fold } from '../../observer/wording.js';

/** Room for two listings and a delta in one reply. */
const PAGE_BYTES = 3_000;
const LONGEST_LINE = 500;

export interface Paging {
  filter?: string;
  offset?: number;
}

/** An entry is one line, or several that stay together. */
export type Entry = string | string[];

interface Logged {
  isEarlier?: boolean;
}

export function ofThisPage<Item extends Logged>(items: readonly Item[]): Item[] {
  return items.filter(({ isEarlier }) => !isEarlier);
}

export function thisPageFirst(a: Logged, b: Logged): number {
  return Number(a.isEarlier ?? false) - Number(b.isEarlier ?? false);
}

/** Without the mark, a fault that a reload has cured would seem to be still there. */
export function markEarlier({ isEarlier }: Logged, line: string): string {
  return isEarlier ? `(page before) ${line}` : line;
}

export function fitsFilter(entry: Entry, filter: string | undefined): boolean {
  return !filter || fold([entry].flat().join(' ')).includes(fold(filter));
}

/** One page of the entries, and how to get the next. Entries are cut only here, so they must be redacted already. */
export function pageOf(entries: Entry[], { offset = 0 }: Paging, whenEmpty: string): string[] {
  if (!entries.length) return [whenEmpty];
  const lines: string[] = [];
  let next = Math.floor(offset);
  for (let left = PAGE_BYTES; next < entries.length; next++) {
    const own = [entries[next] ?? []].flat().map((line) => clip(oneLine(line), LONGEST_LINE));
    left -= byteLength(own.join('\n'));
    if (left < 0 && lines.length) break;
    lines.push(...own);
  }
  if (!lines.length) return [`nothing past offset=${offset}; there are ${entries.length}`];
  return next < entries.length
    ? [...lines, `${entries.length - next} more: repeat with offset=${next}, or a filter`]
    : lines;
}
