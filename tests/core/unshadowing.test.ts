import fc from 'fast-check';
import { expect, test } from 'vitest';
import { wrapPropertyReads } from '../../scripts/lib/unshadowing.mjs';

const VIEW = Symbol();
const run = (code: string, a: unknown) => new Function('a', 'VIEW', `${code}; return result`)(a, VIEW);
const rewritten = (code: string, a: unknown) => run(wrapPropertyReads(code, 'VIEW'), a);

test.each([
  'const result = a.id',
  'const result = [a].at(0).id',
  'const result = ({ form: a })?.form.id',
  'const { id: result } = a',
  'const result = (0, a).id',
  'const result = "shadow" in a ? "field" : "real"',
])('reads through the view: %s', (code) => {
  expect(rewritten(code, { id: 'field', shadow: 1, [VIEW]: { id: 'real' } })).toBe('real');
});

test('a chain of reads and calls on other values gives what it gave before', () => {
  const a = { none: null, list: [], Kind: Map };
  Object.assign(a, {
    next: a,
    self() {
      return this;
    },
  });
  const link = fc.constantFrom(
    '.next',
    '?.next',
    '.self()',
    '?.self?.()',
    '["next"]',
    '?.none?.x.y.z()',
    '.list.length',
  );
  fc.assert(
    fc.property(fc.array(link, { maxLength: 6 }), (links) => {
      const code = `const result = [a${links.join('')}, new a.next.Kind().size]`;
      let expected: unknown;
      try {
        expected = run(code, a);
      } catch {
        fc.pre(false);
      }
      expect(rewritten(code, a)).toEqual(expected);
    }),
    { seed: 14 },
  );
});
