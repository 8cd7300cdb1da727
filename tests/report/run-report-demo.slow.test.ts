import { expect, it, onTestFinished } from 'vitest';
import { DEMO_NOTE, noteSteps, startTiddlyWiki } from '../../scripts/lib/tiddlywiki.mjs';
import { useProduct } from '../support/harness.js';
import { READS_REPORTS, readReport } from '../support/run-report.js';

const { goal, call } = await useProduct({ env: READS_REPORTS });

it('reports the TiddlyWiki demo', { timeout: 180_000 }, async () => {
  const wiki = await startTiddlyWiki();
  onTestFinished(wiki.close);
  const task = { url: wiki.url, steps: noteSteps(DEMO_NOTE), expect: DEMO_NOTE.body };
  const reply = await goal({ ...task, debug: true, timeout_ms: 120_000 });
  expect(await wiki.savedNote(DEMO_NOTE.title)).toMatchObject({ text: DEMO_NOTE.body, tags: DEMO_NOTE.tag });

  const { summary, steps, loaded, overflows } = await readReport(call, reply.field('report'), { viewport: '360x640' });
  expect(summary).toMatch(/STATUS done .*BILL no model used.*PROOF PASS .*night train/);
  expect(steps.map(({ width }) => width > 0)).toEqual(Array(task.steps.length + 1).fill(true));
  for (const step of [0, 1, 2, 4, 5]) expect(steps[step].target).toBeDefined();
  expect(steps[1].text).toContain(`is now "${DEMO_NOTE.title}"`);
  expect([loaded, overflows]).toEqual([0, false]);
});
