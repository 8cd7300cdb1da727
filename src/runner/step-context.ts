// What the code of every step works with: page reads, polls, retries, pauses, questions to the model and the trace.

import type { Deadline } from '../core/deadline.js';
import { hasCode } from '../core/failure.js';
import { poll } from '../core/poll.js';
import { TIMEOUTS } from '../core/timeouts.js';
import type { Driver } from '../driver/driver.js';
import type { Evidence } from '../observer/grades.js';
import type { PageElement, Role } from '../observer/model.js';
import type { Observation, ReadRequest } from '../observer/observation.js';
import type { OpName } from '../ops/schema.js';
import { signInBlocker } from './blockers.js';
import type { Decider, Situation } from './decider.js';
import { includingFound } from './found-values.js';
import { haltOf, isStale, OpRefused, ReplaceSteps, RetryStep, SkipStep } from './interrupts.js';
import { LoopRows } from './loop-rows.js';
import { contentKeyOf, hasChanged, isEmpty, isLoading } from './page-state.js';
import type { Halt, PauseOption, TraceEntry } from './result.js';
import type { RunContext } from './run-context.js';
import type { Step, StepEnv } from './step.js';
import { placeholdersIn } from './values.js';

/** What a loop keeps from round to round. */
export interface LoopMemory {
  round: number;
  /**
   * For each step of the body, a search for the controls like the control that the step acted on in an earlier round.
   * The search gives them in page order.
   */
  alike: Map<Step, () => Promise<PageElement[]>>;
  /** For each step of the body, the list that it works through. */
  rows: Map<Step, LoopRows>;
  /** How well the first round matched each target of the body. No later round acts on less. */
  evidence: Map<string, Evidence>;
  /** The steps of the body that have consent, each with a test of the controls that the consent covers. */
  consented: Map<Step, (element: PageElement | undefined) => boolean>;
}

const STALE_RETRIES = 3;
const EFFECT_MS = 400;
const FULL_SNAPSHOT: ReadRequest = {
  baseline: 'full_snapshot',
  maxRows: Number.POSITIVE_INFINITY,
  maxText: 20_000,
  moreOptions: 5_000,
};

/** The state of one step while it runs. */
export class StepContext {
  /**
   * The element that the caller chose at a pause. The choice holds only for that element, or for an identical element
   * (see `areTwins`) after the page redraws.
   */
  chosen?: PageElement;
  /** The element that the caller consented to act on. Consent carries over a redraw as `chosen` does. */
  consented?: PageElement;
  #modelMs = 0;
  #hasEnded = false;

  constructor(
    readonly run: RunContext,
    readonly step: Step,
    readonly next?: Step,
    readonly loop?: LoopMemory,
  ) {}

  get driver(): Driver {
    const { row, call } = this.run;
    return row ? row.confine(call.driver) : call.driver;
  }

  get deadline(): Deadline {
    return this.run.call.deadline;
  }

  get url(): string {
    return this.driver.tabs().find(({ current }) => current)?.url ?? '';
  }

  /** How long to wait for a label to appear before asking the model or the caller. */
  get targetTimeoutMs(): number {
    return this.decider ? TIMEOUTS.beforeModel : TIMEOUTS.idlePage;
  }

  get decider(): Decider | undefined {
    return this.run.deps.decider;
  }

  /** The op that the next step starts with, where that is known beforehand. */
  get nextOp(): OpName | undefined {
    const { next } = this;
    return next?.kind === 'op' || next?.kind === 'recorded' ? next.op.op : next?.kind === 'set' ? 'type' : undefined;
  }

  get env(): StepEnv {
    return { driver: this.driver, deadline: this.deadline, values: this.run.values, round: this.loop?.round };
  }

  /**
   * Runs `work` until it succeeds. A stale element is retried at once, a few times. Any other error pauses the run, and
   * a resume runs `work` again from its start. `act` then leaves out the presses that `work` had already sent.
   */
  async attempt<T>(work: () => Promise<T>): Promise<T> {
    const { sent } = this.run.log;
    const since = sent.now;
    for (let retries = 0; ; ) {
      try {
        this.deadline.check('working on the steps');
        const outcome = await work();
        sent.setInterrupted(since, false);
        return outcome;
      } catch (error) {
        sent.setInterrupted(since, true);
        if (error instanceof ReplaceSteps || error instanceof SkipStep) throw error;
        if (error instanceof RetryStep || (isStale(error) && retries++ < STALE_RETRIES)) continue;
        const halt = (await this.#passwordBlocker(error)) ?? haltOf(error, this.deadline.isOver);
        if (halt.status === 'blocked') sent.forgetLinks(since);
        await this.#halt(halt, error instanceof OpRefused ? error.entry : undefined);
        retries = 0;
      }
    }
  }

  /** Announces the end of the step, once. */
  end(): void {
    if (!this.#hasEnded) this.run.log.emit({ kind: 'step_end', step: this.step });
    this.#hasEnded = true;
  }

  /** Puts `parts` in place of this step, which then has no end of its own. False for a step inside another. */
  divide(parts: readonly Step[]): boolean {
    const isDivided = this.run.divideStep(this.step, parts);
    this.#hasEnded ||= isDivided;
    return isDivided;
  }

  /** Pauses after an action that must not be repeated. A resume continues from here instead of retrying. */
  haltOnce(halt: Halt): Promise<void> {
    return this.#halt(halt);
  }

  /** An HTTP password prompt fails an op as any dialog does. Only a person can answer it, so it is a blocker. */
  async #passwordBlocker(error: unknown): Promise<Halt | undefined> {
    const page = hasCode(error, 'dialog_open') ? await this.snapshot().catch(() => undefined) : undefined;
    return page?.dialog?.type === 'auth' ? signInBlocker(page) : undefined;
  }

  async #halt(halt: Halt, entry?: TraceEntry): Promise<void> {
    if (halt.status === 'failed') {
      const failure = { code: halt.reason, cause: halt.cause, next: halt.next };
      this.run.log.add(entry ?? this.entry({ outcome: 'failed', failure }));
      if (this.run.call.noFail && this.run.isInStep) throw new SkipStep(halt);
    }
    await this.run.pause(halt);
  }

  /** Pauses for the caller to choose one of `items`. A resume without a choice retries the step. */
  async ask<T>(cause: string, items: readonly T[], describe: (item: T) => PauseOption, hint: string = ''): Promise<T> {
    const next = `Resume with the number of an option as choice, or with other steps${hint}`;
    const { choice = 0 } = await this.run.pause({
      status: 'needs_decision',
      cause,
      next,
      options: items.map(describe),
    });
    const item = items[choice - 1];
    if (item === undefined) throw new RetryStep();
    return item;
  }

  /** Reads the page, up to the usual cap on rows. Its delta is against the last read of the same `baseline`. */
  snapshot(baseline?: string): Promise<Observation> {
    return this.driver.observe({ baseline }, this.deadline);
  }

  /**
   * The controls of these roles, in page order. The list is capped, so on a large page pass a `label` to get only the
   * controls whose names resemble it.
   */
  async controls(roles: readonly Role[], label: string = ''): Promise<PageElement[]> {
    const found = await this.driver.candidates({ label, roles }, this.deadline);
    return found.filter(({ role }) => roles.includes(role));
  }

  /** In a loop, the list that this step works through. */
  get rows(): LoopRows | undefined {
    if (this.loop && !this.loop.rows.has(this.step)) this.loop.rows.set(this.step, new LoopRows());
    return this.loop?.rows.get(this.step);
  }

  /**
   * Reads the page again and says whether it changed since `before`. `read` has to use the baseline of `before`. A page
   * that seems unchanged gets a moment to react, and is then read once more.
   */
  async effectSince(
    before: Observation | undefined,
    read: () => Promise<Observation>,
  ): Promise<{ page: Observation; isChanged: boolean }> {
    const page = await read();
    if (!before || hasChanged(before, page)) return { page, isChanged: true };
    if (!(await this.driver.nextChange(this.deadline.within(EFFECT_MS)))) return { page, isChanged: false };
    const later = await read();
    return { page: later, isChanged: hasChanged(page, later) };
  }

  /** The whole page, for a model to choose from. See `ReadRequest` for `detailedUpTo`. */
  async fullSnapshot(detailedUpTo?: number): Promise<Observation> {
    const page = await this.driver.observe({ ...FULL_SNAPSHOT, detailedUpTo }, this.deadline);
    this.run.log.noteRead(page);
    return page;
  }

  /** Puts a question to the model, and counts its time towards the next line of the trace. */
  async askModel<T>(page: Observation, question: (situation: Situation) => Promise<T>): Promise<T> {
    const { log, values, goal } = this.run;
    const started = performance.now();
    try {
      return await question({
        goal: this.step.text === goal.trim() ? this.step.text : this.run.conceal(goal),
        step: this.step.kind === 'goal' ? this.step.text : this.run.conceal(this.step.text),
        values: includingFound(values, placeholdersIn(this.step.text)),
        entered: log.entered,
        page,
        tabs: this.driver.tabs(),
        history: log.history,
        deadline: this.deadline,
        charge: (charge) => log.charge(charge),
      });
    } finally {
      const ms = performance.now() - started;
      this.#modelMs += ms;
      log.bill.modelMs += ms;
    }
  }

  /** Polls until `look` finds something: for `idleMs` on a page at rest, and for longer on one that is loading. */
  poll<T>(idleMs: number, look: () => Promise<T | undefined>): Promise<T | undefined> {
    const startedAt = performance.now();
    let isBusy = false;
    let workingMs = 0;
    let mostControls: number | undefined;
    let content: string | undefined;
    let changedMs = 0;
    const lookAtPage = async (): Promise<T | undefined> => {
      this.deadline.check('waiting for the page');
      const askedAt = performance.now();
      const page = await this.snapshot();
      const wasBlocked = performance.now() - askedAt > idleMs / 2;
      isBusy = this.#expectsMore(page);
      const shown = isBusy ? contentKeyOf(page) : undefined;
      if (shown !== content) changedMs = askedAt - startedAt;
      content = shown;
      // A page is not idle while it loads, waits for an answer, gains controls or runs a long script. A brief wait
      // stays brief.
      const isWorking = isBusy || wasBlocked || page.fetching || page.total > (mostControls ?? page.total);
      mostControls = Math.max(mostControls ?? 0, page.total);
      if (isWorking && idleMs >= TIMEOUTS.idlePage) workingMs = performance.now() - startedAt;
      return look();
    };
    return poll(lookAtPage, {
      deadline: this.deadline,
      timeoutMs: () =>
        isBusy
          ? Math.min(changedMs + TIMEOUTS.loadingPage, TIMEOUTS.progressingPage)
          : Math.max(idleMs, Math.min(workingMs + idleMs, TIMEOUTS.loadingPage)),
      nextChange: (limit) => this.driver.nextChange(limit),
      isAtRest: async () => !isBusy && this.driver.isAtRest(this.deadline),
      until: (found) => found !== undefined,
    });
  }

  /**
   * Whether the page is still loading. An empty page usually is, but not if the last action emptied it, as removing a
   * list's last row does.
   */
  #expectsMore(page: Observation): boolean {
    const last = this.run.log.history.at(-1)?.result;
    const wasEmptied = isEmpty(page) && last?.element !== undefined && last.url === last.fromUrl;
    return wasEmptied ? page.loading : isLoading(page);
  }

  /** Makes a trace entry for this step. `facts` override the defaults. */
  entry(facts: Partial<TraceEntry>): TraceEntry {
    const step = this.run.conceal(this.step.text);
    const modelMs = this.#modelMs;
    this.#modelMs = 0;
    const by = modelMs ? 'jev' : this.step.kind === 'recorded' ? 'macro' : 'local';
    const round = this.loop?.round ?? this.run.row?.number;
    return { step, round, op: 'step', subject: step, outcome: 'ok', by, modelMs, pageMs: 0, notices: [], ...facts };
  }

  alreadyDone(detail: string, confidence?: number): void {
    this.run.log.add(this.entry({ outcome: 'already_done', detail, confidence }));
  }
}
