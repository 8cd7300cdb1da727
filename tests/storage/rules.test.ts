import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isAllowedBy } from '../../src/browser/storage/cookies.js';
import { STORAGE_STATE } from '../../src/browser/storage/state.js';
import { parseInput } from '../../src/core/parse.js';
import { parseStep } from '../../src/runner/grammar/parse.js';
import { DomainPolicy } from '../../src/safety/domains.js';

const SEEDED = { seed: 19, numRuns: 50 };
const opOf = (text: string) =>
  parseStep(text).flatMap((step) => (step.kind === 'op' && step.op.op === 'storage' ? step.op : []));

test.each([
  ['save the storage as ada', { action: 'save', path: 'ada' }],
  ['Save storage to e2e/ada.json.', { action: 'save', path: 'e2e/ada.json' }],
  ['click Sign in, then save the storage state as "Ada L"', { action: 'save', path: 'Ada L' }],
  ['load the storage from {{user}}', { action: 'load', path: '{{user}}' }],
  ['clear cookies and storage', { action: 'clear' }],
])('%s is a step', (text, fields) => {
  expect(opOf(text)).toEqual([{ op: 'storage', ...fields }]);
});

test.each([
  'Save storage',
  'save storage settings',
  'save the storage to Dropbox',
  'clear the storage',
  'Load storage',
])('%s is left to the page', (text) => expect(opOf(text)).toEqual([]));

test.each([
  ['localhost', ['localhost:3000'], [], true],
  ['.shop.test', ['app.shop.test'], [], true],
  ['shop.test', ['app.shop.test'], [], false],
  ['myshop.test', ['shop.test'], [], false],
  ['ads.shop.test', ['shop.test'], ['ads.shop.test'], false],
  ['.bank.test', [], ['bank.test'], false],
  ['[::1]', ['[::1]:8080'], [], true],
])('a cookie of %s, allowing %j and denying %j, is loaded: %s', (domain, allow, deny, isLoaded) => {
  const policy = new DomainPolicy({ allow, deny, allowFileUrls: false });
  expect(isAllowedBy(policy, { name: 'a', value: 'b', domain })).toBe(isLoaded);
});

test('no fault in a file is reported with what the file holds', () => {
  const held = fc.constantFrom('v4lue', ['v4lue'], { v4lue: 'v4lue' }, 4, null);
  const fields = (...names: string[]) => fc.dictionary(fc.constantFrom('v4lue', ...names), held);
  const file = fc.record({
    cookies: fc.array(fields('name', 'value', 'domain', 'url', 'expires', 'sameSite'), { minLength: 1 }),
    origins: fc.array(
      fields('origin', 'localStorage', 'indexedDB').map((each) => ({ origin: 'v4lue', ...each })),
      { minLength: 1 },
    ),
  });
  fc.assert(
    fc.property(file, (state) => {
      expect(() => parseInput(STORAGE_STATE, state, 'the file', '')).toThrow(/^the file: (?!.*v4lue)/);
    }),
    SEEDED,
  );
});
