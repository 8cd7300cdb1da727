/** Runs asynchronous tasks one at a time, in the order in which they were added. */
export class TaskQueue {
  readonly #stopsOnError: boolean;
  /** Resolves once every task added so far has ended. It never rejects. */
  #drained: Promise<void> = Promise.resolve();
  #size = 0;
  #failed: Promise<never> | undefined;

  /** With `stopsOnError`, the tasks after a failed task never start, and reject with its error. */
  constructor({ stopsOnError = false }: { stopsOnError?: boolean } = {}) {
    this.#stopsOnError = stopsOnError;
  }

  /** The number of tasks that are running or waiting. */
  get size(): number {
    return this.#size;
  }

  /**
   * Runs `task` once the earlier tasks have ended. If there are any, `limitWait` can put a time limit on the wait:
   * when it rejects, `task` never starts, and later tasks still wait for the earlier ones.
   */
  run<T>(task: () => Promise<T>, limitWait?: (earlier: Promise<void>) => Promise<void>): Promise<T> {
    const earlier = this.#drained;
    const ready = this.#size && limitWait ? limitWait(earlier) : earlier;
    this.#size++;
    const result = ready.then(() => this.#failed ?? task()).finally(() => this.#size--);
    const ended = result.catch(() => {
      if (this.#stopsOnError) this.#failed ??= result as Promise<never>;
    });
    this.#drained = Promise.all([earlier, ended]).then(() => {});
    return result;
  }
}
