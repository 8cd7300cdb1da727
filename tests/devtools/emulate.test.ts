import { afterEach, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { site, open, act, attempt } = await useProduct({ env: { JEVMCP_ALLOW_JS: '1' } });
afterEach(() => act({ op: 'emulate', reset: true }));

const PAGE = '<meta name="viewport" content="width=device-width"><button onclick="report(\'pressed\')">Press</button>';
const emulate = (fields) => act({ op: 'emulate', ...fields });
async function evaluated(js) {
  const { lines } = await act({ op: 'eval', js });
  return JSON.parse(lines[2].trim());
}

test('a viewport holds across loads, and a reset lifts it', async () => {
  await open(PAGE);
  const size = '[innerWidth, innerHeight]';
  const own = await evaluated(size);
  await emulate({ viewport: '390x844' });
  await open(PAGE);
  expect(await evaluated(size)).toEqual([390, 844]);
  await emulate({ reset: true });
  await expect.poll(() => evaluated(size)).toEqual(own);
});

test('a device sets size, density, touch and user agent, and controls still work', async () => {
  await open(PAGE);
  await emulate({ device: 'pixel 7' });
  await open(PAGE);
  expect(await evaluated('[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0]')).toEqual([412, 2.625, true]);
  expect(site.requests().at(-1).headers['user-agent']).toContain('Android');
  await act({ op: 'click', target: 'Press' });
  await expect.poll(site.reports).toEqual(['pressed']);
});

test('colour scheme, locale and time zone reach the page and its requests', async () => {
  await open(PAGE);
  await emulate({ color_scheme: 'dark', locale: 'de_CH', timezone: 'Asia/Tokyo' });
  await open(PAGE);
  const seen = `[matchMedia('(prefers-color-scheme: dark)').matches, navigator.language,
    Intl.DateTimeFormat().resolvedOptions().timeZone, Intl.NumberFormat().resolvedOptions().locale]`;
  expect(await evaluated(seen)).toEqual([true, 'de-CH', 'Asia/Tokyo', 'de-CH']);
  expect(site.requests().at(-1).headers['accept-language']).toMatch(/^de-CH/);
  expect((await emulate({ timezone: 'none' })).text).toContain('dark, de-CH');
  expect((await evaluated(seen))[2]).not.toBe('Asia/Tokyo');
});

test('a position is given without a prompt', async () => {
  await open(PAGE);
  await emulate({ geolocation: '48.86, 2.35' });
  const position = `new Promise((found, failed) =>
    navigator.geolocation.getCurrentPosition(({ coords }) => found([coords.latitude, coords.longitude]), failed))`;
  expect(await evaluated(position)).toEqual([48.86, 2.35]);
});

test('offline fails requests, and throttling is reported', async () => {
  await open(PAGE);
  const reaches = `fetch('/slow?ms=0').then(() => true, () => false)`;
  await emulate({ network: 'offline' });
  expect(await evaluated(reaches)).toBe(false);
  expect((await emulate({ network: 'Fast 4G', cpu: 2 })).text).toContain('fast 4G, CPU 2x slower');
  expect(await evaluated(reaches)).toBe(true);
});

test.each([
  { viewport: 'wide' },
  { device: 'toaster' },
  { timezone: 'Mars/Olympus' },
  { geolocation: '91,0' },
  { locale: '!' },
])('%o is refused, and its sound neighbour is not applied', async (fields) => {
  await open(PAGE);
  expect((await attempt({ op: 'emulate', color_scheme: 'dark', ...fields })).codes).toEqual(['invalid_request']);
  expect(await evaluated(`matchMedia('(prefers-color-scheme: dark)').matches`)).toBe(false);
});

test('cdp runs a method on our tab, and none that reaches beyond it', async () => {
  await open(PAGE);
  expect((await act({ op: 'cdp', method: 'Page.getNavigationHistory' })).text).toContain('currentIndex');
  expect((await attempt({ op: 'cdp', method: 'Target.getTargets' })).codes).toEqual(['blocked_by_policy']);
  expect((await attempt({ op: 'cdp', method: 'Page.noSuchMethod' })).codes).toEqual(['invalid_request']);
});
