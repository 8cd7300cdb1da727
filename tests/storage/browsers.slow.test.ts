import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { browserPids } from '../../scripts/lib/browsers.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { useOwnBrowser } from '../support/own-browser.js';
import { addAccount, connectOutsider, PATIENTLY, signInAs, startServer } from '../support/servers.js';

const [site, own] = await Promise.all([startSite(), useOwnBrowser()]);
const account = addAccount(site);
const save = { op: 'storage', action: 'save', path: 'ada' };
afterAll(() => site.close());

test('a person’s own sign-ins, clipboard and camera need consent', async () => {
  const server = await startServer({ env: { JEVMCP_CDP_URL: own.url } });
  await server.open(account);
  await server.act(signInAs('ada'), { op: 'clipboard', text: 'private note' });
  const ops = [save, { op: 'storage', action: 'clear' }, { op: 'clipboard' }, { op: 'permission', name: 'camera' }];
  const refused = await server.call('browser_act', { ops, stop_on_error: false });
  expect(refused.codes).toEqual(Array(4).fill('needs_confirmation'));
  expect(existsSync(join(server.stateDir, 'storage'))).toBe(false);
  expect((await server.act({ op: 'clipboard', confirm: true })).text).toContain('"private note"');
  const saving = { steps: ['save the storage as ada'], consent_to: ['save storage'] };
  expect((await server.call('browser_goal', saving)).text).toContain('saved 1 cookie');
  const load = await server.call('browser_act', { ops: [{ ...save, action: 'load' }] });
  expect(load.codes).toEqual(['needs_confirmation']);

  const contexts = async (): Promise<string[]> =>
    (await own.connection.root.send('Target.getBrowserContexts')).browserContextIds;
  const groups = [
    { storage: 'ada', expect: 'Hello ada' },
    { isolated: true, expect: 'Password' },
  ];
  for (const _ of [1, 2]) expect((await server.call('browser_goal', { url: account, groups })).status).toBe('done');
  await expect.poll(contexts, PATIENTLY).toHaveLength(2);
  await server.call('browser_close');
  await expect.poll(contexts, PATIENTLY).toEqual([]);
});

test('an adopted tab has its tools listed, and one of a private window keeps its storage', async () => {
  const page = site.page(
    `<script>document.modelContext.registerTool({ name: 'early', description: 'a', execute() {} })</script>`,
  );
  const outsider = await connectOutsider(own.profileDir);
  const server = await startServer({ env: { JEVMCP_CDP_URL: own.url } });
  expect((await server.open(undefined, { target_id: (await outsider.openTab(page)).id })).text).toContain('"early" {}');
  await server.act({ ...save, confirm: true });

  const { browserContextId } = await outsider.root.send('Target.createBrowserContext', { disposeOnDetach: true });
  const { targetId } = await outsider.root.send('Target.createTarget', { url: account, browserContextId });
  await server.open(undefined, { target_id: targetId });
  expect((await server.call('browser_act', { ops: [{ ...save, confirm: true }] })).text).toContain('private window');
});

test.skipIf(process.platform === 'win32')('after a crash, each group starts again from its own file', async () => {
  const server = await startServer();
  await server.open(account, { isolated: true });
  await server.act(signInAs('ada'), save);
  await server.call('browser_close');
  const ada = { id: 'ada', url: account, expect: 'Hello ada' };
  expect((await server.call('browser_goal', { groups: [{ ...ada, storage: 'ada' }] })).status).toBe('done');
  process.kill(browserPids(server.stateDir)[0], 'SIGKILL');
  await expect.poll(async () => (await server.call('browser_sessions')).text, PATIENTLY).toContain('was lost');

  const again = await server.call('browser_goal', { groups: [ada, { url: account, expect: 'Password' }] });
  expect([again.status, again.text]).toEqual(['done', expect.stringContaining('start again from the storage file')]);
});
