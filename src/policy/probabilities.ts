// Takes from a request to Jev and its reply the probabilities that a run report shows.

import { type Charge, ModelUnavailable } from '../runner/decider.js';
import { Answers, type Questions } from './providers/questions.js';
import { targetQuestionId, textQuestionId } from './standard-questions.js';

const OPTIONS_KEPT = 4;
/** Rounding leaves a hundredth on options that had no chance. */
const LEAST_KEPT = 0.02;

/** One request to Jev and its reply, as a charge carries them. */
export interface Exchange {
  model: string;
  state: object;
  questions: Questions;
  answers: Record<string, unknown>;
}

/** The probabilities that Jev gave to the options of one question. */
export interface Probabilities {
  question: string;
  /** The likeliest options in the words that Jev read, its choice first. */
  options: { label: string; probability: number }[];
}

/**
 * A request asks in advance about every operation and every field. Only the questions that bear on the chosen operation
 * count: after CLICK, `click_target` counts and `type_target` does not.
 */
function idsThatCount(questions: Questions, answers: Answers): string[] {
  const ids = Object.keys(questions);
  if (!questions.operation)
    return ids.filter((id) => (id !== 'obstacle' || ids.length === 1) && !/_part_\d+$/.test(id));
  const { choice } = answers.choice('operation');
  const target = targetQuestionId({ name: choice });
  const text = choice === 'TYPE' ? textQuestionId({ ref: answers.choice(target).choice }) : '';
  const reasons = choice === 'BLOCKED' ? ['stuck', 'obstacle'] : [];
  return ['operation', target, text, 'goal_met', ...reasons].filter((id) => ids.includes(id));
}

/** A question on a text or a condition names its subject after the question mark. */
function titleOf(id: string, { instructions }: Questions[string]): string {
  const subject = /\? (.+)/s.exec(String(instructions))?.[1];
  if (id.startsWith('text_')) return `Text for ${subject}`;
  if (id.startsWith('both_')) return `Both are needed. ${subject}`;
  if (id === 'goal_met') return subject ? `Holds: ${subject}` : 'Goal met';
  return id.endsWith('target') ? 'Target' : id.replace(/^./, (letter) => letter.toUpperCase());
}

function optionsOf(id: string, { type, criteria }: Questions[string], answers: Answers): Probabilities['options'] {
  if (type !== 'choice') return [{ label: 'Yes', probability: answers.noul(id) }];
  const { choice, probabilities } = answers.choice(id);
  return Object.entries(probabilities)
    .filter(([name, probability]) => name === choice || probability >= LEAST_KEPT)
    .sort(([a, first], [b, second]) => Number(b === choice) - Number(a === choice) || second - first)
    .slice(0, OPTIONS_KEPT)
    .map(([name, probability]) => ({ label: String(criteria[name]), probability }));
}

/** The probabilities behind a decision. A reply that was refused as malformed has none. */
export function probabilitiesIn({ model, exchange }: Charge): Probabilities[] {
  if (model !== 'jev') return [];
  const { questions, answers: given } = exchange as Exchange;
  const answers = new Answers(questions, given);
  try {
    const ids = idsThatCount(questions, answers);
    return Object.entries(questions)
      .filter(([id]) => ids.includes(id))
      .map(([id, asked]) => ({ question: titleOf(id, asked), options: optionsOf(id, asked, answers) }));
  } catch (error) {
    if (error instanceof ModelUnavailable) return [];
    throw error;
  }
}
