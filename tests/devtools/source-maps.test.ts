import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const [free, listed] = [await useProduct(), await useProduct({ env: { JEVMCP_ALLOW_DOMAINS: '127.0.0.1' } })];

const CODE = "function total() {\n  throw new TypeError('no rate');\n}\n";
/** Line 2 of the code comes from line 15 of the source. */
const MAP = JSON.stringify({
  version: 3,
  sources: ['../src/money.ts'],
  sourcesContent: [`${'\n'.repeat(14)}throw new TypeError(NO_RATE); // 5 €`],
  names: [],
  mappings: 'AAaA;AACA;AACA',
});
const link = (url: string) => `${CODE}//# sourceMappingURL=${url}\n`;

async function inspectError({ site, open, act }: typeof free, script: string, headers = {}) {
  site.route('/out/app.js', (_, response) => response.writeHead(200, headers).end(script));
  site.route('/out/app.map', (_, response) => response.end(MAP));
  await open('<script src="/out/app.js"></script><button onclick="total()">Compute</button>');
  await act(click('Compute'));
  return (await act({ op: 'inspect' })).text;
}

test.each([
  ['inline', free, link(`data:application/json;base64,${Buffer.from(MAP).toString('base64')}`), {}],
  ['linked', free, link('app.map'), {}],
  ['named in a header', free, CODE, { SourceMap: 'app.map' }],
  ['linked, under a domain list', listed, link('app.map'), {}],
])('a map that is %s gives the position and the line of the source', async (_, product, script, headers) => {
  const text = await inspectError(product, script, headers);
  expect(text).toMatch(/\/src\/money\.ts:15:1$/m);
  expect(text).toContain('TypeError(NO_RATE); // 5 €');
});

test('a script with no map is its own source', async () => {
  expect(await inspectError(free, CODE)).toMatch(/app\.js:2:9$/m);
});

test.each(['missing.map', 'data:,nonsense', 'app.js'])(
  'with the unusable map %s, the code is called generated',
  async (url) => {
    expect(await inspectError(free, link(url))).toContain('app.js:2:9 (in generated code)');
  },
);

test('a map is not fetched from a host that the lists refuse, even by a redirect', async () => {
  const refused = `${listed.site.other}/out/app.map`;
  for (const url of [refused, `/redirect?to=${refused}`])
    expect(await inspectError(listed, link(url))).toContain('(in generated code)');
  expect(listed.site.requests('/out/app.map')).toEqual([]);
});
