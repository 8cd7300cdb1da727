import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';
import { scratchFolder } from '../support/scratch.js';
import { connectOutsider, PATIENTLY, profileOf, startServer } from '../support/servers.js';

const { site, call, open, observe, act, attempt, check, goal } = await useProduct();
afterEach(() => call('browser_close'));

const mock = (url: string, fields: object) => ({ op: 'mock', url, ...fields });
const script = (path: string, code: string) =>
  site.route(path, (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(code));
site.route('/api/items', (_, response) => response.end('real'));
const GET = `const get = (url, init) => fetch(url, init).then(async (r) => r.status + ' ' + await r.text(), () => 'failed');`;
const asking = (args = `'/api/items'`) =>
  `<script>${GET}</script><button onclick="get(${args}).then((text) => { out.textContent = text; report(text) })">Ask</button><p id=out>`;
const LOADING = `<p id=out></p><script>${GET} get('/api/items').then((text) => out.textContent = 'got ' + text)</script>`;
const reported = () => expect.poll(site.reports, PATIENTLY);

async function ask(): Promise<string> {
  const before = site.reports().length;
  await act(click('Ask'));
  await reported().toHaveLength(before + 1);
  return site.reports()[before];
}

test('a mock answers, aborts and is used up, and the server gets only what is left', async () => {
  await open(asking());
  await act(mock('**/api/items', { body: { n: 'é' } }), mock('/api/*', { method: 'post', status: 201 }));
  expect(await ask()).toBe('200 {"n":"é"}');
  await act(mock('**/api/items', { abort: true, times: 1 }));
  expect([await ask(), await ask()]).toEqual(['failed', '200 {"n":"é"}']);
  await act(mock('**/api/items', { status: 599, body: 'odd' }));
  expect(await ask()).toBe('599 odd');
  expect((await act({ op: 'inspect', what: 'network' })).text).toMatch(/599 GET \S+items fetch .*\(mocked\)/);
  expect(site.requests('/api/items')).toEqual([]);
  await act({ op: 'mock', reset: true });
  expect(await ask()).toBe('200 real');
});

test('a delay holds a request back once, and then the server answers it', async () => {
  await open(
    `<script>${GET}</script><button onclick="Promise.all([get('/api/items').then(report), get('/slow?text=next').then(report)])">Ask</button>`,
  );
  const { text } = await act(mock('/api/items', { delay_ms: 300 }), click('Ask'), { op: 'inspect', what: 'network' });
  await reported().toContain('200 real');
  expect(Number(/items fetch (\d+)ms/.exec(text)?.[1])).toBeGreaterThanOrEqual(290);
  expect(text).toContain('/api/items → sent on after 300ms (1 request)');
});

test('another origin’s request gets past its preflight, with cookies and headers, unless the mock says otherwise', async () => {
  const init = `{ method: 'PUT', credentials: 'include', headers: { 'x-app': '1' } }`;
  await open(
    `<button onclick="fetch('%OTHER%/api/items', ${init}).then((r) => report(r.status + r.headers.get('retry-after')), () => report('failed'))">Ask</button>`,
  );
  await act(mock('/api/items', { method: 'PUT', status: 429, headers: { 'Retry-After': 30 }, times: 1 }));
  expect(await ask()).toBe('42930');
  expect(site.requests('/api/items')).toEqual([]);
  expect(await ask()).toBe('failed');
  expect(site.requests('/api/items').map(({ method }) => method)).toEqual(['OPTIONS']);
  await act(mock('/api/items', { headers: { 'access-control-allow-origin': 'http://shop.test' } }));
  expect(await ask()).toBe('failed');
});

test.each(['before', 'after'])('frames, workers and popups that start %s the mock get it', async (when) => {
  const answer = (name: string) => `get('/api/items').then((text) => fetch('/report?value=${name} ' + text))`;
  const listening = (name: string) =>
    `${GET} const channel = new BroadcastChannel('ask'); channel.onmessage = () => ${answer(name)}; fetch('/report?value=ready');`;
  for (const name of ['dedicated', 'shared', 'service']) script(`/${when}/${name}.js`, listening(name));
  const frame = site.page(`<script>${GET} onmessage = () => ${answer('frame')}; report('ready')</script>`, {
    origin: site.other,
  });
  const popup = site.page(`<script>${listening('popup')}</script>`);
  const mocking = () => act(mock('/api/items', { body: 'fake' }));
  if (when === 'after') await mocking();
  await open(
    `<iframe src="${frame}"></iframe><a href="${popup}" target=_blank>Open</a>
    <button onclick="frames[0].postMessage('', '*'); new BroadcastChannel('ask').postMessage('')">Ask</button>
    <script>self.kept = [new Worker('/${when}/dedicated.js'), new SharedWorker('/${when}/shared.js')];
    navigator.serviceWorker.register('/${when}/service.js')</script>`,
    { isolated: true },
  );
  await act(click('Open'));
  await reported().toHaveLength(5);
  // The browser cannot hold the requests of a shared worker that is already running, and the reply says so.
  if (when === 'before') expect((await mocking()).warnings).toContain('a shared worker was already running');
  const outcome = (name: string) => `${name} 200 ${name === 'shared' && when === 'before' ? 'real' : 'fake'}`;
  site.reset();
  await act(click('Ask'));
  await reported().toHaveLength(5);
  expect(site.reports().sort()).toEqual(['dedicated', 'frame', 'popup', 'service', 'shared'].map(outcome));
});

test('a popup’s very first requests are mocked', async () => {
  const popup = site.page(`<script>${GET} get('/api/items').then(report)</script>`);
  await open(`<a href="${popup}" target=_blank>Open</a><a href="/api/items" target=_blank>Direct</a>`);
  await act(mock('/api/items', { body: 'fake' }), click('Open'), click('Direct'));
  await reported().toEqual(['200 fake']);
  expect(site.requests('/api/items')).toEqual([]);
});

test('every reply tells of the mocks, until the page that they answered is gone', async () => {
  await open(asking());
  const replies = [
    await act(mock('/api/items', { status: 500 }), mock('/api/typo', { abort: true }), click('Ask')),
    await call('browser_act', { ops: [{ op: 'wait', ms: 0 }], observe_after: false }),
    await observe(),
    await observe({ find: 'Ask' }),
    await observe({ read: 'text' }),
    await check({ type: 'text_contains', text: '500' }),
    await call('browser_tabs'),
    await goal({ expect: '500' }),
    await call('browser_tabs', { action: 'switch', index: 9 }),
  ];
  for (const { text } of replies)
    expect(text).toContain(
      '! mocks are on: /api/items → 500 (1 request); /api/typo → aborted (no request has matched)',
    );
  expect((await open(LOADING, { session: 'other' })).text).toContain('got 200 real');
  await call('browser_close', { session: 'other' });
  expect((await act({ op: 'mock', reset: true })).warnings).toBe(
    '! mocks are off, but this page was loaded with: /api/items → 500 (1 request, now off)',
  );
  expect((await act({ op: 'reload' })).text).not.toContain('mock');
});

test('a run is not done while a mock of its own has matched nothing', async () => {
  const task = { url: LOADING, expect: 'got' };
  const typo = await goal({ ...task, steps: ['mock /api/itemz with 500', 'stop mocking'] });
  expect(typo.status).toMatch(/^unconfirmed: the checks pass/);
  expect(typo.text).toContain('no request has matched: /api/itemz → 500');
  expect(typo.text).not.toContain('PASS');
  const resume = typo.field('resume');
  expect((await goal({ resume, steps: ['mock /api/items with 503', 'reload'] })).status).toBe('done');

  // The hits of the mock that it replaces are not its own.
  const idle = await goal({ steps: ['block /api/items'], expect: 'got' });
  expect(idle.status).toMatch(/^unconfirmed: the checks pass/);
  expect((await goal({ resume: idle.field('resume'), steps: ['stop mocking'] })).status).toBe('done');

  const steps = ['mock /api/items with 500', 'wait for got 500', 'stop mocking', 'reload'];
  expect((await goal({ ...task, steps, expect: 'got 200 real' })).status).toBe('done');
  expect((await goal({ steps: ['mock /api/later with 500'] })).status).toBe('done');
});

test('a stream of events is mocked', async () => {
  await open(`<button onclick="new EventSource('/events').onmessage = ({ data }) => report(data)">Ask</button>`);
  await act(mock('/events', { body: 'data: hello\n\n', times: 1 }));
  expect(await ask()).toBe('hello');
});

test('a malformed mock is refused, and nothing is mocked', async () => {
  await open(asking());
  const malformed = [
    {},
    { status: 200, abort: true },
    { status: 200.5 },
    { headers: { a: 'b\r\nc: d' } },
    { method: 'G T', status: 200 },
  ];
  for (const fields of malformed)
    expect((await attempt(mock('/api/items', fields))).codes).toEqual(['invalid_request']);
  expect((await attempt(mock('/api/items', { reset: true }))).codes).toEqual(['no_match']);
  expect(await ask()).toBe('200 real');
});

test('a mock runs no code unless scripts are allowed', async () => {
  const [code, headers] = [`report('ran')`, { 'content-type': 'text/javascript' }];
  expect((await attempt(mock('/app.js', { body: code, headers }))).codes).toEqual(['blocked_by_policy']);
  script('/elsewhere.js', code);
  const ops = [
    mock('/app.js', { body: code }),
    mock('/moved.js', { status: 302, headers: { location: '/elsewhere.js' } }),
    mock('/inner', { body: `<p>Inside</p><script>parent.${code}</script>` }),
  ];
  const url = site.page(
    '<script src=/app.js></script><script src=/moved.js></script><iframe src=/inner onload="report(`loaded`)"></iframe>',
  );
  expect((await act(...ops, { op: 'nav', url })).text).toContain('Inside');
  await reported().toEqual(['loaded']);
  const server = await startServer({ env: { JEVMCP_ALLOW_JS: '1' } });
  await server.act(...ops, { op: 'nav', url });
  await reported().toEqual(['loaded', 'ran', 'ran', 'ran', 'loaded']);
});

test('the domain lists hold for a mocked address and for where it redirects, and mocks outlast the browser', async () => {
  const server = await startServer({ env: { JEVMCP_ALLOW_DOMAINS: '127.0.0.1' } });
  const url = site.page(
    `<script>${GET} Promise.all(['%OTHER%/api/items', '/moved', '/api/items'].map((url) => get(url))).then((all) => report(all.join()))</script>`,
  );
  const moved = mock('/moved', { status: 302, headers: { location: `${site.other}/report?value=escaped` } });
  await server.act(mock('/api/items', { body: 'fake' }), moved, { op: 'nav', url });
  await reported().toEqual(['failed,failed,200 fake']);

  const outsider = await connectOutsider(profileOf(server.stateDir));
  await outsider.root.send('Browser.close').catch(() => {});
  await expect
    .poll(async () => (await server.call('browser_observe')).text, PATIENTLY)
    .toContain('browser_unavailable');
  expect((await server.open(url)).text).toContain('mocks are on');
  await reported().toEqual(['failed,failed,200 fake', 'failed,failed,200 fake']);
});

test('each group has its own mocks, beside the session’s', async () => {
  await act(mock('/api/items', { body: 'shared' }));
  const groups = [
    { steps: ['mock /api/items with 500 and one'], expect: 'got 500 one' },
    { steps: ['block /api/items'], expect: 'got failed' },
    { expect: 'got 200 shared' },
  ];
  const reply = await goal({ url: LOADING, groups });
  expect(reply.status).toBe('done');
  expect(reply.text.match(/mocks are on/g)).toHaveLength(3);
});

test('a macro keeps its mocks and its screen, and is not learned from mocks that it lacks', async () => {
  const url = site.page(
    `<meta name=viewport content="width=device-width">${LOADING}<script>document.write('at ' + innerWidth)</script>`,
  );
  const task = { url, steps: ['emulate 400x700', 'mock GET /api/items with 503 and {"a":1,"b":"x, then click y"}'] };
  const proof = { expect: 'got 503', verify: [{ type: 'text_contains', text: 'at 400' }] };
  const learned = await goal({ ...task, ...proof, macro: 'outage' });
  const saved = JSON.parse(readFileSync(/saved as (.*)$/m.exec(learned.text)?.[1] ?? '', 'utf8'));
  expect(saved.steps[1]).toMatchObject({ op: 'mock', status: 503, body: '{"a":1,"b":"x, then click y"}' });
  await call('browser_close');
  const replayed = await goal({ macro: 'outage' });
  expect([replayed.status, replayed.field('macro')]).toEqual(['done', 'replayed "outage" (2 steps)']);
  expect(replayed.text).toContain('mocks are on');

  const other = await goal({ url: asking(), steps: ['click Ask'], expect: '503', macro: 'borrowed' });
  expect(other.field('macro')).toContain('was not saved: its proof may rest on mocks');
});

test('a row whose write a mock answered is not recorded as done', async () => {
  const folder = scratchFolder({ 'people.csv': 'Name\nAda\n' });
  const server = await startServer({ cwd: folder });
  const url =
    site.page(`<form onsubmit="event.preventDefault(); fetch('/api/people', { method: 'POST', body: who.value }).then(() => out.textContent = 'Saved')">
    <label>Name <input id=who></label><button>Save</button></form><p id=out>`);
  await server.act(mock('/api/people', { status: 201 }));
  const steps = ['set Name to {{Name}}', 'click Save'];
  const reply = await server.call('browser_goal', { url, steps, expect: 'Saved', each: join(folder, 'people.csv') });
  expect(reply.field('each')).toBe('0 done, 0 failed, 1 uncertain, 0 left');
  expect(reply.text).toContain('a mock answered');
  expect(reply.text).toContain('mocks are on');
});
