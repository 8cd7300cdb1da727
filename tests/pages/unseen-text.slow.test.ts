import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';
import { SEEN, UNSEEN } from '../support/sight-pages.js';

const { open, act, attempt, check } = await useProduct();
const text = 'Message sent';

test.each(Object.entries(UNSEEN))('text does not count %s', async (_, html) => {
  const page = await open(html);
  expect(page.lines.filter((line) => !/^e\d+ btn/.test(line)).join('\n')).not.toContain(text);
  expect((await check({ type: 'text_absent', text })).text).toMatch(/^PASS/);
});

test.each(Object.entries(SEEN))('text counts %s', async (_, html) => {
  await open(html);
  expect((await check({ type: 'text_contains', text })).text).toMatch(/^PASS/);
});

test('a slide counts for waits and element checks only once it has slid in', async () => {
  await open(`<div style="width:300px;overflow:hidden"><div id=track style="display:flex;width:600px;transition:.1s">
    <div style="width:300px"><button onclick="track.style.translate = '-300px'">Send</button></div>
    <div style="width:300px"><h2>${text}</h2><button>Print</button></div></div></div>`);
  const second = [{ role: 'heading', name: text }, { name: 'Print' }];
  expect((await attempt({ op: 'wait_for_text', text, timeout_ms: 50 })).codes).toEqual(['timeout']);
  expect((await check(...second.map((naming) => ({ type: 'element_gone', ...naming })))).text).toMatch(/^PASS/);
  await act(click('Send'), { op: 'wait_for_text', text });
  const checks = [
    ...second.map((naming) => ({ type: 'element_exists', ...naming })),
    { type: 'element_gone', name: 'Send' },
  ];
  expect((await check(...checks)).text).toMatch(/^PASS/);
});

test.each([
  ['scaled to nothing', 'transform:scale(0)', /^FAIL/],
  ['transparent', 'opacity:0', /^FAIL/],
  ['shown', '', /^PASS/],
])('an alert that is %s', async (_, style, verdict) => {
  await open(`<div style="${style}"><p role=alert>${text}</div>`);
  expect((await check({ type: 'element_exists', role: 'alert' })).text).toMatch(verdict);
});
