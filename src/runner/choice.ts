import { Failure } from '../core/failure.js';
import { plural } from '../core/text.js';
import type { Ending } from './result.js';

/** Throws unless a resume's `choice`, if it has one, is the number of an option that the pause offered. */
export function requireOffered(choice: number | undefined, ending: Ending | undefined): void {
  const offered = ending?.status === 'needs_decision' ? ending.options.length : 0;
  if (choice === undefined || (Number.isInteger(choice) && choice >= 1 && choice <= offered)) return;
  const next = offered ? `Give a choice from 1 to ${offered}` : 'Resume without a choice';
  throw new Failure('invalid_request', `choice ${choice} is not among the ${plural(offered, 'option')} offered`, next);
}
