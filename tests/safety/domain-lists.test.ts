import { describe, expect, it } from 'vitest';
import { useProduct } from '../support/harness.js';
import { PATIENT, useDeniedServer, waysOut } from './ways-out.js';

const denied = await useDeniedServer();
const { site, open, act, attempt, call, goal } = await useProduct({
  env: {
    JEVMCP_ALLOW_DOMAINS: '127.0.0.1, localhost, shop.test, cdn.test, denied.test',
    // One entry that the browser could not read would void its rules for sockets, so there is one of each kind.
    JEVMCP_DENY_DOMAINS: 'denied.test, [::1], under_score.test:443, bücher.test:80',
  },
});
const { unasked, pressed } = waysOut(site, denied.url);
const tabLines = async () => (await call('browser_tabs')).lines.filter((line) => line.startsWith('['));
const hostsOf = (path: string) => site.requests(path).map(({ host }) => host);

/** A page whose button opens a socket to each address, and reports which of them opened. */
const sockets = (...urls: string[]) => `<button onclick="connect()">Connect</button><script>
  const opens = (url) => new Promise((resolve) => Object.assign(new WebSocket(url), { onopen: () => resolve(true), onerror: () => resolve(false) }));
  const connect = async () => report(await Promise.all(${JSON.stringify(urls.map((url) => url.replace('http', 'ws')))}.map(opens)));
</script>`;

describe('a denied host', () => {
  it('gets nothing from a page, its frames or its workers', async () => {
    const reply = await open(unasked.url);
    await unasked.answered();
    expect(denied.log).toEqual([]);
    expect(reply.warnings.match(/denied\.test:\d+ is on JEVMCP_DENY_DOMAINS/g)).toHaveLength(1);
  });

  it('gets nothing from links, forms, scripts, redirects or popups, and each press says so', async () => {
    await open(pressed.url);
    const codes = {};
    for (const { way, op } of pressed.ops) codes[way] = (await attempt(op)).codes.join();
    expect(denied.log).toEqual([]);
    expect(codes).toEqual(Object.fromEntries(pressed.ops.map(({ way }) => [way, 'blocked_by_policy'])));
    await expect.poll(tabLines, PATIENT).toEqual([expect.stringContaining(pressed.url)]);
  });

  it('gets nothing from a blank popup that its opener writes into', async () => {
    await open(pressed.url);
    await act({ op: 'click', target: 'blank' });
    await expect.poll(() => site.reports().sort(), PATIENT).toEqual(['blank-fetch', 'blank-socket']);
    expect(denied.log).toEqual([]);
    await call('browser_close');
  });

  it('is refused under any spelling, as are addresses that are not for the web', async () => {
    const { port } = denied;
    const urls = [
      ...[`DENIED.test.:${port}`, `a.denied.test:${port}`, `shop.test@denied.test:${port}`, `denied。test:${port}`].map(
        (host) => `http://${host}/`,
      ),
      `${site.url}/redirect?to=http://%2564enied.test.:${port}/`,
      ...['file:///', 'chrome://version', 'about:version', 'javascript:alert(1)', `view-source:${denied.url}`],
    ];
    for (const url of urls) expect((await call('browser_open', { url })).text, url).toMatch(/^blocked_by_policy/);
    expect(denied.log).toEqual([]);
  });
});

describe('an allowed host', () => {
  it('has its subresources, sockets and popups, and no other host has', async () => {
    const images = ['cdn.test', 'else.test'].map((host) => `<img src="${site.at(host)}/pixel">`).join('');
    const popup = site.page('<title>Help</title>', { origin: site.at('www.shop.test') });
    const page = `${images}<a href="${popup}" target="_blank">Help</a>${sockets(site.url, site.at('a.cdn.test'), site.at('else.test'))}`;
    expect((await open(page)).warnings).toMatch(/else\.test:\d+ is not on JEVMCP_ALLOW_DOMAINS/);
    expect((await act({ op: 'click', target: 'Connect' }, { op: 'click', target: 'Help' })).warnings).toContain(popup);
    await expect.poll(site.reports, PATIENT).toEqual(['true,true,false']);
    expect(hostsOf('/pixel')).toEqual(['cdn.test']);
  });

  it('keeps its sockets, and the others stay shut, on an emulated network', async () => {
    await open(sockets(site.url, denied.url));
    await act({ op: 'emulate', network: 'fast-4g' }, { op: 'click', target: 'Connect' });
    await expect.poll(site.reports, PATIENT).toEqual(['true,false']);
    expect(denied.log).toEqual([]);
    await call('browser_close');
  });

  it('can still ask for a password, from a frame too', async () => {
    const url = site.route('/private', ({ headers }, response) =>
      headers.authorization ? response.end('Inside') : response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
    );
    expect((await open(url)).warnings).toContain('auth dialog');
    expect((await act({ op: 'dialog', username: 'ada', password: 'open sesame' })).text).toContain('Inside');
    const ask = `location = '${site.sibling}/private'`;
    await open(`<iframe src="${site.page(`<button onclick="${ask}">Ask</button>`, { origin: site.other })}"></iframe>`);
    const answered = await act(
      { op: 'click', target: 'Ask' },
      { op: 'dialog', username: 'ada', password: 'open sesame' },
    );
    expect(answered.text).toContain('Inside');
  });
});

describe('allow_domains', () => {
  const asking = (host: string) =>
    `<button onclick="fetch('${site.at(host)}/asked', { mode: 'no-cors' }).finally(() => report('answered'))">Ask</button>`;

  it('narrows a goal, and only while it runs', async () => {
    await open(asking('cdn.test'));
    expect((await goal({ steps: ['click Ask'], allow_domains: ['127.0.0.1'] })).text).toContain(
      'is not on allow_domains',
    );
    expect(hostsOf('/asked')).toEqual([]);
    await act({ op: 'click', target: 'Ask' });
    expect(hostsOf('/asked')).toEqual(['cdn.test']);
  });

  it('narrows a session, and no other', async () => {
    await open(asking('cdn.test'), { session: 'narrow', allow_domains: ['127.0.0.1'] });
    await open(asking('shop.test'));
    for (const session of ['narrow', 'default'])
      await call('browser_act', { session, ops: [{ op: 'click', target: 'Ask' }] });
    expect(hostsOf('/asked')).toEqual(['shop.test']);
    await call('browser_close', { session: 'narrow' });
  });

  it('never widens', async () => {
    for (const url of [denied.url, site.at('else.test')]) {
      const wide = { url, allow_domains: ['denied.test', 'else.test', '*'], session: 'wide' };
      expect((await call('browser_open', wide)).text).toMatch(/^blocked_by_policy/);
      expect((await goal({ ...wide, steps: ['click On'] })).status).toBe('failed: blocked_by_policy');
    }
    expect([...denied.log, ...site.requests()]).toEqual([]);
  });
});
