import { expect, test } from 'vitest';
import { hintsOf } from '../../src/macros/match/surroundings.js';
import { TargetMatcher } from '../../src/macros/match/target-matcher.js';

const slider = (id: string) => ({ role: 'slider', name: '', aliases: ['Rating'], hints: { id } });
const fits = (saved: string, actual: string) =>
  new TargetMatcher({ role: 'slider', name: '', hints: { id: saved, caption: 'Rating' } }, {}).fits(slider(actual));

test.each(['mantine-aohkdbahq', 'radix-_r_a_', '_r_b_', 'mantine-a1hkdbahq'])('the id %s is not saved', (id) => {
  expect(hintsOf(slider(id))).toEqual({ caption: 'Rating' });
});

test('a random id that was saved is passed over, and a chosen one has to agree', () => {
  expect(fits('mantine-aohkdbahq', 'mantine-apiphbafm')).toBe(true);
  expect([fits('stars', 'stars'), fits('stars', 'volume')]).toEqual([true, false]);
});
