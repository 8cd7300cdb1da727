// Debian's real ChromeDriver gives the browsers. No Selenium Grid is run: a relay adds what a Grid's hub does.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { runCli } from '../../scripts/lib/product.mjs';
import { useLedger } from '../support/ledger.js';
import { scratchFolder } from '../support/scratch.js';
import { startTests } from '../support/suite.js';

const timeout = 180_000;
const SUITE = join(ROOT, 'fixtures/suite');
const SECRET = { JEVMCP_SECRET_ADA: 'ada-password', JEVMCP_SECRET_ADA_DOMAINS: '127.0.0.1' };
const ledger = await useLedger();

async function listen(server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

async function closedPort(): Promise<number> {
  const server = createServer();
  const port = await listen(server);
  await once(server.close(), 'close');
  return port;
}

const runOn = (url: string, args: string[]) =>
  runCli(['test', '--base-url', ledger.url, ...args], {
    cwd: SUITE,
    env: { ...SECRET, JEVMCP_WEBDRIVER_URL: url },
    timeoutMs: timeout,
  });

test('a server that is not there fails the run, and its password is not shown', async () => {
  const { status, stderr } = await runOn(`http://ci:hunter2@127.0.0.1:${await closedPort()}/wd/hub`, []);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/gave no browser: .*ECONNREFUSED.*JEVMCP_WEBDRIVER_URL/)]);
  expect(stderr).not.toContain('hunter2');
});

// The set-up script installs it on Debian. Elsewhere, one that is on the PATH may not fit the browser.
describe.skipIf(process.platform !== 'linux' || spawnSync('chromedriver', ['--version']).error)('ChromeDriver', () => {
  let [driver, driverUrl] = [undefined, ''];
  beforeAll(async () => {
    driver = spawn('chromedriver', ['--port=0'], { stdio: ['ignore', 'pipe', 'ignore'] });
    for await (const line of createInterface(driver.stdout)) {
      const port = /started successfully on port (\d+)/.exec(line)?.[1];
      driverUrl = `http://127.0.0.1:${port}`;
      if (port) break;
    }
  });
  afterAll(() => void driver.kill());
  const openSessions = async () => (await (await fetch(`${driverUrl}/sessions`)).json()).value;

  /** A hub with a password and `places` browsers, whose `se:cdp` is an address that only its own network can reach. */
  async function startHub({ places = 9, onStarted = async () => {} }) {
    const [sockets, asked, inner] = [new Map<string, URL>(), [], await closedPort()];
    const isLetIn = ({ headers }) => headers.authorization === `Basic ${btoa('ci:p@ss')}`;
    const hub = createServer(async (request, response) => {
      const { method, url } = request;
      const refuse = (status, message) =>
        response.writeHead(status).end(JSON.stringify({ value: { error: 'session not created', message } }));
      if (!isLetIn(request) || !url.startsWith('/wd/hub/session')) return refuse(401, 'who are you');
      asked.push(method);
      if (method === 'POST' && places-- <= 0) return refuse(500, 'no free place');
      const body = (await text(request)) || undefined;
      const answer = await fetch(driverUrl + url.slice('/wd/hub'.length), { method, body });
      const { value } = await answer.json();
      if (method === 'POST') {
        const version = await fetch(`http://${value.capabilities['goog:chromeOptions'].debuggerAddress}/json/version`);
        const path = `/session/${value.sessionId}/se/cdp`;
        sockets.set(path, new URL((await version.json()).webSocketDebuggerUrl));
        value.capabilities = { 'se:cdp': `ws://127.0.0.1:${inner}${path}` };
        await onStarted();
      }
      return response.writeHead(answer.status).end(JSON.stringify({ value }));
    });
    hub.on('upgrade', (request, client) => {
      const target = sockets.get(request.url);
      if (!target || !isLetIn(request)) return client.destroy();
      const headers = Object.entries({ ...request.headers, host: target.host }).map((pair) => pair.join(': '));
      const browser = connect(Number(target.port), '127.0.0.1').on('error', () => client.destroy());
      browser.write([`GET ${target.pathname} HTTP/1.1`, ...headers, '', ''].join('\r\n'));
      return client
        .on('error', () => browser.destroy())
        .pipe(browser)
        .pipe(client);
    });
    const port = await listen(hub);
    onTestFinished(() => void hub.close());
    return { url: `http://ci:p%40ss@127.0.0.1:${port}/wd/hub`, asked };
  }

  test('ten tests pass in two shards, and every browser is given back', { timeout }, async () => {
    const names = [];
    for (const shard of ['1/2', '2/2']) {
      const { status, stdout, stderr } = await runOn(driverUrl, ['--shard', shard, '--workers', '2', '--json']);
      expect([status, stderr], stdout).toEqual([0, '']);
      names.push(...JSON.parse(stdout).tests.flatMap(({ name, status }) => (status === 'passed' ? name : [])));
    }
    expect([new Set(names).size, names.filter((name) => name !== 'Ada signs in').length]).toEqual([10, 9]);
    expect(await openSessions()).toEqual([]);
  });

  test('se:cdp is reached through the hub, and a worker with no browser leaves its tests to the others', {
    timeout,
  }, async () => {
    const hub = await startHub({ places: 1 });
    const { status, stdout } = await runOn(hub.url, ['--grep', 'still signed in', '--workers', '2']);
    expect([status, stdout]).toEqual([0, expect.stringMatching(/a worker had no browser: .*no free place.*2 passed/s)]);
    expect([hub.asked.filter((method) => method !== 'GET'), await openSessions()]).toEqual([
      ['POST', 'POST', 'DELETE'],
      [],
    ]);
  });

  test('Ctrl+C gives back a browser that was still being handed over', { timeout }, async () => {
    const hub = await startHub({
      onStarted: async () => {
        child.kill('SIGINT');
        await new Promise((resolve) =>
          child.stdout.on('data', (chunk) => String(chunk).includes('interrupted') && resolve(chunk)),
        );
      },
    });
    const options = { cwd: SUITE, stateDir: scratchFolder(), env: { JEVMCP_WEBDRIVER_URL: hub.url } };
    const { child, ended } = startTests(['--base-url', ledger.url, '--workers', '1'], options);
    expect([(await ended).status, hub.asked, await openSessions()]).toEqual([130, ['POST', 'DELETE'], []]);
  });
});
