// Opens, adopts and releases the tabs of one connected browser.
import type { Protocol } from 'devtools-protocol';
import type { Connection } from '../cdp/connection.js';
import { type CdpSession, ProtocolFailure } from '../cdp/session.js';
import { Deadline } from '../core/deadline.js';
import { Failure, hasCode, orNull } from '../core/failure.js';
import { Signal } from '../core/signal.js';
import { quote } from '../core/text.js';
import type { TabInfo } from '../observer/observation.js';
import { maskSensitiveQuery } from '../safety/secrets.js';
import { Downloads } from './downloads.js';
import { recoverMissedResponse } from './missed-response.js';
import { TargetGate } from './network/target-gate.js';
import type { BrowserSettings } from './options.js';
import { settle } from './settle.js';
import { Tab, type TabSetup } from './tab.js';
import type { TabOwner } from './tab-owner.js';
import { ownTitle } from './title.js';

const ATTACH_MS = 10_000;

type Placement = Pick<TabSetup, 'owner' | 'isOurs' | 'contextId' | 'opener'>;

/** One connected browser. It knows only the tabs that we opened, that those opened, and that we were given. */
export class Browser {
  /** A tab of ours has opened another. */
  readonly popupOpened = new Signal<Tab>();
  readonly tabsChanged = new Signal();
  readonly downloads: Downloads;
  readonly #tabs = new Map<string, Tab>();
  readonly #root: CdpSession;
  readonly #gate: TargetGate;
  readonly #isMac: Promise<boolean>;
  /** The tabs that have been asked for and are not attached yet. */
  readonly #opening = new Set<Promise<string>>();
  #isLeaving = false;

  constructor(
    readonly connection: Connection,
    readonly options: BrowserSettings,
  ) {
    const root = connection.root;
    this.#root = root;
    this.#gate = new TargetGate(connection, this.#tabs);
    this.tabsChanged.on(() => this.#gate.update());
    this.downloads = new Downloads(root, options, (frameId) => this.#downloaderOf(frameId));
    this.#gate.popupFound.on(({ targetId, opener }) => this.#onPopup(targetId, opener));
    root.on('Target.targetInfoChanged', ({ targetInfo: { targetId, title } }) => {
      const tab = this.#tabs.get(targetId);
      if (tab) tab.title = title;
    });
    root.post('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'page' }] });
    this.#isMac = root.send('Browser.getVersion').then(
      ({ userAgent }) => userAgent.includes('Macintosh'),
      () => false,
    );
  }

  get isClosed(): boolean {
    return this.#root.isClosed;
  }

  /** The tabs that are ours to close. Once the connection is lost, those that were open then. */
  get ownTabIds(): string[] {
    return [...this.#tabs.values()].filter(({ isOurs }) => isOurs).map(({ id }) => id);
  }

  closeTargets(ids: readonly string[]): void {
    for (const targetId of ids) this.#root.post('Target.closeTarget', { targetId });
  }

  /** The browser tells of a new title only after a delay, and of a tab in the background perhaps not at all. */
  async refreshTitles(deadline: Deadline): Promise<void> {
    for (const { targetId, title } of await this.#pages(deadline)) {
      const tab = this.#tabs.get(targetId);
      if (tab) tab.title = title;
    }
  }

  /** The tabs that we do not drive. Only the browser is asked, so a frozen one cannot hold this up. */
  async otherTabs(
    domainPolicy: TabOwner['domainPolicy'],
    deadline: Deadline,
  ): Promise<Pick<TabInfo, 'id' | 'url' | 'title'>[]> {
    const { secrets } = this.options;
    return (await this.#pages(deadline))
      .filter(({ targetId, url }) => !this.#tabs.has(targetId) && !domainPolicy.refusalOf(url || 'about:blank'))
      .map(({ targetId, url, title }) => ({
        id: targetId,
        url: maskSensitiveQuery(secrets.redact(url)),
        title: secrets.redact(ownTitle(title, url)),
      }));
  }

  /** Each tab gets a window of its own: a background tab in a shared window can stall its frames for seconds. */
  async openTab(owner: TabOwner, contextId: string | undefined, deadline: Deadline): Promise<Tab> {
    const { foreground, window, fillsScreen } = this.options;
    const params: Protocol.Target.CreateTargetRequest = {
      url: 'about:blank',
      newWindow: true,
      background: !foreground,
      browserContextId: contextId,
      ...window,
      windowState: fillsScreen ? 'fullscreen' : undefined,
    };
    if (this.#isLeaving) throw new Failure('browser_unavailable', 'the server is closing', 'Start it again');
    // The answer is awaited beyond the deadline, since only it tells which tab to close again.
    const creating = this.#root.send('Target.createTarget', params).then(
      ({ targetId }) => targetId,
      (error) => {
        if (!(error instanceof ProtocolFailure && /not supported|wasn't found/i.test(error.reason))) throw error;
        throw new Failure(
          'browser_error',
          'this browser opens no new tabs, as is usual for an Electron app',
          'List its windows with browser_sessions, and give one to browser_open as target_id',
        );
      },
    );
    this.#opening.add(creating);
    try {
      const targetId = await deadline.race(creating, 'opening a tab');
      return await this.#attach(targetId, { owner, isOurs: true, contextId }, deadline);
    } catch (error) {
      creating.then((targetId) => this.closeTargets([targetId])).catch(() => {});
      throw error;
    } finally {
      this.#opening.delete(creating);
    }
  }

  /** Before we leave a browser that stays up: closes the tabs that calls still under way have opened, and opens no more. */
  async closeOwnTabs(deadline: Deadline): Promise<void> {
    this.#isLeaving = true;
    const close = async (id: string | Promise<string>): Promise<unknown> =>
      this.#root.send('Target.closeTarget', { targetId: await id });
    await deadline.allow(Promise.allSettled([...this.ownTabIds, ...this.#opening].map(close)));
  }

  /** Takes on a tab that someone else opened, by its target id or the start of it. */
  async adoptTab(idPrefix: string, owner: TabOwner, deadline: Deadline): Promise<Tab> {
    const pages = await this.#pages(deadline);
    const [found, ...others] = pages.filter(({ targetId }) => targetId.toUpperCase().startsWith(idPrefix));
    if (!found || others.length || idPrefix.length < 4) {
      const cause = found ? `several tabs start with ${quote(idPrefix)}` : `the browser has no tab ${quote(idPrefix)}`;
      throw new Failure(
        'invalid_request',
        cause,
        'Give a whole target id; browser_sessions lists an attached browser’s tabs',
      );
    }
    if (this.#tabs.has(found.targetId)) {
      throw new Failure(
        'invalid_request',
        `tab ${quote(idPrefix)} belongs to another session`,
        'Name that session, or open a new tab',
      );
    }
    owner.domainPolicy.assertAllowed(found.url || 'about:blank');
    const tab = await this.#attach(found.targetId, { owner, isOurs: false }, deadline).catch((error) => {
      if (!hasCode(error, 'timeout', 'tab_crashed')) throw error;
      throw new Failure(
        'tab_crashed',
        `tab ${quote(idPrefix)} does not answer: it is frozen, crashed, or showing a dialog`,
        'The user can bring it to the front and reload it; or open its address in a new tab',
      );
    });
    tab.title = found.title;
    return tab;
  }

  /** Closes a tab that we opened. An adopted tab is only detached from, unless `force` is set. */
  async release(tab: Tab, deadline: Deadline, force: boolean = false): Promise<void> {
    if (tab.cdp.isClosed) return;
    const gone = new Promise((resolve) => tab.cdp.closed.on(resolve));
    if (tab.isOurs || force) this.#root.post('Target.closeTarget', { targetId: tab.id });
    else {
      tab.guard.letGo();
      this.#root.post('Target.detachFromTarget', { sessionId: tab.cdp.id });
    }
    await deadline.within(ATTACH_MS).allow(gone);
  }

  /** A context with its own cookies. It ends with our connection at the latest. */
  async createContext(deadline: Deadline): Promise<string> {
    return (await this.#root.send('Target.createBrowserContext', { disposeOnDetach: true }, deadline)).browserContextId;
  }

  disposeContext(browserContextId: string): void {
    this.#root.post('Target.disposeBrowserContext', { browserContextId });
  }

  /** Lends `work` a page that is no tab, and has no guard. A browser that cannot hide it puts it in the background. */
  async withHiddenPage<T>(
    browserContextId: string | undefined,
    deadline: Deadline,
    work: (cdp: CdpSession) => Promise<T>,
  ): Promise<T> {
    const create = (hidden?: boolean): Promise<Protocol.Target.CreateTargetResponse> =>
      this.#root.send(
        'Target.createTarget',
        { url: 'about:blank', background: true, browserContextId, hidden },
        deadline,
      );
    const { targetId } = (await orNull(create(true), 'browser_error')) ?? (await create());
    try {
      return await work(await this.#gate.attach(targetId, deadline));
    } finally {
      this.closeTargets([targetId]);
    }
  }

  /**
   * The tab that asked for a frame's download. A popup that was opened only to download closes at once, perhaps before
   * we have attached to it, so its opener is the one that asked.
   */
  #downloaderOf(frameId: string): Tab | undefined {
    const tab = [...this.#tabs.values()].find(({ frames }) => frames.get(frameId));
    if (!tab) return this.#gate.openerOf(frameId);
    return tab.activity.commits === 0 ? (tab.opener ?? tab) : tab;
  }

  async #pages(deadline: Deadline): Promise<Protocol.Target.TargetInfo[]> {
    const { targetInfos } = await this.#root.send('Target.getTargets', {}, deadline);
    return targetInfos.filter(({ type }) => type === 'page' || type === 'webview');
  }

  /** `beforeStart` gets the tab before any of its documents is known. */
  async #attach(id: string, placement: Placement, deadline: Deadline, beforeStart?: (tab: Tab) => void): Promise<Tab> {
    const limit = deadline.within(ATTACH_MS);
    const isMac = await this.#isMac;
    const cdp = await this.#gate.attach(id, limit);
    const tab = new Tab({ id, cdp, connection: this.connection, options: this.options, isMac, ...placement });
    this.#tabs.set(id, tab);
    this.tabsChanged.emit();
    cdp.closed.on(() => {
      if (this.isClosed) return;
      this.#tabs.delete(id);
      this.tabsChanged.emit();
    });
    this.downloads.direct(placement.contextId);
    beforeStart?.(tab);
    tab.guard.changed.on((hasNewLists) => this.#gate.update(hasNewLists));
    try {
      const starting = tab.start(limit);
      this.#gate.admit(id);
      await starting;
    } catch (error) {
      this.#root.post('Target.detachFromTarget', { sessionId: cdp.id });
      throw error;
    }
    return tab;
  }

  #onPopup(targetId: string, opener: Tab): void {
    opener.activity.expect(targetId, 'window', this.options.settleMs);
    opener.activity.finish('window');
    // A popup may close itself, or stop on a dialog, at any point of this.
    this.#attachPopup(targetId, opener)
      .catch(() => {
        // A popup that we could not attach to would run with no guard.
        if (opener.guard.lists && !this.#tabs.has(targetId)) this.closeTargets([targetId]);
        this.#gate.admit(targetId);
      })
      .finally(() => opener.activity.finish(targetId));
  }

  async #attachPopup(targetId: string, opener: Tab): Promise<void> {
    const deadline = new Deadline(ATTACH_MS);
    const placement = { owner: opener.owner, isOurs: true, contextId: opener.contextId, opener };
    // A popup's first load is an action only if an action opened the popup, and not if a person did.
    const isCaused = opener.action.isUnderWay;
    let closeAction = (): void => {};
    try {
      const tab = await this.#attach(targetId, placement, deadline, ({ action }) => {
        if (!isCaused) return;
        closeAction = action.open();
        action.start();
      });
      this.popupOpened.emit(tab);
      await settle(tab, deadline);
      await recoverMissedResponse(tab, deadline);
    } finally {
      closeAction();
    }
  }
}
