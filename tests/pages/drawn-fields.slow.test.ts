// Fields whose real parts are out of sight: behind a canvas, a thumb or a drop zone.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useMacros } from '../macros/support.js';

const { site, product, open, goal, replay } = await useMacros();

const statusOf = async (...steps: string[]) => (await goal({ steps })).field('status');

describe('a grid that is painted on a canvas', () => {
  const row = (team: string) =>
    `<tr><td role=gridcell aria-readonly=true tabindex=-1>${team}<td role=gridcell aria-readonly=false tabindex=-1 id=${team}>10`;
  const grid = ({ followsFocus = true } = {}) => `<h1>Budgets</h1><div style="position: relative; width: 300px">
    <canvas tabindex=0><table role=grid><tr><th>Team<th>Budget${row('Design')}${row('Sales')}</table></canvas>
    <input id=editor hidden style="position: absolute; left: 0; top: 40px"></div><p id=out></p><script>
    let selected;
    const canvas = document.querySelector('canvas');
    canvas.addEventListener('focusin', ({ target }) => {
      const next = selected && ${followsFocus} ? target : Design;
      if (selected) selected.ariaSelected = false;
      (selected = next).ariaSelected = true;
      selected.focus();
    });
    canvas.onkeyup = ({ key }) => { if (key === 'Enter') { editor.hidden = false; editor.focus(); } };
    editor.onkeyup = ({ key }) => {
      if (key !== 'Enter') return;
      report(selected.id + ' ' + (selected.textContent = editor.value));
      editor.hidden = true;
      out.textContent = 'Changed';
    };</script>`;
  const STEP = 'set Budget in the Sales row to 2500';

  test('has the named cell edited, also by a macro', async () => {
    const reply = await goal({ url: site.page(grid()), steps: [STEP], expect: 'Changed', macro: 'budget' });
    expect(reply.field('status')).toBe('done');
    await replay('budget', grid());
    expect(site.reports()).toEqual(['Sales 2500', 'Sales 2500']);
  });

  test.each([
    ['selects another cell', grid({ followsFocus: false }), STEP],
    ['is covered', `${grid()}<div style="position: fixed; inset: 0; background: white">Wait</div>`, STEP],
    ['has the column read-only', grid(), 'set Team in the Sales row to Ops'],
  ])('is left alone if it %s', async (_, html, step) => {
    await open(html);
    expect(await statusOf(step)).not.toBe('done');
    expect(site.reports()).toEqual([]);
  });
});

test('a slider behind a drawn thumb is moved by keys, at which it commits', async () => {
  await open(`<div role=group><div style="position: relative; height: 30px; background: #ddd">
    <div style="position: absolute; left: 50px; top: 10px; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%)">
    <input type=range aria-label=Limit max=1000 step=50 value=200 onkeyup="window.limit = this.value"></div></div></div>
    <button onclick="report(window.limit)">Keep</button>`);
  expect(await statusOf('set Limit to 450', 'click Keep')).toBe('done');
  expect(site.reports()).toEqual(['450']);
});

test('the calendar that the segments of a date open is closed again', async () => {
  const days = Array.from({ length: 31 }, (_, at) => `<button style="width: 30px">${at + 1}</button>`).join('');
  await open(`<div role=group aria-label=Due id=due>
    ${['Year', 'Month', 'Day'].map((unit) => `<input aria-label=${unit} size=4>`).join('')}</div>
    <div id=pop role=dialog hidden style="position: absolute; width: 220px; background: white"><b>March 2026</b><div>${days}</div></div>
    <button onclick="report('kept')">Keep</button><script>
    due.addEventListener('focusin', () => { pop.hidden = false; });
    addEventListener('keydown', ({ key }) => { pop.hidden ||= key === 'Escape'; })</script>`);
  expect(await statusOf('set Due to 2026-03-14', 'click Keep')).toBe('done');
  expect(site.reports()).toEqual(['kept']);
});

test('a file input goes by the name of its drop zone', async () => {
  writeFileSync(join(product.cwd, 'rows.csv'), 'a');
  await open(`<label>CSV file</label><section role=presentation aria-label="CSV file">
    <input type=file aria-label="file upload" onchange="report(this.files[0].name)"></section>`);
  expect(await statusOf('upload rows.csv to CSV file')).toBe('done');
  expect(site.reports()).toEqual(['rows.csv']);
});
