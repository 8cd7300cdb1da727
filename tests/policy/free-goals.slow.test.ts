import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import {
  done,
  fault,
  neverOffered,
  nouls,
  pick,
  startJevDouble,
  stuck,
  unsure,
} from '../../scripts/lib/jev-double.mjs';
import { useProduct } from '../support/harness.js';

const jev = await startJevDouble();
const { goal, site } = await useProduct({ env: jev.env });
beforeEach(() => jev.reset());
afterAll(() => jev.close());

const resume = (reply, input = {}) => goal({ resume: reply.field('resume'), ...input });
const button = (name, script = '') => `<button onclick="report('${name}'); ${script}">${name}</button>`;
const COUNTER = `<p id="n">0</p>${button('More', 'n.textContent++')}`;

describe('proof', () => {
  test('a goal ends as soon as its check passes', async () => {
    jev.script(pick('Nonstop only'), pick('Search', { op: 'CLICK' }));
    const reply = await goal({ url: '/flights.html', goal: 'Find a nonstop flight', expect: '1 adult · nonstop' });
    expect([reply.status, reply.field('turbo')]).toEqual([
      'done',
      expect.stringMatching(/^2 decisions · [\d,]+ tokens/),
    ]);
    expect(reply.text).toMatch(/CLICK e\d+ Search → ok \(jev 0\.97, \d+ms \/ \d+ms browser\)/);
  });

  test('without checks, done rests on Jev and says so', async () => {
    jev.script(pick('More'), done());
    const reply = await goal({ url: COUNTER, goal: 'Raise the count' });
    expect([reply.status, reply.field('verified')]).toEqual(['done', expect.stringContaining('Jev')]);
  });

  test('a false done is unconfirmed, and a resume works on', async () => {
    jev.script(done(), pick('Search', { op: 'CLICK' }));
    const reply = await goal({ url: '/flights.html', goal: 'Find a flight', expect: 'Results for' });
    expect(reply.status).toMatch(/^unconfirmed/);
    expect((await resume(reply)).status).toBe('done');
  });

  test('a check that passes outranks a model that gives up', async () => {
    jev.always(stuck(0.97, 'unavailable'));
    expect(
      (await goal({ url: '<p>Checked in</p><a href="#">Home</a>', goal: 'Check in for today', expect: 'Checked in' }))
        .status,
    ).toBe('done');
  });

  test('no_errors alone does not outrank a model that gives up', async () => {
    jev.always(stuck(0.97, 'unavailable'));
    const url = '<p>Closed</p><a href="#">Home</a>';
    expect((await goal({ url, goal: 'Check in for today', verify: [{ type: 'no_errors' }] })).status).toMatch(
      /^failed/,
    );
  });

  test('a pick that was never offered does nothing', async () => {
    jev.always(neverOffered());
    expect([(await goal({ url: COUNTER, goal: 'Raise the count' })).status, site.reports()]).toEqual([
      'turbo_unavailable: bad_response',
      [],
    ]);
  });

  test('a provider’s failure keeps the trace, and resumes', async () => {
    jev.script(pick('More'), fault(401, { error: { message: 'Key revoked' } }), pick('More'));
    const reply = await goal({ url: COUNTER, goal: 'Raise the count', verify: [{ type: 'text_contains', text: '2' }] });
    expect([reply.status, reply.field('steps'), reply.field('why')]).toEqual([
      'turbo_unavailable: auth',
      '1',
      expect.stringMatching(/401.*Key revoked/),
    ]);
    expect((await resume(reply)).status).toBe('done');
  });
});

describe('steps that a label cannot settle', () => {
  test('Jev is asked only about the unclear one', async () => {
    jev.script(pick('Option 2'));
    const reply = await goal({
      url: '/flights.html',
      goal: 'Take the second option',
      steps: ['click Search', 'click Select'],
      expect: 'You chose option 2',
    });
    expect([reply.status, jev.requests.length]).toEqual(['done', 1]);
  });

  test('what a step inspects is for the caller, and never reaches Jev', async () => {
    jev.script(done());
    const url = `<button onclick="console.error('ledger-7 is corrupt'); fetch('/ledger-8')">Save</button>`;
    const reply = await goal({
      url,
      steps: ['click Save', 'inspect the console', 'inspect the network', 'make sure that all is well'],
    });
    expect(reply.text).toMatch(
      /INSPECT console[\s\S]*> .*ledger-7 is corrupt[\s\S]*INSPECT network[\s\S]*> .*404.*ledger-8/,
    );
    expect(jev.requests.map(({ raw }) => raw)).toEqual([expect.not.stringContaining('ledger-')]);
  });

  test('a sub-goal runs between steps', async () => {
    jev.script(pick('Nonstop only'), done());
    const reply = await goal({
      url: '/flights.html',
      steps: ['set Passengers to 2 adults', 'avoid layovers', 'click Search'],
      expect: '2 adults · nonstop',
    });
    expect(reply.status).toBe('done');
  });

  test('Jev judges a condition that is not on the page, and picks a loop’s control once', async () => {
    jev.script(nouls(0.02), pick('More'), nouls(0.02), nouls(0.97));
    expect((await goal({ url: COUNTER, steps: ['repeat click Increase until there are a couple'] })).status).toBe(
      'done',
    );
    expect(site.reports()).toHaveLength(2);
  });

  test('a step that Jev finds done says so, and the run goes on', async () => {
    jev.script(done());
    const reply = await goal({ url: `<p>You follow Ada</p>${button('Next')}`, steps: ['click Follow', 'click Next'] });
    expect([reply.status, reply.text.includes('already_done'), site.reports()]).toEqual(['done', true, ['Next']]);
  });
});

describe('pauses', () => {
  test('a close call is the caller’s', async () => {
    jev.script(unsure('Early', 'Late'), done());
    const paused = await goal({ url: button('Early') + button('Late'), goal: 'Take a train' });
    expect([paused.status, site.reports()]).toEqual(['needs_decision', []]);
    expect([(await resume(paused, { choice: 2 })).status, site.reports()]).toEqual(['done', ['Late']]);
  });

  test('a text that nothing gives is asked for, and stays from the provider', async () => {
    jev.script(pick('Nickname', { op: 'TYPE' }));
    jev.always(done());
    const paused = await goal({ url: '<label>Nickname <input oninput="report(this.value)"></label>', goal: 'Name me' });
    expect([paused.status, paused.field('next')]).toEqual(['needs_value', expect.stringContaining('Nickname')]);
    expect([(await resume(paused, { values: { Nickname: 'Quillon' } })).status, site.reports().at(-1)]).toEqual([
      'done',
      'Quillon',
    ]);
    expect(jev.requests.map(({ raw }) => raw).join()).not.toContain('Quillon');
  });

  test('Jev cannot accept a consequential dialog by itself', async () => {
    jev.script(
      pick('Tidy up'),
      ({ questions }) => ({ operation: Object.keys(questions.operation.criteria).find((name) => /ACCEPT/.test(name)) }),
      done(),
    );
    const paused = await goal({
      url: `<button onclick="report(confirm('Delete all your notes?'))">Tidy up</button>`,
      goal: 'Make it neat',
    });
    expect([paused.status, site.reports()]).toEqual(['needs_confirmation', []]);
    expect([(await resume(paused, { confirm: true })).status, site.reports()]).toEqual(['done', ['true']]);
  });

  test('a password that nothing gives is for a person', async () => {
    jev.script(pick('Password', { op: 'TYPE' }));
    jev.always(stuck());
    expect((await goal({ url: '/shop/sign-in.html', goal: 'Show my orders' })).status).toBe('blocked: sign_in');
  });
});

describe('stops', () => {
  test('hit max_steps resumes with a new budget', async () => {
    jev.always(pick('More'));
    const stopped = await goal({ url: COUNTER, goal: 'Raise the count', expect: '3', max_steps: 2 });
    expect([stopped.status, site.reports().length]).toEqual(['stopped: hit max_steps', 2]);
    expect([(await resume(stopped)).status, site.reports().length]).toEqual(['done', 3]);
  });

  test('a control that does nothing is withdrawn, and three such end the run', async () => {
    const first = ({ questions }) => ({
      operation: 'CLICK',
      click_target: Object.keys(questions.click_target.criteria)[0],
    });
    jev.always(first);
    const stopped = await goal({
      url: ['One', 'Two', 'Three', 'Four', 'Five'].map((name) => button(name)).join(''),
      goal: 'Get on',
    });
    expect([stopped.status, site.reports()]).toEqual(['stopped: no progress', ['One', 'Two', 'Three']]);
  });

  test('a toggle that leads back and forth is withdrawn', async () => {
    jev.always((body) =>
      JSON.stringify(body.questions).includes('Dark') ? pick('Dark')(body) : stuck(0.97, 'other_route')(body),
    );
    await goal({
      url: `<label><input type="checkbox" onclick="report('flip')"> Dark</label><a href="#">Home</a>`,
      goal: 'Get on',
    });
    expect(site.reports()).toHaveLength(4);
  });

  test.each(['unavailable', 'other_route'])('failed: %s', async (obstacle) => {
    jev.always(stuck(0.97, obstacle));
    expect((await goal({ url: '<p>Sold out</p><a href="#">Home</a>', goal: 'Get the apron' })).status).toBe(
      `failed: ${obstacle}`,
    );
  });

  test('a page that was still to change is looked at again', async () => {
    jev.always((body) => (JSON.stringify(body.questions).includes('Start') ? pick('Start') : stuck())(body));
    const url = `<h1>Quiz</h1><a href="#">Home</a><script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', \`${button('Start', "this.after('Begun')")}\`), 1200)</script>`;
    expect((await goal({ url, goal: 'Begin the quiz', expect: 'Begun' })).status).toBe('done');
  });

  test('Jev’s word alone makes no wall of an article', async () => {
    jev.always(stuck(0.97, 'captcha'));
    const url = `<h1>On captchas</h1><p>${'A captcha asks people to prove that they are human. '.repeat(20)}</p><a href="#">Home</a>`;
    expect((await goal({ url, goal: 'Show my orders' })).status).toMatch(/^failed/);
  });
});
