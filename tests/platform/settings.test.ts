import { homedir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/app/settings/settings.js';
import { scratchFolder } from '../support/scratch.js';

const load = (env: Record<string, string> = {}, file?: string) =>
  loadSettings({ JEVMCP_STATE_DIR: scratchFolder(file ? { '.env': file } : {}), ...env });

test('defaults', () => {
  const settings = load();
  expect(settings).toMatchObject({
    mode: 'launch',
    headless: true,
    window: { width: 1280, height: 860 },
    sandbox: 'auto',
    profileDir: join(settings.stateDir, 'chrome-profile'),
    domainLock: undefined,
    confirm: 'caller',
    allowJs: false,
    allowUploads: true,
    uploadDirs: [process.cwd(), join(settings.stateDir, 'downloads')],
    maxActions: 250,
    maxText: 6000,
    maxReply: 8000,
    settleTimeoutMs: 4000,
  });
});

test('the environment outranks the file, unless it is blank', () => {
  const settings = load(
    { JEVMCP_MAX_TEXT: '10', JEVMCP_MAX_ACTIONS: ' ' },
    'JEVMCP_MAX_TEXT=20\nJEVMCP_MAX_ACTIONS=30',
  );
  expect([settings.maxText, settings.maxActions]).toEqual([10, 30]);
});

test.each([
  'TYPESAFE_API_KEY=k-1\nJEVMCP_HEADLESS=0\n',
  '\ufeffTYPESAFE_API_KEY=k-1\r\nJEVMCP_HEADLESS=0\r\n',
  '# keys\nexport TYPESAFE_API_KEY="k-1" # mine\n\n  JEVMCP_HEADLESS = \'off\'',
])('the file %j reads the same', (file) => {
  expect(load({}, file)).toMatchObject({ headless: false, variables: { TYPESAFE_API_KEY: 'k-1' } });
});

test('values as people write them', () => {
  const settings = load({
    JEVMCP_CDP_URL: 'localhost:9333',
    JEVMCP_CDP_HEADERS: 'Authorization: Bearer a=b',
    JEVMCP_WINDOW: '390 X 844',
    JEVMCP_SANDBOX: '0',
    JEVMCP_PROFILE_DIR: '~/профиль',
    JEVMCP_ALLOW_DOMAINS: 'a.test, *.b.test; c.test',
    JEVMCP_CONFIRM_PATTERNS: 'publish now, x{1,3}; 发布',
    JEVMCP_SETTLE_TIMEOUT: '0.5',
    JEVMCP_SECRET_BANK_PW: ' p w ',
    JEVMCP_SECRET_BANK_PW_DOMAINS: 'bank.test',
  });
  expect(settings).toMatchObject({
    mode: 'attach',
    cdpUrl: 'http://localhost:9333/',
    cdpHeaders: { Authorization: 'Bearer a=b' },
    window: { width: 390, height: 844 },
    sandbox: 'off',
    profileDir: join(homedir(), 'профиль'),
    allowDomains: ['a.test', '*.b.test', 'c.test'],
    confirmPatterns: ['publish now', 'x{1,3}', '发布'],
    settleTimeoutMs: 500,
    secrets: [{ name: 'BANK_PW', value: ' p w ', domains: ['bank.test'] }],
  });
});

test('a flag’s value keeps its spaces, however it is quoted', () => {
  const words = fc.array(fc.stringMatching(/^[\w*.\\:,~]{1,8}$/), { minLength: 1, maxLength: 4 });
  const stateDir = scratchFolder();
  const property = fc.property(words, (parts) => {
    const value = parts.join(' ');
    for (const flag of [`--a="${value}"`, `'--a=${value}'`, `--a=${value}`]) {
      const { chromeArgs } = loadSettings({ JEVMCP_STATE_DIR: stateDir, JEVMCP_CHROME_ARGS: `--x ${flag}  --y` });
      expect(chromeArgs).toEqual(['--x', `--a=${value}`, '--y']);
    }
  });
  fc.assert(property, { seed: 2 });
});

test.each([
  ['JEVMCP_MODE', 'remote'],
  ['JEVMCP_HEADLESS', 'maybe'],
  ['JEVMCP_WINDOW', 'big'],
  ['JEVMCP_MAX_ACTIONS', '1.5'],
  ['JEVMCP_MAX_REPLY', '-1'],
  ['JEVMCP_SETTLE_TIMEOUT', '4000'],
  ['JEVMCP_SETTLE_POLL_MS', 'often'],
  ['JEVMCP_CHROME_ARGS', '--a="b'],
  ['JEVMCP_CHROME_ARGS', 'incognito'],
  ['JEVMCP_ALLOW_DOMAINS', 'shop.*'],
  ['JEVMCP_ALLOW_DOMAINS', ','],
  ['JEVMCP_CONFIRM_PATTERNS', 'pay (now'],
  ['JEVMCP_CONFIRM', 'nobody'],
])('%s=%s is an error that names the variable', (name, value) => {
  expect(() => load({ [name]: value })).toThrow(
    expect.objectContaining({ code: 'invalid_request', message: expect.stringContaining(name) }),
  );
});

test.each([
  ['JEVMCP_CDP_URL', 'ftp://grid.test/?token=canary'],
  ['JEVMCP_CDP_HEADERS', '{"Authorization": "canary"'],
])('a bad %s is not echoed', (name, value) => {
  expect(() => load({ [name]: value })).toThrow(new RegExp(`^${name}(?!.*canary)`));
});
