/** A line of a domain list: a host with its subdomains, on one port or on all. */
export interface DomainEntry {
  /** The host as `hostOf` spells it, or `*` for every host. */
  host: string;
  port: number | undefined;
}

export const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'ws:': 80, 'https:': 443, 'wss:': 443 };

export function parseUrl(text: string): URL | undefined {
  return URL.canParse(text) ? new URL(text) : undefined;
}

export function isNetworkUrl(url: URL): boolean {
  return url.protocol in DEFAULT_PORTS;
}

/** One spelling per host. The URL parser has dealt with case, punycode and the notations of IPv4. */
export function hostOf(url: URL): string {
  const mapped = /^\[::ffff:([\da-f]{1,4}):([\da-f]{1,4})\]$/.exec(url.hostname);
  if (!mapped) return url.hostname.replace(/(?<!\.)\.+$/, '');
  const groups = mapped.slice(1).map((group) => Number.parseInt(group, 16));
  return groups.flatMap((group) => [group >> 8, group & 0xff]).join('.');
}

export function isIpAddress(host: string): boolean {
  return /^(\d+\.){3}\d+$|^\[/.test(host);
}

/** Reads `example.com`, `*.example.com`, `localhost:3000`, `::1`, `*` or a pasted URL. */
export function parseEntry(text: string): DomainEntry | undefined {
  const authority = text
    .trim()
    .replace(/^(?:[a-z]+|\*):\/\//i, '')
    .replace(/[/?#].*/s, '')
    .replace(/^\*?\./, '');
  if (authority === '*') return { host: '*', port: undefined };
  if (/[\s@\\]/.test(authority)) return undefined;
  const isBareIpv6 = /^[\da-f]*:[\da-f]*:/i.test(authority);
  const url = parseUrl(`http://${isBareIpv6 ? `[${authority}]` : authority}`);
  const host = url && hostOf(url);
  if (!host || !(isIpAddress(host) || /^[\w-]+(\.[\w-]+)*$/.test(host))) return undefined;
  const port = isBareIpv6 ? undefined : /:(\d+)$/.exec(authority)?.[1];
  return { host, port: port ? Number(port) : undefined };
}

export function coversHost(entry: DomainEntry, host: string): boolean {
  return entry.host === '*' || host === entry.host || host.endsWith(`.${entry.host}`);
}

export function coversUrl(entry: DomainEntry, url: URL): boolean {
  const port = url.port ? Number(url.port) : DEFAULT_PORTS[url.protocol];
  return coversHost(entry, hostOf(url)) && (entry.port === undefined || entry.port === port);
}

/** What both entries cover, if anything. */
export function overlapOf(a: DomainEntry, b: DomainEntry): DomainEntry | undefined {
  const host = coversHost(a, b.host) ? b.host : coversHost(b, a.host) ? a.host : undefined;
  const port = a.port ?? b.port;
  return host && (b.port ?? port) === port ? { host, port } : undefined;
}

export function describeEntries(entries: readonly DomainEntry[]): string {
  return entries.map(({ host, port }) => (port === undefined ? host : `${host}:${port}`)).join(', ');
}
