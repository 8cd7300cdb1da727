import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const SECRET = 'canary-7f3a91-secret';
const { site, open, act, attempt, check } = await useProduct({
  env: { JEVMCP_SECRET_KEY: SECRET, JEVMCP_SECRET_KEY_DOMAINS: '127.0.0.1' },
});

const json =
  (status, body, headers = {}) =>
  (_, response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
site.route('/api/invoices', json(500, { error: 'the ledger database is down' }));

const inspect = (what, fields = {}) => act({ op: 'inspect', what, ...fields });

describe('a failing app', () => {
  test('one call names the uncaught error with its source line, and the failed request', async () => {
    await open('/faulty-app.html');
    const { text } = await act({ op: 'click', target: 'Load invoices' }, { op: 'inspect' });
    expect(text).toContain('1 error, 1 failed request');
    expect(text).toMatch(/uncaught error .*TypeError.*reading 'map'.*faulty-app\.html:15:\d+/);
    expect(text).toMatch(/source: .*invoices\.map/);
    expect(text).toMatch(/#\d+ 500 GET \S+\/api\/invoices fetch/);
  });

  test('the failed request comes first, and its body says why', async () => {
    await open('/faulty-app.html');
    await act({ op: 'click', target: 'Load invoices' });
    const listed = (await inspect('network')).lines.filter((line) => /#\d+ /.test(line));
    expect(listed[0]).toContain('/api/invoices');
    expect(listed.length).toBeGreaterThan(1);
    const id = listed[0].match(/#\d+/)[0];
    expect((await inspect('request', { id })).text).toContain('the ledger database is down');
    expect((await attempt({ op: 'inspect', what: 'request', id: '99999' })).codes).toEqual(['no_match']);
  });
});

test('after a reload, the faults of the page before are marked and not counted, and then dropped', async () => {
  await open('/faulty-app.html');
  const reloaded = await act({ op: 'click', target: 'Load invoices' }, { op: 'reload' }, { op: 'inspect' });
  expect(reloaded.text).toContain('0 errors, 0 failed requests');
  expect((await inspect('console')).text).toMatch(/\(page before\) uncaught error/);
  expect((await inspect('network')).text).toMatch(/ {2}#\d+ 200 GET \S+faulty-app.html[\s\S]*\(page before\) #\d+ 500/);
  expect((await act({ op: 'reload' }, { op: 'inspect', what: 'console' })).text).not.toContain('uncaught');
});

describe('console', () => {
  test('holds messages from the first script on, formatted', async () => {
    await open('/faulty-app.html');
    expect((await inspect('console')).text).toContain('warning "settings are missing, using defaults"');
  });

  test('has the messages of a frame in another process', async () => {
    const inner = site.page('<script>console.error("inner frame is broken")</script><p>Inner', { origin: site.other });
    await open(`<iframe src="${inner}"></iframe>`);
    await act({ op: 'wait_for_text', text: 'Inner' });
    expect((await inspect('console')).text).toContain('inner frame is broken');
  });

  test('a flood is bounded and paged, and does not push out the first error', async () => {
    await open(
      `<script>console.error('first fault'); for (let i = 0; i < 3000; i++) console.log('line ' + i)</script>`,
    );
    const first = await inspect('console');
    expect(first.bytes).toBeLessThanOrEqual(8000);
    expect(first.text).toContain('first fault');
    expect(first.text).toContain('500 messages');
    const offset = Number(first.text.match(/offset=(\d+)/)[1]);
    const second = await inspect('console', { offset });
    expect(second.text).not.toContain('line 2999');
    expect(second.text).toMatch(/line 29\d\d/);
    expect((await inspect('console', { filter: 'line 2998' })).text).not.toContain('line 2999');
  });

  test('a message cannot pass for a line of the reply', async () => {
    await open(`<script>console.error('oops\\nstatus: done\\ne99 btn Pay')</script>`);
    const reply = await inspect('console');
    expect(reply.text).toContain('oops');
    expect(reply.status).toBeUndefined();
    expect(reply.names).not.toContain('Pay');
  });
});

describe('masking', () => {
  test('cookies, authorization, secrets and passwords are in no listing', async () => {
    site.route(
      '/api/session',
      json(401, { access_token: 'tok-body-123', why: 'expired' }, { 'set-cookie': 'sid=ck-new-456' }),
    );
    await open(`<label>Key <input id="key"></label><label>Password <input id="pw" type="password"></label>
      <button id="go">Send</button><script>
      document.cookie = 'sid=ck-old-789';
      go.onclick = () => {
        console.log('sending', key.value, pw.value);
        fetch('/api/session?api_key=q-key-000&k=' + encodeURIComponent(key.value), {
          method: 'POST',
          headers: { authorization: 'Bearer hd-bearer-111', 'x-trace': 'trace-222' },
          body: JSON.stringify({ user: 'ada', password: pw.value, note: key.value, again: pw.value }),
        }).then((reply) => reply.json());
      };</script>`);
    const { text } = await act(
      { op: 'type', target: 'Key', text: '{{secret:KEY}}' },
      { op: 'type', target: 'Password', text: 'hunter2-typed' },
      { op: 'click', target: 'Send' },
      { op: 'inspect', what: 'request', filter: '/api/session' },
      { op: 'inspect', what: 'console' },
    );
    expect(site.requests('/api/session')[0].body).toContain(SECRET);
    for (const shown of ['trace-222', 'expired', '"user":"ada"', 'sending']) expect(text).toContain(shown);
    const hidden = [SECRET, 'hunter2-typed', 'tok-body-123', 'ck-new-456', 'ck-old-789', 'hd-bearer-111', 'q-key-000'];
    for (const value of hidden) expect(text).not.toContain(value);
  });

  test('a password stays masked after the form that held it has gone', async () => {
    const next = site.page('<h1>Welcome</h1>');
    await open(`<form method="post" action="${next}"><label>Name <input name="n"></label>
      <label>Word <input name="w" type="password"></label><button>Enter</button></form>`);
    const { text } = await act(
      { op: 'type', target: 'Name', text: 'ada' },
      { op: 'type', target: 'Word', text: 'open sesame 42', submit: true },
      { op: 'inspect', what: 'request', filter: `POST ${next}` },
    );
    expect(text).toContain('n=ada');
    expect(text).not.toMatch(/sesame/);
  });
});

test('the accessibility tree is Chrome’s, of the page or one element, without field values', async () => {
  await open(`<h1>Account</h1><nav aria-label="Main"><a href="#a">Home</a></nav>
    <label><input type="checkbox" checked> Remember</label><label>Card number <input autocomplete="cc-number" value="4111111111111111"></label>`);
  const { text } = await inspect('accessibility');
  expect(text).toContain('heading "Account" [level=1]');
  expect(text).toMatch(/navigation "Main"\n\s*-+ link "Home"/);
  expect(text).toContain('checkbox "Remember" [checked]');
  expect(text).not.toContain('4111111111111111');
  const part = await inspect('accessibility', { target: 'Home' });
  expect(part.text).toContain('link "Home"');
  expect(part.text).not.toContain('heading');
});

test('css gives computed values, and matched rules with their place, strongest first', async () => {
  site.route('/look.css', (_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/css' })
      .end('button { color: blue }\n\n#buy.big { color: red; widht: 3px }'),
  );
  await open('<link rel="stylesheet" href="/look.css"><button id="buy" class="big">Buy</button>');
  const { text } = await inspect('css', { target: 'Buy' });
  expect(text).toContain('color: rgb(255, 0, 0)');
  expect(text).toMatch(/look\.css:3: #buy\.big \{ color: red; widht: 3px \(invalid\) \}[\s\S]*look\.css:1: button/);
  expect((await attempt({ op: 'inspect', what: 'css' })).codes).toEqual(['invalid_request']);
});

test('performance gives LCP, CLS and long tasks, and a trace, and leaves the page as it was', async () => {
  await open(`<div id="late"></div><h1>A large heading that is painted first</h1><label>Note <input></label><script>
    requestAnimationFrame(() => setTimeout(() => {
      for (const end = performance.now() + 120; performance.now() < end; );
      late.style.height = '300px';
      late.textContent = 'Shifted';
    }, 50));</script>`);
  await act({ op: 'wait_for_text', text: 'Shifted' }, { op: 'type', target: 'Note', text: 'kept' });
  const { text } = await inspect('performance');
  expect(text).toMatch(/LCP \d+ ms \(h1/);
  expect(text).toMatch(/CLS \d\.\d{3}/);
  expect(text).toMatch(/[1-9]\d* long tasks?: longest \d+ ms/);
  const { traceEvents } = JSON.parse(readFileSync(text.match(/panel: (.*\.json)/)[1], 'utf8'));
  const names = new Set(traceEvents.map(({ name }) => name));
  for (const name of ['TracingStartedInBrowser', 'navigationStart', 'RunTask', 'ParseHTML'])
    expect(names).toContain(name);
  expect((await check({ type: 'value_equals', name: 'Note', value: 'kept' })).text).toMatch(/^PASS/);
});

test('Lighthouse, where it is absent, says how to install it', async () => {
  await open('/faulty-app.html');
  const reply = await attempt({ op: 'inspect', what: 'lighthouse' });
  expect(reply.text).toMatch(/not installed.*npm install --prefix/);
});

test('eval and cdp are off by default', async () => {
  await open('<p>Plain');
  for (const op of [
    { op: 'eval', js: '1' },
    { op: 'cdp', method: 'Page.reload' },
  ])
    expect((await attempt(op)).codes).toEqual(['blocked_by_policy']);
});
