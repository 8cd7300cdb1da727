import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.js';
import { Signal } from '../../core/signal.js';
import type { Secrets } from '../../safety/secrets.js';
import { headerOf } from '../network/headers.js';
import { MOCK_HEADER } from '../network/mock-response.js';
import { type AuditLog, NEVER } from './audit-log.js';
import { ConsoleLog, type ConsoleMessage, isError } from './console-log.js';

const PAGES_KEPT = 50;

/** Feeds a tab's errors and requests to its audit log, and knows for which times that log is whole. */
export class TabAudit {
  /** The present page. `isWhole` says that it has been watched from its first request. */
  page: { at: number; loaderId?: string; isWhole: boolean };
  /** Since when the tab has been watched. One that we opened has no past. */
  readonly watchedFrom: number;
  /** Since when its shared and service workers have been watched, if they are. */
  workersWatchedFrom: number | undefined;
  /** The origins whose service workers were left to themselves. */
  readonly serviceOrigins = new Set<string | undefined>();
  /** A service worker has answered with a response that a mock once gave it. */
  readonly storedMockSeen = new Signal();
  readonly #leftPages: { leftAt: number; loaderId?: string }[] = [];

  constructor(
    readonly log: AuditLog,
    private readonly tab: { id: string; cdp: CdpSession; secrets: Secrets; isOurs: boolean },
    console: ConsoleLog,
  ) {
    this.watchedFrom = tab.isOurs ? NEVER : performance.now();
    this.page = { at: performance.now(), isWhole: false };
    console.added.on((message) => this.#note(message));
    tab.cdp.on('Page.frameNavigated', (event) => this.#onNavigated(event));
  }

  watchFrame(cdp: CdpSession): void {
    this.log.watch(cdp, this.tab.id, false);
    cdp.on('Network.responseReceived', ({ requestId, response }) => {
      if (!response.fromServiceWorker || !headerOf(response, MOCK_HEADER)) return;
      this.log.noteMocked(requestId);
      this.storedMockSeen.emit();
    });
  }

  /** Workers that are held as the tab is set up are watched from its start. */
  noteWorkersHeld(areHeld: boolean): void {
    const from = this.page.loaderId === undefined ? this.watchedFrom : performance.now();
    this.workersWatchedFrom = areHeld ? (this.workersWatchedFrom ?? from) : undefined;
  }

  /** A worker that is already running first repeats its old messages, which are not news. */
  watchWorker(cdp: CdpSession, isNew: boolean): void {
    const console = new ConsoleLog(this.tab.secrets);
    const listen = (): unknown => console.added.on((message) => this.#note(message));
    if (isNew) listen();
    console.watch(cdp);
    this.log.watch(cdp, this.tab.id, true);
    cdp.send('Runtime.enable').then(
      () => isNew || listen(),
      () => {},
    );
  }

  /** Forgets what the page that was there at `since` did from then on, if it has been left. */
  forgetLeftPage(since: number): void {
    const page = this.#leftPages.find(({ leftAt }) => leftAt >= since);
    if (!page) return;
    const { id } = this.tab;
    this.log.forget(({ at, tabId, type, frameId, loaderId }) => {
      // The next page is asked for while this one is still there, and this one's beacons may come after it.
      if (tabId !== id || at < since || (type === 'Document' && frameId === id)) return false;
      return at < page.leftAt || (Boolean(loaderId) && loaderId === page.loaderId);
    });
  }

  /** Of the browser's lines about failed requests, only those about sockets and the like say anything new. */
  #note(message: ConsoleMessage): void {
    const isTold = message.isNetwork && (this.log.has(message.requestId ?? '') || this.#isOwn(message));
    if (isError(message) && !isTold) this.log.addError(this.tab.id, message);
  }

  #isOwn({ text }: ConsoleMessage): boolean {
    return this.log.ownUrls.has(text.slice(text.lastIndexOf(' ') + 1));
  }

  #onNavigated({ frame: { parentId, loaderId, url }, type }: Protocol.Page.FrameNavigatedEvent): void {
    if (parentId) return;
    const isWhole = type === 'Navigation' && (this.log.has(loaderId) || !/^(?:https?|file):/.test(url));
    this.#leftPages.push({ leftAt: performance.now(), loaderId: this.page.loaderId });
    if (this.#leftPages.length > PAGES_KEPT) this.#leftPages.shift();
    this.page = { at: performance.now(), loaderId, isWhole };
  }
}
