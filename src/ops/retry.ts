// A refusal that sent nothing may be only a moment early. These are the cases in which an op is judged again.
import { nextChange } from '../browser/query/search.js';
import { type Failure, hasCode } from '../core/failure.js';
import type { OpContext } from './op-context.js';

const LOOK_UPS = 3;
const BUSY_MS = 2_000;
const LOOK_AGAIN_MS = 250;

function isNamedByLabel({ op, options }: OpContext): boolean {
  return 'target' in op && op.target !== undefined && !op.ref && !options.element;
}

export async function withRetries(ctx: OpContext, attempt: () => Promise<void>): Promise<void> {
  const patience = ctx.deadline.within(BUSY_MS);
  let stale: Failure | undefined;
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (ctx.outcome.sent || ctx.isDry) throw error;
      // The page redrew between the look-up and the input, and the label now names the new element.
      if (hasCode(error, 'detached', 'target_changed') && isNamedByLabel(ctx) && tries < LOOK_UPS) {
        stale = error;
        continue;
      }
      if (stale && hasCode(error, 'no_match')) throw stale;
      if (!hasCode(error, 'occluded', 'disabled') || patience.isOver) throw error;
      const { tab, deadline } = ctx;
      if (!(await tab.withDocument(deadline, (document) => document.call(deadline, 'showsProgress')))) throw error;
      await nextChange(tab, patience.within(LOOK_AGAIN_MS));
    }
  }
}
