import { describe, expect, it } from 'vitest';
import { choose, nouls, operation, pick, stuck, unsure } from '../../scripts/lib/jev-double.mjs';
import { button, field, link, past, select, situationOf, useDoubles } from './situations.js';

const { jev, move, lastRequest, newDecider } = await useDoubles();
const lines = (id) => Object.values(lastRequest().questions[id].criteria).slice(0, -1);
const outcome = ({ kind, actions = [] }) => [kind, ...actions.map(({ op, element }) => element?.name ?? op.op)];
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const box = (name, facts = {}) => ({ role: 'checkbox', name, checked: false, ...facts });
const articles = many(400, (index) => link(`Article ${index}`, `/wiki/${index}`, { offscreen: index > 30 }));
const LONG_PAGE = { page: { scroll: { position: 0, range: 9_000 } } };

describe('an option', () => {
  it('has the row of a link where the goal speaks of that row', async () => {
    const inRow = (...row) => ({ inRow: true, row, listPlace: { path: 'tr', list: 1 } });
    const books = [link('Dune', '/1', inRow('Herbert', 'Book')), link('Emma', '/2', inRow('Austen', 'Book'))];
    await move(situationOf('Open the book by Austen', books));
    expect(lines('click_target')).toEqual(['link "Dune"', 'link "Emma" with "Austen"']);
    await move(situationOf('Open the oldest', books));
    expect(lines('click_target')[0]).toBe('link "Dune" with "Herbert"');
  });

  it('calls a nameless field by its caption, and never by its own text', async () => {
    const stock = field('', { value: '4', aliases: ['Stock'], context: 'Stock · Dune' });
    const text = field('', { value: 'Hello', aliases: ['Hello'], context: 'Hello', multiline: 'plain' });
    await move(situationOf('Go on', [stock, text]));
    expect(lines('type_target')).toEqual([
      'text field "Stock" in "Dune", now "4"',
      'text area with no name, now "Hello"',
    ]);
  });

  it.each([
    [{ editable: true, value: 'Bern', expanded: true }, 'highlighted'],
    [{ value: 'Basel', expanded: true }, 'highlighted'],
    [{ value: 'Bern', expanded: true }, 'selected'],
    [{ value: 'Bern' }, 'selected'],
  ])('under a field that is %j is %s', async (facts, word) => {
    const controls = [
      { role: 'combobox', name: 'City', ...facts },
      { role: 'option', name: 'Bern', checked: true },
    ];
    await move(situationOf('Go to Bern', controls));
    expect(lines('click_target')[1]).toBe(`option "Bern", ${word}`);
    expect(JSON.stringify(lastRequest().state).includes('selected')).toBe(word === 'selected');
  });
});

it('offers a double click on an item that a click has only marked', async () => {
  const items = ['a.txt', 'b.txt'].map((name) => ({ role: 'option', name, ref: name }));
  await move(situationOf('Show b.txt', items, { history: [past({ op: 'click' }, items[1], { delta: {} })] }));
  expect(lines('double_click_target')).toEqual(['option "b.txt"']);
});

describe('a large page', () => {
  it('shows what the goal names, a menu that has opened and the form’s button, in a small request', async () => {
    const [title, entry] = [field('Title', { ref: 'title', form: 'f' }), button('Urgent', { ref: 'entry' })];
    const history = [
      past({ op: 'type', text: 'x' }, title),
      past({ op: 'click' }, button('More'), { delta: { added: [entry] } }),
    ];
    const controls = [...articles, link('Okapi', '/o'), title, entry, button('Tallenna', { submits: true, form: 'f' })];
    await move(situationOf('File it under okapi', controls, { history }));
    const [{ body, tokens }] = jev.requests;
    expect(JSON.stringify(body.questions.click_target)).toMatch(/Okapi.*Urgent.*Tallenna.*not listed/);
    expect(tokens).toBeLessThan(2_000);
  });

  it('asks again among all rows when the pick of those shown may not be the best', async () => {
    const rows = many(80, (index) => button('Book', { context: `Flight ${index}`, row: [`€${500 - index}`] }));
    jev.script(pick('"Flight 9"'), pick('"Flight 79"'));
    expect((await move(situationOf('Nimm den billigsten', rows))).actions[0].element.context).toBe('Flight 79');
    jev.reset();
    jev.script(pick('"Flight 60"'));
    expect((await move(situationOf('Book flight 60', rows))).kind).toBe('act');
    expect(jev.requests).toHaveLength(1);
  });

  it('asks why it is stuck only once it is', async () => {
    jev.always(stuck(0.97, 'unavailable'));
    expect(await move(situationOf('Buy', articles.slice(0, 20)))).toEqual({ kind: 'stuck', obstacle: 'unavailable' });
    expect(jev.requests.map(({ body }) => 'obstacle' in body.questions)).toEqual([false, true]);
  });
});

describe('a scroll', () => {
  const scroll = operation('SCROLL_DOWN');

  it('waits until the links that did not fit have been seen', async () => {
    jev.script(scroll);
    jev.always(choose(/target/, 'Okapi'));
    const page = articles.with(390, link('Okapi', '/okapi', { offscreen: true }));
    expect(outcome(await move(situationOf('Read about the forest giraffe', page, LONG_PAGE)))).toEqual([
      'act',
      'Okapi',
    ]);
  });

  it.each([
    ['Read on', link('Okapi', '/okapi'), 0.97, 'Okapi'],
    ['Read on', button('Okapi', { offscreen: true }), 0.97, 'Okapi'],
    ['Read on', link('Okapi', '/okapi'), 0.6, 'scroll'],
    ['Read on', button('Okapi', { offscreen: true, submits: true }), 0.97, 'scroll'],
    ['Scroll to the end', link('Okapi', '/okapi'), 0.97, 'scroll'],
  ])('for "%s" against %j at %d gives %s', async (goal, control, p, winner) => {
    jev.script([pick('Okapi', { p }), scroll]);
    expect(outcome(await move(situationOf(goal, [control, button('Help')], LONG_PAGE)))).toEqual(['act', winner]);
  });

  it('goes ahead with no second search when the last one brought nothing new', async () => {
    jev.script(scroll);
    const history = [past({ op: 'scroll', dir: 'down' }, undefined, { delta: { scrolled: true } })];
    expect(outcome(await move(situationOf('Read on', articles, { ...LONG_PAGE, history })))).toEqual(['act', 'scroll']);
    expect(jev.requests).toHaveLength(1);
  });
});

describe('actions that split the probability', () => {
  const form = [field('Name'), select('Size', ['Large']), box('Gift'), button('Order', { submits: true })];
  const targets = { type_target: 'e1', select_target: 'e2_1', toggle_target: 'e3', click_target: 'e4' };

  it.each([
    ['two boxes', 'No meat or nuts', [box('Vegan'), box('Nut-free')], unsure('Vegan', 'Nut-free'), 'Vegan'],
    [
      'three kinds of field',
      'Order',
      form,
      { ...targets, operation: { TYPE: 0.33, SELECT: 0.32, TOGGLE: 0.32 } },
      'Name',
    ],
    ['a field and its button', 'Order', form, { ...targets, operation: { CLICK: 0.49, TOGGLE: 0.45 } }, 'Gift'],
    ['two presses', 'Get tea and milk', [button('Add tea'), button('Add milk')], unsure('tea', 'milk'), 'Add tea'],
  ])('go ahead only if both are needed: %s', async (_, goal, controls, split, first) => {
    jev.script(split, nouls(0.9), split, nouls(0.3));
    expect(outcome(await move(situationOf(goal, controls)))).toEqual(['act', first]);
    expect((await move(situationOf(goal, controls))).kind).toBe('unsure');
  });

  it.each([
    ['radios of one group', ['Early', 'Late'].map((name) => box(name, { role: 'radio', group: 'Train' }))],
    ['options of one list', [select('Train', ['Early', 'Late'])]],
    ['buttons that the goal does not name', [button('Early'), button('Late')]],
  ])('are never both needed: %s', async (_, controls) => {
    jev.script(unsure('Early', 'Late'), nouls(0.99));
    expect((await move(situationOf('Take a train', controls))).kind).toBe('unsure');
  });
});

describe('the state', () => {
  it('says that a form is unsent', async () => {
    const price = field('Price', { ref: 'price', form: 'f' });
    const history = [past({ op: 'type', text: '12.99' }, price)];
    await move(situationOf('Dune costs 12.99', [price, button('Save', { submits: true, form: 'f' })], { history }));
    expect(lastRequest().state.unsent).toEqual(['"Price" was edited, and its form is not sent yet']);
  });

  it('has a history without echoes, focus, clocks, redrawn controls or repeated scrolls', async () => {
    const [name, help] = [field('Name', { ref: 'name' }), button('Help')];
    const changed = [
      { before: name, after: { ...name, value: 'Ada' } },
      { before: help, after: { ...help, covered: true } },
    ];
    const history = [
      ...many(3, () => past({ op: 'scroll', dir: 'down' }, undefined, { delta: { scrolled: true } })),
      past({ op: 'type', text: 'Ada' }, name, { delta: { changed, scrolled: true, textAdded: ['12:00:01', '·'] } }),
      past({ op: 'click' }, button('Go'), {
        delta: { added: [help], removed: [help], textAdded: ['Sent', '2 min ago'] },
      }),
    ];
    await move(situationOf('Go on', [help], { history }));
    expect(lastRequest().state.history).toEqual([
      '1. scroll down, 3 times → the view moved',
      '2. type "Ada" into text field "Name" → done',
      '3. click button "Go" → new text "Sent"',
    ]);
  });
});

it.each([
  ['Make the city Bern', ['text_e3']],
  ['Find red shoes', []],
  ['Search for red shoes', ['text_e1']],
  ['Make the city Bern, because that is where all of our people will work from next spring', []],
])('asks with the decision for "%s" about the texts %j', async (goal, ids) => {
  const controls = [field('Search', { role: 'searchbox' }), field('Name'), field('City'), field('Street')];
  await move(situationOf(goal, controls));
  expect(Object.keys(jev.requests[0].body.questions).filter((id) => id.startsWith('text_'))).toEqual(ids);
});

it('tells addresses that differ only in their query apart, and shows no query', async () => {
  const goal = 'The intro is https://tube.example/watch?v=abc and the outro is https://tube.example/watch?v=xyz';
  jev.always(choose(/^text/, 'number 2 of 2'));
  const situation = situationOf(goal, [field('Outro')]);
  expect(await newDecider().textFor(situation, situation.page.elements[0])).toBe('https://tube.example/watch?v=xyz');
  expect(JSON.stringify(lastRequest())).not.toMatch(/abc|xyz/);
});

it("shows an app's own buttons before the rows of its list", async () => {
  const rows = many(60, (index) => ({
    role: 'clickable',
    name: `Ann Lee 09:00 Unread Status report ${index} Not Flagged`,
  }));
  jev.always(operation('WAIT'));
  await move(situationOf('Write to Omar', [...rows, button('Compose')]));
  expect(lines('click_target')).toContain('button "Compose"');
});
