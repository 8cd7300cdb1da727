import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site } = await useProduct();
const outcome = async (url, steps) => [(await goal({ url, steps })).status, site.reports()];
const STOPPED = ['failed: not_applied', []];

const pages = (restores, there, back, type = 'button') => `<form onsubmit="return false"><div id="box"></div>
  <button type="${type}" onclick="town = box.querySelector('input').value; box.innerHTML = 'Step two'">${there}</button>
  <button type="${type}" onclick="draw()">${back}</button>
  <button onclick="report(box.querySelector('input')?.value ?? town)">Save</button></form>
  <script>let town = ''; const draw = () => { box.innerHTML = '<label>Town <input value="' + (${restores} ? town : '') + '"></label>' }; draw()</script>`;

test.each([
  ['Extras', 'Basics', 'button', []],
  ['Extras', 'Basics', 'button', ['click Extras']],
  ['Next', 'Back', 'submit', ['click Next']],
])('a field that is back after %s and %s is sent only with its value', async (there, back, type, more) => {
  const steps = ['set Town to Hove', `click ${there}`, `click ${back}`, ...more, 'click Save'];
  expect(await outcome(pages(false, there, back, type), steps)).toEqual(STOPPED);
  expect(await outcome(pages(true, there, back, type), steps)).toEqual(['done', ['Hove']]);
});

test('a field that is back empty may be set again', async () => {
  const steps = ['set Town to Hove', 'click Next', 'click Back', 'set Town to Rye', 'click Next', 'click Save'];
  expect(await outcome(pages(false, 'Next', 'Back'), steps)).toEqual(['done', ['Rye']]);
});

const form = (script) => `<label>Town <input id="town"></label><label>Badge <input id="badge"></label>
  <label>Note <input id="note"></label><label><input type="checkbox" id="agree"> Agree</label>
  <button onclick="${script}">Send</button>`;
const SEND = `report([town.value, badge.value, note.value].join('|'))`;

test('a submit is not made again without the value that its refusal wiped', async () => {
  const steps = ['set Town to Hove', 'set Badge to B7', 'click Send', 'tick Agree', 'click Send'];
  expect(await outcome(form(`agree.checked ? ${SEND} : badge.value = ''`), steps)).toEqual(STOPPED);
  expect(await outcome(form(`agree.checked && ${SEND}`), steps)).toEqual(['done', ['Hove|B7|']]);
});

test('the next entry may leave out a field that the last submit cleared', async () => {
  const first = ['set Town to Hove', 'set Badge to B7', 'set Note to Rush', 'click Send'];
  const url = form(`${SEND}; badge.value = note.value = ''`);
  expect(await outcome(url, [...first, 'set Badge to B8', 'click Send'])).toEqual([
    'done',
    ['Hove|B7|Rush', 'Hove|B8|'],
  ]);
});
