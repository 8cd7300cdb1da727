// A step that is an op in JSON is held to the same rules as a step in words.
import { expect, test } from 'vitest';
import { useMacros } from './support.js';

const { goal, site, sourceOf } = await useMacros();
const json = (...ops: object[]) => ops.map((op) => JSON.stringify(op));

test('it waits for consent, and the resume repeats nothing', async () => {
  const url = site.page(`<button onclick="report('added')">Add</button>
    <button onclick="report('deleted'); this.after('Gone')">Delete account</button>`);
  const steps = json({ op: 'click', target: 'Add' }, { target: 'Delete account', op: 'click' });
  const paused = await goal({ url, steps, expect: 'Gone' });
  expect(paused.field('status')).toBe('needs_confirmation');
  expect((await goal({ resume: paused.field('resume'), confirm: true })).field('status')).toBe('done');
  expect(site.reports()).toEqual(['added', 'deleted']);
});

test('a submit that the server refuses is not done', async () => {
  site.route('/refuse', (_, response) => response.writeHead(500).end());
  const url = site.page(
    `<form onsubmit="event.preventDefault(); fetch('/refuse', { method: 'POST' })"><label>Note <input></label></form>`,
  );
  const reply = await goal({ url, steps: json({ op: 'type', target: 'Note', text: 'Hi', submit: true }) });
  expect(reply.field('status')).not.toBe('done');
  expect(reply.text).toContain('500');
});

test('a password is in no reply before it is typed, and in no macro', async () => {
  const typing = (text: string) => json({ op: 'type', target: 'Password', text });
  const early = await goal({ url: site.page('<p>Closed'), steps: typing('wren-slate-9'), dry_run: true });
  expect(early.text).not.toContain('wren');
  const url = site.page('<label>Password <input type="password"></label>');
  const learned = await goal({ url, steps: typing('heron"quartz\\71'), expect: 'Password', macro: 'enter' });
  expect(learned.text + sourceOf('enter')).not.toContain('quartz');
});
