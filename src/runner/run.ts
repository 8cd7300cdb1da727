// Runs a plan's steps in order, pauses when the caller is needed, and checks the outcome at the end.

import type { Check, Verdict } from '../assertions/schema.js';
import { Failure } from '../core/failure.js';
import { plural } from '../core/text.js';
import type { Observation } from '../observer/observation.js';
import type { OpResult } from '../ops/types.js';
import { Secrets } from '../safety/secrets.js';
import { openStart } from './act.js';
import { requireOffered } from './choice.js';
import { type CallState, conclude, withoutReserve } from './conclude.js';
import { NOT_READ, namesKeptBy, namesNeededBy, requireValues, withFound } from './found-values.js';
import { isSetUp } from './grammar/set-up.js';
import { ReplaceSteps, SkipStep } from './interrupts.js';
import { Prover } from './prover.js';
import type { Ending, Halt, RunResult } from './result.js';
import type { RowRound } from './row-round.js';
import type { ResumeInput, RunCall, RunContext, RunDependencies } from './run-context.js';
import { RunLog } from './run-log.js';
import { sensitiveTextsIn } from './sensitive.js';
import type { Action, Step, Values } from './step.js';
import { StepContext } from './step-context.js';
import { StepQueue } from './step-queue.js';
import { perform } from './steps/perform.js';
import type { SubmitOutcome } from './submit-outcome.js';
import type { SubmitSetback } from './submits.js';
import { ValueRecord } from './value-record.js';
import { placeholdersIn, placeholdersOf, placeholdersOfStep } from './values.js';

/** What a run has to do: the address to open, the steps, and the checks that prove the task done. */
export interface Plan {
  goal: string;
  url?: string;
  steps: readonly Step[];
  values: Values;
  verify: readonly Check[];
  skipIfDone?: boolean;
  /** Steps to fall back on if every step finishes and the checks fail. They run once, and only with a decider. */
  otherwise?: readonly Step[];
  /**
   * Translates the steps that a resume brings, for a plan whose own steps are worded differently, as a macro's are.
   * Returns undefined if the given steps change nothing.
   */
  interpret?(steps: readonly Step[]): readonly Step[] | undefined;
}

/**
 * One task, from its first step to its proof. The work is a single coroutine: a halt suspends the coroutine where it
 * stands and a resume wakes it there, so a finished step is never done again.
 */
export class Run implements RunContext {
  readonly log: RunLog;
  readonly valueRecord = new ValueRecord();
  goal: string;
  readonly found = new Map<string, string>();
  row: RowRound | undefined;
  movesLeft = 0;
  beforeSearch: Observation | undefined;
  wasDoneRefuted = false;
  readonly #plan: Plan;
  readonly #secrets = new Secrets([]);
  #given: Values;
  #call: RunCall;
  #callState: CallState = { startedAt: 0, resumedAt: 0, notes: [] };
  readonly #prover: Prover;
  readonly #queue: StepQueue;
  #otherwise: readonly Step[] | undefined;
  #hasOpened = false;

  #paused: { halt: Halt; wake(answer: ResumeInput): void } | undefined;
  #reply: { resolve(result: RunResult): void; reject(error: unknown): void } | undefined;

  constructor(
    plan: Plan,
    readonly deps: RunDependencies,
    call: RunCall,
  ) {
    this.#plan = plan;
    this.#call = call;
    this.goal = plan.goal;
    this.#given = plan.values;
    this.#prover = new Prover(this, plan.verify);
    this.#queue = new StepQueue(plan.steps);
    this.#otherwise = deps.decider && plan.otherwise;
    this.log = new RunLog(deps.watchers);

    this.#keepSecretsIn(plan.steps);
  }

  get call(): RunCall {
    return this.#call;
  }

  get values(): Values {
    return this.found.size ? withFound(this.#given, this.found) : this.#given;
  }

  get keptNames(): string[] {
    return namesKeptBy([...this.#queue.finished, ...this.#queue.remaining]);
  }

  get ahead(): readonly Step[] {
    return this.#queue.ahead;
  }

  get isInStep(): boolean {
    return this.#queue.current !== undefined;
  }

  get hasChecks(): boolean {
    return this.#prover.checks.length > 0;
  }

  get namedValues(): string[] {
    const steps = [...this.#queue.finished, ...this.#queue.ahead];
    return [
      ...placeholdersIn(this.#plan.url ?? ''),
      ...steps.flatMap(placeholdersOfStep),
      ...placeholdersOf(this.#prover.checks),
    ];
  }

  start(): Promise<RunResult> {
    const result = this.#begin(this.#call);
    this.deps.decider?.warmUp();
    this.#runToEnd().then(
      (done) => this.#reply?.resolve(done),
      (error) => this.#reply?.reject(error),
    );
    return result;
  }

  /** Continues a paused run. Throws, and stays paused, if `answer` has a choice that the pause did not offer. */
  resume(answer: ResumeInput, call: RunCall): Promise<RunResult> {
    const paused = this.#paused;
    if (!paused) throw new Failure('invalid_request', 'this run is not paused', 'Wait for the call that is running it');
    requireOffered(answer.choice, paused.halt);
    this.#paused = undefined;
    const result = this.#begin(call);
    this.goal = answer.goal || this.goal;
    this.#given = { ...this.#given, ...answer.values };
    for (const name of Object.keys(answer.values ?? {})) if (this.keptNames.includes(name)) this.found.delete(name);
    if (answer.verify?.length) this.#prover.replaceChecks(answer.verify);
    const steps = this.#replacementSteps(answer, paused.halt);
    this.#hasOpened ||= answer.opening !== undefined;
    this.#keepSecretsIn(steps ?? []);
    this.log.emit({ kind: 'resume', replaced: steps !== undefined });
    paused.wake({ ...answer, steps });
    return result;
  }

  async pause(halt: Halt): Promise<ResumeInput> {
    const result = await this.#conclude(this.row ? { ...halt, cause: this.row.placed(halt.cause) } : halt);
    const answer = await new Promise<ResumeInput>((wake) => {
      this.#paused = { halt, wake };
      this.#reply?.resolve(result);
    });
    if (answer.steps) throw new ReplaceSteps(answer.steps);
    return answer;
  }

  verify(waitMs?: number): Promise<Verdict | undefined> {
    return this.#prover.verify(waitMs);
  }

  beforeAction(action: Action, step: Step): Promise<void> {
    return this.#prover.beforeAction(new StepContext(this, step), action);
  }

  afterAction(result: OpResult, step: Step): Promise<void> {
    return this.#prover.afterAction(new StepContext(this, step), result);
  }

  /** What speaks against the run's submits, once it has ended or paused. */
  submitSetback(): Promise<SubmitSetback | undefined> {
    return this.#prover.submitSetback(new StepContext(this, { kind: 'goal', text: 'verify' }));
  }

  submitOutcome(): Promise<SubmitOutcome | undefined> {
    return this.#prover.submitOutcome(new StepContext(this, { kind: 'goal', text: 'verify' }));
  }

  finishStep(): void {
    this.#queue.finishCurrent();
  }

  divideStep(step: Step, parts: readonly Step[]): boolean {
    this.#keepSecretsIn(parts);
    return this.#queue.divide(step, parts);
  }

  conceal(text: string): string {
    return this.#secrets.redact(text);
  }

  keepSecret(text: string): void {
    if (!placeholdersIn(text).length) this.#secrets.remember(text);
  }

  #keepSecretsIn(steps: readonly Step[]): void {
    for (const text of sensitiveTextsIn(steps)) this.keepSecret(text);
  }

  /** Starts a call with fresh budgets. The promise resolves at the run's next pause, or at its end. */
  #begin(call: RunCall): Promise<RunResult> {
    this.#call = { ...call, deadline: withoutReserve(call.deadline) };
    this.#callState = { startedAt: performance.now(), resumedAt: this.log.trace.length, notes: [] };
    this.movesLeft = call.maxSteps;
    return new Promise((resolve, reject) => {
      this.#reply = { resolve, reject };
    });
  }

  /** The steps that a resume puts in place of the remaining steps, or undefined if the two lists are the same. */
  #replacementSteps({ steps: given, opening }: ResumeInput, halt: Halt): readonly Step[] | undefined {
    const queue = this.#queue;
    const meant = given && this.#plan.interpret ? this.#plan.interpret(given) : given;
    const steps = meant && queue.dividedAsBefore(meant);
    // A sign-in that the site rejected has to be done again, so its finished steps are not dropped from the list.
    const isRetry = halt.status === 'blocked' && halt.reason === 'credentials';
    const rest = !steps ? queue.remaining : isRetry ? steps : queue.unfinishedOf(steps);
    const done = steps ? steps.length - rest.length : 0;
    if (done)
      this.#callState.notes.push(`the first ${plural(done, 'step')} given had been done, and did not run again`);
    if (!queue.areRemaining(rest)) return opening ? [opening, ...rest] : rest;
    // The queue's own steps are kept, since the record of sent actions knows them.
    return opening && [opening, ...queue.remaining];
  }

  async #runToEnd(): Promise<RunResult> {
    for (;;) {
      try {
        const ending = await this.#runSteps();
        if (ending) return await this.#conclude(ending);
      } catch (error) {
        if (!(error instanceof ReplaceSteps)) throw error;
        this.#queue.replace(error.steps);
      }
    }
  }

  /**
   * Opens the page, does the queued steps and checks the outcome. Returns undefined if the queue has to run again,
   * after a resume or with the fallback steps.
   */
  async #runSteps(): Promise<Ending | undefined> {
    const ctx = new StepContext(this, { kind: 'goal', text: this.#plan.url ? `go to ${this.#plan.url}` : 'start' });
    await ctx.attempt(async () => this.#requireValues());
    if (!this.#hasOpened) {
      if (this.#plan.url) await this.#doSteps(isSetUp);
      await ctx.attempt(() => this.#open(ctx));
      if (this.#plan.skipIfDone && (await ctx.attempt(() => this.#isDoneAlready(ctx)))) return this.#endAsDoneAlready();
    }
    const queue = this.#queue;
    // A sign-in is saved once it is proven, so that a failed one cannot replace a good file.
    await this.#doSteps(() => !queue.hasOnlySavesAhead);
    const verifyCtx = new StepContext(this, { kind: 'goal', text: 'verify' });
    let ending = await verifyCtx.attempt(() => this.#checkOutcome(verifyCtx));
    // The checks come first, since moving the focus may close what they look for.
    if (ending.status === 'done' && (await verifyCtx.attempt(() => this.valueRecord.atEnd(verifyCtx))))
      ending = await verifyCtx.attempt(() => this.#checkOutcome(verifyCtx));
    if (ending.status === 'done') ending = await this.#saveStorage(ending);
    if (ending.status === 'done') return ending;
    // Only checks that fail call for the fallback. After any other doubt, it would do the task a second time.
    if (ending.status === 'unconfirmed' && this.#callState.verdict && this.#otherwise) {
      queue.replace([...this.#otherwise, ...queue.ahead]);
      this.#otherwise = undefined;
      return undefined;
    }
    await this.pause(ending);
    queue.replace(queue.remaining);
    if (queue.hasOnlySavesAhead && queue.finished.at(-1)?.kind === 'goal' && this.hasChecks && this.deps.decider) {
      if (!(await verifyCtx.attempt(() => this.verify()))?.pass)
        queue.replace([...queue.finished.splice(-1), ...queue.ahead]);
      this.wasDoneRefuted = true;
    }
    return undefined;
  }

  /** Does the saves that waited for the run to be `done`. */
  async #saveStorage(done: Ending): Promise<Ending> {
    const { verdict } = this.#callState;
    await this.#doSteps();
    // A pause for consent begins a new call.
    this.#callState.verdict = verdict;
    return this.#queue.skipped[0]?.halt ?? done;
  }

  /** Does the queued steps, for as long as they are `isDue`. */
  async #doSteps(isDue: (step: Step) => boolean = () => true): Promise<void> {
    const queue = this.#queue;
    for (let step = queue.takeNext(isDue); step; step = queue.takeNext(isDue)) {
      try {
        await perform(new StepContext(this, step, queue.ahead[0]));
        queue.finishCurrent();
      } catch (error) {
        if (!(error instanceof SkipStep)) throw error;
        queue.skipped.push({ step, halt: error.halt });
      }
    }
  }

  #requireValues(): void {
    const kept = new Set<string>();
    const inSteps = namesNeededBy(this.#queue.ahead, kept);
    const inChecks = placeholdersOf(this.#prover.checks).filter((name) => !kept.has(name));
    requireValues([...placeholdersIn(this.#plan.url ?? ''), ...inSteps, ...inChecks], this.values);
  }

  async #open(ctx: StepContext): Promise<void> {
    const { url, steps } = this.#plan;
    if (url || steps.length) await this.#prover.beginAudit();
    if (url) await openStart(ctx, url);
    else if (ctx.url) {
      ctx.driver.domainPolicy.assertAllowed(ctx.url);
      this.deps.lock?.admit(ctx.url);
    }
    this.#hasOpened = true;
  }

  /** For `skipIfDone`: whether the checks hold before any step has run. If they do, the steps are dropped. */
  async #isDoneAlready(ctx: StepContext): Promise<boolean> {
    // A page that has not drawn yet lacks every text, which would pass a check for absence.
    await ctx.poll(0, async () => undefined);
    const verdict = await this.verify();
    if (!verdict?.pass) return false;
    this.#callState.verdict = verdict;
    this.#queue.replace(this.#queue.trailingSaves);
    return true;
  }

  /** A sign-in that was already made is still saved. */
  async #endAsDoneAlready(): Promise<Ending | undefined> {
    const ending = await this.#saveStorage({ status: 'done', proof: 'already' });
    if (ending.status === 'done') return ending;
    await this.pause(ending);
    this.#queue.replace(this.#queue.remaining);
    return undefined;
  }

  async #checkOutcome(ctx: StepContext): Promise<Ending> {
    const { skipped, finished } = this.#queue;
    requireValues(placeholdersOf(this.#prover.checks), this.values, NOT_READ);
    const { ending, verdict } = await this.#prover.judge(ctx, finished.at(-1), skipped[0]?.halt);
    this.#callState.verdict = verdict;
    if (ending.status !== 'done' || !verdict) return ending;
    if (skipped.length)
      this.#callState.notes.push(`${plural(skipped.length, 'step')} failed, and the checks pass all the same`);
    this.#queue.replace(this.#queue.ahead);
    return ending;
  }

  async #conclude(ending: Ending): Promise<RunResult> {
    if (ending.status !== 'done') await this.#prover.catchUp(new StepContext(this, { kind: 'goal', text: 'verify' }));
    const { remaining } = this.#queue;
    return conclude(this, ending, { ...this.#callState, remaining });
  }
}
