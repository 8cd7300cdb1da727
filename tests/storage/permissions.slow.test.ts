import { afterEach, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const env = { JEVMCP_SECRET_KEY: 'k3y-of-the-shop', JEVMCP_SECRET_KEY_DOMAINS: '127.0.0.1' };
const { site, open, act, attempt, call } = await useProduct({ env });
const ASK = `<button onclick="navigator.permissions.query({ name: 'notifications' }).then(({ state }) => report(state))">Ask</button>`;
const permission = (name: string, state?: unknown) => ({ op: 'permission', name, state });

afterEach(() => call('browser_close'));

test('a permission is granted and denied to one origin, until the session closes', async () => {
  await open(ASK);
  await act(permission('notifications', 'denied'), click('Ask'), permission('notifications', true), click('Ask'));
  await open(site.page(ASK, { origin: site.other }));
  await act(click('Ask'));
  await call('browser_close');
  await open(ASK);
  await act(click('Ask'));
  expect(site.reports()).toEqual(['denied', 'granted', 'prompt', 'prompt']);
});

test('a denial outlasts a reload under an emulated position, until a position is given again', async () => {
  await open(ASK.replace('notifications', 'geolocation'));
  const [place, reload] = [{ op: 'emulate', geolocation: '48.86,2.35' }, { op: 'reload' }];
  await act(place, permission('geolocation', false), { op: 'emulate', color_scheme: 'dark' }, reload, click('Ask'));
  await act(place, reload, click('Ask'));
  expect(site.reports()).toEqual(['denied', 'granted']);
});

test('a permission that cannot be had is not ok', async () => {
  await open(ASK, { isolated: true });
  await act(permission('camera'), permission('location', false), permission('clipboard'), permission('midi'));
  expect((await attempt(permission('telepathy'))).text).toContain('has no permission "telepathy"');
  expect((await attempt(permission('camera', 'perhaps'))).text).toContain('granted, denied');
  await open(site.page(ASK, { origin: site.at('shop.test') }));
  expect((await attempt(permission('camera'))).codes).toEqual(['not_applied']);
});

test('the page pastes what was set, and what it copies is read', async () => {
  const text = 'Zoë "1"\n</script> 🙂';
  await open(`<textarea aria-label="Note" oninput="report(value)"></textarea>
    <button onclick="navigator.clipboard.writeText('code k3y-of-the-shop').then(() => report('copied'))">Copy</button>
    <button onclick="navigator.permissions.query({ name: 'clipboard-read' }).then(({ state }) => report(state))">Ask</button>`);
  await act({ op: 'clipboard', text }, { op: 'keys', target: 'Note', key: 'Mod+V' }, click('Copy'));
  const reply = await act({ op: 'clipboard' }, click('Ask'));
  expect(reply.text).toContain('"code {{secret:KEY}}"');
  expect(site.reports()).toEqual([text, 'copied', 'prompt']);
  expect((await attempt({ op: 'clipboard', text: '{{secret:KEY}}' })).codes).toEqual(['blocked_by_policy']);
  expect((await act({ op: 'clipboard', text: '' }, { op: 'clipboard' })).text).toContain('it is empty');
});
