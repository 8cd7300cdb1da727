import * as z from 'zod';
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { fromJsonText, givenFields, recordOf } from '../core/fields.js';
import { parseInput } from '../core/parse.js';
import { ModelUnavailable } from '../runner/decider.js';
import { type DecisionModel, MOST_CHOICES } from './providers/decision-model.js';
import type { Answer } from './providers/questions.js';
import type { Usage } from './providers/usage.js';

const MOST_LEVELS = 10;
/** Several times what the model's context can hold. */
const MOST_CHARACTERS = 2_000_000;
const USAGE =
  'Give a state, and questions such as {"urgent": {"type": "noul", "instructions": "Is `ticket` urgent?"}}; ' +
  'a choice takes criteria {name: description}, and a score a list of levels';

const content = z.union([z.string(), z.record(z.string(), z.unknown()), z.array(z.unknown())], {
  error: ({ input }) => (input === undefined ? 'is missing' : 'has to be text, an object or an array'),
});
const instructions = content.nullish();
const namesAsOptions = (given: unknown): unknown =>
  Array.isArray(given) && given.every((name) => typeof name === 'string')
    ? Object.fromEntries(given.map((name) => [name, null]))
    : given;
const options = z
  .preprocess(namesAsOptions, z.record(z.string(), content.nullable()))
  .refine((given) => Object.keys(given).length > 0, 'needs at least one option')
  .refine((given) => Object.keys(given).length <= MOST_CHOICES, `has more than ${MOST_CHOICES} options`);
const outcomes = z.strictObject({ true: content.nullish(), false: content.nullish() }).nullish();

const question = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('choice'), instructions, criteria: options }),
  z.strictObject({ type: z.literal('score'), instructions, criteria: z.array(content).min(1).max(MOST_LEVELS) }),
  z
    .strictObject({ type: z.literal('noul'), instructions, criteria: outcomes })
    .refine((noul) => noul.instructions || noul.criteria?.true || noul.criteria?.false, 'needs instructions'),
]);

const request = z.object({
  state: z.preprocess(fromJsonText, content),
  questions: recordOf(question).refine((given) => Object.keys(given).length > 0, 'needs at least one question'),
});

export interface AskResult extends Usage {
  /** The version of the model that answered. */
  model: string;
  answers: Record<string, Answer>;
  ms: number;
}

/** Sends a caller's own questions as they are. A malformed request is refused before a key is looked for. */
export async function askJev(input: unknown, client: () => DecisionModel, deadline: Deadline): Promise<AskResult> {
  const { state, questions } = parseInput(request, givenFields(input) ?? input, 'the request', USAGE);
  if (JSON.stringify([state, questions]).length > MOST_CHARACTERS) {
    const cause = `the request is longer than ${MOST_CHARACTERS} characters`;
    throw new Failure('invalid_request', cause, 'Keep the state and any one question within 32,000 tokens');
  }
  const startedAt = performance.now();
  try {
    const { model, answers, usage } = await client().ask(state, questions, deadline);
    return { model, answers: answers.all(), ...usage, ms: Math.round(performance.now() - startedAt) };
  } catch (error) {
    if (!(error instanceof ModelUnavailable)) throw error;
    // This reply has no status line to name the reason, and the advice to "say the task as steps" does not apply.
    const next = error.next.replace(/, or say the task as steps$/, '');
    throw new ModelUnavailable(error.reason, `${error.reason}: ${error.message}`, next);
  }
}
