import { randomBytes } from 'node:crypto';
import { Failure } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';

/** Runs that wait to be resumed. Each pause has its own id, so that a repeated answer cannot settle a later question. */
export class PausedRuns<Run extends object> {
  readonly #waiting = new Map<string, Run>();
  readonly #answered = new Map<string, WeakRef<Run>>();

  /** Returns the id to resume the run by. Past the limit, the oldest paused run is dropped. */
  add(run: Run): string {
    const id = `r${randomBytes(4).toString('hex')}`;
    this.#waiting.set(id, run);
    trim(this.#waiting);
    return id;
  }

  get(id: string): Run {
    const run = this.#waiting.get(id.trim());
    if (run) return run;
    const answered = this.#answered.get(id.trim());
    const [later] = [...this.#waiting].find(([, each]) => each === answered?.deref()) ?? [];
    if (later)
      throw new Failure(
        'invalid_request',
        `${quote(id)} has been resumed, and the run has paused again`,
        `Resume ${later}, after reading what it asks`,
      );
    const cause = answered
      ? `${quote(id)} has already been resumed`
      : `no run is paused as ${quote(id)}; this server keeps its last ${LIMITS.pausedRuns}, until it exits`;
    throw new Failure('invalid_request', cause, 'Look at the page, and start a new goal with the steps that remain');
  }

  some(fits: (run: Run) => boolean): boolean {
    return [...this.#waiting.values()].some(fits);
  }

  markAnswered(id: string): void {
    const run = this.#waiting.get(id.trim());
    if (run) this.#answered.set(id.trim(), new WeakRef(run));
    this.#waiting.delete(id.trim());
    trim(this.#answered);
  }
}

function trim(map: Map<string, unknown>): void {
  const [oldest = ''] = map.keys();
  if (map.size > LIMITS.pausedRuns) map.delete(oldest);
}
