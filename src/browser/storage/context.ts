// Whose cookies a tab has: the profile's, or those of a browser context that we made.
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import type { Browser } from '../browser.js';
import type { Tab } from '../tab.js';
import { SiteStorage, siteOf } from './site-storage.js';
import type { StorageState } from './state.js';

/** The kinds of request by which a sign-in reaches a site. */
const SIGN_IN_REQUESTS = ['Document', 'XHR', 'Fetch'];
const ORIGIN = /^https?:\/\/[^/?#@]+(?=[/?#]|$)/;

/** A storage file that a context starts from. */
export interface Seed {
  path: string;
  state: StorageState;
  /** What of the file was left out. */
  notes?: string[];
}

/** One set of cookies and storage. An isolated one is made anew, from its seed, in each browser that it is used in. */
export class Context {
  /** The origins whose pages have been shown, or whose storage has been loaded. */
  readonly origins = new Set<string>();
  /** The origins that pages have called or passed through, which may have set cookies. */
  readonly called = new Set<string>();
  isDisposed = false;
  #made: { browser: Browser; id: Promise<string> } | undefined;
  /** What the context held just before a planned restart of the browser. */
  #carried: StorageState | undefined;
  readonly #undoings = new Map<string, () => void>();
  readonly #notes: string[];

  constructor(
    readonly isIsolated: boolean,
    readonly seed?: Seed,
  ) {
    this.#notes = [...(seed?.notes ?? [])];
  }

  /** Whether it holds cookies that would end with the browser. */
  get isLive(): boolean {
    return this.#made?.browser.isClosed === false;
  }

  get sites(): Set<string> {
    return new Set([...this.origins, ...this.called].map(siteOf));
  }

  /** The browser's id for the context. The profile's has none. */
  async idIn(browser: Browser, deadline: Deadline): Promise<string | undefined> {
    if (!this.isIsolated) return undefined;
    if (this.isDisposed)
      throw new Failure(
        'no_tab',
        'these isolated cookies have been thrown away',
        'Start a new goal, or open the page again',
      );
    if (this.#made?.browser !== browser) {
      if (this.#made && !this.#carried) {
        const now = this.seed ? 'start again from the storage file' : 'start empty again';
        this.#notes.push(`the isolated cookies ended with the browser, and ${now}`);
      }
      const id = this.#make(browser, deadline).catch((error) => {
        this.#made = undefined;
        throw error;
      });
      this.#made = { browser, id };
    }
    return this.#made.id;
  }

  /** Keeps a way to undo a setting, since the profile's context outlives its session. */
  undoAtEnd(setting: string, undo: () => void): void {
    if (!this.isIsolated) this.#undoings.set(setting, undo);
  }

  takeNotes(): string[] {
    return this.#notes.splice(0);
  }

  /** Notes where the tab goes. This only listens, and asks the browser nothing. */
  follow(tab: Tab): void {
    const add = (origins: Set<string>, url: string): unknown => {
      const [origin] = ORIGIN.exec(url.replace(/(?<=^https?:\/\/)[^/?#]*@/, '')) ?? [];
      return origin && origins.add(origin);
    };
    for (const { url } of tab.frames.all()) add(this.origins, url);
    tab.cdp.on('Page.frameNavigated', ({ frame }) => add(this.origins, frame.url));
    tab.cdp.on('Network.requestWillBeSent', ({ type = '', request }) => {
      if (SIGN_IN_REQUESTS.includes(type)) add(this.called, request.url);
    });
  }

  /** Keeps what the context holds, for the browser that is about to replace this one. */
  async carryOver(deadline: Deadline): Promise<void> {
    const made = this.#made;
    if (!made || !this.isLive) return;
    const storage = new SiteStorage(made.browser, await made.id, deadline);
    const { state, notes } = await storage.read([...this.origins], () => true);
    this.#carried = state;
    this.#notes.push(...notes);
  }

  dispose(): void {
    const made = this.#made;
    for (const undo of this.#undoings.values()) undo();
    this.#undoings.clear();
    this.isDisposed = this.isIsolated;
    this.#made = undefined;
    made?.id.then((id) => made.browser.disposeContext(id)).catch(() => {});
  }

  async #make(browser: Browser, deadline: Deadline): Promise<string> {
    const id = await browser.createContext(deadline);
    const state = this.#carried ?? this.seed?.state;
    if (!state) return id;
    try {
      this.#notes.push(...(await new SiteStorage(browser, id, deadline).write(state)).notes);
    } catch (error) {
      browser.disposeContext(id);
      throw error;
    }
    this.#carried = undefined;
    for (const { origin } of state.origins) this.origins.add(origin);
    return id;
  }
}
