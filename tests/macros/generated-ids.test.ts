import { expect, test } from 'vitest';
import { TargetMatcher } from '../../src/macros/match/target-matcher.js';
import { withoutRandomId } from '../../src/macros/record/random-ids.js';

test.each(['mantine-aohkdbahq', 'radix-_r_a_', '_r_b_'])('the id %s is not saved beside a caption', (id) => {
  expect(withoutRandomId({ id, caption: 'Rating' })).toEqual({ caption: 'Rating' });
});

test.each([
  { id: 'stars', caption: 'Rating' },
  { id: 'form-brightness', caption: 'Brightness' },
  { id: 'x-aohkdbahq' },
])('the id of %j is saved', (hints) => expect(withoutRandomId(hints)).toEqual(hints));

test('an id that was saved has to agree', () => {
  const matcher = new TargetMatcher({ role: 'slider', name: '', hints: { id: 'radix-stars' } }, {});
  const fits = (id: string) => matcher.fits({ role: 'slider', name: '', hints: { id } });
  expect([fits('radix-stars'), fits('radix-volume')]).toEqual([true, false]);
});
