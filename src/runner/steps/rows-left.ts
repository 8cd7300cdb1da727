// Tells a loop that has run out of rows from one whose rows stayed, with their buttons disabled.
import { plural, quote } from '../../core/text.js';
import type { PageElement } from '../../observer/model.js';
import { failed, LOOK_AND_RESUME } from '../interrupts.js';
import { nameFor } from '../page-state.js';
import type { Halt } from '../result.js';
import { stemOf } from '../stem.js';
import type { StepContext } from '../step-context.js';

export const REMOVES =
  /^(?:remove|delete|discard|dismiss|trash|entfernen|loschen|supprimer|retirer|eliminar|quitar|rimuovi|удалить|删除|移除|削除|삭제|[x×✕✖]|🗑\ufe0f?)(?: (?:this )?(?:item|row|line|entry|product|message|task)(?: from)?| from \w+(?: \w+)?)?$/iu;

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
