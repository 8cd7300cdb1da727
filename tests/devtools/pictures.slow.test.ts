import { existsSync, writeFileSync } from 'node:fs';
import { afterEach, describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { pictureOf } from '../support/pixels.js';

const SECRET = 'canary-7f3a91-secret';
const { site, open, act, attempt, check, goal, call } = await useProduct({
  env: { JEVMCP_SECRET_KEY: SECRET, JEVMCP_SECRET_KEY_DOMAINS: '127.0.0.1,localhost' },
});
afterEach(() => act({ op: 'emulate', reset: true }));

const [RED, GREEN, REF_COLOUR] = [
  [255, 0, 0],
  [0, 255, 0],
  [192, 0, 192],
];
const META = '<meta name="viewport" content="width=device-width,initial-scale=1">';
const PHONE = { op: 'emulate', device: 'iPhone SE' };
const shoot = (fields = {}) => act({ op: 'screenshot', format: 'png', ...fields });
const pathIn = ({ text }) => text.match(/saved (\S+)/)[1];
const looksLike = (name: string, fields = {}) => check({ type: 'looks_like', name, ...fields });
const spot = (left: number, top: number) => `<button onclick="report('hit')" aria-label="Spot"
  style="position:absolute;left:${left}px;top:${top}px;width:24px;height:24px;border:0;padding:0;background:red"></button>`;

/** The point for a pixel of the reply's picture, by the reply's own words. */
function pointFor({ text }, pixel: { x: number; y: number }) {
  const along = (axis: 'x' | 'y') => {
    const [, divisor = 1, offset = '0'] = text.match(`${axis} = picture ${axis}(?: / ([\\d.]+))?( [+-] \\d+)?`) ?? [];
    return pixel[axis] / Number(divisor) + Number(offset.replaceAll(' ', ''));
  };
  return { x: along('x'), y: along('y'), ref: text.match(/give ref (e\d+)/)?.[1] };
}

describe('a pixel of a picture leads to its point', () => {
  const TALL = '<div style="height:3000px"></div>';
  const WIDE = '<div style="width:900px;height:3000px"></div>';
  const toSpot = `<script>onload = () => document.querySelector('button').scrollIntoView({ block: 'center', inline: 'center' })</script>`;
  test.each([
    ['with a viewport tag', `${META}${spot(300, 500)}`, 48],
    ['with none', `${TALL}${spot(900, 1500)}`, (24 * 750) / 980],
    ['scrolled down', `${META}${TALL}${spot(300, 1800)}${toSpot}`, 48],
    ['with no tag, scrolled down', `${TALL}${spot(900, 2500)}${toSpot}`, (24 * 750) / 980],
    ['scrolled sideways', `${META}${WIDE}${spot(800, 2900)}${toSpot}`, 48],
    ['zoomed in', `<meta name="viewport" content="width=375,initial-scale=2">${TALL}${spot(300, 900)}${toSpot}`, 96],
  ])('on a phone, %s', async (_, page, side) => {
    await act(PHONE);
    await open(page);
    const reply = await shoot();
    const picture = pictureOf(reply);
    expect(Math.abs(picture.size[0] - 750) + Math.abs(picture.size[1] - 1334)).toBeLessThan(4);
    const red = picture.boxOf(RED);
    expect(Math.abs(red.right - red.left - side)).toBeLessThan(2);
    expect((await act({ op: 'click', ...pointFor(reply, red) })).text).toContain('on "Spot"');
    await act({ op: 'click', target: 'Spot' });
    expect(site.reports()).toEqual(['hit', 'hit']);
    expect(pictureOf(await shoot()).boxOf(RED)).toEqual(red);
    const own = pictureOf(await shoot({ target: 'Spot' })).boxOf(RED);
    expect(Math.hypot(own.x - side / 2, own.y - side / 2)).toBeLessThan(3);
    expect(pictureOf(await shoot({ full: true })).boxOf(RED)).toBeDefined();
    const after = pictureOf(await shoot()).boxOf(RED);
    expect(Math.hypot(after.x - red.x, after.y - red.y)).toBeLessThan(5);
  });

  test.each([
    ['the screen, of which nothing need be said', [], spot(300, 200), {}, false],
    ['a screen that is shrunk for the reply', [{ op: 'emulate', viewport: '3000x1000' }], spot(2900, 900), {}, true],
    ['a whole page that is scrolled', [], `${TALL}${spot(300, 1800)}${toSpot}`, { full: true }, true],
    [
      'an element on a phone',
      [PHONE],
      `${META}${TALL}<div id="map" style="position:relative;height:200px">${spot(200, 100)}</div>`,
      { target: 'css=#map' },
      true,
    ],
  ])('in %s', async (_, setup, page, fields, isSaid) => {
    if (setup.length) await act(...setup);
    await open(page);
    const reply = await shoot(fields);
    expect(reply.text.includes('to press a point')).toBe(isSaid);
    await act({ op: 'click', ...pointFor(reply, pictureOf(reply).boxOf(RED)) });
    expect(site.reports()).toEqual(['hit']);
  });
});

describe('sideways overflow', () => {
  const DECOYS = `<div style="overflow-x:auto"><pre style="width:2000px">code</pre></div>
    <aside style="position:fixed;left:100%;width:300px">Menu</aside>`;
  test.each([
    [
      `${META}${DECOYS}<main><table id="prices" style="width:600px"><tr><td>Plan</table></main>`,
      'table#prices "Plan" is 600 px wide',
    ],
    [`${META}<p class="link">${'w'.repeat(60)}</p>`, 'p.link "www'],
    [
      '<meta name="viewport" content="width=device-width"><img class="hero" alt="Sea" style="display:block;width:600px">',
      'img.hero "Sea"',
    ],
    [
      `<html dir="rtl">${META}<div class="wide" style="width:600px">Words</div>`,
      'div.wide "Words" is 600 px wide and sticks out by 233',
    ],
    [`${META}<p style="width:600px">Key ${SECRET}</p>`, 'p "Key {{secret:KEY}}"'],
  ])('%# names what sticks out', async (page, culprit) => {
    await act(PHONE);
    await open(page);
    expect((await shoot()).text).toContain(`the screen shows 375; ${culprit}`);
  });

  test('is not reported for a scroller, a drawer, or a page that only lacks the viewport tag', async () => {
    await act(PHONE);
    await open(META + DECOYS);
    expect((await shoot()).text).not.toMatch(/overflows|meta tag/);
    await open('<p>Old page</p>');
    const { text } = await shoot();
    expect(text).toContain('no viewport meta tag, so the phone lays it out 980 px wide');
    expect(text).not.toContain('overflows');
  });
});

const form = (style = '', more = '') => `<style>body { margin: 0 } h1 { margin: 0 }
  button { position: absolute; left: 100px; top: 200px; width: 80px; height: 30px; color: white; background: #2563eb; border: 1px solid #88f; ${style} }
  </style><h1>Profile</h1><button>Save</button>${more}`;

describe('compare', () => {
  test.each(['before.png', 'before.jpg', 'plain'])(
    'with %s says how much changed, where, and shows it',
    async (path) => {
      await open(form());
      const saved = pathIn(await act({ op: 'screenshot', path }));
      expect((await act({ op: 'screenshot', compare: saved })).text).toContain('no pixel changed');
      await open(form('background: green; border-color: green'));
      const reply = await act({ op: 'screenshot', compare: path, path });
      expect(reply.text).toMatch(/0\.\d+% of the pixels changed: \d+x\d+ at \d+,\d+ \("Save"\)\n/);
      if (path.endsWith('png')) expect(reply.text).toContain('80x30 at 100,200');
      const { x, y } = pictureOf(reply).boxOf(RED);
      expect(Math.hypot(x - 140, y - 215)).toBeLessThan(10);
      expect(existsSync(reply.text.match(/red in (\S+)/)[1])).toBe(true);
      expect((await act({ op: 'screenshot', compare: path })).text).toContain('no pixel changed');
    },
  );

  test('refuses a shot that is missing, elsewhere, broken or drawn on', async () => {
    await open(form());
    writeFileSync(pathIn(await shoot({ path: 'broken.png' })), 'no picture');
    await shoot({ path: 'drawn.png', annotate: true });
    for (const [compare, cause] of [
      ['missing', '{"op":"screenshot","path":"missing.png"}'],
      ['../x.png', 'not a plain file name'],
      ['broken', 'cannot be read as a picture'],
      ['drawn', 'has refs drawn on it'],
    ]) {
      const reply = await attempt({ op: 'screenshot', compare });
      expect([reply.isError, reply.text]).toEqual([true, expect.stringContaining(cause)]);
      expect((await looksLike(compare)).text).toMatch(/^FAIL/);
    }
  });
});

describe('looks_like', () => {
  test('of an element leaves the page and its boxes scrolled as they were', async () => {
    const url = site.page(`${spot(40, 40)}<div style="height:3000px"></div>
      <div id="list" style="height:100px;overflow:auto"><div style="height:900px"></div><button>Far</button></div>
      <script>onclick = () => report(scrollY + list.scrollTop)</script>`);
    await open(url);
    await shoot({ path: 'far.png', target: 'Far' });
    const verify = [{ type: 'looks_like', name: 'far', target: 'Far' }];
    const reply = await goal({ url: `${url}?again`, steps: ['{"op": "click", "x": 50, "y": 50}'], verify });
    expect(reply.status).toBe('done');
    expect(site.reports().map(String).sort()).toEqual(['0', 'hit']);
    await open(`<div style="height:3000px"></div><button style="background:red">Far</button>`);
    await shoot({ path: 'red.png', target: 'Far' });
    await open(`<div style="height:3000px"></div><button style="background:blue">Far</button>`);
    expect((await looksLike('red', { target: 'Far' })).text).toMatch(/^FAIL.*\("Far"\)/s);
  });

  test('catches a shade, a thin border and a corner, unless they are within the tolerance', async () => {
    await open(form());
    await shoot({ path: 'form.png' });
    expect((await looksLike('form')).text).toMatch(/^PASS/);
    for (const style of ['background: #1d4ed8', 'border-color: #aaf', 'border-radius: 4px', 'color: #ddd']) {
      await open(form(style));
      expect((await looksLike('form')).text).toMatch(/^FAIL.*\("Save"\)/s);
    }
    expect((await looksLike('form', { tolerance: '1%' })).text).toMatch(/^PASS.*the tolerance is 1%/s);
    expect((await looksLike('form', { tolerance: 1 })).text).toMatch(/^FAIL.*write 0.01 for 1%/s);
  });

  test('never passes on another size', async () => {
    await act({ op: 'emulate', viewport: '600x400' });
    await open(form());
    await shoot({ path: 'sized.png' });
    await act({ op: 'emulate', viewport: '600x401' });
    expect((await looksLike('sized', { tolerance: 0.9 })).text).toMatch(/^FAIL.*was 600x400 and is now 600x401/s);
  });

  test('takes the part of the page that the shot is of', async () => {
    const footer = (words: string) => `<p style="margin-top:2000px">${words}</p>`;
    const ref = (await open(form('', footer('One')))).ref('Save');
    await act({ op: 'screenshot', path: 'whole.png', full: true }, { op: 'screenshot', path: 'part.png', ref });
    expect((await looksLike('whole')).text).toMatch(/^PASS/);
    await open(form('left: 300px', footer('One')));
    expect((await looksLike('part')).text).toMatch(/^PASS/);
    await open(form('', footer('Two')));
    expect((await looksLike('whole')).text).toMatch(/^FAIL.* at \d+,20\d\d/s);
  });

  test('is not upset by a caret or by animations, which go on afterwards', async () => {
    const moving = `<style>@keyframes turn { to { rotate: 1turn } } @keyframes grow { from { width: 0 } }
      i { display: block; width: 200px; height: 9px; margin: 30px; background: teal; animation: turn 0.7s linear infinite }
      i + i { animation: grow 100s linear }</style><i></i><i onanimationend="report('ended')"></i>`;
    const page = `${moving}<input aria-label="Name" style="caret-color: lime; font-size: 40px"><iframe src="${site.page(moving, { origin: site.other })}"></iframe>
      <svg width="99" height="20"><rect width="9" height="9"><animate attributeName="x" to="90" dur="1s" repeatCount="indefinite"/></rect></svg>
      <script>onSignal(() => report(document.getAnimations().map((each) => each.playState + each.playbackRate + (each.currentTime < 99000)).join()))</script>`;
    const typing = { op: 'type', target: 'Name', text: 'Ada' };
    await open(page);
    await act(typing);
    const reply = await shoot({ path: 'moving.png' });
    expect(reply.text).toContain('5 animations held still');
    expect(pictureOf(reply).boxOf(GREEN)).toBeUndefined();
    await open(page);
    await act(typing);
    for (let round = 0; round < 4; round++) expect((await looksLike('moving')).text).toMatch(/^PASS/);
    await act({ op: 'wait_for_load' });
    await site.signal();
    await expect.poll(() => site.reports()).toEqual(['running1true,running1true']);
  });

  test('proves a goal, and is kept in its macro', async () => {
    const url = site.page(`<button onclick="this.style.background = location.hash.slice(1) || 'teal'">Paint</button>`);
    await goal({ url, steps: ['click Paint', 'take a screenshot as painted'] });
    const verify = [{ type: 'looks_like', name: 'painted' }];
    expect((await goal({ url: `${url}?again`, steps: ['click Paint'], verify, macro: 'paint' })).text).toContain(
      'status: done',
    );
    const replay = await call('browser_macro', { action: 'run', name: 'paint', start_url: `${url}#navy` });
    expect(replay.text).toMatch(/status: unconfirmed.*of the pixels changed/s);
  });
});

describe('annotate', () => {
  test('draws refs that can be pressed, in frames too, and leaves the page alone', async () => {
    const inner = site.page(`<body style="margin:0">${spot(50, 60)}`, { origin: site.other });
    await open(`<iframe src="${inner}" style="position:absolute;left:200px;top:100px;border:0"></iframe>
      <button style="position:absolute;top:3000px">Far</button>
      <script>onload = () => new MutationObserver(() => report('changed')).observe(document, { subtree: true, childList: true, attributes: true })</script>`);
    const reply = await shoot({ annotate: true });
    const drawn = pictureOf(reply).boxOf(REF_COLOUR);
    expect(Math.abs(drawn.left - 250) + Math.abs(drawn.bottom - 184)).toBeLessThan(4);
    expect(drawn.top).toBeLessThan(150);
    expect(pictureOf(await shoot()).boxOf(REF_COLOUR)).toBeUndefined();
    expect((await shoot({ annotate: true, full: true })).text).toMatch(/drew 2 refs: .*"Far"/);
    await act({ op: 'click', ref: reply.text.match(/drew 1 ref: (e\d+) "Spot"/)[1] });
    expect(site.reports()).toEqual(['hit']);
  });
});

test.each([
  ['a viewport tag', META],
  ['none', ''],
])('secrets stay painted over in every picture, on a phone with %s', async (_, meta) => {
  await act(PHONE);
  const page = (
    words: string,
  ) => `${meta}<p style="margin:900px 0 900px 500px;color:lime;font:bold 20px monospace">${SECRET}</p>
    <p style="position:fixed;top:0">${words}</p><script>onload = () => document.querySelector('p').scrollIntoView({ block: 'center', inline: 'center' })</script>`;
  await open(page('One'));
  const files = [pathIn(await shoot({ path: 'secret.png' }))];
  await open(page('<span style="font-size:3000px;opacity:.1">█</span>'));
  const { text } = await looksLike('secret');
  files.push(text.match(/red in (\S+)/)[1].replace('.diff.', '.actual.'));
  for (const fields of [{ annotate: true }, { full: true }]) files.push(pathIn(await shoot(fields)));
  for (const file of files) {
    expect(pictureOf(file).boxOf(GREEN)).toBeUndefined();
    expect(pictureOf(file).boxOf([51, 51, 51])).toBeDefined();
  }
});
