import type { CdpSession } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';

export interface RequestJudge {
  /** Why the frame may not load this address, or undefined if it may. */
  refusalOf(url: string, method: string, frameId: string): string | undefined;
  onBlocked(url: string, reason: string, frameId: string): void;
}

/** Holds each document request of a session, redirects included, until the envelope has passed it. */
export function guardRequests(cdp: CdpSession, judge: RequestJudge, deadline: Deadline): Promise<unknown> {
  cdp.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
    const reason = judge.refusalOf(request.url, request.method, frameId);
    if (!reason) return cdp.post('Fetch.continueRequest', { requestId });
    judge.onBlocked(request.url, reason, frameId);
    // Unlike other errors, an abort leaves the page that asked as it is.
    cdp.post('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  });
  return cdp.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }], handleAuthRequests: true }, deadline);
}
