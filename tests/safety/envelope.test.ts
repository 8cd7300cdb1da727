import { describe, expect, it } from 'vitest';
import { useProduct } from '../support/harness.js';
import { useDeniedServer, waysOut } from './ways-out.js';

const denied = await useDeniedServer();
const { site, open, attempt, call } = await useProduct({ env: { JEVMCP_DENY_DOMAINS: 'denied.test' } });
const { unasked, pressed } = waysOut(site, denied.url);
const PATIENT = { timeout: 30_000 };

describe('a denied host', () => {
  it('gets nothing from a page, its frames or its workers', async () => {
    const reply = await open(unasked.url);
    await expect.poll(() => unasked.confirmed.filter((way) => !site.reports().includes(way)), PATIENT).toEqual([]);
    expect(denied.log).toEqual([]);
    expect(reply.warnings.match(/denied\.test:\d+ is on JEVMCP_DENY_DOMAINS/g)).toHaveLength(1);
  });

  it('gets nothing from links, forms, scripts, redirects or popups, and each press says so', async () => {
    await open(pressed.url);
    const codes = {};
    for (const way of pressed.all) codes[way] = (await attempt({ op: 'click', target: way })).codes.join();
    expect(denied.log).toEqual([]);
    expect(codes).toEqual(Object.fromEntries(pressed.all.map((way) => [way, 'blocked_by_policy'])));
    await expect
      .poll(async () => (await call('browser_tabs')).lines.filter((line) => line.startsWith('[')), PATIENT)
      .toEqual([expect.stringContaining(pressed.url)]);
  });

  it.each([{ button: 'middle' }, { modifiers: ['Mod'] }, { modifiers: ['Shift'] }])(
    'gets nothing from a link opened with %j',
    async (how) => {
      await open(pressed.url);
      const { codes } = await attempt({ op: 'click', target: 'link-aside', ...how });
      expect({ codes, log: denied.log }).toEqual({ codes: ['blocked_by_policy'], log: [] });
    },
  );

  it('gets nothing from a blank popup that its opener writes into', async () => {
    await open(pressed.url);
    await attempt({ op: 'click', target: 'blank' });
    await expect.poll(() => site.reports().sort(), PATIENT).toEqual(['blank-fetch', 'blank-socket']);
    expect(denied.log).toEqual([]);
  });
});
