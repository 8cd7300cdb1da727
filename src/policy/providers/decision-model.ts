import type { Deadline } from '../../core/deadline.js';
import { Answers, type QuestionContent, type Questions } from './questions.js';
import { addUsage, type Usage } from './usage.js';

export const MOST_CHOICES = 255;

export interface ModelReply {
  /** The version of the model that answered. */
  model: string;
  answers: Answers;
  usage: Usage;
}

/** What answers questions about a state: Jev, or a chat model in its place. */
export interface DecisionModel {
  /** The most options in one choice. */
  readonly optionLimit: number;
  /** The most estimated tokens in the options of one choice about this state. */
  choiceTokenLimit(state: QuestionContent): number;
  warmUp(): void;
  ask(state: QuestionContent, questions: Questions, deadline: Deadline): Promise<ModelReply>;
}

/** Asks each half of the questions in turn, and joins the replies. */
export async function askInHalves(
  model: DecisionModel,
  state: QuestionContent,
  questions: Questions,
  deadline: Deadline,
): Promise<ModelReply> {
  const all = Object.entries(questions);
  const middle = Math.ceil(all.length / 2);
  const first = await model.ask(state, Object.fromEntries(all.slice(0, middle)), deadline);
  const second = await model.ask(state, Object.fromEntries(all.slice(middle)), deadline);
  const answers = new Answers(questions, { ...first.answers.given, ...second.answers.given });
  return { model: first.model, answers, usage: addUsage(first.usage, second.usage) };
}
