import type { Deadline } from '../../core/deadline.js';
import type { Answers, QuestionContent, Questions } from './questions.js';
import type { Usage } from './usage.js';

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
