import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.js';

const REQUESTS_KEPT = 500;

export interface LoggedRequest {
  /** Counts all of the tab's requests, kept or not. */
  number: number;
  cdp: CdpSession;
  requestId: string;
  type: string;
  frameId?: string;
  /** The `requestId` of the document that made the request. */
  loaderId: string;
  request: Protocol.Network.Request;
  startedAt: number;
  response?: Pick<Protocol.Network.Response, 'status' | 'statusText' | 'headers' | 'mimeType'>;
  /** The headers that really went and came, which alone have the cookies. */
  sentHeaders?: Protocol.Network.Headers;
  receivedHeaders?: Protocol.Network.Headers;
  error?: string;
  ms?: number;
  bytes?: number;
  /** The entry is from the tab's previous page. */
  isEarlier?: boolean;
}

/** A request that the page itself gave up on, or the browser's own try for an icon, is no fault. */
export function isFailure(url: string, status: number | undefined, error: string | undefined): boolean {
  if (url.endsWith('/favicon.ico')) return false;
  return (status ?? 0) >= 400 || (error !== undefined && error !== 'net::ERR_ABORTED');
}

export function hasFailed({ error, response, request }: LoggedRequest): boolean {
  return isFailure(request.url, response?.status, error);
}

/** Whether a request of this type fetches a part of the page, such as a bundler's module, and not the app's data. */
export function isAsset(type: string): boolean {
  return /^(?:Script|Stylesheet|Image|Font|Media|Manifest|Other)$/.test(type);
}

export function failureOf({ errorText, blockedReason, corsErrorStatus }: Protocol.Network.LoadingFailedEvent): string {
  if (corsErrorStatus) return `CORS: ${corsErrorStatus.corsError}`;
  return blockedReason ? `blocked: ${blockedReason}` : errorText;
}

/** The latest requests of a tab and its frames. Bodies stay in the browser until one is asked for. */
export class NetworkLog {
  requests: LoggedRequest[] = [];
  count = 0;
  readonly #latest = new Map<string, LoggedRequest>();

  /** `ownUrls` are those that we fetch ourselves. */
  constructor(private readonly ownUrls: ReadonlySet<string>) {}

  watch(cdp: CdpSession): void {
    cdp.on(
      'Network.requestWillBeSent',
      ({ requestId, request, type = 'Other', timestamp, redirectResponse, frameId, loaderId }) => {
        if (request.url.startsWith('data:') || this.ownUrls.has(request.url)) return;
        if (redirectResponse)
          this.#update(requestId, (hop) => ({ response: briefly(redirectResponse), ms: msSince(hop, timestamp) }));
        this.#add({ number: ++this.count, cdp, requestId, type, frameId, loaderId, request, startedAt: timestamp });
      },
    );
    cdp.on('Network.requestWillBeSentExtraInfo', ({ requestId, headers }) =>
      this.#update(requestId, () => ({ sentHeaders: headers })),
    );
    cdp.on('Network.responseReceivedExtraInfo', ({ requestId, headers }) =>
      this.#update(requestId, () => ({ receivedHeaders: headers })),
    );
    cdp.on('Network.responseReceived', ({ requestId, response, timestamp }) =>
      this.#update(requestId, (entry) => ({ cdp, response: briefly(response), ms: msSince(entry, timestamp) })),
    );
    cdp.on('Network.loadingFinished', ({ requestId, timestamp, encodedDataLength }) =>
      this.#update(requestId, (entry) => ({ cdp, ms: msSince(entry, timestamp), bytes: encodedDataLength })),
    );
    cdp.on('Network.loadingFailed', (event) =>
      this.#update(event.requestId, (entry) => ({ error: failureOf(event), ms: msSince(entry, event.timestamp) })),
    );
  }

  /** Adds a document that failed before the log was watching. Its method is not known, and is given as `LOAD`. */
  addMissed(
    cdp: CdpSession,
    frameId: string,
    url: string,
    { status, error }: { status?: number; error?: string },
  ): void {
    const requestId = `missed ${frameId}`;
    this.#add({
      number: ++this.count,
      cdp,
      requestId,
      type: 'Document',
      frameId,
      loaderId: requestId,
      request: { url, method: 'LOAD', headers: {}, initialPriority: 'VeryHigh', referrerPolicy: 'no-referrer' },
      startedAt: 0,
      response: status ? { status, statusText: '', headers: {}, mimeType: '' } : undefined,
      error: status ? undefined : error,
      ms: 0,
    });
  }

  /** The new page's own request, with its redirects, has the id of its loader. One page back is kept. */
  beginPage(loaderId: string): void {
    for (const { isEarlier, requestId } of this.requests) if (isEarlier) this.#latest.delete(requestId);
    this.requests = this.requests.filter(({ isEarlier }) => !isEarlier);
    for (const entry of this.requests) entry.isEarlier = entry.requestId !== loaderId;
  }

  #update(requestId: string, change: (entry: LoggedRequest) => Partial<LoggedRequest>): void {
    const entry = this.#latest.get(requestId);
    if (entry) Object.assign(entry, change(entry));
  }

  #add(entry: LoggedRequest): void {
    this.requests.push(entry);
    this.#latest.set(entry.requestId, entry);
    if (this.requests.length <= REQUESTS_KEPT) return;
    // Assets are dropped first and failures last; but half the room stays for new requests.
    const older = this.requests.slice(0, REQUESTS_KEPT / 2);
    const asset = older.findIndex((other) => other.isEarlier || (isAsset(other.type) && !hasFailed(other)));
    const sound = asset < 0 ? older.findIndex((other) => !hasFailed(other)) : asset;
    const [dropped] = this.requests.splice(Math.max(0, sound), 1);
    if (dropped && this.#latest.get(dropped.requestId) === dropped) this.#latest.delete(dropped.requestId);
  }
}

function briefly({ status, statusText, headers, mimeType }: Protocol.Network.Response): LoggedRequest['response'] {
  return { status, statusText, headers, mimeType };
}

function msSince({ startedAt }: LoggedRequest, timestamp: number): number {
  return Math.max(0, Math.round((timestamp - startedAt) * 1000));
}
