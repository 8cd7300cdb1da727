import { expect, it } from 'vitest';
import { parseGoalRequest } from '../../src/app/goals/request.js';
import { addressesIn } from '../../src/policy/actions/addresses.js';
import { askedOps, owedOps } from '../../src/runner/asked-ops.js';

it('takes a list of goals, also as JSON text and in a group', () => {
  const goal = ['Find the cheapest kettle', ' ', 'click Add, then click Basket'];
  const stepsOf = ({ steps }) => steps.map(({ kind, text }) => `${kind}: ${text}`);
  const expected = ['goal: Find the cheapest kettle', 'op: click Add', 'op: click Basket'];
  expect(stepsOf(parseGoalRequest({ goal }).task)).toEqual(expected);
  expect(stepsOf(parseGoalRequest({ goal: JSON.stringify(goal) }).task)).toEqual(expected);
  expect(stepsOf(parseGoalRequest({ groups: [{ goal }] }).groups[0])).toEqual(expected);
  expect(parseGoalRequest({ goal: '[Draft] notes' }).task.goal).toBe('[Draft] notes');
  expect(() => parseGoalRequest({ goal: [] })).toThrow('nothing to do');
  expect(() => parseGoalRequest({ goal: ['a', {}] })).toThrow('goal');
});

it.each([
  [
    { steps: [{ loop: { tasks: ['click Next', 'tick All'], until: 'Done' } }] },
    'repeat click Next, then tick All until Done',
  ],
  [{ steps: ['click Go', { loop: 'click Next', until: '"End"' }] }, 'repeat click Next until "End"'],
  [{ steps: ['{"loop": ["click Next"]}'] }, 'repeat click Next until "<words on the page>"'],
  [{ goal: ['Open it', { loop: {} }] }, 'repeat <step> until "<words on the page>"'],
])('shows the wording for the loop in %j', (input, wording) => {
  expect(() => parseGoalRequest(input)).toThrow(expect.objectContaining({ next: expect.stringContaining(wording) }));
  expect(parseGoalRequest({ steps: [wording] }).task.steps).toMatchObject([{ kind: 'loop' }]);
});

it.each([
  ['Find the price on shop.example.com.', ['shop.example.com']],
  ['Check localhost:3000/admin?a=1, then (127.0.0.1:8080)', ['localhost:3000/admin?a=1', '127.0.0.1:8080']],
  ['Go to sbb.ch and https://a.test/x.', ['sbb.ch', 'https://a.test/x']],
  ['Mail ann.lee@shop.com the file report.pdf for 12.99, e.g. now', []],
])('finds the addresses in %j', (goal, addresses) => {
  expect(addressesIn(goal)).toEqual(addresses);
});

it.each([
  ['Order a kettle', [], 0],
  ['Save it and check for console errors and failed requests', [{ what: 'console' }, { what: 'network' }], 2],
  ['Sign up and take a full-page screenshot', [{ op: 'screenshot', full: true }], 1],
  ['Delete the screenshot from the Network folder', [{ what: 'network' }, { op: 'screenshot' }], 0],
  ['Pay, but do not take a screenshot', [{ op: 'screenshot' }], 0],
  ['Try the menu on an iPhone 15 in dark mode', [{ device: 'iPhone 15' }, { color_scheme: 'dark' }], 0],
  ['See it at 375 x 667 while offline', [{ viewport: '375x667' }, { network: 'offline' }], 0],
  ['Show me a screenshot of the cart', [{ op: 'screenshot' }], 1],
  ['Buy an iPhone 15', [], 0],
])('offers what %j mentions, and owes what it demands', (goal, ops, owed) => {
  expect(askedOps(goal, []).map(({ op }) => op)).toMatchObject(ops);
  expect(owedOps(goal, [])).toHaveLength(owed);
});
