import { Browser } from '../../browser/browser.js';
import { Deadline } from '../../core/deadline.js';
import { Failure, toFailure } from '../../core/failure.js';
import { TaskQueue } from '../../core/task-queue.js';
import type { Secrets } from '../../safety/secrets.js';
import { paceOf, type Settings } from '../settings/settings.js';
import { downloadFolderOf } from '../storage/files.js';
import type { BrowserLink } from './browser-link.js';
import { closeUnused } from './launched-link.js';
import { type LinkOptions, openBrowserLink } from './link.js';

/** Attaching may wait for a person to answer Chrome's prompt. */
const OPENING_MS = 60_000;
/** How long a server that is ending waits for its last tabs to close. */
const CLOSING_TABS_MS = 2_000;
/** A Selenium Grid keeps a request in its queue for five minutes. */
export const GRID_OPENING_MS = 300_000;
const ASKING_MS = 10_000;

interface LinkedBrowser {
  link: BrowserLink;
  browser: Browser;
}

function hasPages({ connection }: BrowserLink): Promise<boolean> {
  return connection.root.send('Target.getTargets', {}, new Deadline(ASKING_MS)).then(
    ({ targetInfos }) => targetInfos.some(({ type }) => type === 'page'),
    () => false,
  );
}

/** Holds the one browser of this process: started on first use, and again after it has gone. */
export class BrowserManager {
  #linked: LinkedBrowser | undefined;
  /** Where a caller has connected, in place of the configured browser. */
  #browserUrl: string | undefined;
  /** Keeps the opening and the releasing of browsers from overlapping. */
  readonly #queue = new TaskQueue();
  #opening: Promise<LinkedBrowser> | undefined;
  readonly #ending = new AbortController();
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly secrets: Secrets,
    /** Whether a session needs the browser, even with no tab in it. */
    private readonly isNeeded: () => boolean = () => false,
  ) {}

  /** The link in use, unless there is none or it has died. */
  get link(): BrowserLink | undefined {
    return this.#live?.link;
  }

  /** The browser in use, if there is one. Starts nothing. */
  get current(): Browser | undefined {
    return this.#live?.browser;
  }

  /** Whether the browser in use, or the next browser if none is in use, is attached to and not launched. */
  get isAttached(): boolean {
    return this.#browserUrl !== undefined || this.settings.mode === 'attach';
  }

  get isDefault(): boolean {
    return this.#browserUrl === undefined;
  }

  /** Whether releasing the browser would close it. */
  get closesOnRelease(): boolean {
    const { link } = this;
    return link !== undefined && link.kind !== 'attached' && !this.settings.keepBrowser && !link.otherClients().length;
  }

  get hasDropped(): boolean {
    return this.#linked?.browser.isClosed === true;
  }

  async browser(deadline: Deadline): Promise<Browser> {
    if (this.#live) return this.#live.browser;
    // Callers share one attempt to open the browser, which goes on even if a caller gives up.
    this.#opening ??= this.#queue
      .run(() => this.#reopen())
      .finally(() => {
        this.#opening = undefined;
      });
    const linked = await deadline.allow(this.#opening);
    if (linked) return linked.browser;
    throw new Failure(
      'browser_unavailable',
      `the browser has not ${this.isAttached ? 'let us in' : 'started'} yet`,
      this.isAttached
        ? 'If Chrome is asking whether to allow remote debugging, choose Allow; then try again'
        : 'Try again',
    );
  }

  /**
   * Changes to the browser at `browserUrl`, or back to the configured browser. `leave` runs once the new browser
   * has answered, so a failure leaves everything as it was.
   */
  connect(browserUrl: string | undefined, leave: () => Promise<void>, deadline: Deadline): Promise<void> {
    return this.#queue.run(async () => {
      if (browserUrl === this.#browserUrl && (this.#live || !browserUrl)) return;
      const next = browserUrl ? await this.#open({ browserUrl }, deadline) : undefined;
      await leave();
      await this.#release();
      this.#linked = next;
      this.#browserUrl = browserUrl;
    });
  }

  /** Starts the launched browser again with windows, or joins one that has them. */
  restartHeaded(deadline: Deadline): Promise<void> {
    return this.#queue.run(async () => {
      await this.#release();
      this.#linked = await this.#open({ headed: true }, deadline);
    });
  }

  /**
   * Releases the browser, and closes it unless it is attached or shared. Returns undefined if no browser was running.
   */
  shutDown(): Promise<'closed' | 'left running' | undefined> {
    return this.#queue.run(async () => {
      const { link } = this;
      const staysUp = link && (link.kind === 'attached' || link.otherClients().length > 0);
      await this.#release({ shutdown: true });
      if (link) return staysUp ? 'left running' : 'closed';
      return !this.isAttached && (await closeUnused(this.settings, { shutdown: true })) ? 'closed' : undefined;
    });
  }

  /** Closes a browser that a killed server has left on the profile. */
  reap(): Promise<unknown> {
    return this.#queue.run(async () => this.settings.mode === 'launch' && closeUnused(this.settings));
  }

  /** Releases the browser for good: a call that is still under way cannot start another browser. */
  async end(): Promise<void> {
    this.#ending.abort();
    if (!this.closesOnRelease) await this.#live?.browser.closeOwnTabs(new Deadline(CLOSING_TABS_MS));
    await this.#queue.run(() => this.#release());
    await this.reap();
  }

  get #live(): LinkedBrowser | undefined {
    return this.hasDropped ? undefined : this.#linked;
  }

  async #release(options?: { shutdown?: boolean }): Promise<void> {
    const linked = this.#linked;
    this.#linked = undefined;
    clearTimeout(this.#idleTimer);
    await linked?.link.release(options);
  }

  /** An idle browser holds memory, and on macOS the Dock icon of the user's own. */
  #restartIdleTimer(linked: LinkedBrowser): void {
    const { idleCloseMs, keepBrowser } = this.settings;
    if (!idleCloseMs || keepBrowser || linked.link.kind === 'attached' || linked.browser.isClosed) return;
    clearTimeout(this.#idleTimer);
    if (linked.browser.ownTabIds.length) return;
    const releaseIfIdle = (): Promise<void> => this.#queue.run(() => this.#releaseIfIdle(linked));
    this.#idleTimer = setTimeout(releaseIfIdle, idleCloseMs).unref();
  }

  async #releaseIfIdle(linked: LinkedBrowser): Promise<void> {
    const { link, browser } = linked;
    const hasPersonsTab = !link.headless && this.closesOnRelease && (await hasPages(link));
    if (linked !== this.#live) return;
    const isInUse = hasPersonsTab || browser.ownTabIds.length > 0 || browser.downloads.isRunning || this.isNeeded();
    if (isInUse) this.#restartIdleTimer(linked);
    else await this.#release();
  }

  async #reopen(): Promise<LinkedBrowser> {
    if (this.#live) return this.#live;
    const dropped = this.#linked;
    await dropped?.link.release();
    const browserUrl = this.#browserUrl;
    try {
      const deadline = new Deadline(this.settings.mode === 'webdriver' ? GRID_OPENING_MS : OPENING_MS);
      this.#linked = await this.#open({ browserUrl }, deadline);
    } catch (error) {
      if (!browserUrl) throw error;
      this.#browserUrl = undefined;
      const { code, message } = toFailure(error);
      throw new Failure(code, message, 'Connect again with browser_sessions; until then calls use the default browser');
    }
    // If only the connection was lost, our tabs are still there, with nobody guarding them.
    this.#linked.browser.closeTargets(dropped?.browser.ownTabIds ?? []);
    return this.#linked;
  }

  async #open(options: LinkOptions, { remainingMs }: Deadline): Promise<LinkedBrowser> {
    const { settings, secrets } = this;
    const deadline = new Deadline(remainingMs, this.#ending.signal);
    deadline.check('starting the browser');
    // Made first, so that a folder which cannot be made leaves no link open.
    const downloads = options.browserUrl || settings.mode === 'attach' ? undefined : downloadFolderOf(settings);
    const link = await openBrowserLink(settings, options, deadline);
    const browser = new Browser(link.connection, {
      secrets,
      settleMs: settings.settleTimeoutMs,
      skipsIdleTime: paceOf(settings, link.headless && link.kind !== 'attached') === 'fast',
      headless: link.headless,
      foreground: settings.foreground,
      window: settings.window,
      fillsScreen: link.headless && link.kind === 'launched',
      ignoreCertErrors: settings.ignoreCertErrors,
      downloads,
    });
    const linked = { link, browser };
    browser.tabsChanged.on(() => {
      link.noteTabs(browser.ownTabIds);
      this.#restartIdleTimer(linked);
    });
    this.#restartIdleTimer(linked);
    return linked;
  }
}
