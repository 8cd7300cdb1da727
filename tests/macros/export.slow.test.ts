// Exported macros under the runners that they are for, judged by what the page reports.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test, vi } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { runCli } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { playwrightProject, runPlaywright } from '../support/playwright.js';
import { scratchFolder } from '../support/scratch.js';
import { useMacros } from './support.js';

vi.setConfig({ testTimeout: 240_000 });
const env = { JEVMCP_SECRET_FRANK: 'heron-quartz-71', JEVMCP_SECRET_FRANK_DOMAINS: '127.0.0.1' };
const apps = await startSite({ folder: join(ROOT, 'fixtures', 'apps', 'dist') });
afterAll(() => apps.close());
const { goal, site, product, install } = await useMacros({ env });

async function exported(name: string, format: string, ...flags: string[]): Promise<string> {
  const { status, stdout, stderr } = await runCli(['macro', 'export', name, '--as', format, ...flags], {
    stateDir: product.stateDir,
  });
  expect(status, stderr).toBe(0);
  return stdout;
}

async function learn(macro: string, input: Record<string, unknown>): Promise<void> {
  expect((await goal({ macro, ...input })).text).toMatch(/^macro: learned/m);
  site.reset();
}

async function runOurs(yaml: string, files: Record<string, string> = {}): Promise<void> {
  const cwd = scratchFolder({ 'macro.browser.yaml': yaml, ...files });
  const { status, stdout, stderr } = await runCli(['test'], { cwd, env, timeoutMs: 200_000 });
  expect(status, yaml + stdout + stderr).toBe(0);
}

/** A test that is to fail need not wait ten seconds for that, nor have Playwright start a new browser after it. */
const impatient = (file: string) =>
  file.replace('{ timeout: 10_000 }', '{ timeout: 600 }').replace('const run =', 'test.fail(); const run =');
const valueFlags = (values: object) => Object.entries(values).flatMap((pair) => ['--value', pair.join('=')]);

test('a macro with a loop, dialogs, a frame, tabs, an upload and a secret does the same in both formats', async () => {
  const source = readFileSync(join(ROOT, 'fixtures', 'macros', 'version-1.json'), 'utf8');
  install('version-1', source);
  const recipient = `O'Neil "\${Grace}" \\ <b>`;
  const flags = valueFlags({ site: site.url, item: 'Clay mug', recipient, form: 'cn23.txt' });
  const reports = (item: string) => [
    'discarded Lisbon',
    'discarded Oslo',
    `reserved ${item}`,
    'reserved Wool scarf',
    'called the courier',
    'used the rates',
    `booked from=Post room to=${recipient} service=2 fragile=on insured=on customs=cn23.txt password=heron-quartz-71`,
  ];
  const file = await exported('version-1', 'playwright', ...flags);
  const files = { 'parcel.spec.ts': file, 'cn23.txt': 'contents' };
  expect(await runPlaywright(files, { env: { ...env, VALUE_ITEM: 'Linen apron' } })).toEqual({ parcel: 'passed' });
  expect(site.reports()).toEqual(reports('Linen apron'));

  site.reset();
  // No step names a control by a part of its name.
  install('version-1', source.replace(/"these rates",\s*"partial": true/, '"Use these rates"'));
  const yaml = await exported('version-1', 'test', ...flags, '--confirm', 'Discard', '--confirm', 'Book parcel');
  await runOurs(yaml, { 'cn23.txt': 'contents' });
  expect(site.reports()).toEqual(reports('Clay mug'));
});

const PRESS = `<p id="said"></p><script>
  function opened(button) {
    report(location.search.slice(1) + ' ' + button.dataset.is);
    said.textContent = 'Opened';
  }
  addEventListener('click', ({ target }) => target.matches('button') && opened(target));
</script>`;
const button = (is: string) => (is ? `<button data-is="${is}">Edit</button>` : '');
const LAYOUTS = {
  table: (rows) =>
    `<table><tr><th>Name<th>Manager<th>${rows.map(([name, boss, is]) => `<tr><td>${name}<td>${boss}<td>${button(is)}`).join('')}</table>`,
  cards: (rows) =>
    `<div>${rows.map(([name, boss, is]) => `<div class="card"><div><h3>${name}</h3></div><p>${boss}</p><div>$20 ${button(is)}</div></div>`).join('')}</div>`,
  lines: (rows) =>
    `<div>${rows.map(([name, boss, is], at) => `<div class="${at % 2 ? 'odd' : 'even'}" style="display: flex; gap: 9px"><span>${name}</span><span>${boss}</span>${button(is)}</div>`).join('')}</div>`,
  sections: (rows) => rows.map(([name, boss, is]) => `<h2>${name}</h2><p>${boss}</p>${button(is)}`).join(''),
  boxed: (rows) => `<div>${LAYOUTS.sections(rows)}</div>`,
  frames: (rows) =>
    rows
      .map(
        ([name, , is]) =>
          `<iframe title="${name}" srcdoc='<button onclick="parent.opened(this)" data-is="${is}" ${is ? '' : 'hidden'}>Edit</button>'></iframe>`,
      )
      .join(''),
} satisfies Record<string, (rows: string[][]) => string>;

test('Playwright acts on the macro’s own row, section or frame, or else on none', async () => {
  const pages = {
    moved: [
      ['Bob', 'Ann', 'wrong'],
      ['Ann Lee', 'Cy', 'wrong'],
      ['Ann', 'Cy', 'right'],
    ],
    // The only button that is left is another row's, which also mentions Ann.
    lacking: [
      ['Ann', 'Cy', ''],
      ['Bob', 'Ann', 'wrong'],
    ],
    gone: [
      ['Bob', 'Ann', 'wrong'],
      ['Ann Lee', 'Cy', 'wrong'],
    ],
  };
  const files: Record<string, string> = {};
  for (const [layout, draw] of Object.entries(LAYOUTS)) {
    const serve = (rows: string[][]) => site.page(`<h1>Team</h1>${draw(rows)}${PRESS}`);
    const url = serve([
      ['Ann', 'Cy', 'right'],
      ['Bob', 'Di', 'wrong'],
      ['Eve', 'Di', 'wrong'],
    ]);
    await learn(layout, { url, steps: ['click Edit in {{who}}'], values: { who: 'Ann' }, expect: 'Opened' });
    const file = await exported(layout, 'playwright', '--value', 'who=Ann');
    for (const [change, rows] of Object.entries(pages)) {
      const changed = file.replaceAll(url, `${serve(rows)}?${layout}-${change}`);
      files[`${layout}-${change}.spec.ts`] = change === 'moved' ? changed : impatient(changed);
    }
  }
  const outcomes = Object.entries(await runPlaywright(files, { workers: 2 }));
  const moved = Object.keys(LAYOUTS).map((layout) => `${layout}-moved`);
  expect(site.reports().sort(), JSON.stringify(outcomes)).toEqual(moved.map((name) => `${name} right`).sort());
  for (const [name, outcome] of outcomes)
    expect(outcome, name).toMatch(moved.includes(name) ? /^passed$/ : /^click "Edit"/);
});

const DESK = `<title>Front desk</title><h1>Desk</h1>
  <label>Guest <input id="guest"></label><label><input type="checkbox"> Paid</label>
  <dl><dt>Room</dt><dd>12B</dd></dl>
  <details><summary>More</summary><a href="/download?name=bill.csv">Bill</a></details>
  <button onclick="fetch('/api/rate', { method: 'POST' }).then((r) => r.json()).then(({ rate }) => { out.textContent = 'Rate ' + rate; this.remove() })">Ask</button>
  <button onclick="navigator.clipboard.readText().then((text) => report(text))">Paste</button>
  <button onclick="report([innerWidth, Notification.permission, localStorage.length, Intl.DateTimeFormat().resolvedOptions().timeZone, guest.value])">Tell</button>
  <ul><li>One <button onclick="report('one')">Pick</button><li>Two <button onclick="report('two')">Pick</button></ul><p id="out"></p>
  <script>localStorage.seen = 1</script>`;
const CHECKS = [
  { type: 'url_matches', pattern: '*/page-*.html' },
  { type: 'url_contains', text: '/page-' },
  { type: 'title_matches', pattern: 'Front*' },
  { type: 'text_contains', text: 'Rate 4\\d', regex: true },
  { type: 'text_absent', text: 'Sold out' },
  { type: 'element_exists', role: 'heading', name: 'Desk' },
  { type: 'element_gone', role: 'button', name: 'Ask' },
  { type: 'value_equals', name: 'Guest', value: 'In {{room}}' },
  { type: 'checked', name: 'Paid', state: true },
  { type: 'count_at_least', role: 'button', name: 'Pick', min: 2 },
  { type: 'downloaded', pattern: '*.csv' },
  { type: 'request_sent', pattern: '/api/rate', method: 'POST', status: 200 },
  { type: 'no_errors' },
];

test('every check passes, after steps that set up, read, wait and choose', async () => {
  const steps = [
    { op: 'mock', url: '/api/rate', method: 'POST', body: '{"rate":42}', headers: { 'x-from': 'mock' } },
    { op: 'emulate', viewport: '500x700', timezone: 'Asia/Tokyo' },
    { op: 'permission', name: 'notifications', state: 'denied' },
    { op: 'permission', name: 'clipboard' },
    { op: 'clipboard', text: 'Copied "text"' },
    { op: 'click', target: { role: 'button', name: 'Paste' } },
    ...[
      'read Room as room',
      'set Guest to In {{room}}',
      'tick Paid',
      'click Ask',
      'wait for "Rate 42"',
      'if "Sold out" shows, click Tell',
      'click Nowhere if it is there',
      'expand More',
      'click Bill',
      'click the last Pick',
      'click Pick in the first row',
    ].map((text) => ({ op: 'step', text })),
    { op: 'storage', action: 'clear' },
    { op: 'click', target: { role: 'button', name: 'Tell' } },
  ];
  install('desk', JSON.stringify({ version: 1, start_url: site.page(DESK), steps, verify: CHECKS }));
  const reports = ['Copied "text"', 'downloaded', 'two', 'one', '500,denied,0,Asia/Tokyo,In 12B'];
  expect(await runPlaywright({ 'desk.spec.ts': await exported('desk', 'playwright') })).toEqual({ desk: 'passed' });
  expect(site.reports()).toEqual(reports);
  site.reset();
  await runOurs(await exported('desk', 'test'));
  expect(site.reports()).toEqual(reports);
});

test('every check fails under Playwright on an app that is broken', async () => {
  const broken = site.page(
    `<title>Oops</title><label>Guest <input></label><label><input type="checkbox"> Paid</label>
    <p>Sold out. Unpaid, not saved, 10.50</p><button>Ask</button><button>Pick</button><script>fail()</script>`,
    { path: '/broken.html' },
  );
  const whole = ['paid,', 'saved', '10'].map((text) => ({ type: 'text_contains', text, whole: true }));
  const cases = [
    ...[...CHECKS, ...whole].map((check) => ({ url: broken, check })),
    { url: site.page('<p>Try later', { status: 500 }), check: { type: 'text_absent', text: 'Sold out' } },
    { url: site.page(''), check: { type: 'element_gone', name: 'Ask' } },
  ];
  const browser = new (await import(join(ROOT, 'dist', 'jev-cdp-mcp.js'))).JevBrowser({
    env: { JEVMCP_STATE_DIR: product.stateDir },
  });
  const files: Record<string, string> = {};
  for (const [index, { url, check }] of cases.entries()) {
    const macro = {
      version: 1,
      start_url: url,
      defaults: { room: '1' },
      steps: [{ op: 'wait', ms: 1 }],
      verify: [check],
    };
    install('broken', JSON.stringify(macro));
    const { text } = await browser.macros.export('broken', { as: 'playwright' });
    files[`${index}.spec.ts`] = impatient(text);
  }
  await browser.close();
  const outcomes = await runPlaywright(files, { workers: 2 });
  for (const [index, { check }] of cases.entries())
    expect(outcomes[index]).toMatch(new RegExp(`^check ${check.type}: `));
});

const WIDGETS = {
  mui: [
    'type Zoë into Display name',
    'select Editor in Role',
    'select Switzerland in Country',
    'click Notifications',
    'tick Email alerts',
    'untick Mentions',
    'set Volume to 75',
    'set Digest to Weekly',
    'click Actions',
    'click Apply changes',
    'click Apply',
  ],
  'react-select': ['select High in Priority', 'set Labels to Bug and Security', 'select Platform in Team'],
  shoelace: [
    'type Ada Lovelace into Full name',
    'select Web components in Track',
    'set Level to Advanced',
    'set Seats to 4',
    'tick Lunch',
    'click Special requests',
    'type "A seat near the door" into Notes',
    'tick I accept the terms',
    'click Review',
    'click Hold my seats',
  ],
};

test('macros on widget libraries leave each library as they did when they were learned', async () => {
  const files: Record<string, string> = {};
  const states: string[] = [];
  const tell = "fetch('/report', { method: 'POST', body: JSON.stringify(libraryState()) })";
  for (const [name, steps] of Object.entries(WIDGETS)) {
    const html = readFileSync(join(ROOT, 'fixtures', 'apps', 'dist', `${name}.html`), 'utf8');
    const url = apps.page(`${html}<button onclick="${tell}.then(() => this.after('Told'))">Tell</button>`);
    await learn(name, { url, steps: [...steps, 'click Tell'], expect: 'Told' });
    states.push(apps.reports().at(-1));
    files[`${name}.spec.ts`] = await exported(name, 'playwright');
  }
  apps.reset();
  expect(await runPlaywright(files)).toEqual({ mui: 'passed', 'react-select': 'passed', shoelace: 'passed' });
  expect(apps.reports()).toEqual(states);
  apps.reset();
  await runOurs(await exported('mui', 'test'));
  expect(apps.reports()).toEqual(states.slice(0, 1));
});

test('the helpers and the exported files pass a strict type check', async () => {
  const values = valueFlags({ site: site.url, item: 'Mug', recipient: 'Grace' });
  const folder = playwrightProject({
    'parcel.spec.ts': await exported('version-1', 'playwright', ...values),
    'desk.spec.ts': await exported('desk', 'playwright'),
    'helpers.ts': `import { type Browser, type Download, expect, type Frame, type Locator, type Page, type Request, type Route, selectors, test } from '@playwright/test';
      ${readFileSync(join(ROOT, 'dist', 'playwright-helpers.txt'), 'utf8').replace(/^import [^;]*;/gm, '')}`,
  });
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: 'es2022',
    module: 'preserve',
    types: ['node'],
    typeRoots: [join(ROOT, 'node_modules', '@types')],
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
  const tsc = join(ROOT, 'node_modules', 'typescript', 'bin', 'tsc');
  const { stdout } = await promisify(execFile)(process.execPath, [tsc], { cwd: folder }).catch((error) => error);
  expect(stdout).toBe('');
});
