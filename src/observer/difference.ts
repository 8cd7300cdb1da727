export interface Difference<T> {
  added: T[];
  removed: T[];
  /** Some items that are in both lists have changed places. */
  reordered: boolean;
}

/** Compares two lists as multisets. Their common ends are skipped first, so a small change to a long list is cheap. */
export function difference<T, Key>(before: readonly T[], after: readonly T[], keyOf: (item: T) => Key): Difference<T> {
  const same = (a: T | undefined, b: T | undefined): boolean => a === b || keyOf(a as T) === keyOf(b as T);
  const shortest = Math.min(before.length, after.length);
  let start = 0;
  while (start < shortest && same(before[start], after[start])) start++;
  let tail = 0;
  while (tail < shortest - start && same(before[before.length - 1 - tail], after[after.length - 1 - tail])) tail++;
  const [old, current] = [before.slice(start, before.length - tail), after.slice(start, after.length - tail)];

  const split = (items: T[], others: T[]): { only: T[]; shared: T[] } => {
    const counts = new Map<Key, number>();
    for (const item of others) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
    const parts = { only: [] as T[], shared: [] as T[] };
    for (const item of items) {
      const left = counts.get(keyOf(item)) ?? 0;
      counts.set(keyOf(item), left - 1);
      (left > 0 ? parts.shared : parts.only).push(item);
    }
    return parts;
  };
  const [went, came] = [split(old, current), split(current, old)];
  // If some of several equal items were added or removed, the rest cannot be identified, so their order is ignored.
  const unsure = new Set([...went.only, ...came.only].map(keyOf));
  const [stood, stand] = [went, came].map(({ shared }) => shared.filter((item) => !unsure.has(keyOf(item)))) as [
    T[],
    T[],
  ];
  return {
    added: came.only,
    removed: went.only,
    reordered: stand.some((item, index) => !same(item, stood[index])),
  };
}
