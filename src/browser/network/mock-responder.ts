import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../../cdp/session.js';
import { mockResponse, preflightedMethod, preflightResponse } from './mock-response.js';
import type { Mock, Mocks } from './mocks.js';

export interface MockedTab {
  readonly id: string;
  readonly cdp: CdpSession;
  /** The id of the tab that its line of popups began with, or its own. */
  readonly rootId: string;
  /** A mock has answered or aborted the request with this id. */
  onMocked(requestId: string): void;
}

/** Carries out a session's mocks in one tab. */
export class MockResponder {
  /** The mocks that have taken a request of the present page. */
  used = new Set<Mock>();
  #ofNextPage: Mock | undefined;

  constructor(private readonly tab: MockedTab) {
    tab.cdp.on('Page.frameNavigated', ({ frame }) => {
      if (!frame.parentId) this.used = new Set(this.#ofNextPage && [this.#ofNextPage]);
    });
  }

  /** Answers, aborts or delays a held request that the domain policy has passed, or else calls `sendOn`. */
  respond(mocks: Mocks, cdp: CdpSession, event: Protocol.Fetch.RequestPausedEvent, sendOn: () => void): void {
    const { requestId, networkId, request, resourceType } = event;
    const mock = this.#mockFor(mocks, event);
    const isFinal = mock?.abort || mock?.status !== undefined;
    const isPreflight = preflightedMethod(request) !== undefined;
    if (!mock || isPreflight) {
      if (isFinal) cdp.post('Fetch.fulfillRequest', { requestId, ...preflightResponse(request) });
      else sendOn();
      return;
    }
    mock.hits++;
    this.used.add(mock);
    if (!isFinal) mocks.noteDelayed(keyOf(event));
    else if (networkId) this.tab.onMocked(networkId);
    if (mock.status && (resourceType === 'Document' || request.method !== 'GET')) mocks.fakedSubmits++;
    const proceed = (): void => {
      if (mock.abort) cdp.post('Fetch.failRequest', { requestId, errorReason: 'Failed' });
      else if (isFinal) cdp.post('Fetch.fulfillRequest', { requestId, ...mockResponse(mock, event) });
      else sendOn();
    };
    if (mock.delayMs) after(mock.delayMs, cdp, proceed);
    else proceed();
  }

  /** For a preflight, the mock of the request that it asks about. */
  #mockFor(mocks: Mocks, event: Protocol.Fetch.RequestPausedEvent): Mock | undefined {
    const { request, resourceType, frameId, responseStatusCode, responseErrorReason } = event;
    if (responseStatusCode || responseErrorReason || mocks.wasDelayed(keyOf(event))) return undefined;
    const mock = mocks.find(this.tab.rootId, preflightedMethod(request) ?? request.method, request.url);
    if (resourceType === 'Document' && frameId === this.tab.id) this.#ofNextPage = mock;
    return mock;
  }
}

function keyOf({ networkId, requestId, request }: Protocol.Fetch.RequestPausedEvent): string {
  return `${networkId ?? requestId} ${request.url}`;
}

/** The timer ends with the session, or it would keep the program running. */
function after(ms: number, cdp: CdpSession, proceed: () => void): void {
  const timer = setTimeout(() => {
    stop();
    proceed();
  }, ms);
  const stop = cdp.closed.on(() => clearTimeout(timer));
}
