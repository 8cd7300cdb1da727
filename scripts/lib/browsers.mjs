// Watches the browsers that a test has started, and puts a relay in front of one.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { join } from 'node:path';
import { WebSocket, WebSocketServer } from 'ws';

/** The command that lists every process on a line: its id, then its command line. Windows has no `ps`. */
export function processLister(platform = process.platform) {
  if (platform !== 'win32') return ['ps', ['-Aww', '-o', 'pid=,command=']];
  const query = "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1}' -f $_.ProcessId, $_.CommandLine }";
  return ['powershell.exe', ['-NoProfile', '-Command', query]];
}

/** The living processes whose profile lies under `folder`, each with its `pid` and `type` (`browser`, `renderer`…). */
export function browserProcesses(folder) {
  return execFileSync(...processLister(), { encoding: 'utf8', maxBuffer: 2 ** 26 })
    .replaceAll('"', '')
    .split('\n')
    .filter((line) => line.includes(`--user-data-dir=${folder}`))
    .map((line) => ({ pid: Number.parseInt(line, 10), type: /--type=(\S+)/.exec(line)?.[1] ?? 'browser' }));
}

export const browserPids = (folder) =>
  browserProcesses(folder)
    .filter(({ type }) => type === 'browser')
    .map(({ pid }) => pid);

/** The debugging addresses of the browser on `profileDir`. */
export function addressOf(profileDir) {
  const [port, path] = readFileSync(join(profileDir, 'DevToolsActivePort'), 'utf8').split('\n');
  return { port: Number(port), url: `http://127.0.0.1:${port}`, socketUrl: `ws://127.0.0.1:${port}${path}` };
}

/** Its tabs, as `{id, url, title}`, in a fixed order. */
export async function tabsOf(profileDir) {
  const targets = await (await fetch(`${addressOf(profileDir).url}/json/list`)).json();
  return targets
    .filter(({ type }) => type === 'page')
    .map(({ id, url, title }) => ({ id, url, title }))
    .sort((a, b) => a.id.localeCompare(b.id));
}

/**
 * Passes CDP on to `socketUrl`, and answers plain requests with an empty 404, as Chrome's own debugging switch does.
 * For a browser that comes and goes, `socketUrl` may be an async function.
 * Options: `admit(request)` may delay or refuse a connection; commands in `missing` fail; `tls` is `{key, cert}`;
 * `rewrite(text)` changes what the browser sends; commands in `late` reach the browser after that many milliseconds.
 */
export async function startRelay(socketUrl, options = {}) {
  const { admit = () => true, missing = [], late = {}, rewrite = (text) => text, tls } = options;
  const notFound = (_, response) => response.writeHead(404).end();
  const server = tls ? createTlsServer(tls, notFound) : createServer(notFound);
  const sockets = new WebSocketServer({ noServer: true });
  const commands = [];

  server.on('upgrade', async (request, socket, firstBytes) => {
    socket.on('error', () => {});
    if (!(await admit(request))) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const target = typeof socketUrl === 'string' ? socketUrl : await socketUrl();
    if (!target) return socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    const browser = new WebSocket(target);
    browser.on('error', () => socket.destroy());
    if (!(await once(browser, 'open').catch(() => undefined))) return;
    sockets.handleUpgrade(request, socket, firstBytes, (client) => {
      browser.on('message', (data) => client.send(rewrite(String(data)))).on('close', () => client.terminate());
      client.on('close', () => browser.terminate());
      client.on('message', (data) => {
        const { id, method, params, sessionId } = JSON.parse(data);
        commands.push({ method, params });
        if (method in late) setTimeout(() => browser.send(String(data)), late[method]);
        else if (!missing.includes(method)) browser.send(String(data));
        else client.send(JSON.stringify({ id, sessionId, error: { code: -32000, message: 'Not supported' } }));
      });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();

  function drop() {
    for (const client of sockets.clients) client.terminate();
  }

  return {
    port,
    socketUrl: `${tls ? 'wss' : 'ws'}://127.0.0.1:${port}/devtools/browser`,
    /** What clients have sent, as `{method, params}`. */
    commands,
    /** Cuts every connection, and goes on listening. */
    drop,
    close() {
      drop();
      server.close().closeAllConnections();
    },
  };
}
