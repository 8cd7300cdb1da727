// Decides the next move towards a free goal: builds the questions, asks them together, and weighs the answers.

import type { PageElement } from '../observer/model.js';
import type { Move, MoveLimits } from '../runner/decider.js';
import type { Action } from '../runner/step.js';
import type { ConsentRules } from '../safety/consent.js';
import type { Operation } from './actions/operation.js';
import { operationsFor } from './actions/operations.js';
import type { ChoiceQuestion, Ranking } from './choice-question.js';
import { CHOICES_SHOWN, contenders, isSure } from './confidence.js';
import { completed, isPartial } from './follow-ups.js';
import { FormFilling } from './form-filling.js';
import type { Answers, Questions } from './providers/questions.js';
import type { RequestBatch } from './request-batch.js';
import { riskOf } from './risk.js';
import {
  GOAL_FULLY_MET,
  GOAL_MET,
  OBSTACLE_OR_BLOCKER,
  obstacleIn,
  STUCK,
  targetQuestionId,
} from './standard-questions.js';
import { GATES, type Risk, THRESHOLDS } from './thresholds.js';
import { TOKEN_BUDGETS } from './tokens.js';

const ENDINGS = {
  WAIT: 'Wait, because the page is still loading',
  DONE: 'Done: the goal is achieved',
  BLOCKED: 'Blocked: no action can advance the goal',
};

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
    for (const operation of this.#operations) {
      if (!('options' in operation)) continue;
      const tokens = operation.name === 'CLICK' ? TOKEN_BUDGETS.mainChoice : TOKEN_BUDGETS.sideChoice;
      this.#targetQuestions.set(operation, batch.choiceQuestion(operation.instructions, operation.options, tokens));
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
        ? { kind: 'done', confidence: met }
        : choice === 'WAIT'
          ? { kind: 'stuck', obstacle: 'not_ready' }
          : undefined;
    if (ending && !this.#limits.mustAct) return ending;

    const candidates = await this.#candidates(answers, choice, probabilities);
    const mayAct = this.#limits.mustAct || choice !== 'BLOCKED' || answers.noul('stuck') < THRESHOLDS.yes;
    const move = mayAct ? await this.#sureMove(candidates, answers) : undefined;
    if (move) return move;
    if (ending) return ending;

    const isStuck = choice === 'BLOCKED' || answers.noul('stuck') >= THRESHOLDS.certain;
    const actions = isStuck ? [] : this.#closeCall(candidates, answers);
    if (actions.length) return { kind: 'unsure', actions };
    return (await this.#lookFurther(answers)) ?? { kind: 'stuck', obstacle: obstacleIn(answers) };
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
      obstacle: OBSTACLE_OR_BLOCKER,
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
    if (first?.operation.name === choice && question && !this.#hasSureTarget(first, answers)) {
      first.targets = await this.#batch.widen(targetQuestionId(first.operation), question, first.targets);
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
    const confidence = Math.min(probability, best.probability);
    const field = fieldToFill(action);
    if (!field) return completed(this.#batch, action, confidence);
    return { kind: 'act', actions: this.#form.actionsFrom(field, answers), confidence };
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
