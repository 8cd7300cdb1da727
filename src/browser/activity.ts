import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';
import { Signal } from '../core/signal.js';

/** Images, fonts, beacons and sockets do not decide what can be done next. */
const AWAITED_TYPES = new Set(['XHR', 'Fetch', 'Script', 'Stylesheet']);
export const NAVIGATION_MS = 20_000;
/** A navigation or window that was asked for and has not begun by then never will. */
const START_MS = 700;
/** On a busy machine, the tab or window of a modified click takes this long to appear. */
const OPENING_MS = 2_500;
/** After the document is parsed, how long its images and frames may hold things up. */
const LOAD_GRACE_MS = 1_000;
/** A response that pauses this long, or flows for longer than `BODY_MS`, is a stream or is not being read. */
const BODY_PAUSE_MS = 400;
const BODY_MS = 1_500;
/** A request that starts this soon after an action, or after one of its requests, is taken to follow from it. */
const FOLLOWS_MS = 100;
const POLLING_ROUNDS = 3;
const REQUESTS_REMEMBERED = 300;

export interface Pending {
  kind: 'navigation' | 'load' | 'frame' | 'request' | 'window' | 'download';
  /** When it stops being waited for. */
  expiresAt: number;
  signature?: string;
  latestEnd?: number;
}

/** What a tab is waiting on outside its own scripts: navigations, frames, requests, new windows and downloads. */
export class Activity {
  readonly changed = new Signal();
  /** Grows whenever something that counts starts or ends. */
  version = 0;
  /** How many documents the main frame has committed. */
  commits = 0;
  readonly #pending = new Map<string, Pending>();
  /** How often each request, by signature, has started outside any action. */
  readonly #idleStarts = new Map<string, number>();
  /** How often each request, by signature, has started in this action. */
  readonly #rounds = new Map<string, number>();
  #mainSession: CdpSession | undefined;
  #isInAction = false;
  #hasDownloadBegun = false;
  #lastCauseAt = 0;

  constructor(
    private readonly mainFrameId: string,
    private readonly settleMs: number,
  ) {}

  watch(cdp: CdpSession): void {
    const isMain = (frameId: string): boolean => frameId === this.mainFrameId;
    cdp.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (!/^(?:https?|file|blob|about):/.test(url)) return;
      if (disposition === 'currentTab') this.expect(frameId, isMain(frameId) ? 'navigation' : 'frame', START_MS);
      else if (disposition === 'download') this.expect('download', 'window', START_MS);
      else this.expect('window', 'window', OPENING_MS);
    });
    cdp.on('Page.frameStartedLoading', ({ frameId }) => {
      if (isMain(frameId)) this.expect(frameId, 'navigation', NAVIGATION_MS);
      else if (this.#isInAction) this.expect(frameId, 'frame', this.settleMs);
    });
    cdp.on('Page.frameNavigated', ({ frame, type }) => {
      if (!isMain(frame.id)) return this.changed.emit();
      this.commits++;
      this.#pending.clear();
      this.#rounds.clear();
      this.expect(frame.id, 'load', type === 'Navigation' ? this.settleMs : 0);
    });
    cdp.on('Page.domContentEventFired', () => cdp === this.#mainSession && this.#onParsed());
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => {
      this.finish(frameId);
      this.changed.emit();
    });
    cdp.on('Page.frameDetached', ({ frameId, reason }) => reason === 'swap' || this.finish(frameId));
    cdp.on('Page.navigatedWithinDocument', () => this.#touch());
    cdp.on('Page.windowOpen', () => this.expect('window', 'window', START_MS));
    cdp.on('Network.requestWillBeSent', (event) => this.#onRequest(event));
    cdp.on('Network.responseReceived', (event) => this.#onResponse(event));
    cdp.on('Network.dataReceived', ({ requestId }) => this.#onData(requestId));
    cdp.on('Network.loadingFinished', ({ requestId }) => this.finish(requestId));
    cdp.on('Network.loadingFailed', ({ requestId }) => this.finish(requestId));
    this.#mainSession ??= cdp;
  }

  /** For `Action` only. From here to `end`, new requests are the action's. */
  begin(): void {
    this.#isInAction = true;
    this.#hasDownloadBegun = false;
    this.#lastCauseAt = performance.now();
    this.#rounds.clear();
  }

  end(): void {
    this.#isInAction = false;
  }

  /** The page has asked for a download, which the browser may or may not have announced yet. */
  expectDownload(): void {
    if (!this.#hasDownloadBegun) this.expect('download', 'download', START_MS);
  }

  downloadBegan(id: string, waitMs: number): void {
    this.#hasDownloadBegun = true;
    this.expect(id, 'download', waitMs);
    this.finish('download');
  }

  expect(key: string, kind: Pending['kind'], forMs: number): void {
    this.#pending.set(key, { kind, expiresAt: performance.now() + forMs });
    this.#touch();
  }

  finish(key: string): void {
    if (!this.#pending.delete(key)) return;
    this.#lastCauseAt = performance.now();
    this.#touch();
  }

  /** What is still worth waiting for. */
  pending(): Pending[] {
    const now = performance.now();
    for (const [key, { expiresAt }] of this.#pending) if (expiresAt <= now) this.#pending.delete(key);
    return [...this.#pending.values()];
  }

  /** The main frame has left for a document that has not arrived. Until the document arrives, the frame answers no call. */
  get isNavigating(): boolean {
    return this.pending().some(({ kind }) => kind === 'navigation');
  }

  /** Stops waiting for requests in flight, and takes later requests with the same signatures for polling. */
  abandonRequests(): void {
    for (const [key, { kind, signature = '' }] of this.#pending) {
      if (kind !== 'request') continue;
      this.#idleStarts.set(signature, POLLING_ROUNDS);
      this.#pending.delete(key);
    }
  }

  /** Resolves when something starts, ends or expires, or the deadline is over. */
  async next(deadline: Deadline): Promise<void> {
    const expiresAt = Math.min(...this.pending().map((pending) => pending.expiresAt));
    let stop = (): void => {};
    const change = new Promise<void>((resolve) => {
      stop = this.changed.on(resolve);
    });
    await deadline
      .within(expiresAt - performance.now())
      .allow(change)
      .finally(stop);
  }

  #touch(): void {
    this.version++;
    this.changed.emit();
  }

  #onParsed(): void {
    for (const pending of this.#pending.values()) {
      if (pending.kind === 'load' || pending.kind === 'frame') pending.expiresAt = performance.now() + LOAD_GRACE_MS;
    }
    this.#touch();
  }

  #onRequest({
    requestId,
    loaderId,
    type = 'Other',
    request,
    redirectResponse,
  }: Protocol.Network.RequestWillBeSentEvent): void {
    // A worker's script has no loader, and its end is told only to the worker's own session.
    if (!AWAITED_TYPES.has(type) || redirectResponse || !loaderId) return;
    // Long numbers and random fractions are there to defeat caches.
    const signature = `${request.method} ${request.url} ${request.postData ?? ''}`.slice(0, 600).replace(/\d{5,}/g, '');
    const counts = this.#isInAction ? this.#rounds : this.#idleStarts;
    if (counts.size > REQUESTS_REMEMBERED) counts.clear();
    counts.set(signature, (counts.get(signature) ?? 0) + 1);
    if (!this.#isInAction || (this.#rounds.get(signature) ?? 0) > POLLING_ROUNDS) return;
    const follows = performance.now() - this.#lastCauseAt < FOLLOWS_MS;
    if (!follows && (this.#idleStarts.get(signature) ?? 0) >= POLLING_ROUNDS - 1) return;
    this.#pending.set(requestId, { kind: 'request', expiresAt: performance.now() + NAVIGATION_MS, signature });
    this.#touch();
  }

  #onResponse({ requestId, response }: Protocol.Network.ResponseReceivedEvent): void {
    const pending = this.#pending.get(requestId);
    if (!pending) return;
    const length = Object.entries(response.headers).find(([name]) => name.toLowerCase() === 'content-length')?.[1];
    if (response.mimeType === 'text/event-stream' || response.status === 204 || length === '0') {
      this.finish(requestId);
      return;
    }
    pending.latestEnd = performance.now() + (length ? this.settleMs : BODY_MS);
    this.#onData(requestId);
    this.changed.emit();
  }

  #onData(requestId: string): void {
    const pending = this.#pending.get(requestId);
    if (pending?.latestEnd) pending.expiresAt = Math.min(pending.latestEnd, performance.now() + BODY_PAUSE_MS);
  }
}
