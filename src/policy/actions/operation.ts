import type { OpOf } from '../../ops/schema.js';
import type { Action } from '../../runner/step.js';
import type { ChoiceOption } from '../choice-question.js';

/** One kind of thing to do next: a ready action, or a choice of targets. */
export type Operation = { name: string; summary: string } & (
  | { action: Action }
  | { question: string; offers: ChoiceOption<Action>[] }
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
