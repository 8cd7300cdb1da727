import { beforeAll, describe, expect, test } from 'vitest';
import { startProduct } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const { site, product, open, act, call } = await useProduct();
const { tools } = await product.request('tools/list');

/** A schema and all the schemas inside it. */
function schemasIn(schema): Record<string, unknown>[] {
  const inner = [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties];
  return [schema, ...inner.filter((part) => typeof part === 'object').flatMap(schemasIn)];
}

describe('the tool list', () => {
  test('has the ten tools, and the instructions lead with browser_goal', () => {
    const names = 'act assert close doctor goal macro observe open sessions tabs'.split(' ');
    expect(tools.map((tool) => tool.name).sort()).toEqual(names.map((name) => `browser_${name}`));
    expect(product.instructions.match(/browser_\w+/)[0]).toBe('browser_goal');
    expect(product.instructions.length).toBeLessThanOrEqual(2048);
  });

  test.each(tools.map((tool) => [tool.name, tool]))('%s has a schema that every client takes', (_, tool) => {
    const PLAIN = 'type description properties required items enum default minimum maximum additionalProperties'.split(
      ' ',
    );
    expect(tool.inputSchema.type).toBe('object');
    expect(Buffer.byteLength(JSON.stringify(tool.inputSchema))).toBeLessThan(4000);
    expect(tool.description.length).toBeLessThanOrEqual(2048);
    expect(tool.outputSchema).toBeUndefined();
    for (const schema of schemasIn(tool.inputSchema)) {
      expect(PLAIN).toEqual(expect.arrayContaining(Object.keys(schema)));
      expect(schema.type).toBeTypeOf('string');
      if (schema.type === 'array') expect(schema.items).toBeDefined();
    }
  });

  test('stays within 12,700 bytes, since a client sends it with every turn', async () => {
    // The descriptions are longest where they may promise a model.
    const keyed = await startProduct({ env: { TYPESAFE_API_KEY: 'never-used' } });
    const longest = await keyed.request('tools/list').finally(keyed.close);
    for (const list of [{ tools }, longest])
      expect(Buffer.byteLength(JSON.stringify(list))).toBeLessThanOrEqual(12_700);
  });

  test('marks as read-only the tools that are', () => {
    const readOnly = tools.filter((tool) => tool.annotations.readOnlyHint).map((tool) => tool.name);
    expect(readOnly).toEqual(expect.arrayContaining(['browser_observe', 'browser_assert']));
    for (const name of ['browser_act', 'browser_goal', 'browser_open']) expect(readOnly).not.toContain(name);
  });
});

test('arguments are taken as clients and models really send them', async () => {
  const ref = (await open(`<button onclick="report('go')">Go</button>`)).ref('Go');
  await call('browser_act', { ops: JSON.stringify([click('Go')]), dry_run: 'false', session: null });
  await act({ op: 'CLICK', ref: ref.slice(1), text: null });
  expect(site.reports()).toEqual(['go', 'go']);
  const { result } = await product.call('browser_assert', { checks: '[{"type": "text_contains", "text": "Go"}]' });
  expect(result).toMatchObject({ content: [{ type: 'text', text: expect.stringMatching(/^PASS/) }] });
  expect(result.structuredContent).toBeUndefined();
});

test('an address without a scheme is opened', async () => {
  expect((await call('browser_open', { url: ` localhost:${site.port}/flights.html ` })).names).toContain('Search');
});

describe('bad input', () => {
  beforeAll(() => open(`<button onclick="report('go')">Go</button>`));

  test.each([
    ['browser_open', {}, /url/],
    ['browser_open', { url: 'http://' }, /http:/],
    ['browser_open', { url: 'javascript:report(1)' }, /javascript/],
    ['browser_observe', { mode: 'everything' }, /mode.*full/s],
    ['browser_observe', { offset: -1 }, /offset/],
    ['browser_observe', { within: 'e999999' }, /unknown_ref/],
    ['browser_act', {}, /ops/],
    ['browser_act', { ops: [] }, /op/],
    ['browser_act', { ops: '[{"op": "click"' }, /op/],
    ['browser_act', { ops: [click('Go')], dryrun: true }, /dryrun/],
    ['browser_act', { ops: [{ op: 'click' }] }, /ref or target/],
    ['browser_act', { ops: [{ op: 'click', ref: '#go' }] }, /ref/],
    ['browser_act', { ops: [{ op: 'click', target: ' ' }] }, /target/],
    ['browser_act', { ops: [click('Go', { role: 'buton' })] }, /buton/],
    ['browser_act', { ops: [click('Go', { modifiers: ['Hyper'] })] }, /Hyper/],
    ['browser_act', { ops: [{ op: 'type', target: 'Go', text: 'x'.repeat(1_000_000) }] }, /text/],
    ['browser_act', { ops: Array(5000).fill(click('Go')) }, /limit/],
    ['browser_act', { ops: [{ op: 'eval', js: 'report(1)' }] }, /JEVMCP_ALLOW_JS/],
    ['browser_act', { ops: [{ op: 'screenshot', path: '../outside.jpg' }] }, /file name/],
    ['browser_tabs', { action: 'switch', target_id: 'FFFFFFFF' }, /FFFFFFFF/],
  ])('%# to %s is named, and nothing happens', async (tool, input, cause) => {
    const reply = await call(tool, input);
    expect(reply.isError).toBe(true);
    expect(reply.text).toMatch(cause);
    expect(reply.text).not.toContain('internal_error');
    expect(reply.bytes).toBeLessThan(2000);
    expect(site.reports()).toEqual([]);
  });
});

test('closing a session that was never opened does not claim to have closed one', async () => {
  expect((await call('browser_close', { session: 'mistyped' })).text).toContain('nothing was closed');
});

test('the tab list has the title of a tab that has just opened', async () => {
  await open(`<a href="${site.page('<title>Receipt</title>')}" target="_blank">Show</a>`);
  expect((await act({ op: 'click', target: 'Show' }, { op: 'tab', action: 'list' })).text).toMatch(
    /^ *\[\d\] #\w+ \S+ "Receipt"$/m,
  );
});
