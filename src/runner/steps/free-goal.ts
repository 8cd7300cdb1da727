import type { Verdict } from '../../assertions/schema.js';
import { hasCode } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import type { Observation } from '../../observer/observation.js';
import type { OpResult } from '../../ops/types.js';
import { act } from '../act.js';
import {
  blocked,
  couldBeBlocker,
  detectBlocker,
  isBlocker,
  isCaptchaControl,
  isSparse,
  refusedCredentials,
  signInBlocker,
  wholePageBlocker,
} from '../blockers.js';
import { actionKey, type Blocker, type Decider, type Move, type Obstacle } from '../decider.js';
import { Halted, LOOK_AND_RESUME, OpRefused, stopped } from '../interrupts.js';
import { contentKeyOf, isLoading, nameFor } from '../page-state.js';
import { isPassive, savesStorage } from '../passive-steps.js';
import { explain, MOST_OPTIONS } from '../resolve-target.js';
import type { DecidedBy, Halt, PauseOption } from '../result.js';
import type { RunCall } from '../run-context.js';
import type { Action } from '../step.js';
import type { StepContext } from '../step-context.js';
import { describeUnsent, mayLeaveUnsent, type UnsentEdit, unsentEdits } from '../unsent-edits.js';
import { completeAction } from './complete-action.js';
import { chooseOption } from './set-value.js';
import { StallDetector } from './stall-detector.js';

/** On a page of more controls, reading the row of each would take too long. */
const DETAILED_UP_TO = 500;

type Proposal = Extract<Move, { actions: Action[] }>;

/**
 * Has Jev work out a sentence, one action at a time. Jev only picks actions; this class keeps the budgets and decides
 * when to stop.
 */
export class FreeGoal {
  readonly #ctx: StepContext;
  readonly #decider: Decider;
  /** Whether passing checks end the goal. They do only if it is the last step and they failed when it started. */
  #endsOnProof: boolean | undefined;
  #stalls = new StallDetector();
  #call: RunCall;
  #mustAct: boolean;
  #hasActed = false;
  /** Why the last action was refused, if it was. */
  #refusal: string | undefined;
  /** Where the goal's own actions start in the run's history. */
  readonly #start: number;
  /** The last action and the page that it was chosen on, kept until the next read shows whether it had an effect. */
  #pending: { page: Observation; action: Action } | undefined;

  constructor(ctx: StepContext, decider: Decider) {
    this.#decider = decider;
    this.#ctx = ctx;
    this.#call = ctx.run.call;
    this.#start = ctx.run.log.history.length;
    this.#mustAct = ctx.run.wasDoneRefuted;
    ctx.run.wasDoneRefuted = false;
  }

  get #wanted(): string {
    return quote(this.#ctx.run.conceal(this.#ctx.step.text));
  }

  async run(): Promise<void> {
    while (!(await this.#ctx.attempt(() => this.#advance())));
  }

  /** Reads the page and makes one move. True when the goal is reached. */
  async #advance(): Promise<boolean> {
    const ctx = this.#ctx;
    const [decider, run] = [this.#decider, ctx.run];
    if (this.#call !== run.call) [this.#call, this.#stalls] = [run.call, new StallDetector()];
    const isLast = run.ahead.every(savesStorage) && !ctx.loop;
    const holds = isLast && this.#endsOnProof !== false ? (await run.verify())?.pass : undefined;
    if (holds && this.#endsOnProof) return true;
    this.#endsOnProof ??= holds === false;
    try {
      return await this.#move(decider, await this.#look());
    } catch (error) {
      // The checks outrank the model: a goal that they prove is done, whatever Jev made of the page.
      const isGivingUp =
        error instanceof Halted && ['failed', 'stopped'].includes(error.halt.status) && !run.call.dryRun;
      if (isGivingUp && isLast && (await this.#verdictOnGoal())?.pass) return true;
      throw error;
    }
  }

  /** Undefined with no checks. `no_errors` holds on an untouched page, so alone it says nothing of the goal. */
  async #verdictOnGoal(): Promise<Verdict | undefined> {
    const verdict = await this.#ctx.run.verify();
    return verdict?.results.some(({ type }) => type !== 'no_errors') ? verdict : undefined;
  }

  /** Reads the page, notes the last action's effect, and waits out a loading screen or a browser check. */
  async #look(): Promise<Observation> {
    const ctx = this.#ctx;
    const pending = this.#pending;
    let { page, isChanged } = await ctx.effectSince(pending?.page, () => ctx.fullSnapshot(DETAILED_UP_TO));
    if (pending) this.#stalls.note(pending.page, pending.action, isChanged);
    this.#pending = undefined;

    const isWaiting = (seen: Observation): boolean =>
      (isLoading(seen) && isSparse(seen)) || wholePageBlocker(seen) !== undefined;
    if (isWaiting(page)) {
      const isBrowserCheck = /moment|checking/i.test([page.title, ...page.text].join(' '));
      await ctx.poll(
        isBrowserCheck ? TIMEOUTS.browserCheck : 0,
        async () => !isWaiting(await ctx.snapshot()) || undefined,
      );
      page = await ctx.fullSnapshot(DETAILED_UP_TO);
    }
    const blocker = wholePageBlocker(page) ?? (page.dialog && signInBlocker(page)) ?? this.#rejectedPassword(page);
    if (blocker) throw new Halted(blocker);
    return page;
  }

  /** Halts if the site rejected the password, since retrying can lock the account. A resume may bring another. */
  #rejectedPassword(page: Observation): Halt | undefined {
    const { history } = this.#ctx.run.log;
    const last = history.at(-1)?.result.op;
    const hasSubmitted = this.#stalls.hasActed && last && (last.op !== 'type' || last.submit);
    return hasSubmitted ? refusedCredentials(page, history) : undefined;
  }

  async #move(decider: Decider, page: Observation): Promise<boolean> {
    const ctx = this.#ctx;
    const wasDoubted = this.#mustAct;
    const move = await this.#ask(decider, page, wasDoubted);
    this.#mustAct = false;
    if (move.kind === 'done') await this.#doubtBaselessDone(move.isCertain);
    if (move.kind === 'done') return this.#weighDone(page, move.confidence, wasDoubted);
    const { stall } = this.#stalls;
    if (stall) throw this.#giveUp(page, stopped('no progress', stall, LOOK_AND_RESUME));
    const next = move.kind === 'stuck' ? await this.#handleStuck(decider, page, move.obstacle) : move;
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

  /**
   * A weak model says "done" to anything. Where that follows no action, or a refused one, and no checks lie ahead, the
   * caller decides.
   */
  async #doubtBaselessDone(isCertain: boolean | undefined): Promise<void> {
    const ctx = this.#ctx;
    const refusal = this.#refusal;
    if ((!refusal && (isCertain || this.#hasActed)) || (await this.#verdictOnGoal())) return;
    const cause = refusal
      ? `Jev reads ${this.#wanted} as reached, but its last action was refused: ${refusal}`
      : `nothing was done for ${this.#wanted}: Jev reads it as reached already, but is not certain`;
    await ctx.ask(cause, ['accept'], () => ({ does: 'take it as reached' }));
    this.#refusal = undefined;
  }

  /**
   * Over a form that was edited and not sent, Jev is asked once more. If it stays with "done", the caller decides,
   * however sure Jev is: pressing Save unasked could do as much harm as not pressing it.
   */
  async #weighDone(page: Observation, confidence: number, wasDoubted: boolean): Promise<boolean> {
    const ctx = this.#ctx;
    const { log, ahead } = ctx.run;
    const edits = unsentEdits(log.history.slice(this.#start), page);
    const tell = (edit: UnsentEdit): string => describeUnsent(edit, quote(nameFor(edit.field)));
    const accept = (): true => {
      const left = ahead.every(isPassive) ? edits.at(-1) : undefined;
      if (left) log.notices.push({ kind: 'note', text: tell(left) });
      return this.#acceptDone(confidence);
    };
    const edit = edits.findLast((each) => !mayLeaveUnsent(ctx.step.text, each, ahead));
    if (!edit) return accept();
    this.#mustAct = !wasDoubted;
    if (!wasDoubted) return false;
    const senders = edit.senders.filter(({ element }) => !element?.disabled).slice(0, MOST_OPTIONS - 1);
    const cause = `Jev reads ${this.#wanted} as reached, but ${tell(edit)}`;
    const choice = await ctx.ask<Action | 'leave'>(cause, [...senders, 'leave'], (option) =>
      option === 'leave' ? { does: 'leave it unsent' } : describe(option),
    );
    if (choice === 'leave') return accept();
    await this.#carryOut(page, [choice], 'caller');
    return false;
  }

  #acceptDone(confidence: number): true {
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
    return this.#ctx.askModel(page, (situation) => decider.nextMove(situation, { withdrawn, mustAct, canGoBack }));
  }

  #giveUp(page: Observation, halt: Halt): Halted {
    return new Halted(detectBlocker(page, this.#ctx.run.log.history, '') ?? halt);
  }

  /**
   * Handles Jev's answer that it is stuck. Before the run halts, the page gets time to change and Jev is asked for its
   * best action. Returns undefined if the page changed and has to be read again.
   */
  async #handleStuck(decider: Decider, page: Observation, obstacle: Obstacle | Blocker): Promise<Proposal | undefined> {
    const ctx = this.#ctx;
    const blocker = detectBlocker(page, ctx.run.log.history, '');
    if (blocker) throw new Halted(blocker);
    if (isBlocker(obstacle) && couldBeBlocker(obstacle, page))
      throw new Halted(blocked(obstacle, 'Jev reads the page as a wall'));
    const known = contentKeyOf(page);
    const hasMoved = async (): Promise<true | undefined> =>
      contentKeyOf(await ctx.fullSnapshot(DETAILED_UP_TO)) !== known || undefined;
    if (this.#stalls.mayLookAgain() && (await ctx.poll(TIMEOUTS.idlePage, hasMoved))) return undefined;
    const halt = explain(page, this.#wanted, isBlocker(obstacle) ? 'no_control' : obstacle);
    const isVague = halt.status === 'failed' && ['no_control', 'no_match'].includes(halt.reason);
    if (isVague && this.#stalls.mayForceAction()) {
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
      const action = await completeAction(ctx, page, offered);
      let result: OpResult | undefined;
      try {
        result = await act(ctx, { ...action, by, confidence }).catch((error) => chooseOption(ctx, action, error));
        this.#refusal = undefined;
      } catch (error) {
        if (!isInformative(error)) throw error;
        ctx.run.log.add(error.entry);
        this.#refusal = error.message;
      }
      ctx.run.movesLeft--;
      this.#hasActed ||= result !== undefined;
      this.#pending = { page, action };
      if (!result || result.url !== result.fromUrl || result.dialog) return;
    }
  }
}

/** Whether a failed op tells Jev something about the page, such as that a control is covered, so the goal can go on. */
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
