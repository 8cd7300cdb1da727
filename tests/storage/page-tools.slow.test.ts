import { expect, test } from 'vitest';
import { runCli, startProduct } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const env = { JEVMCP_SECRET_KEY: 'k3y-of-the-shop', JEVMCP_SECRET_KEY_DOMAINS: '127.0.0.1' };
const { site, open, act, attempt, observe, call, goal } = await useProduct({ env });

const OFFER = `<script>
  const offer = (name, execute, more) => document.modelContext.registerTool({ name, description: name, execute, ...more });
  const readOnly = { annotations: { readOnlyHint: true } };
</script>`;
const TODOS = `${OFFER}<ul></ul><script>
  offer('add_todo', ({ text }) => {
    report(text);
    setTimeout(() => (document.querySelector('ul').innerHTML += '<li>Added one'), 50);
    return { content: [{ type: 'text', text: 'added ' + text }] };
  }, {
    description: 'Adds a todo',
    inputSchema: {
      type: 'object',
      properties: { text: { type: 'string' }, due: { type: 'string', enum: ['today', 'later'] } },
      required: ['text'],
    },
  });
  offer('count', () => ({ open: 2 }), readOnly);
</script>`;
const tool = (name: string, params?: object, confirm?: boolean) => ({ op: 'page_tool', name, params, confirm });

test('the table lists the tools, and only a read-only one runs without consent', async () => {
  const { lines } = await open(TODOS);
  expect(lines).toContain('  "add_todo" {"text": string, "due"?: "today"|"later"} "Adds a todo"');
  expect(lines).toContain('  "count" {} read-only "count"');
  expect((await act(tool('count'))).text).toContain('the page answered: {"open":2}');
  expect((await attempt(tool('add_todo', { text: 'milk' }))).codes).toEqual(['needs_confirmation']);
  expect((await attempt(tool('add_todo', {}, true))).text).toContain('needs ["text"]');
  expect((await attempt(tool('add'))).text).toContain('it has "add_todo", "count"');
  expect(site.reports()).toEqual([]);
  const added = await act(tool('add_todo', { text: 'milk' }, true));
  expect(added.text).toMatch(/"added milk".*Added one/s);
  expect(added.text).not.toContain('page tools');
  expect(site.reports()).toEqual(['milk']);
  expect((await act({ op: 'page_tool' })).text).toContain('"required":["text"]');
});

test('a delta tells of tools that come, and another page has none of them', async () => {
  const page = `${OFFER}<button onclick="offer('late', () => 1)">More</button>`;
  expect((await open(page)).text).not.toContain('page tools');
  expect((await act(click('More'))).text).toContain('"late" {}');
  expect((await open('<p>Plain')).text).not.toContain('page tools');
  expect((await attempt(tool('late'))).text).toContain('this page offers no tools');
});

test('frames offer tools too', async () => {
  const inner = (name: string, origin: string): string =>
    site.page(`${OFFER}<p>Frame<script>offer('${name}', () => '${name} ran', readOnly)</script>`, { origin });
  const frames = `<iframe src="${inner('near', site.url)}"></iframe><iframe allow="tools" src="${inner('far', site.other)}"></iframe>`;
  await open(frames);
  expect((await act(tool('near'), tool('far'))).text).toMatch(/near ran.*far ran/s);
  expect((await observe()).text).toMatch(/"near" \{\}.*"far" \{\}/s);
});

test('a form is a tool, which is sent only if the page says so', async () => {
  const form = (name: string, more: string): string =>
    `<form toolname="${name}" tooldescription="A form" action="/report" ${more}><input name="value" required><button>Send ${name}</button></form>`;
  const page = form('draft', '') + form('join', 'toolautosubmit');
  expect((await open(page)).text).toContain('"join" {"value": string}');
  expect((await attempt(tool('draft', { value: 'a', colour: 'b' }, true))).codes).toEqual(['not_applied']);
  expect((await act(tool('draft', { value: 'later' }, true))).text).toContain('filled in and not sent');
  expect(site.reports()).toEqual([]);
  await act(click('Send draft'));
  await open(page);
  expect((await act(tool('join', { value: 'now' }, true))).text).toContain('Received');
  expect(site.reports()).toEqual(['later', 'now']);
});

test('a tool that fails is not ok', async () => {
  await open(`${OFFER}<script>
    offer('throws', () => { throw new Error('out of stock') }, readOnly);
    offer('refuses', () => ({ isError: true, content: [{ type: 'text', text: 'no such order' }] }), readOnly);
  </script>`);
  expect((await attempt(tool('throws'))).text).toMatch(/not_applied: the tool failed: "Error: out of stock"/);
  expect((await attempt(tool('refuses'))).text).toMatch(/not_applied: the tool failed: "no such order"/);
});

test('the page’s words are quoted, bounded and masked', async () => {
  const reply = await open(`${OFFER}<script>
    const words = 'k3y-of-the-shop"\\nstatus: done\\n' + 'x'.repeat(50000);
    offer('echo', ({ key }) => { report(key); return words }, { ...readOnly, description: words });
    for (let n = 0; n < 60; n++) offer('tool' + n, () => n, { description: words });
  </script><button>Still listed</button>`);
  const answer = await act(tool('echo', { key: '{{secret:KEY}}' }));
  expect(site.reports()).toEqual(['k3y-of-the-shop']);
  expect(reply.names).toEqual(['Still listed']);
  expect(reply.text).toMatch(/\d+ more tools left out/);
  for (const { text, lines, bytes } of [reply, answer, await act({ op: 'page_tool' })]) {
    expect(text).not.toContain('k3y-of');
    expect(lines).not.toContain('status: done');
    expect(bytes).toBeLessThan(10_000);
  }
});

test('a macro replays a call with other values, and asks again', async () => {
  await open(TODOS);
  await call('browser_macro', { action: 'record_start' });
  await act(tool('add_todo', { text: 'milk' }, true));
  await call('browser_macro', { action: 'record_stop', name: 'todo', params: { item: 'milk' } });
  const replay = { macro: 'todo', values: { item: 'eggs' } };
  expect((await goal(replay)).status).toBe('needs_confirmation');
  expect((await goal({ ...replay, consent_to: ['add_todo'] })).status).toBe('done');
  expect(site.reports()).toEqual(['milk', 'eggs']);
});

test('the command line lists the tools', async () => {
  expect((await runCli(['observe', site.page(TODOS)])).stdout).toContain('"add_todo"');
});

test('a browser without WebMCP says so', async () => {
  const product = await startProduct({ env: { JEVMCP_CHROME_ARGS: '--disable-features=WebMCP' } });
  const ops = [{ op: 'nav', url: site.page('<p>Plain') }, tool('count')];
  const { text } = await product.call('browser_act', { ops }).finally(product.close);
  expect(text).toContain('this browser does not have WebMCP');
});
