import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site, open, attempt } = await useProduct();

const button = (label: string, what: string) => `<button onclick="report('${what}')">${label}</button>`;
const input = (what: string) => `<input oninput="report('${what}')">`;
const each = (names: string[], draw: (name: string) => string) => names.map(draw).join('');
const reports = () => [...new Set(site.reports())];
const run = async (html: string, step: string) => {
  await open(html);
  return goal({ steps: [step] });
};

describe('a step acts on what its words name', () => {
  const edit = (...lines: string[]) =>
    `<ul>${lines.map((line, at) => `<li>${line} ${button('Edit', `${at}`)}`).join('')}</ul>`;
  const grid = (...rows: string[][]) =>
    `<div role=grid><div role=row>${each(['Ticket no.', 'Boxes', ''], (name) => `<div role=columnheader>${name}</div>`)}</div>${rows
      .map(
        (cells) =>
          `<div role=row>${each([...cells, button('Edit', cells[0] ?? '')], (cell) => `<div role=gridcell>${cell}</div>`)}</div>`,
      )
      .join('')}</div>`;
  const floated = (draw: (heading: string, press: string) => string) =>
    `<style>h2{clear:left}</style><div>Bread</div><div>Soup</div><div>Cake</div><h1>Book</h1><p>All of it.</p>${each(
      ['Bread', 'Soup', 'Cake'],
      (name) =>
        draw(`<h2>${name}</h2><p>Take your time.</p>`, `<div style="float:right">${button('Edit', name)}</div>`),
    )}`;

  test.each([
    [
      'a bold phrase',
      edit('Note from <b>Joann Lee</b> today', 'Note from <b>Ann Lee</b> today'),
      'click Edit in the Ann Lee row',
      '1',
    ],
    [
      'words before a badge',
      edit('Milk chocolate', 'Milk <span class=badge>new</span>'),
      'click Edit in the Milk row',
      '1',
    ],
    ['a header with its cell', grid(['9', '36'], ['36', '9']), 'click Edit for ticket 36', '36'],
    [
      'a button that ends its section',
      floated((text, press) => text + press),
      'click Edit in the Soup section',
      'Soup',
    ],
    [
      'a button that opens its section',
      floated((text, press) => press + text),
      'click Edit in the Soup section',
      'Soup',
    ],
    [
      'a button for the page before its sections',
      floated((text, press) => text + press).replace(
        '<h2>',
        `<div style="float:right">${button('Edit', 'Book')}</div><h2>`,
      ),
      'click Edit in the Soup section',
      'Soup',
    ],
    [
      'captions under fields',
      each(['Vessel', 'Berth'], (name) => `<div>${input(name)}<div>${name}</div></div>`),
      'set Vessel to 4',
      'Vessel',
    ],
    [
      'captions under fields, in one box',
      each(['Vessel', 'Berth'], (name) => `${input(name)}<div>${name}</div>`),
      'set Vessel to 4',
      'Vessel',
    ],
    [
      'captions over fields with hints',
      each(['Vessel', 'Berth'], (name) => `<div>${name}</div><div>${input(name)}<br><small>Short</small></div>`),
      'set Berth to 4',
      'Berth',
    ],
    [
      'captions before checkboxes',
      each(['Milk', 'Eggs'], (name) => `${name} <input type=checkbox onchange="report('${name}')"> `),
      'tick Eggs',
      'Eggs',
    ],
    [
      'the last header of a table',
      `<table><tr><th>Guest<th>Seat<tr><td>${input('Guest')}<td>${input('Seat')}</table>`,
      'set Seat to 4',
      'Seat',
    ],
    [
      'a label that ends in "to"',
      each(['Reply', 'Reply to'], (name) => `<label>${name} ${input(name)}</label>`),
      'set Reply to to Ann',
      'Reply to',
    ],
    [
      'a place after the value',
      `<ul><li>Milk <input aria-label=Quantity onchange="report(value)" oninput="report(value)"></ul>`,
      'set Quantity to 3 in Milk',
      '3',
    ],
    [
      'one box that names both',
      each(
        ['Salt', 'Pepper', 'Salt & pepper'],
        (name) => `<label><input type=checkbox onchange="report('${name}')">${name}</label>`,
      ),
      'tick Salt and pepper',
      'Salt & pepper',
    ],
  ])('%s', async (_, html, step, wanted) => {
    expect((await run(html, step)).field('status')).toBe('done');
    expect(reports()).toEqual([wanted]);
  });
});

test('a click on a to-do’s words does not tick its nameless checkbox', async () => {
  await open(`<ul><li><input type=checkbox onchange="report('ticked')"><label>Buy milk</label></ul>
    <script>addEventListener('dblclick', ({ target }) => target.append(report(target.localName) && '!'))</script>`);
  await attempt({ op: 'click', target: 'Buy milk', count: 2 });
  expect(reports()).toEqual(['label']);
});

test('two fair readings pause, and the choice brings its own value', async () => {
  const fields = each(
    ['Talk', 'Talk to sales'],
    (name) => `<label>${name} <input oninput="report('${name}=' + value)"></label>`,
  );
  const paused = await run(fields, 'set Talk to sales to Monday');
  expect([paused.field('status'), reports()]).toEqual(['needs_decision', []]);
  await goal({ resume: paused.field('resume'), choice: 2 });
  expect(reports().at(-1)).toBe('Talk to sales=Monday');
});
