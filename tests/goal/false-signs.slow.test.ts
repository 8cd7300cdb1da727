import { expect, test } from 'vitest';
import { useMacros } from '../macros/support.js';

const { goal, site } = await useMacros();

const choice = (type: string, name: string) =>
  `<input type=${type} name=answer aria-label="${name}" onchange="report('${name}')">`;
const group = (legend: string, type: string, names: string[]) =>
  `<fieldset><legend>${legend}</legend>${names.map((name) => choice(type, name)).join('')}</fieldset>`;
const toggle = (name: string) => `<input type=checkbox role=switch aria-label=${name} onchange="report('${name}')">`;
const actions = (message: string) =>
  `<select aria-label=Orders onchange="selectedIndex = 0; note.textContent = '${message}'"><option value="">Choose…<option>Mark</select><p id=note></p>`;

test.each([
  ['the first of a line of checkboxes', group('Days', 'checkbox', ['Mon', 'Tue', 'Wed', 'Thu']), 'check Days'],
  ['the first of two radios', group('Trip', 'radio', ['One way', 'Return']), 'check Trip'],
  [
    'the first of two switches that lie far apart',
    toggle('Sound') + choice('checkbox', 'Row').repeat(30) + toggle('Light'),
    'click the switch',
  ],
])('%s is not taken for what the step names', async (_, url, step) => {
  const reply = await goal({ url, steps: [step] });
  expect(site.reports()).toEqual([]);
  expect(reply.status).not.toMatch(/^done/);
});

test.each([
  ['2 orders marked', true],
  ['Pick the orders to be marked', false],
  ['0 orders marked', false],
  ['None of the orders were marked', false],
])('a list of actions that goes back to its prompt and says "%s" has acted: %s', async (message, hasActed) => {
  const reply = await goal({ url: actions(message), steps: ['select Mark in Orders'] });
  expect(reply.status?.startsWith('done')).toBe(hasActed);
});

test('a card is found by its position in a long list', async () => {
  const cards = Array.from(
    { length: 60 },
    (_, at) => `<div class=card><span>Parcel</span><button onclick="report('${at + 1}')">Open</button></div>`,
  );
  await goal({ url: `<div>${cards.join('')}</div>`, steps: ['click Open in the third card'] });
  expect(site.reports()).toEqual(['3']);
});
