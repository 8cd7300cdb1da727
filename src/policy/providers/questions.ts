// The questions that Jev takes and the answers that it gives. A `choice` picks one option, a `score` picks a level on a
// scale, and a `noul` is the probability that a statement is true.

import * as z from 'zod';
import { quote } from '../../core/text.js';
import type { ModelUnavailable } from '../../runner/decider.js';
import { unavailable } from './unavailable.js';

/** Text, or any JSON structure that holds it. */
export type QuestionContent = string | Record<string, unknown> | unknown[];

export type Question =
  | { type: 'choice'; instructions?: QuestionContent | null; criteria: Record<string, QuestionContent | null> }
  | {
      type: 'noul';
      instructions?: QuestionContent | null;
      criteria?: { true?: QuestionContent | null; false?: QuestionContent | null } | null;
    }
  | { type: 'score'; instructions?: QuestionContent | null; criteria: QuestionContent[] };

export type Questions = Record<string, Question>;

export interface ChoiceAnswer {
  type: 'choice';
  choice: string;
  confidence?: number;
  /** The probability of each option, in the question's order. */
  probabilities: Record<string, number>;
}

export type Answer =
  | ChoiceAnswer
  | { type: 'noul'; noul: number }
  | { type: 'score'; score: number; confidence?: number; probabilities?: Record<string, number> };

const FLOAT_NOISE = 1e-6;
const probability = z
  .number()
  .min(0)
  .max(1 + FLOAT_NOISE);
const spread = {
  confidence: z.number().nullish(),
  probabilities: z.record(z.string(), probability).nullish(),
};
const WIRE = {
  choice: z.object({ choice: z.string(), ...spread }),
  noul: z.object({ noul: probability }),
  score: z.object({ score: z.number().min(0), ...spread }),
};

/**
 * The answers of one reply. An answer is checked only when it is read, so a malformed answer that is unused fails
 * nothing.
 */
export class Answers {
  readonly #questions: Questions;
  /** The answers as they arrived, unchecked. */
  readonly given: Record<string, unknown>;

  constructor(questions: Questions, given: Record<string, unknown>) {
    this.#questions = questions;
    this.given = given;
  }

  noul(id: string): number {
    return this.#parse(id, WIRE.noul).noul;
  }

  choice(id: string): ChoiceAnswer {
    const offered = Object.keys(this.#questions[id]?.criteria ?? {});
    const { choice, confidence, probabilities } = this.#parse(id, WIRE.choice);
    if (!offered.includes(choice)) throw malformed(id, `is ${quote(choice)}, which was not offered`);
    // OpenRouter may leave the probabilities out. Confidence is the choice's lead over an even split, so the choice's
    // probability follows from it: with two options, a confidence of 0.5 means 0.75.
    const even = 1 / offered.length;
    const shares = new Map(Object.entries(probabilities ?? { [choice]: even + (confidence ?? 1) * (1 - even) }));
    if (!shares.has(choice)) throw malformed(id, 'gives its choice no probability');
    return {
      type: 'choice',
      choice,
      confidence: confidence ?? undefined,
      probabilities: Object.fromEntries(offered.map((name) => [name, Math.min(1, shares.get(name) ?? 0)])),
    };
  }

  all(): Record<string, Answer> {
    return Object.fromEntries(Object.entries(this.#questions).map(([id, asked]) => [id, this.#answer(id, asked)]));
  }

  #answer(id: string, asked: Question): Answer {
    if (asked.type === 'choice') return this.choice(id);
    if (asked.type === 'noul') return { type: 'noul', noul: this.noul(id) };
    const { score, confidence, probabilities } = this.#parse(id, WIRE.score);
    if (score > asked.criteria.length - 1 + FLOAT_NOISE) throw malformed(id, `is ${score}, past the last level`);
    return { type: 'score', score, confidence: confidence ?? undefined, probabilities: probabilities ?? undefined };
  }

  #parse<Schema extends z.ZodType>(id: string, schema: Schema): z.output<Schema> {
    const given = this.given[id];
    const parsed = schema.safeParse(given);
    if (parsed.success) return parsed.data;
    throw malformed(id, given === undefined ? 'is missing' : `has the wrong shape: ${quote(JSON.stringify(given))}`);
  }
}

function malformed(id: string, fault: string): ModelUnavailable {
  return unavailable('bad_response', `HTTP 200, but the answer to ${quote(id)} ${fault}`);
}
