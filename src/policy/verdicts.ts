import type { Ranking } from './choice-question.js';
import { clearsGate, type Risk, THRESHOLDS } from './thresholds.js';

/** The most options put to the caller. */
export const CHOICES_SHOWN = 6;

/** Whether the model's choice is likely enough, and far enough ahead, for what it risks. */
export function isSure<Item>({ offers: [best, next], declined }: Ranking<Item>, riskOf: (item: Item) => Risk): boolean {
  return (
    !declined && best !== undefined && clearsGate(riskOf(best.offer.item), best.probability, next?.probability ?? 0)
  );
}

/** What the caller is asked to choose from: the likeliest offers, with those that are as good as equal in page order. */
export function contenders<Item>({ offers }: Ranking<Item>): Item[] {
  const top = Math.max(...offers.map(({ probability }) => probability));
  const standing = (probability: number): number => (top - probability <= THRESHOLDS.drift ? top : probability);
  return offers
    .filter(({ probability }) => probability >= top * THRESHOLDS.contender)
    .sort((a, b) => standing(b.probability) - standing(a.probability) || a.place - b.place)
    .slice(0, CHOICES_SHOWN)
    .map(({ offer }) => offer.item);
}
