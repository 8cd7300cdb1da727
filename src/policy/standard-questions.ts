import type { Blocker, Obstacle } from '../runner/decider.js';
import type { Answers, Question } from './providers/questions.js';
import { THRESHOLDS } from './thresholds.js';

export const targetQuestionId = (operation: { name: string }): string => `${operation.name.toLowerCase()}_target`;
export const textQuestionId = (field: { ref: string }): string => `text_${field.ref}`;

// Each question is short on purpose: added rules and cautions lower the model's confidence in true answers.

export const GOAL_MET: Question = {
  type: 'noul',
  instructions: 'Do `page` and `history` show that `goal` is achieved?',
  criteria: { true: 'The goal is achieved', false: 'Steps remain' },
};

/** A stricter question, asked when the answer to `GOAL_MET` and the chosen operation disagree. */
export const GOAL_FULLY_MET: Question = {
  type: 'noul',
  instructions: 'Do `page` and `history` show that every part of `goal` is achieved, with nothing left to do?',
  criteria: { true: 'Every part is achieved', false: 'Some part is not done yet' },
};

/** Asked when two actions split the probability. Each is given as the model read it among the options. */
export const bothNeeded = (one: string, other: string): Question => ({
  type: 'noul',
  instructions: `Does \`goal\` still need both of these actions? First: ${one}. Later: ${other}.`,
  criteria: { true: 'Both are needed', false: 'Only one of them is right, or neither' },
});

export const STUCK: Question = {
  type: 'noul',
  instructions: 'Is progress on `goal` stuck, so that no action on `page` can help?',
  criteria: { true: 'Stuck', false: 'An action can help, or the goal is achieved' },
};

const OBSTACLES: Record<Obstacle, string> = {
  no_control: 'This page has no control for it',
  no_match: 'The wanted item is not among those listed',
  unavailable: 'It is sold out, disabled or not allowed',
  other_route: 'The page offers only a different way to do it',
  wrong_page: 'This is the wrong page',
  not_ready: 'The page is still loading',
};

const BLOCKERS: Record<Blocker, string> = {
  sign_in: 'A login wall',
  credentials: 'The password or code was rejected',
  captcha: 'A captcha',
  bot_wall: 'The site refuses automated visitors',
};

const obstacleQuestion = (criteria: Record<string, string>): Question => ({
  type: 'choice',
  instructions: 'Suppose `goal` cannot be advanced on `page`. Why not?',
  criteria,
});

export const OBSTACLE = obstacleQuestion(OBSTACLES);
export const OBSTACLE_OR_BLOCKER = obstacleQuestion({ ...OBSTACLES, ...BLOCKERS });

/** The answer to `OBSTACLE` or `OBSTACLE_OR_BLOCKER`. `Reason` is the type of that question's options. */
export function obstacleIn<Reason extends Obstacle | Blocker>(answers: Answers): Reason | 'no_control' {
  const { choice, probabilities } = answers.choice('obstacle');
  return (probabilities[choice] ?? 0) >= THRESHOLDS.obstacle ? (choice as Reason) : 'no_control';
}
