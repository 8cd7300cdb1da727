// What the checks `no_errors` and `request_sent` go by. The console and the network log are lists to read, and drop
// what they must. This log also hears workers and popups, and knows what it has dropped or missed.
import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.js';
import { Signal } from '../../core/signal.js';
import { clip } from '../../core/text.js';
import type { ConsoleMessage } from './console-log.js';
import { failureOf, isAsset, isFailure } from './network-log.js';

const REQUESTS_KEPT = 1_000;
const ERRORS_KEPT = 200;
const LONGEST_URL = 4_000;
export const NEVER = Number.NEGATIVE_INFINITY;

interface Entry {
  /** By `performance.now()`. */
  at: number;
  tabId: string;
}

export interface AuditedError extends Entry {
  message: ConsoleMessage;
}

export interface AuditedRequest extends Entry {
  id: string;
  method: string;
  url: string;
  type: string;
  frameId?: string;
  loaderId: string;
  status?: number;
  error?: string;
  failedAt?: number;
  /** Who answered, if the server did not. */
  answeredBy?: 'the cache' | 'a service worker';
  /** It went out on the network. */
  hasLeft?: boolean;
  /** The session that will tell of its answer, while there can still be one. */
  awaitedOn?: CdpSession;
  /** It is for the script of a worker that has yet to run. One that the page ends meanwhile stays so. */
  isStartingWorker?: boolean;
}

/** The log of a tab and its popups. */
export class AuditLog {
  errors: AuditedError[] = [];
  requests: AuditedRequest[] = [];
  /** The time of the latest entry of each kind that was dropped for room. */
  readonly dropped = { error: NEVER, request: NEVER };
  /** A request has ended, or a worker has started. */
  readonly changed = new Signal();
  /** Our own requests, for source maps. */
  readonly ownUrls = new Set<string>();
  /** The workers that have run their script. */
  readonly workers = new Set<CdpSession>();
  readonly #latest = new Map<string, AuditedRequest>();
  readonly #mocked = new Set<string>();

  addError(tabId: string, message: ConsoleMessage): void {
    const earlier = this.errors.findIndex((each) => each.message === message);
    if (earlier >= 0) this.errors.splice(earlier, 1);
    this.errors.push({ at: performance.now(), tabId, message });
    if (this.errors.length > ERRORS_KEPT) this.#noteDropped('error', this.errors.shift()?.at);
  }

  forget(isMeant: (entry: Entry & Partial<AuditedRequest>) => boolean): void {
    for (const { id } of this.requests.filter(isMeant)) this.#latest.delete(id);
    this.errors = this.errors.filter((entry) => !isMeant(entry));
    this.requests = this.requests.filter((entry) => !isMeant(entry));
  }

  noteMocked(requestId: string): void {
    this.#mocked.add(requestId);
    const [oldest = ''] = this.#mocked;
    if (this.#mocked.size > REQUESTS_KEPT) this.#mocked.delete(oldest);
  }

  isMocked(requestId: string): boolean {
    return this.#mocked.has(requestId);
  }

  has(requestId: string): boolean {
    return this.#latest.has(requestId);
  }

  watch(cdp: CdpSession, tabId: string, isWorker: boolean): void {
    cdp.on('Network.requestWillBeSent', ({ requestId: id, request, type = 'Other', frameId, loaderId, ...event }) => {
      const { method, url } = request;
      if (url.startsWith('data:') || this.ownUrls.has(url)) return;
      if (event.redirectResponse) this.#answer(id, event.redirectResponse);
      else if (this.#latest.get(id)?.url === url) return;
      // A worker's script has no loader, and its end is told only to the worker's own session.
      const awaitedOn = loaderId || isWorker ? cdp : undefined;
      const kept = clip(url, LONGEST_URL);
      const entry = { at: performance.now(), tabId, id, method, url: kept, type, frameId, loaderId, awaitedOn };
      this.#add({ ...entry, isStartingWorker: !awaitedOn && type === 'Script' });
    });
    cdp.on('Network.requestWillBeSentExtraInfo', ({ requestId, connectTiming }) => {
      const entry = this.#latest.get(requestId);
      if (entry && connectTiming.requestTime) entry.hasLeft = true;
    });
    cdp.on('Network.responseReceived', ({ requestId, response }) => this.#answer(requestId, response));
    cdp.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId, {}));
    cdp.on('Network.loadingFailed', (event) => this.#end(event.requestId, { error: failureOf(event) }));
    // A socket's failure is told by the console, so only the wait for its handshake is kept here.
    cdp.on('Network.webSocketCreated', ({ requestId: id, url }) => {
      const entry = { at: performance.now(), tabId, id, method: 'GET', url: clip(url, LONGEST_URL), loaderId: '' };
      this.#add({ ...entry, type: 'WebSocket', awaitedOn: cdp });
    });
    cdp.on('Network.webSocketHandshakeResponseReceived', ({ requestId, response: { status } }) =>
      this.#end(requestId, status === 101 ? { status } : {}),
    );
    cdp.on('Network.webSocketClosed', ({ requestId }) => this.#end(requestId, {}));
    // A request ends unannounced when its document goes.
    const abandon = (isGone: (request: AuditedRequest) => boolean): void => {
      for (const each of this.requests)
        if (each.awaitedOn && each.tabId === tabId && isGone(each)) this.#end(each.id, {});
    };
    cdp.on('Page.frameDetached', ({ frameId, reason }) => reason === 'swap' || abandon((it) => it.frameId === frameId));
    cdp.on('Page.frameNavigated', ({ frame }) =>
      abandon(({ frameId, loaderId }) => loaderId !== frame.loaderId && (!frame.parentId || frameId === frame.id)),
    );
    cdp.closed.on(() => abandon(({ awaitedOn }) => awaitedOn === cdp));
    if (isWorker) this.#followStart(cdp);
  }

  #followStart(worker: CdpSession): void {
    let script: AuditedRequest | undefined;
    worker.on('Network.responseReceived', ({ requestId }) => {
      script ??= this.#latest.get(requestId);
    });
    const endStart = (): void => {
      if (script) script.isStartingWorker = false;
      this.changed.emit();
    };
    worker.on('Inspector.workerScriptLoaded', () => {
      this.workers.add(worker);
      endStart();
    });
    worker.closed.on(() => {
      this.workers.delete(worker);
      endStart();
    });
  }

  #answer(id: string, response: Protocol.Network.Response): void {
    const { status, fromServiceWorker, fromDiskCache } = response;
    this.#end(id, {
      status,
      answeredBy: fromServiceWorker ? 'a service worker' : fromDiskCache ? 'the cache' : undefined,
    });
  }

  #end(id: string, outcome: Partial<AuditedRequest>): void {
    const entry = this.#latest.get(id);
    if (!entry) return;
    Object.assign(entry, outcome, { awaitedOn: undefined });
    if (isFailure(entry.url, entry.status, entry.error)) entry.failedAt ??= performance.now();
    this.changed.emit();
  }

  #add(entry: AuditedRequest): void {
    this.requests.push(entry);
    this.#latest.set(entry.id, entry);
    if (this.requests.length <= REQUESTS_KEPT) return;
    // A dev server's modules must not push out the app's own requests; but half the room stays for new ones.
    const asset = this.requests.findIndex(({ type, failedAt, awaitedOn }) => isAsset(type) && !failedAt && !awaitedOn);
    const [dropped] = this.requests.splice(asset >= 0 && asset < REQUESTS_KEPT / 2 ? asset : 0, 1);
    if (!dropped) return;
    if (this.#latest.get(dropped.id) === dropped) this.#latest.delete(dropped.id);
    this.#noteDropped('request', dropped.at);
    this.#noteDropped('error', dropped.awaitedOn ? entry.at : dropped.failedAt);
  }

  #noteDropped(kind: 'error' | 'request', at: number = NEVER): void {
    this.dropped[kind] = Math.max(this.dropped[kind], at);
  }
}
