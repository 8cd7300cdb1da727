import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site } = await useProduct();

const REFUSED = 'failed: not_applied';
const steps = ['set Town to Leeds', 'click Send'];

let routes = 0;
/** Script that sends a write and waits for its JSON answer. `body` is an expression. */
function send(status, { answer = {}, body = 'town.value', method = 'POST', path = `/write${++routes}` } = {}) {
  site.route(path, (_, response) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(answer)),
  );
  return `await fetch('${path}', { method: '${method}', body: ${body} });`;
}
const form = (script) =>
  `<form><label>Town <input id="town"></label><button id="go">Send</button></form><div id="out"></div>
  <script>document.forms[0].onsubmit = async (event) => { event.preventDefault(); ${script} };</script>`;
const toast = (html, next = '') => `out.innerHTML = '${html}'; setTimeout(() => { out.innerHTML = '${next}' }, 500);`;
const status = (text) => `<p role="status">${text}</p>`;
const ERROR = '<p class="error">Town is taken</p>';
const EVENT = `'{"event":"x"}'`;

describe('without checks', () => {
  test.each([
    ['telemetry fails beside the save', () => send(200) + send(500, { body: EVENT })],
    ['PUT 404, then POST', () => send(404, { method: 'PUT', path: '/towns/1' }) + send(201, { path: '/towns' })],
    ['an answer with data and errors', () => send(200, { answer: { data: { id: 1 }, errors: [{ message: 'x' }] } })],
    ['a nested false', () => send(200, { answer: { ok: true, check: { ok: false } } })],
    ['a throw after the write', () => `${send(200)} null.track()`],
    ['a throw after the result', () => `out.append('Leeds'); null.track()`],
    ['a brief error, then thanks', () => send(200) + toast(ERROR, 'Saved')],
  ])('done: %s', async (_, script) => {
    expect((await goal({ url: form(script()), steps })).status).toBe('done');
  });

  test.each([
    ['the save fails beside telemetry', () => send(500) + send(200, { body: EVENT }), /500/],
    ['the save fails, and a log takes its values', () => send(404, { method: 'PUT' }) + send(200), /404/],
    ['a command after the save fails', () => send(200) + send(500, { body: 'null' }), /500/],
    [
      'a write about the new record fails',
      () => send(200, { answer: { id: 71 } }) + send(500, { body: `'{"order":71}'` }),
      /500/,
    ],
    ['success: false', () => send(200, { answer: { success: false } }), /200 with "success": false/],
    ['GraphQL errors', () => send(200, { answer: { data: null, errors: [{ message: 'No' }] } }), /no data/],
    ['a throw before the write', () => `go.disabled = true; null.track(); ${send(200)}`, /threw.*TypeError/],
    ['a brief error', () => send(200) + toast(ERROR), /Town is taken/],
  ])('not done: %s', async (_, script, why) => {
    const reply = await goal({ url: form(script()), steps });
    expect([reply.status, reply.field('why')]).toEqual([REFUSED, expect.stringMatching(why)]);
  });
});

describe('a proof', () => {
  test.each([
    ['expect', { steps, expect: 'Town saved' }],
    ['wait for', { steps: [...steps, 'wait for Town saved'] }],
  ])('%s takes a toast that has gone, but not in a later run', async (_, run) => {
    const reply = await goal({ url: form(send(200) + toast(status('Town saved'))), ...run });
    expect([reply.status, reply.text]).toEqual(['done', expect.stringContaining('shown briefly: "Town saved"')]);
    expect((await goal({ steps: ['wait for Town saved up to 100 ms'] })).status).not.toBe('done');
  });

  test.each([
    ['progress', () => toast(status('Uploading town 1 of 2')), 'town 1'],
    ['a toast over a failed write', () => send(500) + toast(status('Saved')), 'Saved'],
    ['a toast that is taken back', () => toast(status('Saved'), 'Not saved'), 'Saved'],
  ])('%s is none', async (_, script, words) => {
    const reply = await goal({ url: form(script()), steps: [...steps, `wait for "${words}" up to 100 ms`] });
    expect(reply.field('why')).toMatch(/has not appeared/);
  });

  test('negated words pass only a plain text_contains', async () => {
    const run = { url: form(`out.append('Not saved')`), steps, timeout_ms: 3000 };
    const reply = await goal({ ...run, expect: 'Saved' });
    expect([reply.status, reply.text]).toEqual([
      expect.stringMatching(/^unconfirmed/),
      expect.stringContaining('after a negation'),
    ]);
    expect((await goal({ ...run, verify: [{ type: 'text_contains', text: 'Saved' }] })).status).toBe('done');
  });
});
