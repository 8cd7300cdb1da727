import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, product, site, urlOf } = await useProduct();

type Case = [name: string, html: string, steps: string[], ...reports: string[]];

/** A case with no reports must stop, and leave the page alone. */
function plays(cases: Case[]) {
  test.each(cases)('%s', async (_, html, steps, ...reports) => {
    const reply = await goal({ url: html, steps });
    expect(site.reports()).toEqual(reports);
    expect(reply.status?.startsWith('done')).toBe(reports.length > 0);
  });
}

describe('a day with a time', () => {
  const form = (mask: string, more = '') =>
    `<label>Start <input id=f placeholder="${mask}" ${more}></label><button onclick="report(f.value)">Save</button>`;
  const set = (value: string) => [`set Start to ${value}`, 'click Save'];
  const strict = form('YYYY-MM-DD HH:MM:SS', `oninput="className = value.length < 19 ? 'invalid' : ''"`);

  plays([
    ['keeps seconds that are zero', strict, set('2031-03-01 08:30:00'), '2031-03-01 08:30:00'],
    ['gains the seconds of its mask', strict, set('1 March 2031 8:30 pm'), '2031-03-01 20:30:00'],
    ['has none if its mask has none', form('DD.MM.YYYY hh:mm'), set('2031-03-01 08:30:00'), '01.03.2031 08:30'],
    ['follows a mask of twelve hours', form('MM/DD/YYYY hh:mm aa'), set('2031-03-01 20:30'), '03/01/2031 08:30 PM'],
    ['is not saved when the field rejects a day alone', strict, set('2031-03-01')],
  ]);
});

describe('proof', () => {
  const run = (field: string, script: string) => `${field}<button onclick="${script}">Run</button>`;
  const show = "out.value = 'Quote saved'";

  test.each([
    ['stands in a disabled field', '<textarea id=out disabled></textarea>', true],
    ['stands in a read-only field', '<input id=out readonly>', true],
    ['does not stand in a field that takes typing', '<input id=out>', false],
    ['nor in one out of sight', '<input id=out readonly style="position:absolute;left:-999em">', false],
  ])('%s', async (_, field, isDone) => {
    const reply = await goal({ url: run(field, show), steps: ['click Run'], expect: 'Quote saved' });
    expect(reply.status?.startsWith('done')).toBe(isDone);
  });

  test('is not what the run typed into a field that is now locked', async () => {
    const url = run('<input id=out aria-label=Name>', 'out.disabled = true');
    const reply = await goal({ url, steps: ['set Name to Dora', 'click Run'], expect: 'Dora' });
    expect(reply.status).toMatch(/^unconfirmed/);
  });

  test.each([
    ['is what a page said just before it moved on', '<p role=status>18 messages', true],
    ['unless the next page complains', '<p role=alert class=error>The message could not be delivered', false],
  ])('%s', async (_, next, isDone) => {
    const url = `<p role=alert id=out></p><button onclick="fetch('/slow?ms=1', { method: 'POST' }).then(() => {
      out.textContent = 'Note saved';
      out.insertAdjacentHTML('afterend', '<p role=status>Loading...</p>');
      setTimeout(() => location.assign('${urlOf(next)}'), 300);
    })">Run</button>`;
    const reply = await goal({ url, steps: ['click Run'], expect: 'Note saved' });
    expect(reply.status?.startsWith('done')).toBe(isDone);
  });

  test('is waited for while a new page fetches it', async () => {
    const url = `<p id=out>Inbox</p><script>onload = () => fetch('/slow?ms=9000').then(() => (out.textContent = 'Parking permit'))</script>`;
    expect((await goal({ url, steps: ['scroll to Inbox'], expect: 'Parking permit' })).status).toMatch(/^done/);
  });
});

describe('a row of chips', () => {
  const box = (input: string) =>
    `<div id=row style="display:flex;flex-wrap:wrap;border:1px solid"><input id=f style="border:0" ${input}></div>`;
  const CHIPS = `<script>
    const chosen = [];
    function add(name) {
      chosen.push(name);
      f.insertAdjacentHTML('beforebegin', '<span><span>' + name + '</span><button aria-label=Remove></button></span>');
      f.value = '';
    }
  </script><button onclick="report(chosen.join('+') || f.value)">Save</button>`;
  const listed = `<div><span>Staff</span>${box('onfocus="draw()" oninput="draw()" onblur="value = list.innerHTML = \'\'"')}
    <ul id=list role=listbox onmousedown="event.preventDefault(); add(event.target.textContent); draw()"></ul></div>${CHIPS}
    <script>const draw = () => (list.innerHTML = ['Ann', 'Anna', 'Omar'].filter((name) => name.includes(f.value))
      .map((name) => '<li role=option>' + name + '</li>').join(''))</script>`;

  plays([
    ['is chosen from the list that a press brings up', listed, ['set Staff to Ann and Omar', 'click Save'], 'Ann+Omar'],
    [
      'is only typed into if it has no list',
      `${box("aria-label=Note onkeydown=\"if (event.key === 'Enter') report('sent')\"")}${CHIPS}`,
      ['set Note to Ann and Omar', 'click Save'],
      'Ann and Omar',
    ],
    [
      'is reached through the hidden field that has its label',
      `<label for=to>To</label><div><textarea id=to role=combobox tabindex=-1 style="position:absolute;left:-999em" onfocus="f.focus()"></textarea>${box('role=combobox onkeydown="if (event.key === \'Enter\') add(value)"')}</div>${CHIPS}`,
      ['set To to ann@example.test and bob@example.test', 'click Save'],
      'ann@example.test+bob@example.test',
    ],
  ]);
});

describe('a thing that is named with its noun', () => {
  plays([
    ['a folder is its link', `<a href=# onclick="report('sent')">Sent</a>`, ['click the Sent folder'], 'sent'],
    ['and no command', `<button onclick="report('archived')">Archive</button>`, ['click the Archive folder']],
  ]);

  test('a list is the table of that name', async () => {
    const url = `<table aria-label="Email messages"><tr><td>Pia<td>Parking permit</table><table><tr><td>Quota<td>9%</table>`;
    const { text } = await goal({ url, steps: ['read the list of messages'] });
    expect(text).toContain('Pia | Parking permit');
  });
});

test('a file goes to the zone on which its caption is drawn', async () => {
  const url = `<div style="position:relative"><label style="position:absolute;pointer-events:none">Price list</label>
    <button style="width:300px;height:90px" onclick="f.click()">Drop a file<input id=f type=file hidden
    onclick="event.stopPropagation()" onchange="report(files[0].name)"></button></div>`;
  writeFileSync(join(product.cwd, 'prices.csv'), 'A4,0.10');
  await goal({ url, steps: ['upload prices.csv to Price list'] });
  expect(site.reports()).toEqual(['prices.csv']);
});

describe('other words for a control', () => {
  const link = (file: string) =>
    `<tr><td>${file}<td><a href=/x download=${file} onclick="report(download); return false">71 B</a>`;
  const files = `<table>${link('stock.csv')}${link('stock.tsv')}</table>`;
  const mailboxes = `<p onclick="report('header')">ann@example.test</p><ul role=listbox onclick="report(event.target.id)">
    <li id=ann role=option>Ann &lt;ann@example.test><li id=joann role=option>Jo &lt;jo.ann@example.test></ul>`;

  plays([
    [
      'a label that ARIA overrides',
      `<label for=f>Discount</label><input id=f type=range aria-label="range slider for Discount" onchange="report(value)">`,
      ['set Discount to 15'],
      '15',
    ],
    ['a link that saves a file', files, ['click the download link of stock.tsv'], 'stock.tsv'],
    ['but not one of two', files, ['click the download link']],
    ['the address of a mailbox', mailboxes, ['click ann@example.test in the list'], 'ann'],
    ['but not its domain', mailboxes, ['click example.test in the list']],
  ]);
});

describe('a cell of a grid', () => {
  const grid = (commit: string, readOnly = false) => `<form onsubmit="report('sent'); return false"><table role=grid>
    <tr><th>Item<th>Quantity
    <tr><td>Paper<td role=gridcell aria-readonly=${readOnly} id=paper>120
    <tr><td>Canvas<td role=gridcell aria-readonly=${readOnly} id=canvas>8</table></form>
    <button onclick="report(paper.innerText + ' ' + canvas.textContent)">Save</button>
    <script>ondblclick = ({ target: cell }) => {
      const old = cell.textContent;
      const editor = Object.assign(document.createElement('input'), { value: old });
      editor.onkeydown = ({ key }) => void (key === 'Enter' && setTimeout(() => {
        cell.replaceChildren(${commit});
        cell.replaceWith(cell.cloneNode(true));
      }));
      cell.replaceChildren(editor);
      editor.focus();
    }</script>`;
  const steps = ['set Quantity in the Canvas row to 14', 'click Save'];

  plays([
    ['is edited after a double click', grid('editor.value'), steps, '120 14'],
    ['that goes back to its value stops the run', grid('old'), steps],
    ['that is read-only is left alone', grid('editor.value', true), steps],
  ]);
});
