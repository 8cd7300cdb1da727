import type { Answers, Question } from './providers/questions.js';
import { mostRelevant } from './relevance.js';
import { takeWithin } from './tokens.js';

/** Every menu ends with this option, since a choice always picks something. */
const NONE = 'none';

/** One thing that code is ready to do or use, if the model picks it. */
export interface ChoiceOption<Item> {
  /** Made by code, and never like an integer, which JavaScript would reorder. */
  key: string;
  item: Item;
  /** Its words as they are, to rank it by. Never sent. */
  words: string;
  /** Among equally relevant offers, the lower is shown first. */
  rank: number;
  /** The line that the model reads. Called only for offers that are shown. */
  describe(): string;
}

export interface Weighed<Item> {
  offer: ChoiceOption<Item>;
  probability: number;
  /** Its place in the menu. */
  place: number;
}

export interface Ranking<Item> {
  /** The model's choice first, then by probability. */
  offers: Weighed<Item>[];
  /** The model's choice was that none fits. */
  declined: boolean;
}

/** What an option costs beside its description: its key and punctuation. */
export const costOf = (offer: ChoiceOption<unknown>): string => `"${offer.key}":"${offer.describe()}",`;

/** The offers of one choice question. */
export class ChoiceQuestion<Item> {
  constructor(
    readonly instructions: string,
    readonly shown: readonly ChoiceOption<Item>[],
    /** Those that found no room, the most relevant first. */
    readonly rest: readonly ChoiceOption<Item>[] = [],
  ) {}

  /** All the offers if they fit; else those that share most words with `wanted`, still in their own order. */
  static of<Item>(
    instructions: string,
    offers: readonly ChoiceOption<Item>[],
    room: { wanted: string; options: number; tokens: number },
  ): ChoiceQuestion<Item> {
    const fitting = (all: readonly ChoiceOption<Item>[]): ChoiceOption<Item>[] =>
      takeWithin(all.slice(0, room.options), room.tokens, costOf);
    if (offers.length <= room.options && fitting(offers).length === offers.length)
      return new ChoiceQuestion(instructions, offers);
    const byRank = offers.toSorted((a, b) => a.rank - b.rank);
    const ranked = mostRelevant(room.wanted, byRank, ({ words }) => words);
    const kept = new Set(fitting(ranked));
    return new ChoiceQuestion(
      instructions,
      offers.filter((offer) => kept.has(offer)),
      ranked.slice(kept.size),
    );
  }

  question(): Question {
    const lines = this.shown.map((offer) => offer.describe());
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
    const offers = this.shown
      .map((offer, place) => ({ offer, place, probability: probabilities[offer.key] ?? 0 }))
      .sort((a, b) => Number(b.offer.key === choice) - Number(a.offer.key === choice) || b.probability - a.probability);
    return { offers, declined: choice === NONE };
  }
}
