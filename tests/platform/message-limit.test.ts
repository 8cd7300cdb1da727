import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limitMessages } from '../../src/mcp/message-limit.js';

const MAX_BYTES = 120;

test('however the input is cut, each request is passed on whole or refused by its own id', async () => {
  const params = fc.record({
    id: fc.integer(),
    text: fc.stringMatching(/^["\\{}[\]é\n a]{0,60}$/),
    more: fc.jsonValue(),
  });
  const message = fc
    .tuple(fc.oneof(fc.nat(), fc.string()), params, fc.boolean())
    .map(([id, params, isIdLast]) => (isIdLast ? { method: 'm', params, id } : { id, method: 'm', params }));
  const property = fc.asyncProperty(fc.array(message), fc.integer({ min: 1, max: 400 }), async (messages, size) => {
    const lines = messages.map((each) => `${JSON.stringify(each)}\n`);
    const fits = lines.map((line) => Buffer.byteLength(line) <= MAX_BYTES);
    const refused = [];
    const stream = limitMessages(MAX_BYTES, ({ id }) => refused.push(id));
    const bytes = Buffer.from(lines.join(''));
    for (let at = 0; at < bytes.length; at += size) stream.write(bytes.subarray(at, at + size));
    expect((await stream.end().toArray()).map(String)).toEqual(lines.filter((_, at) => fits[at]));
    expect(refused).toEqual(messages.filter((_, at) => !fits[at]).map(({ id }) => id));
  });
  await fc.assert(property, { seed: 16 });
});
