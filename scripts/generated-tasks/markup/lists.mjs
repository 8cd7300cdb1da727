// The layouts of a list. A row is `{ cells, controls }`, and its first cell names it.

const each = (list, draw) => list.map(draw).join('');
const lines = (list, draw) => list.map(draw).join('\n');

/** Where no header names the columns, each further cell carries its column's name. */
const captioned = (columns, cells, tag) =>
  each(cells.slice(1), (cell, at) => `<${tag}><small>${columns[at + 1]}:</small> <span>${cell}</span></${tag}> `);

const table = (columns, rows, drawRow) => `<table><thead><tr>${each(columns, (name) => `<th>${name}</th>`)}</tr></thead>
<tbody>${lines(rows, (row) => `<tr class="entry">${drawRow(row)}</tr>`)}</tbody></table>`;

const cellsOf = (cells) => each(cells, (cell) => `<td>${cell}</td>`);
const roles = (role, cells) => each(cells, (cell) => `<div role="${role}">${cell}</div>`);

const WITH_COLUMNS = [
  (columns, rows) => table([...columns, ''], rows, ({ cells, controls }) => cellsOf([...cells, controls])),
  (columns, rows) => table(['', ...columns], rows, ({ cells, controls }) => cellsOf([controls, ...cells])),
  (columns, rows) =>
    table(
      [...columns, ''],
      rows,
      ({ cells: [name, ...rest], controls }) => `<th scope="row">${name}</th>${cellsOf([...rest, controls])}`,
    ),
  (columns, rows) => `<div role="grid"><div role="row" class="line">${roles('columnheader', [...columns, ''])}</div>
${lines(rows, (row) => `<div role="row" class="line entry">${roles('gridcell', [...row.cells, row.controls])}</div>`)}</div>`,
];

const blocks = (around, tag, className, nameTag, cellTag) => (columns, rows) =>
  `<${around}>${lines(rows, ({ cells, controls }) => {
    const content = `<${nameTag}>${cells[0]}</${nameTag}> ${captioned(columns, cells, cellTag)}<div>${controls}</div>`;
    return `<${tag} class="${className} entry">${content}</${tag}>`;
  })}</${around}>`;

const WITHOUT_COLUMNS = [
  blocks('ul', 'li', 'line', 'span', 'span'),
  blocks('ol', 'li', 'card', 'strong', 'div'),
  blocks('div', 'article', 'card', 'h3', 'p'),
  blocks('div', 'div', 'card', 'b', 'div'),
  blocks('div', 'div', 'line', 'div', 'div'),
  blocks('div', 'fieldset', 'card', 'legend', 'div'),
];

/** Picks a layout, which is a function of the columns and the rows. Each row has the class `entry`. */
export const listLayout = (random, { needsColumns = false } = {}) =>
  random.pick(needsColumns ? WITH_COLUMNS : [...WITH_COLUMNS, ...WITHOUT_COLUMNS]);

const SECTIONS = [
  (title, content) => `<section><h2>${title}</h2>${content}</section>`,
  (title, content) => `<fieldset><legend>${title}</legend>${content}</fieldset>`,
  (title, content) => `<h2>${title}</h2>${content}`,
  (title, content) => `<div class="card"><header><h3>${title}</h3></header><div>${content}</div></div>`,
  (title, content) => `<div class="card" role="region" aria-label="${title}"><b>${title}</b>${content}</div>`,
  (title, content) => `<details open><summary>${title}</summary>${content}</details>`,
];

/** Picks how a page draws its sections. Gives a function of a title and the content. */
export const sectionLayout = (random) => random.pick(SECTIONS);
