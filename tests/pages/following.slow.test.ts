import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { afterEach, describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, type } from '../support/ops.js';

const { site, open, act, attempt, observe, check, call } = await useProduct();

const tabs = (input = {}) => call('browser_tabs', { action: 'list', ...input });
const tabLines = async () => (await tabs()).lines.filter((line) => /^\[\d+\]/.test(line));
const PATIENT = { timeout: 10_000 };

describe('navigation', () => {
  test('goes to an address, back, forward and reloads', async () => {
    const second = site.page(`<title>Two</title><button>Second</button>`);
    await open('<title>One</title><button>First</button>');
    expect((await act({ op: 'nav', url: second })).names).toEqual(['Second']);
    await act({ op: 'back' }, click('First'), { op: 'forward' }, click('Second'));
    site.reset();
    expect((await act({ op: 'reload' })).names).toEqual(['Second']);
    expect(site.requests(new URL(second).pathname)).toHaveLength(1);
    expect((await attempt({ op: 'forward' })).isError).toBe(true);
  });

  test('within a single page shows the new address and view, both ways', async () => {
    await open(`<main id="view"></main><script>
      const draw = () => (view.innerHTML = location.search ? '<button>Rename</button>' : '<a href="?settings">Settings</a>');
      view.onclick = (event) => { event.preventDefault(); history.pushState(0, '', event.target.href); fetch('/slow?ms=150').then(draw) };
      onpopstate = draw; draw()</script>`);
    const reply = await act(click('Settings'));
    expect(reply.text).toContain('?settings');
    expect(reply.names).toEqual(['Rename']);
    expect((await act({ op: 'back' })).names).toEqual(['Settings']);
  });

  test('follows a redirect, then a script’s and a refresh’s, across sites', async () => {
    const end = site.page('<button>Arrived</button>');
    const refresh = site.page(`<meta http-equiv="refresh" content="0; url=${end}">`, { origin: site.other });
    const script = site.page(`<script>location.replace('${refresh}')</script>`);
    await open(`<a href="/redirect?to=${script}">Continue</a>`);
    expect((await act(click('Continue'))).names).toEqual(['Arrived']);
  });

  test('inside a frame shows the frame’s new page', async () => {
    const next = site.page('<button>Step two</button>', { origin: site.other });
    await open(`<iframe src="${site.page(`<a href="${next}">Next</a>`)}"></iframe>`);
    expect((await act(click('Next'))).names).toEqual(['Step two']);
  });

  test('that is answered with no content leaves the page usable', async () => {
    const url = site.route('/nothing', (_, response) => response.writeHead(204).end());
    await open(`<a href="${url}">Ping</a><button onclick="report('ok')">Go</button>`);
    expect((await act(click('Ping'), click('Go'))).warnings).toBe('');
    expect(site.reports()).toEqual(['ok']);
  });

  test('to an HTTP error warns of its status and shows the page', async () => {
    const reply = await call('browser_open', { url: site.page('<h1>Back soon</h1>', { status: 503 }) });
    expect(reply.warnings).toContain('503');
    expect(reply.text).toContain('Back soon');
  });

  test('to a dead address fails with the reason, by op or by link, and the tab lives on', async () => {
    const hangsUp = createServer((socket) => socket.destroy());
    await new Promise((resolve) => hangsUp.listen(0, '127.0.0.1', resolve));
    const url = `http://127.0.0.1:${hangsUp.address().port}/`;
    const opened = await call('browser_open', { url });
    expect(opened.isError).toBe(true);
    expect(opened.text).toMatch(/navigation_failed.*ERR_/s);
    await open(`<a href="${url}">Partner</a>`);
    expect((await attempt(click('Partner'))).text).toContain('ERR_');
    expect((await act({ op: 'back' })).names).toEqual(['Partner']);
    hangsUp.close();
  });
});

describe('tabs', () => {
  afterEach(() => call('browser_close'));

  test.each([
    ['a link without an opener', (url) => `<a href="${url}" target="_blank" rel="noopener">Open</a>`],
    ['a form', (url) => `<form action="${url}" method="post" target="_blank"><button>Open</button></form>`],
    [
      'a popup after a request',
      (url) =>
        `<button onclick="fetch('/slow?ms=150').then(() => window.open('${url}', 'w', 'width=400,height=300'))">Open</button>`,
    ],
    [
      'a frame',
      (url) =>
        `<iframe src="${site.page(`<a href="${url}" target="_blank">Open</a>`, { origin: site.other })}"></iframe>`,
    ],
  ])('one opened by %s is in that click’s reply, and can be used', async (_, opener) => {
    const url = site.page(`<title>Receipt</title><button onclick="report('printed')">Print</button>`, {
      origin: site.other,
    });
    await open(opener(url));
    expect((await act(click('Open'))).warnings).toContain(url);
    await act({ op: 'tab', action: 'switch', index: 1 }, click('Print'));
    expect(site.reports()).toEqual(['printed']);
  });

  test.each([{ button: 'middle' }, { modifiers: ['Mod'] }, { modifiers: ['Shift'] }])(
    'one opened by a click with %j is in that click’s reply',
    async (how) => {
      const url = site.page('<title>Receipt</title>');
      await open(`<a href="${url}">Open</a>`);
      expect((await act(click('Open', how))).warnings).toContain(url);
    },
  );

  test('are listed, switched by printed prefix, and closed', async () => {
    const first = await open(`<title>One</title><button onclick="report('one')">Go</button>`);
    await tabs({ action: 'new', url: site.page(`<title>Two</title><button onclick="report('two')">Go</button>`) });
    const lines = await tabLines();
    expect(lines).toEqual([
      expect.stringMatching(/^\[0\] +#[0-9A-F]{8} http\S+ "One"$/),
      expect.stringMatching(/^\[1\] \* #[0-9A-F]{8} http\S+ "Two"$/),
    ]);
    expect((await attempt(click(first.ref('Go')))).codes).toEqual(['page_changed']);
    await tabs({ action: 'switch', target_id: lines[0].match(/#(\w+)/)?.[1] });
    await act(click(first.ref('Go')));
    expect(site.reports()).toEqual(['one']);
    await tabs({ action: 'close', index: 1 });
    expect(await tabLines()).toHaveLength(1);
    expect((await tabs({ action: 'switch', index: 5 })).isError).toBe(true);
  });

  test('a popup that closes itself is reported, and its opener shows the outcome', async () => {
    const popup = site.page(`<button onclick="opener.document.body.append('Linked'); window.close()">Allow</button>`);
    await open(`<button onclick="window.open('${popup}')">Link account</button>`);
    const reply = await act(click('Link account'), { op: 'tab', action: 'switch', index: 1 }, click('Allow'));
    expect(reply.warnings).toMatch(/closed/);
    expect((await observe()).text).toContain('Linked');
  });

  test('an op meant for a tab that closed unseen does not land in another', async () => {
    const popup = site.page('<button>Go</button><script>onSignal(() => setTimeout(close))</script>');
    await open(`<button onclick="window.open('${popup}')">Open</button><button onclick="report('opener')">Go</button>
      <script>onmessage = () => {}</script>`);
    await act(click('Open'), { op: 'tab', action: 'switch', index: 1 });
    await site.signal();
    await expect.poll(async () => (await call('browser_sessions')).text, PATIENT).not.toMatch(/2 tabs/);
    const reply = await attempt(click('Go'));
    expect(reply.text).toMatch(/closed/);
    expect(site.reports()).toEqual([]);
  });

  test('the tab tools work with no tab left', async () => {
    await open('<p>Only</p>');
    await tabs({ action: 'close', index: 0 });
    expect((await tabs()).isError).toBe(false);
    expect((await attempt(click('Go'))).text).toContain('no_tab');
    expect((await tabs({ action: 'new', url: site.page('<button>Fresh</button>') })).isError).toBe(false);
    expect((await observe()).names).toEqual(['Fresh']);
  });

  test('a tab behind another still draws frames', async () => {
    await open(
      `<button onclick="requestAnimationFrame(() => requestAnimationFrame(() => this.after('Drawn')))">Go</button>`,
    );
    await open('<p>Elsewhere</p>', { session: 'other' });
    expect((await act(click('Go'))).text).toContain('Drawn');
    await call('browser_close', { session: 'other' });
  });
});

describe('dialogs', () => {
  test('a prompt is announced, blocks other ops, and takes its answer', async () => {
    await open(`<button onclick="report(prompt('Name the list', 'Untitled'))">New</button>`);
    expect((await act(click('New'))).warnings).toContain('Name the list');
    expect((await attempt(click('New'))).codes).toEqual(['dialog_open']);
    expect((await call('browser_observe')).text).toContain('Name the list');
    await act({ op: 'dialog', accept: true, text: 'Groceries' });
    await act(click('New'), { op: 'dialog', accept: true }, click('New'), { op: 'dialog', accept: false });
    expect(site.reports()).toEqual(['Groceries', 'Untitled', 'null']);
  });

  test('one after another are answered in turn', async () => {
    await open(`<button onclick="alert('First'); report(confirm('Second'))">Go</button>`);
    expect((await act(click('Go'), { op: 'dialog', accept: true })).warnings).toContain('Second');
    await act({ op: 'dialog', accept: false });
    expect(site.reports()).toEqual(['false']);
  });

  test.each([
    ['on mousedown', `<button onmousedown="alert('Heads up')">Go</button>`, click('Go')],
    [
      'after a request',
      `<button onclick="fetch('/slow?ms=150').then(() => alert('Heads up'))">Go</button>`,
      click('Go'),
    ],
    ['while typing', `<input aria-label="Go" oninput="this.oninput = null; alert('Heads up')">`, type('Go', 'a')],
    ['in a frame', `<iframe srcdoc="<button onclick='alert(&quot;Heads up&quot;)'>Go</button>"></iframe>`, click('Go')],
  ])('one raised %s does not hang the call', async (_, html, op) => {
    await open(`${html}<button onclick="report('after')">After</button>`);
    expect((await attempt(op)).warnings).toContain('Heads up');
    await act({ op: 'dialog', accept: true }, click('After'));
    expect(site.reports()).toEqual(['after']);
  });

  test('one raised during load does not hang the opening', async () => {
    expect((await open(`<script>alert('Welcome')</script><button>Go</button>`)).warnings).toContain('Welcome');
    expect((await act({ op: 'dialog', accept: true })).names).toEqual(['Go']);
  });

  test('a leave-page dialog keeps the page or lets it go', async () => {
    const url = site.page('<button>Away</button>');
    await open(`<input aria-label="Draft"><script>onbeforeunload = (event) => event.preventDefault()</script>`);
    await act(click('Draft'), type('Draft', 'unsaved'));
    expect((await attempt({ op: 'nav', url })).warnings).toMatch(/dialog/);
    await act({ op: 'dialog', accept: false });
    expect((await observe()).row('Draft').value).toBe('unsaved');
    await attempt({ op: 'nav', url });
    expect((await act({ op: 'dialog', accept: true })).names).toEqual(['Away']);
  });

  test('answering when none is open is an error', async () => {
    await open('<p>Calm</p>');
    expect((await attempt({ op: 'dialog', accept: true })).isError).toBe(true);
  });

  test('HTTP authentication is announced, asked again after a wrong password, and never echoed', async () => {
    const url = site.route('/private', ({ headers }, response) => {
      if (headers.authorization === `Basic ${btoa('kim:heron-77')}`)
        response.writeHead(200, { 'content-type': 'text/html' }).end('<button>Inside</button>');
      else response.writeHead(401, { 'www-authenticate': 'Basic realm="Staff"' }).end();
    });
    expect((await call('browser_open', { url })).warnings).toMatch(/username/);
    expect((await attempt({ op: 'dialog', username: 'kim', password: 'wrong-one' })).warnings).toMatch(/username/);
    const reply = await act({ op: 'dialog', username: 'kim', password: 'heron-77' });
    expect(reply.names).toEqual(['Inside']);
    expect(reply.text).not.toContain('heron-77');
  });
});

describe('downloads', () => {
  const pathIn = (text: string) => text.match(/(?:[A-Z]:\\|(?<=[ "(])\/)[^"\n]*\.(?:csv|txt)/)?.[0] ?? '';

  test('are reported with their state and a path that holds the file, and never overwrite', async () => {
    await open(
      `<button onclick="Object.assign(document.createElement('a'), { download: 'notes.txt', href: window.URL.createObjectURL(new Blob(['take ' + ++this.value])) }).click()">Export</button>`,
    );
    const replies = [await act(click('Export')), await act(click('Export'))];
    expect(replies[0].warnings).toContain('completed');
    expect(replies.map((reply) => readFileSync(pathIn(reply.warnings), 'utf8'))).toEqual(['take 1', 'take 2']);
  });

  test.each([
    [
      'a new tab',
      async () => (await open('<a href="/download?name=März.csv" target="_blank">Get</a>')) && act(click('Get')),
    ],
    [
      'an address',
      async () => (await open('<p>Start</p>')) && act({ op: 'nav', url: `${site.url}/download?name=März.csv` }),
    ],
  ])('started by %s are reported', async (_, start) => {
    const { warnings } = await start();
    expect(warnings).toContain('März');
    expect(existsSync(pathIn(warnings))).toBe(true);
  });

  test('count as downloaded only once finished', async () => {
    let finish = () => {};
    const url = site.route('/big', (_, response) => {
      response
        .writeHead(200, { 'content-type': 'text/csv', 'content-disposition': 'attachment; filename=big.csv' })
        .write('x'.repeat(5000));
      finish = () => response.end();
    });
    await open(`<a href="${url}">Get</a>`);
    expect((await act(click('Get'))).warnings).toContain('in progress');
    const downloaded = { type: 'downloaded', pattern: 'big*.csv' };
    expect((await check(downloaded)).text).toMatch(/^FAIL/);
    finish();
    expect((await call('browser_assert', { checks: [downloaded], timeout_ms: 10_000 })).text).toMatch(/^PASS/);
  });
});
