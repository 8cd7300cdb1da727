// Reads a chat model's lines as Jev's answers, with a probability for each pick.

import type { Completion } from './chat-completions.js';
import type { PromptQuestion } from './chat-prompt.js';
import { sharesFromTokens } from './token-shares.js';

/**
 * What the form of an answer is worth. A bare pick is enough to act on and to count as a yes, but is not `certain` and
 * does not clear the gate for an action that needs consent. A pick with a runner-up clears no gate for a target but that
 * of a scroll or a hover.
 */
export const STATED = { bare: 0.75, hedged: 0.48, runnerUp: 0.42, doubted: 0.3, noPick: 0.2 } as const;

/** Quotes and Markdown around a name. */
const WRAP = '["\'`*]*';
/** What comes before an answer: spaces, or a line break unless the next line is a question's own. */
const GAP = `(?:[ \\t]*|\\s*(?!${WRAP}\\w+${WRAP}[ \\t]*:))`;
const RUNNER_UP = new RegExp(`^${WRAP}[ \\t]*(?:,?[ \\t]*or\\b|[/|,])[ \\t]*${WRAP}(\\w+)\\b(?!${WRAP}[ \\t]*:)`, 'i');
const DOUBT = /^[^:]*?(?:\b(?:unsure|not sure|uncertain|maybe|perhaps)\b|\?)/i;

interface Line {
  /** The first word of the answer, and where it starts in the reply. */
  word: string;
  at: number;
  rest: string;
}

function linesFor({ name }: PromptQuestion, text: string, isAlone: boolean): Line[] {
  const read = (lead: string, rest: string): Line[] =>
    [...text.matchAll(new RegExp(`(${lead}${WRAP})(\\w+)(?=(${rest}))`, 'gi'))].map(
      ({ 1: before = '', 2: word = '', 3: after = '', index }) => ({ word, at: index + before.length, rest: after }),
    );
  // Models also write "Goal met" for `goal_met`, a row of a table, or the answer on the next line.
  const named = read(`\\b${name.replaceAll('_', '(?:\\\\?_| )')}${WRAP}[ \\t]*[:=|]${WRAP}${GAP}`, '.*');
  return named.length || !isAlone ? named : read('^\\s*', `(?: or \\w+)?\\W*$`);
}

/** The probability of each option by its name, the pick first. Undefined if the pick is no option. */
function sharesOf(question: PromptQuestion, lines: Line[], reply: Completion): Map<string, number> | undefined {
  const names = question.options.map(({ name }) => name);
  const optionNamed = (word: string = ''): string | undefined =>
    names.find((name) => name.toLowerCase() === word.toLowerCase());
  const [line] = lines;
  if (line?.word.toLowerCase() === 'unsure')
    return new Map(names.map((name) => [name, Math.min(1 / names.length, STATED.noPick)]));
  const pick = optionNamed(line?.word);
  if (!line || !pick) return undefined;
  // A model that answers one question twice, and differently, has named a runner-up.
  const others = [RUNNER_UP.exec(line.rest)?.[1], ...lines.map(({ word }) => word)].map(optionNamed);
  const runnerUp = others.find((name) => name && name !== pick);
  if (runnerUp) return new Map([[pick, STATED.hedged as number]]).set(runnerUp, STATED.runnerUp);
  if (DOUBT.test(line.rest)) return new Map([[pick, STATED.doubted]]);
  return sharesFromTokens(reply.tokens, line.at, pick, names) ?? new Map([[pick, STATED.bare]]);
}

/** An answer as Jev's API gives it. A pick outside the options is passed on, for `Answers` to refuse if it is read. */
function answerTo(question: PromptQuestion, lines: Line[], reply: Completion): unknown {
  const { type, options } = question;
  const shares = sharesOf(question, lines, reply);
  const word = lines[0]?.word ?? '';
  if (!shares) return type === 'choice' ? { type, choice: word, probabilities: { [word]: STATED.bare } } : word;
  const [pick] = shares.keys();
  const shareOf = (name: string): number => shares.get(name) ?? 0;
  if (type === 'noul') {
    const isOpen = word.toLowerCase() === 'unsure' || shareOf(pick ?? '') === STATED.doubted;
    // What neither answer got counts against the pick, but never turns a no into a yes.
    return { type, noul: isOpen ? 0.5 : pick === 'yes' ? shareOf('yes') : Math.min(0.5, 1 - shareOf('no')) };
  }
  const probabilities = Object.fromEntries(options.map(({ name, key }) => [key, shareOf(name)]));
  if (type === 'choice') return { type, choice: options.find(({ name }) => name === pick)?.key, probabilities };
  const total = options.reduce((sum, { name }) => sum + shareOf(name), 0);
  const weighted = options.reduce((sum, { name }, level) => sum + level * shareOf(name), 0);
  return { type, score: weighted / total, probabilities };
}

/** The answers by question id. A question that the reply leaves out has none. */
export function answersIn(reply: Completion, questions: readonly PromptQuestion[]): Record<string, unknown> {
  return Object.fromEntries(
    questions.flatMap((question) => {
      const lines = linesFor(question, reply.text, questions.length === 1);
      return lines.length ? [[question.id, answerTo(question, lines, reply)]] : [];
    }),
  );
}
