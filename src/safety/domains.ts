// Decides which addresses the browser may load, and turns what people type into addresses.

import { getDomain } from 'tldts';
import { Failure } from '../core/failure.js';
import { clip, quote } from '../core/text.js';
import {
  coversHost,
  coversUrl,
  type DomainEntry,
  describeEntries,
  hostOf,
  isIpAddress,
  isNetworkUrl,
  overlapOf,
  parseEntry,
  parseUrl,
} from './hosts.js';

export interface DomainRules {
  /** An empty list allows every host. */
  allow: readonly string[];
  deny: readonly string[];
  allowFileUrls: boolean;
}

export interface Ruling {
  entry: DomainEntry;
  isAllowed: boolean;
}

interface AllowList {
  name: string;
  entries: readonly DomainEntry[];
}

interface Refusal {
  cause: string;
  next: string;
}

const EVERY_HOST: DomainEntry = { host: '*', port: undefined };
const USE_HTTP = 'Use an http or https address';

/** Where the browser may go. Deny wins, and a host has to be on every allow list. */
export class DomainPolicy {
  readonly #rules: DomainRules;
  readonly #deny: readonly DomainEntry[];
  #allowLists: readonly AllowList[];

  constructor(rules: DomainRules) {
    this.#rules = rules;
    this.#deny = parseEntries(rules.deny);
    this.#allowLists = allowList('JEVMCP_ALLOW_DOMAINS', rules.allow);
  }

  /** A policy under which a host also has to be on `allow`. An empty list changes nothing. */
  narrow(allow: readonly string[]): DomainPolicy {
    if (!allow.length) return this;
    const narrowed = new DomainPolicy(this.#rules);
    narrowed.#allowLists = [...this.#allowLists, ...allowList('allow_domains', allow)];
    return narrowed;
  }

  get hasLists(): boolean {
    return this.#deny.length > 0 || this.#allowLists.length > 0;
  }

  /**
   * All the lists as one ordered list, for code that cannot call `refusalOf`. The first entry that covers an address
   * decides whether it is allowed.
   */
  get rulings(): Ruling[] {
    const allowed = this.#allowLists.reduce(
      (sofar, { entries }) => sofar.flatMap((one) => entries.flatMap((other) => overlapOf(one, other) ?? [])),
      [EVERY_HOST],
    );
    return [
      ...this.#deny.map((entry) => ({ entry, isAllowed: false })),
      ...allowed.map((entry) => ({ entry, isAllowed: true })),
      { entry: EVERY_HOST, isAllowed: false },
    ];
  }

  /** Why `url` is out of bounds, or undefined if it is not. */
  refusalOf(url: string): string | undefined {
    return this.#checkUrl(url)?.cause;
  }

  assertAllowed(url: string): void {
    const refusal = this.#checkUrl(url);
    if (refusal) throw new Failure('blocked_by_policy', refusal.cause, refusal.next);
  }

  #checkUrl(text: string): Refusal | undefined {
    const url = parseUrl(text);
    if (!url) return { cause: `${quote(text)} cannot be read as an address`, next: USE_HTTP };
    if (isNetworkUrl(url)) return this.#checkHost(url);
    switch (url.protocol) {
      case 'data:':
        return undefined;
      case 'about:':
        // Chrome turns every other about: page into a chrome: page.
        if (url.pathname === 'blank' || url.pathname === 'srcdoc') return undefined;
        break;
      case 'blob:': {
        const creator = parseUrl(url.pathname);
        return creator && isNetworkUrl(creator) ? this.#checkHost(creator) : undefined;
      }
      case 'file:':
        // A file URL with a host is a request to that host's file share.
        if (this.#rules.allowFileUrls) return url.hostname ? this.#checkHost(url) : undefined;
        return {
          cause: 'file: addresses are refused',
          next: 'Serve the file over http, or ask the user to set JEVMCP_ALLOW_FILE_URLS=1',
        };
    }
    return { cause: `${clip(url.protocol, 40)} addresses are refused`, next: USE_HTTP };
  }

  #checkHost(url: URL): Refusal | undefined {
    const host = clip(url.host, 260);
    if (this.#deny.some((entry) => coversUrl(entry, url))) {
      return { cause: `${host} is on JEVMCP_DENY_DOMAINS`, next: 'Stay off that host; only the user can lift this' };
    }
    const list = this.#allowLists.find(({ entries }) => !entries.some((entry) => coversUrl(entry, url)));
    return (
      list && {
        cause: `${host} is not on ${list.name} (${clip(describeEntries(list.entries), 200)})`,
        next: `Stay on those hosts, or ask the user whether ${list.name} should name this one`,
      }
    );
  }
}

function allowList(name: string, entries: readonly string[]): AllowList[] {
  return entries.length ? [{ name, entries: parseEntries(entries) }] : [];
}

function parseEntries(entries: readonly string[]): DomainEntry[] {
  return entries.map((text) => {
    const entry = parseEntry(text);
    if (entry) return entry;
    throw new Failure('invalid_request', `${quote(text)} is not a domain`, 'Name one host an entry, as in example.com');
  });
}

/** The site that `url` belongs to: `example.co.uk`, `me.github.io`, an IP address. Empty if it has no host. */
export function registrableDomain(url: string): string {
  const parsed = parseUrl(url.replace(/^blob:/i, ''));
  const host = parsed ? hostOf(parsed) : '';
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}

/** Whether `host` is the entry's host or lies under it. Ports are not compared. */
export function hostMatches(host: string, entry: string): boolean {
  const [inner, outer] = [parseEntry(host), parseEntry(entry)];
  return inner !== undefined && outer !== undefined && coversHost(outer, inner.host);
}

/**
 * The URL for an address as people type it, such as "example.com". `DomainPolicy` decides whether it may be visited.
 */
export function toUrl(typed: string): string {
  const text = typed.trim();
  const hasScheme = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i.test(text);
  const url = hasScheme ? parseUrl(text) : withScheme(text.replace(/^\/\//, ''));
  if (url) return url.href;
  throw new Failure(
    'invalid_request',
    `${quote(typed)} is not a web address`,
    'Give a whole address, such as https://example.com/page',
  );
}

function withScheme(text: string): URL | undefined {
  const authority = /^[^/?#\\]*/.exec(text)?.[0] ?? '';
  const url = /^[^\s@.][^\s@]*$/.test(authority) ? parseUrl(`https://${text}`) : undefined;
  if (!url) return undefined;
  const host = hostOf(url);
  // The parser reads "42" as 0.0.0.42, which nobody means.
  if (isIpAddress(host) && !/^(\d+\.){3}\d|^\[/.test(authority)) return undefined;
  const isLocal = isIpAddress(host) || /(^|\.)localhost$/.test(host);
  if (!isLocal && !host.includes('.') && !/:\d+$/.test(authority)) return undefined;
  // As in Chrome's address bar, a local host or an unusual port suggests a server without a certificate.
  const isPlain = (isLocal || url.port !== '') && !authority.endsWith(':443');
  return isPlain ? parseUrl(`http://${text}`) : url;
}
