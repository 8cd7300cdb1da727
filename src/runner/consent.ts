import { requirePersonsConsent } from '../ops/consent.js';
import { type ConsentRequest, describeConsent, isNamedBy } from '../safety/consent-request.js';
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
  const earlier = ctx.loop?.consented.get(ctx.step);
  if (scope) ctx.loop?.consented.set(ctx.step, (other) => scope.covers(other) || earlier?.(other) === true);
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
  const { deps } = ctx.run;
  if (deps.confirm === 'person') {
    await requirePersonsConsent(ctx.driver.askPerson, pending, ctx.deadline);
    return true;
  }
  const isGiven = (): boolean => deps.consentTo?.some((given) => isNamedBy(given, request)) ?? false;
  if (isGiven()) return true;
  const next = `If the user wants this, resume with confirm: true. A script goes on without this pause by starting with consent_to: ${JSON.stringify([label])}`;
  return (
    (await ctx.run.pause({ status: 'needs_confirmation', pending, label, cause, next })).confirm === true || isGiven()
  );
}
