import { type BrowserSource, Session } from '../browser/session.js';
import { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import { Signal } from '../core/signal.js';
import { Dispatcher } from '../ops/dispatcher.js';
import type { AskPerson } from '../ops/driver.js';
import type { Host } from '../ops/host.js';
import type { DomainEnvelope } from '../safety/domains.js';

export const DEFAULT_SESSION = 'default';
/** Under the minute after which several clients give up on a tool. */
export const CALL_MS = 50_000;

/** What a way in can offer for one call. */
export interface CallOptions {
  signal?: AbortSignal;
  askPerson?: AskPerson;
  onProgress?: (message: string) => void;
}

interface Entry {
  driver: Dispatcher;
  queue: Promise<unknown>;
  calls: number;
}

export function sessionName(given: string | undefined): string {
  return given?.trim() || DEFAULT_SESSION;
}

/** The named sessions. They run side by side, and calls within one take turns. */
export class Sessions {
  readonly created = new Signal<{ name: string; driver: Dispatcher }>();
  readonly #entries = new Map<string, Entry>();

  constructor(
    private readonly source: BrowserSource,
    private readonly envelope: DomainEnvelope,
    private readonly host: Host,
  ) {}

  all(): Map<string, Dispatcher> {
    return new Map([...this.#entries].map(([name, { driver }]) => [name, driver]));
  }

  /** Runs `work` when the session's earlier calls have ended. The time spent waiting counts against `timeoutMs`. */
  async run<T>(
    name: string | undefined,
    { signal, askPerson, timeoutMs = CALL_MS }: CallOptions & { timeoutMs?: number },
    work: (driver: Dispatcher, deadline: Deadline) => Promise<T>,
  ): Promise<T> {
    const deadline = new Deadline(timeoutMs, signal);
    const entry = this.#entry(sessionName(name));
    const earlier = entry.queue;
    const turn = async (): Promise<T> => {
      if (entry.calls > 1) await deadline.race(earlier, 'waiting for this session’s earlier call');
      entry.driver.askPerson = askPerson;
      return work(entry.driver, deadline);
    };
    entry.calls++;
    const result = turn().finally(() => entry.calls--);
    entry.queue = Promise.allSettled([earlier, result]).then(() => {});
    return result;
  }

  #entry(name: string): Entry {
    const known = this.#entries.get(name);
    if (known) return known;
    const active = [...this.#entries].filter(([, { driver, calls }]) => calls || driver.session.tabs.length);
    if (active.length >= LIMITS.sessions) {
      throw new Failure(
        'invalid_request',
        `at most ${LIMITS.sessions} sessions can be open`,
        'Close one with browser_close',
      );
    }
    // A closed session keeps its entry, and with it its ref numbers, until there are too many names to keep.
    const idle = [...this.#entries.keys()].find((other) => !active.some(([kept]) => kept === other));
    if (idle !== undefined && this.#entries.size >= LIMITS.sessions * 8) this.#entries.delete(idle);
    const driver = new Dispatcher(new Session(this.source, this.envelope), this.host);
    const entry = { driver, queue: Promise.resolve(), calls: 0 };
    this.#entries.set(name, entry);
    this.created.emit({ name, driver });
    return entry;
  }
}
