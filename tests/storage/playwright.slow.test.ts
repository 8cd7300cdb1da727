import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { browserPath } from '../../scripts/lib/browser.mjs';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { HOST_RULES } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { READ_ALL, STORE_ALL, STORED } from '../support/stored.js';

const { chromium } = createRequire(join(ROOT, 'fixtures', 'apps', 'package.json'))('@playwright/test');
const { site, product, open, act, goal } = await useProduct();
const browser = await chromium.launch({
  executablePath: await browserPath(),
  args: [`--host-resolver-rules=${HOST_RULES}`],
});
afterAll(() => browser.close());

const COOKIES = ['hidden=1; HttpOnly; SameSite=Strict', 'part=2; Secure; SameSite=None; Partitioned; Max-Age=900'];
const storing = `${site.page(STORE_ALL, { headers: { 'set-cookie': COOKIES } })}?no-files`;
const reading = site.page(READ_ALL, { path: '/reading' });

function expectAllToHaveArrived(): void {
  expect(site.reports()).toEqual([STORED]);
  expect(site.requests('/reading')[0]?.headers.cookie.split('; ').sort()).toEqual(['hidden=1', 'part=2']);
}

test('Playwright reads a file of ours', async () => {
  await open(storing, { isolated: true });
  await act({ op: 'wait_for_text', text: 'Stored' }, { op: 'storage', action: 'save', path: './ours.json' });
  const page = await browser.newPage({ storageState: join(product.cwd, 'ours.json') });
  await page.goto(reading);
  await page.getByText('Read').waitFor();
  expectAllToHaveArrived();
});

test('a file of Playwright’s is read', async () => {
  const page = await browser.newPage();
  await page.goto(storing);
  await page.getByText('Stored').waitFor();
  await page.context().storageState({ path: join(product.cwd, 'theirs.json'), indexedDB: true });
  expect((await goal({ url: reading, storage: 'theirs.json', expect: 'Read' })).status).toBe('done');
  expectAllToHaveArrived();
});
