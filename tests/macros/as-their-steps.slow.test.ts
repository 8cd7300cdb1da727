import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { useMacros } from './support.js';

const { open, act, goal, site, record, replay, install, fileOf } = await useMacros();

const press = (text: string, more = '') => `onclick="report('${text}'); byId('out').textContent = 'Finished'; ${more}"`;
const table = (rows: string[], head = '', more = '') =>
  `<h1>List</h1><p id=out></p><table>${head && `<tr><th>${head.replaceAll('|', '<th>')}<th>`}${rows
    .map((row) => `<tr><td>${row.replaceAll('|', '<td>')}<td><button ${press(row, more)}>Archive</button>`)
    .join('')}</table>`;
const FORM = `<label>Office <input id=a></label><label>Trip <input id=b></label><p id=out></p>
  <button onclick="report([location.search, a.value, b.value].join('|')); out.textContent = 'Finished in Paris'">Save</button>`;

async function learn(macro: string, url: string, steps: string[], more = {}) {
  const reply = await goal({ url, steps, expect: 'Finished', macro, ...more });
  expect(reply.field('macro')).toMatch(/^learned/);
  site.reset();
  return reply;
}

describe('a macro', () => {
  it('takes a parameter only in its column, past an empty cell and after the columns have moved', async () => {
    const steps = ['click Archive in the {{who}} row'];
    await learn('column', table(['Bob|Ann', 'Cy|Di'], 'Name|Manager'), steps, { values: { who: 'Bob' } });
    const params = { who: 'Flo' };
    await replay('column', table(['|Flo', 'Ed|Flo', 'Flo|Ed'], 'Name|Manager'), { params });
    await replay('column', table(['Flo|Ed', 'Di|Flo'], 'Manager|Name'), { params });
    expect(site.reports()).toEqual(['Flo|Ed', 'Di|Flo']);
  });

  it('sets a nameless field in another row', async () => {
    const rows = ['Bean', 'Kale', 'Leek'].map(
      (seed, at) => `<tr><th>${seed}<td>${at}.10<td><input name=${seed} value=7${at} onchange="report(name + value)">`,
    );
    const url = `<table><tr><th>Seed<th>Cost<th>Packets${rows.join('')}</table><button ${press('stored')}>Store</button><p id=out>`;
    const steps = ['set Packets in the {{seed}} row to {{n}}', 'click Store'];
    await learn('packets', url, steps, { values: { seed: 'Kale', n: '5' } });
    await replay('packets', undefined, { params: { seed: 'Leek', n: '9' } });
    expect(site.reports()).toEqual(['Leek9', 'stored']);
  });

  it('keeps the number in a recorded op’s within', async () => {
    await record('op', async () => [
      await open(table(['7|Ann', '8|Bob'])),
      await act({ op: 'click', target: 'Archive', within: '7' }),
    ]);
    await replay('op', table(['9|Ann', '7|Ann']));
    expect(site.reports()).toEqual(['7|Ann']);
  });

  it('keeps a position', async () => {
    await learn('last', table(['Ann', 'Bob']), ['click the last Archive']);
    await replay('last', table(['Ann', 'Bob', 'Cy']));
    expect(site.reports()).toEqual(['Cy']);
  });

  it('holds each round of a loop to the step’s row', async () => {
    const list = (...rows: string[]) => table(rows, '', "this.closest('tr').remove()");
    const steps = ['repeat click Archive in the 3 Dec 2031 row until none is left'];
    await learn('loop', list('Ann|3 Dec 2031', 'Bob|3 Dec 2031', 'Cy|4 Dec 2031'), steps);
    await replay('loop', list('Di|5 Dec 2031', 'Ed|3 Dec 2031'));
    expect(site.reports()).toEqual(['Ed|3 Dec 2031']);
  });

  it('has a parameter only where the steps had it', async () => {
    const steps = ['set Office to Paris', 'set Trip to {{city}}', 'click Save'];
    const task = { values: { city: 'Paris' }, expect: 'Finished in Paris' };
    const learned = await learn('trip', `${site.page(FORM)}?desk=Paris`, steps, task);
    expect(learned.text).toMatch(/its check keeps this run's text for "city"/);
    expect((await replay('trip', undefined, { params: { city: 'Rome' } })).status).toBe('done');
    expect(site.reports()).toEqual(['?desk=Paris|Paris|Rome']);
  });

  it.each([
    ['a path', '/rewards'],
    ['a whole address', `${site.url}/rewards`],
  ])('goes to %s, also when the call gives the start again', async (macro, address) => {
    site.page(table(['Ann']), { path: '/rewards' });
    await learn(macro, '<h1>Club</h1>', [`go to ${address}`, 'click Archive']);
    await replay(macro);
    await replay(macro, '<h1>Club</h1>');
    expect([site.reports(), fileOf(macro).version]).toEqual([['Ann', 'Ann'], 1]);
  });
});

describe('a file of the first release', () => {
  const released = (name: string) =>
    install(name, readFileSync(new URL(`../../fixtures/macros/released/${name}.json`, import.meta.url), 'utf8'));

  it.each([
    ['row-number', ['9|Ann|Open'], ['8|Bob|Open', '7|Ann|Open'], {}],
    ['row-date', ['Backup 2031-12-27|4 GB'], ['Notes|1 GB', 'Backup 2031-11-01|4 GB'], {}],
    ['row-position', ['Bob', 'Cy'], ['Cy', 'Bob'], {}],
    ['row-address', ['Mary mary.ann@x.test|User'], ['Cy cy@x.test|User', 'Ann ann@x.test|User'], { who: 'ann@x.test' }],
  ])('%s stops at the wrong row, and replays on the right one', async (name, wrong, right, params) => {
    released(name);
    expect((await replay(name, table(wrong), { params })).status).toBe('needs_decision');
    expect((await replay(name, table(right), { params })).status).toBe('done');
    expect(site.reports()).toEqual(right.slice(1));
  });

  const each = (names: string[], draw: (name: string) => string) => names.map(draw).join('');
  const box = (name: string) => `<input type="checkbox" onchange="report('${name}')">`;
  const field = (name: string) => `<input onchange="report('${name}')">`;

  it.each([
    [
      'nameless-matrix',
      `<table><tr><th>Area<th>Read<th>Write${each(['Customers', 'Orders'], (area) => `<tr><td>${area}<td>${box(`read ${area}`)}<td>${box(`write ${area}`)}`)}</table>`,
      ['read Customers', 'write Orders'],
    ],
    [
      'nameless-grid',
      `<table><thead><tr><th>Seed<th>Kind<th>Packets<th>Note<tbody>${each(['Bean', 'Kale'], (seed) => `<tr><td>${seed}<td>${seed}ish<td>${field(seed)}<td>${field(`${seed} note`)}`)}</table>`,
      ['Bean', 'Kale', 'Kale note'],
    ],
    ['nameless-below', each(['Vessel', 'Berth'], (name) => `<div>${field(name)}<div>${name}</div></div>`), ['Berth']],
    ['nameless-flat', each(['Vessel', 'Berth', 'Quay'], (name) => `${field(name)}<div>${name}</div>`), ['Berth']],
    [
      'description-list',
      `<dl>${each(['Name', 'Town'], (term) => `<dt>${term}<dd>Value of ${term} <button onclick="report('${term}')">Change</button>`)}</dl>`,
      ['Town'],
    ],
  ])('%s finds the controls that it was recorded on, by the texts that it saved', async (name, html, reports) => {
    released(name);
    const reply = await replay(name, `${html}<button onclick="this.after('Stored')">Store</button>`);
    expect([reply.status, site.reports()]).toEqual(['done', reports]);
  });

  it('is refused if a parameter would replace a step’s own text', async () => {
    released('stray-parameter');
    const run = (city: string) => replay('stray-parameter', FORM, { params: { city } });
    expect((await run('Rome')).text).toMatch(/step 1 .* uses \{\{city\}\}, but was learned from "set Office to Paris"/);
    await run('Paris');
    expect(site.reports()).toEqual(['|Paris|Paris']);
  });

  it('goes to the path that it has as its start', async () => {
    released('opening-path');
    site.page(table(['7|Ann|Open', '8|Bob|Open']), { path: '/rewards' });
    await replay('opening-path', '<h1>Club</h1>');
    expect(site.reports()).toEqual(['7|Ann|Open']);
  });
});
