import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, act, open, call, site, urlOf } = await useProduct();

const resume = (reply, input = {}) => goal({ resume: reply.field('resume'), ...input });
const button = (name, script = '') => `<button onclick="report('${name}'); ${script}">${name}</button>`;
const row = (name) => `<li><span>${name}</span> <button onclick="report('${name}')">Select</button></li>`;

describe('pauses', () => {
  test('needs_decision lists equal options in page order, and the resume repeats nothing', async () => {
    const url = `${button('Start')}<ul>${row('Early')}${row('Late')}</ul>${button('Finish')}`;
    const paused = await goal({ url, steps: ['click Start', 'click Select', 'click Finish'] });
    expect([paused.status, paused.isError]).toEqual(['needs_decision', false]);
    expect(paused.text).toMatch(/1\. .*Select @Early\n {2}2\. .*Select @Late/);
    expect(paused.text).toMatch(/remaining:\n {2}- click Select\n {2}- click Finish/);
    expect(paused.field('tab')).toMatch(/^#[0-9A-F]{8}/);

    expect((await resume(paused, { choice: 3 })).text).toMatch(/invalid_request.*from 1 to 2/);
    const done = await resume(paused, { choice: 2 });
    expect([done.status, done.field('steps')]).toEqual(['done', '3']);
    expect(site.reports()).toEqual(['Start', 'Late', 'Finish']);
    expect((await resume(paused, { choice: 2 })).text).toContain('already been resumed');
  });

  test('a choice outlives a redraw, but not the loss of its row', async () => {
    const url = `<ul id="list">${row('Early')}${row('Late')}</ul>
      <button onclick="list.innerHTML += ''">Redraw</button><button onclick="list.lastChild.remove()">Drop</button>`;
    const first = await goal({ url, steps: ['click Select'] });
    await act({ op: 'click', target: 'Redraw' });
    expect((await resume(first, { choice: 2 })).status).toBe('done');

    const second = await goal({ steps: ['click Select'] });
    await act({ op: 'click', target: 'Drop' });
    const again = await resume(second, { choice: 2 });
    expect([again.status, again.field('why')]).toEqual(['needs_decision', expect.stringContaining('has changed')]);
    expect(site.reports()).toEqual(['Late']);
  });

  test('an unclear option is the caller’s to choose', async () => {
    const paused = await goal({
      url: '/flights.html',
      steps: ['set Where from to London', 'click Search'],
      expect: 'from London Heathrow',
    });
    expect(paused.status).toBe('needs_decision');
    expect((await resume(paused, { choice: 2 })).status).toBe('done');
  });

  test('needs_value comes before the first step', async () => {
    const paused = await goal({
      url: '/flights.html',
      steps: ['tick Nonstop only', 'set Passengers to {{party}}', 'click Search'],
      expect: '2 adults',
    });
    expect([paused.status, paused.field('steps')]).toEqual(['needs_value', '0']);
    expect((await resume(paused, { values: { party: '2 adults' } })).status).toBe('done');
  });

  test('consent covers the one pending action, and an old id settles nothing', async () => {
    const first = await goal({
      url: button('Pay now') + button('Delete account'),
      steps: ['click Pay now', 'click Delete account'],
      confirm: true,
    });
    const unanswered = await resume(first);
    expect([first.status, unanswered.status, site.reports()]).toEqual(['needs_confirmation', 'needs_confirmation', []]);
    const second = await resume(unanswered, { confirm: true });
    expect((await resume(unanswered, { confirm: true })).text).toContain(second.field('resume'));
    expect([second.status, site.reports()]).toEqual(['needs_confirmation', ['Pay now']]);
    expect((await resume(second, { confirm: true })).status).toBe('done');
  });

  test('a run resumes in its own tab', async () => {
    const session = 'own-tab';
    const paused = await goal({ url: button('Pay now'), steps: ['click Pay now'], session });
    await call('browser_tabs', {
      action: 'new',
      url: urlOf(`<button onclick="report('other')">Pay now</button>`),
      session,
    });
    expect((await resume(paused, { confirm: true })).status).toBe('done');
    expect(site.reports()).toEqual(['Pay now']);
    await call('browser_close', { session });
  });
});

describe('failures', () => {
  test('new steps replace those that remain, also when the whole list is sent again', async () => {
    const failed = await goal({ url: button('Start') + button('Finish'), steps: ['click Start', 'click Zebra'] });
    expect([failed.status, failed.isError]).toEqual(['failed: no_match', true]);
    expect(failed.names).toContain('Finish');
    expect((await resume(failed, { steps: ['click Start', 'click Finish'] })).status).toBe('done');
    expect(site.reports()).toEqual(['Start', 'Finish']);
  });

  test('an op’s code ends the run, and the step is tried again on resume', async () => {
    const url = `<button id="go" disabled onclick="report('go')">Go</button><button onclick="go.disabled = false">Unlock</button>`;
    const failed = await goal({ url, steps: ['click Go'] });
    expect(failed.status).toBe('failed: disabled');
    await act({ op: 'click', target: 'Unlock' });
    expect((await resume(failed)).status).toBe('done');
    expect(site.reports()).toEqual(['go']);
  });

  test('unconfirmed keeps the failed check, and resumes with further steps', async () => {
    const reply = await goal({ url: '/flights.html', steps: ['tick Nonstop only'], expect: 'Results for' });
    expect([reply.status, reply.field('verified')]).toEqual([expect.stringMatching(/^unconfirmed: /), 'FAIL']);
    expect((await resume(reply, { steps: ['click Search'] })).status).toBe('done');
  });

  test('a free sentence with no key shows the page and how to say it as steps', async () => {
    const reply = await goal({ url: '/flights.html', goal: 'Find a nonstop flight', expect: 'Results' });
    expect(reply.status).toBe('needs_decision');
    expect(reply.names).toContain('Nonstop only');
    expect(reply.field('next')).toContain('click <label>');
    expect((await resume(reply, { steps: ['tick Nonstop only', 'click Search'] })).status).toBe('done');
  });

  test('a run that goes wrong names its errors and failed requests, but not what an earlier step only logged', async () => {
    const url = `<button onclick="console.error('old news')">Start</button>
      <button onclick="fetch('/missing').then(() => { throw new Error('no total') })">Save</button><button disabled>Next</button>`;
    const reply = await goal({ url, steps: ['click Start', 'click Save', 'click Next'] });
    expect(reply.text).toMatch(/^problems: uncaught error .*no total.*; failed request 404 GET .*\/missing$/m);
    expect(reply.text).not.toContain('old news');
  });

  test('no_fail runs every step, and still ends failed', async () => {
    const reply = await goal({
      url: `<button disabled>Go</button>${button('Finish')}`,
      steps: ['click Go', 'click Finish'],
      no_fail: true,
    });
    expect([reply.status, site.reports()]).toEqual(['failed: disabled', ['Finish']]);
    expect(reply.text).toMatch(/remaining:\n {2}- click Go\n(?! {2}-)/);
  });
});

describe('budgets', () => {
  const COUNTER = `<p id="n">0</p>${button('More', 'n.textContent++')}`;

  test('hit max_rounds resumes with new rounds, which use up no steps', async () => {
    const stopped = await goal({ url: COUNTER, steps: ['repeat click More until "5"'], max_rounds: 3, max_steps: 1 });
    expect([stopped.status, site.reports().length]).toEqual(['stopped: hit max_rounds', 3]);
    expect([(await resume(stopped)).status, site.reports().length]).toEqual(['done', 5]);
  });

  test('two rounds that change nothing stop a loop', async () => {
    const stopped = await goal({ url: button('More'), steps: ['keep clicking More'] });
    expect([stopped.status, site.reports().length]).toEqual(['stopped: no progress', 2]);
    expect((await resume(stopped, { steps: ['click More'] })).status).toBe('done');
  });

  test('a run with no page asks for an address', async () => {
    const failed = await goal({ steps: ['click Start'], session: 'no page' });
    expect([failed.status, failed.field('next')]).toEqual(['failed: no_tab', expect.stringContaining('url')]);
    expect([(await resume(failed, { url: button('Start') })).status, site.reports()]).toEqual(['done', ['Start']]);
    await call('browser_close', { session: 'no page' });
  });

  test('a timeout is resumable', async () => {
    await open(`${button('Start')}<script>onSignal(() => document.body.append('Ready'))</script>`);
    const stopped = await goal({ steps: ['click Start', 'wait for Ready'], timeout_ms: 2000 });
    expect(stopped.status).toBe('stopped: timeout');
    await site.signal();
    expect([(await resume(stopped, { timeout_ms: 20_000 })).status, site.reports()]).toEqual(['done', ['Start']]);
  });

  test('a press that the deadline cut short is not made again', async () => {
    await open(
      `<form action="/slow" onsubmit="report('sent')"><input type="hidden" name="ms" value="3000"><button>Send</button></form>`,
    );
    const stopped = await goal({ steps: ['click Send', 'wait for the page to load'], timeout_ms: 1500 });
    expect(stopped.status).toBe('stopped: timeout');
    // Under load the time may run out before the press.
    expect(stopped.text.includes('  - click Send')).toBe(!site.reports().length);
    expect([(await resume(stopped, { timeout_ms: 20_000 })).status, site.reports()]).toEqual(['done', ['sent']]);
  });

  test('progress is sent, and cancelling stops the steps', async () => {
    const abort = new AbortController();
    const messages = [];
    const onProgress = ({ message }) => messages.push(message) && /Start/.test(message) && abort.abort();
    const input = {
      url: urlOf(button('Start') + button('Finish')),
      steps: ['click Start', 'wait 3 seconds', 'click Finish'],
    };
    await call('browser_goal', input, { onProgress, signal: abort.signal }).catch(() => {});
    // Calls in one session queue, so this one answers only once the goal has let go.
    await act({ op: 'wait', ms: 1 });
    expect(messages.join()).toContain('Start');
    expect(site.reports()).not.toContain('Finish');
  });

  test('a dry run decides the first action, and a resume does it', async () => {
    const dry = await goal({
      url: button('Start') + button('Finish'),
      steps: ['click Start', 'click Finish'],
      dry_run: true,
    });
    expect([dry.status, dry.isError, site.reports()]).toEqual(['stopped: dry_run', false, []]);
    expect(dry.text).toMatch(/CLICK e\d+ Start → dry_run/);
    expect([(await resume(dry)).status, site.reports()]).toEqual(['done', ['Start', 'Finish']]);
  });

  test('explicit steps run though the check holds, unless skip_if_done', async () => {
    const input = { url: `<p>Checked in</p>${button('Again')}`, steps: ['click Again'], expect: 'Checked in' };
    expect([(await goal({ ...input, skip_if_done: true })).status, site.reports()]).toEqual(['done', []]);
    expect([(await goal(input)).status, site.reports()]).toEqual(['done', ['Again']]);
  });

  test('a long run’s reply stays within its budget', async () => {
    const url = `${COUNTER}${`<p>${'word '.repeat(80)}</p><a href="#">Link</a>`.repeat(100)}`;
    const reply = await goal({
      url,
      goal: 'x'.repeat(5000),
      steps: ['read the page', ...Array(100).fill('scroll to the top'), 'click Link', ...Array(90).fill('click More')],
    });
    expect(reply.bytes).toBeLessThanOrEqual(8000);
    expect([reply.status, reply.field('resume')]).toEqual(['needs_decision', expect.any(String)]);
  });
});

describe('walls', () => {
  const NEXT = `onSignal(() => { document.title = 'Account'; document.body.innerHTML = \`${button('Orders')}\` })`;

  test.each([
    [
      'sign_in',
      '<h1>Sign in</h1><label>Email <input></label><label>Password <input type="password"></label><button>Sign in</button>',
      200,
    ],
    [
      'captcha',
      `<h1>One more step</h1><label><input type="checkbox" onclick="report('solved')"> I'm not a robot</label>`,
      200,
    ],
    ['bot_wall', '<title>Access denied</title><p>We have detected unusual traffic from your network.</p>', 403],
  ])('blocked: %s waits for a person, then goes on', async (wall, html, status) => {
    const blocked = await goal({
      url: site.page(`${html}<script>${NEXT}</script>`, { status }),
      steps: ['click Orders'],
    });
    expect([blocked.status, blocked.isError]).toEqual([`blocked: ${wall}`, false]);
    await site.signal();
    expect([(await resume(blocked)).status, site.reports()]).toEqual(['done', ['Orders']]);
  });

  test('blocked: credentials resumes with the right ones', async () => {
    const steps = ['fill the form', 'submit'];
    const blocked = await goal({
      url: '/shop/sign-in.html',
      steps,
      values: { email: 'ada@example.com', password: 'not-the-one' },
    });
    expect(blocked.status).toBe('blocked: credentials');
    expect(
      (await resume(blocked, { steps, values: { password: 'plum-orchard-42' }, expect: 'Welcome back' })).status,
    ).toBe('done');
  });

  test('a captcha is not answered, even when a step says so', async () => {
    const url = `<label><input type="checkbox" onclick="report('solved')"> I'm not a robot</label>`;
    expect([(await goal({ url, steps: ["tick I'm not a robot"] })).status, site.reports()]).toEqual([
      'blocked: captcha',
      [],
    ]);
  });

  test('an article about walls is no wall', async () => {
    const url = `<title>How captchas work</title><h1>How captchas work</h1>
      <p>Sites ask you to verify you are human when they see unusual traffic, or to sign in with a password.</p><a href="#">CAPTCHA</a>`;
    expect((await goal({ url, steps: ['click Orders'] })).status).toBe('failed: no_match');
  });
});

describe('bad input', () => {
  test.each(
    [
      [{}, /nothing to do/],
      [{ steps: Array(201).fill('go back') }, /limit is 200/],
      [{ goal: 'x'.repeat(20_001) }, /goal.*20,?000/],
      [{ groups: Array(17).fill({ goal: 'x' }) }, /limit is 16/],
      [{ steps: ['go back'], max_rounds: 51 }, /max_rounds/],
      [{ steps: ['go back'], verify: [{ type: 'text_contain', text: 'a' }] }, /no check "text_contain"/],
      [{ steps: ['go back'], skip_if_done: true }, /verify or expect/],
      [{ steps: ['go back'], expected: 'a' }, /expected/],
      [{ resume: 'r0' }, /no run is paused/],
      [
        {
          groups: [
            { id: 'a', goal: 'x' },
            { id: 'a', goal: 'y' },
          ],
        },
        /two groups/,
      ],
    ].map(([input, message]) => ({ input, message })),
  )('is refused with $message', async ({ input, message }) => {
    const reply = await goal(input);
    expect([reply.isError, reply.text]).toEqual([true, expect.stringMatching(message)]);
    expect(reply.text).toContain('invalid_request');
  });

  test('arguments as JSON text, and empty ones, are taken', async () => {
    const reply = await goal({
      url: '/flights.html',
      steps: '["set Passengers to {{n}}", ""]',
      values: '{"n": "2 adults"}',
      goal: '',
      expect: null,
      resume: '',
      groups: [],
    });
    expect(reply.status).toBe('done');
  });
});
