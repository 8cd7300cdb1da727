import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, act, attempt, open, call, site, urlOf } = await useProduct();

const answer = (path, status, body = '') =>
  site.route(path, (_, response) => response.writeHead(status, { 'content-type': 'text/html' }).end(body));
const CRASH = `<div id="root"></div><script>throw new TypeError('orders is not iterable')</script>`;

describe('a proof', () => {
  test('text_contains takes a part and says so, and whole does not', async () => {
    await open('<p>Status: Unpaid</p>');
    const check = async (more) =>
      (await call('browser_assert', { checks: [{ type: 'text_contains', text: 'Paid', ...more }] })).text;
    expect(await check({})).toMatch(/^PASS\n.*only inside a longer word/);
    expect(await check({ whole: true })).toMatch(/^FAIL.*\n.*only inside a longer word/);
  });

  test('a margin ends a word, and a tag alone does not', async () => {
    await open('<p>Status<span style="margin-left: 8px">Shipped</span></p><p>Un<b>paid</b></p>');
    const checks = ['Shipped', 'paid'].map((text) => ({ type: 'text_contains', text, whole: true }));
    expect((await call('browser_assert', { checks })).text).toMatch(/ok text_contains.*\n {2}X text_contains/);
  });

  test('says when it held before the run', async () => {
    const url = `<a href="#">Saved items</a><button onclick="document.body.append(' Stored')">Save</button>`;
    const stale = await goal({ url, steps: ['click Save'], expect: 'Saved' });
    expect([stale.status, stale.text]).toEqual(['done', expect.stringContaining('already held before')]);
    expect((await goal({ url, steps: ['click Save'], expect: 'Stored' })).text).not.toContain('before');
  });

  test('says when its words stand only where they were typed', async () => {
    const url = `<div id="note" contenteditable role="textbox" aria-label="Note" style="min-height: 40px"></div>
      <button>Save</button><button onclick="out.textContent = note.textContent">Post</button><p id="out"></p>`;
    const run = (label) => goal({ url, steps: ['type Call the vet into Note', `click ${label}`], expect: 'the vet' });
    expect((await run('Save')).text).toContain('stand only in "Note"');
    expect((await run('Post')).text).not.toContain('stand only in');
  });

  test('an error page and a crashed app prove nothing absent', async () => {
    const checks = [
      { type: 'text_absent', text: 'Milk' },
      { type: 'element_gone', name: 'Remove' },
    ];
    for (const url of [answer('/broken', 500, '<h1>Sorry</h1>'), CRASH]) {
      await open(url);
      expect((await call('browser_assert', { checks })).text.match(/X .*cannot tell/g)).toHaveLength(2);
    }
    await open(`<p>The list is empty</p><script>throw new Error('no advert')</script>`);
    expect((await call('browser_assert', { checks })).text).toMatch(/^PASS/);
  });
});

describe('problems', () => {
  test('one line names what an action caused, and the next reply does not repeat it', async () => {
    answer('/refusing', 422);
    await open(`<button onclick="fetch('/refusing', { method: 'POST' }); cart.sum()">Go</button><button>Idle</button>`);
    expect((await act({ op: 'click', target: 'Go' })).text).toMatch(
      /^problems: failed request 422 POST \S+\/refusing; uncaught error "ReferenceError: cart is not defined".*$/m,
    );
    expect((await act({ op: 'click', target: 'Idle' })).text).not.toContain('problems');
  });

  test('a submit that ends on an error page is not done, and teaches no macro', async () => {
    answer('/remove', 500, '<h1>Sorry</h1>');
    const url = '<p>Milk</p><form method="post" action="/remove"><button>Go</button></form>';
    const reply = await goal({ url, steps: ['click Go'], expect: 'Sorry', macro: 'tidy' });
    expect([reply.status, reply.field('why')]).toEqual([
      'failed: not_applied',
      expect.stringMatching(/error page.*500/),
    ]);
    expect((await call('browser_macro', { action: 'list' })).text).not.toContain('tidy');
  });
});

describe('a navigation', () => {
  test('fails when the page holds the tab', async () => {
    const session = 'held';
    await call('browser_open', { url: urlOf(`<button onclick="for (;;) alert('Expired')">Check</button>`), session });
    await call('browser_act', { ops: [{ op: 'click', target: 'Check' }], session });
    const reply = await call('browser_act', { ops: [{ op: 'nav', url: urlOf('<h1>Elsewhere</h1>') }], session });
    expect(reply.text).toMatch(/^0\/1 ops ok\nx nav navigation_failed|^1\/1 ops ok[\s\S]*Elsewhere/);
    await call('browser_close', { session });
  });

  test('fails when the address gives nothing to show', async () => {
    await open('<p>Here</p>');
    expect((await attempt({ op: 'nav', url: answer('/nothing', 204) })).codes).toEqual(['navigation_failed']);
  });

  test('fails at a leave-page question, unless the next op answers it', async () => {
    const url = urlOf('<button>Away</button>');
    await open(`<button onclick="onbeforeunload = (event) => event.preventDefault()">Edit</button>`);
    await act({ op: 'click', target: 'Edit' });
    expect((await attempt({ op: 'nav', url })).codes).toEqual(['navigation_failed']);
    await act({ op: 'dialog', accept: false });
    expect((await act({ op: 'nav', url }, { op: 'dialog', accept: true })).names).toEqual(['Away']);
  });
});
