import { Failure } from './failure.js';

const waitsBySignal = new WeakMap<AbortSignal, Set<() => void>>();

/** All waits share one listener, since Node warns of a leak when a caller's signal has more than ten. */
function waitsOn(signal: AbortSignal): Set<() => void> {
  const known = waitsBySignal.get(signal);
  if (known) return known;
  const waits = new Set<() => void>();
  waitsBySignal.set(signal, waits);
  signal.addEventListener('abort', () => {
    for (const giveUp of waits) giveUp();
  });
  return waits;
}

/** The time left to one call, and the caller's signal to cancel. Every wait goes through a deadline. */
export class Deadline {
  readonly #endsAt: number;

  constructor(
    ms: number,
    readonly signal?: AbortSignal,
  ) {
    this.#endsAt = performance.now() + ms;
  }

  get remainingMs(): number {
    return Math.max(0, this.#endsAt - performance.now());
  }

  get isOver(): boolean {
    return this.remainingMs === 0 || this.signal?.aborted === true;
  }

  /** A deadline that ends after `ms`, or with this one if that comes first. */
  within(ms: number): Deadline {
    return new Deadline(Math.min(ms, this.remainingMs), this.signal);
  }

  /** Throws `cancelled` or `timeout` once the deadline is over. `what` completes "while …". */
  check(what: string): void {
    if (this.isOver) throw this.#failure(what);
  }

  /** Settles as `work` does, or throws as `check` does. The work itself is not stopped. */
  async race<T>(work: Promise<T>, what: string): Promise<T> {
    const outcome = await this.#until(work.then((value) => ({ value })));
    if (!outcome) throw this.#failure(what);
    return outcome.value;
  }

  /** The result of `work`, or undefined if time runs out first. Cancellation still throws. */
  async allow<T>(work: Promise<T>): Promise<T | undefined> {
    const value = await this.#until(work);
    if (this.signal?.aborted) throw this.#failure('waiting');
    return value;
  }

  /** Waits `ms`, or until the deadline. It is for back-off and the `wait` op; to wait for a page, use `poll`. */
  async sleep(ms: number): Promise<void> {
    await this.within(ms).allow(new Promise<never>(() => {}));
  }

  #until<T>(work: Promise<T>): Promise<T | undefined> {
    const waits = this.signal && waitsOn(this.signal);
    return new Promise((resolve, reject) => {
      const release = (): void => {
        clearTimeout(timer);
        waits?.delete(giveUp);
      };
      const giveUp = (): void => {
        release();
        resolve(undefined);
      };
      // Timers round down; the extra millisecond makes `isOver` true by the time the timer fires.
      const timer = setTimeout(giveUp, Math.ceil(this.remainingMs) + 1);
      waits?.add(giveUp);
      if (this.signal?.aborted) giveUp();
      work.then(resolve, reject).finally(release);
    });
  }

  #failure(what: string): Failure {
    return this.signal?.aborted
      ? new Failure('cancelled', `cancelled while ${what}`, 'Observe the page to see how far it got')
      : new Failure('timeout', `time ran out while ${what}`, 'Observe the page to see how far it got');
  }
}
