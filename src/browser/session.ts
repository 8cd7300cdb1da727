// A named set of tabs, with the refs, notices and downloads that belong to them.
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import type { MockUse } from '../core/mock-use.js';
import { quote } from '../core/text.js';
import type { Download, Notice, TabInfo } from '../observer/observation.js';
import type { DomainPolicy } from '../safety/domains.js';
import type { Browser } from './browser.js';
import { LatestDownloads } from './latest-downloads.js';
import { Mocks } from './network/mocks.js';
import type { PdfParser } from './pdf/pdf-text.js';
import { Refs } from './refs.js';
import { Context } from './storage/context.js';
import { Contexts } from './storage/contexts.js';
import { SiteStorage } from './storage/site-storage.js';
import type { Tab } from './tab.js';
import type { TabOwner } from './tab-owner.js';
import { ownTitle } from './title.js';
import { UsedTabs } from './used-tabs.js';

const NOTICES_KEPT = 40;
const DOWNLOADS_KEPT = 200;
/** A frozen tab must not hold up a change for the others. */
const GUARDS_MS = 5_000;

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
  readonly contexts = new Contexts();
  readonly mocks = new Mocks();
  watchesWorkers = false;
  reads = 0;
  browser: Browser | undefined;
  stopWatching = (): void => {};
}

/** A set of tabs, and one of them as the current. A fork shares the set and has a current tab of its own. */
export class Session implements TabOwner {
  /** A fork has its own, so that one group's download proves nothing for another. */
  readonly latestDownloads = new LatestDownloads();
  /** The dispatcher lends its host's. The extension has none. */
  parsePdf: PdfParser | undefined;
  isFork = false;
  readonly usedTabs = new UsedTabs();
  readonly #source: BrowserSource;
  readonly #shared: SharedState;
  #domainPolicy: DomainPolicy;
  #topGuard: TabOwner['topGuard'];
  #isSideBySide = false;
  #current: Tab | undefined;
  #context: Context;
  #notices: (Notice | Tab)[] = [];

  constructor(source: BrowserSource, domainPolicy: DomainPolicy, shared: SharedState = new SharedState()) {
    this.#source = source;
    this.#domainPolicy = domainPolicy;
    this.#shared = shared;
    this.#context = shared.contexts.home;
  }

  get domainPolicy(): DomainPolicy {
    return this.#domainPolicy;
  }

  set domainPolicy(domainPolicy: DomainPolicy) {
    this.#domainPolicy = domainPolicy;
    for (const { guard } of this.#shared.tabs) guard.update();
  }

  get topGuard(): TabOwner['topGuard'] {
    return this.#topGuard;
  }

  set topGuard(topGuard: TabOwner['topGuard']) {
    this.#topGuard = topGuard;
    for (const { guard } of this.#shared.tabs) guard.update();
  }

  get isSideBySide(): boolean {
    return this.#isSideBySide;
  }

  set isSideBySide(isSideBySide: boolean) {
    this.#isSideBySide = isSideBySide;
    for (const { guard } of this.#shared.tabs) guard.update();
  }

  get mocks(): Mocks {
    return this.#shared.mocks;
  }

  /** The mocks for a reply to tell of: those that are on, and those that the present page got before they went. */
  get mocksInUse(): MockUse[] | undefined {
    const uses = this.mocks.uses(this.current?.rootId, this.current?.guard.responder.used);
    return uses.length ? uses : undefined;
  }

  get watchesWorkers(): boolean {
    return this.#shared.watchesWorkers;
  }

  /** From now until the session closes, the audit logs also cover shared and service workers. */
  async watchWorkers(deadline: Deadline): Promise<void> {
    this.#shared.watchesWorkers = true;
    await this.updateGuards(deadline);
  }

  /** Has every tab catch up with the session's mocks and needs. */
  async updateGuards(deadline: Deadline): Promise<void> {
    for (const { guard } of this.tabs) guard.update();
    const answering = this.tabs.filter(({ dialogs, crash }) => !dialogs.current && !crash);
    await deadline.within(GUARDS_MS).allow(Promise.all(answering.map(({ guard }) => guard.applied())));
  }

  noteUse(tab: Tab | undefined): void {
    if (tab) this.usedTabs.note(tab, this.watchesWorkers ? LIMITS.tabsPerSession : 1);
  }

  get refs(): Refs {
    return this.#shared.refs;
  }

  get downloads(): readonly Download[] {
    return this.#shared.downloads;
  }

  get isIsolated(): boolean {
    return this.#context.isIsolated;
  }

  /** The cookies of the current tab, which a new tab gets too. */
  get context(): Context {
    return this.#context;
  }

  get contexts(): Contexts {
    return this.#shared.contexts;
  }

  get tabs(): Tab[] {
    return [...this.#shared.tabs];
  }

  /** The current tab, if there is one and it is still open. */
  get current(): Tab | undefined {
    return this.#current?.cdp.isClosed ? undefined : this.#current;
  }

  get browser(): Browser | undefined {
    return this.#shared.browser;
  }

  fork(): Session {
    const fork = new Session(this.#source, this.domainPolicy, this.#shared);
    fork.#context = this.#context;
    fork.isFork = true;
    return fork;
  }

  /** Counts a read for the caller, and returns its number. */
  countRead(isForCaller: boolean): number {
    if (isForCaller) this.#shared.reads++;
    return this.#shared.reads;
  }

  /** Gives the session its own cookies. Only a session with no tabs can change. */
  isolate(): void {
    if (this.isIsolated) return;
    if (this.#shared.tabs.size) {
      throw new Failure(
        'invalid_request',
        'this session already has tabs that share the profile’s cookies',
        'Name a new session, or close this one first',
      );
    }
    this.contexts.home = new Context(true);
    this.enter(this.contexts.home);
  }

  /** Leaves the current tab, unless it is in `context`. The next tab opens there. */
  enter(context: Context): void {
    if (context !== this.#context) this.#current = undefined;
    this.#context = context;
  }

  /** Throws away the cookies of a run or a group, and closes its tabs. The session's own are kept. */
  async discard(context: Context, deadline: Deadline): Promise<void> {
    if (!context.isIsolated || context === this.contexts.home) return;
    const tabs = this.tabsIn(context);
    for (const tab of tabs) this.#shared.tabs.delete(tab);
    await Promise.all(tabs.map((tab) => this.#shared.browser?.release(tab, deadline)));
    this.contexts.dispose(context);
  }

  tabsIn(context: Context): Tab[] {
    return this.tabs.filter((tab) => this.contexts.of(tab) === context);
  }

  async storage(deadline: Deadline): Promise<SiteStorage> {
    const { browser, contextId } = await this.#place(this.#context, deadline);
    return new SiteStorage(browser, contextId, deadline);
  }

  /** The current tab. Another is never put in its place unasked. */
  requireTab(): Tab {
    const tab = this.current;
    if (tab) {
      tab.owner = this;
      return tab;
    }
    if (this.#current && this.#shared.browser?.isClosed) {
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
      this.#shared.tabs.size ? 'Pick another with browser_tabs, or use browser_open' : 'Open one with browser_open',
    );
  }

  async openTab(deadline: Deadline): Promise<Tab> {
    if (this.#shared.tabs.size >= LIMITS.tabsPerSession) {
      throw new Failure(
        'invalid_request',
        `a session holds at most ${LIMITS.tabsPerSession} tabs`,
        'Close some with browser_tabs',
      );
    }
    return this.switchTo(await this.#newTab(this.#context, deadline));
  }

  /** Closes the tabs ahead of a restart of the browser, and keeps the rest of the session. */
  async closeForRelaunch(deadline: Deadline): Promise<void> {
    const { tabs } = this;
    const { browser } = this.#shared;
    this.#shared.tabs.clear();
    await Promise.all(tabs.map((tab) => browser?.release(tab, deadline)));
    this.#shared.browser = undefined;
    this.notify({ kind: 'note', text: 'the browser was restarted and the tabs were loaded again; refs are new' });
  }

  /** Opens a blank tab in place of a tab that was closed for a relaunch. */
  async reopen(former: Tab, deadline: Deadline): Promise<Tab> {
    const tab = await this.#newTab(this.contexts.of(former), deadline);
    this.#shared.firstIds.set(tab, this.#idOf(former));
    this.mocks.moveTab(former.rootId, tab.id);
    tab.guard.update();
    if (former === this.#current) this.#current = tab;
    return tab;
  }

  /** Brings the current tab to the front, or, if there is none, the next tab that is opened. */
  show(): void {
    this.#shared.isAwaited = true;
    for (const tab of this.tabs) tab.dialogs.passToPerson();
    if (this.current) this.switchTo(this.current);
  }

  /** The tab with this id, or the start of it: one of the session's, or else one that the browser has. */
  async findOrAdopt(targetId: string, deadline: Deadline): Promise<Tab> {
    const known = this.find(targetId);
    if (known) return known;
    if (this.isIsolated) {
      throw new Failure(
        'invalid_request',
        `this session has no tab ${quote(targetId)}, and an isolated one adopts none, since a tab brings its cookies`,
        'List the tabs, or adopt it in another session',
      );
    }
    return this.#keep(
      await (await this.startBrowser(deadline)).adoptTab(idPrefix(targetId), this, deadline),
      this.#context,
    );
  }

  find(targetId: string): Tab | undefined {
    const [tab, ...others] = this.tabs.filter((each) =>
      [each.id, this.#idOf(each)].some((id) => id.toUpperCase().startsWith(idPrefix(targetId))),
    );
    return others.length ? undefined : tab;
  }

  switchTo(tab: Tab): Tab {
    this.#current = tab;
    this.#context = this.contexts.of(tab);
    tab.owner = this;
    if (tab.options.foreground || this.#shared.isAwaited) tab.cdp.post('Page.bringToFront');
    this.#shared.isAwaited = false;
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
    this.#shared.tabs.delete(tab);
    await this.#shared.browser?.release(tab, deadline, true);
    const context = this.contexts.of(tab);
    const rest = this.tabsIn(context);
    // A tab with other cookies is another user's, and never becomes current unasked.
    if (tab === this.#current) this.#current = tab.opener && rest.includes(tab.opener) ? tab.opener : rest.at(-1);
    else if (!rest.length && context !== this.#context) await this.discard(context, deadline);
  }

  /** Closes the tabs that we opened, and lets go of those that we were given. Returns how many there were. */
  async close(deadline: Deadline): Promise<number> {
    const { tabs } = this;
    const { browser } = this.#shared;
    this.#shared.tabs.clear();
    this.#current = undefined;
    this.#notices = [];
    this.latestDownloads.drop(this.latestDownloads.all);
    this.mocks.remove();
    this.usedTabs.clear();
    this.#shared.watchesWorkers = false;
    await Promise.all(tabs.map((tab) => browser?.release(tab, deadline)));
    this.contexts.reset();
    this.#context = this.contexts.home;
    this.#shared.stopWatching();
    Object.assign(this.#shared, { browser: undefined, downloads: [] });
    return tabs.length;
  }

  async refreshTitles(deadline: Deadline): Promise<void> {
    if (this.tabs.length) await this.#shared.browser?.refreshTitles(deadline);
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
      if (!this.#shared.downloads.includes(download)) this.latestDownloads.add(download);
      this.#shared.downloads = [...this.#shared.downloads.filter((other) => other !== download), download].slice(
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
    return this.#shared.firstIds.get(tab) ?? tab.id;
  }

  async #newTab(context: Context, deadline: Deadline): Promise<Tab> {
    const { browser, contextId } = await this.#place(context, deadline);
    return this.#keep(await browser.openTab(this, contextId, deadline), context);
  }

  async #place(context: Context, deadline: Deadline): Promise<{ browser: Browser; contextId: string | undefined }> {
    const browser = await this.startBrowser(deadline);
    this.contexts.add(context);
    const contextId = await context.idIn(browser, deadline);
    for (const text of context.takeNotes()) this.notify({ kind: 'note', text });
    return { browser, contextId };
  }

  /** The session's browser, which is started if need be. */
  async startBrowser(deadline: Deadline): Promise<Browser> {
    const browser = await this.#source(deadline);
    const shared = this.#shared;
    if (shared.browser === browser) return browser;
    if (shared.browser)
      this.notify({ kind: 'note', text: 'the browser was restarted; earlier tabs and refs are gone' });
    shared.stopWatching();
    shared.browser = browser;
    shared.stopWatching = browser.popupOpened.on((tab) => {
      if (tab.opener && shared.tabs.has(tab.opener) && tab.owner instanceof Session)
        tab.owner.notify(this.#keep(tab, shared.contexts.of(tab.opener)));
    });
    return browser;
  }

  #keep(tab: Tab, context: Context): Tab {
    this.#shared.tabs.add(tab);
    this.contexts.add(context, tab);
    tab.audit.storedMockSeen.on(() => {
      const text = 'a service worker answered with a mocked response, which it had stored or got from another session';
      if (!this.mocks.of(tab.rootId).length) tab.owner.notify({ kind: 'note', text });
    });
    tab.cdp.closed.on(({ code }) => {
      const info = this.describe(tab);
      // A tab that we closed has already left the set. One that never loaded was only there for a download.
      const isNews = this.#shared.tabs.delete(tab) && code !== 'browser_unavailable' && info.url !== 'about:blank';
      if (isNews) tab.owner.notify({ kind: 'tab_closed', tab: info });
    });
    return tab;
  }
}

function idPrefix(targetId: string): string {
  return targetId.trim().replace(/^#/, '').toUpperCase();
}
