import { beforeAll, describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const { site, open, act, attempt, check, call } = await useProduct({ env: { JEVMCP_ALLOW_JS: '1' } });

describe('on one page', () => {
  beforeAll(() => {
    const frame = site.page('<p>Card accepted</p><input aria-label="Holder" value="K. Vale">', { origin: site.other });
    const html = `<title>Order 1042 · Hearth</title>${'<p><a href="#">Filler</a></p>'.repeat(400)}
      <p>Thanks! Your <b>or</b>der   is
      confirmed today.</p><p>10 items, 41 points, 4 stars</p><p hidden>Payment failed</p><button hidden>Retry</button><p>Straße ΟΔΟΣ cafe\u0301</p>
      <label><input type="checkbox" checked> Gift</label><label><input type="checkbox"> Rush</label>
      <input aria-label="Note"><select aria-label="Size"><option value="m">Medium</select><textarea aria-label="Essay">${'long '.repeat(300)}end</textarea>
      <input aria-label="Twin" value="a"><input aria-label="Twin" value="b"><iframe src="${frame}"></iframe>
      <div><template shadowrootmode="open"><p>Points earned</p><button>Track parcel</button></template></div><script>window.stock = 3</script>`;
    return open(site.page(html, { path: '/orders/1042' }));
  });

  test.each([
    ['PASS', { type: 'url_matches', pattern: '*/orders/*' }],
    ['FAIL', { type: 'url_matches', pattern: '*/orders' }],
    ['PASS', { type: 'url_contains', text: '/ORDERS/1042' }],
    ['FAIL', { type: 'url_contains', text: 'basket' }],
    ['PASS', { type: 'title_matches', pattern: 'Order * Hearth' }],
    ['FAIL', { type: 'title_matches', pattern: 'Basket*' }],
    ['PASS', { type: 'text_contains', text: 'your ORDER is  confirmed' }],
    ['PASS', { type: 'text_contains', text: 'Card accepted' }],
    ['PASS', { type: 'text_contains', text: 'Points earned' }],
    ['PASS', { type: 'text_contains', text: 'Track parcel' }],
    ['PASS', { type: 'text_contains', text: 'οδος café' }],
    ['PASS', { type: 'text_contains', text: 'order is (confirmed|sent)', regex: true }],
    ['PASS', { type: 'text_contains', regex: 'order is (confirmed|sent)' }],
    ['FAIL', { type: 'text_absent', regex: 'order is (confirmed|sent)' }],
    ['FAIL', { type: 'text_contains', text: 'order is (confirmed|sent)' }],
    ['FAIL', { type: 'text_contains', text: 'Payment failed' }],
    ['FAIL', { type: 'text_contains', text: 'window.stock' }],
    ['FAIL', { type: 'text_contains', text: '0 items' }],
    ['FAIL', { type: 'text_contains', text: 'items, 4' }],
    ['PASS', { type: 'text_contains', text: ', 4' }],
    ['FAIL', { type: 'text_absent', text: '0 items' }],
    ['PASS', { type: 'text_absent', text: 'Payment failed' }],
    ['FAIL', { type: 'text_absent', text: 'Card accepted' }],
    ['PASS', { type: 'element_exists', role: 'button', name: 'Track parcel' }],
    ['FAIL', { type: 'element_exists', role: 'link', name: 'Track parcel' }],
    ['FAIL', { type: 'element_exists', name: 'Retry' }],
    ['PASS', { type: 'element_gone', role: 'button', name: 'Retry' }],
    ['FAIL', { type: 'element_gone', role: 'link', name: 'Filler' }],
    ['PASS', { type: 'value_equals', name: 'Holder', value: 'K. Vale' }],
    ['FAIL', { type: 'value_equals', name: 'Holder', value: 'K.' }],
    ['PASS', { type: 'value_equals', name: 'Note', value: '' }],
    ['PASS', { type: 'value_equals', name: 'Size', value: 'Medium' }],
    ['PASS', { type: 'value_equals', name: 'Size', value: 'm' }],
    ['FAIL', { type: 'value_equals', name: 'Twin', value: 'a' }],
    ['PASS', { type: 'checked', name: 'Gift', state: true }],
    ['PASS', { type: 'checked', name: 'Rush', state: 'false' }],
    ['FAIL', { type: 'checked', name: 'Rush', state: true }],
    ['FAIL', { type: 'checked', name: 'Note', state: false }],
    ['PASS', { type: 'count_at_least', role: 'link', name: 'Filler', min: 400 }],
    ['FAIL', { type: 'count_at_least', role: 'link', name: 'Filler', min: 401 }],
    ['FAIL', { type: 'downloaded', pattern: '*' }],
    ['PASS', { type: 'js', expr: 'stock === 3' }],
    ['FAIL', { type: 'js', expr: 'Promise.resolve(false)' }],
    ['FAIL', { type: 'js', expr: '() => stock === 4' }],
    ['PASS', { type: 'js', expr: 'async () => { return stock === 3 };' }],
    ['FAIL', { type: 'js', expr: 'stock * -0' }],
    ['PASS', { type: 'js', expr: '"NaN"' }],
    ['FAIL', { type: 'js', expr: 'missing.name' }],
  ])('%s: %j', async (verdict, one) => {
    expect((await check(one)).text.slice(0, 4)).toBe(verdict);
  });

  test('a wait, like a check, does not take a part of a number', async () => {
    const wait = (text: string) => attempt({ op: 'wait_for_text', text, timeout_ms: 0 });
    expect([(await wait('0 items')).codes, (await wait('10 items')).isError]).toEqual([['timeout'], false]);
  });

  test('a long value is compared whole', async () => {
    const essay = (end: string) => check({ type: 'value_equals', name: 'Essay', value: 'long '.repeat(300) + end });
    expect((await essay('end')).text).toMatch(/^PASS/);
    expect((await essay('and')).text).toMatch(/^FAIL/);
  });

  test('a match is quoted with the words around it, and one failure fails all', async () => {
    const reply = await check({ type: 'text_contains', text: 'order is' }, { type: 'url_contains', text: 'basket' });
    expect(reply.text).toMatch(/^FAIL/);
    expect(reply.text).toMatch(/ok text_contains: ".*Your order is confirmed.*"/);
  });

  test.each([
    [[]],
    [[{ type: 'text_has', text: 'order' }]],
    [[{ type: 'text_contains', text: ' ' }]],
    [[{ type: 'text_absent', text: '(', regex: true }]],
    [[{ type: 'text_absent', regex: 'true' }]],
    [[{ type: 'element_gone' }]],
    [[{ type: 'element_gone', role: 'buton', name: 'Track parcel' }]],
    [[{ type: 'element_gone', ref: 'e999999' }]],
  ])('the malformed %j fails', async (checks) => {
    expect((await check(...checks)).text).toMatch(/^FAIL/);
  });

  test('eval runs in the page’s own world, and reports what it throws', async () => {
    expect((await act({ op: 'eval', js: 'Promise.resolve({ left: stock * 7 })' })).text).toMatch(/left.*21/);
    expect((await act({ op: 'eval', js: '() => stock * 11' })).text).toMatch(/^ +33$/m);
    expect((await attempt({ op: 'eval', js: 'throw new Error("boom")' })).text).toMatch(/^x eval.*boom/m);
  });
});

describe('on what is no control', () => {
  beforeAll(() => {
    const frame = site.page('<h2>Card details</h2>', { origin: site.other });
    return open(`<h1>Your orders</h1><h2 hidden>Refunds</h2><div role="alert"></div><p role="status">Draft saved</p>
      <section aria-label="Open"><table><tr><td>Apron</td><td>paid</td></tr><tr><td>Spoon</td><td>due</td></tr></table></section>
      <dialog>Closed</dialog><div role="alertdialog" aria-label="Leave?">Unsaved work</div><iframe src="${frame}"></iframe>
      <div><template shadowrootmode="open"><ul><li>One</li><li role="none">Two</li></ul></template></div>
      <img alt="Company logo" width="20" height="20">`);
  });

  test.each([
    ['PASS', { type: 'element_exists', role: 'Heading', name: 'your orders' }],
    ['PASS', { type: 'element_exists', role: 'heading', name: 'Card details' }],
    ['FAIL', { type: 'element_exists', role: 'heading', name: 'Refunds' }],
    ['PASS', { type: 'element_exists', role: 'img', name: 'logo' }],
    ['PASS', { type: 'element_exists', role: 'status', name: 'saved' }],
    ['PASS', { type: 'element_gone', role: 'alert' }],
    ['FAIL', { type: 'element_gone', role: 'dialog' }],
    ['FAIL', { type: 'element_gone', role: 'dialog', name: 'Unsaved work' }],
    ['PASS', { type: 'element_gone', role: 'dialog', name: 'Closed' }],
    ['PASS', { type: 'element_exists', role: 'row', name: 'Spoon due' }],
    ['FAIL', { type: 'element_exists', role: 'row', name: 'Spoon paid' }],
    ['PASS', { type: 'count_at_least', role: 'row', within: 'Open', min: 2 }],
    ['FAIL', { type: 'count_at_least', role: 'row', within: 'Archive' }],
    ['FAIL', { type: 'count_at_least', role: 'row', min: 3 }],
    ['PASS', { type: 'count_at_least', role: 'listitem' }],
    ['FAIL', { type: 'count_at_least', role: 'listitem', min: 2 }],
  ])('%s: %j', async (verdict, one) => {
    expect((await check(one)).text).toMatch(new RegExp(`^${verdict}(?!.*invalid_request)`, 's'));
  });
});

test('a ref is checked for being there or gone', async () => {
  const ref = (await open('<button onclick="this.remove()">Dismiss</button>')).ref('Dismiss');
  expect((await check({ type: 'element_exists', ref })).text).toMatch(/^PASS/);
  expect((await check({ type: 'element_exists', ref, name: 'Receipt' })).text).toMatch(/^FAIL/);
  await act(click(ref));
  expect((await check({ type: 'element_gone', ref })).text).toMatch(/^PASS/);
});

test('with a timeout, checks wait until they hold', async () => {
  await open(`<p id="p">Queued</p><script>onSignal(() => setTimeout(() => (p.textContent = 'Shipped'), 200))</script>`);
  const checks = [{ type: 'text_contains', text: 'Shipped' }];
  expect((await call('browser_assert', { checks, timeout_ms: 100 })).text).toMatch(/^FAIL/);
  await site.signal();
  expect((await call('browser_assert', { checks, timeout_ms: 20_000 })).text).toMatch(/^PASS/);
});

test('nothing counts as absent while a dialog hides the page', async () => {
  await open(`<p>Error 5</p><button onclick="alert('Wait')">Go</button>`);
  await act(click('Go'));
  expect((await check({ type: 'text_absent', text: 'Error 5' })).text).not.toMatch(/^PASS/);
  await act({ op: 'dialog', accept: true });
});

test('a pattern that backtracks without end fails, and the server goes on', async () => {
  await open(`<p>${'a'.repeat(60)}!</p>`);
  expect((await check({ type: 'text_absent', text: '(a+)+b', regex: true })).text).toMatch(/^FAIL/);
  expect((await check({ type: 'text_contains', text: 'a!' })).text).toMatch(/^PASS/);
});
