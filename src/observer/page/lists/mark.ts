// Finds where reading left off. A row is known by where it stands and not by its text alone, so equal rows are all kept.
import type { Mark } from '../../list-protocol.js';
import type { Entry, List } from './list.js';
import { observer } from './observer.js';
import { topOf } from './scroller.js';
import { hashOf } from './tree.js';

/** Past this many rows, a list is not searched for a row that has moved. */
const MOST_SEARCHED = 2_000;
const TAIL_ROWS = 5;

/** The rows that a list draws at one moment. */
export interface Drawn {
  list: List;
  entries: Entry[];
  scroller: Element;
  isVirtual: boolean;
}

export function hashOfRow(list: List, entry: Entry | undefined): number {
  return entry ? hashOf([...list.read(entry).values()].map(({ text, url = '' }) => text + url).join('\n')) : 0;
}

function tailHashAt({ list, entries }: Drawn, index: number): number {
  return hashOf(
    entries
      .slice(Math.max(0, index - TAIL_ROWS), index)
      .map((entry) => hashOfRow(list, entry))
      .join(),
  );
}

export function markAt(drawn: Drawn, index: number): Mark | undefined {
  const { list, entries, scroller } = drawn;
  const entry = entries[index];
  if (!entry) return undefined;
  return {
    index,
    id: observer.idOf(entry.element),
    hash: hashOfRow(list, entry),
    tailHash: drawn.isVirtual ? 0 : tailHashAt(drawn, index),
    firstHash: hashOfRow(list, entries[0]),
    top: topOf(entry, scroller),
    height: entry.element.getBoundingClientRect().height,
    place: entry.place,
  };
}

/** Whether undrawn rows lie between this row and the one before it, as they do before a row that is kept for its focus. */
export function isAfterGap({ entries, scroller, isVirtual }: Drawn, index: number): boolean {
  const [before, entry] = [entries[index - 1], entries[index]];
  if (!isVirtual || !before || !entry || (entry.place ?? 0) - 1 === before.place) return false;
  const gap = entry.element.getBoundingClientRect().top - before.element.getBoundingClientRect().bottom;
  return gap > scroller.clientHeight / 2;
}

function afterPlace(drawn: Drawn, place: number): number | undefined {
  const { entries } = drawn;
  const index = entries.findIndex((entry) => (entry.place ?? 0) > place);
  if (index < 0) return entries.length;
  return entries[index]?.place === place + 1 || entries[index - 1]?.place === place ? index : undefined;
}

function afterOffset({ list, entries, scroller }: Drawn, mark: Mark): number | undefined {
  const shifts = entries.map((entry) => topOf(entry, scroller) - mark.top);
  const half = mark.height / 2;
  // A list that measures its rows as it draws them moves them, so the same element with a text of its own counts too.
  const alike = entries.filter((entry) => hashOfRow(list, entry) === mark.hash);
  const [only] = alike;
  if (only && alike.length === 1 && only.element === observer.findElement(mark.id)) {
    const index = entries.indexOf(only);
    if (Math.abs(shifts[index] ?? 0) < scroller.clientHeight / 2) return index + 1;
  }
  const level = shifts.findLastIndex((shift) => Math.abs(shift) < half);
  if (level >= 0) return level + 1;
  const next = shifts.findIndex((shift) => shift > 0);
  if (next < 0) return entries.length;
  return (shifts[next] ?? 0) < mark.height + half ? next : undefined;
}

function afterElement(drawn: Drawn, mark: Mark): number | undefined {
  const { list, entries } = drawn;
  const isSame = (entry: Entry | undefined): boolean => hashOfRow(list, entry) === mark.hash;
  const element = observer.findElement(mark.id);
  const index =
    entries[mark.index]?.element === element ? mark.index : entries.findIndex((entry) => entry.element === element);
  const hasSameStart = hashOfRow(list, entries[0]) === mark.firstHash;
  if (index >= 0 && (hasSameStart || isSame(entries[index]))) return index + 1;
  // The list was drawn anew, with more rows at its end.
  if (hasSameStart && isSame(entries[mark.index])) return mark.index + 1;
  if (entries.length > MOST_SEARCHED) return undefined;
  // It was also moved. One equal row proves little, so the rows before it must be equal too.
  const alike = entries.flatMap((entry, at) => (isSame(entry) && tailHashAt(drawn, at) === mark.tailHash ? at : []));
  return alike.length === 1 && mark.index > 0 ? (alike[0] ?? 0) + 1 : undefined;
}

/** The index of the first drawn row after the mark, which may be past the last. Undefined if that cannot be told. */
export function indexAfter(drawn: Drawn, mark: Mark | undefined): number | undefined {
  if (!mark) return 0;
  if (!drawn.isVirtual) return afterElement(drawn, mark);
  const isPlaced = mark.place !== undefined && drawn.entries[0]?.place !== undefined;
  return isPlaced ? afterPlace(drawn, mark.place ?? 0) : afterOffset(drawn, mark);
}
