// Holds a run's checks, follows its actions for what they show, and says how the run ends once its steps are done.
import type { Check, Verdict } from '../assertions/schema.js';
import { TIMEOUTS } from '../core/timeouts.js';
import type { Download } from '../observer/observation.js';
import type { OpResult } from '../ops/types.js';
import { OwnMocks } from './own-mocks.js';
import { LOOKING } from './passive-steps.js';
import { endingWithoutProof, haltDespiteProof, onlyTypedInto } from './proof.js';
import type { Ending, Halt } from './result.js';
import type { RunContext } from './run-context.js';
import type { Action, Step } from './step.js';
import type { StepContext } from './step-context.js';
import type { SubmitOutcome } from './submit-outcome.js';
import { type SubmitSetback, Submits } from './submits.js';
import { fillCheck, placeholdersOf } from './values.js';

export class Prover {
  readonly #submits = new Submits();
  readonly #ownMocks = new OwnMocks(() => this.run.call.driver.mocks());
  readonly #earlierDownloads: readonly Download[];
  #checks: readonly Check[];
  /** Whether the checks held before the run acted. Going to the page that the task is about is not yet acting. */
  #heldBefore = false;
  #hasActed = false;
  #runStart: number | undefined;

  constructor(
    private readonly run: Pick<RunContext, 'call' | 'values'>,
    checks: readonly Check[],
  ) {
    this.#checks = checks;
    this.#earlierDownloads = run.call.driver.downloads();
    run.call.driver.retireDownloads();
  }

  /** As they were given, with `{{name}}` left in. */
  get checks(): readonly Check[] {
    return this.#checks;
  }

  /** Errors and requests count from here. A run that never calls this goes by those of its page. */
  async beginAudit(): Promise<void> {
    const { driver, deadline } = this.run.call;
    if (this.#checks.some(({ type }) => type === 'no_errors' || type === 'request_sent'))
      await driver.watchWorkers(deadline);
    this.#runStart = performance.now();
  }

  replaceChecks(checks: readonly Check[]): void {
    [this.#checks, this.#heldBefore] = [checks, false];
  }

  /** Undefined if there are no checks, or they use a value that has yet to be read. */
  async verify(waitMs: number = 0): Promise<Verdict | undefined> {
    const isKnown = (name: string): boolean => Object.hasOwn(this.run.values, name);
    if (!this.#checks.length || !placeholdersOf(this.#checks).every(isKnown)) return undefined;
    const { driver, deadline } = this.run.call;
    return driver.check(
      this.#filledChecks,
      deadline,
      Math.min(waitMs, deadline.remainingMs / 2),
      this.#earlierDownloads,
      this.#runStart,
    );
  }

  async beforeAction(ctx: StepContext, action: Action): Promise<void> {
    // A script may change the page, so it is not run more often than the caller expects.
    if (!this.#hasActed && !LOOKING.includes(action.op.op) && this.#checks.every(({ type }) => type !== 'js'))
      this.#heldBefore = (await this.verify().catch(() => undefined))?.pass === true;
    if (action.op.op === 'mock') this.#ownMocks.haveAllMatched();
    await this.#submits.before(ctx, action);
  }

  afterAction(ctx: StepContext, result: OpResult): Promise<void> {
    const isTravel = result.op.op === 'nav' || (result.element?.role === 'link' && result.url !== result.fromUrl);
    this.#hasActed ||= result.sent === true && !isTravel && !LOOKING.includes(result.op.op);
    const { op } = result;
    if (op.op === 'mock' && result.ok)
      this.#ownMocks.noteOp(Boolean(op.status || op.body || op.headers || op.abort || op.delay_ms));
    return this.#submits.after(ctx, result);
  }

  /** Takes in the errors and answers that have come since the last op, for the reply. */
  async catchUp(ctx: StepContext): Promise<void> {
    await this.#submits.catchUp(ctx, 0);
  }

  submitSetback(ctx: StepContext): Promise<SubmitSetback | undefined> {
    return this.#submits.setback(ctx, Math.min(TIMEOUTS.write, ctx.deadline.remainingMs / 2), this.#heldBefore);
  }

  /** Undefined if checks prove the run. */
  async submitOutcome(ctx: StepContext): Promise<SubmitOutcome | undefined> {
    return this.#checks.length && !this.#heldBefore ? undefined : this.#submits.outcome(ctx);
  }

  /** `last` is the last finished step, and `skipped` the halt of the first that failed under `no_fail`. */
  async judge(ctx: StepContext, last?: Step, skipped?: Halt): Promise<{ ending: Ending; verdict?: Verdict }> {
    if (this.#checks.length && !this.#ownMocks.haveAllMatched())
      await ctx.poll(TIMEOUTS.proof, async () => this.#ownMocks.haveAllMatched() || undefined);
    let verdict = await this.#awaitProof(ctx);
    const { driver, deadline } = this.run.call;
    // A run that went wrong must not become the picture of what is right.
    if (verdict?.pass === false && !skipped && !this.#submits.errorPage() && this.#ownMocks.haveAllMatched())
      verdict = (await driver.updateBaselines?.(this.#filledChecks, verdict, deadline)) ?? verdict;
    if (!verdict?.pass)
      return { ending: skipped ?? (await endingWithoutProof(ctx, this.#submits, verdict, last)), verdict };
    const halt = (await haltDespiteProof(ctx, this.#submits, this.#filledChecks)) ?? this.#ownMocks.halt();
    // Checks that pass on an error page, or past a mock, are no proof, and are not shown as one.
    if (halt) return { ending: halt };
    verdict.heldBefore = this.#heldBefore || undefined;
    verdict.onlyTypedInto = await onlyTypedInto(ctx, this.#filledChecks);
    return { ending: { status: 'done', proof: 'verify' }, verdict };
  }

  /** A page may fetch what it shows only once it has loaded. The wait goes on while such a request is unanswered. */
  async #awaitProof(ctx: StepContext): Promise<Verdict | undefined> {
    // A script may change the page, so it is not run more often than the caller expects.
    if (this.#checks.some(({ type }) => type === 'js')) return this.verify(TIMEOUTS.proof);
    let verdict = await this.verify();
    for (let waited = 0; verdict?.pass === false && waited < TIMEOUTS.loadingPage; waited += TIMEOUTS.proof) {
      if (waited && ctx.deadline.remainingMs < TIMEOUTS.proof * 2) break;
      const { fetching } = await ctx.snapshot();
      verdict = await this.verify(TIMEOUTS.proof);
      if (!fetching) break;
    }
    return verdict;
  }

  get #filledChecks(): Check[] {
    return this.#checks.map((check) => fillCheck(check, this.run.values));
  }
}
