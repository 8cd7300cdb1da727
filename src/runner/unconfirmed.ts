// For an action that was sent and whose result was not seen: it is looked for on the page, and never sent again.
import { quote } from '../core/text.js';
import { fold } from '../observer/matcher.js';
import type { OpResult } from '../ops/types.js';
import { failed } from './interrupts.js';
import { nameFor } from './page-state.js';
import type { Halt } from './result.js';
import type { StepContext } from './step-context.js';

/** Whether the control of a `toggle` or `select` has what it was given. Undefined if the control has left the page. */
export async function showsResult(ctx: StepContext, { op, element }: OpResult): Promise<boolean | undefined> {
  if (!element || (op.op !== 'toggle' && op.op !== 'select')) return false;
  const label = op.op === 'select' ? fold(op.label ?? op.value ?? '') : '';
  if (label && element.role === 'radio') {
    const radios = await ctx.controls(['radio'], label);
    return radios.some(({ name, checked, group }) => checked && group === element.group && fold(name) === label);
  }
  const wanted = op.op === 'toggle' ? { ...op, state: op.state ?? !element.checked } : op;
  const now = await ctx.driver.run(wanted, { deadline: ctx.deadline, element, dryRun: true });
  if (now.failure?.code === 'detached' || now.failure?.code === 'page_changed') return undefined;
  return now.unchanged === true || (label !== '' && fold(now.element?.value ?? '') === label);
}

export function notRepeated({ op, element }: OpResult): Halt {
  return failed(
    'not_applied',
    `the ${op.op}${element ? ` on ${quote(nameFor(element))}` : ''} was sent once, and the page does not show its result; a resume does not send it again`,
    'Look at the page. Resume with only the steps after this one to go on, or start a new goal to try it again',
  );
}
