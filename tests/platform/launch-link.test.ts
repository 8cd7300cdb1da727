import { mkdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { browserPath } from '../../scripts/lib/browser.mjs';
import { browserPids } from '../../scripts/lib/browsers.mjs';
import { productEnv } from '../../scripts/lib/product.mjs';
import { launchFlags } from '../../src/app/chrome/flags.js';
import { openBrowserLink } from '../../src/app/chrome/link.js';
import { Profile } from '../../src/app/chrome/profile.js';
import { loadSettings } from '../../src/app/settings/settings.js';
import { Deadline } from '../../src/core/deadline.js';
import { scratchFolder } from '../support/scratch.js';

async function open(stateDir: string, env = {}, ms = 50_000) {
  const link = await openBrowserLink(loadSettings(productEnv(stateDir, env)), {}, new Deadline(ms));
  onTestFinished(() => link.release({ shutdown: true }));
  return link;
}

test('the user’s disabled features join ours, and the sandbox follows its setting', () => {
  const flags = (env) => launchFlags(loadSettings({ JEVMCP_STATE_DIR: scratchFolder(), ...env }), '/p', true);
  const lists = flags({ JEVMCP_CHROME_ARGS: '--disable-features=Mine' }).filter((flag) => flag.includes('-features='));
  expect(lists).toEqual([expect.stringMatching(/Translate.*,Mine$/), expect.stringMatching(/^--enable-features=/)]);
  expect(flags({ JEVMCP_SANDBOX: 'on' })).not.toContain('--no-sandbox');
  expect(flags({ JEVMCP_SANDBOX: 'off' })).toContain('--no-sandbox');
});

test('of many that find the profile’s lock stale at once, one at a time takes it', async () => {
  const dir = scratchFolder();
  let [inside, most] = [0, 0];
  const work = async () => {
    most = Math.max(most, ++inside);
    await sleep(5);
    inside--;
  };
  for (let round = 0; round < 10; round++) {
    mkdirSync(join(dir, 'jev-cdp-mcp/lock'), { recursive: true });
    utimesSync(join(dir, 'jev-cdp-mcp/lock'), 0, 0);
    await Promise.all(Array.from({ length: 6 }, () => new Profile(dir).locked(new Deadline(30_000), work)));
  }
  expect(most).toBe(1);
});

describe.skipIf(process.platform === 'win32')('launching', () => {
  const script = (body: string) => ({ JEVMCP_CHROME: join(scratchFolder({ chrome: `#!/bin/sh\n${body}` }), 'chrome') });

  test('a failure has the browser’s own words and the remedy', async () => {
    const env = script('echo "[1:1:ERROR:zygote.cc:1] No usable sandbox!" >&2; exit 1');
    await expect(open(scratchFolder(), env)).rejects.toMatchObject({
      code: 'browser_unavailable',
      message: expect.stringMatching(/exited with status 1\. It said: No usable sandbox!$/),
      next: expect.stringContaining('JEVMCP_SANDBOX=off'),
    });
  });

  test('a browser that never opens its port is not left behind', async () => {
    const state = scratchFolder();
    await expect(open(state, script('sleep 60'), 500)).rejects.toThrow(/opened no debugging port/);
    await expect.poll(() => browserPids(state)).toEqual([]);
  });

  test('a lock from another host name, a reused process id and damaged preferences are got over', async () => {
    const state = scratchFolder({ 'chrome-profile/Default/Preferences': '{"net":' });
    const profile = join(state, 'chrome-profile');
    symlinkSync('an-old-container-7', join(profile, 'SingletonLock'));
    mkdirSync(join(profile, 'jev-cdp-mcp'));
    const record = join(profile, 'jev-cdp-mcp/browser.json');
    writeFileSync(record, JSON.stringify({ pid: process.pid, headless: true, command: [] }));
    utimesSync(record, 0, 0);

    const link = await open(state);
    expect(link.kind).toBe('launched');
    expect(statSync(profile).mode & 0o777).toBe(0o700);
    await link.release();
    const preferences = JSON.parse(readFileSync(join(profile, 'Default/Preferences'), 'utf8'));
    expect(preferences.net.network_prediction_options).toBe(2);
  });

  test('another container keeps the profile while its heart beats, and no longer', async () => {
    const record = JSON.stringify({ pid: 7, host: 'other', headless: true, command: [] });
    const profile = new Profile(scratchFolder({ 'jev-cdp-mcp/browser.json': record }));
    symlinkSync('other-7', join(profile.dir, 'SingletonLock'));
    const beat = (agoMs: number) =>
      utimesSync(join(profile.dir, 'jev-cdp-mcp/browser.json'), 0, new Date(Date.now() - agoMs));
    beat(1_000);
    const asking = profile.assertNotUsedElsewhere();
    beat(0);
    await expect(asking).rejects.toThrow('process 7 on other');
    beat(8_500);
    await expect(profile.assertNotUsedElsewhere()).resolves.toBeUndefined();
  });

  test('where the file cannot be trusted with it, the settings page is told to keep logins', async () => {
    const state = scratchFolder();
    const env = { JEVMCP_CHROME: await browserPath() };
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
    await (await open(state, env).finally(() => platform.mockRestore())).release();
    const read = (name) => JSON.parse(readFileSync(join(state, 'chrome-profile/Default', name), 'utf8')).session;
    expect({ ...read('Preferences'), ...read('Secure Preferences') }).toMatchObject({ restore_on_startup: 1 });
  });

  test('a browser that we did not start keeps its profile, and is named', async () => {
    const state = scratchFolder();
    await open(state);
    const [pid] = browserPids(state);
    const folder = join(state, 'chrome-profile/jev-cdp-mcp');
    renameSync(folder, `${folder}-away`);
    await expect(open(state)).rejects.toThrow(`in use by another browser (process ${pid} on ${hostname()})`);
    rmSync(folder, { recursive: true });
    renameSync(`${folder}-away`, folder);
    expect(browserPids(state)).toEqual([pid]);
  });

  test('a kept browser is joined again, until the settings change or it is shut down', async () => {
    const state = scratchFolder();
    const keep = { JEVMCP_KEEP_BROWSER: '1' };
    await (await open(state, keep)).release();
    const kept = browserPids(state);
    const again = await open(state, keep);
    expect([again.kind, browserPids(state)]).toEqual(['shared', kept]);
    await again.release();

    const changed = await open(state, { ...keep, JEVMCP_CHROME_ARGS: '--lang=de' });
    expect(changed.kind).toBe('launched');
    await changed.release({ shutdown: true });
    expect(browserPids(state)).toEqual([]);
  });
});
