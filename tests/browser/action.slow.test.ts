import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { startSite } from '../../scripts/lib/site.mjs';
import { click } from '../support/ops.js';
import { useOwnBrowser } from '../support/own-browser.js';
import { connectOutsider, PATIENTLY, startServer } from '../support/servers.js';

const [site, browser] = await Promise.all([startSite(), useOwnBrowser()]);
const person = await connectOutsider(browser.profileDir, afterAll);
beforeEach(() => site.reset());
afterAll(() => site.close());

// The page adds its listener at the click, so that it runs after the observer's even in an adopted tab. The listener
// reports the observer's decision, and then cancels the navigation itself, so that no mail program is started.
const MAIL = `<a id="mail" href="mailto:ada@example.test" onclick="navigation.onnavigate = decided">Write</a><script>
  function decided(event) {
    if (!event.destination.url.startsWith('mailto:')) return;
    report(event.defaultPrevented ? 'cancelled' : 'allowed');
    event.preventDefault();
  }</script>`;
const MAILS_ON_LOAD = `${MAIL}<script>navigation.onnavigate = decided; location = mail.href</script>`;

async function adopt(html: string) {
  const tab = await person.openTab(site.page(html));
  onTestFinished(() => tab.close());
  const server = await startServer({ env: { JEVMCP_ATTACH_PROFILE_DIR: browser.profileDir } });
  await server.open(undefined, { target_id: tab.id });
  const attempt = async (...ops: object[]) => (await server.call('browser_act', { ops })).text;
  return { tab, server, attempt };
}

/** The closing of an action reaches the page a moment after the reply, so the click is repeated until it has. */
async function expectLinkToWork(tab, link = 'window.mail') {
  const clickLink = async () => {
    await tab.evaluate(`${link}?.click()`);
    return site.reports();
  };
  await expect.poll(clickLink, PATIENTLY).toContain('allowed');
}

describe('a person’s mailto: link works', () => {
  test('in an adopted tab', async () => {
    await expectLinkToWork((await adopt(MAIL)).tab);
  });

  test('after a refused op', async () => {
    const { tab, attempt } =
      await adopt(`${MAIL}<button>Fine</button><p style="position: relative"><button>Under</button>
      <span style="position: absolute; inset: -5px; background: white">Cover</span>`);
    await attempt(click('Fine'));
    expect(await attempt(click('Under'))).toContain('occluded');
    await expectLinkToWork(tab);
  });

  test('after a navigation that no op caused', async () => {
    const { tab } = await adopt('<p>First</p>');
    await tab.evaluate(`location = '${site.page(MAIL)}'`);
    await expectLinkToWork(tab);
  });

  test('in a page that follows it while loading, when no op loaded the page', async () => {
    const { tab } = await adopt('<p>First</p>');
    await tab.evaluate(`location = '${site.page(MAILS_ON_LOAD)}'`);
    await expect.poll(site.reports, PATIENTLY).toContain('allowed');
  });

  test('on going back to a page that an op left', async () => {
    const { tab, server } = await adopt(`${MAIL}<a href="${site.page('<p>Second</p>')}">Next</a>`);
    await server.act(click('Next'));
    await tab.evaluate('history.back()');
    await expectLinkToWork(tab);
  });

  test('in a frame that an op loaded', async () => {
    const { tab, server } = await adopt('<p>First</p>');
    await server.act({ op: 'nav', url: site.page(`<iframe src="${site.page(MAIL)}"></iframe>`) });
    await expectLinkToWork(tab, 'frames[0].mail');
  });

  test('after an op that ended under a dialog, which the person answered', async () => {
    const { tab, attempt } = await adopt(`${MAIL}<button onclick="confirm('Sure?')">Ask</button>`);
    await tab.cdp.send('Page.enable');
    expect(await attempt(click('Ask'))).toContain('Sure?');
    await tab.cdp.send('Page.handleJavaScriptDialog', { accept: true });
    await expectLinkToWork(tab);
  });
});

describe('an op’s mailto: link is cancelled and named', () => {
  test.each([
    ['when it is clicked', () => click('Write')],
    ['when a page follows it while loading', () => ({ op: 'nav', url: site.page(MAILS_ON_LOAD) })],
  ])('%s', async (_, op) => {
    const { attempt } = await adopt(MAIL);
    expect(await attempt(op())).toMatch(/mailto:ada.*another program/);
    await expect.poll(site.reports, PATIENTLY).toEqual(['cancelled']);
  });

  test.each(['url', 'other'] as const)('when a frame at the site’s %s follows it, and got no input', async (origin) => {
    const inner = site.page(`${MAIL}<script>onmessage = () => mail.click()</script>`, { origin: site[origin] });
    const { server, attempt } = await adopt('<p>First</p>');
    const send = `frames[0].postMessage('', '*'); setTimeout(() => {}, 300)`;
    await server.act({
      op: 'nav',
      url: site.page(`<iframe src="${inner}"></iframe><button onclick="${send}">Send</button>`),
    });
    expect(await attempt(click('Send'))).toMatch(/mailto:ada.*another program/);
    await expect.poll(site.reports, PATIENTLY).toEqual(['cancelled']);
  });
});

test('wait_for_load waits for the start-up timers of a page that no op loaded', async () => {
  const { tab, attempt } = await adopt('<p>First</p>');
  const boots = `<p id="app">Shell</p><script>
    report('parsed');
    setTimeout(() => setTimeout(() => (app.textContent = 'Started'), 700), 800)</script>`;
  await tab.evaluate(`location = '${site.page(boots)}'`);
  await expect.poll(site.reports, PATIENTLY).toEqual(['parsed']);
  expect(await attempt({ op: 'wait_for_load' })).toContain('Started');
});

test('the op that answers a dialog waits for what the page does with the answer', async () => {
  const { attempt } = await adopt(
    `<button onclick="confirm('Sure?') && setTimeout(() => this.after('Finished'), 300)">Ask</button>`,
  );
  await attempt(click('Ask'));
  expect(await attempt({ op: 'dialog' })).toContain('Finished');
});
