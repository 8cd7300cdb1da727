import { Grade } from '../../observer/grades.js';
import { CHECKABLE_ROLES, gradeLabel, matchOptions } from '../../observer/matcher.js';
import type { PageElement, Role } from '../../observer/model.js';
import type { Op } from '../../ops/schema.js';
import type { StepContext } from '../step-context.js';

// Options that are controls of their own: radios, pills, swatches.

export const OPTION_ROLES: readonly Role[] = [
  ...CHECKABLE_ROLES,
  'option',
  'tab',
  'button',
  'clickable',
  'menuitem',
  'gridcell',
];
/** How far from its caption an option may stand, in blocks of text. */
const BLOCKS_AFTER_CAPTION = 12;

/** The op that chooses an option: a toggle for whatever is on or off, since a click could switch it off, and otherwise a click. */
export function choosing(element: PageElement): Op {
  return CHECKABLE_ROLES.includes(element.role) || (element.role === 'button' && element.checked)
    ? { op: 'toggle', state: true }
    : { op: 'click' };
}

/**
 * The option named `value` that follows a caption, where no markup ties the two together. If several questions each
 * have a "Yes", the order of the page's text tells which "Yes" belongs to this caption.
 */
export async function optionAfter(ctx: StepContext, caption: string, value: string): Promise<PageElement | undefined> {
  const shown = (await ctx.controls(OPTION_ROLES, value)).map((element) => ({ label: element.name, element }));
  const options = matchOptions(value, 'label', shown).map(({ element }) => element);
  const [first] = options;
  if (!first || options.some(({ name }) => name !== first.name)) return undefined;
  const isValue = (words: string): boolean =>
    gradeLabel(first.name, words) >= Grade.same || gradeLabel(value, words) >= Grade.same;
  const blocks = await ctx.driver.text(ctx.deadline);
  const placesOf = (fits: (block: string) => boolean): number[] =>
    blocks.flatMap((block, at) => (fits(block) ? [at] : []));
  const [start, again] = placesOf((block) => gradeLabel(caption, block) >= Grade.lead);
  const places = placesOf(isValue);
  if (start === undefined || again !== undefined || places.length !== options.length) return undefined;
  const index = places.findIndex((at) => at > start && at <= start + BLOCKS_AFTER_CAPTION);
  // Only other options may lie between the caption and the option. Any other words start the next question.
  const names = new Set((await ctx.controls(OPTION_ROLES)).map(({ name }) => name));
  return blocks.slice(start + 1, places[index]).every((block) => names.has(block)) ? options[index] : undefined;
}
