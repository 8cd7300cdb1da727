// A person's own browser differs from one that we launch: it preloads pages, and it has tabs that are not ours.
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { startProduct } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { useOwnBrowser } from '../support/own-browser.js';
import { PATIENT, useDeniedServer, waysOut } from './ways-out.js';

// The browser preloads only from addresses that it trusts, as it does loopback.
const denied = await useDeniedServer('127.0.0.1');
const own = await useOwnBrowser();
const { site, open, act, attempt, call, goal } = await useProduct({ env: { JEVMCP_CDP_URL: own.url } });
const { unasked, pressed } = waysOut(site, denied.url);
const allow_domains = [`127.0.0.1:${site.port}`, 'localhost'];
const { root } = own.connection;

/** Opens a tab as the person would, and gives a way to run scripts in it. */
async function personsTab(url: string) {
  const { targetId } = await root.send('Target.createTarget', { url: 'about:blank', newWindow: true });
  onTestFinished(() => root.post('Target.closeTarget', { targetId }));
  const cdp = own.connection.session((await root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId);
  await cdp.send('Page.enable');
  await Promise.all([
    new Promise((resolve) => cdp.on('Page.loadEventFired', resolve)),
    cdp.send('Page.navigate', { url }),
  ]);
  const run = async (expression: string) =>
    (await cdp.send('Runtime.evaluate', { expression, awaitPromise: true, userGesture: true })).result.value;
  return { targetId, run };
}

it('has a browser that preloads', async () => {
  const { run } = await personsTab('chrome://settings');
  await run(`chrome.settingsPrivate.setPref('net.network_prediction_options', 0)`);
  expect(await run(`chrome.settingsPrivate.getPref('net.network_prediction_options').then(({ value }) => value)`)).toBe(
    0,
  );
});

describe('with no list', () => {
  it('every way out does reach the server', async () => {
    await open(unasked.url);
    const missing = (ways: string[]) => ways.filter((way) => !denied.log.includes(`/${way}`));
    await expect.poll(() => missing(unasked.all), PATIENT).toEqual([]);
    for (const { op } of pressed.ops) await act({ op: 'nav', url: pressed.url }, op);
    await expect.poll(() => missing(pressed.ops.map(({ way }) => way)), PATIENT).toEqual([]);
    await call('browser_close');
  }, 180_000);

  it('nothing but our own documents is held', async () => {
    const relay = await own.relay();
    const product = await startProduct({ env: { JEVMCP_CDP_URL: relay.socketUrl } });
    onTestFinished(product.close);
    await product.call('browser_open', {
      url: site.page('<img src="/a"><img src="/b"><script>new Worker("/page.js")</script>'),
    });
    const sent = (pattern: RegExp) => relay.commands.filter(({ method }) => pattern.test(method));
    expect(sent(/^Fetch\./).map(({ method }) => method)).toEqual(['Fetch.enable', 'Fetch.continueRequest']);
    expect(sent(/setAutoAttach|ByRule|BypassServiceWorker/)).toHaveLength(1);
  });
});

describe('with a list', () => {
  beforeAll(() => call('browser_close'));

  it('no way out does', async () => {
    await open(unasked.url, { allow_domains });
    await unasked.answered();
    await open(pressed.url);
    for (const { way, op } of pressed.ops) expect((await attempt(op)).codes, way).toEqual(['blocked_by_policy']);
    expect(denied.log).toEqual([]);
  }, 180_000);

  it('the person’s tabs, popups and workers go where they like', async () => {
    await open(pressed.url, { allow_domains });
    const theirs = waysOut(site, denied.url).unasked;
    const { run } = await personsTab(theirs.url.replace(site.url, site.sibling));
    const wanted = ['/fetch', '/socket', '/frame', '/rules-prefetch'];
    await expect.poll(() => denied.log, PATIENT).toEqual(expect.arrayContaining(wanted));
    // The popup comes last, since it hides its opener, and the browser prefetches nothing for a hidden page.
    await run(`void open('${denied.url}/their-popup')`);
    await expect.poll(() => denied.log, PATIENT).toContain('/their-popup');
    expect((await call('browser_tabs')).text).not.toMatch(/their-popup|blocked/);
  });

  it('a page that the refused host’s service worker would answer for is stopped too', async () => {
    const source = `onfetch = (event) => event.respondWith(fetch('/report?value=fetched')); oninstall = () => skipWaiting();`;
    site.route('/answering.js', (_, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(source),
    );
    const { run } = await personsTab(site.page('', { origin: site.sibling }));
    await run(`navigator.serviceWorker.register('/answering.js').then(() => navigator.serviceWorker.ready)`);
    const to = `${site.sibling}/inbox`;
    await open(
      `<button onclick="location = '${to}'">Here</button><button onclick="window.open('${to}')">Popup</button>`,
      { allow_domains },
    );
    for (const target of ['Here', 'Popup'])
      expect((await attempt({ op: 'click', target })).codes).toEqual(['blocked_by_policy']);
    expect(site.reports()).not.toContain('fetched');
    await run(`navigator.serviceWorker.getRegistration().then((registration) => registration.unregister())`);
    await call('browser_close');
  });

  it('it holds for an adopted tab whose workers are already running, until the tab is let go', async () => {
    const source = `const ask = ({ data }) => fetch(data, { mode: 'no-cors' }).finally(() => fetch('/report?value=' + data));
      onmessage = ask;`;
    site.route('/asking.js', (_, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript' }).end(source),
    );
    const { targetId, run } = await personsTab(
      site.page(`<button onclick="ask()">Ask</button><script>
        const workers = { dedicated: new Worker('/asking.js') };
        const ready = navigator.serviceWorker.register('/asking.js', { scope: '/page-' }).then(() => navigator.serviceWorker.ready);
        const ask = async (to = '${denied.url}') => {
          workers.service = (await ready).active;
          for (const name in workers) workers[name].postMessage(to + '/' + name);
        };
      </script>`),
    );
    const answers = (count: number) => expect.poll(() => site.reports().length, PATIENT).toBe(count);
    await run(`ask('${site.url}')`);
    await answers(2);
    await call('browser_open', { target_id: targetId, allow_domains });
    await act({ op: 'click', target: 'Ask' });
    await answers(4);
    expect(denied.log).toEqual([]);
    await call('browser_close');
    await run('ask()');
    await answers(6);
    expect(denied.log.sort()).toEqual(['/dedicated', '/service']);
    await run('ready.then((registration) => registration.unregister())');
  });
});

it('the domain lock holds a popup’s first request until there is consent', async () => {
  const away = site.page('<h1>Elsewhere</h1>', { origin: site.at('away.test'), path: '/away' });
  const url = site.page(`<button onclick="window.open('${away}')">Go on</button>`, { origin: site.at('shop.test') });
  const paused = await goal({ url, steps: ['click Go on'], expect: 'Elsewhere', session: 'locked' });
  expect(paused.status).toBe('needs_confirmation');
  expect(site.requests('/away')).toEqual([]);
  expect((await goal({ resume: paused.field('resume'), confirm: true })).status).toBe('done');
  expect(site.requests('/away')).toHaveLength(1);
});
