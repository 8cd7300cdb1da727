// Runs a goal once for each row of a file.
import { basename } from 'node:path';
import { Deadline } from '../../core/deadline.js';
import { Failure, toFailure } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import type { Dispatcher } from '../../driver/dispatcher.js';
import type { GoalResult } from '../../report/goal.js';
import { stopped } from '../../runner/interrupts.js';
import { DIVERTED } from '../../runner/submits.js';
import { GoalRun, type GoalRunDependencies } from '../goals/goal-run.js';
import type { GoalRequest } from '../goals/request.js';
import type { Macros } from '../macros.js';
import { CALL_MS, type SessionCallOptions, sessionName } from '../sessions.js';
import { Answers } from './answers.js';
import { Batch, type BatchRow } from './batch.js';
import { EachTally } from './each-result.js';
import { LateWrites } from './late-writes.js';
import { Leftovers } from './leftovers.js';
import { Outcomes } from './outcomes.js';
import { refuse } from './read/sheet.js';
import { parseTableFile, readTable, type TableFile } from './read/table-file.js';
import { leavePage, RowRun } from './row-run.js';
import { RowTask } from './row-task.js';
import { asksForAll, CANCELLED, OUT_OF_TIME, Streak } from './stops.js';

export interface EachDependencies extends GoalRunDependencies {
  macros: GoalRunDependencies['macros'] & Pick<Macros, 'inspect'>;
}

/** One call's share of the work. */
interface EachCall {
  request: GoalRequest;
  driver: Dispatcher;
  deadline: Deadline;
  options: SessionCallOptions;
  batch: Batch;
  task: RowTask;
  tally: EachTally;
}

interface Paused {
  run: RowRun;
  result: GoalResult;
}

interface Attempt extends Paused {
  /** The caller resumed without answering, so the row fails and the rest go on. */
  isGivenUp?: boolean;
}

/** Progress is told in rows, and not in each row's actions. */
function quiet(options: SessionCallOptions): SessionCallOptions {
  return { ...options, onProgress: undefined };
}

/** A row that has begun may run this far past the call's time, since cutting it short could make it uncertain. */
const GRACE_MS = 8_000;

async function locate(given: string, driver: Dispatcher, options: SessionCallOptions): Promise<TableFile> {
  const { path, sheet } = parseTableFile(given);
  const found = await driver.host.files?.resolveUploads([path]).catch((error) => {
    const { code, message, next } = toFailure(error);
    throw new Failure(code, message.replace(/uploaded/, 'read'), next);
  });
  const [file] = found ?? [];
  if (!file || file.isFolder) return refuse(`${quote(path, 300)} is a folder`, 'Give the path of a file');
  if (file.isUsual || options.rows?.isAnyPath) return { path: file.path, sheet };
  throw new Failure(
    'blocked_by_policy',
    `${quote(file.path, 300)} is hidden or outside the upload folders`,
    'Move it to the working folder, or ask the user to add its folder to JEVMCP_UPLOAD_DIRS',
  );
}

/** A goal with `each`. Every call reads the file and the record anew, so only answers to pauses are kept here. */
export class EachRun {
  readonly session: string;
  readonly #answers = new Answers();
  readonly #earlier = { leftovers: new Leftovers(), lateWrites: new LateWrites(), outcomes: new Outcomes() };
  #paused: Paused | undefined;
  #resend: readonly number[];

  constructor(
    private readonly deps: EachDependencies,
    private readonly first: GoalRequest & { each: string },
    /** Called once, when the first row has been planned, so that a refused call changes nothing. */
    private beforeFirstRow?: () => Promise<void>,
  ) {
    this.session = sessionName(first.session);
    this.#resend = first.resend ?? [];
  }

  /** The tab that a paused row waits in. */
  get tab(): string | undefined {
    return this.#paused?.run.run.tab;
  }

  get isPaused(): boolean {
    return this.#paused !== undefined;
  }

  /** `request` is the first call's, or a resume's. `onAccepted` is called once a resume's answer has been taken. */
  async run(
    request: GoalRequest,
    driver: Dispatcher,
    deadline: Deadline,
    options: SessionCallOptions,
    onAccepted: () => void = () => {},
  ): Promise<GoalResult> {
    const { deps, first } = this;
    this.#answers.check(first, request, this.#paused?.result);
    const task = await RowTask.of(first, deps.macros);
    const file = await locate(first.each, driver, options);
    const table = await readTable(file, task.needs);
    const { stateDir } = deps.settings;
    const batch = await Batch.open({ stateDir, file, table, task, name: first.batch }, deadline);
    const { askPerson } = driver;
    try {
      const pending = batch.pending(this.#resend);
      onAccepted();
      const tally = new EachTally(first.task.goal || `each row of ${basename(file.path)}`);
      tally.note(...table.notes.map((note) => `file: ${note}`));
      if (batch.doneBefore)
        tally.note(`batch: earlier calls did ${plural(batch.doneBefore, 'row')}; a new name as batch sends them again`);
      driver.askPerson = askPerson && this.#answers.askingOnce(askPerson, batch);
      const result = request.dry_run
        ? tally.result(batch, stopped('dry_run', 'the file was read, and nothing was done', 'Run it without dry_run'))
        : await this.#runRows({ request, driver, deadline, options, batch, task, tally }, pending);
      const { goal, notes, each } = result;
      return { ...result, ...deps.secrets.redactDeep({ goal, notes, each }) };
    } finally {
      driver.askPerson = askPerson;
      await batch.close();
    }
  }

  async #runRows(call: EachCall, pending: BatchRow[]): Promise<GoalResult> {
    const { deadline, options, batch, tally } = call;
    const paused = this.#takePaused(call);
    const rows = paused ? [paused.run.row, ...pending.filter((row) => row !== paused.run.row)] : pending;
    const streak = new Streak();
    let quickestMs = 0;
    for (const [at, row] of rows.entries()) {
      options.onRows?.(batch.counts);
      if (deadline.signal?.aborted) return tally.result(batch, CANCELLED);
      // Rows that failed before are only being tried again, so running out of time among them is no stop.
      if (at > 0 && deadline.remainingMs <= quickestMs)
        return tally.result(batch, batch.counts.left ? OUT_OF_TIME : undefined);
      const [began, isRetry] = [performance.now(), row.status === 'failed'];
      const rowMs = Math.min(deadline.remainingMs + GRACE_MS, Math.max(call.request.timeout_ms ?? 0, CALL_MS));
      const rowCall = { ...call, deadline: new Deadline(rowMs, deadline.signal) };
      const attempt = await (at === 0 && paused ? this.#resumeRow(rowCall, paused) : this.#startRow(rowCall, row));
      if (!attempt) continue;
      const { run, result, isGivenUp } = attempt;
      tally.add(result);
      // A resume would not send the row again, so a submit that met a sign-in page ends its row.
      const isDiverted = result.status === 'blocked' && result.cause === DIVERTED;
      if (result.status !== 'done' && !isGivenUp && !isDiverted && asksForAll(result, batch.counts.done > 0)) {
        this.#paused = { run, result };
        return tally.result(batch, this.#answers.forAllRows(result, row, rows.length - at - 1), result);
      }
      const isCutOff = result.status !== 'done' && deadline.isOver && (at > 0 || deadline.signal?.aborted === true);
      if (isCutOff && !run.wasSent(result) && result.status === 'stopped') run.putBack(batch);
      else await run.finish(rowCall, result, (text) => this.deps.secrets.redact(text));
      this.#resend = this.#resend.filter((number) => number !== row.number);
      await this.#noteMacro(call, run, result);
      quickestMs = Math.min(quickestMs || Number.POSITIVE_INFINITY, performance.now() - began);
      const isNews = !isRetry || row.status !== 'failed';
      const halt = this.#answers.refusal ?? (isNews ? streak.add(row, result, batch.counts.done > 0) : undefined);
      if (halt && (at < rows.length - 1 || this.#answers.refusal)) return tally.result(batch, halt, result);
    }
    options.onRows?.(batch.counts);
    return tally.result(batch, batch.counts.left ? (deadline.signal?.aborted ? CANCELLED : OUT_OF_TIME) : undefined);
  }

  /** The paused row, unless the file has lost it or another call has dealt with it meanwhile. */
  #takePaused({ batch, request }: EachCall): Paused | undefined {
    const paused = this.#paused;
    this.#paused = undefined;
    if (!paused) return undefined;
    this.#answers.take(request, paused.result);
    return paused.run.rejoin(batch) ? paused : undefined;
  }

  /** Undefined if the row's cells do not suit the macro. */
  async #startRow(call: EachCall, row: BatchRow): Promise<Attempt | undefined> {
    const { driver, deadline, options, batch, task } = call;
    const request = this.#answers.appliedTo(task.requestFor(row, this.#answers.values));
    let planned: GoalRun;
    try {
      planned = await GoalRun.plan(this.deps, request, request.task);
    } catch (error) {
      if (!batch.counts.done) throw error;
      if (row.status !== 'uncertain') batch.mark(row, 'failed', this.deps.secrets.redact(toFailure(error).message));
      return undefined;
    }
    await this.beforeFirstRow?.();
    this.beforeFirstRow = undefined;
    await leavePage(driver, task.start, deadline);
    const run = new RowRun(row, planned, request.macro !== undefined, this.#earlier);
    const result = await run.watch(batch, driver, () => planned.start(driver, deadline, quiet(options)));
    return { run, result: await this.#answerAsBefore(call, run, result) };
  }

  async #resumeRow(call: EachCall, { run, result }: Paused): Promise<Attempt> {
    const { choice, confirm } = call.request;
    if (result.status === 'needs_decision' && choice === undefined) return { run, result, isGivenUp: true };
    const resumed = await this.#answer(call, run, { choice, confirm });
    return { run, result: await this.#answerAsBefore(call, run, resumed) };
  }

  async #answerAsBefore(call: EachCall, run: RowRun, first: GoalResult): Promise<GoalResult> {
    let result = first;
    for (
      let choice = this.#answers.choiceFor(result);
      choice && !call.deadline.isOver;
      choice = this.#answers.choiceFor(result)
    )
      result = await this.#answer(call, run, { choice });
    return result;
  }

  #answer(call: EachCall, run: RowRun, answer: Pick<GoalRequest, 'choice' | 'confirm'>): Promise<GoalResult> {
    const { driver, deadline, options, batch, task } = call;
    const own = this.#answers.appliedTo(task.requestFor(run.row, this.#answers.values));
    const request = { ...own, ...answer, task: { ...own.task, url: undefined, goal: '', steps: [], verify: [] } };
    return run.watch(batch, driver, () => run.run.resume(request, driver, deadline, quiet(options), () => {}));
  }

  async #noteMacro({ task }: EachCall, run: RowRun, { status }: GoalResult): Promise<void> {
    const { macro } = this.first;
    if (macro !== undefined && run.usesMacro && status === 'done')
      task.noteMacro(await this.deps.macros.inspect(macro).catch(() => undefined));
  }
}
