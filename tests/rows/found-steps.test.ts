import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inlineValues } from '../../src/observer/inline-values.js';
import { namesNeededBy } from '../../src/runner/found-values.js';
import { parseGoal, parseStep } from '../../src/runner/grammar/parse.js';

test.each([
  ['read the order number as order', 'order number', 'order'],
  ['read "Known as" as {{nick name}}', 'Known as', 'nick name'],
  ['read the price of {{item}} as "old price"', 'price of {{item}}', 'old price'],
])('%s', (text, words, name) => {
  expect(parseStep(text)).toMatchObject([{ kind: 'keep', words, name }]);
});

test.each(['read the page as text', 'read the terms as a guest', 'read "Save as draft"'])(
  '%s keeps nothing',
  (text) => {
    expect(parseStep(text)).toMatchObject([{ kind: 'read' }]);
  },
);

test.each([
  ['for each row, click Edit', {}, ['click Edit']],
  [
    'for each row with Open, tick the checkbox, then click Save',
    { having: 'Open' },
    ['tick the checkbox', 'click Save'],
  ],
  [
    'For every row of the Orders table with "a, b", Edit, then Save',
    { list: 'Orders', having: 'a, b' },
    ['Edit', 'Save'],
  ],
  ['for each row with 1,000, click Hide if it is there', { having: '1,000' }, ['click Hide if it is there']],
  ['for each row, set Note to red, green, then click Save', {}, ['set Note to red, green', 'click Save']],
])('%s', (text, parts, body) => {
  expect(parseStep(text)).toMatchObject([{ kind: 'each_row', ...parts, body: body.map((each) => ({ text: each })) }]);
});

test('in a goal, the steps of a loop end with its sentence', () => {
  const steps = parseGoal('click Inbox, then for each row, click Star, then click Pin. Click Log out');
  expect(steps).toMatchObject([{ kind: 'op' }, { kind: 'each_row', body: [{}, {}] }, { text: 'Click Log out' }]);
});

test('a name is needed only where no earlier step reads it', () => {
  const steps = [
    'type {{a}} into A',
    'read A as a',
    'read B as {{b}}',
    'if "{{b}}" shows, click {{c}}',
    'for each row, click {{Name}}',
  ];
  expect(namesNeededBy(steps.flatMap(parseStep))).toEqual(['a', 'c']);
});

test.each([
  ['Order number: A-17', ['A-17']],
  ['Thanks! Your order number is A-17.', ['A-17']],
  ['Order number: A-17 · Total: €5', ['A-17']],
  ['Date: 3 May, Order number: 17, Total: €5', ['17']],
  ['Order number #17', ['#17']],
  ['Order number: A-17. Keep it safe', ['A-17?', 'A-17. Keep it safe?']],
  ['Your order number is not ready yet', ['not?', 'not ready yet?']],
  ['Previous order number: 9', ['9?']],
  ['Reorder number: 9', []],
  ['Order number lookup', []],
])('the order number in %j', (line, values) => {
  expect(inlineValues(line, 'order number').map(({ text, isUnsure }) => text + (isUnsure ? '?' : ''))).toEqual(values);
});

test('a value is always a part of its line', () => {
  const text = fc.string({ unit: fc.constantFrom('Total', ' ', ':', ' is ', '.', ',', '5', '€', '"', 'a', '(', '·') });
  const property = fc.property(text, (line) => inlineValues(line, 'Total').every((found) => line.includes(found.text)));
  fc.assert(property, { seed: 18, numRuns: 500 });
});
