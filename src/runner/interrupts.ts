import { Failure, type FailureCode, type FailureReport, toFailure } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Observation } from '../observer/model.js';
import type { OpResult } from '../ops/types.js';
import { ModelUnavailable, type Obstacle } from './decider.js';
import type { Budget, Halt, TraceEntry } from './result.js';
import type { Step } from './step.js';

/** Stops the work at hand. It is tried again from its start when the run is resumed. */
export class Halted extends Error {
  constructor(readonly halt: Halt) {
    super(halt.cause);
  }
}

/** Starts the work at hand again at once: the run was resumed without the answer that it waited for. */
export class RetryStep extends Error {}

/** Puts other steps in place of the one at hand and all after it. */
export class ReplaceSteps extends Error {
  constructor(readonly steps: readonly Step[]) {
    super('the steps were replaced');
  }
}

/** Gives up the step at hand, under `no_fail`. */
export class SkipStep extends Error {
  constructor(readonly halt: Halt) {
    super(halt.cause);
  }
}

/** An op that the dispatcher did not carry out, with the line that it gets in the trace if that is the last word. */
export class OpRefused extends Failure {
  constructor(
    { code, cause, next }: FailureReport,
    readonly result: OpResult,
    readonly entry: TraceEntry,
  ) {
    super(code, cause, next);
  }
}

export const LOOK_AND_RESUME = 'Look at the page, and resume with other steps';

const STALE: readonly FailureCode[] = ['detached', 'target_changed', 'page_changed', 'unknown_ref'];

/** The page moved on between the look and the input, and nothing was sent. */
export function isStale(error: unknown): boolean {
  return error instanceof Failure && STALE.includes(error.code) && !(error instanceof OpRefused && error.result.sent);
}

export function failed(reason: FailureCode | Obstacle, cause: string, next: string): Halt {
  return { status: 'failed', reason, cause, next };
}

export function stopped(reason: Budget, cause: string, next: string): Halt {
  return { status: 'stopped', reason, cause, next };
}

/** While a script's dialog is open, nothing can be said of the page behind it. */
export function requireNoDialog({ dialog }: Observation): void {
  if (dialog) throw new Failure('dialog_open', `a dialog is open: ${quote(dialog.message)}`, 'Answer it first');
}

export function haltOf(error: unknown, isOutOfTime: boolean): Halt {
  if (error instanceof Halted) return error.halt;
  const { code, cause, next } = toFailure(error).report();
  if (code === 'cancelled') return stopped('cancelled', cause, 'Resume to go on');
  if (code === 'no_tab') return failed(code, cause, 'Resume with the url to start at');
  if ((code === 'timeout' || code === 'browser_unavailable') && isOutOfTime)
    return stopped('timeout', cause, 'Resume to go on, with more timeout_ms if need be');
  if (error instanceof ModelUnavailable) return { status: 'turbo_unavailable', reason: error.reason, cause, next };
  if (code === 'dialog_open')
    return failed(
      code,
      cause,
      'Answer it with the dialog op and resume, or resume with steps that start with "accept the dialog" or "dismiss the dialog"',
    );
  return failed(code, cause, next);
}
