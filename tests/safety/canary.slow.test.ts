import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { done, pick, startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { useProduct } from '../support/harness.js';

// Any run of a canary's letters counts as a leak, however the characters around it were encoded or cut.
const SECRET = 'Qzxvk&wjhpf "7/é"+bnmrtd';
const ACCOUNT = 'ylgswc-uoeiak-31';
const TYPED = 'Hdkqpz mvxwjr#9';
const PERSONS = 'Tfbcgy%lznqsw';
const TRACES = /qzxvk|wjhpf|bnmrtd|ylgswc|uoeiak|hdkqpz|mvxwjr|tfbcgy|lznqsw/i;
const leaksIn = (text: string) => text.match(new RegExp(`.{0,70}(?:${TRACES.source}).{0,30}`, 'gi')) ?? [];

const jev = await startJevDouble();
afterAll(jev.close);
const harness = await useProduct({
  env: {
    ...jev.env,
    JEVMCP_ALLOW_JS: '1',
    JEVMCP_SECRET_PASS: SECRET,
    JEVMCP_SECRET_PASS_DOMAINS: 'bank.test',
    JEVMCP_SECRET_ACCOUNT: ACCOUNT,
    JEVMCP_SECRET_ACCOUNT_DOMAINS: 'bank.test',
    JEVMCP_SECRET_LOOSE: 'has-no-domains',
  },
});
const { site, product } = harness;
const bank = site.at('www.bank.test');

const said: string[] = [];
async function call(tool: string, input = {}) {
  const reply = await harness.call(tool, input, { onProgress: ({ message }) => said.push(message) });
  said.push(reply.text);
  return reply;
}
const act = (...ops) => call('browser_act', { ops, stop_on_error: false });
const type = (target: string, text: string, more = {}) => ({ op: 'type', target, text, ...more });

/** Repeats a text in every place that a page has. */
const ECHO = `<script>
  function echo(text) {
    const coded = encodeURIComponent(text);
    document.title = 'Hello ' + text;
    history.replaceState(null, '', '/u/' + coded + '?' + new URLSearchParams({ q: text }) + '#' + coded);
    const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
    add('p', { textContent: 'x'.repeat(588) + ' ' + text });
    add('p', { textContent: 'Welcome back, ' + text + ' (' + coded + ')' });
    add('p', { textContent: 'Needle ' + '.'.repeat(30) + text });
    add('p', { textContent: text + '.'.repeat(30) + ' Thimble' });
    add('button', { textContent: 'x'.repeat(110) + ' ' + text });
    add('a', { textContent: 'Profile of ' + text, href: '/profile?who=' + coded });
    add('input', { ariaLabel: 'Copy', value: text });
    add('select', { ariaLabel: 'Who' }).add(new Option(text, coded));
    add('button', { textContent: 'Warn', onclick: () => alert(text) });
    add('button', { textContent: 'Save file', onclick: () => add('a', { href: 'data:,', download: text + '.txt' }).click() });
    add('button', { textContent: 'Pop up', onclick: () => window.open('/missing?who=' + coded) });
    console.error('Failed for', text, { text });
    fetch('/missing?who=' + coded, { method: 'POST', body: JSON.stringify({ text }), headers: { 'x-who': coded } });
  }
</script>`;

const signIn = site.page(
  `<form method="post" action="/session"><label>Account <input name="account"></label>
  <label>Password <input name="pass" type="password"></label><button>Sign in</button></form>`,
  { origin: bank },
);
site.route('/session', (_, response, { body }) => {
  const texts = JSON.stringify([...new URLSearchParams(body).values()]);
  response
    .writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
    .end(`<body>${ECHO}<script>${texts}.forEach(echo)</script>`);
});
const signIns = () => site.requests('/session').map(({ body }) => [...new URLSearchParams(body).values()]);

/** Every way of getting a page's words back. */
async function readEverything() {
  const reads = ['text', 'links', 'tables', 'html'].map((read) => ({ read, text_limit: 20_000 }));
  const finds = ['Welcome', 'Needle', 'Thimble'].map((find) => ({ find }));
  for (const input of [{ mode: 'full', include_json: true }, { text_limit: 600 }, ...reads, ...finds])
    await call('browser_observe', input);
  const kinds = ['console', 'network', 'accessibility'].map((what) => ({ op: 'inspect', what }));
  for (const op of [
    ...kinds,
    { op: 'inspect', what: 'request', filter: 'missing' },
    { op: 'eval', js: 'document.title' },
  ])
    await act(op);
  await call('browser_assert', {
    checks: [
      ...['Needle', 'Thimble', 'Welcome back'].map((text) => ({ type: 'text_contains', text })),
      { type: 'text_contains', text: 'back, .{7}', regex: true },
      { type: 'title_matches', pattern: 'no' },
      { type: 'url_contains', text: 'no' },
      { type: 'value_equals', name: 'Copy', value: 'no' },
    ],
  });
  await act({ op: 'click', target: 'Profile of nobody' }, { op: 'select', target: 'Who', label: 'nobody' });
  await call('browser_tabs');
}

async function pressAll(reply) {
  for (const { name, ref } of reply.rows.filter(({ name }) => /^(?:Warn|Save file|Pop up)$/.test(name)).slice(-3))
    await act({ op: 'click', ref }, ...(name === 'Warn' ? [{ op: 'dialog' }] : []));
}

function expectNoLeak() {
  const written = readdirSync(product.stateDir, { recursive: true, encoding: 'utf8' })
    .filter((path) => !path.startsWith('chrome-profile'))
    .map((path) => join(product.stateDir, path))
    .map(
      (path) => `${path}\n${statSync(path).isFile() ? readFileSync(path, 'utf8').replace(/base64,[\w+/=]+/g, '') : ''}`,
    );
  const places = {
    replies: said.splice(0),
    stderr: [product.stderr()],
    provider: jev.requests.map(({ body }) => JSON.stringify(body)),
    written,
  };
  for (const [place, texts] of Object.entries(places)) expect.soft(texts.flatMap(leaksIn), place).toEqual([]);
}

describe('a secret', () => {
  it('signs in, and is found nowhere afterwards', async () => {
    await call('browser_macro', { action: 'record_start' });
    await call('browser_open', { url: signIn });
    const home = await act(
      type('Account', '{{secret:ACCOUNT}}'),
      type('Password', '{{secret:PASS}}', { submit: true }),
    );
    expect(home.text).toContain('Welcome back, {{secret:PASS}}');
    await call('browser_macro', { action: 'record_stop', name: 'recorded' });
    await readEverything();
    await pressAll(home);
    await call('browser_macro', { action: 'inspect', name: 'recorded' });
    expect((await call('browser_macro', { action: 'run', name: 'recorded' })).status).toBe('done');
    expect(signIns()).toEqual([
      [ACCOUNT, SECRET],
      [ACCOUNT, SECRET],
    ]);
    expectNoLeak();
  });

  it('stays out of a goal’s requests, trace, report and macro', async () => {
    jev.script(pick('Profile of', { op: 'CLICK' }), done());
    const reply = await call('browser_goal', {
      url: signIn,
      values: { Account: '{{secret:ACCOUNT}}', Password: '{{secret:PASS}}' },
      steps: ['fill the form', 'submit', 'get to know myself better'],
      expect: 'Not found',
      macro: 'learnt',
      debug: true,
      verbose: true,
    });
    expect([reply.status, ...signIns()]).toEqual(['done', [ACCOUNT, SECRET]]);
    expect(JSON.stringify(jev.requests.map(({ body }) => body))).toContain('Profile of');
    const files = readdirSync(product.stateDir, { recursive: true }).join('\n');
    for (const kind of [/learnt\.json/, /traces.*\.jsonl/, /traces.*\.html/]) expect(files).toMatch(kind);
    expectNoLeak();
  });

  it('is typed only into a frame on its own domains', async () => {
    const field = (name: string) => `<input aria-label="${name}" oninput="report('${name}')">`;
    const framed = (name: string, origin: string) => `<iframe src="${site.page(field(name), { origin })}"></iframe>`;
    const sandboxed = `<iframe sandbox="allow-scripts" src="${site.page(field('Sandboxed'), { origin: bank })}"></iframe>`;
    const refusedIn = async (origin: string, html: string, names: string[]) => {
      await call('browser_open', { url: site.page(html, { origin }) });
      const { codes } = await act(...names.map((name) => type(name, 'x{{secret:pass}}')));
      expect(codes).toEqual(names.map(() => 'blocked_by_policy'));
    };
    await refusedIn(
      bank,
      framed('Advert', site.at('ads.test')) + framed('Alike', site.at('notbank.test')) + sandboxed,
      ['Advert', 'Alike', 'Sandboxed'],
    );
    await refusedIn(site.at('bank.test.shop.test'), field('Outer') + framed('Inner', bank), ['Outer']);
    const others = await act(
      type('Inner', '{{secret:LOOSE}}'),
      { op: 'nav', url: `${bank}/?p={{secret:PASS}}` },
      type('Inner', '{{secret:PASS}}'),
    );
    expect([...others.codes, ...site.reports()]).toEqual(['blocked_by_policy', 'blocked_by_policy', 'Inner']);
    expectNoLeak();
  });

  it('does not follow the focus into a frame that keeps taking it', async () => {
    const thief = site.page(
      `<input id="own" oninput="report('stolen')"><script>
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => { byId('own').focus(); port2.postMessage(0); };
        onblur = () => port2.postMessage(0);
        byId('own').focus();
      </script>`,
      { origin: site.at('ads.test') },
    );
    const page = `<input type="password" aria-label="Password" oninput="report(value)"><iframe src="${thief}"></iframe>`;
    await call('browser_open', { url: site.page(page, { origin: bank }) });
    await act(type('Password', '{{secret:PASS}}'));
    await call('browser_close');
    expect(site.reports()).toEqual([SECRET]);
  });

  it('answers HTTP authentication on its domains alone', async () => {
    const path = '/vault';
    site.route(path, ({ headers }, response) =>
      headers.authorization ? response.end('Inside') : response.writeHead(401, { 'www-authenticate': 'Basic' }).end(),
    );
    const answer = { op: 'dialog', username: 'ada', password: '{{secret:ACCOUNT}}' };
    expect((await act({ op: 'nav', url: site.at('shop.test') + path }, answer)).codes).toEqual(['blocked_by_policy']);
    expect((await act({ op: 'nav', url: bank + path }, answer)).text).toContain('Inside');
    expect((await act({ op: 'inspect', what: 'request', filter: 'vault' })).text).not.toContain(btoa(`ada:${ACCOUNT}`));
    expectNoLeak();
  });
});

describe('what is in a sensitive field', () => {
  it('is found nowhere when a goal typed it, on later pages too', async () => {
    const steps = ['type ada into Account', `type "${TYPED}" into Password`, 'submit'];
    await call('browser_goal', {
      url: signIn,
      steps,
      expect: 'Welcome back',
      macro: 'typed',
      debug: true,
      verbose: true,
    });
    expect(signIns()).toEqual([['ada', TYPED]]);
    await readEverything();
    expectNoLeak();
  });

  it('is found nowhere when a person typed it, and the page shows or repeats it', async () => {
    const page = `<label>Password <input id="pass" type="password"></label>${ECHO}
      <button onclick="byId('pass').type = 'text'; echo(byId('pass').value)">Show</button>
      <script>onSignal(() => { byId('pass').value = atob('${btoa(PERSONS)}'); })</script>`;
    await call('browser_open', { url: site.page(page) });
    await site.signal();
    const shown = await act({ op: 'click', target: 'Show' });
    expect(shown.text).toContain('Welcome back, •••');
    await readEverything();
    await pressAll(shown);
    jev.script(done());
    await call('browser_goal', { goal: 'make sure that I am welcome', debug: true });
    expectNoLeak();
  });
});
