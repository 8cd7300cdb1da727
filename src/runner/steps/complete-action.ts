import { quote } from '../../core/text.js';
import type { PageElement } from '../../observer/model.js';
import type { Observation } from '../../observer/observation.js';
import { isPasswordField, signInBlocker } from '../blockers.js';
import { Halted, RetryStep } from '../interrupts.js';
import { approveValue, holdPrivateValues } from '../private-values.js';
import type { Action } from '../step.js';
import type { StepContext } from '../step-context.js';
import { placeholderFor } from '../values.js';

/** Completes an action that Jev chose, by adding any missing text or path. */
export async function completeAction(ctx: StepContext, page: Observation, action: Action): Promise<Action> {
  const { op, element } = action;
  if (element && op.op === 'type' && op.text === undefined) {
    return { ...action, op: { ...op, text: await textFor(ctx, page, element) } };
  }
  if (element && op.op === 'upload' && !op.path && !op.paths) {
    return { ...action, op: { ...op, path: await textFor(ctx, page, element) } };
  }
  return action;
}

async function textFor(ctx: StepContext, page: Observation, field: PageElement): Promise<string> {
  const text = await ctx.askModel(page, async (situation) => ctx.decider?.textFor(situation, field));
  if (text !== undefined) {
    // The caller may have picked the field, but has not seen this text.
    await holdPrivateValues(ctx, { op: { op: 'type', text }, element: field, by: 'jev' });
    return text;
  }
  const blocker = signInBlocker(page);
  if (blocker && (isPasswordField(field) || !/\b(?:sign|log)\b/i.test(ctx.step.text))) throw new Halted(blocker);
  const name = field.name.replace(/[{}:*]/g, '').trim() || field.ref;
  const cause = `nothing says what to put into ${field.ref} ${quote(field.name)}`;
  const next = `Resume with values: ${JSON.stringify({ [name]: '…' })}`;
  const { values = {} } = await ctx.run.pause({ status: 'needs_value', names: [name], cause, next });
  const given = Object.keys(values);
  const meant = given.includes(name) ? name : given.length === 1 ? given[0] : undefined;
  if (meant === undefined) throw new RetryStep();
  approveValue(ctx, meant, field);
  return placeholderFor(meant, ctx.run.values);
}
