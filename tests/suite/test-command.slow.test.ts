import { execFile, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { productEnv, runCli } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { isAlive } from '../../src/app/chrome/processes.js';
import { useLedger } from '../support/ledger.js';
import { scratchFolder } from '../support/scratch.js';
import { addAccount } from '../support/servers.js';
import { junitCases, startTests } from '../support/suite.js';

const SLOW_MS = 180_000;
const ledger = await useLedger();
const site = await startSite();
addAccount(site);
beforeEach(() => site.reset());
afterAll(() => site.close());

const SECRET = { JEVMCP_SECRET_ADA: 'ada-password', JEVMCP_SECRET_ADA_DOMAINS: '127.0.0.1' };
const hasFfmpeg = !spawnSync('ffmpeg', ['-version']).error;
const runTests = (cwd: string, args: string[] = [], options = {}) =>
  runCli(['test', '--base-url', site.url, ...args], { cwd, timeoutMs: SLOW_MS, ...options });
const statuses = (stdout: string) =>
  Object.fromEntries(JSON.parse(stdout).tests.map(({ name, status }) => [name, status]));

test('ten tests of an app pass with four workers', { timeout: SLOW_MS }, async () => {
  const args = ['--workers', '4', '--base-url', ledger.url];
  const { status, stdout, stderr } = await runTests(join(ROOT, 'fixtures/suite'), args, { env: SECRET });
  expect([status, stderr], stdout).toEqual([0, '']);
  expect(stdout).toMatch(/^Running 10 tests with 4 workers\n.*\n10 passed\b/s);
  expect(stdout).toMatch(/✓ +\d+\/10 account.browser.yaml:9 › Ada signs in \(/);
  expect(ledger.requests.filter((request) => request === 'POST /api/session')).toHaveLength(3);
});

test('each failure has its line, its step and its evidence, in every report', { timeout: SLOW_MS }, async () => {
  const secret = 'tr0ub4dor-<&>';
  site.page(
    `<label>Code <input oninput="echo.textContent = 'Got ' + this.value; console.error('bad code ' + this.value)"></label>
     <p id="echo"></p><button onclick="null.total">Save draft</button><button onclick="report('paid')">Pay now</button>
     <ul>${['Early', 'Late'].map((row) => `<li>${row} <button>Select</button>`).join('')}</ul><p>Total 12.5</p>`,
    { path: '/shop' },
  );
  const cwd = scratchFolder({
    'shop.browser.yaml': `- name: <b>lost</b> & "gone"
  url: /shop
  steps:
    - set Code to {{secret:CODE}}
    - click Save draft
    - click Save final copy
    - click Save draft twice
  expect: Saved
- name: wrong amount
  url: /shop
  verify: [{type: url_contains, text: shop}]
  expect:
    - Total
    - 12.51
- name: no consent
  url: /shop
  steps: [click Pay now]
  expect: Thanks
- name: no value
  url: /shop
  steps:
    - click Save draft
    - set Code to {{code}}
  expect: Got
- name: needs a model
  url: /shop
  steps:
    - click Select
  expect: Chosen
- name: no page
  steps: [click Save draft]
  url: http://nowhere.invalid/
  expect: Saved
- name: proves little
  url: /shop
  steps: [set Code to 1]
  expect: Total
- {name: later, skip: not built, url: /shop, expect: x}
`,
  });
  const model = site.route('/model', (_, response) => response.writeHead(500).end());
  const env = {
    JEVMCP_SECRET_CODE: secret,
    JEVMCP_SECRET_CODE_DOMAINS: '127.0.0.1',
    TYPESAFE_API_KEY: 'key',
    TYPESAFE_BASE_URL: model,
  };
  const args = ['--junit', 'out/junit.xml', '--report', 'out', '--workers', '3'];
  const { status, stdout, stderr } = await runTests(cwd, args, { env });
  expect([status, stderr, site.reports()]).toEqual([1, '', []]);
  expect(site.requests().filter(({ path }) => path.startsWith('/model'))).toEqual([]);
  expect(stdout).toContain('6 failed, 1 skipped, 1 passed; warnings in 1 test');
  expect(stdout).toContain('! the checks held before any step');

  const failures = stdout.split(/^ {2}\d\) /m).slice(1);
  expect(failures.map((text) => /^shop.browser.yaml:(\d+)/.exec(text)[1])).toEqual(['6', '14', '17', '23', '28', '32']);
  const [lost, amount, consent, value, choice, page] = failures;
  expect(lost).toMatch(
    /Step: +click Save final copy\n.*Controls: +e\d+ btn Save draft\n.*Page errors: .*reading 'total'/s,
  );
  expect(amount).toMatch(/X text_contains: "12.51"/);
  expect(consent).toContain('add consent_to: ["Pay now"]');
  expect(value).toContain('Give code under values');
  expect(choice).toMatch(/Tests ask no model.*Early.*Late/s);
  expect(page).toContain('could not be loaded');
  expect(stdout).not.toMatch(/resume/i);
  const picture = readFileSync(/Picture: +(.+)/.exec(lost)[1]);
  expect(picture.subarray(0, 2).toString('hex')).toBe('ffd8');

  const cases = junitCases(join(cwd, 'out/junit.xml'));
  expect(cases[0].attributes).toMatchObject({ name: '<b>lost</b> & "gone"', file: 'shop.browser.yaml', line: '6' });
  expect(cases.map(({ children }) => children[0].name)).toEqual([...Array(6).fill('failure'), 'system-out', 'skipped']);
  const report = readFileSync(join(cwd, 'out/index.html'), 'utf8');
  expect(report).toContain(`data:image/jpeg;base64,${picture.toString('base64')}`);
  expect(report).not.toMatch(/<b>lost|<script|src="(?!data:)/);
  for (const text of [stdout, report, readFileSync(join(cwd, 'out/junit.xml'), 'utf8')]) {
    expect(text).toContain('bad code {{secret:CODE}}');
    expect(text).not.toContain('tr0ub4dor');
  }
});

test('a set-up runs first, also from another file, and nothing starts from an old one', {
  timeout: SLOW_MS,
}, async () => {
  const signIn = (expected: string) => `- name: signs in
  url: /account
  steps: [set User to ada, click Sign in, save the storage as ada]
  expect: ${expected}
`;
  const cwd = scratchFolder({
    'a.browser.yaml': `- {name: uses it, storage: ada, url: /account, steps: [click Invoices], expect: Received}
- {name: does not, url: /account, expect: Password}
`,
    'setup/z.browser.yaml': signIn('Hello ada'),
  });
  const stateDir = scratchFolder();
  const args = ['a.browser.yaml', '--json', '--workers', '3'];
  const first = await runTests(cwd, [...args, '--grep', '^USES'], { stateDir });
  expect(statuses(first.stdout)).toEqual({ 'uses it': 'passed', 'signs in': 'passed' });
  expect([first.status, site.reports()]).toEqual([0, ['invoices of ada']]);
  expect(existsSync(join(stateDir, 'storage/ada.json'))).toBe(false);

  // This set-up saves a good sign-in and then fails, and another good one lies in the state folder.
  site.reset();
  const cookies = [{ name: 'user', value: 'old', domain: '127.0.0.1', path: '/', expires: -1 }];
  mkdirSync(join(stateDir, 'storage'), { recursive: true });
  writeFileSync(join(stateDir, 'storage/ada.json'), JSON.stringify({ cookies, origins: [] }));
  writeFileSync(join(cwd, 'setup/z.browser.yaml'), signIn('Hello grace'));
  const second = await runTests(cwd, args, { stateDir });
  expect(statuses(second.stdout)).toEqual({ 'uses it': 'skipped', 'does not': 'passed', 'signs in': 'failed' });
  expect([second.status, site.reports()]).toEqual([1, []]);
});

test('nothing runs if a file is broken, or there is no test, and no old report is left', async () => {
  const good = '- {name: good, url: /report?value=ran, expect: Received}\n';
  const cwd = scratchFolder({
    'a.browser.yaml': good,
    'b.browser.yaml': `${good}- name: unchecked\n  url: /\n`,
    'c.browser.yml': '- name: a\n  url: /\n  expect: Order #12\n',
    'node_modules/d.browser.yaml': '[',
    'old.xml': '<testsuites failures="0"/>',
    'empty/index.html': '<h1>My app</h1>',
  });
  writeFileSync(join(cwd, 'utf16.yaml'), `\ufeff${good}`.replace('expect', 'expects'), 'utf16le');
  const refusals: [string[], RegExp][] = [
    [
      ['--junit', 'old.xml'],
      /\nb.browser.yaml:2: the test "unchecked" has no check.*\nc.browser.yml:3: YAML drops.*\. No test/,
    ],
    [['utf16.yaml'], /utf16.yaml:1: a test has no field "expects"/],
    [['empty'], /no \*.browser.yaml file under/],
    [['a.browser.yaml', 'e.browser.yaml'], /there is no file "e.browser.yaml"/],
    [['a.*.yaml', '--grep', 'bad ('], /no test to run: no name or file fits/],
    [['a.browser.yaml:1', '--shard', '2/2'], /shard 2 empty/],
    [['a.browser.yaml', '--base-url', ''], /a.browser.yaml:1: the url .* has no site/],
    [['--junit', 'a.browser.yaml'], /holds something other than a report/],
    [['--report', 'empty'], /holds something other than a report/],
  ];
  for (const [args, refusal] of refusals)
    expect(await runTests(cwd, args)).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(refusal) });
  const noFfmpeg = await runTests(cwd, ['a.browser.yaml', '--video'], { env: { PATH: cwd } });
  expect([noFfmpeg.status, noFfmpeg.stderr]).toEqual([2, expect.stringContaining('needs ffmpeg')]);
  expect([site.requests(), existsSync(join(cwd, 'old.xml'))]).toEqual([[], false]);
});

test('the library runs them too, and every run sends all the rows of each', { timeout: SLOW_MS }, async () => {
  site.page('<form action="/report" method="post"><label>Name <input name="n"></label><button>Add</button></form>', {
    path: '/add',
  });
  const cwd = scratchFolder({
    'names.csv': 'Name\nAda\nGrace\n',
    'a.browser.yaml': '- {name: adds, each: names.csv, url: /add, steps: [fill the form, click Add], expect: Received}',
    'main.mjs': `import { runTests } from ${JSON.stringify(pathToFileURL(join(ROOT, 'dist/jev-cdp-mcp.js')))};
      for (const run of [1, 2]) {
        const { ok } = await runTests({ base_url: '${site.url}' }, { onTest: ({ name }) => console.log(name) });
        console.log(ok);
      }`,
  });
  const { stdout } = await promisify(execFile)(process.execPath, ['main.mjs'], {
    cwd,
    env: productEnv(scratchFolder()),
  });
  expect([stdout, site.reports()]).toEqual(['adds\ntrue\nadds\ntrue\n', ['n=Ada', 'n=Grace', 'n=Ada', 'n=Grace']]);
});

test.skipIf(!hasFfmpeg)(
  '--video keeps only a failed test’s video, and the report links it',
  { timeout: SLOW_MS },
  async () => {
    const cwd = scratchFolder({
      'a.browser.yaml': '- {name: fails, url: /account, expect: Hello}\n- {name: passes, url: /account, expect: User}',
      'out/failed-earlier-0123abcd.webm': '',
      'out/notes.txt': '',
    });
    const { status, stdout } = await runTests(cwd, ['--video', '--report', 'out']);
    const [picture, video, ...others] = readdirSync(join(cwd, 'out')).sort();
    expect([status, picture, others]).toEqual([1, video.replace('.webm', '.jpg'), ['index.html', 'notes.txt']]);
    expect(stdout).toContain(join(cwd, 'out', video));
    expect(readFileSync(join(cwd, 'out/index.html'), 'utf8')).toContain(`<a href="${video}">`);
    expect(spawnSync('ffmpeg', ['-i', join(cwd, 'out', video), '-f', 'null', '-']).status).toBe(0);
  },
);

test('looks_like keeps its pictures beside the file, and only --update-shots writes them', {
  timeout: SLOW_MS,
}, async () => {
  const serve = (colour: string) => site.page(`<h1 style="background: ${colour}">Shop</h1>`, { path: '/looks' });
  const cwd = scratchFolder({
    'e2e/shop.browser.yaml': '- name: looks\n  url: /looks\n  verify:\n    - {type: looks_like, name: home}',
  });
  const [baseline, options] = [join(cwd, 'e2e/shop.shots/home.png'), { stateDir: scratchFolder() }];
  serve('gold');
  const missing = await runTests(cwd, [], options);
  expect([missing.status, missing.stdout, existsSync(baseline)]).toEqual([
    1,
    expect.stringContaining('--update-shots'),
    false,
  ]);
  const saving = await runTests(cwd, ['--update-shots'], options);
  expect([saving.status, saving.stdout]).toEqual([0, expect.stringContaining(`not compared: ${baseline}`)]);
  expect((await runTests(cwd, [], options)).status).toBe(0);
  serve('navy');
  const changed = await runTests(cwd, ['--report', 'out'], options);
  expect([changed.status, changed.stdout]).toEqual([1, expect.stringMatching(/shop.browser.yaml:4 .*Difference: /s)]);
  expect(readFileSync(join(cwd, 'out/index.html'), 'utf8')).toContain('data:image/png;base64,');
});

test('--update-shots saves no picture of a page whose mock never matched', { timeout: SLOW_MS }, async () => {
  site.page('<h1>Shop</h1>', { path: '/unmocked' });
  const cwd = scratchFolder({
    'shop.browser.yaml':
      '- name: looks\n  url: /unmocked\n  steps: [mock /api/typo with 500]\n  verify: [{type: looks_like, name: home}]',
  });
  const { status } = await runTests(cwd, ['--update-shots'], { stateDir: scratchFolder() });
  expect([status, existsSync(join(cwd, 'shop.shots/home.png'))]).toEqual([1, false]);
});

// Windows ends a process outright when another signals it.
test.skipIf(process.platform === 'win32')('Ctrl+C leaves no browser and no file', { timeout: SLOW_MS }, async () => {
  const cwd = scratchFolder({
    'a.browser.yaml': `- {name: signs in, url: /account, steps: [set User to ada, click Sign in], expect: Hello, save_storage: ada}
- {name: hangs, storage: ada, url: /hang, expect: Never}
- {name: waits, storage: ada, url: /account, expect: Hello}`,
  });
  const hanging = new Promise((resolve) => site.route('/hang', resolve));
  const [stateDir, temporary] = [scratchFolder(), scratchFolder()];
  const args = ['--base-url', site.url, '--workers', '1', '--junit', 'junit.xml', ...(hasFfmpeg ? ['--video'] : [])];
  const { child, ended } = startTests(args, { cwd, stateDir, env: { TMPDIR: temporary } });
  await Promise.race([hanging, ended]);
  const { pid } = JSON.parse(readFileSync(join(stateDir, 'test-profile/jev-cdp-mcp/browser.json'), 'utf8'));
  const ours = () => readdirSync(temporary).filter((name) => name.startsWith('jev-'));
  expect(ours()).not.toEqual([]);
  child.kill('SIGINT');
  expect(await ended).toEqual({ status: 130, output: expect.stringContaining('2 interrupted, 1 passed') });
  expect([isAlive(pid), ours()]).toEqual([false, []]);
  expect(junitCases(join(cwd, 'junit.xml')).map(({ children }) => children[0].name)).toEqual([
    'system-out',
    'error',
    'error',
  ]);
});
