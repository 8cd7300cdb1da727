import { describe, expect, test } from 'vitest';
import { HookEvent } from '../../src/observer/hook/events.js';
import { useProduct } from '../support/harness.js';
import { click, select, toggle, type } from '../support/ops.js';

const { site, open, act, attempt, observe, call } = await useProduct();

/** Reports any press or edit that reaches the page. */
const WATCH = `<script>for (const type of ['mousedown', 'click', 'input']) addEventListener(type, () => report(type), true)</script>`;

async function expectRefusal(op, ...codes: string[]) {
  const reply = await attempt(op);
  expect(reply.isError).toBe(true);
  expect(reply.codes[0]).toBeOneOf(codes);
  expect(site.reports()).toEqual([]);
  return reply;
}

describe('a ref', () => {
  test('stays with its element when others come before it', async () => {
    const page =
      await open(`<div id="list"><button>Beta</button></div><script>pressed(list, (event) => event.target.textContent);
      onSignal(() => list.insertAdjacentHTML('afterbegin', '<button>Alpha</button>'))</script>`);
    await site.signal();
    expect((await observe()).ref('Beta')).toBe(page.ref('Beta'));
    await act(click(page.ref('Beta')));
    expect(site.reports()).toEqual(['Beta']);
  });

  test('is never given out twice, and dies with its document', async () => {
    const before = (await open(`<button>Go</button>${WATCH}`)).ref('Go');
    expect((await act({ op: 'reload' })).ref('Go')).not.toBe(before);
    await expectRefusal(click(before), 'page_changed', 'detached');
  });

  test('that was never given out is unknown', async () => {
    await open(`<button>Go</button>${WATCH}`);
    await expectRefusal(click('e999999'), 'unknown_ref');
  });

  test.each([
    ['removed', 'go.remove()', 'detached'],
    ['hidden', 'go.hidden = true', 'hidden'],
    ['disabled', 'go.disabled = true', 'disabled'],
    ['renamed', `go.textContent = 'Unfollow'`, 'target_changed'],
    ['given another role', `go.role = 'switch'`, 'target_changed'],
  ])('whose element was %s is refused', async (_, change, code) => {
    const page = await open(`<button id="go">Follow</button>${WATCH}<script>onSignal(() => { ${change} })</script>`);
    await site.signal();
    await expectRefusal(click(page.ref('Follow')), code);
  });

  test('in a row that now shows another item is refused, though its name is the same', async () => {
    const page =
      await open(`<ul><li><b id="a">Ana: lunch?</b> <button>Reply</button><li><b id="b">Boss: report</b> <button>Reply</button></ul>${WATCH}
      <script>onSignal(() => ([a.textContent, b.textContent] = [b.textContent, a.textContent]))</script>`);
    await site.signal();
    await expectRefusal(click(page.ref('Reply', 'Ana')), 'target_changed');
  });

  test('in a reused row stands for the old item until a reply has listed the new one', async () => {
    const page = await open(`<button onclick="first++; draw()">Refresh</button><table id="list"></table><script>
      let first = 1000;
      list.innerHTML = '<tr><td><td><button onclick="report(this.parentNode.previousSibling.textContent)">Approve the invoice and pass it on to the accounts department</button>'.repeat(240);
      const draw = () => [...list.rows].forEach((row, at) => (row.cells[0].textContent = 'Invoice ' + (first + at)));
      draw()</script>`);
    const [top, far] = [page.rows[1].ref, (await observe({ find: 'Invoice 1230' })).rows[0].ref];
    expect((await act(click('Refresh'))).text).not.toContain(`${far} `);
    expect((await attempt(click(far))).codes).toEqual(['target_changed']);
    await act(click(top));
    await observe({ find: 'Invoice 1231' });
    await act(click(far));
    expect(site.reports()).toEqual(['Invoice 1001', 'Invoice 1231']);
  });

  test.each(['<td>Pending', ''])('in a row that only a field names is refused once it is reused (%s)', async (cell) => {
    const row = (id: string) => `<tr><td><input id="${id}" aria-label="Item" value="SKU-${id}">${cell}
      <td><button onclick="report(${id}.value)">Approve</button>`;
    const page = await open(`<table>${row('a')}${row('b')}${row('c')}</table>
      <script>onSignal(() => ([a.value, b.value] = [b.value, a.value]))</script>`);
    await site.signal();
    await expectRefusal(click(page.ref('Approve', 'SKU-a')), 'target_changed');
    await act({ op: 'type', ref: page.rows[4].ref, text: 'Other' }, click(page.ref('Approve', 'SKU-c')));
    expect(site.reports()).toEqual(['Other']);
  });

  test('that find has listed in its new row works', async () => {
    const page = await open(`<table><tr><td id="a">Order 151<td><button onclick="report(a.textContent)">Void</button>
      <tr><td>Order 152<td><button>Void</button></table><script>onSignal(() => (a.textContent = 'Order 350'))</script>`);
    await site.signal();
    expect((await observe({ find: 'Order 350' })).ref('Void')).toBe(page.ref('Void', '151'));
    await act(click(page.ref('Void', '151')));
    expect(site.reports()).toEqual(['Order 350']);
  });

  test('in a row that differs only by its number is refused', async () => {
    const page =
      await open(`<table><tr><td id="a">Invoice 1041<td><button>Void</button><tr><td>Invoice 1042<td><button>Void</button></table>${WATCH}
      <script>onSignal(() => (a.textContent = 'Invoice 1077'))</script>`);
    await site.signal();
    await expectRefusal(click(page.ref('Void', '1041')), 'target_changed');
  });

  test('in a row that differs only at the end of a long title is refused', async () => {
    const title = 'Stainless steel kettle with a whistle and a folding handle';
    const page =
      await open(`<table><tr><td id="a">${title}, red<td><button>Add</button><tr><td>${title}, blue<td><button>Add</button></table>${WATCH}
      <script>onSignal(() => (a.textContent = '${title}, green'))</script>`);
    await site.signal();
    await expectRefusal(click(page.ref('Add', 'red')), 'target_changed');
  });

  test('in a row whose clock ticked still works', async () => {
    const page =
      await open(`<ul><li><b>Ana</b> <time id="t">2 minutes ago</time> <button onclick="report('ana')">Reply</button>
      <li><b>Boss</b> <time>9 minutes ago</time> <button>Reply</button></ul><script>onSignal(() => (t.textContent = '3 minutes ago'))</script>`);
    await site.signal();
    await act(click(page.ref('Reply', 'Ana')));
    expect(site.reports()).toEqual(['ana']);
  });

  test.each([
    ['card', '<div><h2 id="subject">Candidate: Ana</h2><p>Applied today</p>'],
    ['lone row', '<table><tr><td id="subject">Candidate: Ana<td>'],
    ['dialog', '<div role="dialog"><p id="subject">Candidate: Ana</p>'],
  ])('in a %s that now speaks of another item is refused, unless the batch itself turned it', async (_, box) => {
    const page =
      await open(`${box}<button onclick="report(subject.textContent); subject.textContent += 'a'">Approve</button></div>
      <script>onSignal(() => (subject.textContent = 'Candidate: Tom'))</script>`);
    const approve = click(page.ref('Approve'));
    await site.signal();
    await expectRefusal(approve, 'target_changed');
    await act(approve, approve);
    expect(site.reports()).toEqual(['Candidate: Tom', 'Candidate: Toma']);
  });

  test('whose countdown ticked still works', async () => {
    const page = await open(
      `<button id="b" onclick="report('stay')">Stay (29 s)</button><script>onSignal(() => (b.textContent = 'Stay (28 s)'))</script>`,
    );
    await site.signal();
    await act(click(page.rows[0].ref));
    expect(site.reports()).toEqual(['stay']);
  });

  test('in a frame that has navigated is refused', async () => {
    const inner = site.page(`<button>Go</button>${WATCH}`, { origin: site.other });
    const page = await open(
      `<iframe id="f" src="${inner}"></iframe><script>onSignal(() => (f.src += '?again'))</script>`,
    );
    await site.signal();
    await expect.poll(() => site.requests(new URL(inner).pathname), { timeout: 10_000 }).toHaveLength(2);
    await expect.poll(async () => (await observe()).ref('Go'), { timeout: 10_000 }).not.toBe(page.ref('Go'));
    await expectRefusal(click(page.ref('Go')), 'page_changed', 'detached');
  });
});

describe('a covered control', () => {
  const COVER =
    '<div role="dialog" aria-label="Cookie settings" style="position: fixed; inset: 0; background: #0003"></div>';

  test.each([
    ['clicked', click('Go')],
    ['typed into', type('Name', 'x')],
    ['toggled', toggle('Agree', true)],
    ['selected from', select('Size', 'M')],
  ])('is not %s, and the cover is named', async (_, op) => {
    await open(`<button>Go</button><input aria-label="Name"><input type="checkbox" aria-label="Agree">
      <select aria-label="Size"><option>S<option>M</select>${COVER}${WATCH}`);
    expect((await expectRefusal(op, 'occluded')).lines[1]).toContain('Cookie settings');
  });

  test('in a cross-site frame is refused when the top page holds the cover', async () => {
    await open(
      `<iframe src="${site.page(`<button>Go</button>${WATCH}`, { origin: site.other })}"></iframe>${COVER}${WATCH}`,
    );
    await expectRefusal(click('Go'), 'occluded');
  });

  test('is refused under a notice that is just its own size', async () => {
    await open(`<div style="position: relative; width: 200px"><input type="checkbox" aria-label="Agree">
      <div onclick="" style="position: absolute; inset: 0; background: gray">Upgrade to unlock</div></div>${WATCH}`);
    await expectRefusal(click('Agree'), 'occluded');
  });

  test('is refused under an invisible frame', async () => {
    const cover = site.page(`<body style="height: 100vh">${WATCH}`, { origin: site.other });
    await open(
      `<button>Go</button><iframe src="${cover}" style="position: fixed; inset: 0; opacity: 0"></iframe>${WATCH}`,
    );
    await expectRefusal(click('Go'), 'occluded');
  });

  test('is not pressed, nor is its cover, when the cover comes with the pointer', async () => {
    await open(
      `<button onpointerover="byId('ad').hidden = false">Go</button><div id="ad" hidden style="position: fixed; inset: 0"></div>${WATCH}`,
    );
    await expectRefusal(click('Go'), 'occluded');
  });

  test('is pressed once a fading cover has gone', async () => {
    await open(`<button onclick="report('go')">Go</button><div id="veil" style="position: fixed; inset: 0; background: gray; transition: opacity .3s" ontransitionend="this.remove()">
      <button onclick="veil.style.opacity = 0">Close</button></div>`);
    await act(click('Close'), click('Go'));
    expect(site.reports()).toEqual(['go']);
  });
});

describe('a control that cannot take the op', () => {
  test.each([
    ['an ARIA-disabled button', '<div role="button" aria-disabled="true">It</div>', click('It'), ['disabled']],
    [
      'a field in a disabled fieldset',
      '<fieldset disabled><input aria-label="It" value="a"></fieldset>',
      type('It', 'b'),
      ['disabled'],
    ],
    [
      'a read-only editor',
      '<div contenteditable role="textbox" aria-readonly="true" aria-label="It">a</div>',
      type('It', 'b'),
      ['readonly'],
    ],
    ['a read-only date', '<input type="date" readonly aria-label="It">', type('It', '2030-01-01'), ['readonly']],
    [
      'a disabled select',
      '<select aria-label="It" disabled><option>a<option>b</select>',
      select('It', 'b'),
      ['disabled'],
    ],
    [
      'a button that ignores the pointer',
      '<button style="pointer-events: none">It</button>',
      click('It'),
      ['occluded', 'disabled'],
    ],
    [
      'a button parked off the screen',
      '<button style="position: fixed; left: -500px">It</button>',
      click('It'),
      ['hidden', 'no_match'],
    ],
    [
      'a chosen radio, unticked',
      '<input type="radio" aria-label="It" checked>',
      toggle('It', false),
      ['invalid_request'],
    ],
    ['a plain button, ticked', '<button>It</button>', toggle('It', true), ['invalid_request', 'no_match']],
    ['a text field, ticked', '<input aria-label="It">', toggle('It', true), ['invalid_request', 'no_match']],
    ['a button, typed into', '<button>It</button>', type('It', 'a b'), ['invalid_request', 'readonly', 'no_match']],
  ])('is left alone: %s', async (_, html, op, codes) => {
    await open(html + WATCH);
    await expectRefusal(op, ...codes);
  });

  test('a checkbox that the page draws again, still off, is not_applied', async () => {
    await open(`<div onchange="this.innerHTML += ''"><input type="checkbox" aria-label="It"></div>`);
    expect((await attempt(toggle('It', true))).codes).toEqual(['not_applied']);
  });

  test('a checkbox that the page keeps off is not_applied, after one press', async () => {
    await open(`<input type="checkbox" aria-label="It" onclick="report('pressed'); return false">`);
    expect((await attempt(toggle('It', true))).codes).toEqual(['not_applied']);
    expect(site.reports()).toEqual(['pressed']);
  });
});

describe('a label', () => {
  test('carried by several controls is refused with their refs, and `within` settles it', async () => {
    const page = await open('/shop/basket.html?basket=1,2,4');
    const reply = await expectRefusal(click('Remove'), 'ambiguous');
    for (const row of page.rows.filter(({ name }) => name === 'Remove')) expect(reply.text).toContain(row.ref);
    await act(click('Remove', { within: 'Cast iron pan' }), click('Remove', { within: 'Linen apron' }));
    expect(site.reports()).toEqual(['removed Cast iron pan', 'removed Linen apron']);
  });

  describe('whose row goes to another item just after the search is found again', () => {
    const controls = `<button>Reply</button><input type="checkbox" aria-label="Done"><input aria-label="Note">
      <select aria-label="Size"><option>Small<option>Large</select>`;

    async function expectOnAna(op) {
      // A search starts by asking the page for its listeners, so the swap comes the moment that it ends.
      await open(`<ul><li><b id="a">Ana</b> ${controls}<li><b id="b">Boss</b> ${controls}</ul><script>
        const swap = () => ([a.textContent, b.textContent] = [b.textContent, a.textContent]);
        let swaps = 0;
        onSignal(() => addEventListener('${HookEvent.ask}', ({ detail }) => detail === 'listeners' && !swaps++ && queueMicrotask(swap)));
        addEventListener('focusin', ({ target }) => report(swaps && target.closest('li').firstChild.textContent))</script>`);
      await site.signal();
      await act({ op: 'wait', ms: 20 }, { ...op, within: 'Ana' });
      expect(site.reports()).toEqual(['Ana']);
    }

    test.each([click('Reply'), click('Size'), toggle('Done'), type('Note', 'Yes'), select('Size', 'Large')])(
      'for $op on $target',
      expectOnAna,
    );

    test('while a recording searches the page too', async () => {
      await call('browser_macro', { action: 'record_start', name: 'reply' });
      await expectOnAna(click('Reply'));
      await call('browser_macro', { action: 'record_stop' });
    });
  });

  test('refuses a row that only some of its words name, and offers it', async () => {
    await open('<ul><li>Oat milk <button>Remove</button><li>Bread <button>Remove</button></ul>');
    const reply = await attempt(click('Remove', { within: 'Milk' }));
    expect([reply.codes, reply.text]).toEqual([['no_match'], expect.stringContaining('Remove @Oat milk')]);
  });

  test('takes a name without its aside, but not without a further deed', async () => {
    await open(`<button>Cancel, and lose my order</button> <button>Zurich, Switzerland</button>
      <script>pressed(document, ({ target }) => target.textContent)</script>`);
    await expectRefusal(click('Cancel'), 'no_match');
    await act(click('Zurich'));
    expect(site.reports()).toEqual(['Zurich, Switzerland']);
  });

  test('prefers the exact name to longer ones, and is narrowed by role', async () => {
    await open(`<a href="#">Save draft</a> <button>Save as…</button> <button>SAVE</button> <a href="#">Help</a> <button>Help</button>
      <script>pressed(document, ({ target }) => target.localName + ' ' + target.textContent)</script>`);
    await act(click('save'), click('Help', { role: 'link' }));
    expect(site.reports()).toEqual(['button SAVE', 'a Help']);
  });

  test.each([
    ['Subscribe', 'Unsubscribe'],
    ['Item 1', 'Item 12'],
    ['Item 12', 'Item 1 2'],
    ['login', 'Blog index'],
    ['Save', 'Don’t save'],
    ['C++', 'C#'],
    ['保存', '保存しない'],
  ])('%s does not match %s', async (label, name) => {
    await open(`<button>${name}</button>${WATCH}`);
    await expectRefusal(click(label), 'no_match', 'ambiguous');
  });

  test('may have its words joined or apart, and its own spelling comes first', async () => {
    await open(`<label>E-mail address <input oninput="report(value)"></label> <button>Login</button>
      <button>Check out</button> <button>Checkout</button>
      <script>for (const button of document.querySelectorAll('button')) button.onclick = () => report(button.textContent)</script>`);
    await act(type('email', 'a@b.test'), click('Log in'), click('checkout'));
    expect(site.reports()).toEqual(['a@b.test', 'Login', 'Checkout']);
  });

  test('beside a ref has to describe the same element', async () => {
    const ref = (await open(`<button>Keep</button> <button>Discard</button>${WATCH}`)).ref('Discard');
    expect((await expectRefusal(click(ref, { target: 'Keep' }), 'invalid_request')).text).toContain(
      '"Discard", not "Keep"',
    );
    await act(click(ref, { target: 'the Discard button' }));
    expect(site.reports()).toContain('click');
  });

  test('is not taken from another row when `within` fits none', async () => {
    await open('/shop/basket.html?basket=4');
    await expectRefusal(click('Remove', { within: 'Oak spoon' }), 'no_match');
  });

  test('means the open dialog’s control, not its twin behind', async () => {
    await open(`<button onclick="report('page')">Save</button><div style="position: fixed; inset: 0; background: #0008">
      <div role="dialog" aria-modal="true" style="margin: 200px"><button onclick="report('dialog')">Save</button></div></div>`);
    await act(click('Save'));
    expect(site.reports()).toEqual(['dialog']);
  });
});

describe('a consequential press', () => {
  test('waits for consent', async () => {
    await open(`<button onclick="report('paid')">Pay now</button>`);
    await expectRefusal(click('Pay now'), 'needs_confirmation');
    await act(click('Pay now', { confirm: true }));
    expect(site.reports()).toEqual(['paid']);
  });
});
