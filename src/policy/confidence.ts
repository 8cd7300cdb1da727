import type { Ranking } from './choice-question.js';
import { clearsGate, type Risk, THRESHOLDS } from './thresholds.js';

/** The most options that the caller is asked to choose from. */
export const CHOICES_SHOWN = 6;

/** Whether the model's choice is likely enough, and far enough ahead of the next option, for the risk of the action. */
export function isSure<Item>(
  { options: [best, next], declined }: Ranking<Item>,
  riskOf: (item: Item) => Risk,
): boolean {
  return (
    !declined && best !== undefined && clearsGate(riskOf(best.option.item), best.probability, next?.probability ?? 0)
  );
}

/** The likeliest options, for the caller to choose from. Options that nearly tie for first place are in page order. */
export function contenders<Item>({ options }: Ranking<Item>): Item[] {
  const top = Math.max(...options.map(({ probability }) => probability));
  const standing = (probability: number): number => (top - probability <= THRESHOLDS.drift ? top : probability);
  return options
    .filter(({ probability }) => probability >= top * THRESHOLDS.contender)
    .sort((a, b) => standing(b.probability) - standing(a.probability) || a.place - b.place)
    .slice(0, CHOICES_SHOWN)
    .map(({ option }) => option.item);
}
