import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { browserPids, browserProcesses, tabsOf } from '../../scripts/lib/browsers.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { scratchFolder } from '../support/scratch.js';
import { addAccount, PATIENTLY, profileOf, signInAs, startServer } from '../support/servers.js';

const site = await startSite();
const account = addAccount(site);
afterAll(() => site.close());

const pageOf = (title: string) => site.page(`<title>${title}</title><button>${title}</button>`);
const titlesIn = async (stateDir: string) => (await tabsOf(profileOf(stateDir))).map(({ title }) => title).sort();
const noneLeft = (stateDir: string) => expect.poll(() => browserProcesses(stateDir), PATIENTLY).toEqual([]);

async function kill(server, signal = 'SIGKILL') {
  process.kill(server.pid, signal);
  return server.exited;
}

describe.skipIf(process.platform === 'win32')('the launched browser', () => {
  test('ends with the input or a signal, and a login outlasts each', async () => {
    const stateDir = scratchFolder();
    const first = await startServer({ stateDir });
    await first.open(account);
    await first.act(signInAs('ada'));
    await first.call('browser_close');
    expect([await first.close(), browserPids(stateDir), first.stderr()]).toEqual([0, [], '']);

    for (const [signal, status] of Object.entries({ SIGTERM: 143, SIGINT: 130, SIGHUP: 129 })) {
      const server = await startServer({ stateDir });
      expect((await server.open(account)).text).toContain('Hello ada');
      expect(await titlesIn(stateDir)).toEqual(['Account']);
      server.call('browser_open', { url: `${site.url}/slow?ms=50000` }).catch(() => {});
      expect([await kill(server, signal), browserPids(stateDir)]).toEqual([status, []]);
    }
    await noneLeft(stateDir);
  }, 120_000);

  test('is not left behind when the input ends while it starts', async () => {
    const stateDir = scratchFolder();
    const env = { JEVMCP_CHROME: join(scratchFolder({ chrome: '#!/bin/sh\nsleep 60' }), 'chrome') };
    const server = await startServer({ stateDir, env });
    server.call('browser_open', { url: account }).catch(() => {});
    await expect.poll(() => browserPids(stateDir), PATIENTLY).not.toEqual([]);
    expect(await server.close()).toBe(0);
    await noneLeft(stateDir);
  });

  test('is shared by servers that start at once, outlives a killed one, and goes with the last', async () => {
    const stateDir = scratchFolder();
    const names = ['a', 'b', 'c', 'd'];
    const servers = await Promise.all(names.map(() => startServer({ stateDir })));
    await Promise.all(servers.map((server, index) => server.open(pageOf(names[index]))));
    const pids = browserPids(stateDir);
    expect([pids.length, await titlesIn(stateDir)]).toEqual([1, names]);
    for (const [index, server] of servers.entries()) {
      expect((await server.call('browser_tabs')).lines).toEqual([expect.stringContaining(`"${names[index]}"`)]);
    }

    const [a, b, c, d] = servers;
    await kill(a);
    expect((await b.call('browser_close', { shutdown_browser: true })).text).toContain('left running');
    await expect.poll(() => titlesIn(stateDir), PATIENTLY).toEqual(['c', 'd']);
    await c.act({ op: 'click', target: 'c' });
    expect(browserPids(stateDir)).toEqual(pids);
    await Promise.all([c.close(), d.close()]);
    expect(browserPids(stateDir)).toEqual([]);
  }, 120_000);

  test('is adopted after a hard kill by a server that is running, and reaped by one that starts', async () => {
    const stateDir = scratchFolder();
    const [first, second] = await Promise.all([startServer({ stateDir }), startServer({ stateDir })]);
    await first.open(pageOf('first'));
    const pids = browserPids(stateDir);
    await kill(first);
    await second.open(pageOf('second'));
    await expect.poll(() => titlesIn(stateDir), PATIENTLY).toEqual(['second']);
    await kill(second);
    expect(browserPids(stateDir)).toEqual(pids);

    await startServer({ stateDir });
    await noneLeft(stateDir);
  });

  test('stays if it is to be kept, until a later server shuts it down', async () => {
    const stateDir = scratchFolder();
    const keeper = await startServer({ stateDir, env: { JEVMCP_KEEP_BROWSER: '1' } });
    await keeper.open(account);
    await keeper.close();
    await (await startServer({ stateDir })).close();
    expect(browserPids(stateDir)).toHaveLength(1);

    const later = await startServer({ stateDir });
    expect((await later.call('browser_close', { shutdown_browser: true })).text).toContain('and the browser');
    expect(browserPids(stateDir)).toEqual([]);
  });
});
