import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, keys, select, toggle, type } from '../support/ops.js';

const { site, open, act, attempt, observe, call } = await useProduct();

const BUTTONS = `<button>One</button><button disabled>Two</button><button>Three</button>
  <script>pressed(document, (event) => event.target.textContent)</script>`;
const ALL = [click('One'), click('Two'), click('Three')];

test('a reply has the count, a line per op, then the delta', async () => {
  await open('/flights.html?delay=100');
  const reply = await act(select('Passengers', '3 adults'), toggle('Nonstop only', true), click('Search'));
  expect(reply.lines[0]).toMatch(/^3\/3 ops ok/);
  expect(reply.lines[3]).toMatch(/^\+ click e\d+ → Search \d+ms$/);
  expect(reply.text).toContain('Results for 3 adults · nonstop');
  expect(reply.row('Select', 'Option 2').change).toBe('+');
});

test('one batch crosses pages by label', async () => {
  await open('/shop/index.html?basket=');
  await act(
    type('Search products', 'linen apron', { submit: true }),
    click('Linen apron'),
    select('Quantity', '2'),
    click('Add to basket'),
    click('Basket'),
    click('Checkout'),
    type('Full name', 'Kim Vale'),
    type('Email', 'kim@example.test'),
    select('Country', 'Portugal'),
    toggle('Express', true),
    click('Place order', { confirm: true }),
  );
  expect(site.reports()).toEqual(['added 2 Linen apron', 'ordered Kim Vale|kim@example.test||Portugal|Express']);
});

test('a failure stops the batch, and the ops not run are named', async () => {
  await open(BUTTONS);
  const reply = await attempt(...ALL);
  expect(reply.isError).toBe(true);
  expect(reply.lines[0]).toMatch(/^1\/3 ops ok/);
  expect(reply.text).toMatch(/not run/);
  expect(site.reports()).toEqual(['One']);
});

test('without stop_on_error the rest still runs', async () => {
  await open(BUTTONS);
  expect((await call('browser_act', { ops: ALL, stop_on_error: false })).lines[0]).toMatch(/^2\/3 ops ok/);
  expect(site.reports()).toEqual(['One', 'Three']);
});

test('a malformed op anywhere means that none is run', async () => {
  await open(BUTTONS);
  expect((await attempt(click('One'), { op: 'clik', target: 'Three' })).text).toMatch(/invalid_request.*clik/);
  expect(site.reports()).toEqual([]);
});

test('a dry run judges each op, and the page hears nothing', async () => {
  await open(`${BUTTONS}<p style="height: 3000px"></p><input aria-label="Name"><select aria-label="Size"><option>S<option>M</select><script>
    for (const type of ['pointermove', 'focusin', 'input', 'keydown', 'scroll']) addEventListener(type, () => report(type), true)</script>`);
  const ops = [
    ...ALL,
    type('Name', 'x'),
    select('Size', 'M'),
    select('Size', 'XL'),
    keys('a'),
    { op: 'scroll' },
    { op: 'nav', url: `${site.url}/report?value=left` },
  ];
  expect((await call('browser_act', { ops, dry_run: true, stop_on_error: false })).codes).toEqual([
    'disabled',
    'no_match',
  ]);
  expect(site.reports()).toEqual([]);
});

test('without observe_after the change is kept for the next look', async () => {
  await open(`<button onclick="this.after('Saved')">Go</button>`);
  expect((await call('browser_act', { ops: [click('Go')], observe_after: false })).text).not.toContain('Saved');
  expect((await observe({ mode: 'delta' })).text).toContain('Saved');
});

test('calls sent together to one session do not mix their input', async () => {
  await open('<input aria-label="A"><input aria-label="B">');
  await Promise.all([act(type('A', 'aaaaaaaa', { slow: true })), act(type('B', 'bbbbbbbb', { slow: true }))]);
  expect((await observe()).rows.map((row) => row.value)).toEqual(['aaaaaaaa', 'bbbbbbbb']);
});

test('sessions keep their own tabs, and one does not wait for another', async () => {
  await open(`<p id="p">Waiting</p><script>onSignal(() => (p.textContent = 'Released'))</script>`, { session: 'slow' });
  const waiting = call('browser_act', {
    session: 'slow',
    ops: [{ op: 'wait_for_text', text: 'Released', timeout_ms: 40_000 }],
  });
  await open(BUTTONS);
  await act(click('One'));
  await site.signal();
  expect((await waiting).isError).toBe(false);
  expect((await call('browser_sessions')).text).toContain('slow');
  await call('browser_close', { session: 'slow' });
  expect((await observe()).names).toEqual(['One', 'Two', 'Three']);
});
