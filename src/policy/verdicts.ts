import type { Ranking } from './menu.js';
import { clearsGate, type Risk, THRESHOLDS } from './thresholds.js';

/** The most options put to the caller. */
export const CHOICES_SHOWN = 6;

/** Whether the model's choice is likely enough, and far enough ahead, for what it risks. */
export function isSure<Item>({ offers: [best, next], declined }: Ranking<Item>, riskOf: (item: Item) => Risk): boolean {
  return (
    !declined && best !== undefined && clearsGate(riskOf(best.offer.item), best.probability, next?.probability ?? 0)
  );
}

/** What the caller is asked to choose from: the plausible offers, or the likeliest if none stands out. Equals keep page order. */
export function contenders<Item>({ offers }: Ranking<Item>): Item[] {
  const ordered = offers.toSorted((a, b) => b.probability - a.probability);
  const plausible = ordered.filter(({ probability }) => probability >= THRESHOLDS.plausible);
  return (plausible.length ? plausible : ordered).slice(0, CHOICES_SHOWN).map(({ offer }) => offer.item);
}
