// The record of a batch: which rows have been sent, and what came of them. It is a file of JSON lines that only grows.
import { closeSync, fstatSync, fsyncSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import * as z from 'zod';
import type { Deadline } from '../../core/deadline.js';
import { Failure, messageOf } from '../../core/failure.js';
import { quote } from '../../core/text.js';

const ENDING = '.jsonl';
const LOCK = { stale: 5_000, update: 1_000, realpath: false, onCompromised: (): void => {} };
/** Long enough for the lock of a process that was killed to go stale. */
const LOCK_WAIT_MS = 8_000;
const LOCK_RETRY_MS = 100;

const entrySchema = z.object({
  /** Names one row's attempts. A later line with the same id replaces an earlier one. */
  id: z.string(),
  /** `sent` is written before a submit, and stays if nothing shows how the submit ended. `open` takes it back. */
  state: z.enum(['sent', 'open', 'done', 'failed']),
  /** A hash of the row's exact text. */
  exact: z.string(),
  /** For each column, a hash of its cell that a spreadsheet's way of saving does not change. */
  cells: z.record(z.string(), z.string()),
  /** A hash of how the row writes its dates, and one of the dates themselves. */
  dates: z.tuple([z.string(), z.string()]),
  cause: z.string().optional(),
});

export type Entry = z.output<typeof entrySchema>;

export function lineOf(entry: Entry): string {
  return `\n${JSON.stringify(entry)}\t`;
}

export function entriesIn(text: string, path: string): Entry[] {
  const entries = new Map<string, Entry>();
  // A line that lacks its end was being written at a crash, so what it announced never happened.
  for (const line of text.split('\n').filter((each) => each.endsWith('\t'))) {
    try {
      const entry = entrySchema.parse(JSON.parse(line));
      entries.set(entry.id, entry);
    } catch {
      throw new Failure(
        'invalid_request',
        `the record ${path} is damaged, so the rows that were entered cannot be told`,
        'Remove the entered rows from the file, and delete the record',
      );
    }
  }
  return [...entries.values()];
}

/** The entries of every batch in `folder` but `except`, by the batch's name. */
export function otherBatches(folder: string, except: string): Map<string, Entry[]> {
  const names = readdirSync(folder).filter((file) => file.endsWith(ENDING) && file !== except + ENDING);
  const read = (path: string): Entry[] => entriesIn(readFileSync(path, 'utf8'), path);
  return new Map(names.map((file) => [file.slice(0, -ENDING.length), read(join(folder, file))]));
}

export function isHeld(folder: string, batch: string): boolean {
  return lockfile.checkSync(join(folder, batch + ENDING), LOCK);
}

function inUse(batch: string): Failure {
  return new Failure(
    'invalid_request',
    `another call is entering the rows of the batch ${quote(batch)}`,
    'Wait for it to end; the same call then does the rest',
  );
}

async function lock(path: string, batch: string, deadline: Deadline): Promise<() => Promise<void>> {
  for (const patience = deadline.within(LOCK_WAIT_MS); ; await patience.sleep(LOCK_RETRY_MS)) {
    try {
      return await lockfile.lock(path, LOCK);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw error;
      if (patience.isOver) throw inUse(batch);
    }
  }
}

/** One call's hold on a batch's record. */
export class Journal {
  readonly entries: Entry[];
  readonly #file: number;
  #bytes: number;

  /** Throws if another call holds the batch. */
  static async open(folder: string, batch: string, deadline: Deadline): Promise<Journal> {
    const path = join(folder, batch + ENDING);
    const unlock = await lock(path, batch, deadline);
    try {
      return new Journal(path, batch, unlock);
    } catch (error) {
      await unlock();
      throw error;
    }
  }

  private constructor(
    readonly path: string,
    private readonly batch: string,
    private readonly unlock: () => Promise<void>,
  ) {
    const content = readFileSync(path, { flag: 'a+' });
    this.#bytes = content.length;
    this.entries = entriesIn(content.toString(), path);
    this.#file = openSync(path, 'a');
  }

  /** Returns once the entry is on the disk. If it throws, the row must not be sent. */
  write(entry: Entry): void {
    const line = Buffer.from(lineOf(entry));
    // A process that was suspended loses its lock unawares. Another's lines then show in the file's size.
    this.#requireOwn();
    try {
      writeFileSync(this.#file, line);
      fsyncSync(this.#file);
    } catch (error) {
      const cause = `the record ${this.path} cannot be written: ${messageOf(error)}`;
      throw new Failure('invalid_request', cause, 'Make room on the disk; the same call then does the rest');
    }
    this.#bytes += line.length;
    this.#requireOwn();
  }

  async close(): Promise<void> {
    closeSync(this.#file);
    await this.unlock().catch(() => {});
  }

  #requireOwn(): void {
    if (fstatSync(this.#file).size !== this.#bytes) throw inUse(this.batch);
  }
}
