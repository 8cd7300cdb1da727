// Every request and socket that a tab has open, whatever caused it and whether or not an action waits for it.
import type { CdpSession } from '../cdp/session.js';
import { headerOf } from './network/headers.js';

/** No script waits for a beacon, and a player's download lasts as long as it plays. */
const UNWATCHED_TYPES = new Set(['Ping', 'Media', 'CSPViolationReport', 'Preflight']);
/** A body of a known length that pauses this long is not being read, and its end is never told. */
const UNREAD_MS = 2_000;

interface OpenRequest {
  startedAt: number;
  frameId?: string;
  loaderId: string;
  /** When the last part came of a body of a known length. */
  flowedAt?: number;
}

export class Traffic {
  /** When the last request started, and the last that may have changed data. */
  lastRequestAt = Number.NEGATIVE_INFINITY;
  lastWriteAt = Number.NEGATIVE_INFINITY;
  readonly #requests = new Map<string, OpenRequest>();
  readonly #sockets = new Set<string>();
  /** The loads whose `Refresh` header will take their frame elsewhere. */
  readonly #refreshing = new Set<string>();

  constructor(private readonly mainFrameId: string) {}

  watch(cdp: CdpSession): void {
    cdp.on('Network.requestWillBeSent', ({ requestId, loaderId, frameId, type = 'Other', request }) => {
      // A worker's script has no loader, and its end is told only to the worker's own session.
      if (UNWATCHED_TYPES.has(type) || !loaderId) return;
      this.lastRequestAt = performance.now();
      if (request.method !== 'GET') this.lastWriteAt = this.lastRequestAt;
      this.#requests.set(requestId, { startedAt: this.lastRequestAt, frameId, loaderId });
    });
    cdp.on('Network.responseReceived', ({ requestId, loaderId, type, response }) => {
      const request = this.#requests.get(requestId);
      const length = headerOf(response, 'content-length');
      if (type === 'Document' && headerOf(response, 'refresh')) this.#refreshing.add(loaderId);
      if (response.status === 204 || length === '0') this.#requests.delete(requestId);
      else if (request && length) request.flowedAt = performance.now();
    });
    cdp.on('Network.dataReceived', ({ requestId }) => {
      const request = this.#requests.get(requestId);
      if (request?.flowedAt) request.flowedAt = performance.now();
    });
    cdp.on('Network.loadingFinished', ({ requestId }) => this.#requests.delete(requestId));
    cdp.on('Network.loadingFailed', ({ requestId }) => this.#requests.delete(requestId));
    cdp.on('Network.webSocketCreated', ({ requestId }) => {
      this.#sockets.add(requestId);
      this.lastRequestAt = performance.now();
    });
    cdp.on('Network.webSocketClosed', ({ requestId }) => this.#sockets.delete(requestId));
    cdp.on('Page.frameDetached', ({ frameId }) => this.#forget((request) => request.frameId === frameId));
    cdp.on('Page.frameNavigated', ({ frame: { id, loaderId } }) => {
      const isMain = id === this.mainFrameId;
      this.#forget((request) => request.loaderId !== loaderId && (isMain || request.frameId === id));
      if (!isMain) return;
      this.#sockets.clear();
      for (const each of this.#refreshing) if (each !== loaderId) this.#refreshing.delete(each);
    });
  }

  /** How long the oldest open request has been open. Undefined if there is none. */
  get oldestRequestMs(): number | undefined {
    const now = performance.now();
    this.#forget(({ flowedAt = now }) => now - flowedAt > UNREAD_MS);
    const [oldest] = this.#requests.values();
    return oldest && now - oldest.startedAt;
  }

  get hasSocket(): boolean {
    return this.#sockets.size > 0;
  }

  /** Nothing can come from the network unless the page asks again. */
  get isSilent(): boolean {
    return this.oldestRequestMs === undefined && !this.hasSocket && !this.#refreshing.size;
  }

  #forget(isGone: (request: OpenRequest) => boolean): void {
    for (const [requestId, request] of this.#requests) if (isGone(request)) this.#requests.delete(requestId);
  }
}
