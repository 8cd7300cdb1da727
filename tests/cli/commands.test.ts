import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { browserPids } from '../../scripts/lib/browsers.mjs';
import { startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { CLI } from '../../scripts/lib/paths.mjs';
import { productEnv, runCli } from '../../scripts/lib/product.mjs';
import { scratchFolder } from '../support/scratch.js';
import { startServer } from '../support/servers.js';

const isLinux = process.platform === 'linux';
const jev = await startJevDouble();
beforeEach(() => jev.reset());
afterAll(() => jev.close());

test('the command never reads a code cache that another Node binary made', () => {
  const copy = scratchFolder({ 'package.json': '{"type": "module"}' });
  for (const name of ['cli.js', 'program.cjs']) cpSync(join(dirname(CLI), name), join(copy, name));
  const [cache] = readdirSync(dirname(CLI)).filter((name) => name.endsWith('.cache'));
  // Reading a folder fails, which shows whether the command tried to read it.
  const start = () => execFileSync(process.execPath, [join(copy, 'cli.js'), '--version'], { stdio: 'pipe' });
  mkdirSync(join(copy, cache.replace(/\d+\.cache$/, '1.cache')));
  expect(String(start())).toMatch(/^\d+\.\d+\.\d+/);
  mkdirSync(join(copy, cache));
  expect(start).toThrow(/EISDIR/);
});

describe('setup', () => {
  const saved = (stateDir: string) => readFileSync(join(stateDir, '.env'), 'utf8');

  test('saves a piped key where only the user can read it, and the doctor finds it without showing it', async () => {
    const stateDir = join(scratchFolder(), 'state');
    const setup = await runCli(['setup'], { stateDir, input: '\ufeffexport OPENROUTER_API_KEY="sk-or-canary"\r\n' });
    const doctor = await runCli(['doctor'], { stateDir });
    expect(saved(stateDir)).toBe('JEV_PROVIDER=openrouter\nOPENROUTER_API_KEY=sk-or-canary\n');
    expect(doctor.stdout).toMatch(/ok model: .* from openrouter .* with OPENROUTER_API_KEY from \.env/);
    expect(JSON.stringify([setup, doctor])).not.toContain('canary');
    if (process.platform === 'win32') return;
    expect([stateDir, join(stateDir, '.env')].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  });

  test('replaces a key in place, keeps the rest of the file, and tells when the environment outranks it', async () => {
    const stateDir = scratchFolder({ '.env': '# mine\r\nexport TYPESAFE_API_KEY="old" # work\r\nJEVMCP_HEADLESS=0' });
    const { stdout } = await runCli(['setup'], { stateDir, input: 'new$&', env: { TYPESAFE_API_KEY: 'other' } });
    expect(saved(stateDir)).toBe(
      "# mine\r\nexport TYPESAFE_API_KEY='new$&' # work\r\nJEVMCP_HEADLESS=0\r\nJEV_PROVIDER=typesafe\r\n",
    );
    expect(stdout).toContain('TYPESAFE_API_KEY is also set in the environment');
  });

  test.each([
    ['nothing', [], ''],
    ['two lines', [], 'key\nJEVMCP_ALLOW_JS=1'],
    ['another provider’s key', ['--provider', 'typesafe'], 'sk-or-1'],
  ])('saves nothing when given %s', async (_, flags, input) => {
    const stateDir = scratchFolder();
    const { status, stderr } = await runCli(['setup', ...flags], { stateDir, input });
    expect([status, readdirSync(stateDir)]).toEqual([2, []]);
    expect(stderr).toContain('nothing was saved');
  });

  test.runIf(isLinux && existsSync('/usr/bin/script'))('does not echo a key that is typed on a terminal', async () => {
    const stateDir = scratchFolder();
    const env = { ...productEnv(stateDir), NODE: process.execPath, CLI };
    const terminal = spawn('script', ['-qec', '"$NODE" "$CLI" setup', '/dev/null'], { env });
    let screen = '';
    terminal.stdout.on('data', (chunk) => {
      screen += chunk;
      if (screen.endsWith('(hidden): ')) terminal.stdin.write('canary\r');
    });
    expect(await once(terminal, 'close')).toEqual([0, null]);
    expect(saved(stateDir)).toContain('TYPESAFE_API_KEY=canary');
    expect(screen).toMatch(/^(?!.*canary).*Saved/s);
  });
});

describe('doctor', () => {
  async function findings(options, ...flags: string[]) {
    const { status, stdout } = await runCli(['doctor', '--json', ...flags], options);
    return { status, ...Object.fromEntries(JSON.parse(stdout).findings.map((each) => [each.topic, each])) };
  }

  test('starts, sends and writes nothing unless it is live', async () => {
    const stateDir = scratchFolder();
    const server = await startServer({ stateDir, env: jev.env });
    expect((await server.call('browser_doctor')).text).toMatch(/: ready\nok browser: launches /);
    expect([readdirSync(stateDir), jev.requests]).toEqual([[], []]);

    jev.script({ placed: 0.99 });
    const { text } = await server.call('browser_doctor', { live: true });
    expect(text).toMatch(/ok live browser: \S+ answered.*\nok live model: \S+ answered one question/);
    expect([browserPids(stateDir).length, jev.requests.length]).toEqual([1, 1]);
  });

  test('says what a missing browser, a missing key and a misspelt variable block, and the fix', async () => {
    const found = await findings({ env: { JEVMCP_CHROME: '/no/such/chrome', JEVMCP_DENY_DOMAIN: 'bank.test' } });
    expect(found).toMatchObject({
      status: 1,
      browser: { level: 'problem', blocks: expect.any(String), fix: expect.stringContaining('JEVMCP_CHROME') },
      model: { level: 'note', blocks: expect.stringContaining('free words'), fix: expect.stringContaining('setup') },
      variables: { found: expect.stringContaining('JEVMCP_DENY_DOMAIN') },
    });
  });

  test('names a bad setting, from the command line and as a tool', async () => {
    const env = { JEVMCP_HEADLESS: 'maybe' };
    expect(await findings({ env })).toMatchObject({
      status: 1,
      settings: { found: expect.stringContaining('JEVMCP_HEADLESS') },
    });
    expect((await (await startServer({ env })).call('browser_doctor')).text).toContain('JEVMCP_HEADLESS is "maybe"');
  });

  test.runIf(isLinux)('tells where a snap’s profile goes, and passes on the words of one that fails', async () => {
    const home = scratchFolder({
      chromium: '#!/bin/sh\n# /snap/bin/chromium\necho "This requires the chromium snap to be installed." >&2; exit 1',
    });
    const env = { HOME: home, JEVMCP_CHROME: join(home, 'chromium'), ...jev.env, TYPESAFE_API_KEY: 'wrong' };
    const found = await findings({ env, stateDir: join(home, '.state') }, '--live');
    expect(found.profile.found).toMatch(/snap\/chromium\/common\/.* \(a snap cannot write to /);
    expect(found['live browser'].found).toContain('It said: This requires the chromium snap');
    expect(found['live browser'].fix).toContain('Install that snap');
    expect(found['live model'].found).toContain('401');
  });

  test.runIf(process.getuid?.() === 0)('explains the sandbox to root', async () => {
    const { sandbox } = await findings({ env: { JEVMCP_SANDBOX: 'on' } });
    expect(sandbox).toMatchObject({ level: 'problem', fix: expect.stringContaining('ordinary user') });
  });
});

test.runIf(isLinux)('login says so when there is no display', async () => {
  const env = { DISPLAY: undefined, WAYLAND_DISPLAY: undefined };
  const { status, stderr } = await runCli(['login', 'shop.test'], { env });
  expect([status, stderr]).toEqual([1, expect.stringContaining('no window can be shown')]);
});
