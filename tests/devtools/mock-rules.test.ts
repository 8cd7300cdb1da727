import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitsUrl } from '../../src/browser/network/url-glob.js';
import { parseGoal, parseStep } from '../../src/runner/grammar/parse.js';

const SEEDED = { seed: 19, numRuns: 50 };
const opsOf = (text: string, parse = parseStep) =>
  parse(text).map((step) => (step.kind === 'op' ? step.op : step.kind));

test.each([
  ['/api/items', true],
  ['api/items', true],
  ['**/api/items', true],
  ['*/items?page=2', true],
  ['shop.test:8080/api/*', true],
  ['http://shop.test:8080/api/items', true],
  ['shop.test', true],
  ['/api/{users,items}', true],
  ['/api', false],
  ['/items', false],
  ['/api/item', false],
  ['/api/items?page=3', false],
  ['https://shop.test:8080/*', false],
  ['http://shop.test:8080', false],
])('whether %s fits a request is %s', (pattern, fits) => {
  expect(fitsUrl('http://shop.test:8080/api/items?page=2', pattern)).toBe(fits);
});

test('a path fits itself on any origin and with any query, and fits no longer path', () => {
  const path = fc.array(fc.stringMatching(/^[a-zé0-9]{1,6}$/), { minLength: 1 }).map((parts) => `/${parts.join('/')}`);
  fc.assert(
    fc.property(fc.domain(), path, fc.webQueryParameters(), (host, own, query) => {
      expect(fitsUrl(`https://${host}${own}?${query}`, own)).toBe(true);
      expect(fitsUrl(`https://${host}${own}/more`, own)).toBe(false);
    }),
    SEEDED,
  );
});

test.each([
  ['mock /api/items with 500', { url: '/api/items', status: 500 }],
  [
    'Mock post "**/save" with a 422 and "No, try again"',
    { url: '**/save', method: 'POST', status: 422, body: 'No, try again' },
  ],
  ['mock /a with 200 and []', { url: '/a', status: 200, body: '[]' }],
  ['mock /a with 503 and try again later. Sorry', { url: '/a', status: 503, body: 'try again later. Sorry' }],
  ['block *.{png,jpg}', { url: '*.{png,jpg}', abort: true }],
  ['block https://ads.test/*', { url: 'https://ads.test/*', abort: true }],
  ['mock /a with []', { url: '/a', status: 200, body: '[]' }],
  ['mock /a with {"n": 1, "m": [2, 3]}', { url: '/a', status: 200, body: '{"n": 1, "m": [2, 3]}' }],
  ['mock GET /a to return 500 and down with flu', { url: '/a', method: 'GET', status: 500, body: 'down with flu' }],
  ['stop mocking', { reset: true }],
])('%s is a mock', (text, fields) => {
  expect(opsOf(text)).toEqual([{ op: 'mock', ...fields }]);
});

test.each([
  ['emulate dark mode', { color_scheme: 'dark' }],
  ['emulate offline', { network: 'offline' }],
  ['emulate online', { network: 'online' }],
  ['emulate a slow 4G connection', { network: 'slow 4G' }],
])('%s is an emulation', (text, fields) => {
  expect(opsOf(text)).toEqual([{ op: 'emulate', ...fields }]);
});

test('these steps join others in a goal', () => {
  expect(opsOf('emulate an iPhone 15, emulate 390x844, mock /a with 500 and reload', parseGoal)).toEqual([
    { op: 'emulate', device: 'iPhone 15' },
    { op: 'emulate', viewport: '390x844' },
    { op: 'mock', url: '/a', status: 500 },
    { op: 'reload' },
  ]);
});

test.each([
  'block the user',
  'Block spam.example',
  'block *@spam.example',
  'block 10.0.0.0/8',
  'mock exam',
  'mock exam with 100',
  'emulate a user',
])('%s stays a label or a goal', (text) => expect(opsOf(text)).toEqual(['goal']));

test('any JSON object is a body as it stands, and the next step is still a step', () => {
  const words = fc.constantFrom('a, then click b', 'x. Save', 'and', 'if it is there', "it's", 'with 200', '"q"', '');
  const value = fc.oneof(words, fc.integer(), fc.array(words), fc.dictionary(words, words));
  fc.assert(
    fc.property(fc.dictionary(words, value), fc.constantFrom(0, 1), (object, indent) => {
      const body = JSON.stringify(object, null, indent);
      const mock = { op: 'mock', url: '/a', status: 200, body };
      expect(opsOf(`mock /a with 200 and ${body}`)).toEqual([mock]);
      expect(opsOf(`mock /a with 200 and ${body}, then reload`, parseGoal)).toEqual([mock, { op: 'reload' }]);
    }),
    SEEDED,
  );
});
