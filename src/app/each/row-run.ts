// Runs the task for one row, and decides what its record says afterwards.
import type { Deadline } from '../../core/deadline.js';
import { orNull } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Dispatcher } from '../../driver/dispatcher.js';
import type { GoalResult } from '../../report/goal.js';
import type { SubmitOutcome } from '../../runner/submit-outcome.js';
import type { GoalRun } from '../goals/goal-run.js';
import type { Batch, BatchRow } from './batch.js';
import type { LateWrites } from './late-writes.js';
import type { Leftovers } from './leftovers.js';
import type { Outcomes } from './outcomes.js';
import { SendWatcher } from './send-watcher.js';

const MOST_RIVALS = 3;
/** How long a page gets to show that it has stored a row that is in doubt. */
const SECOND_LOOK_MS = 1_500;

/** The drivers whose page may still hold what a row typed. */
const unfinished = new WeakSet<Dispatcher>();

/**
 * Leaves the page where loading `start` would not give a fresh form: a page with unsaved values may hold the tab, and
 * an address with a # may not load anything.
 */
export async function leavePage(driver: Dispatcher, start: string, deadline: Deadline): Promise<void> {
  const isUnfinished = unfinished.delete(driver);
  if (!(isUnfinished || start.includes('#')) || !driver.tabs().some(({ current }) => current)) return;
  const { dialog } = await driver.run({ op: 'nav', url: 'about:blank' }, { deadline, isDialogNext: isUnfinished });
  if (isUnfinished && dialog?.type === 'beforeunload') await driver.run({ op: 'dialog', accept: true }, { deadline });
}

/** A row's line has no trace or options beside it, so its cause names the field and the rivals itself. */
function causeOf(result: GoalResult): string {
  if (result.status === 'done') return '';
  if (result.status === 'needs_decision')
    return `${result.cause}: ${result.options
      .slice(0, MOST_RIVALS)
      .map(({ does, element }) => (element ? quote(element.name) : does))
      .join(', ')}`;
  const last = result.trace.at(-1);
  return last?.outcome === 'failed' && last.ref ? `at ${quote(last.subject)}, ${result.cause}` : result.cause;
}

/** One attempt at one row. It lasts across the pauses of its run. */
export class RowRun {
  readonly #watcher = new SendWatcher();
  readonly #wasUncertain: boolean;
  /** The session's count of submits that mocks have answered, as the row began. */
  #fakedBefore: number | undefined;

  constructor(
    public row: BatchRow,
    readonly run: GoalRun,
    readonly usesMacro: boolean,
    private readonly earlier: { leftovers: Leftovers; lateWrites: LateWrites; outcomes: Outcomes },
  ) {
    this.#wasUncertain = row.status === 'uncertain';
  }

  /** Runs `work`, which starts or resumes the run, with the record following its ops. */
  async watch(batch: Batch, driver: Dispatcher, work: () => Promise<GoalResult>): Promise<GoalResult> {
    this.#watcher.record = (isSent): void => {
      if (isSent || !this.#wasUncertain) batch.mark(this.row, isSent ? 'sent' : 'open');
    };
    this.#fakedBefore ??= driver.session.mocks.fakedSubmits;
    unfinished.add(driver);
    const stops = [this.earlier.leftovers.watcherFor(this.row, driver), this.#watcher].map((each) =>
      driver.watch(each),
    );
    return work().finally(() => {
      for (const stop of stops) stop();
    });
  }

  /** Finds the row in the batch as a later call has read it. False if it is gone, or no longer as this run left it. */
  rejoin(batch: Batch): boolean {
    const { identity, status, cause, id } = this.row;
    const isSame = (row: BatchRow): boolean =>
      row.identity.exact === identity.exact &&
      row.status === status &&
      row.cause === cause &&
      (status === 'left' || row.id === id);
    const row = batch.rows.find(isSame);
    if (row) this.row = row;
    return row !== undefined;
  }

  /** For a row that the end of the call stopped before it was sent. */
  putBack(batch: Batch): void {
    if (!this.#wasUncertain) batch.mark(this.row, 'open');
  }

  wasSent(result: GoalResult): boolean {
    return this.#watcher.wasSent(result.remaining.length > 0);
  }

  /**
   * A row is `failed`, and so tried again by the next call, only if it was never sent or the app plainly refused it.
   * Checks that pass do not outweigh a refusal, since they may hold on any page of the app.
   */
  async finish(
    { batch, driver, deadline }: { batch: Batch; driver: Dispatcher; deadline: Deadline },
    result: GoalResult,
    redact: (text: string) => string,
  ): Promise<void> {
    const { row } = this;
    const wasSent = this.wasSent(result);
    const mayBeLate = wasSent && result.status === 'done' && !this.#watcher.hasWritten;
    const late = mayBeLate ? await this.earlier.lateWrites.doubt(driver, deadline) : undefined;
    // The record outlasts the mocks, and a real run would skip a row that it calls done.
    const isFaked = wasSent && result.status === 'done' && driver.session.mocks.fakedSubmits !== this.#fakedBefore;
    const doubt = isFaked ? 'a mock answered in the server’s place' : late;
    const setback = doubt ? { cause: doubt, isRefused: false } : wasSent ? await this.run.submitSetback() : undefined;
    const output = result.trace.flatMap((entry) => (entry.op === 'read' ? (entry.output ?? []) : []));
    row.output = output.length ? output : undefined;
    if (result.status === 'done' && !setback) {
      await this.#weigh(batch, deadline, redact);
      if (row.status !== 'done') return;
      unfinished.delete(driver);
      return this.earlier.leftovers.forget();
    }
    const cause = redact(setback?.cause ?? causeOf(result));
    // A row that was uncertain stays so: its first submit may be the reason why the second is refused.
    const mayBeStored = this.#wasUncertain || (wasSent && !setback?.isRefused);
    batch.mark(row, mayBeStored ? 'sent' : 'failed', cause);
  }

  /** For a row that nothing speaks against. It is done if checks prove it, or if it ended as a stored row does. */
  async #weigh(batch: Batch, deadline: Deadline, redact: (text: string) => string): Promise<void> {
    const { outcomes } = this.earlier;
    const look = async (): Promise<SubmitOutcome | undefined> => {
      const outcome = await this.run.submitOutcome();
      return outcome && { ...outcome, news: outcome.news.map(redact) };
    };
    let outcome = await look();
    if (outcome && outcomes.doubt(this.row, outcome)) {
      await orNull(deadline.sleep(Math.min(SECOND_LOOK_MS, deadline.remainingMs / 2)), 'cancelled');
      outcome = await look();
    }
    const doubt = outcome && outcomes.doubt(this.row, outcome);
    batch.mark(this.row, doubt ? 'sent' : 'done', doubt);
    if (outcome) outcomes.add(batch, this.row, outcome);
  }
}
