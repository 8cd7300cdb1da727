// Tells a loop that has run out of rows from one whose rows stayed, with their buttons disabled.
import { plural, quote } from '../../core/text.js';
import type { PageElement } from '../../observer/model.js';
import { failed, LOOK_AND_RESUME } from '../interrupts.js';
import { nameFor } from '../page-state.js';
import type { Halt } from '../result.js';
import { REMOVES, stemOf } from '../stem.js';
import type { StepContext } from '../step-context.js';

/**
 * The disabled controls of rows that are still there. `alike` are the controls like those `pressed`. A lone control
 * that removes nothing, such as Next or Fewer, is disabled when its work is done, so it does not count.
 */
export async function stuckControls(
  ctx: StepContext,
  alike: PageElement[],
  pressed: PageElement[],
): Promise<PageElement[]> {
  const [first] = pressed;
  const isRemoval = [...alike, ...pressed].some((element) => REMOVES.test(stemOf(element)));
  const disabled = alike.filter((element) => element.disabled && element.row?.length);
  if (!isRemoval) {
    const rows = new Set([...alike, ...pressed].filter(({ inRow }) => inRow).map(({ row = [] }) => row[0]));
    return rows.size > 1 ? disabled : [];
  }
  if (disabled.length || !first) return disabled;
  // A pressed button may have taken another name, such as "Removing…".
  const refs = new Set(pressed.map(({ ref }) => ref));
  return (await ctx.controls([first.role])).filter(
    ({ ref, disabled, row }) => refs.has(ref) && disabled && row?.length,
  );
}

export function rowsLeft(controls: PageElement[]): Halt {
  const names = controls.slice(0, 3).map((control) => quote(control.row?.[0] ?? nameFor(control), 40));
  const state = controls.every(({ disabled }) => disabled) ? ', and the control is disabled there' : '';
  const cause = `the page still has ${plural(controls.length, 'row')} (${names.join(', ')})${state}`;
  return failed('not_applied', cause, LOOK_AND_RESUME);
}

/** The loop has finished its list, and cannot tell whether the rows of `controls` were meant too. */
export function rowsElsewhere(controls: PageElement[]): Halt {
  const { cause } = rowsLeft(controls);
  return failed(
    'not_applied',
    `the list in which the loop began is finished, but outside it ${cause}`,
    'If they are meant too, run the loop again; if not, resume with the steps after it',
  );
}
