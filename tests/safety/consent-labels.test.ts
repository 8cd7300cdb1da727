// Measures the default consent rules on model-labelled sets. docs/security.md gives the figures.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ConsentRules } from '../../src/safety/consent.js';

const rules = new ConsentRules();
const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const labelsIn = (name: string) =>
  read(`fixtures/consent/${name}.tsv`)
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((line) => {
      const [, wants, label = ''] = line.split('\t');
      return { label, needsConsent: wants === 'consent' };
    });
const isWrong = ({ label, needsConsent }: { label: string; needsConsent: boolean }) =>
  rules.isConsequential(label) !== needsConsent;

test('the labels that the rules were tuned on have no miss, and two false alarms', () => {
  const wrong = labelsIn('labels').filter(isWrong);
  expect(wrong.map(({ label }) => label)).toEqual(['Pay by date report', 'Delete key settings']);
});

// Only counts are compared, so that a failure does not show the labels that nobody may tune on.
test('the manual gives the figures of the untuned labels, none of which is in the tuning set', () => {
  const tuned = new Set(labelsIn('labels').map(({ label }) => label));
  const rows = labelsIn('untuned-labels');
  expect(rows.filter(({ label }) => tuned.has(label)).length).toBe(0);
  const figures = [true, false].map((needsConsent) => {
    const part = rows.filter((row) => row.needsConsent === needsConsent);
    return `${part.filter(isWrong).length} of ${part.length}`;
  });
  const line = /^The label rules .*/m.exec(read('docs/security.md'))?.[0];
  expect(line?.match(/\d+ of \d+/g)).toEqual(figures);
});
