import { Grade } from '../observer/grades.js';
import { gradeLabel } from '../observer/matcher.js';
import { requirePersonsConsent } from '../ops/consent.js';
import { type ConsentRequest, describeConsent } from '../safety/consent-request.js';
import { consentScopeOf } from './consent-scope.js';
import { RetryStep } from './interrupts.js';
import { areTwins } from './page-state.js';
import type { DecidedBy } from './result.js';
import type { Action } from './step.js';
import type { StepContext } from './step-context.js';

// The dispatcher decides which ops need consent. This file asks for that consent and remembers what it covers.

/** Whether earlier consent covers the action: within its scope in a loop, or for an identical element. */
export function hasConsent(ctx: StepContext, { element, op }: Action): boolean {
  if (ctx.loop?.consented.get(ctx.step)?.(element)) return true;
  return op.op !== 'dialog' && !!element && !!ctx.consented && areTwins(element, ctx.consented);
}

/** Gets consent and remembers it. If the caller resumes without consenting, the step is retried. */
export async function askConsent(
  ctx: StepContext,
  { element, by }: Action & { by?: DecidedBy },
  request: ConsentRequest,
  cause: string,
): Promise<void> {
  const scope = ctx.loop && ctx.step.kind !== 'goal' ? consentScopeOf(ctx, element) : undefined;
  const { deps } = ctx.run;
  if (by === 'macro' && deps.consentsToSaved) deps.consentsToSaved = false;
  else if (!(await seekConsent(ctx, request, cause, scope?.words))) throw new RetryStep();
  ctx.consented = element;
  if (scope) ctx.loop?.consented.set(ctx.step, scope.covers);
}

/** Whether the caller consents, now or through a label given beforehand. */
export async function seekConsent(
  ctx: StepContext,
  request: ConsentRequest,
  cause: string,
  scope?: string,
): Promise<boolean> {
  const { label } = request;
  const pending = `${describeConsent(request)}${scope ? `, ${scope}` : ''}`;
  const { confirm, consentTo } = ctx.run.deps;
  if (confirm === 'person') {
    await requirePersonsConsent(ctx.driver.askPerson, pending, ctx.deadline);
    return true;
  }
  if (consentTo?.some((given) => gradeLabel(given, label) >= Grade.lead)) return true;
  const next = 'If the user wants this, resume with confirm: true';
  return (await ctx.run.pause({ status: 'needs_confirmation', pending, label, cause, next })).confirm === true;
}
