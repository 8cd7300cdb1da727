// What `collect` makes of one page: tables, grids, lists and cards.
import { describe, expect, test } from 'vitest';
import { rowsIn, upTo } from '../support/collected.js';
import { useProduct } from '../support/harness.js';

const { site, goal } = await useProduct();

async function collect(url: string, words: string = 'the table') {
  const reply = await goal({ url, steps: [`collect ${words}`], output: 'rows.json' });
  expect(reply.field('rows')).toMatch(/^\d+, complete$/);
  return rowsIn(reply);
}

const SEEDS = '<table><tr><th>Seed<th>Packets<tr><td>Kale<td>7<tr><td>Leek<td>9</table>';
const SEED_ROWS = [
  { Seed: 'Kale', Packets: '7' },
  { Seed: 'Leek', Packets: '9' },
];

const LINES = '<style>.line { display: grid; grid-template-columns: 1fr 1fr }</style>';
const BOXES = SEED_ROWS.map(
  ({ Seed, Packets }) => `<div class=line><div>${Seed}</div><div>${Packets}</div></div>`,
).join('');

describe('tables', () => {
  const FIELDS = `<table><thead><tr><th><input type=checkbox aria-label="Select all"><th>Seed ▲<th>Packets<th>Bed<th>Pin<th>Sown<th>Note
    <tbody><tr><td><input type=checkbox checked><th><a href=/kale>Kale</a><td><input value=007><td><select><option>A<option selected>B</select>
      <td><input type=password value=hunter22><td><img alt=Yes src="data:,"><td>a<br>b<span hidden>secret</span>
    <tr><td><input type=checkbox><th>Leek<td><input><td><td><td><td><label><input type=checkbox checked> Thin</label>
    <tr hidden><td><th>Filtered<td><td><td><td><td><tfoot><tr><td><th>Total<td>7</table>`;

  test('keeps raised digits apart from the number before them, and reads ticks and crosses', async () => {
    const cells = {
      '$10<sup>50</sup>': '$10.50',
      '1.299<span style="vertical-align:super">99</span> €': '1.299,99 €',
      '$10.50<sup>12</sup>': '$10.50^12',
      '10<sup>3</sup>': '10^3',
      '10<b>3</b>': '103',
      '<b style="color:orange">★</b><b style="color:#ddd">★</b><b style="color:#ddd">★</b>': '★☆☆',
      '<i class="fas fa-star"></i><i class="fas fa-star-half"></i><i class="far fa-star"></i>': '★½☆',
      '<i class="fa fa-check"></i>': '✓',
      '<span class="bi bi-x-circle"></span>': '✗',
      '<button><i class="fa fa-times"></i></button>': '',
    };
    const rows = Object.keys(cells).map((cell, at) => `<tr><td>Seed ${at}<td>${cell}`);
    const collected = await collect(`<table><tr><th>Seed<th>Value${rows.join('')}</table>`);
    expect(collected.map(({ Value }) => Value)).toEqual(Object.values(cells));
  });

  test('takes a card’s split price, and its row of stars, as one value each', async () => {
    const card = (n: number) => `<div class=product><h3>Seed ${n}</h3>
      <div class=rating>${upTo(3)
        .map((at) => `<span class="star ${at <= n ? 'filled' : ''}">★</span>`)
        .join('')}</div>
      <span class=price><span>$</span><span>1${n}</span><span style="position:relative;top:-5px">50</span></span></div>`;
    const [first] = await collect(`<div>${upTo(3).map(card).join('')}</div>`, 'the list');
    expect(first).toEqual({ Title: 'Seed 1', Rating: '★☆☆', Price: '$11.50' });
  });

  test('gives links, values and states, and keeps empty cells in their columns', async () => {
    const empty = { Packets: '', Bed: '', Pin: '', Sown: '', 'Seed url': '' };
    expect(await collect(FIELDS)).toEqual([
      {
        Selected: 'true',
        Seed: 'Kale',
        Packets: '007',
        Bed: 'B',
        Pin: expect.not.stringContaining('hunter'),
        Sown: 'Yes',
        Note: 'a b',
        'Note checked': '',
        'Seed url': `${site.url}/kale`,
      },
      { ...empty, Selected: 'false', Seed: 'Leek', Note: 'Thin', 'Note checked': 'true' },
    ]);
  });

  test('`read the table` gives the same rows', async () => {
    const rows = await collect(FIELDS);
    const { text } = await goal({ steps: ['read the table'] });
    for (const cells of [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)])
      expect(text).toContain(`> ${cells.join(' | ').replace(/ +/g, ' ').trim()}`);
  });

  test('`read the table` leaves out addresses before it leaves out rows', async () => {
    const rows = upTo(60).map((n) => `<tr><td><a href="/${'far/'.repeat(40)}">Seed ${n}</a>`);
    expect(
      (await goal({ url: `<table><tr><th>Seed${rows.join('')}</table>`, steps: ['read the table'] })).text,
    ).toMatch(/> Seed 60$/m);
  });

  test('joins stacked headers, and repeats a cell that spans rows', async () => {
    const page = `<table><thead><tr><th colspan=4>Sales<tr><th rowspan=2>Region<th rowspan=2>Town<th colspan=2>2026<tr><th>Q1<th>Q2
      <tbody><tr><td rowspan=2>North<td>Ayr<td>1<td>2<tr><td>Oban<td colspan=2>closed<tr><td>South<td>Rye<td>5<td>6</table>`;
    expect(await collect(page)).toEqual([
      { Region: 'North', Town: 'Ayr', '2026 Q1': '1', '2026 Q2': '2' },
      { Region: 'North', Town: 'Oban', '2026 Q1': 'closed', '2026 Q2': '' },
      { Region: 'South', Town: 'Rye', '2026 Q1': '5', '2026 Q2': '6' },
    ]);
  });

  test('a row across the table is a group or a detail, and a repeated header is no row', async () => {
    const head = '<tr><th>Seed<th>Seed';
    expect(
      await collect(
        `<table>${head}<tr><th colspan=2>Greens<tr><td>Kale<td>7${head}<tr><th colspan=2>Roots<tr><td>Beet<td>2</table>`,
      ),
    ).toEqual([
      { Group: 'Greens', Seed: 'Kale', 'Seed 2': '7' },
      { Group: 'Roots', Seed: 'Beet', 'Seed 2': '2' },
    ]);
    expect(await collect(SEEDS.replace('<tr><td>Leek', '<tr><td colspan=2>Sow early<tr><td>Leek'))).toEqual([
      { ...SEED_ROWS[0], Details: 'Sow early' },
      { ...SEED_ROWS[1], Details: '' },
    ]);
  });

  test.each([
    [
      'a header in a table of its own',
      '<div><table><tr><th>Seed<th>Packets</table></div><div><table><tr><td>Kale<td>7<tr><td>Leek<td>9</table></div>',
    ],
    ['a header of bold cells', SEEDS.replace('<th>Seed<th>Packets', '<td><b>Seed</b><td><b>Packets</b>')],
    ['boxes under a bold line', `${LINES}<div><div class=line><b>Seed</b><b>Packets</b></div>${BOXES}</div>`],
    [
      'boxes under a header in a table',
      `${LINES}<table width=100%><tr><th width=50%>Seed<th>Packets</table><div>${BOXES}</div>`,
    ],
    [
      'the cells of a CSS grid',
      `${LINES}<div class=line>${['<b>Seed</b>', '<b>Packets</b>', 'Kale', 7, 'Leek', 9].map((cell) => `<div>${cell}</div>`).join('')}</div>`,
    ],
    ['a table that lays out the page', `<table><tr><td>Menu<td>${SEEDS}</table>`],
    ['a closed shadow root', `<div><template shadowrootmode=closed>${SEEDS}</template></div>`],
    ['a frame of another site', `<iframe src="${site.page(SEEDS, { origin: site.other })}"></iframe>`],
    [
      'rows that come late',
      `<table><thead><tr><th>Seed<th>Packets<tbody id=body><tr><td colspan=2>Loading…</table>
      <script>fetch('/slow?ms=300').then(() => { body.innerHTML = '<tr><td>Kale<td>7<tr><td>Leek<td>9' })</script>`,
    ],
    [
      'an ARIA grid with pinned columns',
      `<div role=grid style="display:flex">${[
        ['Seed', 'Kale', 'Leek'],
        ['Packets', 7, 9],
      ]
        .map(
          (cells, column) =>
            `<div>${cells.map((cell, row) => `<div role=row aria-rowindex=${row + 1}><div role=${row ? 'gridcell' : 'columnheader'} aria-colindex=${column + 1}>${cell}</div></div>`).join('')}</div>`,
        )
        .join('')}</div>`,
    ],
  ])('%s', async (_, page) => {
    expect(await collect(page)).toEqual(SEED_ROWS);
  });

  test('a first record in bold is no header', async () => {
    expect(await collect('<table><tr><td><b>Ada</b><td><b>9:30</b><tr><td>Ben<td>8:15</table>')).toHaveLength(2);
  });

  test('a record may take two rows, and "More" is none', async () => {
    const story = (n: number): string => `<tr class=story><td>${n}.<td>Story ${n}<tr><td><td>${n} points`;
    const url = `<table>${upTo(2).map(story).join('')}<tr><td><td><a href=/older>More</a></table>`;
    const reply = await goal({ url, steps: ['collect the table'], output: 'rows.json' });
    expect(reply.field('rows')).toMatch(/^2, incomplete/);
    expect(rowsIn(reply).map(Object.values)).toEqual(upTo(2).map((n) => [`${n}.`, `Story ${n}`, `${n} points`]));
  });

  test('the longest of several tables with one header does not pass for all', async () => {
    const url = SEEDS.replace('</table>', `${'<tr><td>Pea<td>1'.repeat(9)}</table>`) + SEEDS;
    expect((await goal({ url, steps: ['collect the table'] })).status).toBe('failed: ambiguous');
  });

  test('an empty table is complete', async () => {
    expect(
      await collect('<table><thead><tr><th>Seed<th>Packets<tbody><tr><td colspan=2>No seeds found</table>'),
    ).toEqual([]);
  });

  test('two tables are told apart by heading, column or place, and never guessed between', async () => {
    const url = `<h2>Seeds</h2>${SEEDS}<h2>Tools</h2><table><tr><th>Name<th>Type<th>Price<tr><td>Hoe<td>Hand<td>4<tr><td>Rake<td>Hand<td>5</table>`;
    expect((await goal({ url, steps: ['collect the table'] })).status).toBe('failed: ambiguous');
    expect(await collect(url, 'the seeds table')).toEqual(SEED_ROWS);
    expect(await collect(url, 'the first table')).toEqual(SEED_ROWS);
    expect((await collect(url, 'Price and Type from every page')).map(Object.entries)[0]).toEqual([
      ['Price', '4'],
      ['Type', 'Hand'],
    ]);
    const missing = await goal({ url, steps: ['collect Name and Weight'] });
    expect([missing.status, missing.field('why')]).toEqual([
      'failed: no_match',
      expect.stringContaining('Name, Type, Price'),
    ]);
  });
});

describe('lists and cards', () => {
  const MENU = `<nav><ul>${upTo(12)
    .map((n) => `<li><a href=/m${n}>Menu ${n}</a>`)
    .join('')}</ul></nav>`;

  test('cards in the lines of a layout, some with a part that others lack', async () => {
    const card = (
      n: number,
    ): string => `<div class=col><div class="card${n === 2 ? ' featured' : ''}">${n === 2 ? '<span class=badge>New</span>' : ''}
      <h3><a href=/p${n}>Lamp ${n}</a></h3><p class=product-price>$${n}.50</p><p><b>Colour:</b> red</p><button>Add</button></div></div>`;
    const url = `${MENU}<h1>Products</h1><main>${[[1, 2, 3], [4, 5, 6], [7]].map((line) => `<div class=row>${line.map(card).join('')}</div>`).join('')}</main>`;
    const rows = await collect(url, 'the list of products');
    expect(rows.map(({ Title, Price, Colour, Badge }) => [Title, Price, Colour, Badge])).toEqual(
      upTo(7).map((n) => [`Lamp ${n}`, `$${n}.50`, 'red', n === 2 ? 'New' : '']),
    );
    expect((await collect(url, 'Name and Price'))[6]).toEqual({
      Name: 'Lamp 7',
      Price: '$7.50',
      'Name url': `${site.url}/p7`,
    });
  });

  test('a price that is struck out has a column of its own', async () => {
    const prices = ['$1', '<del>$9</del> $2', '<s>$8</s> <span>$3</span>'];
    const url = prices.map((price) => `<article><h3>Lamp</h3><p class=price>${price}</p></article>`).join('');
    const rows = await collect(url, 'the list');
    expect(rows.map((row) => `${row.Price}/${row['Old price']}`)).toEqual(['$1/', '$2/$9', '$3/$8']);
  });

  test('cards with no telling classes, and lists inside them', async () => {
    const card = (
      n: number,
    ): string => `<a class="p-4 flex" href=/j${n}><div class="font-bold">Job ${n}</div><div class="text-sm">Town ${n}</div>
      <ul>${upTo(6)
        .map((tag) => `<li>t${tag}`)
        .join('')}</ul></a>`;
    const rows = await collect(`<div>${upTo(4).map(card).join('')}</div>`, 'the cards');
    expect(rows.map(Object.values)).toEqual(
      upTo(4).map((n) => [`Job ${n}`, `Town ${n}`, 't1, t2, t3, t4, t5, t6', `${site.url}/j${n}`]),
    );
  });

  test('a plain list keeps its equal items, and its boxes', async () => {
    const url = `${MENU}<ul>${['Milk', 'Milk', 'Bug: eggs'].map((name, at) => `<li><label><input type=checkbox ${at ? '' : 'checked'}> ${name}</label>`).join('')}</ul>`;
    expect((await collect(url, 'the list')).map(Object.values)).toEqual([
      ['true', 'Milk'],
      ['false', 'Milk'],
      ['false', 'Bug: eggs'],
    ]);
  });

  test('cards that are custom elements', async () => {
    const card = (n: number): string =>
      `<user-card><template shadowrootmode=open><h4><slot></slot></h4><dl><dt>Age<dd>${n}0</dl></template>User ${n}</user-card>`;
    expect(await collect(`<div>${upTo(3).map(card).join('')}</div>`, 'the list')).toEqual(
      upTo(3).map((n) => ({ Title: `User ${n}`, Age: `${n}0` })),
    );
  });

  test('a button called Collect is still pressed', async () => {
    await goal({
      url: `${SEEDS}<button onclick="report('pressed')">Collect payment</button>`,
      steps: ['collect payment'],
    });
    expect(site.reports()).toEqual(['pressed']);
  });
});

test('words that fit no list may be a label, and are never split at their "and"', async () => {
  const button = (label: string): string => `<button onclick="report(textContent)">${label}</button>`;
  const steps = ['collect coins and gems'];
  expect((await goal({ url: button('Gems'), steps })).status).toMatch(/^failed/);
  expect((await goal({ url: button('Collect coins and gems'), steps })).status).toMatch(/^done/);
  expect(site.reports()).toEqual(['Collect coins and gems']);
});
