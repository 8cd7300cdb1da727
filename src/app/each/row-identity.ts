// Tells which entry of a record belongs to which row. Rows are known by what they hold, never by their place.
import { createHash } from 'node:crypto';
import { parseNumber } from '../../observer/numbers.js';
import { fold } from '../../observer/wording.js';
import type { Entry } from './journal.js';
import { columnKey } from './read/table.js';

export type Identity = Pick<Entry, 'exact' | 'cells' | 'dates'>;

export interface Pairing {
  entry: Entry;
  /** The row is only like the entry's: it may be that row after an edit. */
  isChanged?: boolean;
}

/** Of equal rows, as many as were entered count as entered, even if some have since been deleted. */
const PRECEDENCE: readonly Entry['state'][] = ['done', 'sent', 'failed', 'open'];
const DATE = /^(\d{1,4})[-/.](\d{1,2})[-/.](\d{1,4})(?:[ t]0?0:00(?::00)?)?$/i;

export function hashOf(data: unknown): string {
  return createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 16);
}

/** Opening a file in a spreadsheet and saving it turns 007 into 7, 12.50 into 12,5 and 2027-03-01 into 3/1/27. */
function asResaved(text: string): string {
  const folded = fold(text);
  const date = DATE.exec(folded)?.slice(1);
  if (date) return String(date.map((part) => Number(part) % 100).sort());
  const { readings } = parseNumber(folded) ?? {};
  return readings?.['.'] ?? readings?.[','] ?? folded;
}

function identityOf(cells: (readonly [key: string, text: string])[], hashCell: (text: string) => string): Identity {
  const dates = cells.flatMap(([, text]) => (DATE.test(text) ? text : []));
  const forms = dates.map((text) => text.replace(/\d{4}/, 'y').replace(/\d/g, ''));
  return {
    exact: hashOf(cells),
    dates: [hashOf(forms), hashOf(dates.map((text) => DATE.exec(text)?.slice(1).map(Number)))],
    cells: Object.fromEntries(cells.map(([key, text]) => [key, text && hashCell(text)])),
  };
}

/** The rows of one table, which all have the same columns. */
export function identitiesOf(rows: readonly Readonly<Record<string, string>>[]): Identity[] {
  const columns = Object.keys(rows[0] ?? {})
    .map((name) => ({ name, key: columnKey(name) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  const hashes = new Map<string, string>();
  const hashCell = (text: string): string => {
    const hash = hashes.get(text) ?? hashOf(asResaved(text));
    hashes.set(text, hash);
    return hash;
  };
  return rows.map((row) =>
    identityOf(
      columns.map(({ name, key }) => [key, row[name] ?? '']),
      hashCell,
    ),
  );
}

/** 2027-01-03 may be saved again as 3/1/27, but never as 2027-03-01. */
function hasOtherDates({ dates: [form, dates] }: Identity, other: Identity): boolean {
  return form === other.dates[0] && dates !== other.dates[1];
}

function groupBy<Item>(items: Iterable<Item>, keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) for (const key of keysOf(item)) groups.get(key)?.push(item) ?? groups.set(key, [item]);
  return groups;
}

function filledCells({ cells }: Identity): string[] {
  return Object.entries(cells).flatMap(([key, hash]) => (hash ? `${key} ${hash}` : []));
}

export function wasSent({ state }: Entry): boolean {
  return state === 'done' || state === 'sent';
}

/** Pairs rows with entries, one to one, so that equal rows each count. The result is in the order of `rows`. */
export function pairRows(rows: readonly Identity[], entries: readonly Entry[]): (Pairing | undefined)[] {
  const pairings: (Pairing | undefined)[] = rows.map(() => undefined);
  const free = new Set(entries.toSorted((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state)));
  const pairBy = (candidates: Entry[], keyOf: (identity: Identity) => string): void => {
    const groups = groupBy(candidates, (entry) => [keyOf(entry)]);
    for (const [at, row] of rows.entries()) {
      const group = pairings[at] ? [] : groups.get(keyOf(row));
      const entry = group?.find((each) => free.has(each) && !hasOtherDates(row, each));
      if (entry && free.delete(entry)) pairings[at] = { entry };
    }
  };
  pairBy([...free], ({ exact }) => exact);

  // The file may have gained or lost a column since.
  const columns = Object.keys(rows[0]?.cells ?? {});
  for (const group of groupBy([...free].filter(wasSent), ({ cells }) => [Object.keys(cells).join()]).values()) {
    const earlier = Object.keys(group[0]?.cells ?? {});
    const shared = columns.filter((key) => earlier.includes(key));
    if (shared.length === Math.min(columns.length, earlier.length))
      pairBy(group, ({ cells }) => shared.map((key) => cells[key]).join());
  }

  // An entered row that is gone from the file may be there with an edit. It then keeps half of its cells, among them
  // one that no other entry has.
  const owners = groupBy(entries, filledCells);
  for (const [at, row] of rows.entries()) {
    if (pairings[at] || !free.size) continue;
    const cells = filledCells(row);
    const isLike = (entry: Entry): boolean =>
      free.has(entry) &&
      wasSent(entry) &&
      filledCells(entry).filter((cell) => cells.includes(cell)).length * 2 >= cells.length;
    const entry = cells
      .flatMap((cell) => (owners.get(cell)?.length === 1 ? (owners.get(cell) ?? []) : []))
      .find(isLike);
    if (entry && free.delete(entry)) pairings[at] = { entry, isChanged: true };
  }
  return pairings;
}
