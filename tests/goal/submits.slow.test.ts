import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, call, site } = await useProduct();

const REFUSED = 'failed: not_applied';
const steps = ['set Town to Leeds', 'click Send'];
const FIELDS = '<label>Town <input id="town" name="town" required></label><div id="out"></div><button>Send</button>';

let routes = 0;
/** A path that gives these statuses in turn, and then the last again. */
function answering(statuses, body = '') {
  const path = `/write${++routes}`;
  site.route(path, (_, response) => {
    const status = statuses.length > 1 ? statuses.shift() : statuses[0];
    if (status) response.writeHead(status, { 'content-type': 'text/html' }).end(body);
    else response.socket.destroy();
  });
  return path;
}
const post = (...statuses) => `fetch('${answering(statuses)}', { method: 'POST' })`;
const form = (script, more = '') =>
  `<form>${more}${FIELDS}</form><script>const show = (html) => { out.innerHTML = html; };
  document.forms[0].onsubmit = async (event) => { event.preventDefault(); ${script} };</script>`;
const saying = (html) => form(`await ${post(200)}; show('${html}')`);
const inDialog = (html) => form(`await ${post(200)}; show('<dialog>${html}</dialog>'); out.firstChild.showModal()`);
const loading = (status, body, more = '') =>
  `<form method="post" action="${answering([status], body)}">${more}${FIELDS}</form>`;
const LEGEND = '<p class="error" style="color: red">Fields marked * are required</p>';

describe('without checks, a refused submit is not done', () => {
  test.each([
    ['a write answered 500 under a thank-you', () => form(`show('Thank you'); ${post(500)}`), /500/],
    ['a dropped connection', () => form(`${post(0)}.catch(() => {})`), /ERR_/],
    ['an error page with no body', () => loading(503, ''), /error page.*503/],
    ['a marked message with a 200', () => saying('<p class="form-error">Pick another town</p>'), /Pick another/],
    ['a red message', () => saying('<p style="color: oklch(0.58 0.22 27)">Ort ist unbekannt</p>'), /unbekannt/],
    ['an alert region', () => saying('<p role="alert">It could not be saved</p>'), /could not be saved/],
    [
      'a plain message box',
      () => inDialog('<p>The town could not be saved.</p><button>OK</button><input hidden>'),
      /could not/,
    ],
    [
      'a message box that offers another try',
      () => saying('<div role="dialog"><p>Something went wrong</p><button>Try again</button><button>×</button></div>'),
      /went wrong/,
    ],
    ...['This town already exists.', 'You do not have permission to edit.', 'Your changes were discarded.'].map(
      (words) => [words, () => inDialog(`<h2>Notice</h2><p>${words}</p><button>OK</button>`), new RegExp(words)],
    ),
    ['a field newly invalid', () => form(`town.ariaInvalid = true`), /"Town" is invalid/],
    ['native validation', () => form('', '<label>Street <input required></label>'), /"Street" is invalid/],
    ['a hidden required field', () => form('', '<input name="token" required hidden>'), /"token" is invalid/],
    [
      'the form comes back',
      () => loading(200, `<form><ul class="errorlist"><li>No such town</ul>${FIELDS}</form>`),
      /No such/,
    ],
    [
      'a list of errors above the form',
      () => loading(200, `<div class="alert-danger"><ul><li>Ort ist unbekannt</ul></div><form>${FIELDS}</form>`),
      /unbekannt/,
    ],
    [
      'a red line above the form',
      () => loading(200, `<p style="color: red">Pick another town</p><form>${FIELDS}</form>`),
      /Pick another/,
    ],
    ['an alert about a lock', () => form(`alert('It is locked by Maria')`), /locked by/],
    ['a script’s alert', () => form(`alert('Town is invalid')`), /Town is invalid/],
    [
      'a form in a frame',
      () => `<iframe src="${site.page(saying('<p class="error">No such town</p>'))}"></iframe>`,
      /No such/,
    ],
    [
      'an app that crashes',
      () => form(`document.body.replaceChildren(); throw new Error('no route')`),
      /crashed.*no route/,
    ],
  ])('%s', async (_, page, why) => {
    const reply = await goal({ url: page(), steps });
    expect([reply.status, reply.field('why')]).toEqual([expect.stringMatching(/^failed/), expect.stringMatching(why)]);
  });

  test('a plain button whose write gets a complaint', async () => {
    const url = `<button onclick="${post(200)}.then(() => { out.textContent = 'Quota exceeded' })">Add</button>
      <p id="out" role="alert" class="toast-error"></p>`;
    expect((await goal({ url, steps: ['click Add'] })).status).toBe(REFUSED);
  });

  test('the same complaint on a second try', async () => {
    await goal({ url: form(`show('<p class="error">That town is not allowed</p>')`), steps });
    expect((await goal({ steps: ['click Send'] })).status).toBe(REFUSED);
  });
});

describe('an accepted submit is done', () => {
  test.each([
    ['thanks in an alert region', () => saying('<p role="alert">Thank you</p>')],
    ['thanks in a red brand colour', () => saying('<p style="color: crimson">Your address was saved</p>')],
    ['a message box with a next step', () => inDialog('<p>A manager must approve it</p><button>OK</button>')],
    ['a message box with no errors', () => inDialog('<p>Imported with 0 errors</p><button>OK</button>')],
    ['good news that names a fault', () => inDialog('<p>Saved. Mail us if you see an error</p><button>OK</button>')],
    ['a dialog that asks on', () => inDialog('<p>Also mail failed orders?</p><button>Yes</button><button>No</button>')],
    ['an alert with a caution', () => form(`alert('Saved. The town cannot be changed later.')`)],
    ['a leftover invalid mark', () => form(post(200), '<label>Nick <input aria-invalid="true"></label>')],
    ['an emptied form that asks again', () => form(`town.value = ''; show('<p class="error">Town is required</p>')`)],
    ['a legend that was there before', () => loading(200, `<form>${LEGEND}${FIELDS}</form>`, LEGEND)],
    ['a list with red data', () => loading(200, '<table><tr><td>Leeds<td class="text-danger">Payment failed</table>')],
    ['a next stage with empty fields', () => loading(200, '<form><input aria-label="Zip" aria-invalid="true"></form>')],
    [
      'a token refresh',
      () => form(`const send = () => ${post(401, 200)}; await send(); await ${post(200)}; await send()`),
    ],
    ['a next page whose own request fails', () => loading(200, `<p>Home</p><script>${post(401)}</script>`)],
    [
      'a poll that fails all along',
      () => `${form(post(200))}<script>const poll = () => ${post(500)}; poll(); poll(); onclick = poll</script>`,
    ],
    [
      'a form that does its own validation',
      () => form(post(200), '<input aria-label="Old" required>').replace('<form>', '<form novalidate>'),
    ],
    ['failing analytics', () => form(`${post(200)}; fetch('%OTHER%/e', { method: 'POST', mode: 'no-cors' })`)],
  ])('%s', async (_, page) => {
    expect((await goal({ url: page(), steps })).status).toBe('done');
  });

  test('a second try that works', async () => {
    expect((await goal({ url: form(post(503, 200)), steps: [...steps, 'click Send'] })).status).toBe('done');
  });

  test('a corrected form', async () => {
    const url = form(`show(town.value === 'York' ? 'Saved' : '<p class="error">No such town</p>')`);
    expect((await goal({ url, steps: [...steps, 'set Town to York', 'click Send'] })).status).toBe('done');
  });

  test('checks that ask for the complaint of a 422 page', async () => {
    const url = loading(422, `<form><p class="error">Town is not allowed</p>${FIELDS}</form>`);
    expect((await goal({ url, steps, expect: 'not allowed' })).status).toBe('done');
  });
});

describe('steps after a failed write', () => {
  const url = () => `${form(post(500))}<button onclick="report('closed'); out.append('Closed')">Finish</button>`;

  test('wait for the caller when there are no checks', async () => {
    const reply = await goal({ url: url(), steps: [...steps, 'click Finish'] });
    expect([reply.status, site.reports()]).toEqual([REFUSED, []]);
    expect((await goal({ resume: reply.field('resume') })).status).toBe(REFUSED);
    expect(site.reports()).toEqual(['closed']);
  });

  test('run under checks, and the reply says so', async () => {
    const reply = await goal({ url: url(), steps: [...steps, 'click Finish'], expect: 'Closed' });
    expect([reply.status, reply.text]).toEqual(['done', expect.stringMatching(/went on although.*500/)]);
  });

  test('another row’s write does not make it good', async () => {
    const send = post(500, 200);
    const row = (name) => `<li>${name} <button onclick="${send}">Approve</button></li>`;
    const both = ['click Approve in Ann', 'click Approve in Bob'];
    expect((await goal({ url: `<ul>${row('Ann')}${row('Bob')}</ul>`, steps: both })).status).toBe(REFUSED);
  });
});

describe('a proof', () => {
  test('a crashed app is not called loading', async () => {
    const reply = await goal({ url: `<p>Loading…</p><script>null.orders</script>`, steps: ['click Add'] });
    expect([reply.status, reply.field('why')]).toEqual([
      'failed: wrong_page',
      expect.stringMatching(/crashed.*orders/),
    ]);
  });

  test('an earlier run’s download does not count', async () => {
    const run = {
      url: '<a href="/download">Export</a><button>Idle</button>',
      verify: [{ type: 'downloaded', pattern: '*' }],
    };
    expect((await goal({ ...run, steps: ['click Export'] })).status).toBe('done');
    expect((await goal({ ...run, steps: ['click Idle'], timeout_ms: 2000 })).status).not.toBe('done');
  });

  test('a macro keeps the whole words of expect and of its waits', async () => {
    const url = `<button onclick="out.textContent = 'Paid, Connected'">Go</button><p id="out"></p>`;
    await goal({ url, steps: ['click Go', 'wait for Connected'], expect: 'Paid', macro: 'settle' });
    const path = /^file: (\S+)/m.exec((await call('browser_macro', { action: 'inspect', name: 'settle' })).text)?.[1];
    const { verify, steps: saved } = JSON.parse(await readFile(path ?? '', 'utf8'));
    expect([verify[0].whole, JSON.stringify(saved[1])]).toEqual([true, expect.stringContaining('"whole":true')]);
  });
});
