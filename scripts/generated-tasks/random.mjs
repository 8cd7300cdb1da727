// The random choices that tasks are built from.
import { createHash } from 'node:crypto';
import { seeded } from '../lib/seeded.mjs';

/** A seed from 1 to a billion. It is hashed because neighbouring seeds would otherwise start with like choices. */
export const deriveSeed = (...parts) =>
  (createHash('sha256').update(parts.join(' ')).digest().readUInt32BE() % 1e9) + 1;

export function randomFrom(seed) {
  const { below, pick } = seeded(deriveSeed('choices', seed));
  const shuffle = (list) => {
    const left = [...list];
    return list.map(() => left.splice(below(left.length), 1)[0]);
  };
  return {
    pick,
    shuffle,
    between: (least, most) => least + below(most - least + 1),
    chance: (share) => below(1000) < share * 1000,
    sample: (list, count) => shuffle(list).slice(0, count),
    /** A `[name, value]` pair of an object. */
    pickEntry: (object) => pick(Object.entries(object)),
  };
}
