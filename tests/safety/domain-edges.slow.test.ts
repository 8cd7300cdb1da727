// The domain lists hold while a tab closes, in a browser with no rules for sockets, and after a refused call.
import { expect, it, onTestFinished } from 'vitest';
import { startProduct } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';
import { useOwnBrowser } from '../support/own-browser.js';
import { PATIENT, useDeniedServer } from './ways-out.js';

const denied = await useDeniedServer('127.0.0.1');
const env = { JEVMCP_DENY_DOMAINS: `127.0.0.1:${denied.port}` };
const { site, open, act, call } = await useProduct({ env });
const own = await useOwnBrowser();

/** The allowed beacon goes last, so the others have had their answers when it arrives. */
const lastWords = (name: string) => `<script>onpagehide = () => {
  navigator.sendBeacon('${denied.url}/beacon', 'data');
  fetch('${denied.url}/fetch', { keepalive: true, mode: 'no-cors' });
  new Image().src = '${denied.url}/image';
  navigator.sendBeacon('${site.url}/left-${name}', 'data');
}</script>`;

it.each([
  ['tab', () => call('browser_tabs', { action: 'close' })],
  ['session', () => call('browser_close')],
])('a page gets nothing out as its %s closes', async (name, close) => {
  site.page(lastWords(`${name}-frame`), { path: '/closing-frame' });
  await open(`${lastWords(name)}<iframe src="%OTHER%/closing-frame"></iframe>`);
  await close();
  await expect.poll(() => site.requests(`/left-${name}`).length, PATIENT).toBe(1);
  await open('<p>Later</p>');
  expect(denied.log).toEqual([]);
});

it('a popup gets nothing out as it closes itself', async () => {
  const popup = site.page(`${lastWords('popup')}<script>onload = () => close()</script>`);
  await open(`<button onclick="window.open('${popup}')">Help</button>`);
  await act(click('Help'));
  await expect.poll(() => site.requests('/left-popup').length, PATIENT).toBe(1);
  await call('browser_close');
  expect(denied.log).toEqual([]);
});

it('a refused browser_open leaves the session’s list as it was', async () => {
  const url = site.page('<p>Home</p>');
  await call('browser_open', { url, allow_domains: ['127.0.0.1'] });
  expect((await call('browser_open', { url, allow_domains: ['shop.test'] })).text).toContain('blocked_by_policy');
  expect((await call('browser_open', { url: site.at('shop.test') })).text).toContain('blocked_by_policy');
  expect((await call('browser_open', { url })).text).toContain('Home');
});

it('a browser with no rules for sockets has them refused by script, and says so', async () => {
  const relay = await own.relay({ missing: ['Network.emulateNetworkConditionsByRule'] });
  const product = await startProduct({ env: { ...env, JEVMCP_CDP_URL: relay.socketUrl } });
  onTestFinished(product.close);
  const opens = `(url) => new Promise((resolve) => Object.assign(new WebSocket(url), { onopen: () => resolve(true), onerror: () => resolve(false) })).catch(() => false)`;
  const tries = `Promise.all(${JSON.stringify([site.url, denied.url].map((url) => url.replace('http', 'ws')))}.map(${opens}))`;
  const url = site.page(`<script>${tries}.then(report);
    new Worker(URL.createObjectURL(new Blob([${JSON.stringify(`${tries}.then(postMessage)`)}]))).onmessage = ({ data }) => report(data);</script>`);
  expect((await product.call('browser_open', { url })).text).toContain('too old to block WebSockets');
  await expect.poll(() => site.reports().map(String), PATIENT).toEqual(['true,false', 'true,false']);
  expect(denied.log).toEqual([]);
});
