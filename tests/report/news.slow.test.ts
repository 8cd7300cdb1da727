import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const { site, open, act, attempt, observe, goal } = await useProduct();

const times = (count: number, html: (n: number) => string) => Array.from({ length: count }, (_, n) => html(n)).join('');
const NAV = `<nav>${times(20, (n) => `<a href="#s${n}">Section ${n}</a> `)}</nav>`;
const adds = (html: string, label = 'Save') =>
  `<button onclick="document.body.insertAdjacentHTML('beforeend', '${html}')">${label}</button>`;
const fields = (...names: string[]) => names.map((name) => `<label>${name} <input></label>`).join('');
const SAVE = { steps: ['click Save'], expect: 'Stored' };

describe('a proven done', () => {
  test('gives what the last action brought, and not what was there or came earlier', async () => {
    const url = `${NAV}${adds('<button>Earlier</button>', 'Prepare')}${adds('<p>Stored</p><button>Undo</button>')}`;
    const reply = await goal({ ...SAVE, url, steps: ['click Prepare', 'click Save'] });
    expect([reply.status, reply.field('verified'), reply.names]).toEqual(['done', 'PASS', ['Undo']]);
    expect(reply.field('page')).toBe('24 rows, listed by browser_observe');
    await act({ op: 'click', ref: reply.ref('Undo') });
  });

  test('leaves out rows that were only drawn anew, and lists one that was renamed', async () => {
    const url = `<div id="list"><button>Edit</button></div>
      <button onclick="list.innerHTML += '<p>Stored</p>'; this.textContent = 'Revert'">Save</button>`;
    expect((await goal({ ...SAVE, url })).names).toEqual(['Revert']);
  });

  test('gives the content of a new page, without its navigation', async () => {
    const next = site.page(`<header><a href="#">Home</a></header>${NAV}<ul><li class="error">2 lines were skipped</ul>
      <p>${'Words that keep the message out of the proof. '.repeat(2)}</p><main><a href="#">Back</a><h1>Stored</h1>${times(9, (n) => `<button>Print ${n}</button>`)}</main>`);
    const reply = await goal({ ...SAVE, url: `<a href="${next}">Save</a>` });
    expect(reply.names).toEqual(['Print 0', 'Print 1', 'Print 2']);
    expect(reply.field('message')).toBe('2 lines were skipped');
  });

  test('tells a new row from its older twin', async () => {
    const row = (name: string) => `<ul><li>${name} <button>Undo</button></li></ul>`;
    const reply = await goal({ ...SAVE, url: row('Milk') + adds(`<p>Stored</p>${row('Eggs')}`) });
    expect(reply.text).toMatch(/^\+ e\d+ btn Undo +@Eggs$/m);
  });

  test('takes its news from the frame that got the action', async () => {
    const frames = [adds('<p>Stored</p><button>Undo</button>'), '<button>Chat</button>'];
    const url = NAV + frames.map((html) => `<iframe src="${site.page(html)}"></iframe>`).join('');
    expect((await goal({ ...SAVE, url })).names).toEqual(['Undo']);
  });

  test('keeps every warning', async () => {
    const filler = '<p>Some words that fill the page and say nothing.</p>'.repeat(4);
    const url = `<p>Stored</p>${adds(`<p role=alert>${'The file is too large. '.repeat(4)}</p>`, 'Attach')}${filler}
      <button onclick="box.showModal(); throw new Error('broke')">Save</button><dialog id="box" aria-label="Survey"><button>Later</button></dialog>`;
    const reply = await goal({ ...SAVE, url, steps: ['click Attach', 'click Save'] });
    expect(reply.status).toBe('done');
    expect(reply.field('problems')).toContain('broke');
    expect(reply.field('message')).toContain('The file is too large');
    expect(reply.warnings).toMatch(/already held[\s\S]*overlay open: "Survey"/);
  });

  test.each([
    [
      'that went by itself',
      'setTimeout(() => note.remove(), 900)',
      '<button onclick="this.after(`Stored`)">Save</button>',
    ],
    ['on a page that the run has left', '', `<a href="${site.page('<h1>Stored</h1>')}">Save</a>`],
  ])('tells of an earlier step’s warning %s, once', async (_, script, save) => {
    const url = `<button id="go">Attach</button>${save}<p>${'.'.repeat(60)}</p><div id="note"></div><script>go.onclick = () => {
      note.innerHTML = '<p role=alert>One file was left out</p><p role=alert>Draft saved</p>'; ${script} }</script>`;
    const reply = await goal({ ...SAVE, url, steps: ['click Attach', 'click Save'] });
    expect(reply.field('shown earlier')).toBe('One file was left out');
    expect((await goal({ steps: ['scroll down'], expect: 'Stored' })).text).not.toContain('left out');
  });

  test('keeps a message for each of many groups', async () => {
    const url = site.page(adds(`<p>Stored</p><p>${'.'.repeat(60)}</p><p role=alert>No mail was sent</p>`));
    const reply = await goal({ ...SAVE, groups: Array.from({ length: 12 }, (_, n) => ({ id: `g${n}`, url })) });
    expect(reply.lines.filter((line) => line === 'message: No mail was sent')).toHaveLength(12);
  });

  test('masks a secret that the page repeats', async () => {
    const url = `<label>Password <input type="password" id="word"></label><p id="out" role="status"></p><p id="sign"></p>
      <button onclick="out.textContent = 'Your word is ' + word.value + '.'.repeat(60); sign.textContent = 'Stored'">Save</button>`;
    const reply = await goal({ ...SAVE, url, steps: ['set Password to hunter-2231', 'click Save'] });
    expect(reply.field('message')).toContain('Your word is');
    expect(reply.text).not.toContain('hunter-2231');
  });

  test('joins the actions that went as written, and keeps one that says more', async () => {
    const url = `${fields('Name', 'Town', 'Street')}<ul><li>Milk <button>Pin</button></ul>${adds('<p>Stored</p>')}`;
    const steps = ['set Name to Ada', 'set Town to Leeds', 'set Street to Mill Lane', 'click Pin', 'click Save'];
    expect((await goal({ ...SAVE, url, steps })).text.replace(/ e\d+/g, '')).toContain(
      'trace:\n  1-3. as written → ok (local)\n  4. CLICK Pin @Milk → ok (local)\n  5. CLICK Save → ok (local)\n',
    );
    const verbose = await goal({ ...SAVE, url, steps, verbose: true });
    expect(verbose.text).toMatch(/2\. TYPE e\d+ Town/);
    expect(verbose.names).toContain('Street');
  });

  test.each([
    ['browser_observe', () => observe({ mode: 'delta' })],
    ['browser_act', () => act(click('Section 1'))],
  ])('is followed by a whole table from %s, and only then by deltas', async (_, look) => {
    await open(NAV + adds(`<p>Stored</p>${times(8, (n) => `<button>New ${n}</button>`)}`));
    expect((await goal(SAVE)).names).not.toContain('New 7');
    const next = await look();
    expect(next.text).toContain('[obs#');
    expect(next.names).toEqual(expect.arrayContaining(['Section 0', 'New 7']));
    expect((await observe({})).text).toContain('= no change');
  });

  test('does not vouch for an old ref whose change it left out', async () => {
    const page = await open(`<button id="first" onclick="report('pressed')">Archive</button>
      <button onclick="first.textContent = 'Publish'">Swap</button>${adds('<p>Stored</p>')}`);
    expect((await goal({ ...SAVE, steps: ['click Swap', 'click Save'] })).names).toEqual([]);
    expect((await attempt({ op: 'click', ref: page.ref('Archive') })).codes).toEqual(['target_changed']);
    expect(site.reports()).toEqual([]);
  });

  test('lets a later step use a ref from its trace', async () => {
    const reply = await goal({ ...SAVE, url: adds('<p>Stored</p>') });
    expect((await goal({ steps: [`click ${/CLICK (e\d+)/.exec(reply.text)?.[1]}`] })).status).toBe('done');
  });
});

test('a done with no proof still shows the table', async () => {
  expect((await goal({ url: NAV + adds('<p>Stored</p>'), steps: ['click Save'] })).names).toContain('Section 0');
});

test('a resume gives only its own part of the trace, numbered on from the rest', async () => {
  const url = `${fields('Name')}<button>Delete account</button>`;
  const paused = await goal({ url, steps: ['set Name to Ada', 'click Delete account'] });
  expect(paused.text).toMatch(/1\. TYPE/);
  const resumed = await goal({ resume: paused.field('resume'), confirm: true });
  expect(resumed.text).toMatch(/steps: 2\n.*\ntrace:\n {2}2\. CLICK e\d+ Delete account → ok/);
});

describe.each([
  ['a native dialog', '<dialog id="box">%</dialog>', 'box.showModal()', 'box.close()'],
  [
    'an overlay with no role',
    '<div id="box" hidden style="position: fixed; inset: 0; background: #0008"><div style="margin: 200px">%</div></div>',
    'box.hidden = false',
    'box.hidden = true',
  ],
])('the rows behind %s', (_, box, show, hide) => {
  const page = `${NAV}<button onclick="${show}">Ask</button>${box.replace('%', `<button onclick="${hide}">Close</button>`)}`;

  test('are a count, and are listed when they are uncovered', async () => {
    const covered = await open(`${page}<script>${show}</script>`);
    expect(covered.names).toEqual(['Close']);
    expect(covered.warnings).toContain('21 rows behind the dialog left out: browser_observe with mode="full"');
    expect((await observe({})).text).toContain('= no change');
    const uncovered = await act(click('Close'));
    expect(uncovered.rows.filter(({ change }) => change === '+')).toHaveLength(21);
  });

  test('are not listed again to a caller that has them', async () => {
    await open(page);
    expect((await act(click('Ask'))).names).toEqual(['Close']);
    expect((await act(click('Close'))).names).toEqual([]);
    await open(`${page}<script>${show}</script>`);
    expect((await observe({ mode: 'full' })).rows).toHaveLength(22);
    expect((await act(click('Close'))).names).toEqual([]);
  });
});

describe('a failure', () => {
  const crowd = times(150, (n) => `<a href="#${n}">Department number ${n}</a> `);

  test('leads with the control that it aimed at and what its form lacks, each listed once', async () => {
    const url = `${crowd}<form>${fields('Note')}<label><input type="checkbox" required> I agree</label><button disabled>Join</button></form>`;
    const reply = await goal({ url, steps: ['click Join'] });
    expect(reply.status).toBe('failed: disabled');
    expect(reply.names.slice(0, 2)).toEqual([reply.row('Join').name, reply.row('I agree').name]);
  });

  test('leads with the field that the page objects to, and its offset skips no row', async () => {
    const url = `${crowd}<label>Postcode <input id="code"></label><button onclick="code.ariaInvalid = true">Save</button>`;
    const reply = await goal({ ...SAVE, url });
    expect(reply.status).not.toBe('done');
    expect(reply.names.slice(0, 2).sort()).toEqual(['Postcode', 'Save']);
    const rest = await observe({ offset: Number(/offset=(\d+)/.exec(reply.warnings)?.[1]) });
    expect(new Set([...reply.names, ...rest.names]).size).toBe(152);
  });
});
