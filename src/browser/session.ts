// One caller's view of a set of tabs: which is current, whose cookies a new one gets, and what is left to tell.

import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { callHint } from '../core/hints.js';
import { LIMITS } from '../core/limits.js';
import type { MockUse } from '../core/mock-use.js';
import { quote } from '../core/text.js';
import type { Download, Notice, TabInfo } from '../observer/observation.js';
import type { DomainPolicy } from '../safety/domains.js';
import type { Browser } from './browser.js';
import { LatestDownloads } from './latest-downloads.js';
import type { Mocks } from './network/mocks.js';
import { Notices } from './notices.js';
import type { PdfParser } from './pdf/pdf-text.js';
import type { Refs } from './refs.js';
import { Context } from './storage/context.js';
import type { Contexts } from './storage/contexts.js';
import { SiteStorage } from './storage/site-storage.js';
import type { Tab } from './tab.js';
import type { TabOwner } from './tab-owner.js';
import type { TabSet, TabUser } from './tab-set.js';
import { ownTitle } from './title.js';
import { UsedTabs } from './used-tabs.js';

/** A set of tabs, and one of them as the current. A fork shares the set and has a current tab of its own. */
export class Session implements TabUser {
  /** A fork has its own, so that one group's download proves nothing for another. */
  readonly latestDownloads = new LatestDownloads();
  /** The dispatcher lends its host's. The extension has none. */
  parsePdf: PdfParser | undefined;
  isFork = false;
  readonly usedTabs = new UsedTabs();
  readonly #set: TabSet;
  readonly #notices = new Notices();
  #domainPolicy: DomainPolicy;
  #topGuard: TabOwner['topGuard'];
  #isSideBySide = false;
  #current: Tab | undefined;
  #context: Context;

  constructor(set: TabSet, domainPolicy: DomainPolicy) {
    this.#domainPolicy = domainPolicy;
    this.#set = set;
    this.#context = set.contexts.home;
  }

  get domainPolicy(): DomainPolicy {
    return this.#domainPolicy;
  }

  set domainPolicy(domainPolicy: DomainPolicy) {
    this.#domainPolicy = domainPolicy;
    this.#set.updateGuards();
  }

  get topGuard(): TabOwner['topGuard'] {
    return this.#topGuard;
  }

  set topGuard(topGuard: TabOwner['topGuard']) {
    this.#topGuard = topGuard;
    this.#set.updateGuards();
  }

  get isSideBySide(): boolean {
    return this.#isSideBySide;
  }

  set isSideBySide(isSideBySide: boolean) {
    this.#isSideBySide = isSideBySide;
    this.#set.updateGuards();
  }

  get mocks(): Mocks {
    return this.#set.mocks;
  }

  /** The mocks for a reply to tell of: those that are on, and those that the present page got before they went. */
  get mocksInUse(): MockUse[] | undefined {
    const uses = this.mocks.uses(this.current?.rootId, this.current?.guard.responder.used);
    return uses.length ? uses : undefined;
  }

  get watchesWorkers(): boolean {
    return this.#set.watchesWorkers;
  }

  /** From now until the session closes, the audit logs also cover shared and service workers. */
  async watchWorkers(deadline: Deadline): Promise<void> {
    this.#set.watchesWorkers = true;
    await this.updateGuards(deadline);
  }

  /** Has every tab catch up with the session's mocks and needs. */
  async updateGuards(deadline: Deadline): Promise<void> {
    this.#set.updateGuards();
    await this.#set.guardsApplied(deadline);
  }

  noteUse(tab: Tab | undefined): void {
    if (tab) this.usedTabs.note(tab, this.watchesWorkers ? LIMITS.tabsPerSession : 1);
  }

  get refs(): Refs {
    return this.#set.refs;
  }

  get downloads(): readonly Download[] {
    return this.#set.downloads;
  }

  get isIsolated(): boolean {
    return this.#context.isIsolated;
  }

  /** The cookies of the current tab, which a new tab gets too. */
  get context(): Context {
    return this.#context;
  }

  get contexts(): Contexts {
    return this.#set.contexts;
  }

  get tabs(): Tab[] {
    return this.#set.tabs;
  }

  /** The current tab, if there is one and it is still open. */
  get current(): Tab | undefined {
    return this.#current?.cdp.isClosed ? undefined : this.#current;
  }

  get browser(): Browser | undefined {
    return this.#set.browser;
  }

  fork(): Session {
    const fork = new Session(this.#set, this.domainPolicy);
    fork.#context = this.#context;
    fork.isFork = true;
    return fork;
  }

  /** Counts a read for the caller, and returns its number. */
  countRead(isForCaller: boolean): number {
    if (isForCaller) this.#set.reads++;
    return this.#set.reads;
  }

  /** Gives the session its own cookies. Only a session with no tabs can change. */
  isolate(): void {
    if (this.isIsolated) return;
    if (this.tabs.length) {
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
    await this.#set.release(this.tabsIn(context), deadline);
    this.contexts.dispose(context);
  }

  tabsIn(context: Context): Tab[] {
    return this.tabs.filter((tab) => this.contexts.of(tab) === context);
  }

  async storage(deadline: Deadline): Promise<SiteStorage> {
    const { browser, contextId } = await this.#set.place(this, this.#context, deadline);
    return new SiteStorage(browser, contextId, deadline);
  }

  /** The current tab. Another is never put in its place unasked. */
  requireTab(): Tab {
    const tab = this.current;
    if (tab) {
      tab.owner = this;
      return tab;
    }
    if (this.#current && this.#set.browser?.isClosed) {
      throw new Failure(
        'browser_unavailable',
        'the browser went away, and this session’s tabs and refs with it',
        `Open the page again with ${callHint('open')}; that starts the browser afresh`,
      );
    }
    const cause = this.#current ? `the current tab has closed (${quote(this.#current.url)})` : 'no page is open';
    throw new Failure(
      'no_tab',
      cause,
      this.tabs.length
        ? `Pick another with ${callHint('tabs')}, or use ${callHint('open')}`
        : `Open one with ${callHint('open')}`,
    );
  }

  async openTab(deadline: Deadline): Promise<Tab> {
    return this.switchTo(await this.#set.open(this, this.#context, deadline));
  }

  /** Closes the tabs ahead of a restart of the browser, and keeps the rest of the session. */
  async closeForRelaunch(deadline: Deadline): Promise<void> {
    await this.#set.releaseAll(deadline);
    this.notify({ kind: 'note', text: 'the browser was restarted and the tabs were loaded again; refs are new' });
  }

  /** Opens a blank tab in place of a tab that was closed for a relaunch. */
  async reopen(former: Tab, deadline: Deadline): Promise<Tab> {
    const tab = await this.#set.reopen(this, former, deadline);
    if (former === this.#current) this.#current = tab;
    return tab;
  }

  /** Brings the current tab to the front, or, if there is none, the next tab that is opened. */
  show(): void {
    this.#set.isAwaited = true;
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
    return this.#set.adopt(this, targetId, this.#context, deadline);
  }

  find(targetId: string): Tab | undefined {
    return this.#set.find(targetId);
  }

  switchTo(tab: Tab): Tab {
    this.#current = tab;
    this.#context = this.contexts.of(tab);
    tab.owner = this;
    if (tab.options.foreground || this.#set.isAwaited) tab.cdp.post('Page.bringToFront');
    this.#set.isAwaited = false;
    return tab;
  }

  /** A popup that closes in answer to an action hands back to the tab that opened it, and the reply says so. */
  returnToOpener(): void {
    const closed = this.#current;
    if (!closed?.cdp.isClosed || !closed.opener || closed.opener.cdp.isClosed) return;
    this.switchTo(closed.opener);
    this.#notices.noteReturn(this.#set.idOf(closed), this.describe(closed.opener));
  }

  async closeTab(tab: Tab, deadline: Deadline): Promise<void> {
    await this.#set.release([tab], deadline, true);
    const context = this.contexts.of(tab);
    const rest = this.tabsIn(context);
    // A tab with other cookies is another user's, and never becomes current unasked.
    if (tab === this.#current) this.#current = tab.opener && rest.includes(tab.opener) ? tab.opener : rest.at(-1);
    else if (!rest.length && context !== this.#context) await this.discard(context, deadline);
  }

  /** Closes the tabs that we opened, and lets go of those that we were given. Returns how many there were. */
  async close(deadline: Deadline): Promise<number> {
    const { length } = this.tabs;
    this.#current = undefined;
    this.#notices.clear();
    this.latestDownloads.drop(this.latestDownloads.all);
    this.usedTabs.clear();
    await this.#set.close(deadline);
    this.#context = this.contexts.home;
    return length;
  }

  async refreshTitles(deadline: Deadline): Promise<void> {
    if (this.tabs.length) await this.#set.browser?.refreshTitles(deadline);
  }

  describe(tab: Tab): TabInfo {
    return {
      id: this.#set.idOf(tab),
      index: this.tabs.indexOf(tab),
      url: tab.url,
      title: tab.options.secrets.redact(ownTitle(tab.title, tab.frames.main.url)),
      current: tab === this.#current,
    };
  }

  notify(notice: Notice | Tab): void {
    if ('download' in notice && this.#set.noteDownload(notice.download)) this.latestDownloads.add(notice.download);
    this.#notices.add(notice);
  }

  takeNotices(): Notice[] {
    return this.#notices.take((tab) => this.describe(tab));
  }

  /** The session's browser, which is started if need be. */
  startBrowser(deadline: Deadline): Promise<Browser> {
    return this.#set.startBrowser(this, deadline);
  }
}
