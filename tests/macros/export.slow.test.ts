// Exported macros under the runners that they are for, judged by what the page reports.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, test, vi } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { runCli } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { playwrightProject, runPlaywright, together } from '../support/playwright.js';
import { scratchFolder } from '../support/scratch.js';
import { useMacros } from './support.js';

vi.setConfig({ testTimeout: 240_000 });
const env = { JEVMCP_SECRET_FRANK: 'heron-quartz-71', JEVMCP_SECRET_FRANK_DOMAINS: '127.0.0.1' };
const apps = await startSite({ folder: join(ROOT, 'fixtures', 'apps', 'dist') });
afterAll(() => apps.close());
const { goal, site, product, install } = await useMacros({ env });

const library = new (await import(join(ROOT, 'dist', 'jev-cdp-mcp.js'))).JevBrowser({
  env: { JEVMCP_STATE_DIR: product.stateDir },
});
afterAll(() => library.close());

const exported = async (name: string, as: string, input = {}): Promise<string> =>
  (await library.macros.export(name, { as, ...input })).text;

async function printed(name: string, format: string, ...flags: string[]): Promise<string> {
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
const impatient = (file: string) => file.replace('const run =', 'test.fail(); PATIENCE.timeout = 600; const run =');
const patient = (file: string) => file.replace('const run =', 'PATIENCE.timeout = 10_000; const run =');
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
  const file = await printed('version-1', 'playwright', ...flags);
  const files = { 'parcel.spec.ts': file, 'cn23.txt': 'contents' };
  expect(await runPlaywright(files, { env: { ...env, VALUE_ITEM: 'Linen apron' } })).toEqual({ 'version-1': 'passed' });
  expect(site.reports()).toEqual(reports('Linen apron'));

  site.reset();
  // No step names a control by a part of its name.
  install('version-1', source.replace(/"these rates",\s*"partial": true/, '"Use these rates"'));
  const yaml = await printed('version-1', 'test', ...flags, '--confirm', 'Discard', '--confirm', 'Book parcel');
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
  flat: (rows) => `<div>${rows.map(([name, , is]) => `<span>${name}</span> ${button(is)}`).join('<br>')}</div>`,
  frames: (rows) =>
    rows
      .map(
        ([name, , is]) =>
          `<iframe title="${name}" srcdoc='<button onclick="parent.opened(this)" data-is="${is}" ${is ? '' : 'hidden'}>Edit</button>'></iframe>`,
      )
      .join(''),
} satisfies Record<string, (rows: string[][]) => string>;

test('an export acts on the macro’s own row, section or frame, or else on none', async () => {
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
    const file = await exported(layout, 'playwright', { values: { who: 'Ann' } });
    for (const [change, rows] of Object.entries(pages)) {
      const changed = file.replaceAll(url, `${serve(rows)}?${layout}-${change}`);
      files[`${layout}-${change}`] = change === 'moved' ? patient(changed) : impatient(changed);
    }
  }
  const outcomes = Object.entries(await runPlaywright(together(files)));
  const moved = Object.keys(LAYOUTS).map((layout) => `${layout}-moved`);
  expect(site.reports().sort(), JSON.stringify(outcomes)).toEqual(moved.map((name) => `${name} right`).sort());
  for (const [name, outcome] of outcomes)
    expect(outcome, name).toMatch(moved.includes(name) ? /^passed$/ : /^click "Edit"/);
});

test('our own test keeps a row’s column, and presses no button on another line of a flat list', async () => {
  const tests: string[] = [];
  for (const layout of ['table', 'flat'] as const) {
    const serve = (rows: string[][]) => site.page(`<h1>Team</h1>${LAYOUTS[layout](rows)}${PRESS}`);
    const other = ['Bob', 'Ann', 'wrong'];
    const url = serve([
      ['Ann', 'Cy', 'right'],
      ['Bob', 'Di', 'wrong'],
    ]);
    await learn(`own-${layout}`, { url, steps: ['click Edit in Ann'], expect: 'Opened' });
    const pages = {
      moved: [other, ['Ann', 'Cy', 'right']],
      lacking: layout === 'flat' ? [['Ann', 'Cy', ''], other] : [other],
    };
    for (const [change, rows] of Object.entries(pages))
      tests.push(await exported(`own-${layout}`, 'test', { url: `${serve(rows)}?${layout}-${change}` }));
  }
  const cwd = scratchFolder(Object.fromEntries(tests.map((text, at) => [`${at}.browser.yaml`, text])));
  const { stdout } = await runCli(['test'], { cwd, timeoutMs: 200_000 });
  expect(site.reports().sort(), stdout).toEqual(['flat-moved right', 'table-moved right']);
  expect(stdout).toContain('2 failed, 2 passed');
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
    files[index] = impatient(await exported('broken', 'playwright'));
  }
  const outcomes = await runPlaywright(together(files));
  for (const [index, { check }] of cases.entries())
    expect(outcomes[index]).toMatch(new RegExp(`^check ${check.type}: `));
});

test('Playwright drags, blocks, emulates, keeps storage, compares pictures, and fails on what it cannot enter', async () => {
  const url = site.page(`<meta name="viewport" content="width=device-width">
    <button draggable="true">Card</button>
    <section aria-label="Done" ondragover="event.preventDefault()" ondrop="report('dropped')"><h2>Done</h2></section>
    <button onclick="localStorage.user = 'ada'; document.cookie = 'id=1'">Sign in</button>
    <button onclick="report([innerWidth, /iPhone/.test(navigator.userAgent), localStorage.user, document.cookie])">Tell</button>
    <button onclick="fetch('/ads/a').catch(() => report('blocked'))">Load</button>
    <label>Due <input placeholder="MM/DD/YYYY" onblur="report(this.value)"></label>
    <label>Tag <input placeholder="TT.MM.JJJJ"></label>
    <label>Day <input onblur="this.value = ''"></label>
    <span role="spinbutton" aria-label="Month" contenteditable>--</span>
    <select aria-label="Office"><option>Europe</select>`);
  const [ready, look] = [
    { type: 'text_contains', text: 'Card' },
    { type: 'looks_like', name: 'home' },
  ];
  const fileOf = (given: (string | object)[], check: object = ready, start = url) => {
    const steps = given.map((text) => (typeof text === 'string' ? { op: 'step', text } : text));
    install('any', { start_url: start, steps, verify: [check] });
    return exported('any', 'playwright');
  };
  const untyped = ['type 2027-03-01 into Tag', 'type 2027-03-01 into Month'];
  const unmet = ['type 2027-03-01 into Day', 'select "Europe > Spain" in Office', 'upload package.json to Card'];
  const drag = { op: 'drag', target: { role: 'button', name: 'Card' }, to: { role: 'clickable', name: 'Done' } };
  const storing = ['save the storage as ada', 'clear the browser storage', 'click Tell', 'load the storage from ada'];
  const files: Record<string, string> = {
    acts: patient(await fileOf(['block **/ads/*', 'click Load', drag, 'type 2027-03-01 into Due'])),
    keeps: patient(await fileOf(['emulate iPhone 15', 'click Sign in', ...storing, 'reload', 'click Tell'])),
    unseen: impatient(await fileOf(['reload'], look)),
    same: patient(await fileOf(['reload'], look)),
    changed: impatient(await fileOf(['reload'], look, site.page('<h1>Oops</h1>'))),
  };
  for (const step of untyped) files[step] = patient(impatient(await fileOf([step])));
  for (const step of unmet) files[step] = impatient(await fileOf([step]));
  site.reset();
  expect(await runPlaywright(together(files))).toEqual({
    acts: 'passed',
    keeps: 'passed',
    unseen: expect.stringMatching(/snapshot doesn't exist/),
    same: 'passed',
    changed: expect.stringMatching(/^check looks_like/),
    ...Object.fromEntries(untyped.map((step) => [step, expect.stringContaining('step of your own')])),
    ...Object.fromEntries(unmet.map((step) => [step, expect.stringContaining(`${step}: `)])),
  });
  expect([...new Set(site.reports())]).toEqual(['blocked', 'dropped', '03/01/2027', '393,true,,', '393,true,ada,id=1']);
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
    files[name] = await exported(name, 'playwright');
  }
  apps.reset();
  expect(await runPlaywright(together(files))).toEqual({ mui: 'passed', 'react-select': 'passed', shoelace: 'passed' });
  expect(apps.reports()).toEqual(states);
  apps.reset();
  await runOurs(await exported('mui', 'test'));
  expect(apps.reports()).toEqual(states.slice(0, 1));
});

test('the helpers and the exported files pass a strict type check', async () => {
  const values = { site: site.url, item: 'Mug', recipient: 'Grace' };
  const folder = playwrightProject({
    'parcel.spec.ts': await exported('version-1', 'playwright', { values }),
    'desk.spec.ts': await exported('desk', 'playwright'),
    ...together({}),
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
