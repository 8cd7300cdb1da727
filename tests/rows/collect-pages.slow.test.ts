// How `collect` follows a list to its end, and when it may say `complete`.
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { rowsIn, upTo } from '../support/collected.js';
import { useProduct } from '../support/harness.js';
import type { Reply } from '../support/reply.js';

const apps = await startSite({ folder: join(ROOT, 'fixtures', 'apps', 'dist') });
afterAll(() => apps.close());
const { site, goal, act, call } = await useProduct({ env: { JEVMCP_ALLOW_JS: '1' } });

const ALL = 'collect the list from every page';
const collect = (url: string, more: object = {}): Promise<Reply> =>
  goal({ url, steps: [ALL], output: 'rows.json', ...more });
const firstCells = (reply: Reply): string[] => rowsIn(reply).map((row) => Object.values(row)[0] ?? '');
const items = (count: number, from?: number): string[] => upTo(count, from).map((n) => `Item ${n}`);
const tableOf = (names: string[]): string =>
  `<table><tr><th>Name<th>Kind${names.map((name) => `<tr><td>${name}<td>tool`).join('')}</table>`;

function expectAll(reply: Reply, names: string[]): void {
  expect([reply.status?.split(' ')[0], reply.field('rows')]).toEqual(['done', `${names.length}, complete`]);
  expect(firstCells(reply)).toEqual(names);
}

let routes = 0;

/** Serves `render(page)` for `?p=`. A page with no markup is a server's error. */
function paged(render: (page: number) => string | undefined): string {
  return site.route(`/paged-${++routes}`, (_, response, { query }) => {
    const html = render(Number(query.get('p') ?? 1));
    response
      .writeHead(html ? 200 : 500, { 'content-type': 'text/html; charset=utf-8' })
      .end(`<!doctype html>${html ?? 'Sorry'}`);
  });
}

const pageOf = (page: number): string => tableOf(items(9).slice(page * 4 - 4, page * 4));
const next = (page: number): string => (page < 3 ? `<a href="?p=${page + 1}">Next ›</a>` : '');
const numbers = (page: number): string =>
  `<p>${upTo(3)
    .map((n) => (n === page ? `<b>${n}</b>` : `<a href="?p=${n}">${n}</a>`))
    .join(' ')}</p>`;

describe('pagers', () => {
  test.each([
    ['a Next link', next],
    ['numbers alone', numbers],
    [
      'an arrow that is switched off',
      (page: number) =>
        `<ul class=pagination><li class="${page < 3 ? '' : 'disabled'}"><a href="?p=${page + 1}">»</a></ul>`,
    ],
    [
      'numbers in a table of their own',
      (page: number) =>
        numbers(page).replace('<p>', '<table><tr><td>').replaceAll('> <', '><td><').replace('</p>', '</table>'),
    ],
    [
      'numbers in blocks',
      (page: number) => (page < 3 ? numbers(page).replace('>3<', '>...<') : '<p><a href="?p=2">...</a> <b>3</b>'),
    ],
    [
      'a dropdown',
      (page: number) =>
        `<label>Page <select onchange="location = '?p=' + value">${upTo(3)
          .map((n) => `<option ${n === page ? 'selected' : ''}>${n}`)
          .join('')}</select></label>`,
    ],
    ['Arabic digits', (page: number) => numbers(page).replace(/>(\d)</g, (_, n) => `>${'٠١٢٣'[n]}<`)],
    [
      'ranges of rows',
      (page: number) =>
        numbers(page)
          .replaceAll('?p=', '?at&p=')
          .replace(/>(\d)</g, (_, n) => `>${n * 4 - 3}–${n * 4}<`),
    ],
    ['another language', (page: number) => (page < 3 ? `<a href="?p=${page + 1}">Seuraava</a>` : '')],
    ['a Next that starts over', (page: number) => `Page ${page} of 3 <a href="?p=${(page % 3) + 1}">Next</a>`],
  ])('%s', async (_, pager) => {
    expectAll(await collect(paged((page) => pageOf(page) + pager(page))), items(9));
  });

  test('starts from the first page, also in a frame', async () => {
    expectAll(
      await collect(`<iframe height=400 src="${paged((page) => pageOf(page) + numbers(page))}?p=2"></iframe>`),
      items(9),
    );
  });

  test('follows a pager outside the frame, unless the frame has its own', async () => {
    const rows = paged(pageOf);
    expectAll(await collect(paged((page) => `<iframe src="${rows}?p=${page}"></iframe>${next(page)}`)), items(9));
    const own = paged((page) => pageOf(page) + next(page));
    expectAll(
      await collect(`<iframe height=300 src="${own}"></iframe><a href="/report?value=wrong">Next</a>`),
      items(9),
    );
    expect(site.reports()).toEqual([]);
  });

  test.each(['>Näytä lisää', '>Voir plus de produits', 'class=js-load-more>Tovább'])(
    'presses <button %s',
    async (rest) => {
      const add = "document.querySelector('tbody').insertRow().innerHTML = '<td>Item 5<td>tool'; this.remove()";
      expectAll(await collect(`${pageOf(1)}<button onclick="${add}" ${rest}</button>`), items(5));
    },
  );

  test('doubts the end above an unknown button that is alone and centred, and does not press it', async () => {
    const under = (label: string): string =>
      `${pageOf(1)}<p style="text-align:center"><button onclick="report('pressed')">${label}</button>`;
    expect((await collect(under('Onyesha zaidi'))).field('rows')).toMatch(/^4, incomplete: the button "Onyesha zaidi"/);
    expectAll(await collect(under('Add a tool')), items(4));
    expect(site.reports()).toEqual([]);
  });

  test('presses a last row that offers the remaining ones, and doubts the end above one with other words', async () => {
    const add = "this.outerHTML = '<tr><td>Item 5<td>tool'";
    const ending = (words: string): string =>
      pageOf(1).replace('</table>', `<tr style="cursor:pointer" onclick="${add}"><td colspan=2>${words}</table>`);
    expectAll(await collect(ending('Show 1 remaining…')), items(5));
    expect((await collect(ending('Onyesha zaidi'))).field('rows')).toMatch(/^4, incomplete: .*"Onyesha zaidi"/);
  });

  test.each([
    ['strokes', 'M15 19l-7-7 7-7', 'M9 5l7 7-7 7'],
    ['filled shapes', 'M15.4 7.4 14 6l-6 6 6 6 1.4-1.4L10.8 12z', 'M10 6 8.6 7.4 13.2 12l-4.6 4.6L10 18l6-6z'],
  ])('follows a pair of chevrons that are only drawn, as %s', async (_, left, right) => {
    const button = (path: string, to: number): string =>
      `<button onclick="location.search = 'p=${to}'" ${to < 1 || to > 3 ? 'disabled' : ''}><svg width=16 height=16 viewBox="0 0 24 24"><path d="${path}"/></svg></button>`;
    const url = paged((page) => `${pageOf(page)}<div>${button(left, page - 1)}${button(right, page + 1)}</div>`);
    expectAll(await collect(url), items(9));
    expectAll(await collect(`${pageOf(1)}<div>${button(right, 2)}</div>`), items(4));
  });

  test('gives a feed that fits the screen its second', async () => {
    const add = "document.querySelector('tbody').insertRow().innerHTML = '<td>Item 5<td>tool'";
    await goal({
      url: `${pageOf(1)}<script>onSignal(() => setTimeout(() => { ${add} }, 600))</script>`,
      steps: ['wait for Item 4'],
    });
    await site.signal();
    expectAll(await goal({ steps: [ALL], output: 'rows.json' }), items(5));
  });

  test('doubts a later page that splits the table in two', async () => {
    const url = paged(
      (page) => pageOf(page) + (page === 2 ? `<h3>December</h3>${tableOf(['Other'])}` : '') + next(page),
    );
    expect((await collect(url)).field('rows')).toMatch(/incomplete: a later page has a further table/);
  });

  test('waits for the cells that a second request fills', async () => {
    const fill =
      "fetch('/slow?ms=3000').then(() => (document.body.innerHTML = document.body.innerHTML.replaceAll('—', 'tool')))";
    const reply = await collect(`${pageOf(1).replaceAll('tool', '—')}<script>${fill}</script>`);
    expect(rowsIn(reply).map(({ Kind }) => Kind)).toEqual(Array(4).fill('tool'));
  });

  test('takes a featured card that has other markup', async () => {
    const fields = (name: string): string => `<h3><a href="/${name}">${name}</a></h3><span class=price>$2</span>`;
    const cards = items(5).map((name, at) =>
      at === 2 ? `<article><div>${fields(name)}</div></article>` : `<div class=product>${fields(name)}</div>`,
    );
    expectAll(
      await collect(`<div>${cards.join('')}<section><h3><a href=/news>Newsletter</a></h3></section></div>`),
      items(5),
    );
  });

  test.each([
    '<a href="?offset=4">Tovább</a>',
    '<a href="?all">Alle 9 anzeigen</a>',
    '<p>Se encontraron 9 resultados',
    '<p>共 9 条',
  ])('is not complete above %s', async (sign) => {
    expect((await collect(paged(() => pageOf(1) + sign))).field('rows')).toMatch(/^4, incomplete/);
  });

  test('follows its own pager, and not that of another list', async () => {
    const other =
      '<section><h2>Log</h2><table><tr><th>When<tr><td>Noon</table><a href="/report?value=wrong">Next</a></section>';
    expectAll(await collect(paged((page) => `<section>${pageOf(page)}${next(page)}</section>${other}`)), items(9));
    expect(site.reports()).toEqual([]);
  });

  test('presses no link that only has an arrow beside its words', async () => {
    const links =
      '<a href="/report?value=wrong">Checkout <i class=arrow-right></i></a> <a rel=next href="/report?value=wrong">On tea</a>';
    expectAll(await collect(pageOf(1) + links), items(4));
    expect(site.reports()).toEqual([]);
  });

  test('keeps equal rows and equal pages, and takes a pinned row once', async () => {
    expectAll(await collect(paged((page) => tableOf(['Nail', 'Nail']) + numbers(page))), Array(6).fill('Nail'));
    const linked = (page: number): string =>
      tableOf(['Rules', ...items(3, page * 3 - 2)].map((name) => `<a href="/${name}">${name}</a>`));
    expectAll(await collect(paged((page) => linked(page) + next(page))), ['Rules', ...items(9)]);
  });

  test('waits for rows that come after the pager has moved on', async () => {
    const url = `<table><thead><tr><th>Name<tbody id=body></table><div class=pager><span id=range></span><button id=on aria-label="Next page">›</button></div>
      <script>let page = 0;
      const turn = async () => { const from = page++ * 4 + 1; range.textContent = from + '–' + (from + 3) + ' of 12'; on.disabled = page === 3;
        await fetch('/slow?ms=150'); body.innerHTML = [0, 1, 2, 3].map((n) => '<tr><td>Item ' + (from + n)).join(''); };
      on.onclick = turn; turn();</script>`;
    expectAll(await collect(url), items(12));
  });

  test('one page of several, or max_rows, is not complete', async () => {
    const url = paged((page) => pageOf(page) + next(page));
    expect((await collect(url, { steps: ['collect the table'] })).field('rows')).toMatch(
      /^4, incomplete: the list has other pages/,
    );
    expect((await collect(url, { max_rows: 8 })).field('rows')).toMatch(/^8, incomplete: max_rows/);
    expectAll(await collect(url, { max_rows: 9 }), items(9));
  });

  test.each([
    [
      'a total that is not met',
      (page: number) => `<p>10 results</p>${pageOf(page)}${next(page)}`,
      /^9, incomplete: the page states 10 rows/,
    ],
    [
      'a total that changes',
      (page: number) => `<p>${page > 1 ? 9 : 10} results</p>${pageOf(page)}${next(page)}`,
      /^9, incomplete: the list changed/,
    ],
    [
      'a list that is cut off',
      (page: number) => `<p>Showing the first 4 matches.</p>${pageOf(page)}`,
      /^4, incomplete/,
    ],
    [
      'an error in place of the rows',
      (page: number) => (page < 2 ? pageOf(page) + next(page) : `<p>Something went wrong.</p>${tableOf([])}`),
      /^4, incomplete: the page says "Something went wrong/,
    ],
    [
      'a pager that it cannot work',
      (page: number) => `${pageOf(page)}<p>Page 1 of 3 <select><option>Go</select>`,
      /^4, incomplete: the page says that more/,
    ],
    [
      'a list that shows only its start',
      (page: number) => `${pageOf(page)}<a href=/report>View all orders</a>`,
      /^4, incomplete/,
    ],
    [
      'a pager whose buttons have no names',
      (page: number) => `${pageOf(page)}<p class=pager><button disabled></button><button></button>`,
      /^4, incomplete/,
    ],
    [
      'a Next that does nothing',
      (page: number) => `${pageOf(page)}<button>Next</button>`,
      /^4, incomplete: the next page brought no/,
    ],
    [
      'a Next that would post a form',
      (page: number) => `<form method=post action=/report>${pageOf(page)}<button>Next</button></form>`,
      /^4, incomplete/,
    ],
  ])('is not done with %s', async (_, render, outcome) => {
    const reply = await collect(paged(render));
    expect(reply.field('rows')).toMatch(outcome);
    expect(reply.status).not.toMatch(/^done/);
    expect(site.reports()).toEqual([]);
  });

  test('keeps the rows before a page that fails, and a resume goes on', async () => {
    let isDown = true;
    const paused = await collect(paged((page) => (page === 2 && isDown ? undefined : pageOf(page) + next(page))));
    expect(paused.field('rows')).toMatch(/^4, incomplete/);
    expect(firstCells(paused)).toEqual(items(4));
    isDown = false;
    expectAll(await goal({ resume: paused.field('resume') }), items(9));
  });

  test('a resume with a step that clears the way goes on, and takes no row twice', async () => {
    const cover =
      '<div style="position:fixed;inset:0;background:#fff8"><button onclick="parentNode.remove()">Got it</button></div>';
    const paused = await collect(paged((page) => pageOf(page) + next(page) + (page === 2 ? cover : '')));
    expect([paused.status, paused.field('rows')]).toEqual([
      'failed: occluded',
      expect.stringMatching(/^8, incomplete/),
    ]);
    expectAll(await goal({ resume: paused.field('resume'), steps: ['click Got it', ALL] }), items(9));
  });

  test('a resume after a time-out does not press Next again', async () => {
    const url = `<table><thead><tr><th>Name<tbody id=body><tr><td>Item 1</table><button id=on>Next</button><script>let page = 1;
      on.onclick = async () => { report('next'); await fetch('/held'); body.innerHTML = '<tr><td>Item ' + ++page; on.disabled = page === 3 }</script>`;
    const cancel = new AbortController();
    const gate = new Promise((open) => cancel.signal.addEventListener('abort', open));
    site.route('/held', (_, response) => gate.then(() => response.end()));
    await goal({ url, steps: ['read the page'] });
    const paused = await goal({ steps: [ALL], output: 'rows.json', timeout_ms: 3000 });
    expect(paused.status).toBe('stopped: timeout');
    cancel.abort();
    expectAll(await goal({ resume: paused.field('resume') }), items(3));
    expect(site.reports()).toEqual(['next', 'next']);
  });

  test.each(['goal', 'recording'])('is saved in a macro by its words: %s', async (way) => {
    let last = 2;
    const url = paged(
      (page) => tableOf(items(4, page * 4 - 3)) + (page < last ? next(1).replace('2', `${page + 1}`) : ''),
    );
    if (way === 'recording') await call('browser_macro', { action: 'record_start', name: way });
    expectAll(await collect(url, way === 'goal' ? { macro: way, expect: 'Item 8' } : {}), items(8));
    if (way === 'recording') await call('browser_macro', { action: 'record_stop', name: way });
    last = 3;
    expectAll(await goal({ url, macro: way, output: 'rows.json', expect: 'Item 12' }), items(12));
  });
});

describe('lists that grow', () => {
  const NAMES = upTo(60).map((n) => `Item ${Math.ceil(n / 3)}`);
  const growing = (
    draw: string,
    wiring: string,
  ): string => `<style>li { height: 60px } ul { min-height: 1200px }</style><ul id=list></ul><div id=foot></div><script>
    const names = ${JSON.stringify(NAMES)}, html = (from, to) => names.slice(from, to).map((name) => '<li>' + name).join('');
    let count = 0, isBusy = false;
    async function more() { if (isBusy || count === 60) return; isBusy = true;
      const { ok } = await fetch('/batch?from=' + count); isBusy = false; if (!ok) return;
      count += 20; ${draw}; if (count === 60) foot.remove(); }
    more(); ${wiring}</script>`;
  const APPEND = "list.insertAdjacentHTML('beforeend', html(count - 20, count))";
  const BUTTON = "foot.innerHTML = '<button>Load more</button>'; foot.onclick = more";
  const SENTINEL = 'new IntersectionObserver(([seen]) => seen.isIntersecting && more()).observe(foot)';
  let failsFrom = '';
  site.route('/batch', (_, response, { query }) =>
    response.writeHead(query.get('from') === failsFrom ? 503 : 200).end(),
  );

  test.each([
    ['"Load more" that appends', APPEND, BUTTON],
    ['"Load more" that draws all anew', 'list.innerHTML = html(0, count)', BUTTON],
    ['"Load more" that replaces', 'list.innerHTML = html(count - 20, count)', BUTTON],
    ['a feed', APPEND, SENTINEL],
    [
      'a feed with a box for each batch',
      "foot.insertAdjacentHTML('beforebegin', '<ul>' + html(count - 20, count) + '</ul>')",
      SENTINEL,
    ],
    [
      'a feed that drops its first rows',
      `${APPEND}; while (list.children.length > 30) list.firstChild.remove()`,
      SENTINEL,
    ],
    [
      'a feed that looks now and then',
      APPEND,
      'setInterval(() => scrollY + innerHeight > document.body.offsetHeight - 9 && more(), 250)',
    ],
  ])('%s', async (_, draw, wiring) => {
    expectAll(await collect(growing(draw, wiring)), NAMES);
  });

  test.each([BUTTON, SENTINEL])('a batch that fails is no end, and a resume asks again: %#', async (wiring) => {
    failsFrom = '40';
    const paused = await collect(growing(APPEND, wiring));
    failsFrom = '';
    expect(paused.field('rows')).toMatch(/^40, incomplete: a request failed: .*503/);
    expectAll(await goal({ resume: paused.field('resume') }), NAMES);
  });

  test('the first batch of a feed is not complete', async () => {
    const reply = await collect(growing(APPEND, SENTINEL), { steps: ['collect the list'] });
    expect(reply.field('rows')).toMatch(/^20, incomplete: the list loads more/);
  });
});

describe('virtual lists', () => {
  const NAMES = upTo(300).map((n) => `Item ${Math.ceil(n / 50)}`);

  test.each([
    ['at once', 'draw'],
    ['a while after the scroll', '() => { clearTimeout(window.timer); window.timer = setTimeout(draw, 80) }'],
  ])('with no ARIA, whose reused rows are equal and drawn %s', async (_, listener) => {
    const url = `<div id=pane style="height:400px;overflow:auto"><div id=list style="height:6000px;position:relative"></div></div><script>
      const names = ${JSON.stringify(NAMES)};
      list.innerHTML = '<div class=line style="position:absolute;height:20px"></div>'.repeat(24);
      function draw() { const first = Math.min(276, Math.floor(pane.scrollTop / 20));
        for (let n = first; n < first + 24; n++) { const row = list.children[n % 24]; row.textContent = names[n]; row.style.top = n * 20 + 'px' } }
      pane.onscroll = ${listener}; pane.scrollTop = 900; draw();</script>`;
    expectAll(await collect(url, { steps: ['collect the list'] }), NAMES);
  });

  test.each(['rows=10000', 'rows=90&columns=20', 'rows=250&page=100'])(
    'AG Grid with %s',
    async (size) => {
      const reply = await collect(`${apps.url}/ag-grid-large.html?${size}`, { timeout_ms: 240_000 });
      await act({
        op: 'eval',
        js: "fetch('/report', { method: 'POST', body: JSON.stringify(libraryState().rows) }).then(() => 0)",
      });
      const held = JSON.parse(apps.reports().at(-1), (_, value) => (typeof value === 'object' ? value : String(value)));
      expect(reply.field('rows')).toBe(`${held.length}, complete`);
      expect(rowsIn(reply)).toEqual(held);
    },
    270_000,
  );
});
