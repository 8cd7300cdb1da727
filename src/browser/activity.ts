import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';
import { Signal } from '../core/signal.js';
import { LONGEST_TIMER_MS } from '../observer/hook/events.js';
import { OpenRequests } from './open-requests.js';
import { Pace } from './pace.js';
import { RequestHistory } from './request-history.js';
import { type RequestTraits, traitsOf } from './request-traits.js';
import { SocketExchanges } from './socket-exchanges.js';
import { Traffic } from './traffic.js';
import { Uploads } from './uploads.js';

/** Images, fonts and beacons do not decide what can be done next. */
const AWAITED_TYPES = new Set(['XHR', 'Fetch', 'Script', 'Stylesheet']);
export const NAVIGATION_MS = 20_000;
/** A navigation or window that was asked for and has not begun by then never will. */
const START_MS = 700;
/** On a busy machine, a new tab or window takes this long to appear. */
const OPENING_MS = 2_500;
/** After the document is parsed, how long its images and frames may hold things up. */
const LOAD_GRACE_MS = 1_000;
/** A response that pauses this long, or flows for longer than `BODY_MS`, is a stream or is not being read. */
const BODY_PAUSE_MS = 400;
const BODY_MS = 1_500;
/** A request that starts this soon after an action, or after one of its requests, is taken to follow from it. */
const FOLLOWS_MS = 100;
/** How long an action's writes are waited for, in all. */
export const WRITES_MS = 30_000;
/** A POST among an action's first two writes that has no answer by then may be a long poll. */
const OPEN_POST_MS = 10_000;
/** The next write of a series may come this much later than the pace so far suggests. */
const PACE_SLACK_MS = 100;
const NEXT_WRITE = 'next write';

export interface Pending {
  kind: 'navigation' | 'load' | 'frame' | 'request' | 'write' | 'message' | 'window' | 'download';
  /** When it stops being waited for. */
  expiresAt: number;
  request?: RequestTraits;
  latestEnd?: number;
}

/** An action's distinct writes so far. */
interface Writes {
  count: number;
  /** The last one's method and path without numbers, when it started or ended, and the pause before it. */
  route: string;
  lastAt: number;
  pauseMs: number;
  /** Two with one route, or any three, are taken for work through a list. */
  isSeries: boolean;
}

/** What a tab is waiting on outside its own scripts: navigations, frames, requests, new windows and downloads. */
export class Activity {
  readonly changed = new Signal();
  readonly uploads = new Uploads(() => this.changed.emit());
  readonly openRequests = new OpenRequests();
  readonly sockets = new SocketExchanges();
  readonly traffic: Traffic;
  readonly pace: Pace;
  /** The action has sent a message over a socket that answers. */
  hasSentMessage = false;
  /** Grows whenever something that counts starts or ends. */
  version = 0;
  /** How many documents the main frame has committed. */
  commits = 0;
  readonly #pending = new Map<string, Pending>();
  readonly #history = new RequestHistory();
  #writes: Writes | undefined;
  /** The POST that may be a long poll, until it is answered. */
  #openPost: { requestId: string; request: RequestTraits } | undefined;
  #mainSession: CdpSession | undefined;
  #isInAction = false;
  #hasDownloadBegun = false;
  #lastCauseAt = 0;

  constructor(
    private readonly mainFrameId: string,
    private readonly settleMs: number,
    skipsIdleTime: boolean = false,
  ) {
    this.traffic = new Traffic(mainFrameId);
    this.pace = new Pace(this.traffic, skipsIdleTime);
  }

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
      this.uploads.clear();
      this.openRequests.clear();
      this.sockets.clear();
      this.#forgetAction();
      this.expect(frame.id, 'load', type === 'Navigation' ? this.settleMs : 0);
    });
    cdp.on('Page.domContentEventFired', () => cdp === this.#mainSession && this.#onParsed());
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => {
      this.finish(frameId);
      this.changed.emit();
    });
    cdp.on('Page.frameDetached', ({ frameId, reason }) => reason === 'swap' || this.finish(frameId));
    cdp.on('Page.navigatedWithinDocument', () => this.#touch());
    // Without a user's gesture, the popup blocker may stop the window, and nothing says so.
    cdp.on('Page.windowOpen', ({ userGesture }) =>
      this.expect('window', 'window', userGesture ? OPENING_MS : START_MS),
    );
    cdp.on('Network.requestWillBeSent', (event) => this.#onRequest(event));
    cdp.on('Network.responseReceived', (event) => this.#onResponse(event));
    cdp.on('Network.dataReceived', ({ requestId }) => this.#onData(requestId));
    cdp.on('Network.loadingFinished', ({ requestId }) => this.finish(requestId));
    cdp.on('Network.loadingFailed', ({ requestId }) => this.finish(requestId));
    cdp.on('Network.webSocketFrameSent', ({ requestId, response }) => {
      const waitMs = this.sockets.sent(requestId, response.payloadData);
      if (waitMs === undefined || !this.#isInAction) return;
      this.hasSentMessage = true;
      this.expect(requestId, 'message', waitMs);
    });
    cdp.on('Network.webSocketFrameReceived', ({ requestId }) => {
      const waitMs = this.sockets.received(requestId);
      if (waitMs === undefined || !this.#pending.has(requestId)) return;
      this.#lastCauseAt = performance.now();
      this.expect(requestId, 'message', waitMs);
    });
    cdp.on('Network.webSocketClosed', ({ requestId }) => this.finish(requestId));
    this.uploads.watch(cdp);
    this.traffic.watch(cdp);
    this.#mainSession ??= cdp;
  }

  /** For `Action` only. From here to `end`, new requests are the action's. */
  begin(): void {
    this.#isInAction = true;
    this.#hasDownloadBegun = false;
    this.#lastCauseAt = performance.now();
    this.#forgetAction();
    this.pace.beginAction();
  }

  /** The pause between two writes is judged by the page's time. */
  noteSkip(ms: number): void {
    this.#lastCauseAt -= ms;
    if (this.#writes) this.#writes.lastAt -= ms;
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
    this.openRequests.end(key);
    if (key === this.#openPost?.requestId) this.#openPost = undefined;
    const kind = this.#pending.get(key)?.kind;
    if (!this.#pending.delete(key)) return;
    this.#lastCauseAt = performance.now();
    if (kind === 'write') this.#expectNextWrite();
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

  /** A write is in flight, or the next of a series is due. */
  get isWriting(): boolean {
    return this.pending().some(({ kind }) => kind === 'write');
  }

  /** How many writes the action has sent. */
  get writeCount(): number {
    return this.#writes?.count ?? 0;
  }

  /** Gives, once, the address of a POST that is no longer waited for and has had no answer. */
  takeUnansweredPost(): string | undefined {
    if (this.isWriting) return undefined;
    const request = this.#openPost?.request;
    this.#openPost = undefined;
    if (request) this.#history.markAsPolling(request);
    return request?.url;
  }

  /** Stops waiting for requests in flight. Later ones like them are taken for polling, unless they are writes. */
  abandonRequests(): void {
    for (const [key, { kind, request }] of this.#pending) {
      if (kind === 'request' && request) this.#history.markAsPolling(request);
      if (kind === 'request' || kind === 'write') this.#pending.delete(key);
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

  #forgetAction(): void {
    this.#history.beginAction();
    this.hasSentMessage = false;
    this.#writes = undefined;
    this.#openPost = undefined;
  }

  #onRequest(event: Protocol.Network.RequestWillBeSentEvent): void {
    const { requestId, loaderId, type = 'Other', redirectResponse } = event;
    // A worker's script has no loader, and its end is told only to the worker's own session.
    if (!AWAITED_TYPES.has(type) || redirectResponse || !loaderId) return;
    const request = traitsOf(event);
    this.openRequests.start(requestId, request);
    if (!this.#isInAction) {
      this.#history.noteIdle(request);
      return;
    }
    const now = performance.now();
    const kind = this.#history.classify(request, now - this.#lastCauseAt < FOLLOWS_MS);
    if (kind === 'polling') return;
    if (kind === 'write') this.uploads.note(event);
    const waitMs = kind === 'write' ? this.#noteWrite(requestId, request) : NAVIGATION_MS;
    this.#pending.set(requestId, { kind, expiresAt: now + waitMs, request });
    this.#touch();
  }

  /** Returns how long the write's answer is waited for. */
  #noteWrite(requestId: string, request: RequestTraits): number {
    const now = performance.now();
    const { method, url } = request;
    const route = `${method} ${url.replace(/\?.*|\d+/g, '')}`;
    const last = this.#writes;
    const count = this.writeCount + 1;
    const isSeries = count > 2 || last?.route === route;
    this.#writes = { count, route, lastAt: now, pauseMs: now - (last?.lastAt ?? now), isSeries };
    this.#pending.delete(NEXT_WRITE);
    if (method !== 'POST' || count > 2) return WRITES_MS + NAVIGATION_MS;
    this.#openPost = { requestId, request };
    return Math.max(OPEN_POST_MS, this.settleMs);
  }

  /** The hook stops counting a timer that keeps repeating, so the pauses within a series are waited out here. */
  #expectNextWrite(): void {
    const now = performance.now();
    if (!this.#writes) return;
    this.#writes.lastAt = now;
    if (!this.#writes.isSeries) return;
    const waitMs = Math.min(this.#writes.pauseMs * 1.5, LONGEST_TIMER_MS) + PACE_SLACK_MS;
    this.#pending.set(NEXT_WRITE, { kind: 'write', expiresAt: now + waitMs });
  }

  #onResponse({ requestId, response }: Protocol.Network.ResponseReceivedEvent): void {
    this.openRequests.end(requestId);
    if (requestId === this.#openPost?.requestId) this.#openPost = undefined;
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
