// The options for what to type into a field: the caller's named values, and spans of the goal.

import type { PageElement } from '../observer/model.js';
import { wordsOf } from '../observer/wording.js';
import { type ChoiceOption, ChoiceQuestion, type Ranking, wireTextOf } from './choice-question.js';
import { wordsOfGoal } from './goal-words.js';
import { withoutQueries } from './masking/mask.js';
import type { RequestBatch } from './request-batch.js';
import { spansOf } from './spans.js';
import { THRESHOLDS } from './thresholds.js';
import { takeWithin } from './tokens.js';

/** Only this much of a goal is cut into spans. */
const GOAL_CHARACTERS = 4_000;

const spelling = (text: string = ''): string => wordsOf(text).join('');

/** Whether a value has the field's name, as `first_name` has for "First name", so that no model need match them. */
export function isNamedAfter(name: string, field: PageElement): boolean {
  return spelling(name) !== '' && spelling(name) === spelling(field.name);
}

/** The named values, each as its placeholder. */
export function valueOptions({ situation }: RequestBatch, names: readonly string[]): ChoiceOption<string>[] {
  return names.map((name, index) => ({
    key: `v${index + 1}`,
    item: `{{${name}}}`,
    words: name,
    rank: Number(situation.entered.has(name)),
    describe: () => `the value {{${name}}}`,
  }));
}

/** A model sees no query, so addresses that differ only there are told apart by their order in the goal. */
function addressesAlike(goal: string): Map<string, string> {
  const words = [...new Set(wordsOfGoal(goal.replace(/["“”`]/g, ' ')).map(({ text }) => text))];
  const notes = new Map<string, string>();
  for (const shown of new Set(words.filter((word) => withoutQueries(word) !== word).map(withoutQueries))) {
    const alike = words.filter((word) => withoutQueries(word) === shown);
    if (alike.length < 2) continue;
    for (const [at, word] of alike.entries()) notes.set(word, `, number ${at + 1} of ${alike.length} in the goal`);
  }
  return notes;
}

/** The parts of the step, and then of the whole goal, that could be typed. */
export function spanOptions({ situation: { step, goal, values }, describer }: RequestBatch): ChoiceOption<string>[] {
  const placeholders = Object.keys(values).map((name) => `{{${name}}}`);
  const spans = [...new Set([step, goal])].flatMap((source) => {
    const text = source.slice(0, GOAL_CHARACTERS);
    const shown = describer.own(text);
    const addresses = addressesAlike(text);
    // A span that cuts through a value or a query would show the part that the mask no longer recognises.
    return spansOf(text)
      .map((span) => ({ span, line: describer.own(span) }))
      .filter(({ line }) => shown.includes(line) && !placeholders.includes(line))
      .map(({ span, line }) => ({ span, line: `"${line}"${addresses.get(span) ?? ''}` }));
  });
  // Spans that read alike once they are masked would split the probability between them.
  const byLine = new Map<string, string>();
  for (const { span, line } of spans) if (!byLine.has(line)) byLine.set(line, span);
  return [...byLine].map(([line, span], index) => ({
    key: `s${index + 1}`,
    item: span,
    words: '',
    rank: index,
    describe: () => line,
  }));
}

/** Asks what goes into a field. `subject` is the field as the model reads it. */
export function textQuestion(
  { maxOptions, maxTokens }: RequestBatch,
  subject: string,
  options: readonly ChoiceOption<string>[],
): ChoiceQuestion<string> {
  const shown = takeWithin(options.slice(0, maxOptions), maxTokens, wireTextOf);
  const instructions = `To do \`goal\`, exactly which text belongs in this field? ${subject}`;
  return new ChoiceQuestion(instructions, shown, options.slice(shown.length));
}

export function sureText({
  options: [best],
  declined,
}: Ranking<string>): { text: string; probability: number } | undefined {
  if (declined || !best || best.probability < THRESHOLDS.text) return undefined;
  return { text: best.option.item, probability: best.probability };
}
