// Forms whose dropdowns are drawn over hidden selects, and whose labels are tied to nothing.
import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { site, open, goal } = await useProduct();

const SCRIPT = `<script>
  function toggle(box) { box.ariaExpanded = box.nextElementSibling.hidden; box.nextElementSibling.hidden ^= 1; }
  function pick(option) {
    const box = option.parentNode.previousElementSibling;
    report('chose ' + (box.firstChild.textContent = option.textContent));
    toggle(box);
  }</script>`;
const dropdown = (id: string, options: string[]) =>
  `<div><select hidden><option>${options.join('<option>')}</select><div>
  <span role=combobox aria-expanded=false aria-labelledby=${id} onclick="toggle(this)"><span id=${id} role=textbox aria-readonly=true>${options[0]}</span></span>
  <div role=listbox hidden>${options.map((option) => `<div role=option onclick="pick(this)">${option}</div>`).join('')}</div></div></div>`;
const input = (more = '') => `<input ${more} oninput="report('typed ' + this.value)">`;
const pair = (more = '') => `<div style="display: flex">${dropdown('a', ['Other', '1 week'])}${input(more)}</div>`;
const MODES = `<div role=listbox style="display: flex">${'<div role=option style="padding: 9px"></div>'.repeat(2)}</div>`;
const zone = `<span><label id=caption>Time zone:</label></span><div>${dropdown('z', ['UTC', 'Lisbon'])}</div>
  <script>caption.addEventListener('click', () => {})</script>`;

test.each([
  ['a dropdown that is named by its value goes by its caption', zone, 'set Time zone to Lisbon', 'chose Lisbon'],
  ['an option goes to the dropdown of a pair', `<p>Expiry</p>${pair()}`, 'set Expiry to 1 week', 'chose 1 week'],
  ['other text goes to the field of a pair', `<p>Expiry</p>${pair()}`, 'set Expiry to 9 days', 'typed 9 days'],
  [
    'a legend names a pair past a switch of pictures',
    `<fieldset><legend>Expiry</legend>${MODES}${pair()}</fieldset>`,
    'set Expiry to 1 week',
    'chose 1 week',
  ],
])('%s', async (_, html, step, report) => {
  await open(SCRIPT + html);
  expect((await goal({ steps: [step] })).field('status')).toBe('done');
  expect(site.reports()).toEqual([report]);
});

test.each([
  ['has a name of its own', `<p>Expiry</p>${pair('placeholder=Note')}`],
  ['is in no box with the dropdown', `<p>Expiry</p>${dropdown('a', ['Other', '1 week'])}${input()}`],
])('a field that %s does not take what the dropdown lacks', async (_, html) => {
  await open(SCRIPT + html);
  expect((await goal({ steps: ['set Expiry to 9 days'] })).field('status')).not.toBe('done');
  expect(site.reports()).toEqual([]);
});

test('the row of tabs that has the focus is not a dropdown’s list', async () => {
  await open(`${SCRIPT}<div role=tablist tabindex=0><span role=tab>Looks</span>
    <span role=tab onclick="report('tab')">Lisbon</span></div>${zone}`);
  await goal({ steps: ['click Looks', 'set Time zone to Lisbon'] });
  expect(site.reports()).toEqual(['chose Lisbon']);
});

test('a hidden copy of a link’s words is no part of its name', async () => {
  await open(`<style>span::after { content: attr(data-text); display: block; height: 0; visibility: hidden }</style>
    <a href=# onclick="report('opened')"><span data-text=Budgets>Budgets</span></a>`);
  await goal({ steps: ['click Budgets'] });
  expect(site.reports()).toEqual(['opened']);
});
