// Measures the default consent rules on a model-labelled set. docs/security.md gives the held-out part's figures.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ConsentRules } from '../../src/safety/consent.js';

const rules = new ConsentRules();
const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const rows = read('fixtures/consent/labels.tsv')
  .trim()
  .split(/\r?\n/)
  .slice(1)
  .map((line) => {
    const [, wants, label = ''] = line.split('\t');
    return {
      label,
      needsConsent: wants === 'consent',
      isHeldOut: createHash('sha256').update(label).digest().readUint8(0) % 2 === 1,
    };
  });

function errorsOf(isHeldOut: boolean, needsConsent: boolean) {
  const part = rows.filter((row) => row.isHeldOut === isHeldOut && row.needsConsent === needsConsent);
  const wrong = part.map(({ label }) => label).filter((label) => rules.isConsequential(label) !== needsConsent);
  return { wrong, figure: `${wrong.length} of ${part.length}` };
}

test('the tuning part has no miss and no false alarm', () => {
  expect([errorsOf(false, true).wrong, errorsOf(false, false).wrong]).toEqual([[], []]);
});

// Only counts are compared, so that a failure does not show the labels that nobody may tune on.
test('the manual gives the held-out part’s figures', () => {
  const figures = `missed ${errorsOf(true, true).figure} labels that need consent, and stopped ${errorsOf(true, false).figure}`;
  expect(
    read('docs/security.md').match(/missed \d+ of \d+ labels that need consent, and stopped \d+ of \d+/)?.[0],
  ).toBe(figures);
});
