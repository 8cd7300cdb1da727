import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { browserPath } from '../../scripts/lib/browser.mjs';
import { browserPids, tabsOf } from '../../scripts/lib/browsers.mjs';
import { CLI } from '../../scripts/lib/paths.mjs';
import { productEnv } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { scratchFolder } from '../support/scratch.js';
import { addAccount, connectOutsider, PATIENTLY, profileOf, signInAs, startServer } from '../support/servers.js';

const hasXvfb = !spawnSync('Xvfb', ['-help']).error;
const site = await startSite();
const account = addAccount(site);
beforeEach(() => site.reset());
afterAll(() => site.close());

async function startDisplay() {
  const xvfb = spawn('Xvfb', ['-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp']);
  afterAll(() => void xvfb.kill());
  const [number] = await once(xvfb.stdout, 'data');
  return { DISPLAY: `:${String(number).trim()}`, WAYLAND_DISPLAY: undefined };
}
const env = hasXvfb ? await startDisplay() : {};

const resumeOf = ({ text }) => /^resume: (\w+)/m.exec(text)[1];

/** Signs in as a person would, unseen by the product, and only in a browser that has windows. */
async function personSignsIn(stateDir: string, user: string) {
  const tab = await (await connectOutsider(profileOf(stateDir))).tabAt(account);
  expect(await tab.evaluate('navigator.userAgent')).not.toContain('Headless');
  await tab.evaluate(`document.forms[0].user.value = '${user}'; document.forms[0].submit()`);
  await expect.poll(() => tab.evaluate('document.title').catch(() => ''), PATIENTLY).toBe('Account');
  return tab;
}

describe.runIf(hasXvfb)('handing over to a person', { timeout: 180_000 }, () => {
  test('a blocked goal gets a window with every tab restored, and resumes once the person has signed in', async () => {
    const stateDir = scratchFolder();
    const server = await startServer({ stateDir, env });
    const form = site.page(`<label>Note <input name=note></label><label><input type=checkbox name=rush> Rush</label>
      <p id=visits></p><script>visits.textContent = 'Visit ' + (sessionStorage.n = +(sessionStorage.n ?? 0) + 1)
        + ' of ' + (localStorage.n = +(localStorage.n ?? 0) + 1)</script>`);
    const guest = { session: 'guest' };
    await server.open(account, { ...guest, isolated: true });
    const ops = [
      signInAs('bob'),
      { op: 'nav', url: form },
      { op: 'type', target: 'Note', text: 'half done' },
      { op: 'toggle', target: 'Rush' },
    ];
    await server.call('browser_act', { ...guest, ops });
    const start = site.page(`<button onclick="report('started'); location = '${account}'">Start</button>`);
    const goal = (input) => server.call('browser_goal', input);
    const blocked = await goal({ url: start, steps: ['click Start', 'click Invoices'], expect: 'Received' });
    expect(blocked.status).toMatch(/^blocked: sign_in/);
    const tabs = (await server.call('browser_tabs')).text;

    const shown = await goal({ resume: resumeOf(blocked), headed: true });
    expect(shown.status).toMatch(/^blocked: sign_in/);
    expect([(await server.call('browser_tabs')).text, (await tabsOf(profileOf(stateDir))).length]).toEqual([tabs, 2]);
    await personSignsIn(stateDir, 'ada');
    expect((await goal({ resume: resumeOf(shown) })).status).toMatch(/^done/);
    expect(site.reports()).toEqual(['started', 'invoices of ada']);

    const restored = await server.call('browser_observe', { ...guest, mode: 'full' });
    expect([restored.row('Note').value, restored.row('Rush').flags]).toEqual(['half done', '✓']);
    expect(restored.text).toContain('Visit 2 of 2');
    expect(restored.warnings).toContain('the tabs were loaded again');
    expect((await server.open(account, guest)).text).toContain('Hello bob');
    expect(site.requests('/sign-in')).toHaveLength(2);
    await server.act({ op: 'clipboard', text: 'a note' }, { op: 'storage', action: 'save', path: 'ada' });
    expect((await server.call('browser_act', { ops: [{ op: 'clipboard' }] })).codes).toEqual(['needs_confirmation']);
    expect((await server.act({ op: 'clipboard', confirm: true })).text).toContain('"a note"');
    await server.close();
    expect(browserPids(stateDir)).toEqual([]);
  });

  test('another client’s tabs stand in the way, and it is named; without tabs it joins the new browser', async () => {
    const stateDir = scratchFolder();
    const [mine, other] = await Promise.all([startServer({ stateDir, env }), startServer({ stateDir, env })]);
    const page = await mine.open(account);
    await other.open(account);
    expect((await mine.call('browser_open', { headed: true })).text).toContain(`(process ${other.pid})`);
    await mine.act({ op: 'type', ref: page.ref('User'), text: 'ada', submit: true });

    await other.call('browser_close');
    const [shown] = await Promise.all([
      mine.open(undefined, { headed: true }),
      mine.open(account, { headed: true, session: 'second' }),
    ]);
    expect([shown.text, (await other.open(account)).text]).toEqual(Array(2).fill(expect.stringContaining('Hello ada')));
    expect((await other.call('browser_sessions')).text).toMatch(/browser: shared .*\(headed/);
    expect(browserPids(stateDir)).toHaveLength(1);
  });

  test.skipIf(spawnSync('xdotool', ['version']).error)(
    'a server’s request for a password reaches the person',
    async () => {
      const vault = site.route('/vault', ({ headers }, response) => {
        const isKnown = headers.authorization === `Basic ${btoa('ada:pw')}`;
        response.writeHead(isKnown ? 200 : 401, {
          'content-type': 'text/html',
          'www-authenticate': 'Basic realm="Vault"',
        });
        response.end(
          isKnown ? '<title>Vault</title><a tabindex=-1 href="/report?value=opened">Open</a>' : 'Who is it?',
        );
      });
      const server = await startServer({ env });
      const goal = (input) => server.call('browser_goal', input);
      const blocked = await goal({ url: vault, steps: ['click Open'] });
      expect(blocked.status).toMatch(/^blocked: sign_in/);
      const shown = await goal({ resume: resumeOf(blocked), headed: true });
      expect(shown.status).toMatch(/^blocked: sign_in/);

      // The prompt is the browser's own: only real keys reach it, and nothing tells when it is up.
      const keys = 'mousemove 600 220 key ctrl+a a d a Tab p w Return'.split(' ');
      const tryKeys = () => {
        execFileSync('xdotool', keys, { env: { ...process.env, ...env } });
        return tabsOf(profileOf(server.stateDir));
      };
      await expect.poll(tryKeys, { ...PATIENTLY, interval: 1_500 }).toMatchObject([{ title: 'Vault' }]);
      expect((await goal({ resume: resumeOf(shown) })).status).toMatch(/^done/);
      expect(site.reports()).toEqual(['opened']);
    },
  );

  test('when no window can be had, the tabs come back headless', async () => {
    const script = `#!/bin/sh\ncase "$*" in *--headless*) exec "${await browserPath()}" "$@";; esac\necho "Missing X server" >&2`;
    const server = await startServer({ env: { ...env, JEVMCP_CHROME: join(scratchFolder({ script }), 'script') } });
    await server.open(account);
    await server.act({ op: 'type', target: 'User', text: 'ada' });
    expect((await server.call('browser_open', { headed: true })).text).toContain('Missing X server');
    expect((await server.call('browser_observe', { mode: 'full' })).row('User').value).toBe('ada');
  });

  test.each([
    ['closing the window', (tab) => tab.close()],
    ['pressing Enter', (_, login) => login.stdin.write('\n')],
  ])('login ends on %s, and the server then finds the person signed in', async (_, finish) => {
    const stateDir = scratchFolder();
    const login = spawn(process.execPath, [CLI, 'login', account], { env: productEnv(stateDir, env) });
    const exited = once(login, 'exit');
    onTestFinished(async () => void (login.kill() && (await exited)));
    expect(String(await once(login.stdout, 'data'))).toContain('Sign in in the window');
    await finish(await personSignsIn(stateDir, 'ada'), login);
    expect([await exited, browserPids(stateDir)]).toEqual([[0, null], []]);
    expect((await (await startServer({ stateDir })).open(account)).text).toContain('Hello ada');
  });
});
