import { hasCode } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import type { Observation } from '../../observer/model.js';
import type { OpResult } from '../../ops/types.js';
import { act } from '../act.js';
import {
  blocked,
  couldBe,
  detectBlocker,
  isBare,
  isBlocker,
  isCaptchaControl,
  refusedCredentials,
  signInBlocker,
  wholePageBlocker,
} from '../blockers.js';
import { actionKey, type Blocker, type Decider, ModelUnavailable, type Move, type Obstacle } from '../decider.js';
import { Halted, LOOK_AND_RESUME, OpRefused, stopped } from '../interrupts.js';
import { contentKeyOf, isLoading } from '../page-state.js';
import { explain, MOST_OPTIONS } from '../resolve-target.js';
import type { DecidedBy, Halt, PauseOption } from '../result.js';
import type { RunCall } from '../run-context.js';
import type { Action } from '../step.js';
import type { StepContext } from '../step-context.js';
import { complete } from './complete-action.js';
import { chooseOption } from './set-value.js';
import { StallDetector } from './stall-detector.js';

const HOW_TO_SAY_IT =
  'Resume with steps, which need no key, using the page’s labels: "click <label>", "set <field> to <value>", "tick <label>", "search <words>". Or set TYPESAFE_API_KEY or OPENROUTER_API_KEY';

type Proposal = Extract<Move, { actions: Action[] }>;

/** Has Jev work a sentence out, an action at a time. Jev picks; the counting and every stop are code's. */
export class FreeGoal {
  readonly #ctx: StepContext;
  /** Whether `verify` can end it: only a goal that is the last step, and only if the checks failed at its start. */
  #endsOnProof: boolean | undefined;
  #stalls = new StallDetector();
  #call: RunCall;
  #mustAct: boolean;
  #hasActed = false;
  /** The last action and the page that it was chosen on, until its effect has been judged. */
  #pending: { page: Observation; action: Action } | undefined;

  constructor(ctx: StepContext) {
    this.#ctx = ctx;
    this.#call = ctx.run.call;
    this.#mustAct = ctx.run.isDoubted;
    ctx.run.isDoubted = false;
  }

  get #wanted(): string {
    return quote(this.#ctx.run.conceal(this.#ctx.step.text));
  }

  async run(): Promise<void> {
    while (!(await this.#ctx.attempt(() => this.#advance())));
  }

  /** One look and one move; true when the goal is reached. */
  async #advance(): Promise<boolean> {
    const ctx = this.#ctx;
    const { decider, run } = ctx;
    if (this.#call !== run.call) [this.#call, this.#stalls] = [run.call, new StallDetector()];
    const isLast = !run.ahead.length && !ctx.loop;
    const holds = isLast && this.#endsOnProof !== false ? (await run.verify())?.pass : undefined;
    if (holds && this.#endsOnProof) return true;
    this.#endsOnProof ??= holds === false;
    if (!decider) {
      throw new ModelUnavailable(
        'no_key',
        `${this.#wanted} does not run by label, and there is no model to work it out`,
        HOW_TO_SAY_IT,
      );
    }
    try {
      return await this.#move(decider, await this.#look());
    } catch (error) {
      // The checks outrank the model: a goal that they prove is done, whatever Jev made of the page.
      const isGivingUp =
        error instanceof Halted && ['failed', 'stopped'].includes(error.halt.status) && !run.call.dryRun;
      if (isGivingUp && isLast && (await run.verify())?.pass) return true;
      throw error;
    }
  }

  /** The page once it is worth asking about, with the last action's effect counted. */
  async #look(): Promise<Observation> {
    const ctx = this.#ctx;
    const pending = this.#pending;
    let { page, isChanged } = await ctx.effectSince(pending?.page, () => ctx.fullSnapshot());
    if (pending) this.#stalls.note(pending.page, pending.action, isChanged);
    this.#pending = undefined;

    const isWaiting = (seen: Observation): boolean =>
      (isLoading(seen) && isBare(seen)) || wholePageBlocker(seen) !== undefined;
    if (isWaiting(page)) {
      const isBrowserCheck = /moment|checking/i.test([page.title, ...page.text].join(' '));
      await ctx.poll(
        isBrowserCheck ? TIMEOUTS.browserCheck : 0,
        async () => !isWaiting(await ctx.snapshot()) || undefined,
      );
      page = await ctx.fullSnapshot();
    }
    const blocker = wholePageBlocker(page) ?? (page.dialog && signInBlocker(page)) ?? this.#refusal(page);
    if (blocker) throw new Halted(blocker);
    return page;
  }

  /** A password that was turned down is not tried again: accounts get locked that way. A resume may bring another. */
  #refusal(page: Observation): Halt | undefined {
    const { history } = this.#ctx.run.log;
    const last = history.at(-1)?.result.op;
    const hasSubmitted = this.#stalls.hasActed && last && (last.op !== 'type' || last.submit);
    return hasSubmitted ? refusedCredentials(page, history) : undefined;
  }

  async #move(decider: Decider, page: Observation): Promise<boolean> {
    const ctx = this.#ctx;
    const move = await this.#ask(decider, page, this.#mustAct);
    this.#mustAct = false;
    if (move.kind === 'done') return this.#believe(move.confidence);
    const { stall } = this.#stalls;
    if (stall) throw this.#giveUp(page, stopped('no progress', stall, LOOK_AND_RESUME));
    const next = move.kind === 'stuck' ? await this.#doubt(decider, page, move.obstacle) : move;
    if (!next) return false;
    if (ctx.run.movesLeft <= 0) {
      const cause = `the goal is not reached after ${plural(ctx.run.call.maxSteps, 'action')}`;
      throw new Halted(stopped('hit max_steps', cause, 'Resume for more'));
    }
    if (next.kind === 'act') await this.#carryOut(page, next.actions, 'jev', next.confidence);
    else {
      const cause = `Jev finds it too close to call what to do next for ${this.#wanted}`;
      await this.#carryOut(page, [await ctx.ask(cause, next.actions.slice(0, MOST_OPTIONS), describe)], 'caller');
    }
    return false;
  }

  #believe(confidence: number): true {
    const outcome = this.#hasActed ? 'ok' : 'already_done';
    this.#ctx.run.log.add(this.#ctx.entry({ outcome, detail: 'Jev reads the page as showing it', confidence }));
    return true;
  }

  #ask(decider: Decider, page: Observation, mustAct: boolean): Promise<Move> {
    const withdrawn = this.#stalls.withdrawnOn(page);
    for (const element of page.elements.filter(isCaptchaControl)) {
      for (const op of ['click', 'toggle', 'type'] as const) withdrawn.add(actionKey({ op: { op }, element }));
    }
    const moves = this.#ctx.run.log.history.filter(
      ({ result }) => result.ok && result.url !== result.fromUrl && result.fromUrl !== 'about:blank',
    );
    const canGoBack = moves.filter(({ action }) => action.op.op === 'back').length * 2 < moves.length;
    return this.#ctx.consult(page, (situation) => decider.nextMove(situation, { withdrawn, mustAct, canGoBack }));
  }

  #giveUp(page: Observation, halt: Halt): Halted {
    return new Halted(detectBlocker(page, this.#ctx.run.log.history, '') ?? halt);
  }

  /** A stop has to be earned: the page gets time to change, and Jev is asked once more. Undefined means look again. */
  async #doubt(decider: Decider, page: Observation, obstacle: Obstacle | Blocker): Promise<Proposal | undefined> {
    const ctx = this.#ctx;
    const blocker = detectBlocker(page, ctx.run.log.history, '');
    if (blocker) throw new Halted(blocker);
    if (isBlocker(obstacle) && couldBe(obstacle, page))
      throw new Halted(blocked(obstacle, 'Jev reads the page as a wall'));
    const known = contentKeyOf(page);
    const hasMoved = async (): Promise<true | undefined> =>
      contentKeyOf(await ctx.fullSnapshot()) !== known || undefined;
    if (this.#stalls.mayLookAgain() && (await ctx.poll(TIMEOUTS.idlePage, hasMoved))) return undefined;
    const halt = explain(page, this.#wanted, isBlocker(obstacle) ? 'no_control' : obstacle);
    const isVague = halt.status === 'failed' && ['no_control', 'no_match'].includes(halt.reason);
    if (isVague && this.#stalls.mayInsist()) {
      const move = await this.#ask(decider, page, true);
      if (move.kind === 'act' || move.kind === 'unsure') return move;
    }
    if (isVague && this.#stalls.wasLastIdle) {
      throw new Halted(
        stopped('no progress', 'the last action changed nothing, and Jev sees no other', LOOK_AND_RESUME),
      );
    }
    throw new Halted(halt);
  }

  async #carryOut(page: Observation, actions: Action[], by: DecidedBy, confidence?: number): Promise<void> {
    const ctx = this.#ctx;
    for (const [index, offered] of actions.entries()) {
      if (index && ctx.run.movesLeft <= 0) return;
      const action = await complete(ctx, page, offered);
      let result: OpResult | undefined;
      try {
        result = await act(ctx, { ...action, by, confidence }).catch((error) => chooseOption(ctx, action, error));
      } catch (error) {
        if (!isInformative(error)) throw error;
        ctx.run.log.add(error.entry);
      }
      ctx.run.movesLeft--;
      this.#hasActed ||= result !== undefined;
      this.#pending = { page, action };
      if (!result || result.url !== result.fromUrl || result.dialog) return;
    }
  }
}

/** A refusal that says something about the page, from which Jev can go on. */
function isInformative(error: unknown): error is OpRefused {
  return (
    error instanceof OpRefused &&
    hasCode(error, 'occluded', 'disabled', 'hidden', 'readonly', 'not_applied', 'no_match', 'ambiguous', 'dialog_open')
  );
}

function describe({ op, element }: Action): PauseOption {
  const fields: Record<string, unknown> = op;
  const words = fields.text ?? fields.label ?? fields.value ?? fields.key ?? fields.dir ?? fields.path;
  const verb = op.op === 'dialog' ? `${op.accept === false ? 'dismiss' : 'accept'} the dialog` : op.op;
  return { does: words === undefined ? verb : `${verb} ${quote(String(words))}`, element };
}
