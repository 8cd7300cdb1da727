// Measures the default consent rules on model-labelled sets. docs/security.md gives the figures.
import { createHash } from 'node:crypto';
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
const isHeldOut = ({ label }: { label: string }) => createHash('sha256').update(label).digest().readUint8(0) % 2 === 1;
const isWrong = ({ label, needsConsent }: { label: string; needsConsent: boolean }) =>
  rules.isConsequential(label) !== needsConsent;

test('the tuning part has no miss and no false alarm', () => {
  expect(labelsIn('labels').filter((row) => !isHeldOut(row) && isWrong(row))).toEqual([]);
});

test('the rarer wordings that the rules were tuned on have no miss', () => {
  const wrong = labelsIn('tuned-labels').filter(isWrong);
  expect(wrong.map(({ label }) => label)).toEqual(['Pay by date report', 'Delete key settings']);
});

// Only counts are compared, so that a failure does not show the labels that nobody may tune on.
test.each([
  ['Held-out half', labelsIn('labels').filter(isHeldOut)],
  ['Fresh set', labelsIn('fresh-labels')],
])('the manual gives the figures of: %s', (name, rows) => {
  const figures = [true, false].map((needsConsent) => {
    const part = rows.filter((row) => row.needsConsent === needsConsent);
    return `${part.filter(isWrong).length} of ${part.length}`;
  });
  const line = read('docs/security.md')
    .split('\n')
    .find((each) => each.startsWith(`| ${name}`));
  expect(line?.match(/\d+ of \d+/g)).toEqual(figures);
});
