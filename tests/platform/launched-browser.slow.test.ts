import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { browserPath } from '../../scripts/lib/browser.mjs';
import { addressOf, browserPids, startRelay } from '../../scripts/lib/browsers.mjs';
import { productEnv } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { App } from '../../src/app/app.js';
import { loadSettings } from '../../src/app/settings/settings.js';
import { scratchFolder } from '../support/scratch.js';
import { addAccount, PATIENTLY, profileOf, signInAs, startServer } from '../support/servers.js';

const site = await startSite();
const account = addAccount(site);
afterAll(() => site.close());

const noneLeft = (stateDir: string) => expect.poll(() => browserPids(stateDir), PATIENTLY).toEqual([]);
/** A stand-in for the browser that runs `body` first. */
const wrapped = async (body: string) =>
  join(scratchFolder({ chrome: `#!/bin/sh\n${body}\nexec "${await browserPath()}" "$@"` }), 'chrome');

test('a browser with no tabs closes, not under another server’s tab, and comes back signed in', async () => {
  const stateDir = scratchFolder();
  const options = { stateDir, env: { JEVMCP_IDLE_CLOSE: '0.2' } };
  const [first, second] = [await startServer(options), await startServer(options)];
  await first.open(account);
  await first.act(signInAs('ada'));
  await second.open(account);
  const pids = browserPids(stateDir);
  await first.call('browser_close');
  await expect.poll(async () => (await first.call('browser_sessions')).text, PATIENTLY).toContain('none in use');
  await second.act({ op: 'reload' });
  expect(browserPids(stateDir)).toEqual(pids);
  await second.call('browser_close');
  await noneLeft(stateDir);
  expect((await first.open(account)).text).toContain('Hello ada');
}, 120_000);

test('a plain-HTTP site opens although the browser would put HTTPS first', async () => {
  // The name looks public, as the rule wants, and the browser is told that it is the loopback site.
  const rules = `--host-resolver-rules="MAP shop.example.com 127.0.0.1:${site.port},MAP * ~NOTFOUND"`;
  const env = { JEVMCP_CHROME_ARGS: `--enable-features=HttpsFirstBalancedModeAutoEnable ${rules}` };
  const { pathname } = new URL(site.page('<h1>Plain shop</h1>'));
  expect((await (await startServer({ env })).open(`http://shop.example.com${pathname}`)).text).toContain('Plain shop');
});

test('a download’s address opens in a browser that does not say that it is one', async () => {
  const owner = await startServer({ env: { HOME: scratchFolder() } });
  await owner.open(site.page('<p>Hello</p>'));
  const rewrite = (text: string) => text.replace(/,"isDownload":\w+/, '');
  const relay = await startRelay(addressOf(profileOf(owner.stateDir)).socketUrl, { rewrite });
  onTestFinished(relay.close);
  // An attached browser saves to its own folder, so this download is one that never completes.
  const url = site.route('/endless', (_, response) => {
    response.writeHead(200, { 'content-disposition': 'attachment; filename=a.bin', 'content-length': 99_999 });
    response.write('a'.repeat(2_000));
  });
  const server = await startServer({ env: { JEVMCP_CDP_URL: relay.socketUrl } });
  await server.open(site.page('<p>Hello</p>'));
  expect((await server.act({ op: 'nav', url })).text).toContain('a.bin');
});

test('a file in a folder that the client has open is uploaded unasked, unless the user names the folders', async () => {
  const project = scratchFolder({ 'cv.txt': 'Ada' });
  const roots = [pathToFileURL(project).href];
  const uploadWith = async (env: object) => {
    const server = await startServer({ roots, env });
    await server.open(site.page('<input type=file aria-label=CV>'));
    return server.call('browser_act', { ops: [{ op: 'upload', target: 'CV', path: join(project, 'cv.txt') }] });
  };
  expect((await uploadWith({})).codes).toEqual([]);
  expect((await uploadWith({ JEVMCP_UPLOAD_DIRS: scratchFolder() })).codes).toEqual(['needs_confirmation']);
});

describe.skipIf(process.platform === 'win32')('with signals and scripts', () => {
  test('a browser starts where, as in an elevated terminal, it would hand over and exit', async () => {
    const JEVMCP_CHROME = await wrapped('case "$*" in *--do-not-de-elevate*) ;; *) exit 0 ;; esac');
    expect((await (await startServer({ env: { JEVMCP_CHROME } })).open(site.page('<p>Up</p>'))).text).toContain('Up');
  });

  test('the last server closes the browser without waiting for its tabs, as it may soon be killed', async () => {
    const stateDir = scratchFolder();
    const app = new App(loadSettings(productEnv(stateDir)));
    await app.open({ url: site.page('<p>Draft</p>') });
    expect(browserPids(stateDir)).toHaveLength(1);
    // These tabs never close while the browser runs.
    vi.spyOn(app.sessions, 'closeAll').mockImplementation(() => noneLeft(stateDir));
    await app.shutdown();
  });

  test('a page reaches no denied host as the server exits', async () => {
    const hits = [];
    const denied = createServer(({ url }, response) => response.end(String(hits.push(url))));
    await once(denied.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void denied.close());
    const host = `127.0.0.1:${denied.address().port}`;
    for (const busyMs of [0, 300]) {
      const server = await startServer({ env: { JEVMCP_DENY_DOMAINS: host } });
      await server.open(
        site.page(`<script>onpagehide = () => {
          for (const end = Date.now() + ${busyMs}; Date.now() < end; );
          navigator.sendBeacon('http://${host}/after-${busyMs}');
        }</script>`),
      );
      await server.close();
    }
    expect(hits).toEqual([]);
  });
});
