// Reads and writes the cookies of one browser context.
import type { Protocol } from 'devtools-protocol';
import { type CdpSession, ProtocolFailure } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import type { DomainPolicy } from '../../safety/domains.js';
import { parseUrl } from '../../safety/hosts.js';
import type { SavedCookie } from './state.js';

export function hostOf({ domain, url = '' }: SavedCookie): string {
  return (domain?.replace(/^\./, '') ?? parseUrl(url)?.hostname ?? '').toLowerCase();
}

export function hasExpired({ expires = -1 }: SavedCookie): boolean {
  return expires >= 0 && expires * 1000 <= Date.now();
}

/** A cookie has no port, and may cover subdomains. It is allowed if any address that would get it is. */
export function isAllowedBy(policy: DomainPolicy, cookie: SavedCookie): boolean {
  const host = hostOf(cookie);
  return policy.rulings.some(({ entry, isAllowed }) => {
    const isSubdomain = cookie.domain?.startsWith('.') && entry.host.endsWith(`.${host}`);
    const address = `https://${isSubdomain ? entry.host : host}${entry.port ? `:${entry.port}` : ''}`;
    return isAllowed && !policy.refusalOf(address);
  });
}

function toSaved(cookie: Protocol.Network.Cookie): SavedCookie {
  const { name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax', partitionKey: key } = cookie;
  const partition = key && { partitionKey: key.topLevelSite, _crHasCrossSiteAncestor: key.hasCrossSiteAncestor };
  return { name, value, domain, path, expires, httpOnly, secure, sameSite, ...partition };
}

function toParam({ partitionKey, _crHasCrossSiteAncestor, ...cookie }: SavedCookie): Protocol.Network.CookieParam {
  const key = partitionKey && { topLevelSite: partitionKey, hasCrossSiteAncestor: _crHasCrossSiteAncestor ?? true };
  return { ...cookie, path: cookie.path ?? (cookie.url ? undefined : '/'), partitionKey: key || undefined };
}

export class Cookies {
  constructor(
    private readonly root: CdpSession,
    private readonly browserContextId: string | undefined,
    private readonly deadline: Deadline,
  ) {}

  async all(): Promise<SavedCookie[]> {
    const { root, browserContextId, deadline } = this;
    return (await root.send('Storage.getCookies', { browserContextId }, deadline)).cookies.map(toSaved);
  }

  /** Returns the cookies that the browser did not take. It drops some without an error, so they are read back. */
  async set(cookies: readonly SavedCookie[]): Promise<SavedCookie[]> {
    await this.#write(cookies);
    const keyOf = (cookie: SavedCookie): string => JSON.stringify([hostOf(cookie), cookie.name, cookie.value]);
    const kept = new Set((await this.all()).map(keyOf));
    return cookies.filter((cookie) => !kept.has(keyOf(cookie)));
  }

  /** Returns how many were removed. */
  async remove(isMeant: (cookie: SavedCookie) => boolean): Promise<number> {
    const cookies = (await this.all()).filter(isMeant);
    await this.#write(cookies.map((cookie) => ({ ...cookie, expires: 1 })));
    return cookies.length;
  }

  /** One malformed cookie fails its whole batch, so a batch that fails is halved. */
  async #write(cookies: readonly SavedCookie[]): Promise<void> {
    const { root, browserContextId, deadline } = this;
    if (!cookies.length) return;
    try {
      await root.send('Storage.setCookies', { cookies: cookies.map(toParam), browserContextId }, deadline);
    } catch (error) {
      if (!(error instanceof ProtocolFailure && /invalid|cookie/i.test(error.reason))) throw error;
      const half = Math.floor(cookies.length / 2);
      if (half) await Promise.all([this.#write(cookies.slice(0, half)), this.#write(cookies.slice(half))]);
    }
  }
}
