// Keeps a driver for each named session, and decides when each call may use it.
import { Session } from '../browser/session.js';
import { type BrowserSource, TabSet } from '../browser/tab-set.js';
import { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import { Signal } from '../core/signal.js';
import { TaskQueue } from '../core/task-queue.js';
import { Dispatcher } from '../driver/dispatcher.js';
import type { Host } from '../ops/host.js';
import type { Baselines } from '../ops/pictures/shots.js';
import type { AskPerson } from '../ops/types.js';
import type { EachCounts } from '../report/each.js';
import type { DomainPolicy } from '../safety/domains.js';
import type { RowDelivery } from './exports/row-collector.js';
import type { ListedRows } from './listed-rows.js';
import type { Video } from './video/video.js';

export const DEFAULT_SESSION = 'default';
/** Under the minute after which several clients give up on a tool. */
export const CALL_MS = 50_000;
export const CLOSING_MS = 3_000;

/** What the MCP server, the command line or the library can supply for one call. */
export interface SessionCallOptions {
  signal?: AbortSignal;
  askPerson?: AskPerson;
  onProgress?: (message: string) => void;
  /** Gets the counts of a goal with `each`, before its first row and after every row. */
  onRows?: (counts: EachCounts) => void;
  /** The result is for a reply in words, where a proven goal shows only what its last action brought. */
  isBrief?: boolean;
  /** Comes with a call whose reply may leave out rows that were read. */
  listed?: ListedRows;
  rows?: RowDelivery;
  /** A folder in which `looks_like` finds its pictures, in place of the shots folder. */
  baselines?: Baselines;
  /** Films a goal's run. */
  video?: Video;
}

interface SessionEntry {
  driver: Dispatcher;
  queue: TaskQueue;
}

export function sessionName(given: string | undefined): string {
  return given?.trim() || DEFAULT_SESSION;
}

/** The named sessions. Sessions run side by side, and the calls within a session run one at a time. */
export class Sessions {
  readonly created = new Signal<{ name: string; driver: Dispatcher }>();
  readonly #entries = new Map<string, SessionEntry>();
  /** The sessions that are in the middle of a call. */
  readonly #working = new Set<Dispatcher>();
  readonly #freed = new Signal();
  #isExclusive = false;

  constructor(
    private readonly source: BrowserSource,
    private readonly domainPolicy: DomainPolicy,
    private readonly host: Host,
  ) {}

  all(): Map<string, Dispatcher> {
    return new Map([...this.#entries].map(([name, { driver }]) => [name, driver]));
  }

  /** Whether a call is under way, or an isolated session has cookies that would end with the browser. */
  get needsBrowser(): boolean {
    const keepsCookies = ({ session }: Dispatcher): boolean =>
      session.isIsolated && session.browser?.isClosed === false;
    return this.#isExclusive || this.#working.size > 0 || [...this.all().values()].some(keepsCookies);
  }

  /** Runs `work` when the session's earlier calls have ended. The time spent waiting counts against `timeoutMs`. */
  async run<T>(
    name: string | undefined,
    { signal, askPerson, baselines, listed, timeoutMs = CALL_MS }: SessionCallOptions & { timeoutMs?: number },
    work: (driver: Dispatcher, deadline: Deadline) => Promise<T>,
  ): Promise<T> {
    const deadline = new Deadline(timeoutMs, signal);
    const entry = this.#entry(sessionName(name));
    const call = async (): Promise<T> => {
      while (this.#isExclusive) await this.#untilFreed(deadline, 'waiting for a change of browser');
      entry.driver.askPerson = askPerson;
      entry.driver.baselines = baselines;
      this.#working.add(entry.driver);
      try {
        return await work(entry.driver, deadline);
      } finally {
        const renamings = entry.driver.session.refs.takeRenamings();
        listed?.hold(renamings);
        this.#working.delete(entry.driver);
        this.#freed.emit();
      }
    };
    return entry.queue.run(call, (earlier) => deadline.race(earlier, 'waiting for this session’s earlier call'));
  }

  /** Runs `work` once every session but `caller` is between calls. Calls that arrive meanwhile wait. */
  async exclusively<T>(deadline: Deadline, work: () => Promise<T>, caller?: Dispatcher): Promise<T> {
    // Two callers would otherwise wait for each other.
    if (caller) this.#working.delete(caller);
    this.#freed.emit();
    while (this.#isExclusive) await this.#untilFreed(deadline, 'waiting for a change of browser');
    this.#isExclusive = true;
    try {
      while (this.#working.size) await this.#untilFreed(deadline, 'waiting for the other sessions’ calls to end');
      return await work();
    } finally {
      if (caller) this.#working.add(caller);
      this.#isExclusive = false;
      this.#freed.emit();
    }
  }

  async closeAll(): Promise<void> {
    const deadline = new Deadline(CLOSING_MS);
    await Promise.all([...this.all().values()].map(({ session }) => session.close(deadline)));
  }

  async #untilFreed(deadline: Deadline, what: string): Promise<void> {
    let stop = (): void => {};
    const freed = new Promise<void>((resolve) => {
      stop = this.#freed.on(resolve);
    });
    await deadline.race(freed, what).finally(stop);
  }

  #entry(name: string): SessionEntry {
    const isActive = ({ driver, queue }: SessionEntry): boolean => queue.size > 0 || driver.session.tabs.length > 0;
    const known = this.#entries.get(name);
    if (known && isActive(known)) return known;
    const active = [...this.#entries].filter(([, entry]) => isActive(entry));
    if (active.length >= LIMITS.sessions) {
      throw new Failure(
        'invalid_request',
        `at most ${LIMITS.sessions} sessions can be open`,
        'Close one with browser_close',
      );
    }
    if (known) return known;
    // A closed session keeps its entry, and with it its ref numbers, until there are too many names to keep.
    const idle = [...this.#entries.keys()].find((other) => !active.some(([kept]) => kept === other));
    if (idle !== undefined && this.#entries.size >= LIMITS.sessions * 8) this.#entries.delete(idle);
    const driver = new Dispatcher(new Session(new TabSet(this.source), this.domainPolicy), this.host);
    const entry = { driver, queue: new TaskQueue() };
    this.#entries.set(name, entry);
    this.created.emit({ name, driver });
    return entry;
  }
}
