// The shapes in which users of similar servers write a goal and its steps.
import * as z from 'zod';
import { Failure } from '../../core/failure.js';
import { fromJsonText, givenFields, textUpTo } from '../../core/fields.js';
import { LIMITS } from '../../core/limits.js';
import { clip } from '../../core/text.js';

const sentence = textUpTo(LIMITS.stepCharacters);
const EXAMPLE_CHARACTERS = 300;

/** Refuses `{loop: …}`, and shows that loop as a sentence. */
function refuseLoop(step: unknown): void {
  const fields = givenFields(step);
  if (fields?.loop === undefined) return;
  const { loop, tasks, steps, until }: Record<string, unknown> = { ...fields, ...givenFields(fields.loop) };
  const body = [tasks ?? steps ?? loop].flat().filter((each) => typeof each === 'string');
  const end = typeof until === 'string' ? until : '"<words on the page>"';
  const wording = clip(`repeat ${body.join(', then ') || '<step>'} until ${end}`, EXAMPLE_CHARACTERS);
  const next = `Write the step as: ${wording}. max_rounds limits its rounds`;
  throw new Failure('invalid_request', 'a loop is a sentence here, not an object', next);
}

export const stepText: z.ZodType<string, unknown> = z.preprocess((step) => {
  refuseLoop(step);
  return step;
}, sentence);

/** A schema that every client accepts has one type per field, so a list of goals travels as its JSON text. */
export const goalText: z.ZodType<string, unknown> = z.preprocess((goal) => {
  const parsed = fromJsonText(goal);
  for (const each of [parsed].flat()) refuseLoop(each);
  return Array.isArray(goal) && goal.every((each) => typeof each === 'string') ? JSON.stringify(goal) : goal;
}, sentence);

/** The goals to reach in turn: those of a list, or else the one. */
export function goalsIn(goal: string): string[] {
  const listed = z.array(z.string()).safeParse(fromJsonText(goal)).data ?? [goal];
  return listed.map((each) => each.trim()).filter(Boolean);
}
