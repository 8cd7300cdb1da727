import type { Op } from '../../ops/schema.js';
import type { OpStep, Step, TargetQuery } from '../step.js';
import type { Phrase } from './phrase.js';
import { queriesOf } from './targets.js';

type Unworded<S> = S extends Step ? Omit<S, 'text'> : never;

/** What a form makes of its words: a step that has yet to get its text, or undefined if they do not fit. */
export type Parsed = Unworded<Step> | undefined;

export function plain(op: Op): Unworded<OpStep> {
  return { kind: 'op', op };
}

export function aimed(op: Op, label: Phrase, traits: Partial<TargetQuery> = {}): Unworded<OpStep> {
  return { kind: 'op', op, target: { queries: queriesOf(label).map((query) => ({ ...traits, ...query })) } };
}

/** For a verb that starts sentences as often as steps. */
export function loosely(parsed: Parsed): Parsed {
  return parsed && { ...parsed, loose: true };
}
