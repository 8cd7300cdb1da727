// The browser's cache lets one request for an address through at a time, and the rest wait for its reply. Tabs that
// run one task side by side ask for the same addresses, so on a slow site they would take turns.
import type { Protocol } from 'devtools-protocol';
import { parseUrl } from '../../safety/hosts.js';

/** A page's own data. Scripts, styles and pictures are better off in the cache. */
export const DATA_REQUESTS: Protocol.Fetch.RequestPattern[] = [{ resourceType: 'XHR' }, { resourceType: 'Fetch' }];

/** The headers that take a request past that queue, as a reload does; undefined to leave it as it is. */
export function headersPastQueue(
  { request, resourceType }: Protocol.Fetch.RequestPausedEvent,
  pageUrl: string,
): Protocol.Fetch.HeaderEntry[] | undefined {
  // On a request to another origin, an added header would need that origin's permission (a CORS preflight).
  const isOwnData =
    DATA_REQUESTS.some((pattern) => pattern.resourceType === resourceType) &&
    parseUrl(request.url)?.origin === parseUrl(pageUrl)?.origin;
  if (request.method !== 'GET' || !(resourceType === 'Document' || isOwnData)) return undefined;
  const kept = Object.entries(request.headers).filter(([name]) => name.toLowerCase() !== 'cache-control');
  return [...kept.map(([name, value]) => ({ name, value })), { name: 'Cache-Control', value: 'no-cache' }];
}
