import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { makeScratch, removeScratch } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const stateDir = makeScratch();
const profile = join(stateDir, 'chrome-profile', 'Default');
mkdirSync(profile, { recursive: true });
// Chrome keeps its zoom as a power of 1.2.
const level = Math.log(1.5) / Math.log(1.2);
writeFileSync(join(profile, 'Preferences'), JSON.stringify({ partition: { default_zoom_level: { x: level } } }));
afterAll(() => removeScratch(stateDir));

const { site, open, act } = await useProduct({
  stateDir,
  env: { JEVMCP_CHROME_ARGS: '--force-device-scale-factor=2' },
});

test('at 150% browser zoom on a dense screen, presses land in the page and in a cross-site frame', async () => {
  const grid = (prefix: string) =>
    `${Array.from({ length: 60 }, (_, n) => `<button>${prefix} ${n}</button>`).join('')}
    <script>pressed(document, (event) => event.target.textContent)</script>`;
  const frame = `<iframe style="margin: 90px" src="${site.page(grid('Inner'), { origin: site.other })}"></iframe>`;
  await open(`${grid('Outer')}${frame}<script>report(devicePixelRatio)</script>`);
  await act(click('Outer 47'), click('Inner 53'));
  expect(site.reports()).toEqual(['3', 'Outer 47', 'Inner 53']);
});
