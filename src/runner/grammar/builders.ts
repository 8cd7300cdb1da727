import type { Phrase } from '../../observer/naming/phrase.js';
import { queriesOf } from '../../observer/naming/queries.js';
import type { Op } from '../../ops/schema.js';
import type { OpStep, Step, TargetQuery } from '../step.js';

type Unworded<S> = S extends Step ? Omit<S, 'text'> : never;

/** What a form makes of its words: a step without its `text`, or undefined if the words do not fit the form. */
export type Parsed = Unworded<Step> | undefined;

export function plain(op: Op): Unworded<OpStep> {
  return { kind: 'op', op };
}

export function targeted(op: Op, label: Phrase, traits: Partial<TargetQuery> = {}): Unworded<OpStep> {
  return { kind: 'op', op, target: { queries: queriesOf(label).map((query) => ({ ...traits, ...query })) } };
}

/**
 * Marks a step as `loose`, for a verb that starts a free sentence as often as a step: "open Settings", "open an
 * account".
 */
export function loosely(parsed: Parsed): Parsed {
  return parsed && { ...parsed, loose: true };
}
