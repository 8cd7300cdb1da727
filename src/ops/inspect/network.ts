import type { Protocol } from 'devtools-protocol';
import { hasFailed, isAsset, type LoggedRequest } from '../../browser/devtools/network-log.js';
import type { Tab } from '../../browser/tab.js';
import { ProtocolFailure } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { MASK } from '../../core/sensitive.js';
import { clip, quote } from '../../core/text.js';
import { maskSensitiveQuery } from '../../safety/secrets.js';
import { type Entry, fitsFilter, markEarlier, thisPageFirst } from './listing.js';

const SENSITIVE_HEADER = /cookie|authorization|token|secret|session|passw|api-?key|csrf|xsrf|signature|^x-auth/i;
const BODY_LINE = 400;
const LONGEST_BODY = 200_000;

export function describeRequest(
  tab: Tab,
  { number, requestId, request, response, type, error, ms, bytes }: LoggedRequest,
): string {
  const outcome = [response?.status, error].filter(Boolean).join(' ') || 'pending';
  const cost = [
    ms !== undefined && `${ms}ms`,
    bytes && `${bytes}B`,
    tab.audit.log.isMocked(requestId) && '(mocked)',
  ].filter(Boolean);
  return [`#${number}`, outcome, request.method, clip(tab.shown(request.url), 200), type.toLowerCase(), ...cost].join(
    ' ',
  );
}

function rankOf(entry: LoggedRequest): number {
  if (hasFailed(entry)) return 0;
  return entry.type === 'Script' ? 3 : isAsset(entry.type) || entry.type === 'Preflight' ? 2 : 1;
}

/** Failures, the app's own requests, assets, and last the hundreds of modules of a dev server; each newest first. */
function sorted(requests: readonly LoggedRequest[]): LoggedRequest[] {
  return requests.toSorted((a, b) => thisPageFirst(a, b) || rankOf(a) - rankOf(b) || b.number - a.number);
}

export function networkEntries(tab: Tab, requests: readonly LoggedRequest[], filter: string | undefined): Entry[] {
  const failedOnly = /^(?:fail(?:ed|ures?)?|errors?)$/i.test(filter ?? '');
  return sorted(requests)
    .filter((entry) => !failedOnly || hasFailed(entry))
    .map((entry) => markEarlier(entry, describeRequest(tab, entry)))
    .filter((line) => failedOnly || fitsFilter(line, filter));
}

/** The request with that number, else the first that the list would show. */
export function findRequest(tab: Tab, id: string | undefined, filter: string | undefined): LoggedRequest {
  const number = /^#?(\d+)$/.exec(id?.trim() ?? '')?.[1];
  const found = sorted(tab.devtools.network.requests).find((entry) =>
    number ? entry.number === Number(number) : fitsFilter(describeRequest(tab, entry), id || filter),
  );
  if (found) return found;
  throw new Failure(
    'no_match',
    `no request that is still kept fits ${quote(id ?? filter ?? '')}`,
    'List them with inspect what=network',
  );
}

export function isSensitiveName(name: string): boolean {
  return (
    maskSensitiveQuery(`?${name.replace(/\W/g, '_')}=value`).endsWith(MASK) ||
    /^(?:session(?:_?id)?|cookie|authorization)$/i.test(name)
  );
}

/** Masks the fields of a JSON, form or multipart body that are named like secrets. */
export function maskBody(body: string): string {
  const inJson = body.replace(/("([^"\\]{1,100})"\s*:\s*)("(?:[^"\\]|\\.)*"?|\d+)/g, (whole, lead, name) =>
    isSensitiveName(name) ? `${lead}"${MASK}"` : whole,
  );
  const inParts = inJson.replace(/(; name="([^"]{1,100})"\r\n\r\n)[^\r]*/g, (whole, lead, name) =>
    isSensitiveName(name) ? lead + MASK : whole,
  );
  return /^[^\s=]+=\S*$/.test(inParts) ? maskSensitiveQuery(`?${inParts}`).slice(1) : inParts;
}

function headerLines(tab: Tab, headers: Protocol.Network.Headers): string[] {
  return Object.entries(headers)
    .filter(([name]) => !/^(?::|sec-)/i.test(name))
    .map(([name, value]) => `> ${name}: ${SENSITIVE_HEADER.test(name) ? MASK : tab.shown(value)}`);
}

async function bodyLines(read: () => Promise<string>, conceal: (text: string) => Promise<string>): Promise<string[]> {
  try {
    const body = clip(await conceal(maskBody(await read())), LONGEST_BODY);
    return body.match(new RegExp(`[^\\n]{1,${BODY_LINE}}`, 'gu'))?.map((line) => `> ${line}`) ?? ['(empty)'];
  } catch (error) {
    if (error instanceof ProtocolFailure)
      return ['(the browser does not have it: it was too large, never read, or is from an earlier page)'];
    throw error;
  }
}

/** The start of the response body comes first, since it is what says why a request failed. */
export async function requestEntries(
  tab: Tab,
  entry: LoggedRequest,
  conceal: (text: string) => Promise<string>,
  deadline: Deadline,
): Promise<Entry[]> {
  const { cdp, requestId, request, response, sentHeaders, receivedHeaders } = entry;
  const sent = async (): Promise<string> =>
    request.postData ?? (await cdp.send('Network.getRequestPostData', { requestId }, deadline)).postData;
  const received = async (): Promise<string> => {
    const { body, base64Encoded } = await cdp.send('Network.getResponseBody', { requestId }, deadline);
    return base64Encoded && body ? `(${Math.floor((body.length * 3) / 4)} bytes of ${response?.mimeType})` : body;
  };
  const isRedirect =
    response !== undefined && response.status >= 300 && response.status < 400 && response.status !== 304;
  const [requestBody, responseBody] = await Promise.all([
    request.hasPostData ? bodyLines(sent, conceal) : [],
    response && !isRedirect ? bodyLines(received, conceal) : [],
  ]);
  const section = (title: string, lines: string[]): string[] => (lines.length ? [`${title}:`, ...lines] : []);
  const [opening, rest] = [responseBody.slice(0, 3), responseBody.slice(3)];
  return [
    describeRequest(tab, entry),
    ...section('response body', opening),
    ...section('response headers', headerLines(tab, receivedHeaders ?? response?.headers ?? {})),
    ...section('request headers', headerLines(tab, sentHeaders ?? request.headers)),
    ...section('request body', requestBody),
    ...section('response body, continued', rest),
  ];
}
