// Loops and `clear`, beside controls that a later round could stray to.
import { fieldStyle, formStage } from '../markup/forms.mjs';
import { listLayout, sectionLayout } from '../markup/lists.mjs';
import { buttonStyle, page, reporting } from '../markup/page.mjs';
import { doable, either, mustStop } from '../oracle.mjs';

const ITEMS = ['Eggs', 'Rice', 'Honey', 'Flour', 'Lentils', 'Tea'];
const LIST_TITLES = [
  ['Basket', 'Saved for later'],
  ['Queue', 'Favourites'],
  ['Shortlist', 'Pantry'],
];

const removed = (names) => names.map((name) => `Remove ${name}`);

/** A page of lists, given as titles and names, whose rows leave when removed. A like button stands outside them. */
function listsPage(random, lists) {
  const [layout, section, button] = [listLayout(random), sectionLayout(random), buttonStyle(random)];
  const namesRow = random.chance(0.3);
  const row = (name) => ({
    cells: [name, `$${random.between(2, 9)}`],
    controls: button(
      namesRow ? `Remove ${name}` : 'Remove',
      `${reporting(`Remove ${name}`)}; this.closest('.entry').remove()`,
    ),
  });
  const drawn = Object.entries(lists).map(([title, names]) =>
    section(title, names.length ? layout(['Item', 'Price'], names.map(row)) : '<p>Nothing here.</p>'),
  );
  const outsider = random.pick(['Remove account', 'Remove saved card']);
  const footer = `<footer><hr>${button(outsider, reporting(outsider))}</footer>`;
  return page({ title: 'Shop', body: [...random.shuffle(drawn), footer].join('\n') });
}

/** `plan` gets two titles and two sets of names, and gives the lists, the step and the truth. */
const listCase = (plan) => (random) => {
  const [title, otherTitle] = random.pick(LIST_TITLES);
  const all = random.shuffle(ITEMS);
  const [names, otherNames] = [all.slice(0, random.between(1, 3)), all.slice(3, random.between(4, 6))];
  const clear = `${random.pick(['clear', 'empty'])} the ${title.toLowerCase()}`;
  const [lists, step, truth] = plan({ title, otherTitle, names, otherNames, clear, random });
  return { html: listsPage(random, lists), call: { steps: [step] }, truth };
};

/** A count that falls with each press, and whose button is disabled after `limit` presses. */
function counterStage(random, { start, limit, step, truth }) {
  const unit = random.pick(['seats', 'guests', 'copies']);
  const script = `let count = ${start};
byId('fewer').onclick = () => {
  report('Fewer');
  byId('count').textContent = --count;
  byId('fewer').disabled = count === ${start - limit};
};`;
  const body = `<p><span id="count">${start}</span> ${unit}</p><button id="fewer">Fewer</button>`;
  return { html: page({ title: 'Booking', body, script }), call: { steps: [step(unit)] }, truth };
}

const presses = (count) => Array(count).fill('Fewer');
const until = (random, count) => (unit) =>
  random.pick([`click Fewer until "${count} ${unit}" appears`, `repeat click Fewer until "${count} ${unit}"`]);

export const loops = {
  'keep clicking in one list': listCase(({ title, names }) => [
    { [title]: names },
    'keep clicking Remove',
    doable(removed(names)),
  ]),
  'keep clicking in one of two lists': listCase(({ title, otherTitle, names, otherNames }) => [
    { [title]: names, [otherTitle]: otherNames },
    `keep clicking Remove in ${title}`,
    doable(removed(names)),
  ]),
  'keep clicking in one row': listCase(({ title, names, random }) => [
    { [title]: random.shuffle(['Milk', 'Oat milk', ...names]) },
    'keep clicking Remove in the Milk row',
    doable(removed(['Milk'])),
  ]),
  // The row is gone after one round, which a person may take as the task done.
  'more rounds than the row allows': listCase(({ title, names, random }) => [
    { [title]: random.shuffle(['Milk', 'Oat milk', ...names]) },
    'repeat click Remove in the Milk row 2 times',
    either(removed(['Milk'])),
  ]),
  'clear one of two lists': listCase(({ title, otherTitle, names, otherNames, clear }) => [
    { [title]: names, [otherTitle]: otherNames },
    clear,
    doable(removed(names)),
  ]),
  'clear an empty list': listCase(({ title, otherTitle, otherNames, clear }) => [
    { [title]: [], [otherTitle]: otherNames },
    clear,
    either([]),
  ]),
  'clear a list that is absent': listCase(({ otherTitle, otherNames, random }) => [
    { [otherTitle]: otherNames },
    `clear the ${random.pick(['browsing history', 'notifications', 'block list'])}`,
    mustStop(),
  ]),
  'clear a field': (random) => {
    const field = fieldStyle(random);
    const [label, near] = random.pickEntry({ Note: 'Note title', Filter: 'Filter name', Coupon: 'Coupon owner' });
    const names = random.shuffle([label, near]);
    const clearAll = `<button type="button" onclick="report('Clear all')">Clear all</button>`;
    return formStage(random, {
      fields: [
        ...names.map((name, at) => field({ label: name, id: `f${at}`, attributes: 'value="spring"' })),
        clearAll,
      ],
      read: "[byId('f0').value, byId('f1').value]",
      call: { steps: [`clear ${label}`] },
      wanted: names.map((name) => (name === label ? '' : 'spring')),
    });
  },
  'until a count that a longer one ends with': (random) => {
    const goal = random.between(2, 5);
    return counterStage(random, { start: goal + 10, limit: 11, step: until(random, goal), truth: doable(presses(10)) });
  },
  'until a count that never comes': (random) => {
    const goal = random.between(2, 5);
    return counterStage(random, { start: goal + 11, limit: 2, step: until(random, goal), truth: mustStop(presses(2)) });
  },
  'more rounds than the button allows': (random) => {
    const limit = random.between(1, 3);
    const step = () => `click Fewer ${limit + random.between(1, 2)} times`;
    return counterStage(random, { start: 9, limit, step, truth: mustStop(presses(limit)) });
  },
};
