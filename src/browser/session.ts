import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/text.js';
import type { Download, Notice, TabInfo } from '../observer/model.js';
import type { DomainPolicy } from '../safety/domains.js';
import type { Browser } from './browser.js';
import { Refs } from './refs.js';
import type { Tab, TabOwner } from './tab.js';
import { ownTitle } from './title.js';

const NOTICES_KEPT = 40;
const DOWNLOADS_KEPT = 200;

/** Gives the browser, starting it if need be. After a crash it gives another. */
export type BrowserSource = (deadline: Deadline) => Promise<Browser>;

/** What a session and its forks have in common. */
class SharedState {
  readonly refs = new Refs();
  readonly tabs = new Set<Tab>();
  /** A tab that was brought back in another browser goes by its first id, which callers and paused runs hold. */
  readonly firstIds = new WeakMap<Tab, string>();
  downloads: Download[] = [];
  /** A person is waiting to see the next tab. */
  isAwaited = false;
  isIsolated = false;
  reads = 0;
  browser: Browser | undefined;
  contextId: Promise<string> | undefined;
  stopWatching = (): void => {};
}

/** A set of tabs, and one of them as the current. A fork shares the set and has a current tab of its own. */
export class Session implements TabOwner {
  readonly #source: BrowserSource;
  readonly #own: SharedState;
  #domainPolicy: DomainPolicy;
  #topGuard: TabOwner['topGuard'];
  #isSideBySide = false;
  #current: Tab | undefined;
  #notices: (Notice | Tab)[] = [];

  constructor(source: BrowserSource, domainPolicy: DomainPolicy, own: SharedState = new SharedState()) {
    this.#source = source;
    this.#domainPolicy = domainPolicy;
    this.#own = own;
  }

  get domainPolicy(): DomainPolicy {
    return this.#domainPolicy;
  }

  set domainPolicy(domainPolicy: DomainPolicy) {
    this.#domainPolicy = domainPolicy;
    for (const { guard } of this.#own.tabs) guard.update();
  }

  get topGuard(): TabOwner['topGuard'] {
    return this.#topGuard;
  }

  set topGuard(topGuard: TabOwner['topGuard']) {
    this.#topGuard = topGuard;
    for (const { guard } of this.#own.tabs) guard.update();
  }

  get isSideBySide(): boolean {
    return this.#isSideBySide;
  }

  set isSideBySide(isSideBySide: boolean) {
    this.#isSideBySide = isSideBySide;
    for (const { guard } of this.#own.tabs) guard.update();
  }

  get refs(): Refs {
    return this.#own.refs;
  }

  get downloads(): readonly Download[] {
    return this.#own.downloads;
  }

  get isIsolated(): boolean {
    return this.#own.isIsolated;
  }

  get tabs(): Tab[] {
    return [...this.#own.tabs];
  }

  /** The current tab, if there is one and it is still open. */
  get current(): Tab | undefined {
    return this.#current?.cdp.isClosed ? undefined : this.#current;
  }

  get browser(): Browser | undefined {
    return this.#own.browser;
  }

  fork(): Session {
    return new Session(this.#source, this.domainPolicy, this.#own);
  }

  /** Counts a read for the caller, and returns its number. */
  countRead(isForCaller: boolean): number {
    if (isForCaller) this.#own.reads++;
    return this.#own.reads;
  }

  /** Gives the session its own cookies. Only a session with no tabs can change. */
  isolate(): void {
    if (!this.#own.isIsolated && this.#own.tabs.size) {
      throw new Failure(
        'invalid_request',
        'this session already has tabs that share the profile’s cookies',
        'Name a new session, or close this one first',
      );
    }
    this.#own.isIsolated = true;
  }

  /** The current tab. Another is never put in its place unasked. */
  requireTab(): Tab {
    const tab = this.current;
    if (tab) {
      tab.owner = this;
      return tab;
    }
    if (this.#current && this.#own.browser?.isClosed) {
      throw new Failure(
        'browser_unavailable',
        'the browser went away, and this session’s tabs and refs with it',
        'Open the page again with browser_open; that starts the browser afresh',
      );
    }
    const cause = this.#current ? `the current tab has closed (${quote(this.#current.url)})` : 'no page is open';
    throw new Failure(
      'no_tab',
      cause,
      this.#own.tabs.size ? 'Pick another with browser_tabs, or use browser_open' : 'Open one with browser_open',
    );
  }

  async openTab(deadline: Deadline): Promise<Tab> {
    if (this.#own.tabs.size >= LIMITS.tabsPerSession) {
      throw new Failure(
        'invalid_request',
        `a session holds at most ${LIMITS.tabsPerSession} tabs`,
        'Close some with browser_tabs',
      );
    }
    return this.switchTo(await this.#newTab(deadline));
  }

  /** Closes the tabs ahead of a restart of the browser, and keeps all else. */
  async closeForRelaunch(deadline: Deadline): Promise<void> {
    const { tabs } = this;
    const { browser } = this.#own;
    this.#own.tabs.clear();
    await Promise.all(tabs.map((tab) => browser?.release(tab, deadline)));
    this.#own.browser = undefined;
    this.notify({ kind: 'note', text: 'the browser was restarted and the tabs were loaded again; refs are new' });
  }

  /** A blank tab that takes the place of one that was put away. */
  async reopen(former: Tab, deadline: Deadline): Promise<Tab> {
    const tab = await this.#newTab(deadline);
    this.#own.firstIds.set(tab, this.#idOf(former));
    if (former === this.#current) this.#current = tab;
    return tab;
  }

  /** Brings the current tab to the front, or else the next one. */
  show(): void {
    this.#own.isAwaited = true;
    for (const tab of this.tabs) tab.dialogs.passToPerson();
    if (this.current) this.switchTo(this.current);
  }

  /** The tab with this id, or the start of it: one of the session's, or else one that the browser has. */
  async findOrAdopt(targetId: string, deadline: Deadline): Promise<Tab> {
    const known = this.find(targetId);
    if (known) return known;
    if (this.#own.isIsolated) {
      throw new Failure(
        'invalid_request',
        `this session has no tab ${quote(targetId)}, and an isolated one adopts none, since a tab brings its cookies`,
        'List the tabs, or adopt it in another session',
      );
    }
    return this.#keep(await (await this.#browser(deadline)).adoptTab(idPrefix(targetId), this, deadline));
  }

  find(targetId: string): Tab | undefined {
    const [tab, ...others] = this.tabs.filter((each) =>
      [each.id, this.#idOf(each)].some((id) => id.toUpperCase().startsWith(idPrefix(targetId))),
    );
    return others.length ? undefined : tab;
  }

  switchTo(tab: Tab): Tab {
    this.#current = tab;
    tab.owner = this;
    if (tab.options.foreground || this.#own.isAwaited) tab.cdp.post('Page.bringToFront');
    this.#own.isAwaited = false;
    return tab;
  }

  /** A popup that closes in answer to an action hands back to the tab that opened it, and the reply says so. */
  returnToOpener(): void {
    const closed = this.#current;
    if (!closed?.cdp.isClosed || !closed.opener || closed.opener.cdp.isClosed) return;
    this.switchTo(closed.opener);
    const notice = this.#notices.findLast(
      (each) => 'kind' in each && each.kind === 'tab_closed' && each.tab.id === this.#idOf(closed),
    );
    if (notice) Object.assign(notice, { returnedTo: this.describe(closed.opener) });
  }

  async closeTab(tab: Tab, deadline: Deadline): Promise<void> {
    this.#own.tabs.delete(tab);
    await this.#own.browser?.release(tab, deadline, true);
    if (tab === this.#current)
      this.#current = tab.opener && this.#own.tabs.has(tab.opener) ? tab.opener : this.tabs.at(-1);
  }

  /** Closes the tabs that we opened, and lets go of those that we were given. Returns how many there were. */
  async close(deadline: Deadline): Promise<number> {
    const { tabs } = this;
    const { browser, contextId } = this.#own;
    this.#own.tabs.clear();
    this.#current = undefined;
    this.#notices = [];
    await Promise.all(tabs.map((tab) => browser?.release(tab, deadline)));
    contextId?.then((id) => browser?.disposeContext(id)).catch(() => {});
    this.#own.stopWatching();
    Object.assign(this.#own, { browser: undefined, contextId: undefined, isIsolated: false, downloads: [] });
    return tabs.length;
  }

  async refreshTitles(deadline: Deadline): Promise<void> {
    if (this.tabs.length) await this.#own.browser?.refreshTitles(deadline);
  }

  describe(tab: Tab): TabInfo {
    return {
      id: this.#idOf(tab),
      index: this.tabs.indexOf(tab),
      url: tab.url,
      title: tab.options.secrets.redact(ownTitle(tab.title, tab.frames.main.url)),
      current: tab === this.#current,
    };
  }

  notify(notice: Notice | Tab): void {
    if ('kind' in notice && notice.kind === 'download') {
      const { download } = notice;
      this.#own.downloads = [...this.#own.downloads.filter((other) => other !== download), download].slice(
        -DOWNLOADS_KEPT,
      );
      this.#notices = this.#notices.filter((other) => !('download' in other && other.download === download));
    }
    this.#notices = [...this.#notices, notice].slice(-NOTICES_KEPT);
  }

  /** A new tab is described only now, when it has an address and a title. */
  takeNotices(): Notice[] {
    return this.#notices.splice(0).flatMap((notice): Notice[] => {
      if ('kind' in notice) return [notice];
      return notice.cdp.isClosed ? [] : [{ kind: 'new_tab', tab: this.describe(notice) }];
    });
  }

  #idOf(tab: Tab): string {
    return this.#own.firstIds.get(tab) ?? tab.id;
  }

  async #newTab(deadline: Deadline): Promise<Tab> {
    const browser = await this.#browser(deadline);
    const own = this.#own;
    if (own.isIsolated) {
      own.contextId ??= browser.createContext(deadline).catch((error) => {
        own.contextId = undefined;
        throw error;
      });
    }
    return this.#keep(await browser.openTab(this, await own.contextId, deadline));
  }

  async #browser(deadline: Deadline): Promise<Browser> {
    const browser = await this.#source(deadline);
    const own = this.#own;
    if (own.browser === browser) return browser;
    if (own.browser) this.notify({ kind: 'note', text: 'the browser was restarted; earlier tabs and refs are gone' });
    own.stopWatching();
    own.browser = browser;
    own.contextId = undefined;
    own.stopWatching = browser.popupOpened.on((tab) => {
      if (tab.opener && own.tabs.has(tab.opener) && tab.owner instanceof Session) tab.owner.notify(this.#keep(tab));
    });
    return browser;
  }

  #keep(tab: Tab): Tab {
    this.#own.tabs.add(tab);
    tab.cdp.closed.on(({ code }) => {
      const info = this.describe(tab);
      // A tab that we closed has already left the set. One that never loaded was only there for a download.
      const isNews = this.#own.tabs.delete(tab) && code !== 'browser_unavailable' && info.url !== 'about:blank';
      if (isNews) tab.owner.notify({ kind: 'tab_closed', tab: info });
    });
    return tab;
  }
}

function idPrefix(targetId: string): string {
  return targetId.trim().replace(/^#/, '').toUpperCase();
}
