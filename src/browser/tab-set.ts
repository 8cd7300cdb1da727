// The tabs that a session and its forks share: how they are opened, adopted and let go, and in which browser.

import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { callHint } from '../core/hints.js';
import { LIMITS } from '../core/limits.js';
import type { Download, Notice, TabInfo } from '../observer/observation.js';
import type { Browser } from './browser.js';
import { Mocks } from './network/mocks.js';
import { Refs } from './refs.js';
import type { Context } from './storage/context.js';
import { Contexts } from './storage/contexts.js';
import type { Tab } from './tab.js';
import type { TabOwner } from './tab-owner.js';

const DOWNLOADS_KEPT = 200;
/** A frozen tab must not hold up a change for the others. */
const GUARDS_MS = 5_000;

/** Gives the browser, starting it if need be. After a crash it gives another. */
export type BrowserSource = (deadline: Deadline) => Promise<Browser>;

/** An owner that works in a set of tabs, and so also hears of a new one. */
export interface TabUser extends TabOwner {
  notify(notice: Notice | Tab): void;
  describe(tab: Tab): TabInfo;
}

function isUser(owner: TabOwner): owner is TabUser {
  return 'describe' in owner;
}

function idPrefix(targetId: string): string {
  return targetId.trim().replace(/^#/, '').toUpperCase();
}

export class TabSet {
  readonly refs = new Refs();
  readonly contexts = new Contexts();
  readonly mocks = new Mocks();
  downloads: readonly Download[] = [];
  /** A person is waiting to see the next tab. */
  isAwaited = false;
  watchesWorkers = false;
  reads = 0;
  browser: Browser | undefined;
  readonly #tabs = new Set<Tab>();
  /** A tab that was brought back in another browser goes by its first id, which callers and paused runs hold. */
  readonly #firstIds = new WeakMap<Tab, string>();
  #stopWatching = (): void => {};

  constructor(private readonly source: BrowserSource) {}

  get tabs(): Tab[] {
    return [...this.#tabs];
  }

  idOf(tab: Tab): string {
    return this.#firstIds.get(tab) ?? tab.id;
  }

  /** The only tab with this id, or the start of it. */
  find(targetId: string): Tab | undefined {
    const [tab, ...others] = this.tabs.filter((each) =>
      [each.id, this.idOf(each)].some((id) => id.toUpperCase().startsWith(idPrefix(targetId))),
    );
    return others.length ? undefined : tab;
  }

  /** Returns whether the download is new. */
  noteDownload(download: Download): boolean {
    const isNew = !this.downloads.includes(download);
    this.downloads = [...this.downloads.filter((other) => other !== download), download].slice(-DOWNLOADS_KEPT);
    return isNew;
  }

  updateGuards(): void {
    for (const { guard } of this.#tabs) guard.update();
  }

  async guardsApplied(deadline: Deadline): Promise<void> {
    const answering = this.tabs.filter(({ dialogs, crash }) => !dialogs.current && !crash);
    await deadline.within(GUARDS_MS).allow(Promise.all(answering.map(({ guard }) => guard.applied())));
  }

  async startBrowser(user: TabUser, deadline: Deadline): Promise<Browser> {
    const browser = await this.source(deadline);
    if (this.browser === browser) return browser;
    if (this.browser) user.notify({ kind: 'note', text: 'the browser was restarted; earlier tabs and refs are gone' });
    this.#stopWatching();
    this.browser = browser;
    this.#stopWatching = browser.popupOpened.on((tab) => {
      if (tab.opener && this.#tabs.has(tab.opener) && isUser(tab.owner))
        tab.owner.notify(this.#keep(user, tab, this.contexts.of(tab.opener)));
    });
    return browser;
  }

  /** The browser, and its id for the context. Both are made if need be. */
  async place(
    user: TabUser,
    context: Context,
    deadline: Deadline,
  ): Promise<{ browser: Browser; contextId: string | undefined }> {
    const browser = await this.startBrowser(user, deadline);
    this.contexts.add(context);
    const contextId = await context.idIn(browser, deadline);
    for (const text of context.takeNotes()) user.notify({ kind: 'note', text });
    return { browser, contextId };
  }

  async open(user: TabUser, context: Context, deadline: Deadline): Promise<Tab> {
    if (this.#tabs.size >= LIMITS.tabsPerSession) {
      const cause = `a session holds at most ${LIMITS.tabsPerSession} tabs`;
      throw new Failure('invalid_request', cause, `Close some with ${callHint('tabs')}`);
    }
    return this.#newTab(user, context, deadline);
  }

  async reopen(user: TabUser, former: Tab, deadline: Deadline): Promise<Tab> {
    const tab = await this.#newTab(user, this.contexts.of(former), deadline);
    this.#firstIds.set(tab, this.idOf(former));
    this.mocks.moveTab(former.rootId, tab.id);
    tab.guard.update();
    return tab;
  }

  async adopt(user: TabUser, targetId: string, context: Context, deadline: Deadline): Promise<Tab> {
    const browser = await this.startBrowser(user, deadline);
    return this.#keep(user, await browser.adoptTab(idPrefix(targetId), user, deadline), context);
  }

  /** Closes the tabs that we opened, and lets go of those that we were given, unless their closing `isAsked` for. */
  async release(tabs: readonly Tab[], deadline: Deadline, isAsked?: boolean): Promise<void> {
    for (const tab of tabs) this.#tabs.delete(tab);
    await Promise.all(tabs.map((tab) => this.browser?.release(tab, deadline, isAsked)));
  }

  /** Also lets go of the browser. */
  async releaseAll(deadline: Deadline): Promise<void> {
    await this.release(this.tabs, deadline);
    this.browser = undefined;
  }

  async close(deadline: Deadline): Promise<void> {
    this.mocks.remove();
    this.watchesWorkers = false;
    await this.releaseAll(deadline);
    this.contexts.reset();
    this.#stopWatching();
    this.downloads = [];
  }

  async #newTab(user: TabUser, context: Context, deadline: Deadline): Promise<Tab> {
    const { browser, contextId } = await this.place(user, context, deadline);
    return this.#keep(user, await browser.openTab(user, contextId, deadline), context);
  }

  #keep(user: TabUser, tab: Tab, context: Context): Tab {
    this.#tabs.add(tab);
    this.contexts.add(context, tab);
    tab.audit.storedMockSeen.on(() => {
      const text = 'a service worker answered with a mocked response, which it had stored or got from another session';
      if (!this.mocks.of(tab.rootId).length) tab.owner.notify({ kind: 'note', text });
    });
    tab.cdp.closed.on(({ code }) => {
      const info = user.describe(tab);
      // A tab that we closed has already left the set. One that never loaded was only there for a download.
      const isNews = this.#tabs.delete(tab) && code !== 'browser_unavailable' && info.url !== 'about:blank';
      if (isNews) tab.owner.notify({ kind: 'tab_closed', tab: info });
    });
    return tab;
  }
}
