import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { startSite } from '../../scripts/lib/site.mjs';
import { deadPort, useOwnBrowser } from '../support/own-browser.js';
import { scratchFolder } from '../support/scratch.js';
import { connectOutsider, PATIENTLY, startServer } from '../support/servers.js';

const [site, browser] = await Promise.all([startSite(), useOwnBrowser()]);
const person = await connectOutsider(browser.profileDir, afterAll);
beforeEach(() => site.reset());
afterAll(() => site.close());

const BUTTON = `<button onclick="report('pressed')">Press</button>`;
const PRESS = { op: 'click', target: 'Press' };

/** Whatever is looked for, only folders and ports of this test are. */
const serverWith = (env: object) => startServer({ env: { JEVMCP_ATTACH_PROFILE_DIR: scratchFolder(), ...env } });

async function personOpens(html: string, options = {}) {
  const url = site.page(html, options);
  const tab = await person.openTab(url);
  onTestFinished(async () => {
    await tab.close();
    await expect.poll(async () => (await browser.tabs()).map(({ id }) => id), PATIENTLY).not.toContain(tab.id);
  });
  return { ...tab, url };
}

test('a person’s tabs are neither touched, guarded nor closed, and a frozen one holds nothing up', async () => {
  const draft = await personOpens('<title>Draft</title><input id=note><p style="height: 3000px">');
  const bank = await personOpens('<title>Bank</title>', { origin: site.at('bank.test') });
  const frozen = await personOpens('<title>Frozen</title>');
  await frozen.cdp.send('Page.setWebLifecycleState', { state: 'frozen' });
  await draft.evaluate(`note.value = 'half a letter'; scrollTo(0, 700)`);
  const state = '[note.value, scrollY, performance.timeOrigin, Object.keys(window).length, String(setTimeout)]';
  const before = [await browser.tabs(), await draft.evaluate(state)];

  const relay = await browser.relay();
  const server = await serverWith({ JEVMCP_CDP_URL: relay.socketUrl, JEVMCP_DENY_DOMAINS: 'bank.test' });
  await server.open(site.page(`${BUTTON}<a href="/report?value=popup" target=_blank>More</a>`));
  await server.act(PRESS, { op: 'click', target: 'More' });
  expect((await server.call('browser_tabs')).lines).toHaveLength(2);
  expect(await bank.evaluate(`fetch('/slow?text=balance').then((reply) => reply.text())`)).toBe('balance');

  const { text } = await server.call('browser_sessions');
  expect(text).toContain(`#${draft.id.slice(0, 8)} ${draft.url} "Draft"`);
  expect(text).not.toContain('bank.test');
  expect((await server.call('browser_open', { target_id: bank.id })).text).toMatch(/^blocked_by_policy/);
  expect((await server.call('browser_tabs', { action: 'close', target_id: draft.id })).isError).toBe(true);

  await server.close();
  expect(site.reports()).toEqual(['pressed', 'popup']);
  await expect.poll(async () => [await browser.tabs(), await draft.evaluate(state)], PATIENTLY).toEqual(before);
  expect(JSON.stringify(relay.commands)).not.toMatch(new RegExp([draft.id, bank.id, frozen.id].join('|')));
});

test('by port file, past proxy variables: an adopted tab is guarded while we have it, and stays open', async () => {
  const denied = `${site.at('bank.test')}/report?value=left`;
  const tab = await personOpens(`${BUTTON}<a href="${denied}">Leave</a>`);
  await tab.cdp.send('Page.setWebLifecycleState', { state: 'frozen' });
  const proxy = `http://127.0.0.1:${await deadPort()}`;
  const server = await serverWith({
    JEVMCP_ATTACH_PROFILE_DIR: browser.profileDir,
    JEVMCP_DENY_DOMAINS: 'bank.test',
    ...{ HTTP_PROXY: proxy, http_proxy: proxy, ALL_PROXY: proxy, NODE_USE_ENV_PROXY: '1' },
  });
  await server.open(undefined, { target_id: tab.id });
  await server.act(PRESS);
  expect((await server.call('browser_act', { ops: [{ op: 'click', target: 'Leave' }] })).text).toContain('blocked_by');
  expect((await server.call('browser_close', { shutdown_browser: true })).text).toContain('left running');
  expect(site.reports()).toEqual(['pressed']);

  await tab.evaluate(`document.links[0].click()`);
  await expect.poll(site.reports, PATIENTLY).toEqual(['pressed', 'left']);
});

test.skipIf(spawnSync('openssl', ['version']).error)('a grid is reached by wss, with headers', async () => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratchFolder(), name));
  const request = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=grid -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const grid = await browser.relay({
    tls: { key: readFileSync(key), cert: readFileSync(cert) },
    admit: ({ headers, url }) => headers['x-api-key'] === 'canary' && url.endsWith('?token=canary'),
  });
  const env = { JEVMCP_CDP_URL: `${grid.socketUrl}?token=canary`, JEVMCP_CDP_HEADERS: 'X-Api-Key: canary' };
  const url = site.page(BUTTON);

  const untrusting = await (await serverWith(env)).call('browser_open', { url });
  expect(untrusting.text).toMatch(/could not attach to wss:.*certificate.*NODE_EXTRA_CA_CERTS/);

  const server = await serverWith({ ...env, NODE_EXTRA_CA_CERTS: cert });
  await server.open(url);
  await server.act(PRESS);
  const told = [untrusting, await server.call('browser_sessions'), await server.call('browser_doctor')];
  expect([site.reports(), JSON.stringify(told).includes('canary')]).toEqual([['pressed'], false]);
});

test('an app that opens no tabs, as Electron, says so, and its window can be driven', async () => {
  const window = await personOpens(`<title>App</title>${BUTTON}`);
  const missing = ['Target.createTarget', 'Target.createBrowserContext', 'Browser.setDownloadBehavior'];
  const server = await serverWith({ JEVMCP_CDP_URL: (await browser.relay({ missing })).socketUrl });
  expect((await server.call('browser_open', { url: window.url })).text).toMatch(/opens no new tabs.*target_id/);

  const target_id = /^(#\w+) .* "App"$/m.exec((await server.call('browser_sessions')).text)[1];
  await server.open(undefined, { target_id });
  expect((await server.call('browser_goal', { steps: ['click Press'] })).status).toBe('done');
  expect(site.reports()).toEqual(['pressed']);
});

test('a dropped socket gives one message; the next call reconnects and closes the tabs that were left', async () => {
  const relay = await browser.relay();
  const server = await serverWith({ JEVMCP_CDP_URL: relay.socketUrl });
  await server.open(site.page(`<button onclick="report('sent'); fetch('/slow?ms=50000')">Press</button>`));
  const clicking = server.call('browser_act', { ops: [PRESS] });
  await expect.poll(site.reports, PATIENTLY).toEqual(['sent']);
  relay.drop();
  expect((await clicking).codes).toEqual(['browser_unavailable']);

  const url = site.page(BUTTON);
  expect((await server.open(url)).warnings).toContain('earlier tabs and refs are gone');
  await expect.poll(browser.tabs, PATIENTLY).toMatchObject([{ url }]);
  expect(site.reports()).toEqual(['sent']);
});

test('browser_sessions discovers and connects, and falls back when that fails', async () => {
  const server = await serverWith({ JEVMCP_MODE: 'launch' });
  const sessions = (input = {}) => server.call('browser_sessions', input);
  const [url, dead] = [site.page(BUTTON), await deadPort()];
  expect((await sessions({ action: 'discover', ports: [dead] })).text).toContain('no browser found');
  expect((await sessions({ action: 'discover', ports: [dead, browser.port] })).lines[1]).toContain(browser.url);

  expect((await sessions({ action: 'connect', browser_url: browser.url })).text).toContain('browser: attached to');
  await server.open(url);
  const refused = await sessions({ action: 'connect', browser_url: `127.0.0.1:${dead}` });
  expect([refused.isError, refused.text]).toEqual([true, expect.stringContaining('Nothing changed')]);
  await server.act(PRESS);
  const leaving = await server.call('browser_goal', { steps: [`go to ${site.at('elsewhere.test')}`] });
  expect(leaving.status).toMatch(/^needs_confirmation/);

  expect((await sessions({ action: 'connect' })).text).toBe(
    'no sessions\nbrowser: none in use; the next page launches one',
  );
  await expect.poll(browser.tabs, PATIENTLY).toEqual([]);

  let admissions = 1;
  const relay = await browser.relay({ admit: () => admissions-- > 0 });
  await sessions({ action: 'connect', browser_url: relay.socketUrl });
  relay.drop();
  await expect.poll(async () => (await sessions()).text, PATIENTLY).toContain('the connection was lost');
  expect((await server.call('browser_open', { url })).text).toContain('until then calls use the default browser');
  await server.open(url);
  expect((await sessions()).text).toContain('browser: launched');
});
