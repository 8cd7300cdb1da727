import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, type } from '../support/ops.js';

const { site, product, open, act, observe, call } = await useProduct();

describe('a delta', () => {
  test('lists what changed, came and went, with the text', async () => {
    await open(`<input aria-label="Town" oninput="old.remove(); hint.textContent = 'One match'; this.insertAdjacentHTML('afterend', '<a href=#>Zug</a>')">
      <button id="old">Locate me</button><button>Same</button><p id="hint">Start typing</p>`);
    const { text, names } = await act(type('Town', 'Z'));
    expect(text).toMatch(/^\[delta#\d+\] /m);
    expect(text).toMatch(/^~ e\d+ inp\* Town ▸ "Z" \(was ""\)$/m);
    expect(text).toMatch(/^\+ e\d+ lnk Zug$/m);
    expect(text).toMatch(/^- e\d+ btn Locate me$/m);
    expect(text).toContain('1 changed, 1 new, 1 gone');
    expect(text).toContain('One match');
    expect(text).toContain('Start typing');
    expect(names).not.toContain('Same');
  });

  test('says no change when there is none, and a full table is still to be had', async () => {
    await open('<button>One</button><button>Two</button>');
    expect((await observe({})).text).toContain('= no change (2 elements)');
    expect((await observe({ mode: 'full' })).names).toEqual(['One', 'Two']);
  });

  test.each([
    ['text', `p.textContent = 'Total 41'`],
    ['text far below', `far.textContent = 'Edited'`],
    ['the address', `history.pushState(0, '', '#next')`],
    ['the focus', 'b.focus()'],
    ['the scroll position', 'scrollTo(0, 5)'],
    ['the order', 'a.before(b)'],
    ['the end of a long value', `t.value += '!'`],
  ])('never says no change when %s changed', async (_, change) => {
    await open(`<button id="a">A</button><button id="b">B</button><textarea id="t" aria-label="T">${'word '.repeat(200)}</textarea><p id="p">Total 40</p>
      ${'<p>Filler that takes up the room for text.</p>'.repeat(400)}<p id="far">End</p><script>onSignal(() => { ${change} })</script>`);
    await site.signal();
    expect((await observe({ mode: 'delta' })).text).not.toContain('no change');
  });

  test('is not used up by a look-up or a check in between', async () => {
    await open(`<p id="p">Old</p><script>onSignal(() => (p.innerHTML = '<button>Fresh</button>'))</script>`);
    await site.signal();
    await observe({ find: 'Old' });
    await call('browser_assert', { checks: [{ type: 'element_exists', name: 'Fresh' }] });
    expect((await observe({ mode: 'delta' })).row('Fresh').change).toBe('+');
  });
});

describe('find', () => {
  test('gives usable rows and quoted text from past the cap, frames and shadow roots', async () => {
    await open(`${'<p><a href="#">Filler</a></p>'.repeat(600)}<button onclick="report('found')">Request refund</button>
      <iframe src="${site.page('<p>A REFUND takes five days.</p>', { origin: site.other })}"></iframe>
      <div><template shadowrootmode="open"><a href="#">Refund policy</a></template></div>`);
    const found = await observe({ find: 'refund' });
    expect(found.names.toSorted()).toEqual(['Refund policy', 'Request refund']);
    expect(found.text).toMatch(/".*REFUND takes five days.*"/);
    await act(click(found.ref('Request refund')));
    expect(site.reports()).toEqual(['found']);
  });

  test('gives the controls of a row named by its text', async () => {
    await open('/shop/basket.html?basket=2,4,6');
    expect((await observe({ find: 'Oak spoon' })).row('Remove').context).toContain('Oak spoon');
  });

  test('takes its words as text, and may find nothing', async () => {
    await open('<button>Price (net) [*]</button><button>Other</button>');
    expect((await observe({ find: '(net) [*]' })).names).toEqual(['Price (net) [*]']);
    expect((await observe({ find: '.*z' })).names).toEqual([]);
  });
});

test('within shows only that part', async () => {
  const page = await open(`<button>Outside</button><p>Outer words</p>
    <div aria-label="Inbox" style="height: 60px; overflow: auto"><button>Inside</button><p style="height: 300px">Inner words</p></div>`);
  const part = await observe({ within: page.ref('Inbox') });
  expect(part.ref('Inside')).toBe(page.ref('Inside'));
  expect(part.text).toContain('Inner words');
  expect(part.text).not.toMatch(/Outside|Outer words/);
});

test('text can be left out, and JSON added', async () => {
  await open('<title>Tiny</title><p>Some prose</p><button>Go</button>');
  const reply = await observe({ mode: 'full', include_text: false, include_json: true });
  expect(reply.text).not.toContain('Some prose');
  expect(JSON.parse(reply.field('json') ?? '')).toMatchObject({
    title: 'Tiny',
    elements: [{ ref: reply.ref('Go'), name: 'Go' }],
  });
});

describe('read', () => {
  const ARTICLE = `<nav><a href="/home">Home</a></nav><article><h1>Tides</h1><p>High <b>water</b> at <a href="times?day=2">noon</a>.</p><p hidden>Draft</p>
    <table><tr><th>Port<th>Height<tr><td>Cork<td>4.1 m</table></article><style>p { margin: 1px }</style>`;

  test('gives text, links, tables or HTML, of the page or of a selector', async () => {
    await open(ARTICLE);
    const { text } = await observe({ read: 'text', selector: 'article' });
    expect(text).toContain('High water at noon.');
    expect(text).not.toMatch(/Home|Draft|margin/);
    expect((await observe({ read: 'links' })).text).toMatch(new RegExp(`noon.*${site.url}/times\\?day=2`));
    expect((await observe({ read: 'tables' })).text).toMatch(/Port.+Height.*\n(.*\n)?.*Cork.+4\.1 m/);
    expect((await observe({ read: 'html', selector: 'article p' })).text).toContain('<b>water</b>');
  });

  test.each(['p[', '#absent'])('refuses the selector %s', async (selector) => {
    await open(ARTICLE);
    const reply = await call('browser_observe', { read: 'text', selector });
    expect(reply.isError).toBe(true);
    expect(reply.text).toContain(selector);
  });

  test('pages long text without loss, or gives it whole under a caller’s own limit', async () => {
    const words = Array.from({ length: 2500 }, (_, n) => `w${n}é`);
    await open(words.map((word) => `<p>${word}</p>`).join(''));
    const wordsIn = ({ text }) => text.match(/w\d+é/g);
    const seen: string[] = [];
    for (let offset: string | undefined = '0'; offset; ) {
      const reply = await observe({ read: 'text', offset: Number(offset) });
      seen.push(...wordsIn(reply));
      offset = reply.warnings.match(/offset\D{1,3}(\d+)/)?.[1];
    }
    expect(seen).toEqual(words);
    expect(wordsIn(await observe({ read: 'text', text_limit: 100_000 }))).toEqual(words);
  });
});

describe('screenshot', () => {
  const pngSize = (reply) => {
    const image = Buffer.from(reply.content.find((part) => part.type === 'image').data, 'base64');
    return [image.readUInt32BE(16), image.readUInt32BE(20)];
  };

  test('of an element has its size, and of a tall page stays within 2000 pixels', async () => {
    const page = await open('<p style="height: 9000px"></p><button style="width: 120px; height: 40px">Go</button>');
    expect(pngSize(await act({ op: 'screenshot', ref: page.ref('Go'), format: 'png' }))).toEqual([120, 40]);
    const [width, height] = pngSize(await act({ op: 'screenshot', full: true, format: 'png' }));
    expect(height).toBeLessThanOrEqual(2000);
    expect(height).toBeGreaterThan(width);
  });

  test.each([
    ['jpeg', 'shot.jpg', 'JFIF'],
    ['pdf', 'page.pdf', '%PDF'],
  ])('as %s is saved in the shots folder', async (format, path, mark) => {
    await open('<p>Receipt</p>');
    const file = join(product.stateDir, 'shots', path);
    expect((await act({ op: 'screenshot', format, path })).text).toContain(file);
    expect(readFileSync(file, 'latin1').slice(0, 12)).toContain(mark);
  });
});
