import { expect, it, onTestFinished } from 'vitest';
import { noteSteps, startTiddlyWiki } from '../../scripts/lib/tiddlywiki.mjs';
import { runTrials } from '../../scripts/macro-changes/trial.mjs';
import { useMacros } from './support.js';

const { goal, replay } = await useMacros();

it('replays a note on TiddlyWiki with other values', { timeout: 180_000 }, async () => {
  const wiki = await startTiddlyWiki();
  onTestFinished(() => wiki.close());
  const steps = noteSteps({ title: '{{title}}', tag: '{{tag}}', body: '{{body}}' });
  const values = { title: 'Trip to Lisbon', tag: 'travel', body: 'Book the night train.' };
  const learned = await goal({ url: wiki.url, steps, values, expect: '{{body}}', macro: 'note' });
  expect(learned.field('macro')).toMatch(/^learned/);
  await wiki.savedNote(values.title);

  const params = { title: 'Soupe à l’oignon', tag: 'recipes', body: 'Slice them thinly, then wait.' };
  expect((await replay('note', undefined, { params })).field('verified')).toBe('PASS');
  expect(await wiki.savedNote(params.title)).toMatchObject({ tags: params.tag, text: params.body });
  expect(await wiki.note(values.title)).toMatchObject({ tags: values.tag, text: values.body });
});

it('acts on no wrong element of 60 changed pages, and passes the harmless ones', { timeout: 600_000 }, async () => {
  const { wrong, passed, harmless, stopped, harmful } = await runTrials({ count: 60 });
  expect([wrong, stopped]).toEqual([0, harmful]);
  expect(passed).toBeGreaterThanOrEqual(harmless * 0.95);
});
