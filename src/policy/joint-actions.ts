// Tells two actions that are both needed, and so split the probability, from two of which only one is right.

import type { Action } from '../runner/step.js';
import type { ChoiceOption } from './choice-question.js';
import { sharedWords } from './relevance.js';
import type { RequestBatch } from './request-batch.js';
import { bothNeeded } from './standard-questions.js';
import { GATES, type Risk, THRESHOLDS } from './thresholds.js';

/** An action, with the probability of its operation times that of its target. */
export interface RatedAction {
  option: ChoiceOption<Action>;
  probability: number;
}

const MOST_PARTNERS = 5;
const ASKS_FOR_SEVERAL = /\b(?:all|both|each|every\w*)\b/i;

const isEntry = ({ option }: RatedAction): boolean => ['type', 'select', 'toggle'].includes(option.item.op.op);

/** Whether the goal could need both. Two choices for one field exclude each other. */
function mayGoTogether({ describer, situation }: RequestBatch, first: RatedAction, other: RatedAction): boolean {
  const [a, b] = [first.option.item.element, other.option.item.element];
  if (!a || !b || (a === b && !a.multiple)) return false;
  if (a.role === 'radio' && b.role === 'radio' && a.group === b.group) return false;
  if (isEntry(first) || ASKS_FOR_SEVERAL.test(situation.step)) return true;
  const [own = [], others = []] = [first, other].map(({ option }) => sharedWords(describer.wanted, option.words));
  return own.some((word) => !others.includes(word)) && others.some((word) => !own.includes(word));
}

/**
 * The action to start with, if the model says that the goal needs it together with its rivals, and their probabilities
 * add up to enough. A field goes before a press, which may send the form or leave the page.
 */
export async function firstOfSeveral(
  batch: RequestBatch,
  rated: readonly RatedAction[],
  riskOf: (action: Action) => Risk,
): Promise<{ action: Action; confidence: number } | undefined> {
  const top = Math.max(...rated.map(({ probability }) => probability));
  const rivals = rated
    .filter(({ probability }) => probability >= top * THRESHOLDS.contender)
    .sort((a, b) => b.probability - a.probability);
  const first = rivals.find(isEntry) ?? rivals.find(({ option }) => riskOf(option.item) !== 'submit');
  if (!first) return undefined;
  const risk = riskOf(first.option.item);
  const partners = rivals.filter((one) => one !== first && mayGoTogether(batch, first, one)).slice(0, MOST_PARTNERS);
  const sum = (some: RatedAction[]): number => some.reduce((total, one) => total + one.probability, first.probability);
  if (!partners.length || sum(partners) < GATES[risk].target) return undefined;
  const line = ({ option }: RatedAction): string => `${option.item.op.op} ${option.describe()}`;
  const answers = await batch.ask(
    Object.fromEntries(partners.map((other, at) => [`both_${at + 1}`, bothNeeded(line(first), line(other))])),
  );
  const yes = risk === 'destroy' ? THRESHOLDS.certain : THRESHOLDS.yes;
  const needed = partners.filter((_, at) => answers.noul(`both_${at + 1}`) >= yes);
  const confidence = Math.min(1, sum(needed));
  const next = Math.max(
    0,
    ...rivals.filter((one) => one !== first && !needed.includes(one)).map((one) => one.probability),
  );
  const isSure = needed.length > 0 && confidence >= GATES[risk].target && confidence >= next * GATES[risk].lead;
  return isSure ? { action: first.option.item, confidence } : undefined;
}
