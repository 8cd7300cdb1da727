// A saved macro's loop gets 50 rounds however it is replayed. The extension's case is with its own tests.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { productEnv, runCli } from '../../scripts/lib/product.mjs';
import { JevBrowser } from '../../src/index.js';
import { useMacros } from '../macros/support.js';

const { site, product, call, macro, install } = await useMacros();
const { stateDir } = product;
const STEP = 'keep clicking Dismiss';
const rows = Array.from(
  { length: 14 },
  (_, at) => `<li>Notice ${at} <button onclick="parentNode.remove()">Dismiss</button>`,
);
const url = site.page(`<ul>${rows.join('')}</ul>`);
install('dismiss', { start_url: url, steps: [{ op: 'step', text: STEP }] });

async function fromLibrary(input = {}) {
  const browser = new JevBrowser({ env: productEnv(stateDir, { JEVMCP_PROFILE_DIR: join(stateDir, 'library') }) });
  return browser.macros.run('dismiss', input).finally(() => browser.close());
}

test.each([
  ['browser_macro', async () => (await macro('run', { name: 'dismiss' })).text],
  ['browser_goal', async () => (await call('browser_goal', { macro: 'dismiss' })).text],
  ['macro run', async () => (await runCli(['macro', 'run', 'dismiss'], { stateDir })).stdout],
  ['the library', async () => `status: ${(await fromLibrary()).status}`],
])('%s replays a loop of 14 rounds to its end', async (_, replay) => {
  expect(await replay()).toMatch(/^status: done$/m);
});

test('max_rounds overrides the default', async () => {
  expect(await fromLibrary({ max_rounds: 2 })).toMatchObject({ status: 'stopped', reason: 'hit max_rounds' });
});

test('a loop that is not replayed from a macro stops after 12 rounds', async () => {
  expect((await call('browser_goal', { url, steps: [STEP] })).text).toContain('has not ended after 12 rounds');
});
