import type { MockRule, MockUse } from '../../core/mock-use.js';
import { fitsUrl } from './url-glob.js';

const DELAYS_REMEMBERED = 1_000;

export interface Mock extends MockRule {
  body: string;
  /** By their names in lower case. */
  headers: Record<string, string>;
  /** Its body may run as a script. */
  mayRunCode: boolean;
  /** The one tab, with its popups, that it holds for. A group's mock must not reach the groups beside it. */
  tabId?: string;
  hits: number;
}

/** The mocks of a session. */
export class Mocks {
  /** How many writes and pages they have answered in the server's place. */
  fakedSubmits = 0;
  #all: Mock[] = [];
  readonly #delayed = new Set<string>();

  get count(): number {
    return this.#all.length;
  }

  /** A mock replaces those for the same requests, unless it has `times`: then they take over once it is used up. */
  add(mock: Mock): void {
    const isSame = ({ url, method, tabId }: Mock): boolean =>
      url === mock.url && method === mock.method && tabId === mock.tabId;
    this.#all = [...this.#all.filter((other) => !isSame(other) || (mock.times && other.hits !== other.times)), mock];
  }

  remove(isMeant: (mock: Mock) => boolean = () => true): void {
    this.#all = this.#all.filter((mock) => !isMeant(mock));
  }

  /** Those that hold in a tab, oldest first. */
  of(tabId: string | undefined): Mock[] {
    return this.#all.filter((mock) => mock.tabId === undefined || mock.tabId === tabId);
  }

  /** The newest that fits, and is not used up. */
  find(tabId: string, method: string, url: string): Mock | undefined {
    return this.of(tabId).findLast(
      (mock) => mock.hits !== mock.times && (mock.method ?? method) === method && fitsUrl(url, mock.url),
    );
  }

  /** Those that hold in a tab, after any of `used` that are gone. */
  uses(tabId: string | undefined, used: Iterable<Mock> = []): MockUse[] {
    const on = this.of(tabId);
    return [...new Set([...[...used].filter((mock) => !on.includes(mock)), ...on])].map((mock) => {
      const { url, method, status, abort, delayMs, times, hits } = mock;
      return { url, method, status, abort, delayMs, times, hits, isOff: !on.includes(mock) || undefined };
    });
  }

  moveTab(from: string, to: string): void {
    for (const mock of this.#all) if (mock.tabId === from) mock.tabId = to;
  }

  /** A request that is sent on may be held again, by the browser's session or another of its worker's. */
  noteDelayed(request: string): void {
    this.#delayed.add(request);
    const [oldest = ''] = this.#delayed;
    if (this.#delayed.size > DELAYS_REMEMBERED) this.#delayed.delete(oldest);
  }

  wasDelayed(request: string): boolean {
    return this.#delayed.has(request);
  }
}
