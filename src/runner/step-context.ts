import type { Deadline } from '../core/deadline.js';
import { hasCode } from '../core/failure.js';
import { poll } from '../core/poll.js';
import { TIMEOUTS } from '../core/timeouts.js';
import type { Driver } from '../driver/driver.js';
import type { Observation, PageElement, ReadRequest, Role } from '../observer/model.js';
import type { OpName } from '../ops/schema.js';
import { signInBlocker } from './blockers.js';
import type { Decider, Situation } from './decider.js';
import { haltOf, isStale, OpRefused, ReplaceSteps, RetryStep, SkipStep } from './interrupts.js';
import { hasChanged, isEmpty, isLoading } from './page-state.js';
import type { Halt, PauseOption, TraceEntry } from './result.js';
import type { RunContext } from './run-context.js';
import type { Step, StepEnv } from './step.js';

/** What a loop keeps from round to round. */
export interface LoopMemory {
  round: number;
  /** For each step of the body, the controls like the one that it took before, in page order. */
  alike: Map<Step, () => Promise<PageElement[]>>;
  consented: Set<Step>;
}

const STALE_RETRIES = 3;
const EFFECT_MS = 400;
const FULL_SNAPSHOT: ReadRequest = {
  baseline: 'survey',
  maxRows: Number.POSITIVE_INFINITY,
  maxText: 20_000,
  moreOptions: 5_000,
};

/** One step while it is being done. */
export class StepContext {
  /** What the caller chose, or consented to. It stands only for that very element, or for its twin after a redraw. */
  chosen?: PageElement;
  consented?: PageElement;
  #modelMs = 0;

  constructor(
    readonly run: RunContext,
    readonly step: Step,
    readonly next?: Step,
    readonly loop?: LoopMemory,
  ) {}

  get driver(): Driver {
    return this.run.call.driver;
  }

  get deadline(): Deadline {
    return this.run.call.deadline;
  }

  get url(): string {
    return this.driver.tabs().find(({ current }) => current)?.url ?? '';
  }

  /** How long to wait for a label before turning to whoever decides next. */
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

  /** Does `work`, and does it again from its start after each halt, once resumed. It must not repeat what it finished. */
  async attempt<T>(work: () => Promise<T>): Promise<T> {
    for (let retries = 0; ; ) {
      try {
        this.deadline.check('working on the steps');
        return await work();
      } catch (error) {
        if (error instanceof ReplaceSteps || error instanceof SkipStep) throw error;
        if (error instanceof RetryStep || (isStale(error) && retries++ < STALE_RETRIES)) continue;
        const halt = (await this.#passwordBlocker(error)) ?? haltOf(error, this.deadline.isOver);
        await this.#halt(halt, error instanceof OpRefused ? error.entry : undefined);
        retries = 0;
      }
    }
  }

  /** Halts after something that must not be done again: on resume the run goes on from here. */
  haltOnce(halt: Halt): Promise<void> {
    return this.#halt(halt);
  }

  /** A server's request for a password stops a step as a dialog does, but is for a person to answer. */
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

  /** The caller's pick among `items`. */
  async ask<T>(cause: string, items: readonly T[], describe: (item: T) => PauseOption): Promise<T> {
    const next = 'Resume with the number of an option as choice, or with other steps';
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

  /** The page under the usual cap, compared with the last read of that `baseline`. */
  snapshot(baseline?: string): Promise<Observation> {
    return this.driver.observe({ baseline }, this.deadline);
  }

  /** The controls of these roles, in page order. There is a cap, so on a large page a `label` to resemble helps. */
  async controls(roles: readonly Role[], label: string = ''): Promise<PageElement[]> {
    const found = await this.driver.candidates({ label, roles }, this.deadline);
    return found.filter(({ role }) => roles.includes(role));
  }

  /** Reads the page again, on the baseline of `before`. One that seems unchanged gets a moment to answer. */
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

  /** The whole page, for a model to choose from. */
  async fullSnapshot(): Promise<Observation> {
    const page = await this.driver.observe(FULL_SNAPSHOT, this.deadline);
    this.run.log.noteRead(page);
    return page;
  }

  /** Puts a question to the model, and counts its time towards the next line of the trace. */
  async consult<T>(page: Observation, question: (situation: Situation) => Promise<T>): Promise<T> {
    const { log, values, goal } = this.run;
    const started = performance.now();
    try {
      return await question({
        goal: this.step.text === goal.trim() ? this.step.text : this.run.conceal(goal),
        step: this.step.kind === 'goal' ? this.step.text : this.run.conceal(this.step.text),
        values,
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
    let isBusy = false;
    const lookAtPage = async (): Promise<T | undefined> => {
      this.deadline.check('waiting for the page');
      isBusy = this.#expectsMore(await this.snapshot());
      return look();
    };
    return poll(lookAtPage, {
      deadline: this.deadline,
      timeoutMs: () => (isBusy ? TIMEOUTS.loadingPage : idleMs),
      nextChange: (limit) => this.driver.nextChange(limit),
      until: (found) => found !== undefined,
    });
  }

  /** A page that the last action left with nothing on it, as when a list's last row goes, has not yet to load. */
  #expectsMore(page: Observation): boolean {
    const last = this.run.log.history.at(-1)?.result;
    const wasEmptied = isEmpty(page) && last?.element !== undefined && last.url === last.fromUrl;
    return wasEmptied ? page.loading : isLoading(page);
  }

  /** A line of the trace, about this step unless `facts` say otherwise. */
  entry(facts: Partial<TraceEntry>): TraceEntry {
    const step = this.run.conceal(this.step.text);
    const modelMs = this.#modelMs;
    this.#modelMs = 0;
    const by = modelMs ? 'jev' : this.step.kind === 'recorded' ? 'macro' : 'local';
    const round = this.loop?.round;
    return { step, round, op: 'step', subject: step, outcome: 'ok', by, modelMs, pageMs: 0, notices: [], ...facts };
  }

  alreadyDone(detail: string, confidence?: number): void {
    this.run.log.add(this.entry({ outcome: 'already_done', detail, confidence }));
  }
}
