// Each case has to sit out a limit, so they wait side by side, a server each.
import { afterAll, describe, expect, test } from 'vitest';
import { browserPids, tabsOf } from '../../scripts/lib/browsers.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { connectOutsider, PATIENTLY, profileOf, startServer } from '../support/servers.js';

const site = await startSite();
afterAll(() => site.close());

const FINE = site.page('<button>Fine</button>');
const reported = (value: string) => site.reports().filter((report) => report === value);

describe.skipIf(process.platform === 'win32')('hangs', { concurrent: true, timeout: 180_000 }, () => {
  test('an endless script is stopped, its click is no success, and the page goes on', async ({ onTestFinished }) => {
    const server = await startServer({}, onTestFinished);
    await server.open(
      site.page(`<button onclick="report('spun'); for (;;);">Spin</button><label>Note <input></label>`),
    );
    const stuck = await server.call('browser_act', { ops: [{ op: 'click', target: 'Spin' }] });
    expect([stuck.codes, stuck.text]).toEqual([['tab_crashed'], expect.stringContaining('stuck in a script')]);
    expect((await server.act({ op: 'type', target: 'Note', text: 'alive' })).row('Note').value).toBe('alive');
    expect(reported('spun')).toHaveLength(1);
  });

  test('a page that never gets past its first script can be left', async ({ expect, onTestFinished }) => {
    const server = await startServer({}, onTestFinished);
    const url = site.page('<script>setInterval(() => { for (;;); }); for (;;);</script>');
    expect((await server.call('browser_open', { url })).text).toContain('tab_crashed: ');
    expect((await server.open(FINE)).names).toEqual(['Fine']);
    await expect.poll(() => tabsOf(profileOf(server.stateDir)), PATIENTLY).toMatchObject([{ url: FINE }]);
  });

  test('adopting a tab that does not answer says so, and leaves it be', async ({ onTestFinished }) => {
    const server = await startServer({}, onTestFinished);
    await server.open(FINE);
    const tab = await (await connectOutsider(profileOf(server.stateDir), onTestFinished)).openTab(site.page('Theirs'));
    const paused = new Promise((resolve) => tab.cdp.on('Page.javascriptDialogOpening', resolve));
    const answer = tab.evaluate('confirm("Sure?")');
    await paused;
    expect((await server.call('browser_open', { target_id: tab.id })).text).toContain('does not answer');
    expect((await server.call('browser_observe', { mode: 'full' })).names).toEqual(['Fine']);
    await tab.cdp.send('Page.handleJavaScriptDialog', { accept: true });
    expect(await answer).toBe(true);
  });

  test('a browser that stops answering is replaced', async ({ onTestFinished }) => {
    const server = await startServer({}, onTestFinished);
    await server.open(FINE);
    const [hung] = browserPids(server.stateDir);
    process.kill(hung, 'SIGSTOP');
    expect((await server.call('browser_observe')).text).toMatch(/^browser_unavailable: .*stopped answering/);
    expect((await server.open(FINE)).warnings).toContain('restarted');
    expect(browserPids(server.stateDir)).toEqual([expect.toSatisfy((pid) => pid !== hung)]);
  });
});
