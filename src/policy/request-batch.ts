import type { Situation } from '../runner/decider.js';
import { type ChoiceOption, ChoiceQuestion, costOf, type Ranking } from './choice-question.js';
import type { Describer } from './describer.js';
import type { Exchange } from './probabilities.js';
import type { JevClient } from './providers/jev-client.js';
import type { Answers, Questions } from './providers/questions.js';
import { THRESHOLDS } from './thresholds.js';
import { runsWithin, TOKEN_BUDGETS } from './tokens.js';

/** Ollama's limit. TypeSafe has none. */
const QUESTIONS_PER_REQUEST = 64;
const REQUESTS_AT_ONCE = 4;
const FINALISTS_PER_PART = 3;
/** Bounds what one decision can cost. Past it, the least relevant offers are never shown. */
const MOST_PARTS = 200;

/** The requests that one situation gives rise to. They share a state, and each is charged to the run. */
export class RequestBatch {
  readonly state: Record<string, unknown>;
  readonly #jev: JevClient;
  readonly #searchedInVain: Set<string>;

  /** `searchedInVain` is the run's, and outlives this. */
  constructor(
    jev: JevClient,
    readonly situation: Situation,
    readonly describer: Describer,
    searchedInVain: Set<string>,
  ) {
    this.#searchedInVain = searchedInVain;
    this.#jev = jev;
    this.state = describer.state();
  }

  /** How many offers one choice holds, beside "none". */
  get room(): number {
    return this.#jev.optionLimit - 1;
  }

  menu<Item>(
    instructions: string,
    offers: readonly ChoiceOption<Item>[],
    tokens: number = TOKEN_BUDGETS.mainChoice,
  ): ChoiceQuestion<Item> {
    return ChoiceQuestion.of(instructions, offers, { wanted: this.describer.wanted, options: this.room, tokens });
  }

  async ask(questions: Questions): Promise<Answers> {
    const { state, situation } = this;
    const { model, answers, usage } = await this.#jev.ask(state, questions, situation.deadline);
    const exchange: Exchange = { model, state, questions, answers: answers.given };
    situation.charge({ model: 'jev', ...usage, exchange });
    return answers;
  }

  /** Asks each menu as a question of its own, in as few requests as the limits allow. */
  async rankEach<Item>(menus: ReadonlyMap<string, ChoiceQuestion<Item>>): Promise<Map<string, Ranking<Item>>> {
    const asked = [...menus].map(([id, menu]) => ({ id, menu, question: menu.question() }));
    const requests = runsWithin(asked, QUESTIONS_PER_REQUEST, TOKEN_BUDGETS.questions, ({ question }) =>
      JSON.stringify(question),
    );
    const rankings = new Map<string, Ranking<Item>>();
    for (let at = 0; at < requests.length; at += REQUESTS_AT_ONCE) {
      const sent = requests.slice(at, at + REQUESTS_AT_ONCE).map(async (request) => {
        const answers = await this.ask(Object.fromEntries(request.map(({ id, question }) => [id, question])));
        for (const { id, menu } of request) rankings.set(id, menu.read(answers, id));
      });
      // Every answered request is charged before a failure ends the run.
      await Promise.allSettled(sent);
      await Promise.all(sent);
    }
    return rankings;
  }

  /**
   * Goes on through the offers that a menu had no room for, when `first`, its answer, settled nothing.
   * Probabilities from different questions cannot be compared, so the best of each part meet in a final round.
   */
  async widen<Item>(id: string, menu: ChoiceQuestion<Item>, first: Ranking<Item>): Promise<Ranking<Item>> {
    // The runner asks again before it gives up. On a huge page that has not changed, the same search would be dear.
    const { step, history, page } = this.situation;
    const search = JSON.stringify([menu.instructions, step, history.length, page.url, menu.rest.length]);
    if (!menu.rest.length || this.#searchedInVain.has(search)) return first;
    const parts = runsWithin(menu.rest, this.room, TOKEN_BUDGETS.mainChoice, costOf).slice(0, MOST_PARTS);
    const rankings = await this.rankEach(
      new Map(parts.map((part, index) => [`${id}_part_${index + 1}`, new ChoiceQuestion(menu.instructions, part)])),
    );
    const best = ({ offers }: Ranking<Item>): ChoiceOption<Item>[] =>
      offers
        .slice(0, FINALISTS_PER_PART)
        .filter(({ probability }) => probability >= THRESHOLDS.plausible)
        .map(({ offer }) => offer);
    const challengers = [...rankings.values()].filter(({ declined }) => !declined).flatMap(best);
    if (!challengers.length) {
      this.#searchedInVain.add(search);
      return first;
    }
    const finalists = [...best(first), ...challengers].sort((a, b) => a.rank - b.rank);
    return this.rank(id, this.menu(menu.instructions, finalists), (ranking) => !ranking.declined);
  }

  /** Asks one menu, and widens it unless the answer `settles` the matter. */
  async rank<Item>(
    id: string,
    menu: ChoiceQuestion<Item>,
    settles: (ranking: Ranking<Item>) => boolean,
  ): Promise<Ranking<Item>> {
    const ranking = menu.read(await this.ask({ [id]: menu.question() }), id);
    return settles(ranking) ? ranking : this.widen(id, menu, ranking);
  }
}
