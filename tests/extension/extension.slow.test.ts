import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { EXTENSION, PATIENCE, useExtension } from '../support/extension.js';
import { useProduct } from '../support/harness.js';

const [{ site, product, open, act, call, urlOf }, { root, panels, openPanel }] = await Promise.all([
  useProduct(),
  useExtension(),
]);

function macroFile(name, macro) {
  const path = join(product.cwd, `${name}.json`);
  writeFileSync(path, typeof macro === 'string' ? macro : JSON.stringify({ version: 1, ...macro }));
  return path;
}

/** A panel on `page`, with a macro of these steps imported. */
async function panelWith(page, steps, fields = {}) {
  const panel = await openPanel(urlOf(page));
  await panel.importFiles(macroFile('task', { steps, ...fields }));
  await panel.shows('#macros', /task/);
  return panel;
}

const click = (name) => ({ op: 'click', target: { name } });

test('it asks for no host access, and only for the debugger and storage', () => {
  const manifest = JSON.parse(readFileSync(join(EXTENSION, 'manifest.json'), 'utf8'));
  expect(manifest).toMatchObject({ manifest_version: 3, permissions: ['debugger', 'storage'] });
  expect(Object.keys(manifest).filter((key) => /host|optional|content_scripts/.test(key))).toEqual([]);
});

describe('the table', () => {
  test('equals the server’s, through shadow roots and another site’s frame', async () => {
    const inner = site.page('<label>Card holder <input value="Ada"></label>', { origin: site.other });
    const url = site.page(`<title>Order</title><h1>Order &lt;b&gt;now&lt;/b&gt;</h1><a href="/a">Home</a>
      <label>Size <select><option>S<option selected>M</select></label><label><input type="checkbox" checked> Gift</label>
      <ul><li>Apron <button>Add</button><li>Towel <button disabled>Add</button></ul>
      <x-box id="host"></x-box><iframe src="${inner}"></iframe>
      <script>host.attachShadow({ mode: 'closed' }).innerHTML = '<button>Inside</button>'</script>`);
    const plain = (table) => table.replace(/^\[obs#\d+\]|^e\d+/gm, '').trim();
    await open(url);
    await act({ op: 'wait_for_ref', target: 'Card holder' });
    const servers = plain((await call('browser_observe', { mode: 'full' })).text);
    for (const part of ['Inside', 'Card holder', '<b>now</b>', '@']) expect(servers).toContain(part);
    const panel = await openPanel(url);
    expect(plain(await panel.text('#views'))).toBe(servers);
  });

  test('is followed by a delta when the page changes, and by a new table after a navigation', async () => {
    const panel = await openPanel(urlOf('<label>City <input id="city"></label><button>Find</button>'));
    await panel.page.run(() => Object.assign(document.getElementById('city'), { value: 'Zurich' }).value);
    await panel.shows('#views', /\[obs#1\][\s\S]*\[delta#\d+\][\s\S]*~ e1 inp\* City ▸ "Zurich" \(was ""\)/);
    await panel.page.send('Page.navigate', { url: site.page('<button>Elsewhere</button>', { origin: site.other }) });
    await panel.shows('#views', /btn Elsewhere/);
  });

  test('outlines a row’s element on hover, unseen by the page', async () => {
    const panel = await openPanel(urlOf('<button>Find</button>'));
    const picture = async () => (await panel.page.send('Page.captureScreenshot')).data;
    const markup = () => panel.page.run(() => document.documentElement.outerHTML);
    const [plain, before] = await Promise.all([picture(), markup()]);
    const { x, y } = await panel.run(() =>
      document.querySelector('#views [tabindex]').getBoundingClientRect().toJSON(),
    );
    await panel.send('Input.dispatchMouseEvent', { type: 'mouseMoved', x: x + 5, y: y + 5 });
    await expect.poll(async () => (await picture()) === plain, PATIENCE).toBe(false);
    expect(await markup()).toBe(before);
    await panel.send('Input.dispatchMouseEvent', { type: 'mouseMoved', x: 1, y: 1 });
    await expect.poll(async () => (await picture()) === plain, PATIENCE).toBe(true);
  });

  test('a tab has one panel, and closing or reloading it lets go of the tab', async () => {
    const panel = await openPanel(urlOf('<button>Find</button>'));
    await panel.pressButton();
    await panel.run(() => Object.assign(globalThis, { isOld: true }).isOld);
    await panel.send('Page.reload');
    await expect.poll(() => panel.run(() => 'isOld' in globalThis).catch(() => true), PATIENCE).toBe(false);
    await panel.shows('#views', /btn Find/);
    expect(await panels()).toHaveLength(1);
  });

  test('a page of the browser’s own is declined with a reason', async () => {
    await (await openPanel('chrome://version/')).shows('#problems', /cannot be read.*http or https page/);
  });
});

describe('macros', () => {
  test('one that the server recorded replays with another parameter, by trusted events', async () => {
    const done = site.page(`<button id="ok">Finish</button><script>pressed(ok, () => {
      document.body.append('All set'); return 'finished' })</script>`);
    const url = site.page(`<label>Guest <input id="guest" oninput="this.trusted = event.isTrusted"></label>
      <a id="next" href="${done}">Next</a><script>pressed(next, () => guest.value + ' ' + guest.trusted)</script>`);
    await open(url);
    await call('browser_macro', { action: 'record_start', name: 'invite', params: { guest: 'Ada' } });
    await act(
      { op: 'type', target: 'Guest', text: 'Ada' },
      { op: 'click', target: 'Next' },
      { op: 'click', target: 'Finish' },
    );
    await call('browser_macro', { action: 'record_stop', verify: [{ type: 'text_contains', text: 'All set' }] });
    site.reset();

    const panel = await openPanel(urlOf('<p>Somewhere else'));
    await panel.importFiles(join(product.stateDir, 'macros', 'invite.json'));
    await panel.shows('#macros', /invite[\s\S]*3 steps/);
    await panel.fill('[name=guest]', 'Grace');
    await panel.press('Replay');
    await panel.shows('#report', /status: done[\s\S]*0 decisions[\s\S]*verified: PASS/);
    expect(site.reports()).toEqual(['Grace true', 'finished']);
  });

  test('an export gives back the imported file, and a broken one is named and keeps no other out', async () => {
    const source = '{\r\n  // By hand\r\n  "steps": [{"op": "click", "target": "予約"}], "version": 1\r\n}';
    const panel = await openPanel(urlOf('<p>Plain'));
    await panel.importFiles(macroFile('torn', '{"version": 1, "steps": ['), macroFile('予約', source));
    await panel.shows('#macros', /予約/);
    await panel.shows('#problems', /torn\.json.*not JSON/);
    const saved = join(product.stateDir, 'exports', '予約.json');
    await root.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath: join(saved, '..') });
    await panel.press('Export');
    await expect.poll(() => existsSync(saved) && readFileSync(saved, 'utf8'), PATIENCE).toBe(source);
  });

  test('a loop gets more rounds than the 12 of a goal', async () => {
    const rows = Array.from(
      { length: 14 },
      (_, at) => `<li>Notice ${at} <button onclick="parentNode.remove()">Dismiss</button>`,
    );
    const panel = await panelWith(`<ul>${rows.join('')}</ul>`, [{ op: 'step', text: 'keep clicking Dismiss' }]);
    await panel.press('Replay');
    await panel.shows('#report', /status: done/);
    expect(await panel.page.run(() => document.querySelectorAll('li').length)).toBe(0);
  });

  test('a consequential step waits for the person', async () => {
    const panel = await panelWith('<button id="pay">Pay now</button><script>pressed(pay, "paid")</script>', [
      click('Pay now'),
    ]);
    await panel.press('Replay');
    await panel.shows('#answers', /Allow: .*Pay now/);
    expect(site.reports()).toEqual([]);
    await panel.press('Allow');
    await panel.shows('#report', /status: done/);
    expect(site.reports()).toEqual(['paid']);
  });

  test('a near miss stops for the person’s pick, which heals the macro and keeps the version before', async () => {
    const page = `<button id="it">Linen apron strings</button>
      <script>pressed(it, () => { document.body.append('Added'); return 'picked' })</script>`;
    const panel = await panelWith(page, [click('Linen apron')], { verify: [{ type: 'text_contains', text: 'Added' }] });
    await panel.press('Replay');
    await panel.shows('#answers', /1\. .*Linen apron strings/);
    expect(site.reports()).toEqual([]);
    await panel.press('1.');
    await panel.shows('#report', /status: done[\s\S]*healed/);
    await panel.shows('#macros', /Export the version before/);
  });

  test('a replay pauses before it leaves its site, and never reaches a denied one', async () => {
    const away = site.page('<p>Away', { path: '/away', origin: site.at('other.test') });
    const panel = await panelWith(`<a href="${away}">Onwards</a>`, [click('Onwards')]);
    await panel.press('Replay');
    await panel.shows('#report', /status: needs_confirmation/);
    await panel.fill('#deny', 'other.test');
    await panel.press('Allow');
    await panel.shows('#report', /blocked_by_policy/);
    expect(site.requests('/away')).toEqual([]);
  });

  test.each([
    [{ op: 'tab', action: 'new' }, /works with another tab/],
    [{ op: 'upload', target: 'CV', path: 'cv.pdf' }, /reads a file/],
    [{ op: 'type', target: 'Key', text: '{{secret:KEY}}' }, /holds no secrets/],
  ])('%o is declined before the first step', async (step, reason) => {
    const panel = await panelWith('<button>Begin</button>', [click('Begin'), step]);
    await panel.shows('#macros', reason);
    expect(await panel.text('#macros')).not.toMatch(/^Replay$/m);
  });
});
