// The exceptions that steer a run (pause, retry, replace, skip), and the translation of errors into halts.
import { Failure, type FailureCode, type FailureReport, toFailure } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Observation } from '../observer/observation.js';
import type { OpResult } from '../ops/types.js';
import { ModelUnavailable, type Obstacle, WAITING_FOR_MODEL } from './decider.js';
import type { Budget, Halt, TraceEntry } from './result.js';
import type { Step } from './step.js';

/** Pauses the run. On resume, the enclosing `StepContext.attempt` runs its work again from the start. */
export class Halted extends Error {
  constructor(readonly halt: Halt) {
    super(halt.cause);
  }
}

/** Restarts the enclosing `attempt` at once, as when the run was resumed without the answer that it waited for. */
export class RetryStep extends Error {}

/** Puts other steps in place of the current step and all later steps. */
export class ReplaceSteps extends Error {
  constructor(readonly steps: readonly Step[]) {
    super('the steps were replaced');
  }
}

/** Gives up the current step, under `no_fail`. */
export class SkipStep extends Error {
  constructor(readonly halt: Halt) {
    super(halt.cause);
  }
}

/** An op that failed. `entry` goes into the trace only if no retry or fallback recovers from the failure. */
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

/** The open request is given up, so with the same limit a slow model would never get further. */
const SLOW_MODEL =
  'Resume to go on; no action is repeated. For a slow model, give more timeout_ms, such as 600000, and raise JEVMCP_MODEL_TIMEOUT if one answer takes over a minute';

const STALE: readonly FailureCode[] = ['detached', 'target_changed', 'page_changed', 'unknown_ref'];

/** Whether the page changed between finding an element and acting on it. Nothing was sent, so a retry is safe. */
export function isStale(error: unknown): boolean {
  if (!(error instanceof OpRefused)) return error instanceof Failure && STALE.includes(error.code);
  // A script that starts late may hide a native field and draw a widget in its place.
  const isReplaced = error.code === 'hidden' && ['select', 'type'].includes(error.result.op.op);
  return (isReplaced || STALE.includes(error.code)) && !error.result.sent;
}

export function failed(reason: FailureCode | Obstacle, cause: string, next: string): Halt {
  return { status: 'failed', reason, cause, next };
}

export function stopped(reason: Budget, cause: string, next: string): Halt {
  return { status: 'stopped', reason, cause, next };
}

/** Throws if a script's dialog is open, because the page behind the dialog cannot be read. */
export function requireNoDialog({ dialog }: Observation): void {
  if (dialog) throw new Failure('dialog_open', `a dialog is open: ${quote(dialog.message)}`, 'Answer it first');
}

export function haltOf(error: unknown, isOutOfTime: boolean): Halt {
  if (error instanceof Halted) return error.halt;
  const { code, cause, next } = toFailure(error).report();
  if (code === 'cancelled') return stopped('cancelled', cause, 'Resume to go on');
  if (code === 'no_tab') return failed(code, cause, 'Resume with the url to start at');
  if ((code === 'timeout' || code === 'browser_unavailable') && isOutOfTime)
    return stopped(
      'timeout',
      cause,
      cause.endsWith(WAITING_FOR_MODEL) ? SLOW_MODEL : 'Resume to go on, with more timeout_ms if need be',
    );
  if (error instanceof ModelUnavailable) return { status: 'turbo_unavailable', reason: error.reason, cause, next };
  if (code === 'dialog_open')
    return failed(
      code,
      cause,
      'Answer it with the dialog op and resume, or resume with steps that start with "accept the dialog" or "dismiss the dialog"',
    );
  return failed(code, cause, next);
}
