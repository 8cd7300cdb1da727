import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { startProduct } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';

const caller = await useProduct();
let questions: { message: string }[];
let person: () => unknown;
const asked = await useProduct({
  // Servers on one profile share its browser.
  stateDir: caller.product.stateDir,
  env: { JEVMCP_CONFIRM: 'person' },
  onElicit: (question) => questions.push(question) && person(),
});

const CHECKOUT = `
  <form onsubmit="event.preventDefault(); report('paid')">
    <input aria-label="Note"> <label><input type="checkbox"> Gift</label> <button id="pay">Pay now</button>
  </form>
  <label><input type="checkbox" onchange="report('toggled')"> Delete my data</label>
  <button aria-label="Continue" onclick="report('disguised')">Buy now</button>
  <button title="Withdraw" onclick="report('icon')"><svg width="16" height="16"></svg></button>
  <select aria-label="Action" onchange="report('chosen')"><option>None<option>Delete all</select>
  <button onclick="report('unsubscribed')">Unsubscribe</button> <button onclick="report('saved')">Save</button>
  <iframe src="%OTHER%/consent-frame"></iframe>`;
for (const { site } of [caller, asked])
  site.page(`<button onclick="report('framed')">Place order</button>`, { path: '/consent-frame' });

const click = (target: string, more = {}) => ({ op: 'click', target, ...more });

describe('consent from the caller', () => {
  const { site, open, act, attempt, call, goal } = caller;

  it('is needed for every way of pressing, and lets each through', async () => {
    await open(CHECKOUT);
    const ways: [Record<string, unknown>, string][] = [
      [click('Pay now'), 'paid'],
      [{ op: 'keys', target: 'Pay now', key: 'Enter' }, 'paid'],
      [{ op: 'keys', key: 'Space' }, 'paid'],
      [{ op: 'keys', key: ' ' }, 'paid'],
      [{ op: 'keys', target: 'Note', key: 'Enter' }, 'paid'],
      [{ op: 'keys', key: 'Shift+Enter' }, 'paid'],
      [{ op: 'keys', target: 'Gift', key: 'Enter' }, 'paid'],
      [{ op: 'type', target: 'Note', text: 'Thanks', submit: true }, 'paid'],
      [{ op: 'drag', target: 'Pay now', dx: 1 }, 'paid'],
      [{ op: 'toggle', target: 'Delete my data' }, 'toggled'],
      [{ op: 'keys', key: 'Space' }, 'toggled'],
      [click('Continue'), 'disguised'],
      [click('Withdraw'), 'icon'],
      [{ op: 'select', target: 'Action', label: 'Delete all' }, 'chosen'],
      [click('Place order'), 'framed'],
      [{ op: 'keys', key: 'Enter' }, 'framed'],
    ];
    for (const [op, effect] of ways) {
      site.reset();
      const refusal = { codes: (await attempt(op)).codes, reports: site.reports() };
      expect(refusal, JSON.stringify(op)).toEqual({ codes: ['needs_confirmation'], reports: [] });
      await act({ ...op, confirm: true });
      expect(site.reports(), JSON.stringify(op)).toEqual([effect]);
    }
  });

  it('is not needed for typing a line break, or for a harmless button', async () => {
    await open(CHECKOUT);
    await attempt({ op: 'type', target: 'Note', text: 'a\n', slow: true });
    await act(click('Save'));
    expect(site.reports()).toEqual(['saved']);
  });

  it('covers one action: not the next op, and not a second key', async () => {
    await open(CHECKOUT);
    expect((await attempt(click('Pay now', { confirm: true }), click('Pay now'))).codes).toEqual([
      'needs_confirmation',
    ]);
    const twice = await attempt({ op: 'keys', keys: ['Enter', 'Enter'], confirm: true });
    expect(twice.text).toMatch(/needs_confirmation.*send only the rest/);
    expect(site.reports()).toEqual(['paid', 'paid']);
  });

  it('pauses a goal at each such step, whatever was said beforehand', async () => {
    const steps = ['click Pay now', 'type Thanks into Note', 'submit', 'press Enter', 'tick Delete my data'];
    let reply = await goal({ url: CHECKOUT, steps, confirm: true });
    for (const done of [0, 1, 2, 3]) {
      expect([reply.status, site.reports().length]).toEqual(['needs_confirmation', done]);
      reply = await goal({ resume: reply.field('resume'), confirm: true });
    }
    expect([reply.status, ...site.reports()]).toEqual(['done', 'paid', 'paid', 'paid', 'toggled']);
  });

  it('does not carry over to what the button became during the pause', async () => {
    const url = `${CHECKOUT}<script>onSignal(() => { byId('pay').textContent = 'Pay 900 now'; })</script>`;
    const paused = await goal({ url, steps: ['type Thanks into Note', 'press Enter'] });
    await site.signal();
    const again = await goal({ resume: paused.field('resume'), confirm: true });
    expect([again.field('pending'), ...site.reports()]).toEqual(['press "Pay 900 now"']);
  });

  it('covers one step of a macro', async () => {
    await call('browser_macro', { action: 'record_start' });
    await open(CHECKOUT);
    await act(click('Pay now', { confirm: true }), click('Unsubscribe', { confirm: true }));
    await call('browser_macro', { action: 'record_stop', name: 'twice' });
    site.reset();
    expect((await call('browser_macro', { action: 'run', name: 'twice' })).field('pending')).toBe('press "Pay now"');
    const second = await call('browser_macro', { action: 'run', name: 'twice', confirm: true });
    expect([second.field('pending'), ...site.reports()]).toEqual(['press "Unsubscribe"', 'paid']);
  });
});

describe('consent from a person', () => {
  const { site, open, act, attempt, goal } = asked;
  const accept = () => ({ action: 'accept', content: { allow: true } });
  beforeEach(() => {
    questions = [];
    person = accept;
  });

  it('is asked for once for each action, naming it and the site', async () => {
    await open(CHECKOUT);
    await act(
      click('Save'),
      { op: 'type', target: 'Note', text: 'Hi', submit: true },
      { op: 'keys', keys: ['Enter', 'Enter'] },
    );
    expect((await goal({ steps: ['click Pay now'] })).status).toBe('done');
    expect(site.reports()).toEqual(['saved', 'paid', 'paid', 'paid', 'paid']);
    const message = `The browser is about to press "Pay now" on 127.0.0.1:${site.port}. Allow it?`;
    expect(questions.map((question) => question.message)).toEqual(Array(4).fill(message));
  });

  it('is not replaced by the caller’s word', async () => {
    await open(CHECKOUT);
    for (const answer of [
      { action: 'decline' },
      { action: 'cancel' },
      { action: 'accept' },
      { action: 'accept', content: {} },
      { action: 'accept', content: { allow: false } },
    ]) {
      person = () => answer;
      expect((await attempt(click('Pay now', { confirm: true }))).codes).toEqual(['blocked_by_policy']);
    }
    const refused = await goal({ steps: ['click Pay now'] });
    expect((await goal({ resume: refused.field('resume'), confirm: true })).status).toBe('failed: blocked_by_policy');
    expect(site.reports()).toEqual([]);
  });

  it.each([
    ['the label', `byId('pay').textContent = 'Pay 900 now'`, click('Pay now')],
    ['the focus', `document.querySelector('[title]').focus()`, { op: 'keys', keys: ['Tab', 'Tab', 'Tab', 'Enter'] }],
  ])('lapses if %s changes while they think', async (_, change, op) => {
    await open(`${CHECKOUT}<script>onSignal(() => { ${change}; })</script>`);
    person = () => site.signal().then(accept);
    expect([...(await attempt(op)).codes, ...site.reports()]).toEqual(['target_changed']);
  });

  it('ends a goal resumably if they do not answer in time', async () => {
    await open(CHECKOUT);
    person = () => new Promise(() => {});
    const late = await goal({ steps: ['click Pay now'], timeout_ms: 1500 });
    expect([late.status, ...site.reports()]).toEqual(['stopped: timeout']);
    person = accept;
    expect([(await goal({ resume: late.field('resume') })).status, ...site.reports()]).toEqual(['done', 'paid']);
  });

  it('cannot be had from a client with no elicitation', async () => {
    const product = await startProduct({ stateDir: caller.product.stateDir, env: { JEVMCP_CONFIRM: 'person' } });
    onTestFinished(product.close);
    await product.call('browser_open', { url: site.page(CHECKOUT) });
    const { text } = await product.call('browser_act', { ops: [click('Pay now', { confirm: true })] });
    expect(text).toMatch(/blocked_by_policy.*this client cannot ask/);
    expect(site.reports()).toEqual([]);
  });
});
