import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { open, call, goal, attempt } = await useProduct();
const PAGE = `<section id=cart><button data-testid=pay onclick="busy.remove()">Pay</button></section>
  <div id=busy style="width: 20px; height: 20px; background: red"></div><p id=later hidden>Later</p>`;

async function verdictOf(check: object): Promise<string> {
  return (await call('browser_assert', { checks: [check] })).text;
}

test('a check takes a selector as its name', async () => {
  await open(PAGE);
  for (const name of ['testid=pay', 'css=#busy']) {
    expect(await verdictOf({ type: 'element_exists', name })).toMatch(/^PASS/);
    expect(await verdictOf({ type: 'element_gone', name })).toMatch(/^FAIL/);
  }
  expect(await verdictOf({ type: 'element_gone', name: 'css=#later' })).toMatch(/^PASS/);
});

test('a selector that cannot be used proves nothing', async () => {
  await open(PAGE);
  expect(await verdictOf({ type: 'element_gone', name: 'Pay', within: 'css=#cart' })).toMatch(/^FAIL.*no selector/s);
  expect(await verdictOf({ type: 'element_gone', name: 'css=#cart', role: 'dialog' })).toMatch(/^FAIL.*Leave role/s);
  const wait = { op: 'wait_for_ref', target: 'Pay', within: 'css=#cart', gone: true };
  expect((await attempt(wait)).codes).toEqual(['invalid_request']);
  expect((await attempt({ op: 'click', target: '#busy' })).text).toContain('write "css=#busy"');
});

test('a step waits for the element of a selector, also in a macro', async () => {
  const gone = 'wait for css=#busy to disappear';
  expect((await goal({ url: PAGE, steps: [`${gone} for up to 200 ms`] })).text).toContain('is still there');
  const steps = ['wait for css=#busy', 'wait for testid=pay', 'click css=#cart button', gone];
  const learn = { url: PAGE, macro: 'waits', consent_to: ['Pay'] };
  const learnt = await goal({ ...learn, steps, verify: [{ type: 'element_gone', name: 'css=#busy' }] });
  expect(learnt.status, learnt.text).toBe('done');
  const replayed = await goal(learn);
  expect(replayed.status, replayed.text).toBe('done');
});
