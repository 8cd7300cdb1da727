import { expect, test } from 'vitest';
import { discoverBrowsers } from '../../src/app/chrome/discover.js';
import { openBrowserLink } from '../../src/app/chrome/link.js';
import { loadSettings } from '../../src/app/settings/settings.js';
import { Deadline } from '../../src/core/deadline.js';
import { deadPort, useOwnBrowser } from '../support/own-browser.js';
import { scratchFolder } from '../support/scratch.js';

const browser = await useOwnBrowser();

const settingsWith = (env: Record<string, string>) =>
  loadSettings({ JEVMCP_STATE_DIR: scratchFolder(), JEVMCP_ATTACH_PROFILE_DIR: scratchFolder(), ...env });
const portFile = (port: number) => scratchFolder({ DevToolsActivePort: `${port}\r\n/devtools/browser/1\r\n` });

async function attach(env: Record<string, string>, browserUrl?: string, ms = 30_000) {
  const link = await openBrowserLink(settingsWith(env), { browserUrl }, new Deadline(ms));
  await link.release({ shutdown: true });
  return link;
}

test.each([
  ['an http address', { JEVMCP_CDP_URL: browser.url }],
  ['a pasted /json/version', { JEVMCP_CDP_URL: `${browser.url}/json/version` }],
  ['a port', { JEVMCP_CDP_URL: String(browser.port) }],
  ['a WebSocket', { JEVMCP_CDP_URL: browser.socketUrl }],
  ['a port file', { JEVMCP_ATTACH_PROFILE_DIR: browser.profileDir }],
])('attaches by %s, and even a shutdown only detaches', async (_, env) => {
  expect(await attach(env)).toMatchObject({ kind: 'attached', headless: true });
  expect(await browser.connection.root.send('Browser.getVersion')).toHaveProperty('product');
});

test('a Chrome that asks first is connected to once, by port file or by address', async () => {
  let prompts = 0;
  const { port } = await browser.relay({ admit: () => ++prompts });
  await attach({ JEVMCP_ATTACH_PROFILE_DIR: portFile(port) });
  await attach({ JEVMCP_CDP_URL: `http://127.0.0.1:${port}` });
  expect(prompts).toBe(2);
});

test('a prompt that nobody answers is explained', async () => {
  const { socketUrl } = await browser.relay({ admit: () => new Promise(() => {}) });
  await expect(attach({}, socketUrl, 300)).rejects.toMatchObject({
    code: 'browser_unavailable',
    next: expect.stringContaining('choose Allow'),
  });
});

test('headers go to the configured endpoint only, and its token is never shown', async () => {
  const admit = ({ headers }) => headers.authorization === 'Bearer canary';
  const [grid, other] = [await browser.relay({ admit }), await browser.relay({ admit })];
  const env = {
    JEVMCP_CDP_URL: `${grid.socketUrl}?token=canary`,
    JEVMCP_CDP_HEADERS: '{"Authorization": "Bearer canary"}',
  };
  expect((await attach(env)).description).not.toContain('canary');
  await expect(attach(env, `${other.socketUrl}?token=canary`)).rejects.toThrow(/^(?!.*canary).*403/);
});

test('a stale port file, a dead port and a bad address each get their own message', async () => {
  const port = await deadPort();
  await expect(attach({ JEVMCP_ATTACH_PROFILE_DIR: portFile(port) })).rejects.toThrow(/no running browser/);
  await expect(attach({}, `127.0.0.1:${port}`)).rejects.toThrow(`could not attach to http://127.0.0.1:${port}`);
  await expect(attach({}, 'my chrome')).rejects.toMatchObject({ code: 'invalid_request' });
});

test('discovery lists each browser once, passes over other servers, and raises no prompt', async () => {
  let prompts = 0;
  const asking = await browser.relay({ admit: () => ++prompts });
  const ports = [browser.port, asking.port, await deadPort()];
  const discover = (folder: string) =>
    discoverBrowsers(settingsWith({ JEVMCP_ATTACH_PROFILE_DIR: folder }), ports, new Deadline(30_000));

  expect(await discover(browser.profileDir)).toEqual([
    { url: browser.url, product: expect.stringMatching(/\/\d+\./), profileDir: browser.profileDir },
  ]);
  expect((await discover(portFile(asking.port))).map(({ url }) => url)).toEqual([`${asking.socketUrl}/1`, browser.url]);
  expect(prompts).toBe(0);
});
