import type { PageElement } from '../observer/model.js';
import type { Move, MoveLimits } from '../runner/decider.js';
import type { Action } from '../runner/step.js';
import type { ConsentRules } from '../safety/consent.js';
import type { Operation } from './actions/operation.js';
import { operationsFor } from './actions/operations.js';
import type { ChoiceQuestion, Ranking } from './choice-question.js';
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
import { CHOICES_SHOWN, contenders, isSure } from './verdicts.js';

const ENDINGS = {
  WAIT: 'Wait, because the page is still loading',
  DONE: 'Done: the goal is achieved',
  BLOCKED: 'Blocked: no action can advance the goal',
};

const NOTHING: Ranking<Action> = { offers: [], declined: true };

/** The field of an action that still lacks its text. */
const fieldToFill = ({ op, element }: Action): PageElement | undefined =>
  op.op === 'type' && op.text === undefined ? element : undefined;

/** An operation with the model's view of it and of its targets. */
interface Candidate {
  operation: Operation;
  probability: number;
  targets: Ranking<Action>;
}

/** One decision: a single request asks for the operation, a target for each operation, goal met and stuck. */
export class FanOut {
  readonly #batch: RequestBatch;
  readonly #limits: MoveLimits;
  readonly #consent: ConsentRules;
  readonly #operations: Operation[];
  readonly #menus = new Map<Operation, ChoiceQuestion<Action>>();
  readonly #form: FormFilling;

  constructor(batch: RequestBatch, limits: MoveLimits, consent: ConsentRules) {
    this.#batch = batch;
    this.#limits = limits;
    this.#consent = consent;
    this.#operations = operationsFor(batch, limits);
    for (const operation of this.#operations) {
      if (!('offers' in operation)) continue;
      const tokens = operation.name === 'CLICK' ? TOKEN_BUDGETS.mainChoice : TOKEN_BUDGETS.sideChoice;
      this.#menus.set(operation, batch.menu(operation.question, operation.offers, tokens));
    }
    const typing = this.#operations.flatMap((one) => (one.name === 'TYPE' && 'offers' in one ? one.offers : []));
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
    const offered = Object.fromEntries(this.#operations.map(({ name, summary }) => [name, summary]));
    return {
      operation: {
        type: 'choice',
        instructions: 'Given `page` and `history`, which operation should come next to achieve `goal`?',
        criteria: { ...offered, ...ENDINGS },
      },
      ...Object.fromEntries(
        [...this.#menus].map(([operation, menu]) => [targetQuestionId(operation), menu.question()]),
      ),
      ...this.#form.questions(),
      goal_met: GOAL_MET,
      stuck: STUCK,
      obstacle: OBSTACLE_OR_BLOCKER,
    };
  }

  /** How likely it is that the goal is met, if that is likely enough. Two answers have to agree, or a third decides. */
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
      .map((weighed) => ({ ...weighed, targets: this.#targetsOf(weighed.operation, answers) }));
    const [first] = candidates;
    const menu = first && this.#menus.get(first.operation);
    if (first?.operation.name === choice && menu && !this.#hasSureTarget(first, answers)) {
      first.targets = await this.#batch.widen(targetQuestionId(first.operation), menu, first.targets);
    }
    return candidates;
  }

  #targetsOf(operation: Operation, answers: Answers): Ranking<Action> {
    if ('offers' in operation) return this.#menus.get(operation)?.read(answers, targetQuestionId(operation)) ?? NOTHING;
    const offer = {
      key: operation.name,
      item: operation.action,
      words: '',
      rank: 0,
      describe: () => operation.summary,
    };
    return { offers: [{ offer, place: 0, probability: 1 }], declined: false };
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
    // Empty fields share the probability when each needs filling. If each has its own text, their order is no matter.
    const texts = contenders(targets)
      .map(fieldToFill)
      .map((field) => field && this.#form.textOf(field, answers));
    return texts.length > 1 && texts.every(Boolean) && new Set(texts).size === texts.length;
  }

  async #sureMove(candidates: Candidate[], answers: Answers): Promise<Move | undefined> {
    const viable = candidates.filter(({ targets }) => !targets.declined);
    const [leader] = viable;
    const best = leader?.targets.offers[0];
    if (!leader || !best || !this.#hasSureTarget(leader, answers)) return undefined;
    const action = best.offer.item;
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

  /** Enter in a field and a click on its form's button do the same, so their probabilities add up. */
  #haveOneEffect(one: Action, targets: Ranking<Action>): boolean {
    const other = targets.offers[0]?.offer.item;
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

  /** Before giving up, shows the model the things to click that it has not seen. */
  async #lookFurther(answers: Answers): Promise<Move | undefined> {
    const [clicking, menu] = [...this.#menus].find(([{ name }]) => name === 'CLICK') ?? [];
    if (!clicking || !menu?.rest.length || answers.choice('operation').choice === clicking.name) return undefined;
    const unseen = await this.#batch.widen(targetQuestionId(clicking), menu, NOTHING);
    return this.#sureMove([{ operation: clicking, probability: 1, targets: unseen }], answers);
  }
}
