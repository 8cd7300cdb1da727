import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site, open, attempt } = await useProduct();

const table = (headers: string[], rows: string[][]) =>
  `<table><thead><tr><th>${headers.join('<th>')}<tbody>${rows.map((row) => `<tr><td>${row.join('<td>')}`).join('')}</table>`;
const ariaTable = (headers: string[], rows: string[][]) => {
  const line = (role: string, cells: string[]) =>
    `<div role=row style="display:flex">${cells.map((cell) => `<div role=${role}>${cell}</div>`).join('')}</div>`;
  return `<div role=table>${line('columnheader', headers)}${rows.map((row) => line('cell', row)).join('')}</div>`;
};
const person = (name: string, note: string) => `<div>${name[0]}</div><div>${name}</div><small>${note}</small>`;
const select = (name: string) => `<select onchange="report('${name}')"><option>Viewer<option>Admin</select>`;
const box = (name: string) => `<input type=checkbox onchange="report('${name}')">`;
const rights = table(
  ['Resource', 'Read', 'Write'],
  ['Invoices', 'Customers'].map((name) => [person(name, 'Shared'), box(`${name} Read`), box(`${name} Write`)]),
);

async function expectDone(html: string, step: string, report: string) {
  await open(html);
  const reply = await goal({ steps: [step] });
  expect(reply.field('status')).toBe('done');
  expect(site.reports()).toEqual([report]);
  return reply;
}

async function expectRefused(html: string, op: Parameters<typeof attempt>[0]) {
  await open(html);
  expect((await attempt(op)).codes).toEqual(['no_match']);
  expect(site.reports()).toEqual([]);
}

describe('an unlabelled field in a table', () => {
  const member = [person('Bo Chan', 'Team'), select('Bo')];

  test.each([
    ['a second line', table(['Member', 'Role'], [member])],
    ['a second line in an ARIA table', ariaTable(['Member', 'Role'], [member])],
    ['a second line, under no header', table(['Member', ''], [member])],
    ['the value of another column', table(['Member', 'Plan', 'Role'], [['Bo Chan', 'Team', select('Bo')]])],
  ])('goes by its row, and not by %s', async (_, html) => {
    await expectRefused(html, { op: 'select', target: 'Team', value: 'Admin' });
    await expectDone(html, 'set Bo Chan to Admin', 'Bo');
  });

  test('is not ticked by a click on a name several columns away', async () => {
    const members = table(['Member', 'Plan', 'Active'], [['Bo Chan', 'Team', box('Bo')]]);
    await expectRefused(members, { op: 'click', target: 'Bo Chan' });
    await expectDone(members, 'check Active for Bo Chan', 'Bo');
  });

  test('does not go by a row that has several of its kind', async () => {
    await expectRefused(rights, { op: 'toggle', target: 'Customers' });
  });

  test.each([
    [rights, 'check Read for Customers', 'Customers Read', /TOGGLE e\d+ Read @.*Customers/],
    [table(['Member', 'Role'], [member]), 'set Role to Admin', 'Bo', /SELECT e\d+ Role @.*Bo Chan/],
    [ariaTable(['Member', 'Role'], [member]), 'set Role for Bo Chan to Admin', 'Bo', /SELECT e\d+ Role @.*Bo Chan/],
  ])('is traced by its column and its row (%#)', async (html, step, report, line) => {
    expect((await expectDone(html, step, report)).text).toMatch(line);
  });
});

describe('an unlabelled switch beside a title and its description', () => {
  const toggle = (name: string) =>
    `<button role=switch aria-checked=false style="width:40px;height:20px" onclick="this.ariaChecked = true; report('${name}')"></button>`;
  const setting = (title: string, controls: string) =>
    `<div style="display:flex"><div><p>${title}</p><p>Sent at once. <a href=#>More</a></p></div>${controls}</div>`;

  test('goes by the title', async () => {
    const section = (name: string) =>
      `<section><h3>${name}</h3>${['Comments', 'Mentions'].map((title) => setting(title, toggle(`${name} ${title}`))).join('')}</section>`;
    await expectDone(section('Email') + section('Push'), 'turn on Mentions under Push', 'Push Mentions');
  });

  test.each([
    ['that has two switches', setting('Mentions', toggle('Email') + toggle('Push'))],
    ['that has none', setting('Mentions', '') + setting('Comments', toggle('Comments'))],
  ])('does not go by the title of a row %s', async (_, html) => {
    await expectRefused(html, { op: 'toggle', target: 'Mentions' });
  });
});

describe('the term of a description list', () => {
  const edit = (name: string) => `<button onclick="report('${name}'); this.textContent = 'Editing'">Edit</button>`;
  const details = `<dl><dt>Phone<dd>555 ${edit('Phone')}<dt>Plan<dd>Free<dt>Email<dd>s@x.test ${edit('Email')}</dl>`;

  test('names the button of its own description, and of no other', async () => {
    await expectRefused(details, { op: 'click', target: 'Edit', within: 'Plan' });
    await expectDone(details, 'click Edit for Email', 'Email');
  });

  test('names the field of its description', async () => {
    await expectDone(`<dl><dt>Role<dd><p>Applies at once.</p>${select('Role')}</dl>`, 'set Role to Admin', 'Role');
  });
});
