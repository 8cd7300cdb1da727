import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { useProduct } from '../support/harness.js';

// The product finds Lighthouse where a user's own project has it: in the working folder.
const { open, act, attempt, check } = await useProduct({ cwd: join(ROOT, 'fixtures', 'lighthouse') });

test('a real audit scores the page, names what fails and leaves the tab as it was', async () => {
  await open(`<!doctype html><title>Gallery</title><h1>Gallery</h1><label>Note <input></label>
    <img width="40" height="40" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`);
  const { text } = await act({ op: 'type', target: 'Note', text: 'kept' }, { op: 'inspect', what: 'lighthouse' });
  expect(text).toMatch(/Performance \d+, Accessibility \d+, Best Practices \d+, SEO \d+/);
  expect(text).toContain('fails image-alt');
  const report = JSON.parse(readFileSync(text.match(/whole report: (.*\.json)/)[1], 'utf8'));
  expect(report.audits['html-has-lang'].score).toBe(0);
  expect((await check({ type: 'value_equals', name: 'Note', value: 'kept' })).text).toMatch(/^PASS/);
});

test('it is refused where the domain lists could not hold it', async () => {
  await open('<h1>Gallery</h1>', { allow_domains: ['127.0.0.1'] });
  expect((await attempt({ op: 'inspect', what: 'lighthouse' })).codes).toEqual(['blocked_by_policy']);
});
