// Conditions of Windows, macOS and Ubuntu, simulated. Nothing here shows that the product runs on those systems.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs, { mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { processLister } from '../../scripts/lib/browsers.mjs';
import { chromeDownload, deniesSandboxToDownloads, testRunnerLack } from '../../scripts/lib/machine.mjs';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { findAttachAddress } from '../../src/app/chrome/attach.js';
import { discoverBrowsers } from '../../src/app/chrome/discover.js';
import { launchFlags } from '../../src/app/chrome/flags.js';
import { openBrowserLink } from '../../src/app/chrome/link.js';
import { downloadDirOf, isEverydayProfile } from '../../src/app/chrome/own-folders.js';
import type { Machine } from '../../src/app/chrome/places.js';
import { keepLogins } from '../../src/app/chrome/preferences.js';
import { Profile } from '../../src/app/chrome/profile.js';
import { loadSettings } from '../../src/app/settings/settings.js';
import { replaceFile } from '../../src/app/storage/replace-file.js';
import { CLIENTS } from '../../src/cli/install/clients.js';
import { addEntry, entryIn } from '../../src/cli/install/entry.js';
import { toml } from '../../src/cli/install/toml-format.js';
import { Deadline } from '../../src/core/deadline.js';
import { scratchFolder } from '../support/scratch.js';

const settingsWith = (env = {}) => loadSettings({ JEVMCP_STATE_DIR: scratchFolder(), ...env });
const machine = (platform: Machine['platform'], home: string, env = {}) => ({ platform, home, env, isWsl: false });
const refusal = (code: string) => Object.assign(new Error(code), { code });

/** Replaces a function of `fs` for this test, for its named imports too. */
function replaceInFs(name: 'rename' | 'readFileSync', make: (original) => (...args) => unknown) {
  const replacement = make(fs[name]);
  const spy = vi.spyOn(fs, name).mockImplementation(replacement);
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

async function startProcess(command: string, args: string[]): Promise<number> {
  const child = spawn(command, args, { stdio: 'ignore' });
  onTestFinished(() => void child.kill());
  await once(child, 'spawn');
  return child.pid;
}

test('the flags that Windows, macOS and Edge need are passed, and the user’s features join ours', () => {
  const flags = launchFlags(settingsWith({ JEVMCP_CHROME_ARGS: '--enable-features=Mine' }), '/p', true);
  expect(flags).toEqual(expect.arrayContaining(['--do-not-de-elevate', '--disable-stack-profiler']));
  expect(flags.filter((flag) => flag.includes('-features='))).toEqual([
    expect.stringMatching(/TcpPortRandomizationWin.*MacAppCodeSignClone.*msForceBrowserSignIn/),
    '--enable-features=SkipListAccountsWithoutGaiaCookies,WebMCP,Mine',
  ]);
});

describe('an everyday profile', () => {
  const windows = machine('win32', 'C:\\Users\\me');
  const mac = machine('darwin', '/Users/me');
  const linux = machine('linux', '/home/me', { XDG_CONFIG_HOME: '/xdg' });

  test.each([
    ['c:/users/me/appdata/local/google/chrome/user data/', windows, true],
    ['C:\\Users\\me\\AppData\\Local\\Microsoft\\Edge Dev\\User Data\\Profile 2', windows, true],
    ['/Users/me/Library/Application Support/Google/Chrome/Default', mac, true],
    ['/home/me/.config/google-chrome-unstable', linux, true],
    ['/xdg/chromium', linux, true],
    ['/home/me/snap/chromium/common/chromium', linux, true],
    ['/home/me/.config/google-chrome-for-agents', linux, false],
    ['/home/me/snap/chromium/common/jev-cdp-mcp/1', linux, false],
  ])('is known by its place: %s', (folder, on, isEveryday) => {
    expect(isEverydayProfile(folder, on)).toBe(isEveryday);
  });

  test.runIf(process.platform === 'linux')('is refused untouched, also behind a link', async () => {
    const config = scratchFolder({ 'chromium/Default/Sessions/Tabs_1': 'tabs', 'chromium/Default/Preferences': '{}' });
    vi.stubEnv('XDG_CONFIG_HOME', config);
    onTestFinished(() => void vi.unstubAllEnvs());
    symlinkSync(join(config, 'chromium'), join(config, 'link'));
    const before = readdirSync(config, { recursive: true });
    const settings = settingsWith({ JEVMCP_PROFILE_DIR: join(config, 'link'), JEVMCP_CHROME: process.execPath });
    await expect(openBrowserLink(settings, {}, new Deadline(30_000))).rejects.toThrow('everyday profile');
    expect(readdirSync(config, { recursive: true })).toEqual(before);
    expect(readFileSync(join(config, 'chromium/Default/Preferences'), 'utf8')).toBe('{}');
  });
});

test('a port file that macOS denies is named, and a port that waits for approval is still found', async () => {
  const settings = settingsWith({ JEVMCP_ATTACH_PROFILE_DIR: scratchFolder() });
  const chrome = createServer((_, response) => response.writeHead(404).end());
  await once(chrome.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void chrome.close());
  const discover = () => discoverBrowsers(settings, [chrome.address().port], new Deadline(30_000));
  expect(await discover()).toEqual([]);
  replaceInFs('readFileSync', (read) => (path, ...rest) => {
    if (String(path).endsWith('DevToolsActivePort')) throw refusal('EPERM');
    return read(path, ...rest);
  });
  await expect(findAttachAddress(settings, new Deadline(30_000))).rejects.toMatchObject({
    message: expect.stringContaining('EPERM'),
    next: expect.stringContaining('JEVMCP_CDP_URL=9222'),
  });
  expect(await discover()).toEqual([{ url: `http://127.0.0.1:${chrome.address().port}` }]);
});

test('a rename that Windows refuses for a moment is tried again', async () => {
  const folder = scratchFolder({ file: 'old' });
  let refusals = 2;
  replaceInFs(
    'rename',
    (rename) => (from, to, done) => (refusals-- > 0 ? done(refusal('EPERM')) : rename(from, to, done)),
  );
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  await replaceFile(join(folder, 'file'), 'new').finally(() => platform.mockRestore());
  expect([refusals, readdirSync(folder), readFileSync(join(folder, 'file'), 'utf8')]).toEqual([-1, ['file'], 'new']);
});

test('a browser that never lets logins be kept holds up three launches at most', async () => {
  const profile = scratchFolder({ 'jev-cdp-mcp/browser.json': '' });
  const send = vi.fn().mockRejectedValue(new Error('no settings page'));
  for (let launch = 0; launch < 5; launch++) {
    await keepLogins(profile, { root: { send } }, new Deadline(30_000)).catch(() => {});
  }
  expect(send).toHaveBeenCalledTimes(3);
});

describe.skipIf(process.platform === 'win32')('with stand-in processes', () => {
  test('a browser of this machine is still its own after the host name changes', async () => {
    const profile = new Profile(scratchFolder());
    const args = ['-e', 'setInterval(() => {}, 1000)', '--', `--user-data-dir=${profile.dir}`];
    const pid = await startProcess(process.execPath, args);
    const record = join(profile.dir, 'jev-cdp-mcp/browser.json');
    mkdirSync(join(profile.dir, 'jev-cdp-mcp'));
    writeFileSync(record, JSON.stringify({ pid, host: 'former-name', headless: true, command: [] }));
    symlinkSync(`former-name-${pid}`, join(profile.dir, 'SingletonLock'));
    const heartbeat = setInterval(() => utimesSync(record, new Date(), new Date()), 50);
    await expect(profile.assertNotUsedElsewhere().finally(() => clearInterval(heartbeat))).resolves.toBeUndefined();
  });

  test('a dead server whose process id is reused no longer counts, and one that slept still does', async () => {
    const other = await startProcess('sleep', ['60']);
    const files = { [`jev-cdp-mcp/clients/${other}-a`]: 'T1', [`jev-cdp-mcp/clients/${process.pid}-b`]: 'T2' };
    const profile = new Profile(scratchFolder(files));
    for (const file of Object.keys(files)) utimesSync(join(profile.dir, file), 0, 0);
    const left = await profile.locked(new Deadline(30_000), async () => profile.takeLeftTabs());
    expect([left, profile.clients().map(({ pid }) => pid)]).toEqual([['T1'], [process.pid]]);
  });

  test('a snap downloads to a folder that it can write to', () => {
    const chrome = join(scratchFolder({ chromium: '#!/bin/sh\nexec /snap/bin/chromium "$@"\n' }), 'chromium');
    const folderWith = (chrome) => downloadDirOf({ chrome, stateDir: '/home/me/.state' }, machine('linux', '/home/me'));
    expect(folderWith(chrome)).toMatch(/^\/home\/me\/snap\/chromium\/common\//);
    expect(folderWith(process.execPath)).toBe('/home/me/.state/downloads');
  });
});

test('Codex passes on a key’s address with the key, also after an upgrade, unless the user chose the list', () => {
  const codex = CLIENTS.find(({ id }) => id === 'codex');
  const launch = { node: 'node', script: 'cli.js', env: {} };
  const listAfter = (text: string) => entryIn(codex, toml.parse(addEntry(toml, text, codex, launch))).env_vars;
  const installedWith = (env_vars) => addEntry(toml, '', { section: codex.section, defaults: { env_vars } }, launch);
  const needed = ['TYPESAFE_BASE_URL', 'TYPESAFE_MODEL', 'JEV_PROVIDER', 'ALL_PROXY', 'TEXT_MODEL_BASE_URL'];
  expect(listAfter('')).toEqual(expect.arrayContaining(needed));
  expect(listAfter(installedWith(codex.formerDefaults.env_vars))).toEqual(listAfter(''));
  expect(listAfter(installedWith(['MINE']))).toEqual(['MINE']);
});

describe('setting up the tests', () => {
  test('says at once which Node it needs', () => {
    const versions = ['20.18.1', '20.19.0', '21.7.0', '22.11.0', '22.12.0', '24.0.0'];
    expect(versions.filter((version) => testRunnerLack(version))).toEqual(['20.18.1', '21.7.0', '22.11.0']);
    const oldNode = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"20.18.1"})';
    const args = ['--import', oldNode, join(ROOT, 'scripts/setup.mjs'), '--tests'];
    const { status, stderr } = spawnSync(process.execPath, args, { encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/need Node 20\.19.*this is 20\.18\.1/)]);
  });

  test('fetches a browser for the right processor, and knows where it gets no sandbox', () => {
    const on = (arch, node) => chromeDownload({ platform: 'linux', arch, versions: { node } });
    expect(on('x64', '20.19.0')).toContain('browsers@2');
    expect(on('arm64', '22.12.0')).toContain('browsers@3');
    expect(() => on('arm64', '20.19.0')).toThrow('Node 22.12');
    const rules = scratchFolder({ on: '1\n', off: '0\n' });
    expect(['on', 'off', 'none'].filter((name) => deniesSandboxToDownloads(join(rules, name)))).toEqual(['on']);
  });

  test('lists processes on Windows without ps', () => {
    expect(processLister('win32')[0]).toBe('powershell.exe');
  });
});
