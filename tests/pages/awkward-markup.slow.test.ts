// The ways in which real sites build controls, hide things and listen for presses.
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, hover, toggle, type } from '../support/ops.js';

const { site, open, act, attempt, check } = await useProduct();

const REPORT_TEXT = '<script>pressed(document, (event) => event.target.textContent)</script>';

describe('a listener', () => {
  test('on a box that only watches its controls makes no row', async () => {
    const page =
      await open(`<header><a href="#">Home</a> Welcome back</header><div>Unsaved work <button>Keep</button></div>
      <table><tr><td>Ana<td><button>Edit</button><tr><td>Tom<td><button>Edit</button></table>
      <script>for (const box of document.querySelectorAll('header, div, table')) box.addEventListener('click', () => {})</script>`);
    expect(page.names).toEqual(['Home', 'Keep', 'Edit', 'Edit']);
  });

  test('on a table makes a row of each line that has no control of its own', async () => {
    const page = await open(`<table onclick="void 0"><thead><tr><th>Name<tbody><tr><td>Ana<tr><td>Tom</table>`);
    expect(page.names).toEqual(['Ana', 'Tom']);
  });

  test('around a paragraph leaves its words in the text', async () => {
    const page = await open('<div onclick="void 0"><p>Your basket is empty</p></div>');
    expect(page.field('text')).toBe('Your basket is empty');
  });
});

describe('text is pressed by its words', () => {
  test.each([
    [
      'in a grid that is one pointer area',
      '<table style="cursor: pointer"><tr><td>4<td>5<td>6<tr><td>11<td>12<td>13</table>',
      '12',
    ],
    [
      'in a box that is one pointer area',
      '<div style="cursor: pointer"><p>Mon 1</p><p>Wednesday 3</p><p>Fri 5</p></div>',
      'Fri 5',
    ],
    ['in the middle of a line', '<p>Tags: <span>wool</span> <span>linen</span> <span>silk</span></p>', 'linen'],
  ])('%s', async (_, html, label) => {
    await open(html + REPORT_TEXT);
    await act(click(label));
    expect(site.reports()).toEqual([label]);
  });
});

test('an empty link that is stretched over its card is pressed', async () => {
  await open(`<style>a::after { content: ''; position: absolute; inset: 0 }</style>
    <div style="position: relative; height: 80px">Green pot<a href="#" aria-label="Open" onclick="report('open')"></a></div>`);
  await act(click('Open'));
  expect(site.reports()).toEqual(['open']);
});

// The pointer stays where the last test left it, so these pages keep away from there.
describe('what shows only under the pointer', () => {
  test('is flagged on the item of a CSS menu', async () => {
    const page = await open(`<style>li ul { display: none } li:hover ul { display: block }</style>
      <nav style="margin-top: 500px"><ul><li>Products<ul><li><a href="#" onclick="report('audio')">Audio</a></ul></ul></nav>`);
    expect(page.row('Products').flags).toBe('⋮');
    await act(hover('Products'), click('Audio'));
    expect(site.reports()).toEqual(['audio']);
  });

  test('is named in the refusal, with its row', async () => {
    await open(`<style>li button { visibility: hidden } li:hover button { visibility: visible }</style>
      <ul style="margin-top: 650px"><li>Report.pdf <button>Rename</button><li>Notes.txt <button onclick="report('notes')">Rename</button></ul>`);
    const refusal = await attempt(click('Rename', { within: 'Notes.txt' }));
    expect(refusal.lines[1]).toMatch(/no_match: "Rename" is on the page, by "Notes.txt", but is not shown. Hover/);
    await act(hover('Notes.txt'), click('Rename'));
    expect(site.reports()).toEqual(['notes']);
  });
});

describe('a panel that waits out of sight', () => {
  test.each([
    ['beside the viewport', 'position: fixed; top: 0; left: 0; transform: translateX(-100%)'],
    ['below the viewport', 'position: fixed; top: 100%'],
    ['scaled to nothing', 'position: absolute; transform: scale(0)'],
    ['faded out', 'position: fixed; opacity: 0; pointer-events: none'],
  ])('%s has no rows, no text and no twins', async (_, style) => {
    const page =
      await open(`<div style="${style}"><p>Order placed</p><input aria-label="Reason"><a href="#a">Pricing</a></div>
      <a href="#b" onclick="report('page')">Pricing</a>`);
    expect(page.names).toEqual(['Pricing']);
    expect((await check({ type: 'text_contains', text: 'Order placed' })).text).toMatch(/^FAIL/);
    await act(click('Pricing'));
    expect(site.reports()).toEqual(['page']);
  });

  test('keeps the handle that sticks out of it, and is listed once it has slid in', async () => {
    const page = await open(`<div style="position: fixed; left: 100%; width: 200px; transition: translate .2s">
      <button style="position: absolute; right: 100%" onclick="this.parentNode.style.translate = '-100%'">Feedback</button><button style="margin: 9px">Rate</button></div>`);
    expect(page.names).toEqual(['Feedback']);
    expect((await act(click('Feedback'))).row('Rate').flags).toBe('');
  });
});

test('a control that only its style disables is flagged and refused', async () => {
  const page = await open(
    `<a href="#" style="pointer-events: none">Next</a> <a href="#" style="cursor: not-allowed">Previous</a>${REPORT_TEXT}`,
  );
  expect(page.rows.map(({ flags }) => flags)).toEqual(['⊗', '⊗']);
  for (const label of page.names) expect((await attempt(click(label))).codes).toEqual(['disabled']);
  expect(site.reports()).toEqual([]);
});

describe('a press that leaves a field', () => {
  test.each([
    ['moves the button, and puts another in its place', `byId('other').hidden = false`],
    ['redraws the button', `byId('bar').innerHTML += ''`],
  ])('still clicks, once, when that %s', async (_, script) => {
    await open(`<input aria-label="Email" onchange="${script}"><div id="other" hidden><button>Resend</button></div>
      <div id="bar"><button>Submit</button></div>${REPORT_TEXT}`);
    await act(type('Email', 'a'), click('Submit'));
    expect(site.reports()).toEqual(['Submit']);
  });
});

test.each([
  [
    'redrawn as the pointer arrives',
    `<div onmouseover="this.onmouseover = null; this.innerHTML += ''"><button id="go">Go</button></div>`,
  ],
  [
    'whose title a tooltip takes over',
    `<button id="go" title="Go" style="margin: 300px; padding: 9px" onmouseover="this.title = ''"></button>`,
  ],
  [
    'drawn as a thin ring',
    '<svg><circle id="go" role="button" aria-label="Go" cx="70" cy="70" r="60" fill="none" stroke="red" stroke-width="4"/></svg>',
  ],
  [
    'with no box of its own, far below',
    '<p style="height: 2000px"></p><x-tile id="go" style="display: contents" onclick=""><template shadowrootmode="open"><div><slot></slot></div></template>Go</x-tile>',
  ],
])('a control %s is pressed', async (_, html) => {
  await open(`${html}<script>pressed(document, (event) => event.target.id)</script>`);
  await act(click('Go'));
  expect(site.reports()).toEqual(['go']);
});

test('a switch that acts on the press is not pressed again when it then moves', async () => {
  await open(`<input aria-label="Email" onblur="this.style.height = '90px'">
    <p><button role="switch" aria-checked="false" onmousedown="this.ariaChecked = 'true'; report('pressed')">Alerts</button></p>`);
  await act(type('Email', 'a'), toggle('Alerts', true));
  expect(site.reports()).toEqual(['pressed']);
});

test('a header that slid away on scrolling is brought back for its link', async () => {
  await open(`<header style="position: fixed; inset: 0 0 auto; transition: translate .2s"><button>Cart</button></header>
    <p style="height: 3000px"></p><button>Add</button>${REPORT_TEXT}
    <script>onscroll = () => (document.querySelector('header').style.translate = scrollY ? '0 -100%' : '0')</script>`);
  await act(click('Add'), click('Cart'));
  expect(site.reports()).toEqual(['Add', 'Cart']);
});

test('a page in an object element is read and operated', async () => {
  await open(`<object data="${site.page(`<button>Inside</button>${REPORT_TEXT}`)}"></object>`);
  await act(click('Inside'));
  expect(site.reports()).toEqual(['Inside']);
});

test('a cover that says it is loading is waited out', async () => {
  await open(`<button>Go</button><div id="veil" style="position: fixed; inset: 0">Loading…</div>${REPORT_TEXT}
    <script>onSignal(() => setTimeout(() => veil.remove(), 500))</script>`);
  await site.signal();
  await act(click('Go'));
  expect(site.reports()).toEqual(['Go']);
});

describe('with no box around each item, a control belongs to', () => {
  const answers = (name: string) =>
    ['Yes', 'No']
      .map((label) => `<label><input type="radio" name="${name}" onclick="report('${name}')">${label}</label>`)
      .join(' ');
  const button = (name: string) => `<button onclick="report('${name}')">Yes</button>`;

  test.each([
    ['the question before its answers', `<p>Smoker?</p>${answers('a')}<p>Any pets?</p>${answers('b')}<p>Thank you</p>`],
    [
      'the question before the box of its answers',
      `<p>Smoker?</p><div>${answers('a')}</div><p>Any pets?</p><div>${answers('b')}</div>`,
    ],
    ['the words after it on its line', `<p>Pick one</p>${button('a')} Smoker?<br>${button('b')} Any pets?`],
    ['the words before it on its line', `Smoker? ${button('a')}<br>Any pets? ${button('b')}<p>Thank you</p>`],
  ])('%s', async (_, html) => {
    await open(html);
    await act(click('Yes', { within: 'Any pets' }), click('Yes', { within: 'Smoker' }));
    expect(site.reports()).toEqual(['b', 'a']);
  });
});

describe('in a table', () => {
  test('a control goes by its row and its column', async () => {
    const box = (id: string) => `<td><input type="checkbox" onchange="report('${id}')">`;
    const page =
      await open(`<table><tr><th><th>Read<th>Write<tr><th>Posts${box('a')}${box('b')}<tr><th>Pages${box('c')}${box('d')}
      <tr><td><td><button>Clear</button><td><button onclick="report('clear')">Clear</button></table>`);
    expect(new Set(page.rows.map(({ context }) => context)).size).toBe(6);
    await act(toggle('Write', true, { within: 'Pages' }), click('Clear', { within: 'Write' }));
    expect(site.reports()).toEqual(['d', 'clear']);
  });

  test('the columns of an ARIA grid are known by their index', async () => {
    const row = (role: string, ...cells: string[]) =>
      `<div role="row">${cells.map((cell, n) => `<div role="${role}" aria-colindex="${n + 1}">${cell}</div>`).join('')}</div>`;
    const filters = ['code', 'product'].map((name) => `<button onclick="report('${name}')">Filter</button>`);
    await open(`<div role="table">${row('columnheader', 'Code', 'Product')}${row('cell', ...filters)}</div>`);
    await act(click('Filter', { within: 'Product' }));
    expect(site.reports()).toEqual(['product']);
  });

  test('a row of fields goes by what they hold, also once it is edited', async () => {
    const row = (name: string) =>
      `<tr><td><input aria-label="Name" value="${name}"><td><button onclick="report('${name}')">Save</button>`;
    const page = await open(`<table>${row('Ana')}${row('Tom')}</table>`);
    await act(type(page.rows[2].ref, 'Thomas'), click(page.ref('Save', 'Tom')), click('Save', { within: 'Ana' }));
    expect(site.reports()).toEqual(['Tom', 'Ana']);
  });

  test('one of a thousand like buttons is found by its row', async () => {
    const rows = Array.from(
      { length: 1000 },
      (_, n) => `<tr><td>Row ${n}<td><button onclick="report(${n})">Edit</button>`,
    );
    await open(`<table>${rows.join('')}</table>`);
    await act(click('Edit', { within: 'Row 90' }), click('Edit', { within: '901' }));
    expect(site.reports()).toEqual(['90', '901']);
  });

  test('“row 2” is the second row, unless another has the number 2', async () => {
    const table = (...ids) =>
      `<table>${ids.map((id) => `<tr><td>${id}<td>Mug<td><button onclick="report(${id})">Edit</button>`).join('')}</table>`;
    await open(table(2, 5, 9));
    expect((await attempt(click('Edit', { within: 'row 2' }))).codes).toEqual(['ambiguous']);
    await open(table(1, 2, 9));
    await act(click('Edit', { within: 'row 2' }), click('Edit', { within: 'row 3' }));
    expect(site.reports()).toEqual(['2', '9']);
  });
});

describe('scroll', () => {
  test('moves the frame that fills a page', async () => {
    const inner = site.page('<p style="height: 3000px">Top</p>', { origin: site.other });
    await open(
      `<body style="margin: 0"><iframe src="${inner}" style="display: block; width: 100%; height: 100vh; border: 0"></iframe>`,
    );
    expect((await act({ op: 'scroll' })).lines[1]).toContain('moved 600px');
  });

  test('turns the wheel over a pane that scrolls by script', async () => {
    await open(
      `<div aria-label="Log" style="height: 200px; overflow: hidden" onwheel="this.textContent = 'From line ' + event.deltaY / 20">From line 0</div>`,
    );
    expect((await act({ op: 'scroll', target: 'Log', amount: 300 })).text).toContain('From line 15');
  });
});

test('a link for another program is named, and leaves the tab taking input', async () => {
  await open(`<a href="tel:+15550100">Call</a> <button onclick="report('after')">After</button>`);
  expect((await act(click('Call'))).warnings).toMatch(/tel:\+15550100.*another program/);
  await act({ op: 'wait', ms: 300 }, click('After'));
  expect(site.reports()).toEqual(['after']);
});

test('a page with a worker is not taken to be loading', async () => {
  const page = await open(`<button>Go</button><script>new Worker(URL.createObjectURL(new Blob([''])))</script>`);
  expect(page.warnings).toBe('');
});

test('a frame that has not arrived is said to be loading, and hides nothing from a check', async () => {
  const url = site.route('/held', () => {}).replace(site.url, site.other);
  expect((await open(`<button>Go</button><iframe src="${url}"></iframe>`)).warnings).toContain('still loading');
  expect((await check({ type: 'text_absent', text: 'Error' })).text).toMatch(/^FAIL/);
});
