// The checks no_errors and request_sent, and how errors are told.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';
import { connectOutsider, PATIENTLY, profileOf } from '../support/servers.js';

const { site, product, call, open, act, check, goal } = await useProduct();
afterEach(() => call('browser_close'));

const NO_ERRORS = { type: 'no_errors' };
const sent = (pattern: string, fields = {}) => ({ type: 'request_sent', pattern, ...fields });
const script = (path: string, code: string) =>
  site.route(path, (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end(code));
const reported = (value: string) => expect.poll(site.reports, PATIENTLY).toContain(value);
const failure = (words: string) =>
  expect.poll(async () => (await check(NO_ERRORS)).text, PATIENTLY).toMatch(new RegExp(`^FAIL.*${words}`, 's'));
site.route('/api/save', (_, response) => response.writeHead(201).end('{}'));

const closed = createServer().listen(0, '127.0.0.1');
await once(closed, 'listening');
const nowhere = `127.0.0.1:${closed.address().port}`;
await once(closed.close(), 'close');

const inFrame = (html: string) => `<iframe src="${site.page(html, { origin: site.other })}"></iframe>`;
const inWorker = (name: string, code: string) =>
  `<script>self.kept = new Worker('${script(`/${name}.js`, code)}')</script>`;

test.each([
  ['a throw as the page loads', '<script>null.early</script>', 'early'],
  ['a rejection', '<script>Promise.reject({ code: "lost" })</script>', 'lost'],
  ['a logged error that was cleared', '<script>console.error("logged"); console.clear()</script>', 'logged'],
  ['a missing picture', '<img src=/missing.png>', '404 GET \\S+missing'],
  ['a socket that finds no server', `<script>self.kept = new WebSocket('ws://${nowhere}')</script>`, 'ws://'],
  ['a throw in another site’s frame', inFrame('<script>null.framed</script>'), 'framed'],
  ['a worker’s rejection', inWorker('rejects', 'Promise.reject(new Error("worked"))'), 'worked'],
  [
    'a rejection in a worker’s worker',
    inWorker('nests', `self.kept = new Worker('${script('/inner.js', 'Promise.reject(new Error("nested"))')}')`),
    'nested',
  ],
  ['a worker’s failed request', inWorker('asks', 'fetch("/missing").catch(() => {})'), '404 GET'],
  [
    'an error under much chatter',
    '<script>console.error("first"); for (let n = 0; n < 900; n++) console.log(n)</script>',
    'first',
  ],
])('no_errors fails on %s', async (_, html, words) => {
  await open(html);
  await failure(words);
});

test('no_errors does not pass while a socket’s handshake is unanswered', async () => {
  const silent = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
  onTestFinished(() => void silent.close());
  await once(silent, 'listening');
  await open(`<script>self.kept = new WebSocket('ws://127.0.0.1:${silent.address().port}/live')</script>`);
  expect((await check(NO_ERRORS)).text).toMatch(/^FAIL.*cannot tell: .*unanswered GET ws:\S+\/live/s);
});

test('a status in pattern ignores neither a port nor a longer number', async () => {
  await open(`<script>console.error('Request failed with status 500.'); console.error('lost order 15007')</script>`);
  const { text } = await check({ ...NO_ERRORS, pattern: `500|${new URL(site.url).port.slice(0, 3)}` });
  expect(text).toMatch(/^FAIL.*lost order/s);
  expect(text).not.toContain('Request failed');
});

test('a check goes by the page, and in a run by all the run’s pages', async () => {
  const next = site.page('<p>Sound');
  await open(`<script>console.error('old news')</script><button>Idle</button>
    <button onclick="console.error('parting'); fetch('/api/save', { method: 'POST' }).then(() => location = '${next}')">Save</button>`);
  expect((await check({ ...NO_ERRORS, pattern: 'other|OLD*news' })).text).toContain(
    'ok no_errors: none since the page began; 1 ignored',
  );
  expect((await goal({ steps: ['click Idle'], verify: [NO_ERRORS] })).text).toContain(
    'none since the run began; the page had 1 error before',
  );
  const verify = [NO_ERRORS, sent('/api/save', { method: 'post', status: 201 }), sent('/api/save', { method: 'PUT' })];
  const { text } = await goal({ steps: ['click Save'], verify });
  expect(text).toMatch(
    /X no_errors: error "parting".*\n {2}ok request_sent: 201 POST.*\n {2}X request_sent: .*there were: 201 POST/,
  );
  expect((await check(NO_ERRORS, sent('/api/save'))).text).toMatch(
    /ok no_errors.*\n {2}X request_sent: .*though one did before/,
  );
});

test('what the page before a run’s url does is not the run’s', async () => {
  let load = () => {};
  site.route('/next', (_, response) => {
    load = () => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>Next');
  });
  await open(`<script>onSignal(() => {
    console.error('old'); fetch('/api/save').then(() => report('saved')) })</script>`);
  const running = goal({ url: `${site.url}/next`, verify: [NO_ERRORS, sent('/next'), sent('/api/save')] });
  await expect.poll(() => site.requests('/next'), PATIENTLY).toHaveLength(1);
  await site.signal();
  await reported('saved');
  load();
  expect((await running).text).toMatch(/ok no_errors.*\n {2}ok request_sent.*\n {2}X request_sent/);
});

test('a worker that is still starting is waited for, and its error is mapped and told once', async () => {
  const map = { version: 3, sources: ['sum.ts'], names: [], mappings: 'AAyCA' };
  const code = `onmessage = () => { throw new Error('no sum') }\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`;
  const worker = script('/imports.js', `import '/slowly.js'`);
  site.route('/slowly.js', (_, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end(code), 500),
  );
  site.route('/starts.js', (_, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end(`import '${worker}'`), 500),
  );
  const url = site.page(
    `<button onclick="(self.kept = new Worker('/starts.js', { type: 'module' })).postMessage(1)">Sum</button>`,
  );
  const { text } = await goal({ url, steps: ['click Sum'], verify: [NO_ERRORS] });
  expect(text).toMatch(/X no_errors: uncaught error "Error: no sum" at [^;\n]+$/m);
  await failure('sum.ts:42');
});

test('a goal that only checks goes by the page', async () => {
  await open('<script>null.early</script>');
  expect((await goal({ verify: [NO_ERRORS] })).field('verified')).toBe('FAIL');
});

test('a run hears of a popup that has closed', async () => {
  const popup = site.page('<script>console.error("in popup")</script><button onclick="window.close()">Finish</button>');
  const url = site.page(`<button onclick="window.open('${popup}')">Open</button>`);
  expect((await goal({ url, steps: ['click Open', 'click Finish'], verify: [NO_ERRORS] })).text).toContain(
    'X no_errors: error "in popup"',
  );
});

test.each([
  ['shared', (url: string) => `self.kept = new SharedWorker('${url}')`],
  ['service', (url: string) => `navigator.serviceWorker.register('${url}')`],
])('a %s worker is watched in a run, and otherwise leaves the check in doubt', async (name, start) => {
  const worker = script(`/${name}/worker.js`, `fetch('/missing').then(() => fetch('/report?value=ran'))`);
  const url = site.page(`<script>${start(worker)}; onSignal(() => document.body.append('Ran'))</script>`);
  await open(url, { isolated: true });
  await reported('ran');
  expect((await check(NO_ERRORS)).text).toContain('X no_errors: cannot tell: the page has a shared or service worker');
  await call('browser_close');
  site.reset();
  const running = goal({ url, isolated: true, steps: ['wait for Ran'], verify: [NO_ERRORS] });
  await reported('ran');
  await site.signal();
  expect((await running).text).toContain('X no_errors: failed request 404 GET');
});

test('a check that may lack entries cannot tell', async () => {
  await open('<script>console.error("real"); for (let n = 0; n < 300; n++) console.error("noise", n)</script>');
  expect((await check({ ...NO_ERRORS, pattern: 'noise' })).text).toContain(
    'cannot tell: there were more errors than are kept',
  );

  const outsider = await connectOutsider(profileOf(product.stateDir));
  const { id, close } = await outsider.openTab(site.page('<p>Loaded unseen'));
  await call('browser_open', { target_id: id });
  expect((await check(NO_ERRORS)).text).toContain('cannot tell: the page was not watched from its start');
  await act({ op: 'reload' });
  expect((await check(NO_ERRORS)).text).toMatch(/^PASS/);
  await close();
});

test('an unanswered request is waited for, and one that found no server was not sent', async () => {
  let answer = () => {};
  site.route('/api/late', (_, response) => {
    answer = () => response.writeHead(500).end();
  });
  await open(
    `<script>onSignal(() => { fetch('http://${nowhere}/api/lost').catch(() => report('lost')); fetch('/api/late') })</script>`,
  );
  await site.signal();
  await reported('lost');
  await expect.poll(() => site.requests('/api/late'), PATIENTLY).toHaveLength(1);
  const checking = check({ ...NO_ERRORS, pattern: 'lost' }, sent('/api/lost'));
  await call('browser_sessions');
  answer();
  expect((await checking).text).toMatch(/X no_errors: .*api\/late.*\n {2}X request_sent: .*ERR_CONNECTION_REFUSED/);
});

test('objects are printed in depth, with no getter run and no secret shown', async () => {
  await open(`<script>const order = { id: 7, lines: [{ sku: 'A', price: { cents: 5 } }], tags: new Map([['k', [1]]]),
    user: { password: 'hunter22', get spy() { report('ran') } } }; console.log('order', order); order.id = 8;
    const loop = {}; loop.self = loop; console.log(loop, new URLSearchParams('a=1'));
    console.error(Object.assign(new Error('outer', { cause: new TypeError('inner') }), { status: 502 }))</script>`);
  const { text } = await act({ op: 'inspect', what: 'console' });
  expect(text).toContain(
    String.raw`order {id: 7, lines: [{sku: \"A\", price: {cents: 5}}], tags: Map(1) [{key: \"k\", value: [1]}]`,
  );
  expect(text).toContain('{self: {self: {self: {self: {self: {…}}}}}}');
  expect(text).toContain('URLSearchParams {…}');
  expect(text).toContain('Error: outer {status: 502, cause: TypeError: inner}');
  expect(text).not.toContain('hunter22');
  expect(site.reports()).toEqual([]);
});

test('a module that webpack evaluates is mapped too', async () => {
  const map = { version: 3, sources: ['webpack://shop/./src/cart.ts'], names: [], mappings: 'AAyCA' };
  const code = `self.total = () => { throw new Error('no cart') }\n//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}\n//# sourceURL=webpack-internal:///(app)/./src/cart.ts`;
  await open(`<script>eval(${JSON.stringify(code)})</script><button onclick="total()">Sum</button>`);
  expect((await act(click('Sum'))).field('problems')).toBe('uncaught error "Error: no cart" at cart.ts:42');
});

test('the overlays of webpack and Next.js are named, and the menu of Next.js is not', async () => {
  const next = (inside: string) => `<nextjs-portal><template shadowrootmode=open>${inside}</template></nextjs-portal>`;
  const webpack = `<iframe id=webpack-dev-server-client-overlay></iframe>
    <script>frames[0].document.body.innerHTML = '<div>Compiled with problems: <b>no such module</b></div>'</script>`;
  expect((await open(webpack)).warnings).toContain('! webpack error overlay: "Compiled with problems: no such module"');
  expect((await open(next('<div data-nextjs-dialog>Build Error</div>'))).warnings).toContain(
    '! Next.js error overlay: "Build Error"',
  );
  expect((await open(next('<button>Open Next.js Dev Tools</button>'))).warnings).toBe('');
});
