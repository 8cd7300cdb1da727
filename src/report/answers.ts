import { oneLine, plural } from '../core/text.js';
import type { AskResult } from '../policy/ask.js';
import type { Answer } from '../policy/providers/questions.js';
import { renderCost } from './goal-trace.js';

const RUNNERS_UP = 4;

function describeAnswer(answer: Answer): string {
  if (answer.type === 'noul') return answer.noul.toFixed(2);
  const spread = Object.entries(answer.probabilities ?? {})
    .filter(([, probability]) => probability > 0)
    .sort(([, a], [, b]) => b - a)
    .slice(0, 1 + RUNNERS_UP)
    .map(([name, probability]) => `${name} ${probability.toFixed(2)}`);
  const given = answer.type === 'choice' ? answer.choice : answer.score.toFixed(2);
  return spread.length ? `${given} (${spread.join(', ')})` : given;
}

/** A line for each answer, then a line with the model, the tokens, the cost and the time. */
export function renderAnswers(result: AskResult): string {
  const { answers, model, tokens, ms } = result;
  const bill = [model, plural(tokens, 'token'), renderCost(result), `${ms}ms`];
  const lines = Object.entries(answers).map(([id, answer]) => `${id}: ${describeAnswer(answer)}`);
  return [...lines, bill.filter(Boolean).join(' · ')].map(oneLine).join('\n');
}
