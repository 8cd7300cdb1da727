// Decides the next move towards a free goal: builds the questions, asks them together, and weighs the answers.

import type { PageElement } from '../observer/model.js';
import type { Blocker, Move, MoveLimits, Obstacle } from '../runner/decider.js';
import type { Action } from '../runner/step.js';
import type { ConsentRules } from '../safety/consent.js';
import type { Operation } from './actions/operation.js';
import { operationsFor } from './actions/operations.js';
import type { ChoiceQuestion, RankedOption, Ranking } from './choice-question.js';
import { CHOICES_SHOWN, contenders, isSure } from './confidence.js';
import { completed, isPartial } from './follow-ups.js';
import { FormFilling } from './form-filling.js';
import { firstOfSeveral } from './joint-actions.js';
import type { Answers, Questions } from './providers/questions.js';
import { comparesItems } from './relevance.js';
import type { RequestBatch } from './request-batch.js';
import { riskOf } from './risk.js';
import { shortlist, unseenRivals } from './shortlist.js';
import {
  GOAL_FULLY_MET,
  GOAL_MET,
  OBSTACLE_OR_BLOCKER,
  obstacleIn,
  STUCK,
  targetQuestionId,
} from './standard-questions.js';
import { GATES, type Risk, THRESHOLDS } from './thresholds.js';
import { TARGET_BUDGETS, TOKEN_BUDGETS } from './tokens.js';

const ENDINGS = {
  WAIT: 'Wait, because the page is still loading',
  DONE: 'Done: the goal is achieved',
  BLOCKED: 'Blocked: no action can advance the goal',
};

/** A page this bare may be a wall or an error. */
const FEW_CONTROLS = 15;
const ON_FIELDS = ['TYPE', 'SELECT', 'TOGGLE'];
const NOTHING: Ranking<Action> = { options: [], declined: true };

/** The field that a `type` action is for, if the action still lacks its text. */
const fieldToFill = ({ op, element }: Action): PageElement | undefined =>
  op.op === 'type' && op.text === undefined ? element : undefined;

/** An operation, with the probability that the model gave it and the model's ranking of its targets. */
interface Candidate {
  operation: Operation;
  probability: number;
  targets: Ranking<Action>;
}

/**
 * One decision. A single request asks which operation comes next, which target each operation would have, whether the
 * goal is met, and whether the run is stuck.
 */
export class FanOut {
  readonly #batch: RequestBatch;
  readonly #limits: MoveLimits;
  readonly #consent: ConsentRules;
  readonly #operations: Operation[];
  readonly #targetQuestions = new Map<Operation, ChoiceQuestion<Action>>();
  readonly #form: FormFilling;

  constructor(batch: RequestBatch, limits: MoveLimits, consent: ConsentRules) {
    this.#batch = batch;
    this.#limits = limits;
    this.#consent = consent;
    this.#operations = operationsFor(batch, limits);
    // A goal that compares items, and the last request before giving up, get as much of the page as fits.
    const isBrief = !limits.mustAct && !comparesItems(batch.situation.step);
    if (isBrief) batch.shortenState();
    for (const operation of this.#operations) {
      if (!('options' in operation)) continue;
      const { name, instructions, options } = operation;
      const budget = TARGET_BUDGETS[name === 'CLICK' ? 'click' : ON_FIELDS.includes(name) ? 'field' : 'other'];
      const most = name === 'CLICK' ? TOKEN_BUDGETS.mainChoice : TOKEN_BUDGETS.sideChoice;
      this.#targetQuestions.set(
        operation,
        isBrief ? shortlist(batch, instructions, options, budget) : batch.choiceQuestion(instructions, options, most),
      );
    }
    const typing = this.#operations.flatMap((one) => (one.name === 'TYPE' && 'options' in one ? one.options : []));
    this.#form = new FormFilling(
      batch,
      typing.flatMap(({ item }) => item.element ?? []),
    );
    if (limits.mustAct) batch.state.note = 'The goal is not confirmed yet. Some action may still be needed.';
  }

  async decide(): Promise<Move> {
    const answers = await this.#batch.ask(this.#questions());
    const { choice, probabilities } = answers.choice('operation');
    const met = await this.#completion(answers, choice, probabilities[choice] ?? 0);
    const ending: Move | undefined =
      met !== undefined
        ? { kind: 'done', confidence: met, isCertain: met >= THRESHOLDS.certain }
        : choice === 'WAIT'
          ? { kind: 'stuck', obstacle: 'not_ready' }
          : undefined;
    if (ending && !this.#limits.mustAct) return ending;

    const candidates = await this.#candidates(answers, choice, probabilities);
    const mayAct = this.#limits.mustAct || choice !== 'BLOCKED' || answers.noul('stuck') < THRESHOLDS.yes;
    const move = mayAct
      ? ((await this.#insteadOfScroll(candidates, answers)) ?? (await this.#sureMove(candidates, answers)))
      : undefined;
    if (move) return move;
    if (ending) return ending;

    const isStuck = choice === 'BLOCKED' || answers.noul('stuck') >= THRESHOLDS.certain;
    const actions = isStuck ? [] : this.#closeCall(candidates, answers);
    if (actions.length) return (await this.#firstOfSeveral(candidates, answers)) ?? { kind: 'unsure', actions };
    return (await this.#lookFurther(answers)) ?? { kind: 'stuck', obstacle: await this.#obstacle(answers) };
  }

  /** Few decisions end stuck, so the reason is asked for in advance only where there are signs of it. */
  get #mayBeStuck(): boolean {
    return this.#limits.mustAct || this.#batch.situation.page.elements.length <= FEW_CONTROLS;
  }

  async #obstacle(answers: Answers): Promise<Obstacle | Blocker> {
    return obstacleIn(this.#mayBeStuck ? answers : await this.#batch.ask({ obstacle: OBSTACLE_OR_BLOCKER }));
  }

  #questions(): Questions {
    const summaries = Object.fromEntries(this.#operations.map(({ name, summary }) => [name, summary]));
    return {
      operation: {
        type: 'choice',
        instructions: 'Given `page` and `history`, which operation should come next to achieve `goal`?',
        criteria: { ...summaries, ...ENDINGS },
      },
      ...Object.fromEntries(
        [...this.#targetQuestions].map(([operation, question]) => [targetQuestionId(operation), question.toWire()]),
      ),
      ...this.#form.questions(),
      goal_met: GOAL_MET,
      stuck: STUCK,
      ...(this.#mayBeStuck && { obstacle: OBSTACLE_OR_BLOCKER }),
    };
  }

  /**
   * The probability that the goal is met, or undefined if that is too low. The `operation` and `goal_met` answers have
   * to agree. If only one of them says "done", and says so firmly, a stricter question decides.
   */
  async #completion(answers: Answers, choice: string, probability: number): Promise<number | undefined> {
    const met = answers.noul('goal_met');
    if (choice === 'DONE' && met >= THRESHOLDS.yes) return met;
    const isDisputed = choice === 'DONE' ? probability >= GATES.submit.operation : met >= THRESHOLDS.certain;
    if (!isDisputed) return undefined;
    const fullyMet = (await this.#batch.ask({ goal_met: GOAL_FULLY_MET })).noul('goal_met');
    return fullyMet >= THRESHOLDS.yes ? fullyMet : undefined;
  }

  /** The plausible operations, the model's choice first. */
  async #candidates(answers: Answers, choice: string, probabilities: Record<string, number>): Promise<Candidate[]> {
    const candidates = this.#operations
      .map((operation) => ({ operation, probability: probabilities[operation.name] ?? 0 }))
      .filter(({ operation, probability }) => operation.name === choice || probability >= THRESHOLDS.plausible)
      .sort(
        (a, b) =>
          Number(b.operation.name === choice) - Number(a.operation.name === choice) || b.probability - a.probability,
      )
      .map((rated) => ({ ...rated, targets: this.#targetsOf(rated.operation, answers) }));
    const [first] = candidates;
    const question = first && this.#targetQuestions.get(first.operation);
    if (first?.operation.name !== choice || !question) return candidates;
    const id = targetQuestionId(first.operation);
    const [best] = first.targets.options;
    if (!best || !this.#hasSureTarget(first, answers)) {
      first.targets = await this.#batch.widen(id, question, first.targets);
      return candidates;
    }
    const rivals = unseenRivals(this.#batch, question, best.option);
    if (rivals.length) {
      const inOrder = 'options' in first.operation ? first.operation.options.filter((one) => rivals.includes(one)) : [];
      first.targets = await this.#batch.rank(
        id,
        this.#batch.choiceQuestion(question.instructions, inOrder),
        () => false,
      );
    }
    return candidates;
  }

  #targetsOf(operation: Operation, answers: Answers): Ranking<Action> {
    if ('options' in operation)
      return this.#targetQuestions.get(operation)?.read(answers, targetQuestionId(operation)) ?? NOTHING;
    const option = {
      key: operation.name,
      item: operation.action,
      words: '',
      rank: 0,
      describe: () => operation.summary,
    };
    return { options: [{ option, place: 0, probability: 1 }], declined: false };
  }

  #riskOf({ op, element }: Action): Risk {
    const { dialog } = this.#batch.situation.page;
    if (op.op === 'keys' && op.key === 'Escape') return 'navigate';
    if (op.op === 'dialog' && op.accept && this.#consent.isConsequential(dialog?.message ?? '')) return 'destroy';
    return riskOf(op.op, element, this.#consent);
  }

  #hasSureTarget({ targets }: Candidate, answers: Answers): boolean {
    if (isSure(targets, (action) => this.#riskOf(action))) return true;
    if (targets.declined) return false;
    // Empty fields split the probability when each needs filling. If each has its own text, any can go first.
    const texts = contenders(targets)
      .map(fieldToFill)
      .map((field) => field && this.#form.textOf(field, answers));
    return texts.length > 1 && texts.every(Boolean) && new Set(texts).size === texts.length;
  }

  async #sureMove(candidates: Candidate[], answers: Answers): Promise<Move | undefined> {
    const viable = candidates.filter(({ targets }) => !targets.declined);
    const [leader] = viable;
    const best = leader?.targets.options[0];
    if (!leader || !best || !this.#hasSureTarget(leader, answers)) return undefined;
    const action = best.option.item;
    const alike = viable.filter((other) => other === leader || this.#haveOneEffect(action, other.targets));
    const probability = Math.min(
      1,
      alike.reduce((sum, other) => sum + other.probability, 0),
    );
    if (probability < GATES[this.#riskOf(action)].operation) return undefined;
    return this.#moveWith(action, Math.min(probability, best.probability), answers);
  }

  async #moveWith(action: Action, confidence: number, answers: Answers): Promise<Move> {
    const field = fieldToFill(action);
    if (!field) return completed(this.#batch, action, confidence);
    return { kind: 'act', actions: this.#form.actionsFrom(field, answers), confidence };
  }

  async #firstOfSeveral(candidates: Candidate[], answers: Answers): Promise<Move | undefined> {
    const rated = candidates
      .filter(({ targets }) => !targets.declined)
      .flatMap(({ probability, targets }) =>
        targets.options.map((one) => ({ option: one.option, probability: probability * one.probability })),
      );
    const first = await firstOfSeveral(this.#batch, rated, (action) => this.#riskOf(action));
    return first && this.#moveWith(first.action, first.confidence, answers);
  }

  /**
   * A model scrolls to look for a control, though a control can be used wherever it is. So a sure target goes first,
   * and the links that did not fit are searched, unless the last scroll has brought no new ones.
   */
  async #insteadOfScroll([first]: Candidate[], answers: Answers): Promise<Move | undefined> {
    const { step, history } = this.#batch.situation;
    if (!first?.operation.name.startsWith('SCROLL') || /\bscroll/i.test(step)) return undefined;
    const used = new Set(history.map(({ action }) => action.element?.ref));
    // Asked to suppose a click, a model may well name Save while it still looks for a field.
    const isSought = ({ op, element }: Action): boolean =>
      !used.has(element?.ref) &&
      (element?.offscreen === true || element?.href !== undefined) &&
      !element.inSearch &&
      ['navigate', 'enter'].includes(this.#riskOf({ op, element }));
    const sought = (ranking: Ranking<Action>): RankedOption<Action>[] =>
      isSure(ranking, () => 'destroy') ? ranking.options.slice(0, 1).filter(({ option }) => isSought(option.item)) : [];
    const asked = [...this.#targetQuestions].filter(([{ name }]) => name === 'CLICK' || ON_FIELDS.includes(name));
    let best = asked.flatMap(([operation]) => sought(this.#targetsOf(operation, answers))).at(-1);
    const [clicking, question] = asked.find(([{ name }]) => name === 'CLICK') ?? [];
    const last = history.at(-1);
    const isSearched = last?.action.op.op === 'scroll' && last.delta?.added.length === 0;
    if (!best && clicking && question && !isSearched)
      [best] = sought(await this.#batch.widen(targetQuestionId(clicking), question, NOTHING));
    return best && this.#moveWith(best.option.item, best.probability, answers);
  }

  /**
   * Pressing Enter in a field and clicking its form's only submit button do the same, so their probabilities add up.
   */
  #haveOneEffect(one: Action, targets: Ranking<Action>): boolean {
    const other = targets.options[0]?.option.item;
    const formSentBy = ({ op, element }: Action): string | undefined =>
      op.op === 'keys' || (op.op === 'click' && element?.submits) ? element?.form : undefined;
    const form = formSentBy(one);
    if (!other || form === undefined || form !== formSentBy(other) || !isSure(targets, () => 'submit')) return false;
    return (
      this.#batch.situation.page.elements.filter((element) => element.submits && element.form === form).length === 1
    );
  }

  /** The likeliest actions over all plausible operations, for the caller to choose from. */
  #closeCall(candidates: Candidate[], answers: Answers): Action[] {
    const withText = (action: Action): Action => {
      const field = fieldToFill(action);
      return field ? { ...action, op: { op: 'type', text: this.#form.textOf(field, answers) } } : action;
    };
    return candidates
      .filter(({ targets }) => !targets.declined)
      .flatMap(({ targets }) => contenders(targets))
      .filter((action) => !isPartial(action))
      .slice(0, CHOICES_SHOWN)
      .map(withText);
  }

  /** Before giving up, shows the model the click targets that did not fit in the first request. */
  async #lookFurther(answers: Answers): Promise<Move | undefined> {
    const [clicking, question] = [...this.#targetQuestions].find(([{ name }]) => name === 'CLICK') ?? [];
    if (!clicking || !question?.rest.length || answers.choice('operation').choice === clicking.name) return undefined;
    const unseen = await this.#batch.widen(targetQuestionId(clicking), question, NOTHING);
    return this.#sureMove([{ operation: clicking, probability: 1, targets: unseen }], answers);
  }
}
