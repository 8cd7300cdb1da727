// WebSockets cannot be held and checked, but the browser can be told beforehand to treat some addresses as offline.
import type { Protocol } from 'devtools-protocol';
import type { Ruling } from '../../safety/domains.js';
import { DEFAULT_PORTS, type DomainEntry, isIpAddress } from '../../safety/hosts.js';

export type Conditions = Omit<Protocol.Network.NetworkConditions, 'urlPattern'>;

const UNHINDERED: Conditions = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: -1 };

function hostPatterns(host: string): string[] {
  if (host === '*') return [host];
  if (!isIpAddress(host)) return [`{*.}?${host}{.}?`];
  const spellings = host.startsWith('[') ? [host] : [host, new URL(`http://[::ffff:${host}]`).hostname];
  return spellings.map((spelling) => spelling.replaceAll(':', '\\:'));
}

function urlPatterns({ host, port }: DomainEntry): string[] {
  return ['ws:', 'wss:'].flatMap((scheme) => {
    const ports = port === DEFAULT_PORTS[scheme] ? '' : `:${port ?? '*'}`;
    return hostPatterns(host).map((pattern) => `${scheme}//${pattern}${ports}/*`);
  });
}

/** The first rule that fits an address counts. `throttling` holds for everything that is not refused. */
export function socketRules(rulings: readonly Ruling[], throttling?: Conditions): Protocol.Network.NetworkConditions[] {
  const rules = rulings.flatMap(({ entry, isAllowed }) =>
    urlPatterns(entry).map((urlPattern) => ({
      urlPattern,
      ...UNHINDERED,
      ...(isAllowed ? throttling : { offline: true }),
    })),
  );
  return throttling ? [...rules, { urlPattern: '', ...throttling }] : rules;
}

/**
 * Applies the rules by script: in a shared worker, where the browser does not, and in a browser that has no such rules.
 * Run again, it only replaces the rules.
 */
export function socketCheck(rulings: readonly Ruling[]): string {
  return `{
    const key = Symbol.for('jev-cdp-mcp-sockets');
    const isInstalled = key in self;
    self[key] = ${JSON.stringify(socketRules(rulings))}.map(({ urlPattern, offline }) => [new URLPattern(urlPattern), offline]);
    const construct = (Socket, [address, ...rest], newTarget) => {
      const url = new URL(address, self.document?.baseURI ?? location.href).href.replace(/^http/, 'ws');
      if (self[key].find(([pattern]) => pattern.test(url))?.[1]) throw new DOMException('The host is refused', 'SecurityError');
      return Reflect.construct(Socket, [url, ...rest], newTarget);
    };
    for (const name of isInstalled ? [] : ['WebSocket', 'WebSocketStream']) {
      if (self[name]) self[name] = self[name].prototype.constructor = new Proxy(self[name], { construct });
    }
  }`;
}
