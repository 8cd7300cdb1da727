import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeEach, expect, test, vi } from 'vitest';
import { BIN, CLI } from '../../scripts/lib/paths.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { liveShell } from '../support/live.js';
import { scratchFolder } from '../support/scratch.js';

vi.setConfig({ testTimeout: 180_000 });
const site = await startSite();
beforeEach(() => site.reset());
afterAll(() => site.close());

const TERMINAL = { NODE_OPTIONS: '--import=data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true' };
const ORDER = site.page(`<label>Name <input id="who"></label>
  <ul>${['Early', 'Late'].map((name) => `<li>${name} <button onclick="report('${name}')">Select</button></li>`).join('')}</ul>
  <button onclick="report('paid by ' + who.value); note.append('Thank you')">Pay now</button>
  <button onclick="report('added'); note.textContent = 'Added ' + who.value">Add</button><p id="note"></p>
  <label>Photo <input type="file" onchange="this.files[0].text().then(report)"></label>`);
const refOf = (table: string, row: string): string => new RegExp(`^(e\\d+) ${row}`, 'm').exec(table)[1];
const resumeIn = (reply: string): string => /^resume: (\w+)/m.exec(reply)[1];

test('commands share a page, with its refs and deltas, until it is closed', async () => {
  const { run, ok, holders, expectNothingLeft } = liveShell();
  const add = refOf(await ok(['open', ORDER]), 'btn Add');
  const [holder] = holders();

  const stepped = await ok(['act', 'set Name to {{who}}', `click ${add}`, '--value', 'who=Zoë 🌍']);
  expect(stepped).toMatch(/status: done.*\[delta#.*Added Zoë 🌍/s);
  expect(await ok(['observe', '--session', 'default'], { script: CLI })).toContain('= no change');
  expect(await ok(['act', JSON.stringify({ op: 'click', ref: add })])).toContain('1/1 ops ok');
  const input = Buffer.from(
    `\ufeff[{"op": "type", "target": "Name", "text": "Ada"},\r\n{"op": "click", "ref": "${add}"}]`,
    'utf16le',
  );
  expect(JSON.parse(await ok(['act', '--file', '-', '--json'], { input }))).toMatchObject({ ok: true });
  expect(site.reports()).toEqual(['added', 'added', 'added']);
  expect(await run(['act', '{"op": "click", "ref": "e999"}'])).toMatchObject({ status: 1 });

  expect(await ok(['assert', 'Added Ada', '--absent', 'Thank you', '--url', '/page-'])).toMatch(/^PASS/);
  const failed = await run(['assert', 'Added Ad', '--json']);
  expect([failed.status, JSON.parse(failed.stdout).pass]).toEqual([1, false]);
  const malformed = await run(['assert', '{"type": "nope"}', '--json']);
  expect([malformed.status, JSON.parse(malformed.stdout).error.code]).toEqual([2, 'invalid_request']);
  expect(await run(['act', '--nope'])).toMatchObject({ status: 2, stderr: expect.stringContaining('unknown option') });

  expect(await ok(['tabs', 'new', site.page('<h1>Second</h1>')])).toContain('[1] *');
  expect(JSON.parse(await ok(['tabs', 'switch', '0', '--json'])).tabs).toMatchObject([{ current: true }, {}]);
  expect(await ok(['observe', '--session=default', '--read', 'text'])).toContain('Added Ada');

  expect(await ok(['close'])).toBe('closed session "default" (2 tabs)\n');
  await expectNothingLeft(holder);
});

test('hints name commands and flags, and leave the page’s own words alone', async () => {
  const { run, ok } = liveShell();
  const links = Array.from({ length: 600 }, (_, index) => `<a href="#${index}">Chapter ${index}</a>`).join('<br>');
  const table = await ok(['open', site.page(`<button>Use browser_observe</button>${links}`)]);
  expect(table).toContain('btn Use browser_observe');
  const [, offset] = /left out: `observe --find words`, or --offset (\d+)/.exec(table);
  expect(await ok(['observe', '--session', 'default', '--offset', offset])).toContain(
    `Chapter ${Number(offset) - 1}\n`,
  );
  expect((await run(['tabs', 'switch', '7'])).stderr).toContain('`open --target-id` adopts');
  await ok(['close']);
});

test('a pause is answered by a later command, and no step runs twice', async () => {
  const { run, ok } = liveShell();
  const inShop = ['run', '--session', 'shop/ü 1'];
  const steps = ['click Add', 'type {{name}} into Name', 'click Select', 'click Pay now'].flatMap((step) => [
    '--step',
    step,
  ]);
  const value = await run([...inShop, '--url', ORDER, ...steps, '--expect', 'Thank you']);
  const id = resumeIn(value.stdout);
  expect(value.status).toBe(3);
  expect(value.stdout).toContain(`next: jev-cdp-mcp run --session "shop/ü 1" --resume ${id} --value "name=…"`);
  expect(await run(['run', '--resume', id])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/not open.*had --session, give it/),
  });

  const choice = JSON.parse((await run([...inShop, '--resume', id, '--value', 'name=Ada', '--json'])).stdout);
  expect(choice.status).toBe('needs_decision');
  const consent = await run([...inShop, '--resume', choice.resume, '--choice', '2']);
  const other = await run([...inShop, '--resume', resumeIn(consent.stdout), '--confirm', 'Delete']);
  expect([consent.status, other.status, site.reports()]).toEqual([3, 3, ['added', 'Late']]);

  const answer = [...inShop, '--resume', resumeIn(other.stdout), '--confirm', 'Pay now'];
  expect(await ok(answer)).toContain('verified: PASS');
  expect(await run(answer)).toMatchObject({ status: 2, stderr: expect.stringContaining('already been resumed') });
  expect(site.reports()).toEqual(['added', 'Late', 'paid by Ada']);
});

test('paths and upload folders are those of the calling command', async () => {
  const { run, ok } = liveShell();
  const first = scratchFolder({ 'photo.txt': 'first' });
  const second = scratchFolder({ 'photo.txt': 'second', 'people.csv': 'Name\nAda\nBo\n' });
  await ok(['open', ORDER], { cwd: first });
  const outside = await run(['act', `upload "${join(first, 'photo.txt')}" to Photo`], { cwd: second });
  expect(outside).toMatchObject({ status: 3, stdout: expect.stringContaining('needs_confirmation') });
  await ok(['act', 'upload photo.txt to Photo'], { cwd: second });
  await expect.poll(site.reports, { timeout: 50_000 }).toEqual(['second']);

  const live = (...args: string[]) => ok(['run', '--session', 'default', ...args], { cwd: second });
  const each = ['--each', 'people.csv', '--url', ORDER, '--step', 'fill the form', '--step', 'click Add'];
  expect(await live(...each, '--expect', 'Added {{Name}}')).toContain('each: 2 done');
  const table = site.page('<table><tr><th>Item<th>Count<tr><td>Pens<td>3<tr><td>Ink<td>4</table>');
  await live('--url', table, '--step', 'collect the table', '--output', 'out/rows.csv', '--video', 'run.webm');
  expect(readFileSync(join(second, 'out/rows.csv'), 'utf8')).toMatch(/Pens,3\s+Ink,4/);
  expect(existsSync(join(second, 'run.webm'))).toBe(true);
});

test('a session can have its own cookies, from a saved sign-in', async () => {
  const { ok, home } = liveShell();
  const url = site.page('<p id="note"></p><script>note.append("Cookies: " + (document.cookie || "none"))</script>');
  const cookie = { name: 'who', value: 'ada', domain: '127.0.0.1', path: '/', expires: -1, sameSite: 'Lax' };
  const cookies = [{ ...cookie, httpOnly: false, secure: false }];
  writeFileSync(join(home, 'ada.json'), JSON.stringify({ cookies, origins: [] }));
  await ok(['run', '--session', 'ada', '--storage', './ada.json', '--url', url, '--expect', 'who']);
  await ok(['run', '--session', 'Ada', '--isolated', '--url', url, '--expect', 'Cookies: none']);
  await ok(['act', '--session', 'ada', 'reload']);
  await ok(['assert', '--session', 'ada', 'who']);
  await ok(['close', '--session', 'ada']);
  await ok(['assert', '--session', 'Ada', 'Cookies: none']);
});

test('a command with other settings, or of another build, is refused, and can still close the session', async () => {
  const { run, ok, stateDir, holders, expectNothingLeft } = liveShell();
  await ok(['open', ORDER]);
  const [holder] = holders();
  const expectRefused = async (words: string, options = {}) => {
    const { status, stderr } = await run(['act', 'click Add'], options);
    expect([status, stderr]).toEqual([2, expect.stringContaining(words)]);
    expect(stderr).not.toContain('canary');
  };
  const stricter = { JEVMCP_DENY_DOMAINS: '127.0.0.1', JEVMCP_SECRET_PIN: 'canary' };
  await expectRefused('(JEVMCP_DENY_DOMAINS, JEVMCP_SECRET_PIN)', { env: stricter });
  await ok(['assert', 'Pay now']);
  writeFileSync(join(stateDir, '.env'), 'JEVMCP_CONFIRM=person');
  await expectRefused('(JEVMCP_CONFIRM)');
  writeFileSync(join(stateDir, '.env'), 'not a setting');
  await expectRefused('line 1 of');

  const build = join(scratchFolder(), 'dist');
  mkdirSync(build);
  for (const name of ['cli.cjs', 'live-client.cjs', 'program.cjs']) cpSync(join(dirname(BIN), name), join(build, name));
  const script = join(build, 'cli.cjs');
  await expectRefused('another build', { script });
  expect(site.reports()).toEqual([]);

  // A command that finds its holder never loads the program.
  writeFileSync(join(build, 'program.cjs'), 'throw new Error("loaded")');
  await ok(['close'], { script });
  await expectNothingLeft(holder);
});

test('under JEVMCP_CONFIRM=person, only the person at the command’s terminal can consent', async () => {
  const { run, ok } = liveShell({ env: { JEVMCP_CONFIRM: 'person' } });
  await ok(['open', ORDER]);
  const pay = ['act', 'click Pay now', '--confirm', 'Pay now'];
  expect(await run(pay, { input: 'y\n' })).toMatchObject({ status: 1 });
  const refused = await run(pay, { env: TERMINAL, input: 'n\n' });
  expect([refused.status, refused.stderr, site.reports()]).toEqual([1, expect.stringContaining('Go ahead?'), []]);
  await ok(pay, { env: TERMINAL, input: 'y\n' });
  expect(site.reports()).toEqual(['paid by ']);
});

test.each([
  [['act', 'click', 'Save'], 'act "click Save"'],
  [['act', 'click Save', '{"op": "reload"}'], 'cannot be mixed'],
  [['act', '{op:click,ref:e3}'], 'not JSON'],
  [['assert', 'not', 'saved'], 'one phrase or several'],
  [['open', 'shop.test', '--session', ''], 'Give a name'],
  [['run', '--resume', '', '--step', 'click Pay'], 'Give the id'],
  [['observe'], "missing required argument 'url'"],
])('%j is wrong usage, and starts nothing', async (args, words) => {
  const { run, stateDir } = liveShell();
  expect(await run(args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
  expect(existsSync(stateDir)).toBe(false);
});
