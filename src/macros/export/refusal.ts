import { Failure } from '../../core/failure.js';

/** Thrown for a step or a check that a format cannot hold. `at` then names it. */
export function unexportable(reason: string, next: string): never {
  throw new Failure('invalid_request', reason, next);
}

/** Puts the name of a step or a check into what `work` throws. */
export function at<T>(place: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw new Failure('invalid_request', `${place} cannot be exported: ${error.message}`, error.next);
  }
}

export function refuseUntold(): never {
  return unexportable(
    'only its position told that control from another',
    'Learn it again with a step that gives the position, such as "click the second Edit"',
  );
}

export function refuseOlderTab(): never {
  return unexportable('a test has no tab that was open before it began', 'Record the macro in tabs that it opens');
}
