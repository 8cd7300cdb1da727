// A multiple-choice question for Jev: fits the options into a request, and reads the answer as a ranking.

import type { Answers, Question } from './providers/questions.js';
import { mostRelevant } from './relevance.js';
import { takeWithin } from './tokens.js';

/** Every question ends with this option, because the model always has to pick something. */
const NONE = 'none';

/** One thing that code is ready to do or use, if the model picks it. */
export interface ChoiceOption<Item> {
  /**
   * The option's name in the request. Code makes it, and never like an integer, because JavaScript reorders such keys.
   */
  key: string;
  item: Item;
  /** The option's unmasked words, which rank it by relevance. They are never sent to a model. */
  words: string;
  /** Among equally relevant options, the option with the lower rank is shown first. */
  rank: number;
  /** The line that the model reads. It is built on demand, because most options of a large page are never shown. */
  describe(): string;
}

export interface RankedOption<Item> {
  option: ChoiceOption<Item>;
  probability: number;
  /** The option's index among the options that were shown. */
  place: number;
}

export interface Ranking<Item> {
  /** The model's choice first, then by probability. */
  options: RankedOption<Item>[];
  /** The model's choice was that none fits. */
  declined: boolean;
}

/** An option as it appears in a request, with its key and punctuation, for counting its tokens. */
export const wireTextOf = (option: ChoiceOption<unknown>): string => `"${option.key}":"${option.describe()}",`;

/** One choice question, with the options that the model is shown and the options that did not fit. */
export class ChoiceQuestion<Item> {
  constructor(
    readonly instructions: string,
    readonly shown: readonly ChoiceOption<Item>[],
    /** The options that did not fit, the most relevant first. */
    readonly rest: readonly ChoiceOption<Item>[] = [],
  ) {}

  /** Shows every option if all fit, and else the options that share most words with `wanted`, in their given order. */
  static of<Item>(
    instructions: string,
    options: readonly ChoiceOption<Item>[],
    room: { wanted: string; options: number; tokens: number },
  ): ChoiceQuestion<Item> {
    const fitting = (all: readonly ChoiceOption<Item>[]): ChoiceOption<Item>[] =>
      takeWithin(all.slice(0, room.options), room.tokens, wireTextOf);
    if (options.length <= room.options && fitting(options).length === options.length)
      return new ChoiceQuestion(instructions, options);
    const byRank = options.toSorted((a, b) => a.rank - b.rank);
    const ranked = mostRelevant(room.wanted, byRank, ({ words }) => words);
    const kept = new Set(fitting(ranked));
    return new ChoiceQuestion(
      instructions,
      options.filter((option) => kept.has(option)),
      ranked.slice(kept.size),
    );
  }

  /** The question as a request carries it. Options that read alike are numbered, as in "(2 of 3 alike)". */
  toWire(): Question {
    const lines = this.shown.map((option) => option.describe());
    const totals = new Map<string, number>();
    for (const line of lines) totals.set(line, (totals.get(line) ?? 0) + 1);
    const seen = new Map<string, number>();
    const criteria = Object.fromEntries(
      this.shown.map(({ key }, index) => {
        const line = lines[index] ?? '';
        seen.set(line, (seen.get(line) ?? 0) + 1);
        return [key, totals.get(line) === 1 ? line : `${line} (${seen.get(line)} of ${totals.get(line)} alike)`];
      }),
    );
    criteria[NONE] = this.rest.length ? 'None of these; the page has more that are not listed' : 'None of these';
    return { type: 'choice', instructions: this.instructions, criteria };
  }

  read(answers: Answers, id: string): Ranking<Item> {
    const { choice, probabilities } = answers.choice(id);
    // Rounding can leave the choice a hundredth below another option.
    const options = this.shown
      .map((option, place) => ({ option, place, probability: probabilities[option.key] ?? 0 }))
      .sort(
        (a, b) => Number(b.option.key === choice) - Number(a.option.key === choice) || b.probability - a.probability,
      );
    return { options, declined: choice === NONE };
  }
}
