import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { makePdf } from '../support/pdf.js';

const { site, open, act, attempt, check, observe, goal } = await useProduct();
const absence = async () => (await check({ type: 'text_absent', text: 'Member 401' })).text;

const rows = (count: number, row: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => row(at)).join('');
const lines = (count: number) => rows(count, (at) => `<div style="height:30px">Member ${at}</div>`);
const cells = (count: number) =>
  rows(count, (at) => `<tr style="height:30px"><td>Member ${at}<td><button>Edit</button>`);
const pane = (html: string) => `<div style="height:300px;overflow:auto;position:relative">${html}</div>`;
const placed = (count: number) =>
  rows(
    count,
    (at) => `<div style="position:absolute;height:30px;transform:translateY(${at * 30}px)">Member ${at}</div>`,
  );
const VIRTUAL = pane(`<div style="height:15000px">${placed(12)}</div>`);

describe('a virtual list', () => {
  test.each([
    ['of placed rows', VIRTUAL],
    ['that is only a little longer than its pane', pane(`<div style="height:540px">${placed(12)}</div>`)],
    [
      'as a placed table',
      pane(`<div style="height:15000px"><table style="position:absolute">${cells(12)}</table></div>`),
    ],
    ['with a spacer row', pane(`<table><thead><tr><th>Name<tbody>${cells(12)}<tr><td style="height:9000px"></table>`)],
    ['with a spacer under its head', pane(`<table><tr><th>Name<tr style="height:9000px"><td>${cells(12)}</table>`)],
    ['with padding', pane(`<div style="padding-bottom:9000px">${lines(12)}</div>`)],
    [
      'beside an empty sizer',
      pane(`<div style="position:absolute">${lines(12)}</div><div style="height:9000px;width:1px"></div>`),
    ],
    [
      'of cards',
      pane(
        `<div style="height:9000px"><div style="display:grid;grid:auto-flow 99px/1fr 1fr">${rows(8, (at) => `<p>Member ${at}`)}</div></div>`,
      ),
    ],
    [
      'that the page scrolls',
      `<h1>Members</h1><div style="height:15000px;position:relative">${placed(30)}</div><p>Footer`,
    ],
    ['in a shadow root', `<div><template shadowrootmode=open>${VIRTUAL}</template></div>`],
    ['in a frame', `<iframe height=400 srcdoc='${VIRTUAL}'></iframe>`],
    ['that declares its rows', `<table aria-rowcount=500>${cells(5)}</table>`],
    ['that does not know its rows', `<table aria-rowcount=-1>${cells(5)}</table>`],
    ['that declares its set', `<ul>${rows(5, (at) => `<li aria-setsize=500>Member ${at}`)}</ul>`],
  ])('%s is not the whole', async (_, html) => {
    await open(html);
    expect(await absence()).toMatch(/^FAIL.*a list has drawn only/s);
  });

  test.each([
    ['a long table in a pane', pane(`<table>${cells(100)}</table>`)],
    ['a list that ends in a pane of padding', pane(`<div style="padding-bottom:280px">${lines(15)}</div>`)],
    ['placed rows that are all there', pane(`<div style="height:900px">${placed(30)}</div>`)],
    [
      'a menu beside a long article',
      `<div style="display:flex"><nav>${lines(30)}</nav><main style="height:5000px">Story</main></div>`,
    ],
    ['a list above a tall picture', pane(`${lines(12)}<canvas style="display:block;height:5000px"></canvas>`)],
    ['a short list in a tall page', `<div style="min-height:3000px">${lines(4)}</div>`],
    ['a table with the rows that it declares', `<table aria-rowcount=5>${cells(5)}</table>`],
    ['a whole set', `<ul>${rows(5, (at) => `<li aria-setsize=5>Member ${at}`)}</ul>`],
    ['a virtual list that is not shown', `<div hidden>${VIRTUAL}<table aria-rowcount=500>${cells(5)}</table></div>`],
  ])('is not seen in %s', async (_, html) => {
    await open(html);
    expect(await absence()).toMatch(/^PASS/);
  });

  test('fails every way of asking whether something is gone, and no way of finding it', async () => {
    await open(`<button>Next</button><table aria-rowcount=500>${cells(5)}</table>`);
    const why = 'drawn only 5 of its 500 rows';
    expect((await check({ type: 'element_gone', name: 'Delete' })).text).toContain(why);
    expect((await attempt({ op: 'wait_for_text', text: 'Member 401', gone: true, timeout_ms: 50 })).text).toContain(
      why,
    );
    expect((await attempt({ op: 'wait_for_ref', target: 'Delete', gone: true, timeout_ms: 50 })).text).toContain(why);
    const loop = await goal({ steps: ['click Next until "Member 401" is gone'] });
    expect(loop.text).toContain(why);
    expect(loop.text).not.toContain('status: done');
    const found = await check({ type: 'text_contains', text: 'Member 4' }, { type: 'element_gone', role: 'dialog' });
    expect(found.text).toMatch(/^PASS/);
  });

  test('lets a wait end for words that were taken away, and not for words that were scrolled away', async () => {
    await open(`<button onclick="list.firstChild.remove()">Archive</button>
      <div style="height:300px;overflow:auto" onscroll="draw(Math.floor(this.scrollTop / 30))">
        <div id=list style="height:15000px;position:relative"></div></div>
      <script>const draw = (first) => { list.innerHTML = Array.from({ length: 12 }, (_, at) => first + at)
        .map((row) => '<div style="position:absolute;height:30px;top:' + row * 30 + 'px">Member ' + row + '</div>').join('') };
      draw(0)</script>`);
    const gone = (text: string) => ({ op: 'wait_for_text', text, gone: true, timeout_ms: 50 });
    expect((await act({ op: 'click', target: 'Archive' }, gone('Member 0'))).warnings).toContain('went from view');
    expect((await attempt({ op: 'scroll', text: 'Member 40' }, gone('Member 1'))).text).toMatch(/timeout.*drawn only/);
  });

  test('is warned of by each reading that includes it', async () => {
    await open(`<h1>Club</h1>${VIRTUAL}`);
    const warning = 'this is not the whole page: a list has drawn only 12 rows';
    expect((await observe({ read: 'text' })).warnings).toContain(warning);
    expect((await observe({ find: 'Member 401' })).warnings).toContain(warning);
    expect((await goal({ steps: ['read the list'] })).text).toContain(warning);
    expect((await observe({ read: 'text', selector: 'h1' })).text).not.toContain(warning);
  });
});

describe('a scanned PDF', () => {
  const pdf = site.route('/statement', (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(makePdf([{ isScan: true }])),
  );

  test.each([
    ['the tab', pdf],
    ['a frame', `<iframe src="${pdf}"></iframe>`],
    ['an embed', `<embed src="${pdf}" type="application/pdf">`],
    ['an object', `<object data="${pdf}" width=300 height=300></object>`],
  ])('in %s is said to be unread', async (_, page) => {
    await open(page);
    await act({ op: 'wait_for_load' });
    expect(await absence()).toMatch(/^FAIL.*the PDF has a picture in place of text/s);
  });

  test('that is only linked hides nothing', async () => {
    await open(`<a href="${pdf}">Statement</a>`);
    expect(await absence()).toMatch(/^PASS/);
  });
});

test('frames past the depth limit are said to be unread, and not to be loading', async () => {
  let url = site.page('<p>Member 401');
  for (let depth = 0; depth < 9; depth++)
    url = site.page(`<iframe style="width:95%;height:600px" src="${url}"></iframe>`);
  await open(url);
  expect(await absence()).toMatch(/^FAIL.*frames nested more than \d+ deep/s);
  expect((await observe()).text).not.toContain('still loading');
});
