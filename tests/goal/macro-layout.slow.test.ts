import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site } = await useProduct();

const act = (name: string) => `onclick="report('${name}'); out.textContent = 'Saved'"`;
const cards = (title: string) =>
  `<div>${[title, 'Jira'].map((each) => `<div class=card><h5>${each}</h5><button ${act(each.split(' ')[0])}>Connect</button></div>`).join('')}</div>`;
const badge = (word: string) => `Slack <span style="display: inline-block">${word}</span>`;
const matrix = (columns: string[]) =>
  `<table><tr><th>Resource${columns.map((column) => `<th>${column}`).join('')}${['Bills', 'Clients']
    .map(
      (row) =>
        `<tr><td>${row}${columns.map((column) => `<td><input type=checkbox ${act(`${row} ${column}`)}>`).join('')}`,
    )
    .join('')}</table>`;
const drafts = (names: string[]) =>
  `<h2>Drafts</h2><ul>${names.map((name) => `<li>${name} <button ${act(name).replace(/"$/, '; this.parentNode.remove()"')}>Archive</button>`).join('')}</ul>`;
const DANGER = `<div><h5>Danger zone</h5><button ${act('workspace')}>Archive</button></div>`;
const LOOP = 'keep clicking Archive';
const [CONNECT, CHECK] = ['click Connect on the Slack card', 'check Read for Clients'];

describe('a macro on a page whose layout has changed', () => {
  test.each([
    ['badge-added', CONNECT, cards('Slack'), cards(badge('New')), ['Slack']],
    ['badge-gone', CONNECT, cards(badge('New')), cards('Slack'), ['Slack']],
    ['other-name', CONNECT, cards('Slack'), cards('Slack New'), []],
    ['columns-moved', CHECK, matrix(['Read', 'Write']), matrix(['Write', 'Share', 'Read']), ['Clients Read']],
    ['column-gone', CHECK, matrix(['Read', 'Write']), matrix(['Share', 'Write']), []],
    ['lone-control', LOOP, drafts(['Memo', 'Plan']), drafts(['Note']) + DANGER, ['Note']],
    ['only-lone-control', LOOP, drafts(['Memo', 'Plan']), drafts([]) + DANGER, []],
  ])('%s', async (macro, step, before, after, pressed) => {
    const url = site.page(`${before}<p id=out></p>`);
    expect((await goal({ url, steps: [step], macro, expect: 'Saved' })).status).toBe('done');
    const learned = site.reports().length;
    const changed = site.page(`${after}<p id=out></p>`);
    expect((await goal({ url: changed, macro })).status === 'done').toBe(pressed.length > 0);
    expect(site.reports().slice(learned)).toEqual(pressed);
  });
});
