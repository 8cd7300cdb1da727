import { describeFailure, type FailureReport } from '../core/failure.js';
import { ExitStatus } from './exit-status.js';

/** Prints the failure that ended a command, and returns the exit status. */
export function printFailure(
  failure: FailureReport,
  wantsJson: boolean,
  output: Pick<Console, 'log' | 'error'> = console,
): number {
  output.error(describeFailure(failure));
  if (wantsJson) output.log(JSON.stringify({ error: failure }, null, 2));
  return failure.code === 'invalid_request' ? ExitStatus.wrongUsage : ExitStatus.notDone;
}
