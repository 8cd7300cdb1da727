import { describe, expect, onTestFinished, test } from 'vitest';
import { browserPids, tabsOf } from '../../scripts/lib/browsers.mjs';
import { useProduct } from '../support/harness.js';
import { addAccount, connectOutsider, PATIENTLY, profileOf, signInAs } from '../support/servers.js';

const { site, product, call, open, act, attempt } = await useProduct();
const profile = profileOf(product.stateDir);
const account = addAccount(site);
const BUTTON = `<button onclick="report('pressed')">Press</button>`;

function named(session: string) {
  onTestFinished(async () => void (await call('browser_close', { session })));
  return { session };
}

/** A page that is held back until the test lets it go. */
function heldPage(path: string) {
  let release: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const url = site.route(path, (_, response) =>
    released.then(() => response.writeHead(200, { 'content-type': 'text/html' }).end('<button>Arrived</button>')),
  );
  return { url, release, asked: () => expect.poll(() => site.requests(path), PATIENTLY).toHaveLength(1) };
}

describe('sessions', () => {
  test('the browser starts on first use', async () => {
    expect((await call('browser_sessions')).lines[0]).toBe('no sessions');
    await call('browser_tabs');
    await call('browser_close');
    expect(browserPids(product.stateDir)).toEqual([]);
    await open(BUTTON);
    expect((await call('browser_sessions')).text).toMatch(/^session "default": 1 tab, on http.*\nbrowser: launched /);
  });

  test('run side by side, while calls within one take turns', async () => {
    const held = heldPage('/held');
    const [slow, quick] = [named('slow'), named('quick')];
    const opening = open(held.url, slow);
    const queued = call('browser_observe', { ...slow, mode: 'full' });
    await held.asked();
    expect((await open(BUTTON, quick)).names).toEqual(['Press']);
    held.release();
    expect([(await opening).names, (await queued).names]).toEqual([['Arrived'], ['Arrived']]);
  });

  test('a call that is cancelled while it waits its turn never runs', async () => {
    await open(BUTTON);
    const held = heldPage('/held-again');
    const opening = open(held.url);
    const caller = new AbortController();
    const ops = [{ op: 'nav', url: `${site.url}/report?value=ran` }];
    const queued = call('browser_act', { ops }, { signal: caller.signal }).catch(() => 'cancelled');
    await held.asked();
    caller.abort();
    await call('browser_sessions');
    held.release();
    await opening;
    expect([await queued, (await call('browser_observe', { mode: 'full' })).names]).toEqual(['cancelled', ['Arrived']]);
    expect(site.reports()).toEqual([]);
  });

  test('an isolated one has its own cookies, which end with it', async () => {
    const [guest, plain] = [named('guest'), named('plain')];
    await open(account);
    await act(signInAs('ada'));
    expect((await open(account, plain)).text).toContain('Hello ada');
    expect((await open(account, { ...guest, isolated: true })).names).toContain('Sign in');

    await call('browser_act', { ...guest, ops: [signInAs('bob')] });
    expect((await call('browser_tabs', { ...guest, action: 'new', url: account })).text).toContain('Hello bob');
    expect((await open(account)).text).toContain('Hello ada');
    expect((await call('browser_sessions')).text).toContain('session "guest": 2 tabs, isolated');

    await call('browser_close', guest);
    expect((await open(account, { ...guest, isolated: true })).names).toContain('Sign in');
    expect((await call('browser_open', { ...plain, url: account, isolated: true })).text).toMatch(/already has tabs/);
  });

  test('target_id adopts another client’s tab, for one session, and closing only lets go of it', async () => {
    await open(BUTTON);
    const tab = await (await connectOutsider(profile)).openTab(site.page(`<title>Theirs</title>${BUTTON}`));
    const [first, second] = [named('first'), named('second')];
    const isolated = await call('browser_open', { ...second, target_id: tab.id, isolated: true });
    expect(isolated.text).toContain('an isolated one adopts none');
    await call('browser_close', second);

    const page = await call('browser_open', { ...first, target_id: `#${tab.id.slice(0, 8).toLowerCase()}` });
    await call('browser_act', { ...first, ops: [{ op: 'click', ref: page.ref('Press') }] });
    expect(site.reports()).toEqual(['pressed']);
    expect((await call('browser_open', { ...second, target_id: tab.id })).text).toContain('another session');
    expect((await call('browser_open', { ...second, target_id: 'ABCDEF12' })).text).toContain('has no tab');

    await call('browser_close', first);
    expect(await tab.evaluate('document.title')).toBe('Theirs');
    await tab.close();
  });
});

describe.skipIf(process.platform === 'win32')('recovery', () => {
  /** Its button reports, and then waits for an answer that never comes, so a fault lands in mid-action. */
  const STALLING = `<button onclick="report('sent'); fetch('/slow?ms=50000')">Send</button>`;
  const sent = () => expect.poll(site.reports, PATIENTLY).toEqual(['sent']);

  test('a tab that somebody closes is not replaced unasked, and the tab tools go on working', async () => {
    const other = site.page('<button>Other</button>');
    const url = site.page(BUTTON);
    await open(other);
    await call('browser_tabs', { action: 'new', url });
    await (await (await connectOutsider(profile)).tabAt(url)).close();
    await expect.poll(async () => (await call('browser_tabs')).text, PATIENTLY).toContain('! tab closed');

    expect((await attempt({ op: 'click', target: 'Other' })).codes).toEqual(['no_tab']);
    expect((await call('browser_tabs', { action: 'switch', index: 0 })).names).toEqual(['Other']);
  });

  test.each([
    ['opening a page', (url) => open(url)],
    ['reloading', () => act({ op: 'reload' })],
  ])('a crash in mid-action is called a crash, and %s works', async (_, recover) => {
    const url = site.page(STALLING);
    await open(url);
    const tab = await (await connectOutsider(profile)).tabAt(url);
    const clicking = attempt({ op: 'click', target: 'Send' });
    await sent();
    tab.cdp.post('Page.crash');
    expect((await clicking).codes).toEqual(['tab_crashed']);
    expect((await call('browser_observe')).text).toMatch(/^tab_crashed: /);

    expect((await recover(url)).names).toEqual(['Send']);
    expect([site.reports(), (await tabsOf(profile)).length]).toEqual([['sent'], 1]);
  });

  test('a killed browser gives one message, nothing is sent again, and old refs stay dead', async () => {
    const guest = named('guest');
    await open(account, { ...guest, isolated: true });
    const before = await open(STALLING);
    const clicking = attempt({ op: 'click', target: 'Send' }, { op: 'click', target: 'Send' });
    await sent();
    process.kill(browserPids(product.stateDir)[0], 'SIGKILL');
    expect((await clicking).codes).toEqual(['browser_unavailable']);
    expect((await call('browser_doctor')).text).toContain('the connection was lost');

    const [after] = await Promise.all([open(STALLING), open(account, guest)]);
    expect(after.warnings).toContain('the browser was restarted');
    expect((await attempt({ op: 'click', ref: before.ref('Send') })).codes).toEqual(['page_changed']);
    expect((await call('browser_sessions')).text).toContain('"guest": 1 tab, isolated');
    expect([site.reports(), browserPids(product.stateDir).length]).toEqual([['sent'], 1]);
  });

  test('shutdown_browser closes every session and the browser', async () => {
    await open(BUTTON, named('other'));
    expect((await call('browser_close', { shutdown_browser: true })).text).toContain('and the browser');
    expect([browserPids(product.stateDir), (await call('browser_sessions')).lines[0]]).toEqual([[], 'no sessions']);
  });
});
