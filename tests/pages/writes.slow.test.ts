// An action's writes have all gone out before the next step, and polling by POST holds nothing up.
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const { site, open, act, goal } = await useProduct({ env: { JEVMCP_SETTLE_TIMEOUT: '0.5' } });

const IDS = Array.from({ length: 6 }, (_, at) => 100_001 + at);
for (const path of ['/items', ...IDS.map((id) => `/items/${id}`)]) {
  site.route(path, (_, response, { query }) => setTimeout(() => response.end('ok'), Number(query.get('ms'))));
}
site.route('/never', () => {});

const pageWhereGo = (script: string, atStart = '') => `<button id="go">Go</button><script>
  const ids = ${JSON.stringify(IDS)};
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const post = (path, body) => fetch(path, { method: 'POST', body: JSON.stringify(body) });
  const patch = (id, ms = 0) => fetch('/items/' + id + '?ms=' + ms, { method: 'PATCH' });
  go.onclick = async () => { ${script} };
  (async () => { ${atStart} })()</script>`;
const writes = () => site.requests().filter(({ path, method }) => path.startsWith('/items') && method !== 'GET');
const goThenLeave = (url: string, input = {}) =>
  goal({ url, steps: ['click Go', `go to ${site.page('<h1>Home</h1>')}`], ...input });

describe('a run stays on the page for', () => {
  test.each([
    ['long ids, past the settle time', 'for (const id of ids) await patch(id, 150)'],
    [
      'writes that a scheduler paces',
      `const { port1, port2 } = new MessageChannel();
       const next = () => post('/items', ids.pop()).then(() => ids.length && port2.postMessage(0));
       port1.onmessage = () => setTimeout(next, 120); next()`,
    ],
    ['bodies too long to be seen', `for (const id of ids) await post('/items?ms=100', { note: 'x'.repeat(9000), id })`],
    ['writes with pauses', 'for (const id of ids) { await patch(id); await pause(200) }'],
    ['a read before each write', `for (const id of ids) { await fetch('/items/' + id + '?ms=80'); await patch(id) }`],
    [
      'an interval’s writes',
      'const timer = setInterval(() => (ids.length ? patch(ids.pop()) : clearInterval(timer)), 300)',
    ],
    [
      'XMLHttpRequests',
      `const next = () => { const x = new XMLHttpRequest(); x.open('DELETE', '/items/' + ids.pop() + '?ms=120'); x.onload = () => ids.length && next(); x.send() }; next()`,
    ],
    [
      'writes that follow a slow one',
      `await post('/items?ms=1200', 0); for (const id of ids.slice(1)) await patch(id)`,
    ],
  ])('%s', async (_, script) => {
    expect((await goThenLeave(pageWhereGo(script))).status).toMatch(/^done/);
    expect(writes()).toHaveLength(IDS.length);
  });
});

test('a run stays for the writes of a frame that got no input', async () => {
  const inner = site.page(
    pageWhereGo(
      '',
      `go.remove(); onmessage = async () => { for (const id of ids) await pause(20).then(() => post('/items?ms=60', id)) }`,
    ),
  );
  await goThenLeave(
    `<iframe src="${inner}"></iframe>${pageWhereGo(`frames[0].postMessage('', '*'); await pause(200)`)}`,
  );
  expect(writes()).toHaveLength(IDS.length);
});

test('writes that outlast the call pause the run, which says so', async () => {
  await open(pageWhereGo(`report('pressed'); for (let id = 0; ; id++) await post('/items?ms=100', { id })`));
  const { status, text } = await goal({ steps: ['click Go', 'go to /elsewhere'], timeout_ms: 1500 });
  expect(status).not.toMatch(/^done/);
  expect(text).toContain('still sending its changes');
  expect([site.reports(), site.requests('/elsewhere')]).toEqual([['pressed'], []]);
});

test('a POST that is never answered is named, and the run goes on', { timeout: 40_000 }, async () => {
  const { status, text } = await goThenLeave(pageWhereGo(`post('/never', 0)`));
  expect(status).toMatch(/^done/);
  expect(text).toMatch(/never.* has had no answer/);
});

// Any of these, if taken for writes, would fail the click when the wait for writes ends.
test.each([
  ['a heartbeat with the time', `for (;;) { await post('/items?ms=30', { at: Date.now() }); await pause(60) }`],
  ['a numbered heartbeat', `let seq = 0; setInterval(() => post('/items?ms=90', { seq: seq++ }), 60)`],
  ['GraphQL queries', `for (let n = 0; ; n++) await post('/items?ms=60', { query: '{ jobs }', variables: { n } })`],
  ['a long poll', `for (;;) await post('/items?ms=150', { channel: 'news' })`],
])('%s does not hold up the click that starts it', async (_, script) => {
  await open(pageWhereGo(`go.after('Finished'); ${script}`));
  expect((await act(click('Go'))).text).toContain('Finished');
});

test('what the page has sent since it loaded holds up no click, however it varies', async () => {
  const forever = `for (;;) await post('/items?ms=60', { token: crypto.randomUUID() })`;
  await open(pageWhereGo(`await patch(ids[0], 200); go.after('Finished')`, forever));
  expect((await act(click('Go'))).text).toContain('Finished');
});
