// What the doubles of Jev and of the text model share: a loopback server with a log, a script and latency.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

/** A turn that replies with exactly this. A string body is sent as it is, anything else as JSON. */
export const fault = (status, body = {}, headers = {}) => ({ http: { status, body, headers } });
/** A turn that never replies. */
export const hang = () => ({ http: { hang: true } });
/** A turn that cuts the connection. */
export const drop = () => ({ http: { drop: true } });

function parsed(raw) {
  try {
    return JSON.parse(raw);
  } catch {
    return undefined;
  }
}

/**
 * `refuse(request)` gives the reply to a request that breaks the contract; such a request uses up no turn.
 * `answer(request, turn)` gives the reply to any other. A reply is `{ status, body, headers }`.
 */
export async function startLoopbackApi({ refuse, answer, latencyMs = 0 }) {
  const sockets = new Map();
  let turns = [];
  let standing;

  const server = createServer(async (incoming, response) => {
    const { method, url: path, headers, socket } = incoming;
    const raw = await text(incoming).catch(() => '');
    if (method !== 'POST') return response.writeHead(405, { 'content-length': 0 }).end();
    const request = { path, headers, raw, body: parsed(raw), connection: sockets.get(socket), at: performance.now() };
    api.requests.push(request);
    let reply = refuse(request);
    if (!reply) {
      const turn = turns.shift() ?? standing;
      reply = turn?.http ?? (await answer(request, turn));
    }
    if (api.latencyMs) await sleep(api.latencyMs);
    if (reply.hang) return;
    if (reply.drop) return socket.destroy();
    Object.assign(request, { status: reply.status, reply: reply.body, repliedAt: performance.now() });
    const isText = typeof reply.body === 'string';
    response.writeHead(reply.status, { 'content-type': isText ? 'text/html' : 'application/json', ...reply.headers });
    response.end(isText ? reply.body : JSON.stringify(reply.body));
  });
  server.keepAliveTimeout = 60_000;
  server.on('connection', (socket) => sockets.set(socket, api.connections.push({ at: performance.now() })));
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const api = {
    url: `http://127.0.0.1:${server.address().port}`,
    latencyMs,
    /** Every POST: `{ path, headers, raw, body, connection, at, status, reply, repliedAt }`. */
    requests: [],
    /** Every connection accepted: `{ at }`. A request's `connection` counts from 1. */
    connections: [],
    /** Queues turns. Each request takes the next. */
    script: (...more) => void turns.push(...more),
    /** The turn taken whenever the queue is empty. */
    always(turn) {
      standing = turn;
    },
    /** Forgets the script and the requests. */
    reset() {
      turns = [];
      standing = undefined;
      api.requests.length = 0;
      api.latencyMs = latencyMs;
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
  return api;
}
