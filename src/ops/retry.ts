// An op that was refused before it sent any input may only have come a moment early. These are the two cases in
// which it is tried again.
import { nextChange } from '../browser/query/search.js';
import { type Failure, hasCode } from '../core/failure.js';
import { poll } from '../core/poll.js';
import { TIMEOUTS } from '../core/timeouts.js';
import type { OpContext } from './op-context.js';

const MOST_LOOK_UPS = 3;

function isNamedByLabel({ op, options }: OpContext): boolean {
  return 'target' in op && op.target !== undefined && !op.ref && !options.element;
}

function mayRetry({ outcome, isDry }: OpContext): boolean {
  return !outcome.sent && !isDry;
}

/** The page may redraw between the look-up and the input. The label then names the new element. */
async function retryIfStale(ctx: OpContext, attempt: () => Promise<void>): Promise<void> {
  let stale: Failure | undefined;
  for (let lookUps = 1; ; lookUps++) {
    try {
      return await attempt();
    } catch (error) {
      if (!mayRetry(ctx)) throw error;
      if (stale && hasCode(error, 'no_match')) throw stale;
      if (!hasCode(error, 'detached', 'target_changed') || !isNamedByLabel(ctx) || lookUps === MOST_LOOK_UPS)
        throw error;
      stale = error;
    }
  }
}

/** Runs an op's handler. A control that is covered or disabled while a spinner shows is waited for. */
export async function withRetries(ctx: OpContext, attempt: () => Promise<void>): Promise<void> {
  const { deadline } = ctx;
  const refusalWhileBusy = async (): Promise<Failure | undefined> => {
    try {
      await retryIfStale(ctx, attempt);
      return undefined;
    } catch (error) {
      if (!mayRetry(ctx) || !hasCode(error, 'occluded', 'disabled')) throw error;
      if (await ctx.tab.withDocument(deadline, (document) => document.call(deadline, 'showsProgress'))) return error;
      throw error;
    }
  };
  const refusal = await poll(refusalWhileBusy, {
    deadline,
    timeoutMs: TIMEOUTS.busyControl,
    nextChange: (limit) => nextChange(ctx.tab, limit),
    until: (seen) => !seen,
  });
  if (refusal) throw refusal;
}
