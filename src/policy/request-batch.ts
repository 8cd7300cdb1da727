// Sends questions to Jev, and spreads them over several requests when they do not fit in one.

import type { Situation } from '../runner/decider.js';
import { type ChoiceOption, ChoiceQuestion, type Ranking, wireTextOf } from './choice-question.js';
import type { Describer } from './describer.js';
import type { Exchange } from './probabilities.js';
import type { DecisionModel } from './providers/decision-model.js';
import type { Answers, Questions } from './providers/questions.js';
import { stateOf } from './request-state.js';
import { THRESHOLDS } from './thresholds.js';
import { runsWithin, STATE_BUDGETS, TOKEN_BUDGETS } from './tokens.js';

/** Ollama's limit. TypeSafe has none. */
const QUESTIONS_PER_REQUEST = 64;
const REQUESTS_AT_ONCE = 4;
const FINALISTS_PER_PART = 3;
/** Bounds what one decision can cost. Options beyond this many parts, the least relevant ones, are never shown. */
const MOST_PARTS = 200;

/** The requests about one situation. All of them send the same state, and each is charged to the run. */
export class RequestBatch {
  readonly state: Record<string, unknown>;
  readonly #jev: DecisionModel;
  readonly #searchedInVain: Set<string>;

  /**
   * `searchedInVain` records the calls of `widen` that found nothing. It belongs to the run, and outlives this batch.
   */
  constructor(
    jev: DecisionModel,
    readonly situation: Situation,
    readonly describer: Describer,
    searchedInVain: Set<string>,
  ) {
    this.#searchedInVain = searchedInVain;
    this.#jev = jev;
    this.state = stateOf(describer, situation);
  }

  /** For a choice among options, which needs less of the page than a judgement of it does. */
  shortenState(): void {
    Object.assign(this.state, stateOf(this.describer, this.situation, STATE_BUDGETS.brief));
  }

  /** How many options one question can hold, not counting "none". */
  get maxOptions(): number {
    return this.#jev.optionLimit - 1;
  }

  /** How many estimated tokens the options of one question can hold. */
  get maxTokens(): number {
    return Math.min(TOKEN_BUDGETS.mainChoice, this.#jev.choiceTokenLimit(this.state));
  }

  choiceQuestion<Item>(
    instructions: string,
    options: readonly ChoiceOption<Item>[],
    tokens: number = TOKEN_BUDGETS.mainChoice,
  ): ChoiceQuestion<Item> {
    return ChoiceQuestion.of(instructions, options, {
      wanted: this.describer.wanted,
      options: this.maxOptions,
      tokens: Math.min(tokens, this.maxTokens),
    });
  }

  async ask(questions: Questions): Promise<Answers> {
    const { state, situation } = this;
    const { model, answers, usage } = await this.#jev.ask(state, questions, situation.deadline);
    const exchange: Exchange = { model, state, questions, answers: answers.given };
    situation.charge({ model: 'jev', ...usage, exchange });
    return answers;
  }

  /**
   * Asks all the questions in as few requests as the limits allow, and returns each ranking under its question's id.
   */
  async rankEach<Item>(questions: ReadonlyMap<string, ChoiceQuestion<Item>>): Promise<Map<string, Ranking<Item>>> {
    const asked = [...questions].map(([id, question]) => ({ id, question, wire: question.toWire() }));
    const requests = runsWithin(asked, QUESTIONS_PER_REQUEST, TOKEN_BUDGETS.questions, ({ wire }) =>
      JSON.stringify(wire),
    );
    const rankings = new Map<string, Ranking<Item>>();
    for (let at = 0; at < requests.length; at += REQUESTS_AT_ONCE) {
      const sent = requests.slice(at, at + REQUESTS_AT_ONCE).map(async (request) => {
        const answers = await this.ask(Object.fromEntries(request.map(({ id, wire }) => [id, wire])));
        for (const { id, question } of request) rankings.set(id, question.read(answers, id));
      });
      // Every answered request is charged before a failure ends the run.
      await Promise.allSettled(sent);
      await Promise.all(sent);
    }
    return rankings;
  }

  /**
   * Asks about the options that did not fit in `question`, part by part, when its `first` answer settled nothing.
   * Probabilities from different questions cannot be compared, so the best of each part meet in a final round.
   */
  async widen<Item>(id: string, question: ChoiceQuestion<Item>, first: Ranking<Item>): Promise<Ranking<Item>> {
    // The runner asks again before it gives up. On a huge, unchanged page, repeating the search would be costly.
    const { step, history, page } = this.situation;
    const search = JSON.stringify([question.instructions, step, history.length, page.url, page.total]);
    if (!question.rest.length || this.#searchedInVain.has(search)) return first;
    const parts = runsWithin(question.rest, this.maxOptions, this.maxTokens, wireTextOf).slice(0, MOST_PARTS);
    const rankings = await this.rankEach(
      new Map(parts.map((part, index) => [`${id}_part_${index + 1}`, new ChoiceQuestion(question.instructions, part)])),
    );
    const best = ({ options }: Ranking<Item>): ChoiceOption<Item>[] =>
      options
        .slice(0, FINALISTS_PER_PART)
        .filter(({ probability }) => probability >= THRESHOLDS.plausible)
        .map(({ option }) => option);
    const challengers = [...rankings.values()].filter(({ declined }) => !declined).flatMap(best);
    if (!challengers.length) {
      this.#searchedInVain.add(search);
      return first;
    }
    const finalists = [...best(first), ...challengers].sort((a, b) => a.rank - b.rank);
    return this.rank(id, this.choiceQuestion(question.instructions, finalists), (ranking) => !ranking.declined);
  }

  /** Asks one question. Unless `settles` accepts the answer, goes on to the options that did not fit. */
  async rank<Item>(
    id: string,
    question: ChoiceQuestion<Item>,
    settles: (ranking: Ranking<Item>) => boolean,
  ): Promise<Ranking<Item>> {
    const ranking = question.read(await this.ask({ [id]: question.toWire() }), id);
    return settles(ranking) ? ranking : this.widen(id, question, ranking);
  }
}
