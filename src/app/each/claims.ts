// The rows that running calls are about to send. A record alone would let two batches start on the same rows at once.
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Entry, entriesIn, isHeld, lineOf } from './journal.js';

const ENDING = '.claim';

/** Returns the function that takes the claim back. A crash leaves the file, which counts only while its batch is held. */
export function claim(folder: string, batch: string, entries: readonly Entry[]): () => void {
  const path = join(folder, batch + ENDING);
  writeFileSync(`${path}.new`, entries.map(lineOf).join(''));
  renameSync(`${path}.new`, path);
  return () => rmSync(path, { force: true });
}

/** The claims of every running batch in `folder` but `except`, by the batch's name. */
export function otherClaims(folder: string, except: string): Map<string, Entry[]> {
  const read = (batch: string): Entry[] => {
    const path = join(folder, batch + ENDING);
    try {
      return entriesIn(readFileSync(path, 'utf8'), path);
    } catch (error) {
      // Its call has just ended, and its record tells the rest.
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
      throw error;
    }
  };
  const names = readdirSync(folder).flatMap((file) => (file.endsWith(ENDING) ? file.slice(0, -ENDING.length) : []));
  return new Map(names.filter((name) => name !== except && isHeld(folder, name)).map((name) => [name, read(name)]));
}
