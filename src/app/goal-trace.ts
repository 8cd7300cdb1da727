import { randomBytes } from 'node:crypto';
import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../core/failure.js';
import type { RunEvent, RunWatcher } from '../runner/events.js';
import type { RunResult } from '../runner/result.js';
import { ensurePrivateDir } from './private-dir.js';

/** Writes a run to `<state>/traces` as JSON lines. Its resumes go on in the same file. */
export class TraceFile implements RunWatcher {
  /** A resume may ask for the file; it then has the run from its start. */
  isWanted = false;
  readonly #folder: string;
  readonly #name = `${new Date().toISOString().replace(/[:.]/g, '-')}-${randomBytes(3).toString('hex')}.jsonl`;
  readonly #redact: <T>(data: T) => T;
  #records: object[] = [];

  constructor(stateDir: string, redact: <T>(data: T) => T) {
    this.#folder = join(stateDir, 'traces');
    this.#redact = redact;
  }

  onEvent(event: RunEvent): void {
    if (event.kind === 'trace') this.#add('step', { ...event.entry, file: event.entry.file?.path });
    else if (event.kind === 'charge')
      this.#add('request', { ...event.charge, exchange: this.isWanted ? event.charge.exchange : undefined });
    else if (event.kind === 'resume') this.#add('resume', { replaced: event.replaced });
  }

  /** Lines are held back until here, when everything that was typed into a sensitive field is known and can be masked. */
  async onEnd({ trace: _trace, page, resumedAt: _resumedAt, ...ending }: RunResult): Promise<string[]> {
    this.#add('end', { ...ending, url: page?.url, title: page?.title });
    if (!this.isWanted) return [];
    const lines = this.#records.map((record) => `${JSON.stringify(this.#redact(record))}\n`);
    try {
      const path = join(ensurePrivateDir(this.#folder), this.#name);
      await appendFile(path, lines.join(''), { mode: 0o600 });
      this.#records = [];
      return [`debug: ${path}`];
    } catch (error) {
      return [`debug: the trace was not written: ${messageOf(error)}`];
    }
  }

  #add(kind: string, fields: object): void {
    this.#records.push({ kind, at: new Date().toISOString(), ...fields });
  }
}
