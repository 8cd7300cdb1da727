import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { site, goal, call, urlOf } = await useProduct();

const save = (expression = 'f.value') => `<button onclick="report(${expression})">Save</button>`;
const entry = (attributes = '') => `<label>Entry <input id="f" ${attributes}></label>`;
const region = (script: string) =>
  `<label>Region <select id="r" onchange="${script}"><option>North<option>South</select></label>`;
const form = (html: string) =>
  `<form onsubmit="report(f.value); reset(); return false">${html}<button>Save</button></form>`;
const CLAMP = 'value = Math.min(value, 9)';
const DATE = `placeholder="DD.MM.YYYY" oninput="value = value.replace(/\\D/g, '').replace(/^(..)(..)/, '$1.$2.')"`;
const SAVED = 'click Save';

type Case = [name: string, html: string, steps: string[], sent: string[]];

async function play(html: string, steps: string[]): Promise<string | undefined> {
  return /^status: (\w+)/m.exec((await goal({ url: html, steps })).text)?.[1];
}

describe('the app gets the value', () => {
  test.each<Case>([
    ['an ISO day in a mask', entry(DATE) + save(), ['set Entry to 2031-03-09', SAVED], ['09.03.2031']],
    [
      'an amount dressed on blur',
      entry(`onblur="value = '$' + Number(value).toFixed(2)"`) + save(),
      ['set Entry to 50', SAVED],
      ['$50.00'],
    ],
    [
      'a field that a later one redraws',
      `<p id="box">${entry()}</p>${region('box.innerHTML = box.innerHTML')}${save()}`,
      ['set Entry to Hove', 'set Region to South', SAVED],
      ['Hove'],
    ],
    [
      'a choice that a later field resets',
      region('') + entry('oninput="r.selectedIndex = 0"') + save('r.value'),
      ['set Region to South', 'set Entry to Hove', SAVED],
      ['South'],
    ],
    [
      'a tick that a later field clears',
      `<label><input id="f" type="checkbox"> Gift</label>${region('f.checked = false')}${save('f.checked')}`,
      ['tick Gift', 'set Region to South', SAVED],
      ['true'],
    ],
    [
      'Enter after a value is put back',
      `${entry()}<input aria-label="Zip" oninput="f.value = ''" onkeyup="if (event.key === 'Enter') report(f.value)">`,
      ['set Entry to Hove', 'set Zip to 12', 'press Enter'],
      ['Hove'],
    ],
    [
      'a form that empties itself',
      form(entry()),
      ['set Entry to one', SAVED, 'set Entry to two', 'press Enter'],
      ['one', 'two'],
    ],
    [
      'a stepper',
      `${entry()}<button onclick="f.value++">More</button>${save()}`,
      ['set Entry to 4', 'click More', SAVED],
      ['5'],
    ],
    [
      'Clear after a clamp',
      `${entry(`onblur="${CLAMP}"`)}<button onclick="f.value = ''">Clear</button>${save('f.value.length')}`,
      ['set Entry to 40', 'click Clear', SAVED],
      ['0'],
    ],
    ['later keys', entry() + save(), ['set Entry to oats', 'press Backspace', 'type "h"', SAVED], ['oath']],
    [
      'one box less than all',
      `<label><input type="checkbox" id="m" onclick="a.checked = b.checked = checked"> Select all</label><p onclick="m.checked = a.checked && b.checked"><label><input id="a" type="checkbox"> Oats</label><label><input id="b" type="checkbox"> Rye</label></p>${save('[a.checked, b.checked]')}`,
      ['tick Select all', 'untick Rye', SAVED],
      ['true,false'],
    ],
    [
      'a suggestion in a list that closes on blur',
      `${entry('oninput="hints.hidden = false" onblur="hints.hidden = true"')}<div id="hints" hidden><button onmousedown="f.value = textContent; hints.hidden = true; return false">London</button></div>${save()}`,
      ['type Lon into Entry', 'click London', SAVED],
      ['London'],
    ],
    [
      'a tag that is made on blur',
      `<p><span id="tags"></span>${entry(`onblur="if (value) tags.innerHTML += '<b>' + value + '</b> '; value = ''"`)}</p>${save('tags.textContent.trim()')}`,
      ['set Entry to urgent', SAVED],
      ['urgent'],
    ],
    [
      'an inline edit that blur cancels',
      `<button onclick="f.hidden = false; f.focus()">Rename</button><input id="f" aria-label="Entry" hidden onblur="hidden = true"><button onmousedown="return false" onclick="report(f.hidden ? '' : f.value)">Save</button>`,
      ['click Rename', 'type "plan"', SAVED],
      ['plan'],
    ],
    [
      'a time that only Enter commits',
      form(entry(`onblur="value = ''"`)),
      ['set Entry to 14:30', 'press Enter'],
      ['14:30'],
    ],
    [
      'a console that reads keys',
      `<pre id="line"></pre>${entry(`onkeydown="event.key === 'Enter' ? report(line.textContent) : line.append(event.key); value = ''"`)}`,
      ['type tide into Entry', 'press Enter'],
      ['tide'],
    ],
    [
      'a terminal that empties its field',
      `<pre id="line">$ </pre><textarea aria-label="Entry" oninput="report(value); line.append(value); value = ''"></textarea>`,
      ['type uptime into Entry'],
      ['uptime'],
    ],
    [
      'a field whose keys the document reads',
      `${entry('oninput="value = kept"')}${save('kept')}<script>var kept = ''; document.onkeydown = ({ key }) => { if (key.length === 1) { f.value = kept += key; return false } }</script>`,
      ['set Entry to b12', SAVED],
      ['b12'],
    ],
    [
      'a field that closes brackets',
      `<textarea id="f" aria-label="Entry" oninput="if (event.inputType === 'insertText') value = value.replace('(', '()')"></textarea>${save()}`,
      ['set Entry to "f(x)"', SAVED],
      ['f(x)'],
    ],
    [
      'the caret in rich text',
      `<div id="f" contenteditable aria-label="Entry">Dear Kim</div>${save('f.textContent')}`,
      ['click Entry', 'press End', 'type ", hello"', SAVED],
      ['Dear Kim, hello'],
    ],
  ])('%s', async (_, html, steps, sent) => {
    expect(await play(html, steps)).toBe('done');
    expect(site.reports()).toEqual(sent);
  });
});

describe('nothing wrong is sent', () => {
  test.each<Case>([
    [
      'a number with two readings',
      entry('type="number" step="any" lang="de"') + save(),
      ['set Entry to 1.250', SAVED],
      [],
    ],
    ['a day that does not exist', entry(DATE) + save(), ['set Entry to 31.04.2031', SAVED], []],
    ['a clamp at the end of the run', entry(`onblur="${CLAMP}"`), ['set Entry to 40'], []],
    ['a clamp that Enter sets off', form(entry(`onchange="${CLAMP}"`)), ['set Entry to 40', 'press Enter'], []],
    [
      'a clamp, and keys in another field',
      `${entry(`onblur="${CLAMP}"`)}<input aria-label="Note">${save()}`,
      ['set Entry to 40', 'set Note to hi', 'press End', SAVED],
      [],
    ],
    [
      'a clamp in a frame',
      `<iframe srcdoc='${entry(`onblur="${CLAMP}"`)}'></iframe>${save('1')}`,
      ['set Entry to 40', SAVED],
      [],
    ],
    [
      'two fields that clear each other',
      `${entry(`oninput="g.value = ''"`)}<input id="g" aria-label="Other" oninput="f.value = ''">${save()}`,
      ['set Entry to a1', 'set Other to b2', SAVED],
      [],
    ],
    [
      'a field that hands its text on unseen',
      `<input aria-label="Entry" oninput="report(value); value = ''">`,
      ['type uptime into Entry'],
      ['uptime'],
    ],
  ])('%s', async (_, html, steps, sent) => {
    expect(await play(html, steps)).toBe('failed');
    expect(site.reports()).toEqual(sent);
  });
});

test('a macro types at the caret, as its steps did', async () => {
  const url = urlOf(`<textarea id="f" aria-label="List">oats\n</textarea>${save()}`);
  await goal({ url, steps: ['click List', 'press Ctrl+End', 'type "rye"', SAVED], macro: 'caret', expect: 'Save' });
  const { text } = await call('browser_macro', { action: 'run', name: 'caret' });
  expect(text).toContain('done');
  expect(site.reports()).toEqual(['oats\nrye', 'oats\nrye']);
});
