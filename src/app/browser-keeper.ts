import { Browser } from '../browser/browser.js';
import { Deadline } from '../core/deadline.js';
import type { Secrets } from '../safety/secrets.js';
import { type BrowserLink, type LinkOptions, openBrowserLink } from './chrome/link.js';
import { downloadFolderOf } from './files.js';
import type { Settings } from './settings.js';

/** Attaching may wait for a person to answer Chrome's prompt. */
const OPENING_MS = 60_000;

interface Held {
  link: BrowserLink;
  browser: Browser;
}

/** Holds the one browser of this process: started on first use, and again after it has gone. */
export class BrowserKeeper {
  options: LinkOptions = {};
  #opening: Promise<Held> | undefined;
  #held: Held | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly secrets: Secrets,
  ) {}

  /** The link in use, if there is one. It may have died. */
  get link(): BrowserLink | undefined {
    return this.#held?.link;
  }

  async browser(deadline: Deadline): Promise<Browser> {
    if (this.#held && !this.#held.browser.isClosed) return this.#held.browser;
    // Callers share one opening, which outlives any one of them giving up.
    this.#opening ??= this.#open().finally(() => {
      this.#opening = undefined;
    });
    return (await deadline.race(this.#opening, 'starting the browser')).browser;
  }

  async release(options?: { shutdown?: boolean }): Promise<void> {
    await this.#opening?.catch(() => {});
    const held = this.#held;
    this.#held = undefined;
    await held?.link.release(options);
  }

  async #open(): Promise<Held> {
    const { settings, secrets } = this;
    await this.#held?.link.release();
    const link = await openBrowserLink(settings, this.options, new Deadline(OPENING_MS));
    const isOurs = link.kind !== 'attached';
    const browser = new Browser(link.connection, {
      secrets,
      settleMs: settings.settleTimeoutMs,
      headless: link.headless,
      foreground: settings.foreground || this.options.headed === true,
      window: settings.window,
      ignoreCertErrors: settings.ignoreCertErrors,
      downloads: isOurs ? downloadFolderOf(settings) : undefined,
    });
    this.#held = { link, browser };
    return this.#held;
  }
}
