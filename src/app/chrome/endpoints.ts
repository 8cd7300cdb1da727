import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get as httpGet, type IncomingMessage } from 'node:http';
import { get as httpsGet } from 'node:https';
import { join } from 'node:path';
import * as z from 'zod';
import type { Deadline } from '../../core/deadline.js';
import { quote } from '../../core/text.js';

/** What a debugging port says of itself. */
export interface EndpointInfo {
  /** The address of the browser-wide WebSocket. */
  socketUrl: URL;
  /** Undefined if debugging was turned on at chrome://inspect, where Chrome tells nothing until a person approves. */
  product: string | undefined;
}

const MAX_BODY = 65_536;
const versionReply = z.object({ Browser: z.string().default('a browser'), webSocketDebuggerUrl: z.url() });

/** The address in a user data folder's `DevToolsActivePort`. The browser may have gone since. */
export function readActivePort(userDataDir: string): URL | undefined {
  try {
    const [port, path] = readFileSync(join(userDataDir, 'DevToolsActivePort'), 'utf8').trim().split(/\s+/);
    return /^\d+$/.test(port ?? '') && path?.startsWith('/') ? new URL(`ws://127.0.0.1:${port}${path}`) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether the system denies this program the folder's port file, as macOS does without Full Disk Access. */
export function isPortFileDenied(userDataDir: string): boolean {
  try {
    readFileSync(join(userDataDir, 'DevToolsActivePort'));
    return false;
  } catch (error) {
    return /^E(?:PERM|ACCES)$/.test((error as NodeJS.ErrnoException).code ?? '');
  }
}

/** Asks an http(s) debugging address for its WebSocket address. No WebSocket is opened, so Chrome shows no prompt. */
export async function askEndpoint(
  address: URL,
  headers: Record<string, string>,
  deadline: Deadline,
): Promise<EndpointInfo> {
  const url = new URL(address);
  url.pathname = `${url.pathname.replace(/(?:\/json(?:\/version|\/list)?)?\/?$/, '')}/json/version`;
  const { status, body } = await deadline.race(fetchDirectly(url, headers, deadline), 'asking the debugging port');
  if (status === 404 && !body) return { socketUrl: reachableAt(address, '/devtools/browser'), product: undefined };
  const reply = status === 200 ? versionReply.safeParse(parseJson(body)).data : undefined;
  if (!reply) throw new Error(`it answered HTTP ${status} ${quote(body, 120)}, not as a debugging port does`);
  const named = new URL(reply.webSocketDebuggerUrl);
  // Behind a tunnel or in a container, a browser names an address that only it can reach.
  const isOwnView = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\])$/.test(named.hostname);
  const isSameHost = isOwnView || named.hostname === address.hostname;
  const socketUrl = isSameHost ? reachableAt(address, named.pathname, named.search) : named;
  return { socketUrl, product: reply.Browser };
}

function reachableAt(address: URL, path: string, query?: string): URL {
  const url = new URL(address.href.replace(/^http/, 'ws'));
  url.pathname = path;
  url.search = query || address.search;
  return url;
}

/** With an agent of its own, the request ignores proxy variables. */
async function fetchDirectly(
  url: URL,
  headers: Record<string, string>,
  deadline: Deadline,
): Promise<{ status: number; body: string }> {
  const signal = AbortSignal.timeout(Math.ceil(deadline.remainingMs) + 50);
  const request = (url.protocol === 'https:' ? httpsGet : httpGet)(url, { headers, agent: false, signal });
  request.on('error', () => {});
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  let body = '';
  for await (const chunk of response.setEncoding('utf8')) {
    body += chunk;
    if (body.length > MAX_BODY) break;
  }
  return { status: response.statusCode ?? 0, body };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
