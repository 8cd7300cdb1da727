import { expect, test } from 'vitest';
import { LIMITS } from '../../src/core/limits.js';
import { useProduct } from '../support/harness.js';

const { site, open, call } = await useProduct();

const nested = (depth: number) => `<button>Top</button><div id=r></div><script>let e = r;
  for (let i = 0; i < ${depth}; i++) e = e.appendChild(document.createElement('div'));
  e.innerHTML = '<button>End</button>'</script>`;
const check = async (one: object) => (await call('browser_assert', { checks: [one] })).text;

test('a call past the size limit is refused, and the next is answered', async () => {
  const text = 'a'.repeat(LIMITS.messageBytes);
  const reply = await call('browser_act', { ops: [{ op: 'type', target: 'Note', text }] });
  expect([reply.isError, reply.text]).toEqual([true, expect.stringContaining('the limit is 16,000,000 bytes')]);
  expect((await call('browser_sessions')).isError).toBe(false);
});

test('a deep page is read, and a deeper one meets a stated limit and proves no absence', async () => {
  expect((await open(nested(700))).text).toContain('btn End');
  const { text } = await call('browser_open', { url: site.page(nested(1_800)) });
  expect(text).toMatch(/btn End|nests its elements deeper/);
  expect(await check({ type: 'element_gone', name: 'End' })).not.toMatch(/^PASS/);
});

test('a long list is counted as far as the check asks, and a count that stops says so', async () => {
  await open(`<table>${'<tr><td>Item<td><button>Edit</button>'.repeat(2_100)}</table>`);
  const atLeast = (min: number, within = 'Item') => check({ type: 'count_at_least', name: 'Edit', within, min });
  expect(await atLeast(2_100)).toMatch(/^PASS/);
  expect(await atLeast(2_101)).toMatch(/^FAIL[\s\S]*2,100 controls found, at least 2101 wanted$/m);
  expect(await atLeast(5)).toMatch(/^PASS[\s\S]*stopped at its limit/);
  expect(await atLeast(1, 'Other')).toMatch(/^FAIL[\s\S]* 0 controls found, at least 1 wanted$/m);
});

test('a long wait sends progress', async () => {
  await open('<p>Soon</p>');
  const stop = new AbortController();
  const heard = await new Promise((onProgress) => {
    call('browser_act', { ops: [{ op: 'wait', ms: 50_000 }] }, { onProgress, signal: stop.signal }).catch(() => {});
  });
  stop.abort();
  expect(heard).toMatchObject({ message: 'still working' });
});

test('a session’s tabs end at a stated limit, and it goes on working', async () => {
  const newTabs = (count: number) => call('browser_act', { ops: Array(count).fill({ op: 'tab', action: 'new' }) });
  await open('<p>First</p>');
  for (let opened = 1; opened < LIMITS.tabsPerSession; opened += 9) expect((await newTabs(9)).isError).toBe(false);
  expect((await newTabs(1)).text).toContain(`at most ${LIMITS.tabsPerSession} tabs`);
  expect((await call('browser_open', { url: site.page('<p>Last</p>') })).text).toContain('Last');
}, 300_000);
