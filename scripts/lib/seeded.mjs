/** Random choices that are the same in every run with this seed. */
export function seeded(seed) {
  let state = seed % 2_147_483_647 || 1;
  const below = (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * limit);
  };
  below(1);
  return { below, pick: (list) => list[below(list.length)] };
}
