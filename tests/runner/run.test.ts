import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { Deadline } from '../../src/core/deadline.js';
import { Failure } from '../../src/core/failure.js';
import { parseStep } from '../../src/runner/grammar/parse.js';
import { Run } from '../../src/runner/run.js';
import { button, FakeDriver, field } from '../support/fake-driver.js';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));
afterEach(() => void vi.useRealTimers());

const shows = (text) => [{ type: 'text_contains', text }];
const inRow = (words, facts = {}) => ({ context: words, row: [words], inRow: true, ...facts });
const parse = (steps) => steps.flatMap((step) => parseStep(step));

/** A run of `steps` on the page. Its calls skip every wait on the fake clock. */
function runOf(driver, steps, { plan = {}, deps = {}, call = {} } = {}) {
  const callWith = ({ ms = 60_000, signal = undefined, ...rest }) => ({
    driver,
    deadline: new Deadline(ms, signal),
    maxSteps: 20,
    maxRounds: 12,
    dryRun: false,
    noFail: false,
    ...rest,
  });
  const settle = async (result) => (await Promise.all([result, vi.runAllTimersAsync()]))[0];
  const run = new Run(
    { goal: '', steps: parse(steps), values: {}, verify: [], ...plan },
    { watchers: [], confirm: 'caller', ...deps },
    callWith(call),
  );
  return {
    start: () => settle(run.start()),
    resume: async (answer = {}, next = {}) =>
      settle(run.resume({ ...answer, steps: answer.steps && parse(answer.steps) }, callWith(next))),
  };
}

/** A form whose Save button makes the page say "Saved". */
function form() {
  const page = new FakeDriver(field('Name'), button('Save', { onInput: () => page.blocks.push('Saved') }));
  return page;
}

describe('steps and proof', () => {
  test('opens the address, does the steps in order, and proves the result', async () => {
    const page = form();
    const plan = { url: 'http://127.0.0.1/form', verify: shows('Saved') };
    const result = await runOf(page, ['type Ada into Name', 'click Save'], { plan }).start();
    expect(page.sent).toEqual(['nav http://127.0.0.1/form', 'type Name = Ada', 'click Save']);
    expect(result).toMatchObject({ status: 'done', proof: 'verify', steps: 2, remaining: [], verdict: { pass: true } });
    expect(result.trace).toMatchObject([
      { op: 'type', subject: 'Name', by: 'local' },
      { op: 'click', subject: 'Save', by: 'local' },
    ]);
  });

  test('claims only that the steps were done when there are no checks', async () => {
    expect(await runOf(form(), ['click Save']).start()).toMatchObject({ status: 'done', proof: 'steps' });
  });

  test('is unconfirmed while the checks fail, and a resume only checks again', async () => {
    const page = form();
    const run = runOf(page, ['click Save'], { plan: { verify: shows('Published') } });
    expect(await run.start()).toMatchObject({ status: 'unconfirmed', verdict: { pass: false } });
    expect(await run.resume()).toMatchObject({ status: 'unconfirmed' });
    page.blocks.push('Published');
    expect(await run.resume()).toMatchObject({ status: 'done', proof: 'verify' });
    expect(page.sent).toEqual(['click Save']);
  });

  test('a dry run sends nothing until it is resumed', async () => {
    const page = form();
    const run = runOf(page, ['click Save'], { call: { dryRun: true } });
    expect(await run.start()).toMatchObject({ status: 'stopped', reason: 'dry_run', steps: 0 });
    expect(page.sent).toEqual([]);
    expect(await run.resume()).toMatchObject({ status: 'done', steps: 1 });
  });
});

describe('pause and resume', () => {
  const STEPS = ['click Add', 'click Next', 'click Finish'];

  async function pausedAtNext() {
    const page = new FakeDriver(button('Add'), button('Finish'));
    const run = runOf(page, STEPS);
    expect(await run.start()).toMatchObject({ status: 'failed', reason: 'no_match', remaining: STEPS.slice(1) });
    return { page, run };
  }

  test('goes on from the step that failed, and repeats no finished step', async () => {
    const { page, run } = await pausedAtNext();
    page.add(button('Next'));
    expect(await run.resume()).toMatchObject({ status: 'done', steps: 3, resumedAt: 2 });
    expect(page.sent).toEqual(STEPS);
  });

  test('drops the finished steps from a whole list that is sent again', async () => {
    const { page, run } = await pausedAtNext();
    page.add(button('Next'));
    const result = await run.resume({ steps: STEPS });
    expect(result).toMatchObject({ status: 'done', notes: [expect.stringContaining('first 1 step given had been')] });
    expect(page.sent).toEqual(STEPS);
  });

  test.each([
    ['a corrected whole list', ['click Add', 'click Finish']],
    ['only the steps to come', ['click Finish']],
  ])('replaces the remaining steps with %s', async (_, steps) => {
    const { page, run } = await pausedAtNext();
    expect(await run.resume({ steps })).toMatchObject({ status: 'done' });
    expect(page.sent).toEqual(['click Add', 'click Finish']);
  });

  test('refuses to resume a run that is done', async () => {
    const run = runOf(form(), ['click Save']);
    await run.start();
    await expect(run.resume()).rejects.toThrow('this run is not paused');
  });
});

describe('a choice', () => {
  async function pausedAtEdit() {
    const page = new FakeDriver(button('Edit', inRow('Apron')), button('Edit', inRow('Towel')));
    const run = runOf(page, ['click Edit']);
    const options = [{ element: { context: 'Apron' } }, { element: { context: 'Towel' } }];
    expect(await run.start()).toMatchObject({ status: 'needs_decision', options });
    return { page, run };
  }

  test('acts on the option that the caller chose', async () => {
    const { page, run } = await pausedAtEdit();
    expect(await run.resume({ choice: 2 })).toMatchObject({ status: 'done', trace: [{ by: 'caller' }] });
    expect(page.sent).toEqual(['click Edit @Towel']);
  });

  test.each([0, 3, 1.5])('refuses choice %s and stays paused', async (choice) => {
    const { page, run } = await pausedAtEdit();
    await expect(run.resume({ choice })).rejects.toThrow('is not among the 2 options');
    expect(await run.resume()).toMatchObject({ status: 'needs_decision' });
    expect(page.sent).toEqual([]);
  });

  test('follows the chosen row through a redraw that reorders the rows', async () => {
    const { page, run } = await pausedAtEdit();
    page.redraw([button('Edit', inRow('Towel')), button('Edit', inRow('Apron'))]);
    await run.resume({ choice: 2 });
    expect(page.sent).toEqual(['click Edit @Towel']);
  });

  test('asks again if the chosen row has gone, though only one match is left', async () => {
    const { page, run } = await pausedAtEdit();
    page.redraw([button('Edit', inRow('Apron'))]);
    expect(await run.resume({ choice: 2 })).toMatchObject({ status: 'needs_decision' });
    expect(page.sent).toEqual([]);
  });
});

describe('consent', () => {
  const risky = (name, facts = {}) => button(name, { isConsequential: true, ...facts });

  test('waits for confirm, which covers one action', async () => {
    const page = new FakeDriver(risky('Pay now'));
    const run = runOf(page, ['click Pay now', 'click Pay now']);
    expect(await run.start()).toMatchObject({ status: 'needs_confirmation', pending: 'press "Pay now"' });
    expect(await run.resume()).toMatchObject({ status: 'needs_confirmation' });
    expect(page.sent).toEqual([]);
    expect(await run.resume({ confirm: true })).toMatchObject({ status: 'needs_confirmation' });
    expect(page.sent).toEqual(['click Pay now']);
    expect(await run.resume({ confirm: true })).toMatchObject({ status: 'done', steps: 2 });
  });

  test('does not carry over to a control that replaced the one shown', async () => {
    const page = new FakeDriver(risky('Delete', inRow('Invoice 7')));
    const run = runOf(page, ['click Delete']);
    await run.start();
    page.redraw([risky('Delete', inRow('Invoice 8'))]);
    expect(await run.resume({ confirm: true })).toMatchObject({ pending: 'press "Delete" in "Invoice 8"' });
    expect(page.sent).toEqual([]);
  });

  test('consentTo covers the label that it names, and not a longer label', async () => {
    const page = new FakeDriver(risky('Delete'), risky('Delete account'));
    const run = runOf(page, ['click Delete', 'click Delete account'], { deps: { consentTo: ['delete'] } });
    expect(await run.start()).toMatchObject({ status: 'needs_confirmation', label: 'Delete account' });
    expect(page.sent).toEqual(['click Delete']);
  });

  test('consentTo counts for nothing where a person has to consent', async () => {
    const page = new FakeDriver(risky('Delete'));
    const run = runOf(page, ['click Delete'], { deps: { consentTo: ['Delete'], confirm: 'person' } });
    expect(await run.start()).toMatchObject({ status: 'failed', reason: 'blocked_by_policy' });
    expect(page.sent).toEqual([]);
    page.askPerson = async () => true;
    expect(await run.resume()).toMatchObject({ status: 'done', steps: 1 });
  });
});

describe('values', () => {
  test('asks for every missing value before it does anything', async () => {
    const page = form();
    const plan = { url: 'http://127.0.0.1/{{id}}', verify: shows('{{word}}') };
    const run = runOf(page, ['type {{name}} into Name', 'click Save'], { plan });
    expect(await run.start()).toMatchObject({ status: 'needs_value', names: ['id', 'name', 'word'] });
    expect(await run.resume({ values: { id: 'a/b' } })).toMatchObject({ names: ['name', 'word'] });
    expect(page.sent).toEqual([]);
    expect(await run.resume({ values: { name: '{{id}}', word: 'Saved' } })).toMatchObject({ proof: 'verify' });
    expect(page.sent).toEqual(['nav http://127.0.0.1/a%2Fb', 'type Name = {{id}}', 'click Save']);
  });
});

describe('no_fail', () => {
  const STEPS = ['click Dismiss', 'click Save'];

  test('goes past a failed step, and is done if the checks pass', async () => {
    const result = await runOf(form(), STEPS, { plan: { verify: shows('Saved') }, call: { noFail: true } }).start();
    expect(result).toMatchObject({ status: 'done', proof: 'verify', remaining: [] });
    expect(result.trace.map(({ outcome }) => outcome)).toEqual(['failed', 'ok']);
    expect(result.notes).toEqual(['1 step failed, and the checks pass all the same']);
  });

  test('is not done without checks, and a resume retries only the failed step', async () => {
    const page = form();
    const run = runOf(page, STEPS, { call: { noFail: true } });
    expect(await run.start()).toMatchObject({ status: 'failed', reason: 'no_match', remaining: ['click Dismiss'] });
    page.add(button('Dismiss'));
    expect(await run.resume()).toMatchObject({ status: 'done' });
    expect(page.sent).toEqual(['click Save', 'click Dismiss']);
  });
});

describe('skipIfDone', () => {
  test.each([
    { skipIfDone: true, text: 'Saved', proof: 'already', sent: [] },
    { skipIfDone: true, text: 'Draft', proof: 'verify', sent: ['click Save'] },
    { skipIfDone: false, text: 'Saved', proof: 'verify', sent: ['click Save'] },
  ])('$skipIfDone on a page that says $text gives the proof $proof', async ({ skipIfDone, text, proof, sent }) => {
    const page = form();
    page.blocks = [text];
    const result = await runOf(page, ['click Save'], { plan: { skipIfDone, verify: shows('Saved') } }).start();
    expect(result).toMatchObject({ status: 'done', proof, remaining: [] });
    expect(page.sent).toEqual(sent);
  });
});

describe('a stale element', () => {
  test('is found again, and leaves no failure in the trace', async () => {
    const page = form();
    page.beforeOp = vi.fn().mockImplementationOnce(() => page.redraw());
    const result = await runOf(page, ['click Save']).start();
    expect(result).toMatchObject({ status: 'done', trace: [{ outcome: 'ok', ref: 'e4' }] });
    expect(page.sent).toEqual(['click Save']);
  });

  test('includes a field that is hidden for a widget just before it is set', async () => {
    const page = new FakeDriver(field('Name'));
    vi.spyOn(page, 'run').mockImplementationOnce(async (op, { element }) => {
      page.redraw();
      const failure = { code: 'hidden', cause: 'the element is no longer shown', next: 'Observe again' } as const;
      return { op, element, ok: false, failure, ms: 0, fromUrl: page.url, url: page.url, notices: [] };
    });
    expect(await runOf(page, ['set Name to Ada']).start()).toMatchObject({ status: 'done' });
    expect(page.sent).toEqual(['type Name = Ada']);
  });

  test('fails the step after three retries', async () => {
    const page = form();
    page.beforeOp = vi.fn(() => page.redraw());
    expect(await runOf(page, ['click Save']).start()).toMatchObject({ status: 'failed', reason: 'detached' });
    expect(page.beforeOp).toHaveBeenCalledTimes(4);
    expect(page.sent).toEqual([]);
  });
});

describe('a time-out', () => {
  const neverSettles = (_, deadline) => deadline.race(new Promise(() => {}), 'waiting for the page');

  test('while waiting for a control stops the run, and a resume brings more time', async () => {
    const page = form();
    const run = runOf(page, ['click Save', 'click Next'], { call: { ms: 1_000 } });
    expect(await run.start()).toMatchObject({ status: 'stopped', reason: 'timeout', remaining: ['click Next'] });
    page.add(button('Next'));
    expect(await run.resume()).toMatchObject({ status: 'done' });
    expect(page.sent).toEqual(['click Save', 'click Next']);
  });

  test('after a click was sent does not send the click again', async () => {
    const page = new FakeDriver(button('Send', { onInput: neverSettles }), button('Close'));
    const run = runOf(page, ['click Send', 'click Close']);
    expect(await run.start()).toMatchObject({ status: 'stopped', reason: 'timeout', remaining: ['click Close'] });
    expect(await run.resume()).toMatchObject({ status: 'done' });
    expect(page.sent).toEqual(['click Send', 'click Close']);
  });

  test('is told apart from a cancelled call', async () => {
    const call = new AbortController();
    const page = new FakeDriver(button('Send', { onInput: () => call.abort() }), button('Close'));
    const result = await runOf(page, ['click Send', 'click Close'], { call: { signal: call.signal } }).start();
    expect(result).toMatchObject({ status: 'stopped', reason: 'cancelled', remaining: ['click Close'] });
  });
});

describe('a resume does not repeat a press', () => {
  const rejected = () => {
    throw new Failure('not_applied', 'the page undid it', 'Look');
  };
  const neverSettles = (_, deadline) => deadline.race(new Promise(() => {}), 'waiting for the page');
  const opening = { kind: 'op', text: 'go to /other', op: { op: 'nav', url: 'http://127.0.0.1/other' } };
  const presses = (page) => page.sent.filter((input) => input === 'click Send').length;

  test.each([
    ['alone', {}],
    ['with the same steps', { steps: ['click Send', 'click Close'] }],
    ['with an address', { opening }],
    ['with the same steps and an address', { steps: ['click Send', 'click Close'], opening }],
  ])('that failed after it was sent, when resumed %s', async (_, answer) => {
    const page = new FakeDriver(button('Send', { onInput: rejected }), button('Close'));
    const run = runOf(page, ['click Send', 'click Close']);
    await run.start();
    expect(await run.resume(answer)).toMatchObject({ status: 'failed', cause: expect.stringContaining('sent once') });
    expect(await run.resume()).toMatchObject({ status: 'failed' });
    expect(await run.resume({ steps: ['click Close'] })).toMatchObject({ status: 'done' });
    expect([presses(page), page.sent.at(-1)]).toEqual([1, 'click Close']);
  });

  test('that no_fail passed over', async () => {
    const page = new FakeDriver(button('Send', { onInput: rejected }), button('Close'));
    const run = runOf(page, ['click Send', 'click Close'], { call: { noFail: true } });
    await run.start();
    expect(await run.resume()).toMatchObject({ status: 'failed' });
    expect(page.sent).toEqual(['click Send', 'click Close']);
  });

  test('that led to the wrong page', async () => {
    const page = new FakeDriver(button('Send', { role: 'link' }));
    const run = runOf(page, ['go to the Send page']);
    expect(await run.start()).toMatchObject({ status: 'failed', reason: 'wrong_page' });
    expect(await run.resume()).toMatchObject({ status: 'failed', reason: 'wrong_page' });
    expect(presses(page)).toBe(1);
  });

  test('that ran out of time, when resumed with an address', async () => {
    const page = new FakeDriver(button('Send', { onInput: neverSettles }), button('Close'));
    const run = runOf(page, ['click Send', 'click Close']);
    await run.start();
    expect(await run.resume({ opening })).toMatchObject({ status: 'done' });
    expect(page.sent).toEqual(['click Send', 'nav http://127.0.0.1/other', 'click Close']);
  });

  test('but two steps that ask for the same press both run', async () => {
    const page = new FakeDriver(button('Send'));
    const run = runOf(page, ['click Send', 'click Later', 'click Send']);
    await run.start();
    page.add(button('Later'));
    expect(await run.resume()).toMatchObject({ status: 'done' });
    expect(presses(page)).toBe(2);
  });
});

describe('loops', () => {
  const REMOVE_ALL = ['keep clicking Remove until none are left'];

  function basket(items, facts = {}) {
    const onInput = (self) => page.remove(self);
    const page = new FakeDriver(...items.map((item) => button('Remove', inRow(item, { onInput, ...facts }))));
    return page;
  }

  test('stops at max_rounds, and each resume brings a new budget', async () => {
    const items = ['Apron', 'Towel', 'Mug', 'Jug', 'Pan'];
    const page = basket(items);
    const run = runOf(page, REMOVE_ALL, { call: { maxRounds: 2 } });
    expect(await run.start()).toMatchObject({ status: 'stopped', reason: 'hit max_rounds', steps: 2 });
    expect(await run.resume({}, { maxRounds: 2 })).toMatchObject({ reason: 'hit max_rounds', steps: 4 });
    expect(await run.resume({}, { maxRounds: 1 })).toMatchObject({ status: 'done', steps: 5 });
    expect(page.sent).toEqual(items.map((item) => `click Remove @${item}`));
  });

  test('stops after two rounds that change nothing', async () => {
    const result = await runOf(basket(['Apron'], { onInput: undefined }), REMOVE_ALL).start();
    expect(result).toMatchObject({ status: 'stopped', reason: 'no progress', steps: 2 });
  });

  test('ends when the page shows its words', async () => {
    const page = new FakeDriver(button('Next', { onInput: () => page.blocks.push(`Page ${page.sent.length + 1}`) }));
    const result = await runOf(page, ['repeat click Next until the page shows "Page 4"']).start();
    expect(result).toMatchObject({ status: 'done', steps: 3 });
  });

  test('fails if its control is gone and its words never came', async () => {
    const result = await runOf(basket(['Apron']), ['repeat click Remove until the page shows "All gone"']).start();
    expect(result).toMatchObject({ status: 'failed', reason: 'no_control', steps: 1 });
  });

  test('asks for consent once for all rounds', async () => {
    const run = runOf(basket(['Apron', 'Towel'], { isConsequential: true }), REMOVE_ALL);
    expect(await run.start()).toMatchObject({ pending: expect.stringContaining('in every round'), steps: 0 });
    expect(await run.resume({ confirm: true })).toMatchObject({ status: 'done', steps: 2 });
  });
});
