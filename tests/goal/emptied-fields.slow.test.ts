import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site } = await useProduct();

const form = (script) => `<label>Customer <input id="who"></label> <label>Note <input id="note"></label>
  <button onclick="${script}">Add line</button> <button onclick="report(who.value + '|' + note.value)">Save</button>
  <ul id="list"></ul>`;
const steps = ['set Customer to Ada', 'set Note to Rush', 'click Add line', 'click Save'];

test('a form is not sent after an ordinary button has emptied a field', async () => {
  const reply = await goal({ url: form(`who.value = ''`), steps });
  expect([reply.status, site.reports()]).toEqual(['failed: not_applied', []]);
  expect(reply.field('why')).toContain('"Customer" is empty');
});

test.each([
  ['leaves the fields alone', '', 'Ada|Rush'],
  ['swaps them', '[who.value, note.value] = [note.value, who.value]', 'Rush|Ada'],
  ['lists one of them', `list.append(who.value); who.value = note.value = ''`, '|'],
  ['sends them', `fetch('/slow?ms=0', { method: 'POST' }); who.value = note.value = ''`, '|'],
])('a button that %s is no loss', async (_, script, sent) => {
  expect([(await goal({ url: form(script), steps })).status, site.reports()]).toEqual(['done', [sent]]);
});

test('a field that is set again after the button is sent', async () => {
  const again = steps.toSpliced(3, 0, 'set Customer to Bo');
  expect([(await goal({ url: form(`who.value = ''`), steps: again })).status, site.reports()]).toEqual([
    'done',
    ['Bo|Rush'],
  ]);
});

test('a search box that listens for change gets its value, and keeps the focus', async () => {
  const url = `<label>Search <input onchange="report(value)" onblur="report('left')"></label>`;
  expect([(await goal({ url, steps: ['set Search to shoes'] })).status, site.reports()]).toEqual(['done', ['shoes']]);
});
