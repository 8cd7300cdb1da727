import type { Verdict } from '../assertions/schema.js';
import { quote } from '../core/text.js';
import type { Observation } from '../observer/model.js';
import { detectBlocker, divertedToSignIn, refusedCredentials, wholePageBlocker } from './blockers.js';
import type { PastAction } from './decider.js';
import { failed, requireNoDialog } from './interrupts.js';
import { nameFor } from './page-state.js';
import type { Ending } from './result.js';
import type { Step } from './step.js';
import type { StepContext } from './step-context.js';

const MOST_FIELDS_NAMED = 3;

/** The errors on the fields of the form that the last action submitted, if the page marks any as invalid. */
function rejectionOn(page: Observation, history: readonly PastAction[]): string | undefined {
  const last = history.findLast(({ result }) => result.sent)?.result;
  if (!last) return undefined;
  const { op } = last;
  // An Enter with no target goes to the field that was last acted on.
  const element = history.findLast(({ result }) => result.sent && result.element)?.result.element;
  const isEnter = op.op === 'keys' ? /^(?:enter|return)$/i.test(op.key ?? '') : op.op === 'type' && op.submit;
  if (!element?.form || !(isEnter || last.element?.submits)) return undefined;
  const faults = page.elements
    .filter(({ form, invalid }) => form === element.form && invalid !== undefined)
    .map(
      (field) =>
        `${quote(field.group ?? nameFor(field))} is invalid${field.invalid ? ` (${quote(field.invalid)})` : ''}`,
    );
  const named = [...new Set(faults)].slice(0, MOST_FIELDS_NAMED);
  return named.length ? `the form was not accepted: ${named.join(', ')}` : undefined;
}

/** How a run ends when every step is done but nothing proves it: the checks failed, or there are no checks. */
export async function endingWithoutProof(ctx: StepContext, verdict: Verdict | undefined, last?: Step): Promise<Ending> {
  const { history, trace } = ctx.run.log;
  const page = await ctx.snapshot();
  const rejection = rejectionOn(page, history);
  if (verdict) {
    requireNoDialog(page);
    const claim = last?.kind === 'goal' ? 'Jev read the goal as reached' : 'every step was done';
    const cause = `${claim}, and the checks fail${rejection ? `; ${rejection}` : ''}`;
    const next = 'Look at the page; resume to check again, or with further steps or other checks';
    return detectBlocker(page, history, '') ?? { status: 'unconfirmed', cause, next };
  }
  const blocker = wholePageBlocker(page) ?? refusedCredentials(page, history) ?? divertedToSignIn(page, history);
  if (blocker) return blocker;
  if (rejection) return failed('not_applied', rejection, 'Resume with steps that correct it and submit again');
  return { status: 'done', proof: trace.some(({ op, by }) => op === 'step' && by === 'jev') ? 'model' : 'steps' };
}
