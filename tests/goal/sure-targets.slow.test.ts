import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site, open, attempt } = await useProduct();

const each = (names: string[], draw: (name: string) => string) => names.map(draw).join('');
const run = async (html: string, step: string) => {
  await open(html);
  return goal({ steps: [step] });
};
const GOES = "this.closest('li').remove()";
/** A `%` in the label stands for the row's first cell, and a `|` in a row parts its cells. */
const list = (label: string, rows: string[], script = GOES) =>
  `<h2>Basket</h2><ul>${each(rows, (row) => {
    const [name = ''] = row.replace(/<.*?>/g, '').split('|');
    const press = `<button onclick="report('${name}'); ${script}">${label.replace('%', name)}</button>`;
    return `<li>${each(row.split('|'), (cell) => `<div>${cell}</div>`)}${press}`;
  })}</ul>`;

describe('nothing is done on less than a sure match', () => {
  test.each([
    [
      'markup inside a name',
      list('Edit', ['Oat <b>milk</b>', '<mark>Milk</mark> chocolate', '<b>Milk</b>shake']),
      'Milk',
    ],
    ['a link in a remark', list('Edit', ['Tea|Replaced by <a href=#>Milk</a>', 'Eggs']), 'Milk'],
    [
      'the heading of a section without the button',
      `<div><h2>Members</h2><p>None.</p><h2>Guests</h2><button onclick="report('Guests')">Edit</button></div>`,
      'Members',
    ],
  ])('%s', async (_, html, within) => {
    await open(html);
    expect((await attempt({ op: 'click', target: 'Edit', within })).codes).toEqual(['no_match']);
    expect(site.reports()).toEqual([]);
  });

  test.each([
    [
      'the label of a locked value',
      '<div><input placeholder=Website oninput="report(1)"></div><div><div>Title</div><i>Locked</i></div><div><input></div>',
      { op: 'type', target: 'Title', text: 'Sale' },
    ],
    [
      'a nameless control beside the words',
      `<div>Milk <span style="display:inline-block;width:16px;height:16px" onclick="report(1)"></span></div>`,
      { op: 'click', target: 'Milk' },
    ],
  ] as const)('%s', async (_, html, op) => {
    await open(html);
    expect((await attempt(op)).codes).toEqual(['no_match']);
    expect(site.reports()).toEqual([]);
  });

  test('the last cell of a row names its own box, and not that of the row below', async () => {
    const row = (name, kind) =>
      `<tr><td><input type=checkbox onchange="report('${name}')"><th><a href=#>${name}</a><td>${kind}`;
    await open(`<table>${row('Larch', 'conifer')}${row('Rowan', 'shrub')}</table>`);
    await attempt({ op: 'toggle', target: 'conifer' });
    expect(site.reports()).toEqual(['Larch']);
  });
});

describe('a loop', () => {
  test.each([
    ['Delete', 'keep clicking Delete in the Milk row'],
    ['Delete %', 'keep clicking Delete in the Milk row'],
    ['Delete %', 'keep clicking Delete Milk'],
  ])('on buttons named %s keeps to its row: %s', async (label, step) => {
    const paused = await run(list(label, ['Milk, oat', 'Milk', 'Oat milk', 'Eggs']), step);
    expect((await goal({ resume: paused.field('resume'), confirm: true })).field('status')).toBe('done');
    expect(site.reports()).toEqual(['Milk']);
  });

  test('asks again for each row that its words name', async () => {
    const paused = await run(list('Delete', ['Ann|Expired', 'Bob|Expired']), 'keep clicking Delete in the Expired row');
    expect(paused.text).toContain('in this row only');
    const again = await goal({ resume: paused.field('resume'), confirm: true });
    expect([again.field('status'), site.reports()]).toEqual(['needs_confirmation', ['Ann']]);
  });

  test('over a list asks once, and says what that covers', async () => {
    const paused = await run(list('Delete %', ['Ann', 'Bob']), 'keep clicking Delete in Basket');
    expect(paused.text).toContain('every control like it');
    expect((await goal({ resume: paused.field('resume'), confirm: true })).field('status')).toBe('done');
    expect(site.reports()).toEqual(['Ann', 'Bob']);
  });

  test.each([
    ['clear the basket', list('Remove', ['Milk', 'Eggs'], 'disabled = true')],
    ['keep clicking Remove', list('Remove', ['Milk'], "disabled = true; textContent = 'Working'")],
    ['clear the basket', `${list('Remove', ['Milk'])}<button>Clear basket</button>`],
  ])('is not done with rows left: %s', async (step, html) => {
    const reply = await run(html, step);
    expect([reply.field('status'), reply.field('why')]).toEqual([
      'failed: not_applied',
      expect.stringContaining('"Milk"'),
    ]);
  });

  test.each([
    ['clear the basket', list('Remove', ['Milk', 'Eggs'], `disabled = true; setTimeout(() => ${GOES}, 200)`)],
    ['click Pack until they are disabled', list('Pack', ['Milk', 'Eggs'], 'disabled = true')],
  ])('is done when its work is: %s', async (step, html) => {
    expect((await run(html, step)).field('status')).toBe('done');
    expect(site.reports()).toEqual(['Milk', 'Eggs']);
  });
});
