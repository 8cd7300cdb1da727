// On a busy machine, a new tab can do all of its work before we have attached to it. A relay makes that certain.
import { afterAll, expect, test } from 'vitest';
import { startRelay } from '../../scripts/lib/browsers.mjs';
import { startProduct } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';
import { useOwnBrowser } from '../support/own-browser.js';

const browser = await useOwnBrowser();
const relay = await startRelay(browser.socketUrl, { late: { 'Target.attachToTarget': 600 } });
const { site, open, act, goal } = await useProduct({ env: { JEVMCP_CDP_URL: relay.socketUrl } });
afterAll(relay.close);

const HTML = { 'content-type': 'text/html' };
const SIGN_IN = '<h1>Sign in</h1><label>Email <input></label><label>Password <input type=password></label>';
const FILE = '/download?name=report.csv';

test.each([
  ['a link', () => `<a href="${FILE}" target="_blank">Get</a>`],
  ['a script', () => `<button onclick="window.open('${FILE}')">Get</button>`],
  ['a page between', () => `<a href="${site.page(`<script>location = '${FILE}'</script>`)}" target="_blank">Get</a>`],
])('a download that %s begins in a new tab is reported', async (_, page) => {
  await open(page());
  expect((await act(click('Get'))).warnings).toMatch(/report.*\.csv/);
});

test('a goal goes on in a new tab that has already loaded', async () => {
  const next = site.page(`<button onclick="this.after('Accepted')">Accept</button>`);
  const url = site.page(`<a href="${next}" target="_blank">Terms</a>`);
  const reply = await goal({ url, steps: ['click Terms', 'click Accept'], expect: 'Accepted' });
  expect(reply.text).toContain('status: done');
});

test.each([
  ['an error page', (response) => response.writeHead(500, HTML).end('Sorry'), /^failed.*error page.*500/s],
  ['an error with no body', (response) => response.writeHead(503, HTML).end(), /^failed.*error page/s],
  ['a dropped connection', (response) => response.socket.destroy(), /^failed.*error page/s],
  [
    'a sign-in page',
    (response) => response.writeHead(302, { location: site.page(SIGN_IN) }).end(),
    /^blocked: sign_in/,
  ],
  ['a receipt', (response) => response.writeHead(200, HTML).end('Receipt'), /^done/],
])('a form that is sent into a new tab is judged by its answer: %s', async (name, answer, ending) => {
  const action = site.route(`/${name.replaceAll(' ', '-')}`, (_, response) => answer(response));
  const url = `<form method="post" action="${action}" target="_blank"><label>Name <input name="n"></label><button>Save</button></form>`;
  const reply = await goal({ url, steps: ['set Name to Ada', 'click Save'] });
  expect(`${reply.status} ${reply.text}`).toMatch(ending);
});

test('a popup that has already closed leaves its outcome in the opener', async () => {
  const popup = site.page(`<script>opener.document.body.append('Linked'); close()</script>`);
  await open(`<button onclick="window.open('${popup}')">Link account</button>`);
  expect((await act(click('Link account'))).text).toContain('Linked');
});

test.each(['Target.createTarget', 'Target.attachToTarget'])(
  'a server that ends during %s leaves no tab behind',
  async (method) => {
    const before = await browser.tabs();
    const slow = await browser.relay({ late: { [method]: 300 } });
    const server = await startProduct({ env: { JEVMCP_CDP_URL: slow.socketUrl } });
    server.call('browser_open', { url: site.page('<p>Late</p>') }).catch(() => {});
    const isSent = () => slow.commands.some((command) => command.method === method);
    await expect.poll(isSent, { interval: 5, timeout: 30_000 }).toBe(true);
    await server.close();
    const isNew = ({ id }) => !before.some((tab) => tab.id === id);
    await expect.poll(async () => (await browser.tabs()).filter(isNew), { timeout: 10_000 }).toEqual([]);
  },
);
