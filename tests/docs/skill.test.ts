// What the skill and the manual teach has to be what the product takes.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { GOAL_REQUEST, parseGoalRequest } from '../../src/app/goals/request.js';
import { parseTestFile } from '../../src/app/suite/test-file.js';
import { TOOLS } from '../../src/mcp/tools/index.js';
import { parseStep } from '../../src/runner/grammar/parse.js';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');
const SKILL = read('skills/jev-cdp-mcp/SKILL.md');
const SAMPLES = { url: 'example.com', key: 'Enter', path: 'cv.pdf', step: 'click Next', what: 'console' };

const spansIn = (text) => [...text.matchAll(/`([^`\n]+)`/g)].map(([, span]) => span);

/** The code spans in one column of the first table under `heading`. */
function column(page, heading, index) {
  const [table] = /(?:^\|.*\n)+/m.exec(page.slice(page.indexOf(heading)));
  return table
    .split('\n')
    .slice(2)
    .flatMap((row) => spansIn(row.split('|')[index + 1] ?? ''));
}

test('its front matter keeps to the Agent Skills format', () => {
  const [, name, description] = /^---\nname: (.+)\ndescription: (.+)\n/.exec(SKILL);
  expect(name).toBe('jev-cdp-mcp');
  expect(description.length).toBeLessThanOrEqual(1024);
  // Either would end a plain YAML value.
  expect(description).not.toMatch(/: | #/);
});

test.each([
  ['the skill', column(SKILL, '## Write steps', 1)],
  ['docs/goals.md', column(read('docs/goals.md'), '## Steps', 0)],
])('every form of step in %s runs without a model', (_, forms) => {
  const steps = forms
    .filter((form) => !form.includes('…') && !(form in GOAL_REQUEST))
    .map((form) => form.replace(/<(.+?)>/g, (_, name) => SAMPLES[name] ?? 'Basket'));
  expect(steps.length).toBeGreaterThan(20);
  expect(steps.filter((step) => parseStep(step).some(({ kind }) => kind === 'goal'))).toEqual([]);
});

test('its examples are valid calls, and its tools exist', () => {
  const examples = [...SKILL.matchAll(/```json\n(.+?)```/gs)].map(([, text]) => JSON.parse(text));
  expect(examples.length).toBeGreaterThan(1);
  for (const example of examples) expect(() => parseGoalRequest(example)).not.toThrow();
  expect(TOOLS.map(({ name }) => name)).toEqual(expect.arrayContaining(SKILL.match(/browser_[a-z]+/g)));
});

test('its test file is valid', async () => {
  expect(await parseTestFile(/```yaml\n(.+?)```/s.exec(SKILL)[1], 'skill')).toHaveLength(1);
});

test('it answers every ending that the manual lists', () => {
  const statuses = (spans) => new Set(spans.map((span) => span.split(':')[0]));
  const rows = read('docs/goals.md').split('## Endings')[1].split('\n\n')[1].split('\n').slice(2);
  expect(statuses(column(SKILL, '## Read the status', 0))).toEqual(statuses(rows.map((row) => spansIn(row)[0])));
});
