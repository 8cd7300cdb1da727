import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Mask, withoutQueries } from '../../src/policy/masking/mask.js';
import { Secrets } from '../../src/safety/secrets.js';
import { button, field, LIMITS, link, past, select, situationOf, useDoubles } from './situations.js';

const { newDecider, lastRequest, sent } = await useDoubles();

function masked(value, text) {
  const mask = new Mask(new Secrets([]));
  mask.learn(situationOf('', [], { values: { v: value }, entered: new Set(['v']) }));
  return mask.shown(text, 200);
}

/** A situation with `text` in every place that could be shown to a model. */
function everywhere(text, address, rest) {
  const controls = [
    field(text, { value: text, invalid: text, context: text }),
    link(text, address, { context: text, draggable: true }),
    select(text, [text], { value: text }),
    { role: 'radio', name: text, group: text, checked: false },
  ];
  const shown = { name: text, role: 'button' };
  const delta = { added: [shown], textAdded: [text], changed: [{ before: shown, after: controls[0] }] };
  const result = { url: address, dialog: { message: text }, notices: [{ kind: 'download', download: { name: text } }] };
  const history = [
    past({ op: 'type', text }, controls[0], { delta, result }),
    past({ op: 'nav', url: address }, undefined, { result }),
  ];
  const page = { url: address, title: text, text: [text], headings: [`${text}!`], overlay: text };
  const tabs = [{ id: 'B', index: 1, title: text, url: address }];
  return situationOf(`Send ${text} today`, controls, { goal: `First ${text}`, page, tabs, history, ...rest });
}

async function askEverything(situation, text) {
  const decider = newDecider();
  const { elements } = situation.page;
  await decider.nextMove(situation, LIMITS);
  await decider.pickElement(situation, 'click', elements);
  await decider.pickOption(situation, elements[2], [text]);
  await decider.bindValues(situation, Object.keys(situation.values), elements);
  await decider.judge(situation, text);
  await decider.pickText(situation, [text, 'short']);
  await decider.textFor(situation, elements[0]);
}

it('keeps a value out of every kind of request', async () => {
  const value = 'Quillon Zephyrine';
  const address = `https://shop.example/u/${encodeURIComponent(value)}`;
  await askEverything(everywhere(value, address, { values: { who: value }, entered: new Set(['who']) }), value);
  expect(sent()).toContain('{{who}}');
  expect(sent()).toContain('"messages"');
  expect(sent()).not.toMatch(/quillon|zephyr/i);
});

it('keeps queries, fragments and credentials out of every kind of request', async () => {
  const address = 'https://me:hushpass@shop.example/reset?token=hushtoken,hushmore;hushlast#hushpart';
  await askEverything(everywhere(address, address, {}), address);
  expect(sent()).toContain('https://shop.example/reset');
  expect(sent()).not.toContain('hush');
});

it('keeps the page’s own words, and hides their echo once they are entered', async () => {
  const decider = newDecider();
  const values = { cabin: 'Business' };
  const controls = [select('Cabin', ['Economy', 'Business']), button('Search')];
  await decider.nextMove(situationOf('Fly {{cabin}}', controls, { values }), LIMITS);
  const page = { text: ['Results for Business'] };
  await decider.nextMove(situationOf('Fly {{cabin}}', controls, { values, entered: new Set(['cabin']), page }), LIMITS);
  expect(lastRequest().questions.select_target.criteria.e1_2).toBe('"Business" (= {{cabin}}) in dropdown "Cabin"');
  expect(lastRequest().state.page.text).toBe('Results for {{cabin}}');
});

it('hides a value that a field already holds, and one that a resume replaced', async () => {
  const decider = newDecider();
  const page = { text: ['Hello Quillon'] };
  await decider.judge(
    situationOf('Go', [field('Name', { value: 'Quillon' })], { values: { who: 'Quillon' }, page }),
    'x',
  );
  await decider.judge(situationOf('Go', [], { values: { who: 'Other' }, page }), 'x');
  expect(sent()).not.toContain('Quillon');
});

it.each([
  ['Zürich Straße', 'ZURICH STRASSE, 8001', '{{v}}, 8001'],
  ['4111111111111111', 'Card 4111 1111 1111 1111 saved', 'Card {{v}} saved'],
  ['+41 44 668 18 00', 'Call (41) 44-668-1800', 'Call ({{v}}'],
  ['A long message that is cut', 'Sent: A long me…', 'Sent: {{v}}…'],
  ['12 Elm Road\nLeeds', 'Leeds', '{{v}}'],
  ['/home/ada/cv.pdf', 'Attached cv.pdf', 'Attached {{v}}'],
  ['p@$$!', 'was p@$$! wrong', 'was {{v}} wrong'],
  ['山田太郎', 'こんにちは山田太郎さん', 'こんにちは{{v}}さん'],
  ['Ann', 'Annual report for Ann', 'Annual report for {{v}}'],
  ['3', '3 of 30', '{{v}} of 30'],
  ['v', '{{v}} v', '{{v}} {{v}}'],
])('finds %j in %j', (value, text, expected) => {
  expect(masked(value, text)).toBe(expected);
});

it('hides any value between any words', () => {
  const value = fc.string({ unit: 'grapheme', minLength: 1, maxLength: 40 }).map((text) => `q${text}z`);
  fc.assert(
    fc.property(value, fc.lorem({ maxCount: 4 }), (text, words) => {
      expect(masked(text, `${words} ${text} ${words}`)).toBe(`${words} {{v}} ${words}`);
    }),
    { seed: 7, numRuns: 300 },
  );
});

it.each([
  ['See https://a.test/x?q=1.', 'See https://a.test/x.'],
  ['127.0.0.1:4100/a?token=1', '127.0.0.1:4100/a'],
  ['a.test#part', 'a.test'],
  ['Yes/No? Learn C#, order #12', 'Yes/No? Learn C#, order #12'],
])('drops the query of %j', (text, expected) => {
  expect(withoutQueries(text)).toBe(expected);
});
