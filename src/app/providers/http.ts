import type { Socket } from 'node:net';
import { setImmediate } from 'node:timers/promises';
import type { buildConnector, Dispatcher } from 'undici';
import { messageOf } from '../../core/failure.js';
import type { Http, HttpReply } from '../../policy/providers/http.js';
import { isLoopback } from '../settings/provider-endpoints.js';
import type { Settings } from '../settings/settings.js';

/**
 * An idle connection is kept as long as TypeSafe's SDK keeps it. undici's default of 4 s would not outlast a slow page.
 */
const KEEP_ALIVE_MS = 30_000;
/** The caller times each attempt, so undici's own limit on the wait for headers is off. */
const AGENT_OPTIONS = { keepAliveTimeout: KEEP_ALIVE_MS, maxResponseSize: 16 * 1024 * 1024, headersTimeout: 0 };

interface Agents {
  direct: Dispatcher;
  /** Absent without proxy variables. Made on first use, so that a malformed variable cannot fail a loopback request. */
  proxied?: (url: URL) => Dispatcher;
  connect: buildConnector.connector;
}

const originOf = ({ protocol, host }: { protocol: string; host?: string }): string => `${protocol}//${host}`;

/** undici's SOCKS client always lets the proxy look up the host, which is what `socks5h` asks for. */
function usableProxy(address: string): string {
  if (/^(?:$|(?:https?|socks5?h?):)/i.test(address)) return address.replace(/^socks5h:/i, 'socks5:');
  throw new Error(`a ${address.split(':')[0]} proxy cannot be used, only an http, https or socks5 one`);
}

/** Kept-alive connections to model providers. undici is loaded on first use. */
export class ProviderHttp implements Http {
  readonly #variables: Settings['variables'];
  #agents: Promise<Agents> | undefined;
  /** By the scheme of the addresses that they serve, so that a bad proxy for one does not fail the other. */
  readonly #proxied = new Map<string, Dispatcher>();
  /** Sockets opened ahead of their first request, by origin. */
  readonly #spares = new Map<string, Promise<Socket | undefined>>();
  /** Every open socket, with its origin. */
  readonly #sockets = new Map<Socket, string>();

  constructor(variables: Settings['variables']) {
    this.#variables = variables;
  }

  async post(address: string, headers: Record<string, string>, body: string, signal: AbortSignal): Promise<HttpReply> {
    const url = new URL(address);
    const { direct, proxied } = await this.#load();
    const agent = proxied && !isLoopback(url) ? proxied(url) : direct;
    try {
      const path = url.pathname + url.search;
      const reply = await agent.request({ origin: url.origin, path, method: 'POST', headers, body, signal });
      const text = await reply.body.text();
      // undici frees the connection on the next pass of the event loop. An earlier request would open a second
      // connection.
      await setImmediate();
      return { status: reply.statusCode, headers: reply.headers, text };
    } catch (error) {
      // A host with several addresses fails with one error for each, and no message of its own.
      throw error instanceof AggregateError ? new Error(messageOf(error.errors[0])) : error;
    }
  }

  warmUp(address: string): void {
    const url = new URL(address);
    if (this.#spares.has(url.origin) || [...this.#sockets.values()].includes(url.origin)) return;
    this.#spares.set(url.origin, this.#openSpare(url));
  }

  async close(): Promise<void> {
    const agents = await this.#agents;
    for (const socket of this.#sockets.keys()) socket.destroy();
    await Promise.all([agents?.direct.destroy(), ...[...this.#proxied.values()].map((agent) => agent.destroy())]);
  }

  /** Connects and sends nothing, so a goal that turns out to need no model makes no request. */
  async #openSpare(url: URL): Promise<Socket | undefined> {
    const { connect, proxied } = await this.#load();
    if (proxied && !isLoopback(url)) return undefined;
    const { protocol, host, port } = url;
    const hostname = url.hostname.replace(/^\[|\]$/g, '');
    const socket = await new Promise<Socket | null>((resolve) =>
      connect({ protocol, host, hostname, port }, (_error, opened) => resolve(opened)),
    );
    if (!socket) {
      this.#spares.delete(url.origin);
      return undefined;
    }
    socket.once('close', () => this.#spares.delete(url.origin));
    return socket.unref().setTimeout(KEEP_ALIVE_MS, () => socket.destroy());
  }

  #load(): Promise<Agents> {
    this.#agents ??= import('undici').then(({ Agent, EnvHttpProxyAgent, buildConnector }) => {
      const open = buildConnector({});
      const connect: buildConnector.connector = (options, done) =>
        open(options, (...outcome) => {
          const [, socket] = outcome;
          if (socket)
            this.#sockets.set(
              socket.once('close', () => this.#sockets.delete(socket)),
              originOf(options),
            );
          done(...outcome);
        });
      const spareOrNew: buildConnector.connector = async (options, done) => {
        const waiting = this.#spares.get(originOf(options));
        this.#spares.delete(originOf(options));
        const spare = await waiting;
        if (spare?.writable) done(null, spare.setTimeout(0).ref());
        else connect(options, done);
      };
      const direct = new Agent({ ...AGENT_OPTIONS, connect: spareOrNew });
      const proxies = this.#proxies();
      const proxied = ({ protocol }: URL): Dispatcher => {
        const proxy = usableProxy((protocol === 'https:' && proxies.httpsProxy) || proxies.httpProxy);
        const options = { ...AGENT_OPTIONS, httpProxy: proxy, httpsProxy: proxy, noProxy: proxies.noProxy };
        const agent = this.#proxied.get(protocol) ?? new EnvHttpProxyAgent(options);
        this.#proxied.set(protocol, agent);
        return agent;
      };
      return { direct, connect, proxied: proxies.httpProxy || proxies.httpsProxy ? proxied : undefined };
    });
    return this.#agents;
  }

  #proxies(): { httpProxy: string; httpsProxy: string; noProxy: string } {
    const read = (name: string): string => (this.#variables[name] ?? this.#variables[name.toUpperCase()] ?? '').trim();
    // As curl reads them: `host:port` means an HTTP proxy.
    const proxy = (name: string): string => (read(name) || read('all_proxy')).replace(/^(?!\w+:\/\/|$)/, 'http://');
    return { httpProxy: proxy('http_proxy'), httpsProxy: proxy('https_proxy'), noProxy: read('no_proxy') };
  }
}
