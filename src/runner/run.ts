import type { Check, Verdict } from '../assertions/schema.js';
import { Failure } from '../core/failure.js';
import { plural, quote } from '../core/text.js';
import type { Observation } from '../observer/model.js';
import { Secrets } from '../safety/secrets.js';
import { openStart } from './act.js';
import { conclude, type Leg, withoutReserve } from './conclude.js';
import { Halted, Replaced, Skipped } from './interrupts.js';
import { endingWithoutProof } from './proof.js';
import type { Ending, Halt, RunResult } from './result.js';
import type { Answer, Call, Course, Equipment } from './run-context.js';
import { Ledger } from './run-log.js';
import { sensitiveTextsIn } from './sensitive.js';
import type { Step, Values } from './step.js';
import { Turn } from './step-context.js';
import { Agenda } from './step-queue.js';
import { perform } from './steps/perform.js';
import { fillCheck, placeholdersIn, placeholdersOf, placeholdersOfStep } from './values.js';

export interface Plan {
  goal: string;
  url?: string;
  steps: readonly Step[];
  values: Values;
  verify: readonly Check[];
  skipIfDone?: boolean;
  /** Run once, where there is a decider, if the steps all finish and the checks fail. */
  otherwise?: readonly Step[];
  /** Reads the steps that a resume brings, where the run's own have other words. Undefined if they are no news. */
  interpret?(steps: readonly Step[]): readonly Step[] | undefined;
}

/** How long the checks get to hold after the last step. */
const PROOF_MS = 3_000;

/**
 * One task, from its first step to its proof. The work is a single coroutine: a halt suspends it where it stands,
 * and a resume wakes it there, so nothing that it finished is ever done again.
 */
export class Run implements Course {
  readonly ledger: Ledger;
  goal: string;
  values: Values;
  movesLeft = 0;
  beforeSearch: Observation | undefined;
  isDoubted = false;
  readonly #plan: Plan;
  readonly #hidden = new Secrets([]);
  #call: Call;
  #leg: Leg = { startedAt: 0, resumedAt: 0, notes: [] };
  #checks: readonly Check[];
  readonly #agenda: Agenda;
  #otherwise: readonly Step[] | undefined;
  #hasOpened = false;
  #paused: { halt: Halt; wake(answer: Answer): void } | undefined;
  #reply: { resolve(result: RunResult): void; reject(error: unknown): void } | undefined;

  constructor(
    plan: Plan,
    readonly equipment: Equipment,
    call: Call,
  ) {
    this.#plan = plan;
    this.#call = call;
    this.goal = plan.goal;
    this.values = plan.values;
    this.#checks = plan.verify;
    this.#agenda = new Agenda(plan.steps);
    this.#otherwise = equipment.decider && plan.otherwise;
    this.ledger = new Ledger(equipment.watchers);
    this.#hide(plan.steps);
  }

  get call(): Call {
    return this.#call;
  }

  get ahead(): readonly Step[] {
    return this.#agenda.ahead;
  }

  get isInStep(): boolean {
    return this.#agenda.current !== undefined;
  }

  get hasChecks(): boolean {
    return this.#checks.length > 0;
  }

  get namedValues(): string[] {
    const steps = [...this.#agenda.finished, ...this.#agenda.ahead];
    return [
      ...placeholdersIn(this.#plan.url ?? ''),
      ...steps.flatMap(placeholdersOfStep),
      ...placeholdersOf(this.#checks),
    ];
  }

  start(): Promise<RunResult> {
    const result = this.#begin(this.#call);
    this.equipment.decider?.warmUp();
    this.#live().then(
      (done) => this.#reply?.resolve(done),
      (error) => this.#reply?.reject(error),
    );
    return result;
  }

  /** Throws, and stays paused, if the answer does not fit the pause. */
  resume(answer: Answer, call: Call): Promise<RunResult> {
    const paused = this.#paused;
    if (!paused) throw new Failure('invalid_request', 'this run is not paused', 'Wait for the call that is running it');
    const offered = paused.halt.status === 'needs_decision' ? paused.halt.options.length : 0;
    if (
      answer.choice !== undefined &&
      !(Number.isInteger(answer.choice) && answer.choice >= 1 && answer.choice <= offered)
    ) {
      const next = offered ? `Give a choice from 1 to ${offered}` : 'Resume without a choice';
      throw new Failure(
        'invalid_request',
        `choice ${answer.choice} is not among the ${plural(offered, 'option')} offered`,
        next,
      );
    }
    this.#paused = undefined;
    const result = this.#begin(call);
    this.goal = answer.goal || this.goal;
    this.values = { ...this.values, ...answer.values };
    this.#checks = answer.verify?.length ? answer.verify : this.#checks;
    const steps = this.#stepsIn(answer, paused.halt);
    this.#hasOpened ||= answer.opening !== undefined;
    this.#hide(steps ?? []);
    this.ledger.emit({ kind: 'resume', replaced: steps !== undefined });
    paused.wake({ ...answer, steps });
    return result;
  }

  async pause(halt: Halt): Promise<Answer> {
    const result = await this.#conclude(halt);
    const answer = await new Promise<Answer>((wake) => {
      this.#paused = { halt, wake };
      this.#reply?.resolve(result);
    });
    if (answer.steps) throw new Replaced(answer.steps);
    return answer;
  }

  async verify(waitMs: number = 0): Promise<Verdict | undefined> {
    if (!this.hasChecks) return undefined;
    const { driver, deadline } = this.#call;
    const checks = this.#checks.map((check) => fillCheck(check, this.values));
    return driver.check(checks, deadline, Math.min(waitMs, deadline.remainingMs / 2));
  }

  finishStep(): void {
    this.#agenda.finishCurrent();
  }

  conceal(text: string): string {
    return this.#hidden.redact(text);
  }

  keepSecret(text: string): void {
    if (!placeholdersIn(text).length) this.#hidden.remember(text);
  }

  #hide(steps: readonly Step[]): void {
    for (const text of sensitiveTextsIn(steps)) this.keepSecret(text);
  }

  #begin(call: Call): Promise<RunResult> {
    this.#call = { ...call, deadline: withoutReserve(call.deadline) };
    this.#leg = { startedAt: performance.now(), resumedAt: this.ledger.trace.length, notes: [] };
    this.movesLeft = call.maxSteps;
    return new Promise((resolve, reject) => {
      this.#reply = { resolve, reject };
    });
  }

  /** What to do in place of the steps that remain; undefined if that is what remains anyway. */
  #stepsIn({ steps: given, opening }: Answer, halt: Halt): readonly Step[] | undefined {
    const agenda = this.#agenda;
    const steps = given && this.#plan.interpret ? this.#plan.interpret(given) : given;
    // A sign-in that was turned down has to be done again.
    const isRetry = halt.status === 'blocked' && halt.reason === 'credentials';
    const rest = !steps ? agenda.remaining : isRetry ? steps : agenda.unfinishedOf(steps);
    const done = steps ? steps.length - rest.length : 0;
    if (done) this.#leg.notes.push(`the first ${plural(done, 'step')} given had been done, and did not run again`);
    return opening ? [opening, ...rest] : agenda.areRemaining(rest) ? undefined : rest;
  }

  async #live(): Promise<RunResult> {
    for (;;) {
      try {
        const ending = await this.#work();
        if (ending) return await this.#conclude(ending);
      } catch (error) {
        if (!(error instanceof Replaced)) throw error;
        this.#agenda.replace(error.steps);
      }
    }
  }

  /** Undefined if the run was resumed with more to do. */
  async #work(): Promise<Ending | undefined> {
    const frame = new Turn(this, { kind: 'goal', text: this.#plan.url ? `go to ${this.#plan.url}` : 'start' });
    await frame.attempt(async () => this.#demandValues());
    if (!this.#hasOpened) {
      await frame.attempt(() => this.#open(frame));
      if (this.#plan.skipIfDone && (await frame.attempt(() => this.#isDoneAlready(frame))))
        return { status: 'done', proof: 'already' };
    }
    const agenda = this.#agenda;
    for (let step = agenda.takeNext(); step; step = agenda.takeNext()) {
      try {
        await perform(new Turn(this, step, agenda.ahead[0]));
        agenda.finishCurrent();
      } catch (error) {
        if (!(error instanceof Skipped)) throw error;
        agenda.skipped.push({ step, halt: error.halt });
      }
    }
    const proof = new Turn(this, { kind: 'goal', text: 'verify' });
    const ending = await proof.attempt(() => this.#judge(proof));
    if (ending.status === 'done') return ending;
    if (ending.status === 'unconfirmed' && this.#otherwise) {
      agenda.replace(this.#otherwise);
      this.#otherwise = undefined;
      return undefined;
    }
    await this.pause(ending);
    agenda.replace(agenda.remaining);
    if (!agenda.ahead.length && agenda.finished.at(-1)?.kind === 'goal' && this.hasChecks) {
      if (!(await proof.attempt(() => this.verify()))?.pass) agenda.replace(agenda.finished.splice(-1));
      this.isDoubted = true;
    }
    return undefined;
  }

  #demandValues(): void {
    const names = [...new Set(this.namedValues)].filter((name) => !Object.hasOwn(this.values, name));
    if (!names.length) return;
    const cause = `no value is given for ${names.map((name) => quote(`{{${name}}}`)).join(', ')}`;
    const next = `Resume with values: ${JSON.stringify(Object.fromEntries(names.map((name) => [name, '…'])))}`;
    throw new Halted({ status: 'needs_value', names, cause, next });
  }

  async #open(frame: Turn): Promise<void> {
    const { url } = this.#plan;
    if (url) await openStart(frame, url);
    else if (frame.url) {
      frame.driver.envelope.assertAllowed(frame.url);
      this.equipment.lock?.admit(frame.url);
    }
    this.#hasOpened = true;
  }

  async #isDoneAlready(frame: Turn): Promise<boolean> {
    // A page that has not drawn yet lacks every text, which would pass a check for absence.
    await frame.lookAgain(0, async () => undefined);
    const verdict = await this.verify();
    if (!verdict?.pass) return false;
    this.#leg.verdict = verdict;
    this.#agenda.replace([]);
    return true;
  }

  async #judge(turn: Turn): Promise<Ending> {
    const { skipped, finished } = this.#agenda;
    this.#leg.verdict = await this.verify(PROOF_MS);
    if (!this.#leg.verdict?.pass)
      return skipped[0]?.halt ?? endingWithoutProof(turn, this.#leg.verdict, finished.at(-1));
    if (skipped.length)
      this.#leg.notes.push(`${plural(skipped.length, 'step')} failed, and the checks pass all the same`);
    this.#agenda.replace([]);
    return { status: 'done', proof: 'verify' };
  }

  #conclude(ending: Ending): Promise<RunResult> {
    const { remaining } = this.#agenda;
    return conclude(this, ending, { ...this.#leg, remaining });
  }
}
