import { existsSync, readFileSync } from 'node:fs';
import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { done, pick, startJevDouble, unsure } from '../../scripts/lib/jev-double.mjs';
import { useMacros } from './support.js';

const jev = await startJevDouble();
const { open, act, goal, site, record, replay, install, pathOf, fileOf, sourceOf } = await useMacros({ env: jev.env });
beforeEach(() => jev.reset());
afterAll(() => jev.close());

const says = (label: string, message: string) =>
  `<button onclick="report(this.textContent); byId('said').textContent = '${message}'">${label}</button>`;
const editor = (...buttons: string[]) =>
  `<h1>Note</h1><label>Title <input onchange="report(this.value)"></label> ${buttons.join(' ')}<p id=said></p>`;
const shelf = (...items: string[]) =>
  `<table>${items.map((item) => `<tr><td>${item}<td><button onclick="report('${item}'); byId('said').textContent = 'Added'">Add</button>`).join('')}</table><p id=said></p>`;
const NOTE = { steps: ['type {{title}} into Title', 'click Save'], values: { title: 'Soup' }, expect: 'Stored' };

describe('a goal that names a macro', () => {
  it('learns a free goal from Jev once, and then replays it without asking', async () => {
    jev.script(pick('Save'));
    const task = { url: editor(says('Save', 'Stored')), goal: 'Keep this note', expect: 'Stored', macro: 'free' };
    expect((await goal(task)).field('macro')).toMatch(/^learned "free"/);
    jev.reset();
    const again = await goal({ macro: 'free' });
    expect([again.status, again.field('verified'), jev.requests.length]).toEqual(['done', 'PASS', 0]);
    expect(site.reports()).toEqual(['Save', 'Save']);
  });

  it('saves nothing unless verify passes', async () => {
    const url = editor(says('Save', 'Refused'));
    expect((await goal({ url, steps: ['click Save'], macro: 'unproved' })).field('macro')).toMatch(
      /not saved: give verify/,
    );
    expect((await goal({ url, steps: ['click Save'], macro: 'unproved', expect: 'Stored' })).status).toMatch(
      /^unconfirmed/,
    );
    expect(existsSync(pathOf('unproved'))).toBe(false);
  });

  it('heals a renamed button with one decision, and the run after it needs none', async () => {
    await goal({ ...NOTE, url: editor(says('Save', 'Stored')), macro: 'note' });
    const before = sourceOf('note');
    const renamed = { ...NOTE, url: editor(says('Throw away', 'Gone'), says('Keep it', 'Stored')), macro: 'note' };
    site.reset();
    jev.script(pick('Keep it'));
    const healed = await goal({ ...renamed, values: { title: 'Bread' } });
    expect([healed.status, jev.requests.length]).toEqual(['done', 1]);
    expect(healed.field('turbo')).toMatch(/^1 decision/);
    expect(readFileSync(`${pathOf('note')}.bak`, 'utf8')).toBe(before);
    expect(fileOf('note').steps).toMatchObject([JSON.parse(before).steps[0], { target: { name: 'Keep it' } }]);

    const after = sourceOf('note');
    expect((await goal({ ...renamed, values: { title: 'Tea' } })).field('turbo')).toMatch(/^0 decisions/);
    expect([jev.requests.length, sourceOf('note')]).toEqual([1, after]);
    expect(site.reports()).toEqual(['Bread', 'Keep it', 'Tea', 'Keep it']);
  });

  it('leaves the file alone when the healed run fails its check', async () => {
    await goal({ ...NOTE, url: editor(says('Save', 'Stored')), macro: 'kept' });
    const before = sourceOf('kept');
    jev.script(pick('Throw away'));
    const reply = await goal({ ...NOTE, url: editor(says('Throw away', 'Gone')), macro: 'kept' });
    expect(reply.status).toMatch(/^unconfirmed/);
    expect(sourceOf('kept')).toBe(before);
  });

  it('works out a last step that the site has added', async () => {
    const task = { ...NOTE, goal: 'Store a note', macro: 'longer' };
    await goal({ ...task, url: editor(says('Save', 'Stored')) });
    jev.script(pick('Publish'));
    expect(
      (await goal({ ...task, url: editor(says('Save', 'One more step'), says('Publish', 'Stored')) })).status,
    ).toBe('done');
    expect(fileOf('longer').steps.map((step: { target: { name: string } }) => step.target.name)).toEqual([
      'Title',
      'Save',
      'Publish',
    ]);
  });

  it('gets past a new overlay with no goal to go by, and goes on with its saved steps', async () => {
    const page = editor(says('Preview', 'Shown'), says('Save', 'Stored'));
    await goal({ url: page, steps: ['click Preview', 'click Save'], expect: 'Stored', macro: 'covered' });
    const offer = `<div role=dialog style="position: fixed; inset: 0; background: white">
      <button onclick="this.parentNode.remove()">No thanks</button></div>`;
    jev.script(pick('No thanks'), pick('Preview'), done());
    site.reset();
    expect((await goal({ url: page + offer, macro: 'covered' })).field('macro')).toMatch(/^healed/);
    expect(site.reports()).toEqual(['Preview', 'Save']);
    expect((await goal({ url: page, macro: 'covered' })).field('turbo')).toMatch(/^0 decisions/);
  });

  it('says when the call’s steps are not those that it replayed, and needs a check to skip by', async () => {
    const url = editor(says('Save', 'Stored'), says('Publish', 'Stored'));
    await goal({ url, steps: ['click Save'], expect: 'Stored', macro: 'other' });
    expect((await goal({ steps: ['click Publish'], macro: 'other' })).text).toMatch(/step 1 of this call .* not run/);
    install('unchecked', { steps: [{ op: 'click', target: 'Save' }] });
    expect((await goal({ macro: 'unchecked', skip_if_done: true })).text).toMatch(/nothing to tell by/);
  });

  it('starts over with relearn', async () => {
    const url = editor(says('Save', 'Stored'), says('Publish', 'Stored'));
    await goal({ url, steps: ['click Save'], expect: 'Stored', macro: 'again' });
    await goal({ steps: ['click Publish'], macro: 'again', relearn: true });
    await goal({ macro: 'again' });
    expect(site.reports()).toEqual(['Save', 'Publish', 'Publish']);
  });

  it('does not store a password that a step spells out, and still replays the same call', async () => {
    const url = `<label>Password <input type=password onchange="report(this.value)"></label>${says('Go', 'Welcome')}<p id=said>`;
    const task = { url, steps: ['type pear-canyon-3 into Password', 'click Go'], expect: 'Welcome', macro: 'spelt' };
    await goal(task);
    expect(sourceOf('spelt')).not.toContain('pear-canyon');
    expect((await goal(task)).field('macro')).toMatch(/^replayed/);
    expect(site.reports()).toEqual(['pear-canyon-3', 'Go', 'pear-canyon-3', 'Go']);
  });
});

describe('a replay', () => {
  it('stops at a near miss with the candidates, asks no model, and can be resumed', async () => {
    await record('apron', async () => [
      await open(shelf('Wool scarf', 'Linen apron')),
      await act({ op: 'click', target: 'Add', within: 'Linen apron' }),
    ]);
    const stopped = await replay('apron', shelf('Linen apron strings'));
    expect(stopped.status).toBe('needs_decision');
    expect(stopped.text).toMatch(/1\. .*Add.*Linen apron strings/);
    expect(stopped.field('macro')).toMatch(/stopped at step 1 of 1/);
    expect([site.reports(), jev.requests]).toEqual([[], []]);
    expect((await goal({ resume: stopped.field('resume')?.split(' ')[0], choice: 1 })).status).toBe('done');
    expect(site.reports()).toEqual(['Linen apron strings']);
  });

  it('offers what stands in a renamed button’s place, and heals by the caller’s choice', async () => {
    await goal({ ...NOTE, url: editor(says('Save', 'Stored')), macro: 'chosen' });
    site.reset();
    const url = editor(says('Throw away', 'Gone'), says('Keep it', 'Stored'));
    const stopped = await replay('chosen', url, { params: NOTE.values });
    expect(stopped.text).toMatch(/^ {2}2\. click .*Keep it/m);
    expect((await goal({ resume: stopped.field('resume'), choice: 2 })).field('macro')).toMatch(/^healed/);
    expect([site.reports(), jev.requests]).toEqual([['Soup', 'Keep it'], []]);
    expect(fileOf('chosen').steps[1].target).toMatchObject({ name: 'Keep it', near: ['Note'] });
  });

  it.each([
    ['the same steps again', { steps: ['click Preview', 'click Save', 'click Publish'], choice: 1 }],
    ['those steps, corrected', { steps: ['click Preview', 'click Keep it', 'click Publish'] }],
    ['the rest, as it was shown', { steps: ['click Keep it', 'click "Publish" under "Note"'] }],
  ])('repeats nothing when it is resumed with %s', async (macro, answer) => {
    const page = (label: string) => editor(says('Preview', 'Shown'), says(label, 'Kept'), says('Publish', 'Out'));
    const task = { macro, steps: ['click Preview', 'click Save', 'click Publish'], expect: 'Out' };
    await goal({ ...task, url: page('Save') });
    site.reset();
    jev.script(unsure('Keep it', 'Publish'));
    const stopped = await goal({ ...task, url: page('Keep it') });
    expect((await goal({ resume: stopped.field('resume'), ...answer })).field('macro')).toMatch(/^healed .*3 steps/);
    expect(site.reports()).toEqual(['Preview', 'Keep it', 'Publish']);
  });

  it('takes an option whose count has changed, and no near miss', async () => {
    const list = (...items: string[]) =>
      `<label>Item <select onchange="report(this.value)"><option>None${items.map((item) => `<option>${item}`).join('')}</select></label>`;
    await record('option', async () => [
      await open(list('Linen apron (3)')),
      await act({ op: 'select', target: 'Item', label: 'Linen apron' }),
    ]);
    expect((await replay('option', list('Linen apron (child size)'))).status).not.toBe('done');
    await replay('option', list('Linen apron strings (3)', 'Linen apron (5)'));
    expect(site.reports()).toEqual(['Linen apron (5)']);
  });

  it.each([
    ['does nothing', says('Save', 'Stored'), '<button>Save</button>', /nothing on the page changed/],
    ['says something else', says('Save', 'Stored'), says('Save', 'Not stored'), /does not show "Stored"/],
    [
      'leads elsewhere',
      '<a href="/macros/rates.html">Save</a>',
      '<a href="/macros/courier.html">Save</a>',
      /led to .*courier/,
    ],
    [
      'asks another question',
      `<button onclick="confirm('Save it?')">Save</button>`,
      `<button onclick="confirm('Erase all?')">Save</button>`,
      /dialog says "Erase all\?"/,
    ],
  ])('tells when a step %s', async (_, recorded, changed, cause) => {
    const session = `effect ${_}`;
    await record('effect', async () => [await open(editor(recorded)), await act({ op: 'click', target: 'Save' })]);
    const reply = await replay('effect', editor(changed), { session });
    expect(reply.status).toBe('failed: not_applied');
    expect(reply.text).toMatch(cause);
  });
});
