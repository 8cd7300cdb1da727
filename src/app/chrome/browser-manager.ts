import { Browser } from '../../browser/browser.js';
import { Deadline } from '../../core/deadline.js';
import { Failure, toFailure } from '../../core/failure.js';
import type { Secrets } from '../../safety/secrets.js';
import type { Settings } from '../settings/settings.js';
import { downloadFolderOf } from '../storage/files.js';
import { closeUnused } from './launched-link.js';
import { type BrowserLink, type LinkOptions, openBrowserLink } from './link.js';

/** Attaching may wait for a person to answer Chrome's prompt. */
const OPENING_MS = 60_000;

interface Held {
  link: BrowserLink;
  browser: Browser;
}

/** Holds the one browser of this process: started on first use, and again after it has gone. */
export class BrowserManager {
  #held: Held | undefined;
  /** Where a caller has connected, in place of the configured browser. */
  #browserUrl: string | undefined;
  /** Openings and releases take turns. */
  #queue: Promise<unknown> = Promise.resolve();
  #opening: Promise<Held> | undefined;
  readonly #ending = new AbortController();

  constructor(
    private readonly settings: Settings,
    private readonly secrets: Secrets,
  ) {}

  /** The link in use, unless there is none or it has died. */
  get link(): BrowserLink | undefined {
    return this.#live?.link;
  }

  /** The browser in use, if there is one. Starts nothing. */
  get current(): Browser | undefined {
    return this.#live?.browser;
  }

  /** Whether the browser in use, or else the next one, is somebody else's. */
  get isAttached(): boolean {
    return this.#browserUrl !== undefined || this.settings.mode === 'attach';
  }

  get isDefault(): boolean {
    return this.#browserUrl === undefined;
  }

  get hasDropped(): boolean {
    return this.#held?.browser.isClosed === true;
  }

  async browser(deadline: Deadline): Promise<Browser> {
    if (this.#live) return this.#live.browser;
    // Callers share one opening, which outlives any one of them giving up.
    this.#opening ??= this.#inTurn(() => this.#reopen()).finally(() => {
      this.#opening = undefined;
    });
    const held = await deadline.allow(this.#opening);
    if (held) return held.browser;
    throw new Failure(
      'browser_unavailable',
      `the browser has not ${this.isAttached ? 'let us in' : 'started'} yet`,
      this.isAttached
        ? 'If Chrome is asking whether to allow remote debugging, choose Allow; then try again'
        : 'Try again',
    );
  }

  /**
   * Changes to the browser at `browserUrl`, or back to the configured one. `leave` runs once the new one has
   * answered, so a failure leaves everything as it was.
   */
  connect(browserUrl: string | undefined, leave: () => Promise<void>, deadline: Deadline): Promise<void> {
    return this.#inTurn(async () => {
      if (browserUrl === this.#browserUrl && (this.#live || !browserUrl)) return;
      const next = browserUrl ? await this.#open({ browserUrl }, deadline) : undefined;
      await leave();
      await this.#letGo();
      this.#held = next;
      this.#browserUrl = browserUrl;
    });
  }

  /** Starts the launched browser again with windows, or joins one that has them. */
  restartHeaded(deadline: Deadline): Promise<void> {
    return this.#inTurn(async () => {
      await this.#letGo();
      this.#held = await this.#open({ headed: true }, deadline);
    });
  }

  /** Lets go, and closes the browser unless it is somebody else's too. Says nothing if none was running. */
  shutDown(): Promise<'closed' | 'left running' | undefined> {
    return this.#inTurn(async () => {
      const { link } = this;
      const staysUp = link && (link.kind === 'attached' || link.otherClients().length > 0);
      await this.#letGo({ shutdown: true });
      if (link) return staysUp ? 'left running' : 'closed';
      return !this.isAttached && (await closeUnused(this.settings, { shutdown: true })) ? 'closed' : undefined;
    });
  }

  /** Closes a browser that a killed server has left on the profile. */
  reap(): Promise<unknown> {
    return this.#inTurn(async () => this.settings.mode === 'launch' && closeUnused(this.settings));
  }

  /** Lets go for good: a call that is still under way cannot start another browser. */
  async end(): Promise<void> {
    this.#ending.abort();
    await this.#inTurn(() => this.#letGo());
    await this.reap();
  }

  get #live(): Held | undefined {
    return this.hasDropped ? undefined : this.#held;
  }

  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#queue.then(work);
    this.#queue = result.then(
      () => {},
      () => {},
    );
    return result;
  }

  async #letGo(options?: { shutdown?: boolean }): Promise<void> {
    const held = this.#held;
    this.#held = undefined;
    await held?.link.release(options);
  }

  async #reopen(): Promise<Held> {
    if (this.#live) return this.#live;
    const dropped = this.#held;
    await dropped?.link.release();
    const browserUrl = this.#browserUrl;
    try {
      this.#held = await this.#open({ browserUrl }, new Deadline(OPENING_MS));
    } catch (error) {
      if (!browserUrl) throw error;
      this.#browserUrl = undefined;
      const { code, message } = toFailure(error);
      throw new Failure(code, message, 'Connect again with browser_sessions; until then calls use the default browser');
    }
    // If only the connection was lost, our tabs are still there, with nobody guarding them.
    this.#held.browser.closeTargets(dropped?.browser.ownTabIds ?? []);
    return this.#held;
  }

  async #open(options: LinkOptions, { remainingMs }: Deadline): Promise<Held> {
    const { settings, secrets } = this;
    const deadline = new Deadline(remainingMs, this.#ending.signal);
    deadline.check('starting the browser');
    // Made first, so that a folder which cannot be made leaves no link open.
    const downloads = options.browserUrl || settings.mode === 'attach' ? undefined : downloadFolderOf(settings);
    const link = await openBrowserLink(settings, options, deadline);
    const browser = new Browser(link.connection, {
      secrets,
      settleMs: settings.settleTimeoutMs,
      headless: link.headless,
      foreground: settings.foreground,
      window: settings.window,
      fillsScreen: link.headless && link.kind === 'launched',
      ignoreCertErrors: settings.ignoreCertErrors,
      downloads,
    });
    browser.tabsChanged.on(() => link.noteTabs(browser.ownTabIds));
    return { link, browser };
  }
}
