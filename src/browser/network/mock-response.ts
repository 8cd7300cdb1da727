// The responses that mocks give.
import type { Protocol } from 'devtools-protocol';
import { headerOf } from './headers.js';
import type { Mock } from './mocks.js';

/** Marks a mocked response, so that it is still known after a service worker has stored it or passed it on. */
export const MOCK_HEADER = 'x-jev-mock';

/** With these, no body runs as a script, and no page sends a form in its site's name. */
const INERT = {
  'x-content-type-options': 'nosniff',
  'content-security-policy': "script-src 'none'; object-src 'none'; form-action 'none'",
};
const WITHOUT_BODY = [204, 205, 304];

type Response = Omit<Protocol.Fetch.FulfillRequestRequest, 'requestId'>;

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function typeOf({ body, mayRunCode }: Mock, { request, resourceType }: Protocol.Fetch.RequestPausedEvent): string {
  if (resourceType === 'Stylesheet') return 'text/css';
  if (headerOf(request, 'accept') === 'text/event-stream') return 'text/event-stream';
  if (resourceType === 'Script' && (mayRunCode || !body)) return 'text/javascript';
  if (isJson(body)) return 'application/json';
  if (/^\s*<svg\b/.test(body)) return 'image/svg+xml';
  return resourceType === 'Document' || /^\s*</.test(body) ? 'text/html' : 'text/plain';
}

function base64Of(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));
}

function corsHeaders(request: Protocol.Network.Request): Record<string, string> {
  return {
    'access-control-allow-origin': headerOf(request, 'origin') ?? '*',
    'access-control-allow-credentials': 'true',
  };
}

function responseOf(responseCode: number, headers: Record<string, string>, body: string = ''): Response {
  const responseHeaders = Object.entries({ ...headers, [MOCK_HEADER]: '1' }).map(([name, value]) => ({ name, value }));
  // The browser refuses a status that it has no phrase for.
  return { responseCode, responsePhrase: 'Mocked', responseHeaders, body: base64Of(body) };
}

/** The method that a CORS preflight asks about. Undefined for any other request. */
export function preflightedMethod(request: Protocol.Network.Request): string | undefined {
  return request.method === 'OPTIONS' ? headerOf(request, 'access-control-request-method') : undefined;
}

/** Allows what was asked for, this once, so that the real server decides again when the mock is gone. */
export function preflightResponse(request: Protocol.Network.Request): Response {
  return responseOf(204, {
    ...corsHeaders(request),
    'access-control-allow-methods': preflightedMethod(request) ?? '',
    'access-control-allow-headers': headerOf(request, 'access-control-request-headers') ?? '',
    'access-control-max-age': '0',
  });
}

/** Any origin may read it, unless the mock's own headers say otherwise. */
export function mockResponse(mock: Mock, event: Protocol.Fetch.RequestPausedEvent): Response {
  const { request, resourceType } = event;
  const { status = 200, body, mayRunCode } = mock;
  const { location, ...others } = mock.headers;
  // A redirect would get a script from elsewhere.
  const mayRedirect = mayRunCode || /^(?:Document|XHR|Fetch|Image)$/.test(resourceType);
  const headers = {
    'content-type': `${typeOf(mock, event)}; charset=utf-8`,
    'cache-control': 'no-store',
    ...corsHeaders(request),
    'access-control-expose-headers': [...Object.keys(mock.headers), MOCK_HEADER].join(', '),
    ...others,
    ...(location !== undefined && mayRedirect && { location }),
    ...(!mayRunCode && INERT),
  };
  return responseOf(status, headers, WITHOUT_BODY.includes(status) || request.method === 'HEAD' ? '' : body);
}
