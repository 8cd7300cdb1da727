// Tells a request that stores something for the user from reads, beacons and analytics.
import { registrableDomain } from '../../safety/domains.js';
import { parseUrl } from '../../safety/hosts.js';

export interface RequestFacts {
  method: string;
  url: string;
  /** The browser's resource type, such as `Fetch` or `Ping`. */
  type: string;
  body: string;
  hasAuthorization: boolean;
}

/** The input that a request followed. */
export interface RequestCause {
  pageUrl: string;
  /** The label of the control that got the input. */
  label: string;
  /** The input was only typing, hovering or scrolling, after which a POST is usually a search or a validation. */
  isPassive: boolean;
  /** What has lately been typed into the page. */
  typed: readonly string[];
}

const MEASURING =
  /(?:^|[/._-])(analytics?|telemetry|metrics?|beacons?|track(?:ing)?|collect|rum|pixel|ping|heartbeat|keep-?alive|vitals|pageviews?|impressions?|csp-report|envelope|longpoll(?:ing)?|socket\.io|sockjs)(?=$|[/._-])/i;
const GRAPHQL_READ = /"query"\s*:\s*"(?:\s|\\n)*(?:query\b|\{)/;

export function isSameSite(url: string, pageUrl: string): boolean {
  return registrableDomain(url) === registrableDomain(pageUrl);
}

/** Whether the body holds a typed text, as it is or as JSON or a form would encode it. */
export function carries(body: string, typed: readonly string[]): boolean {
  const spellings = (text: string): string[] => [
    JSON.stringify(text).slice(1, -1),
    encodeURIComponent(text.toWellFormed()),
    String(new URLSearchParams({ '': text })).slice(1),
  ];
  return typed.some((text) => text.length >= 3 && spellings(text).some((spelling) => body.includes(spelling)));
}

export function isWrite({ method, url, type, body, hasAuthorization }: RequestFacts, cause: RequestCause): boolean {
  if (/^(?:GET|HEAD|OPTIONS)$/.test(method) || !/^(?:Document|XHR|Fetch)$/.test(type)) return false;
  if (method !== 'POST') return true;
  if (cause.isPassive || GRAPHQL_READ.test(body)) return false;
  const { hostname = '', pathname = '' } = parseUrl(url) ?? {};
  const isOwn = isSameSite(url, cause.pageUrl);
  const word = MEASURING.exec(`${isOwn ? '' : hostname}${pathname}`)?.[1]?.toLowerCase();
  // "Track parcel" may well post to /track, and so may a form.
  if (word)
    return cause.label.toLowerCase().includes(word) || (isOwn && (type === 'Document' || carries(body, cause.typed)));
  return isOwn || type === 'Document' || hasAuthorization || carries(body, cause.typed);
}
