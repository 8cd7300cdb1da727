// Decides when a row's ending stops the whole call, and not only that row.
import type { FailureCode } from '../../core/failure.js';
import type { GoalResult } from '../../report/goal.js';
import { stopped } from '../../runner/interrupts.js';
import type { Halt } from '../../runner/result.js';
import { DIVERTED } from '../../runner/submits.js';
import type { BatchRow } from './batch.js';

const AGAIN = 'the same call then does the rest';
/** Failures that say nothing about the row. */
const OF_EVERY_ROW: readonly string[] = ['browser_unavailable', 'internal_error'] satisfies FailureCode[];
/** Rows in a row after which the fault is taken to lie with the task or the app. */
const MOST = { uncertain: 2, unloaded: 3, alike: 5 };

export const OUT_OF_TIME = stopped(
  'timeout',
  'the call’s time is used up',
  'Make the same call again; it does the rest',
);
export const CANCELLED = stopped('cancelled', 'the call was cancelled', 'Make the same call again; it does the rest');

/** Whether the run waits for an answer that the later rows need too. A choice of option is about one row's cell. */
export function asksForAll(result: GoalResult, hasWorked: boolean): boolean {
  if (result.status === 'needs_decision') return !hasWorked && result.options.some(({ element }) => element);
  if (result.status === 'needs_value') return !hasWorked;
  return result.status === 'needs_confirmation' || result.status === 'blocked';
}

/** Follows how the rows of one call end. */
export class Streak {
  #rows: { row: BatchRow; result: GoalResult }[] = [];

  /** The halt, if going on would only spoil more rows. `hasWorked` is true once any row of the batch is done. */
  add(row: BatchRow, result: GoalResult, hasWorked: boolean): Halt | undefined {
    this.#rows = row.status === 'done' ? [] : [...this.#rows, { row, result }];
    if (result.status === 'turbo_unavailable' || (result.status === 'failed' && OF_EVERY_ROW.includes(result.reason)))
      return stopped('no progress', result.cause, `Put that right; ${AGAIN}`);
    if (row.cause === DIVERTED) return stopped('no progress', DIVERTED, `Sign in, and look for that row; ${AGAIN}`);
    const lastAre = (count: number, fits: (row: BatchRow, result: GoalResult) => boolean): boolean =>
      this.#rows.length >= count && this.#rows.slice(-count).every((each) => fits(each.row, each.result));
    if (lastAre(MOST.uncertain, ({ status }) => status === 'uncertain')) {
      const cause = `${MOST.uncertain} rows in a row were sent with no proof that they were stored`;
      return stopped(
        'no progress',
        cause,
        `Look for them in the app, and correct the checks if they are there; ${AGAIN}`,
      );
    }
    if (lastAre(MOST.unloaded, (_, each) => each.status === 'failed' && each.reason === 'navigation_failed'))
      return stopped(
        'no progress',
        `the page did not load for ${MOST.unloaded} rows in a row`,
        `Check the app; ${AGAIN}`,
      );
    if (!hasWorked && lastAre(MOST.alike, ({ cause }) => cause === row.cause))
      return stopped(
        'no progress',
        `the first ${MOST.alike} rows failed alike`,
        `Check the steps and the file; ${AGAIN}`,
      );
    return undefined;
  }
}
