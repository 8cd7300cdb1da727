// What users stored with a release has to open whole in every later one. The fixtures never change.
import { readFileSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { loadSettings } from '../../src/app/settings/settings.js';
import { loadDomainLists } from '../../src/extension/domain-lists.js';
import { listMacros, macroIn } from '../../src/extension/macro-store.js';
import { writeMacro } from '../../src/macros/file/format.js';
import { scratchFolder } from '../support/scratch.js';

const fixture = (path: string) => readFileSync(new URL(`../../fixtures/${path}`, import.meta.url), 'utf8');

test('the settings file', () => {
  const settings = loadSettings({ JEVMCP_STATE_DIR: scratchFolder({ '.env': fixture('stored/settings-1.env') }) });
  expect(settings).toMatchObject({
    headless: false,
    window: { width: 1440, height: 900 },
    allowDomains: ['shop.test', 'localhost:3000'],
    denyDomains: ['ads.shop.test'],
    confirm: 'person',
    maxText: 2000,
    secrets: [{ name: 'SHOP', value: 'tea & #cake', domains: ['shop.test'] }],
    variables: { TYPESAFE_API_KEY: 'not-a-real-key' },
  });
});

test('the extension’s storage', async () => {
  const stored = JSON.parse(fixture('stored/extension-1.json'));
  vi.stubGlobal('chrome', { storage: { local: { get: async (key) => (key ? { [key]: stored[key] } : stored) } } });
  expect(await loadDomainLists()).toEqual({ allow: 'shop.test, localhost:3000', deny: 'ads.shop.test' });
  const macros = (await listMacros()).map((macro) => JSON.parse(writeMacro(macroIn(macro))));
  expect(macros).toEqual([JSON.parse(fixture('macros/version-1.json'))]);
});
