// The rows of a file, each with what the batch's record says of it.
import { randomUUID } from 'node:crypto';
import { join, parse } from 'node:path';
import type { Deadline } from '../../core/deadline.js';
import { plural, quote } from '../../core/text.js';
import type { EachCounts, EachStatus } from '../../report/each.js';
import { ensurePrivateDir } from '../storage/private-dir.js';
import { claim, otherClaims } from './claims.js';
import { type Entry, Journal, otherBatches } from './journal.js';
import { refuse } from './read/sheet.js';
import type { Table, TableRow } from './read/table.js';
import type { TableFile } from './read/table-file.js';
import { hashOf, type Identity, identitiesOf, type Pairing, pairRows, wasSent } from './row-identity.js';
import type { RowTask } from './row-task.js';

export interface BatchRow extends TableRow {
  /** The id of its entry in the record. */
  id: string;
  identity: Identity;
  status: EachStatus;
  cause?: string;
  output?: string[];
}

export interface BatchSource {
  stateDir: string;
  file: TableFile;
  table: Table;
  task: Pick<RowTask, 'site' | 'fingerprint' | 'checked'>;
  /** The batch's name, if the caller gave one. */
  name?: string;
}

const NOT_IN_NAME = /[^\p{L}\p{N}_-]+/gu;
const MOST_NAME_CHARACTERS = 60;
export const CUT_SHORT = 'it was cut short after its submit';

function nameOf({ name, file, task }: BatchSource): string {
  if (name === undefined) {
    // The ending is left out, so that a CSV file saved as a workbook stays the same batch.
    const { dir, name: stem } = parse(file.path);
    const hash = hashOf([dir, stem, file.sheet?.toLowerCase(), task.fingerprint]).slice(0, 8);
    return `${stem.toLowerCase().replace(NOT_IN_NAME, '-').slice(0, 30).toWellFormed()}-${hash}`;
  }
  if (name.search(NOT_IN_NAME) < 0 && name.length <= MOST_NAME_CHARACTERS) return name.toLowerCase();
  return refuse(`${quote(name)} cannot name a batch`, `Use up to ${MOST_NAME_CHARACTERS} letters, digits, - and _`);
}

function standingOf(row: TableRow, pairing: Pairing | undefined): Pick<BatchRow, 'status' | 'cause'> {
  const { state, cause } = pairing?.entry ?? {};
  if (pairing?.isChanged) return { status: 'uncertain', cause: 'it may be an edit of a row that was sent before' };
  if (state === 'done') return { status: 'done' };
  if (state === 'sent') return { status: 'uncertain', cause: cause ?? CUT_SHORT };
  if (row.fault) return { status: 'failed', cause: row.fault };
  return state === 'failed' ? { status: 'failed', cause } : { status: 'left' };
}

function isUnsent({ status }: BatchRow): boolean {
  return status === 'left' || status === 'failed';
}

export class Batch {
  readonly rows: BatchRow[];
  readonly doneBefore: number;
  #unclaim = (): void => {};

  /** Takes the batch's lock, which `close` gives back. Throws if the rows may belong to another batch. */
  static async open(source: BatchSource, deadline: Deadline): Promise<Batch> {
    const name = nameOf(source);
    const records = ensurePrivateDir(join(ensurePrivateDir(source.stateDir), 'each'));
    const folder = ensurePrivateDir(join(records, source.task.site.replace(NOT_IN_NAME, '-').slice(0, 200) || 'any'));
    const journal = await Journal.open(folder, name, deadline);
    let unclaim = (): void => {};
    try {
      const batch = new Batch(
        name,
        journal,
        source.table.rows.map((row) => source.task.checked(row)),
      );
      // Each call claims before it looks, so of two that start at once at least one sees the other.
      const unsent = batch.rows.filter(isUnsent).map(({ id, identity }): Entry => ({ id, state: 'sent', ...identity }));
      unclaim = claim(folder, name, unsent);
      batch.#unclaim = unclaim;
      if (source.name === undefined) {
        batch.#requireOwnRows(otherClaims(folder, name), (rows) => `another call is entering ${rows} of this file`);
        batch.#requireOwnRows(otherBatches(folder, name), (rows) => `this site has had ${rows} of this file already`);
      }
      return batch;
    } catch (error) {
      unclaim();
      await journal.close();
      throw error;
    }
  }

  private constructor(
    readonly name: string,
    private readonly journal: Journal,
    rows: readonly TableRow[],
  ) {
    const identities = identitiesOf(rows.map(({ cells }) => cells));
    const pairings = pairRows(identities, journal.entries);
    this.rows = rows.map((row, at) => {
      const pairing = pairings[at];
      // A changed row that is sent after all is a row of its own, and the earlier one stays on record.
      const id = pairing && !pairing.isChanged ? pairing.entry.id : randomUUID();
      return { ...row, id, identity: identities[at] as Identity, ...standingOf(row, pairing) };
    });
    this.doneBefore = this.counts.done;
  }

  get path(): string {
    return this.journal.path;
  }

  get counts(): EachCounts {
    const counts = { done: 0, failed: 0, uncertain: 0, left: 0 };
    for (const { status } of this.rows) counts[status]++;
    return counts;
  }

  /** The rows to try. Those that failed before come last, so that they cannot use up every call's time. */
  pending(resend: readonly number[]): BatchRow[] {
    const unknown = resend.find((number) => !this.rows.some((row) => row.number === number));
    if (unknown !== undefined) refuse(`the file has no row ${unknown} to resend`, 'Give the numbers from the reply');
    const having = (status: EachStatus): BatchRow[] => this.rows.filter((row) => row.status === status && !row.fault);
    return [
      ...having('uncertain').filter(({ number }) => resend.includes(number)),
      ...having('left'),
      ...having('failed'),
    ];
  }

  /** Writes the row's state to the disk, and then takes it on. */
  mark(row: BatchRow, state: Entry['state'], cause?: string): void {
    const entry = { id: row.id, state, ...row.identity, cause };
    this.journal.write(entry);
    Object.assign(row, { cause: undefined }, standingOf(row, { entry }));
  }

  close(): Promise<void> {
    this.#unclaim();
    return this.journal.close();
  }

  /** A copy of a file, or reworded steps, may be the same job or a new one. Only the caller knows which. */
  #requireOwnRows(others: Map<string, Entry[]>, say: (rows: string) => string): void {
    const identities = this.rows.map(({ identity }) => identity);
    const overlaps = [...others].map(([name, entries]) => {
      const pairings = pairRows(identities, entries.filter(wasSent));
      const isShared = (row: BatchRow, at: number): boolean =>
        isUnsent(row) && pairings[at] !== undefined && !pairings[at].isChanged;
      return { name, count: this.rows.filter(isShared).length };
    });
    const [most] = overlaps.sort((a, b) => b.count - a.count);
    if (most?.count)
      refuse(
        `${say(plural(most.count, 'row'))}, from another file or by other steps`,
        `To send only the rest, give batch: ${quote(most.name)} (on the command line, --batch). To send them all, give a new name as batch`,
      );
  }
}
