import type { OpOf } from '../../ops/schema.js';
import type { Action } from '../../runner/step.js';
import type { ChoiceOption } from '../choice-question.js';

/** One kind of thing to do next: either a complete action, or a question that chooses among targets. */
export type Operation = { name: string; summary: string } & (
  | { action: Action }
  | { instructions: string; options: ChoiceOption<Action>[] }
);

export const SIDEWAYS = /\b(scroll\w* (\w+ ){0,3}(right|left)|sideways|horizontal)/i;

export function scrollDirections(
  position: number,
  range: number,
  sideways: boolean,
): NonNullable<OpOf<'scroll'>['dir']>[] {
  return [
    ...(position < range ? (['down'] as const) : []),
    ...(position > 0 ? (['up'] as const) : []),
    ...(sideways ? (['right', 'left'] as const) : []),
  ];
}
