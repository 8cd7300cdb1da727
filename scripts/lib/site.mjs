// A loopback site for tests and benchmarks. What its pages report is the proof of what really happened.
import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { ROOT } from './paths.mjs';

const PAGES = join(ROOT, 'fixtures', 'pages');
const PREAMBLE = '<!doctype html><meta charset="utf-8"><script src="/page.js"></script>';
const TYPES = {
  '.html': 'text/html',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
};

const head = (response, type, headers = {}, status = 200) =>
  response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, ...headers });

function builtInRoutes(record) {
  return {
    '/favicon.ico': (_, response) => response.writeHead(204).end(),
    '/page.js': async (_, response) => head(response, 'text/javascript').end(await readFile(join(PAGES, 'page.js'))),
    '/report': (_, response, { query, body }) => {
      record(query.get('value') ?? body);
      head(response, 'text/html', { 'access-control-allow-origin': '*' }).end('<title>Received</title><p>Received');
    },
    '/slow': async (_, response, { query }) => {
      await sleep(Number(query.get('ms')), undefined, { ref: false });
      head(response, 'text/plain', { 'cache-control': 'no-store' }).end(query.get('text') ?? '');
    },
    '/stream': (_, response) => {
      head(response, 'text/event-stream').write('data: tick\n\n');
      const timer = setInterval(() => response.write('data: tick\n\n'), 200);
      response.on('close', () => clearInterval(timer));
    },
    '/download': (_, response, { query }) => {
      record('downloaded');
      const disposition = `attachment; filename*=UTF-8''${encodeURIComponent(query.get('name') ?? 'ledger.csv')}`;
      head(response, 'text/csv', { 'content-disposition': disposition }).end('item,count\npens,3\n');
    },
    '/redirect': (_, response, { query }) => response.writeHead(302, { location: query.get('to') }).end(),
  };
}

/** Serves `folder`. In any page, %HOME%, %OTHER% and %SIBLING% stand for the site's three origins. */
export async function startSite({ folder = PAGES } = {}) {
  const reports = [];
  const requests = [];
  const routes = new Map(Object.entries(builtInRoutes((value) => reports.push(value))));
  const withOrigins = (html) => html.replace(/%(HOME|OTHER|SIBLING)%/g, (_, name) => origins[name]);
  let pageCount = 0;

  async function sendFile(_, response, { path }) {
    const file = join(folder, path.endsWith('/') ? `${path}index.html` : path);
    const content = await readFile(file).catch(() => undefined);
    const type = TYPES[extname(file)] ?? 'application/octet-stream';
    if (!content) head(response, 'text/html', {}, 404).end('<title>Not found</title><h1>Not found</h1>');
    else head(response, type).end(type === 'text/html' ? withOrigins(String(content)) : content);
  }

  async function respond(request, response) {
    const { method, headers } = request;
    const { hostname: host, pathname: path, searchParams: query } = new URL(`http://${headers.host}${request.url}`);
    const entry = { method, host, path, query, headers, body: await text(request) };
    requests.push(entry);
    await (routes.get(path) ?? sendFile)(request, response, entry);
  }

  // Signals travel over a WebSocket, which is not mistaken for a page that is still loading.
  const sockets = new WebSocketServer({ noServer: true });
  const arrivals = new EventEmitter();
  let listener;
  function upgrade(request, socket, firstBytes) {
    sockets.handleUpgrade(request, socket, firstBytes, (client) => {
      listener = client.on('error', () => {});
      arrivals.emit('listener');
    });
  }

  async function listen() {
    const server = createServer((request, response) => {
      respond(request, response).catch((error) => response.destroy(error));
    });
    await once(server.on('upgrade', upgrade).listen(0, '127.0.0.1'), 'listening');
    return server;
  }
  const servers = await Promise.all([listen(), listen()]);
  const [port, siblingPort] = servers.map((server) => server.address().port);
  const origins = {
    HOME: `http://127.0.0.1:${port}`,
    OTHER: `http://localhost:${port}`,
    SIBLING: `http://127.0.0.1:${siblingPort}`,
  };

  /** Answers `path` with `handler(request, response, {method, host, path, query, headers, body})`. Gives its URL. */
  function route(path, handler) {
    routes.set(path, handler);
    return origins.HOME + path;
  }

  return {
    url: origins.HOME,
    /** Another site, so another process. */
    other: origins.OTHER,
    /** Another origin of the same site. */
    sibling: origins.SIBLING,
    port,
    /** The origin of a made-up host, such as `shop.test`. */
    at: (host) => `http://${host}:${port}`,
    route,

    /** Serves `html` and gives its URL. Without a doctype, it gets one and `/page.js`. */
    page(html, { path = `/page-${++pageCount}.html`, origin = origins.HOME, headers, status } = {}) {
      const whole = withOrigins(/^\s*<!doctype/i.test(html) ? html : PREAMBLE + html);
      route(path, (_, response) => head(response, 'text/html', headers, status).end(whole));
      return origin + path;
    },

    /** What pages passed to `report`, in order. */
    reports: () => [...reports],
    requests: (path) => requests.filter((request) => path === undefined || request.path === path),

    /** Forgets reports, requests and the page that listens for a signal. */
    reset() {
      reports.length = 0;
      requests.length = 0;
      listener = undefined;
    },

    /** Runs the newest page's `onSignal` callback, and resolves once it has run. */
    async signal() {
      if (!listener) await once(arrivals, 'listener');
      listener.send('');
      await once(listener, 'message');
    },

    async close() {
      for (const client of sockets.clients) client.terminate();
      await Promise.all(
        servers.map((server) => {
          server.close().closeAllConnections();
          return once(server, 'close');
        }),
      );
    },
  };
}
