// "sort by X" chooses X in the page's control for sorting, or presses the heading of the column X.
import { quote } from '../../core/text.js';
import { isDropdown, type Match, type PageElement, type Role } from '../../observer/model.js';
import { act } from '../act.js';
import { failed, Halted, LOOK_AND_RESUME } from '../interrupts.js';
import { elementsOf, type Found, matchAmong, matchQueries, resolveTarget } from '../resolve-target.js';
import type { PhraseStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { choosing, OPTION_ROLES } from './options.js';
import { setValue } from './set-value.js';

const SORTING = /^(?:sort(?:ed|ing)?|order(?:ed)? by|ordering)\b|\bsort (?:by|order)\b/i;
const SORT_PARAMETER = /^(?:sort(?:ing)?|sort[_-]?(?:by|order)|order[_-]?by|ordering)$/i;
const DIRECTION = /^(.+?)[\s,(]+(?:in\s+)?(asc|desc)(?:ending)?(?:\s+order)?\)?$/i;
/** A heading may go through both orders and none. */
const MOST_PRESSES = 3;
const CHOICE_ROLES: readonly Role[] = [...OPTION_ROLES, 'link'];

function isSortingList(element: PageElement): boolean {
  const { name, aliases = [], options = [], hints } = element;
  const names = [name, ...aliases, options[0]?.label ?? ''];
  const isNamed = names.some((words) => SORTING.test(words)) || SORT_PARAMETER.test(hints?.fieldName ?? '');
  return isNamed && isDropdown(element);
}

/** Whether the control stands under a caption such as "Sort by". */
function isSortingOption({ group = '', sections = [], row = [], inRow }: PageElement): boolean {
  return [group, ...sections.slice(0, 1), ...(inRow ? [] : row.slice(0, 1))].some((words) => SORTING.test(words));
}

function isHeading({ listPlace }: PageElement): boolean {
  return /\/thead\//.test(listPlace?.path ?? '');
}

/** "Price descending" as a column and its order, in the word of `aria-sort`. */
function columnAndOrder(words: string): { column: string; order?: string } {
  const [, column = words, direction] = DIRECTION.exec(words) ?? [];
  return { column, order: direction && `${direction.toLowerCase()}ending` };
}

export async function lookForSorter(ctx: StepContext, { words }: PhraseStep): Promise<Match> {
  const named = async (label: string): Promise<PageElement[]> =>
    elementsOf((await matchQueries(ctx, [{ label, roles: CHOICE_ROLES }])).match);
  const bare = await named(words);
  const options = [...(await named(`Sort by ${words}`)), ...bare.filter(isSortingOption)];
  const shown = options.filter((option) => !isDropdown(option));
  if (shown.length) return matchAmong(shown);
  const lists = [
    ...(await ctx.controls(['combobox', 'listbox'])),
    ...(await ctx.controls(['button', 'clickable'], 'Sort')),
  ];
  const sorters = lists.filter(isSortingList);
  if (sorters.length) return matchAmong(sorters);
  const headings = (await named(columnAndOrder(words).column)).filter(isHeading);
  if (headings.length) return matchAmong(headings);
  return { kind: 'none', candidates: [...bare, ...lists.filter(({ name }) => SORTING.test(name))] };
}

/** Presses a heading until it states the order, since a first press sorts either way. */
async function pressUntilSorted(ctx: StepContext, step: PhraseStep, first: Found, order: string): Promise<void> {
  if (first.element.value === order) return ctx.alreadyDone(`it is already ${order}`);
  let found = first;
  for (let presses = 0; presses < MOST_PRESSES; presses++) {
    await act(ctx, { ...found, op: choosing(found.element) });
    const match = await lookForSorter(ctx, step);
    if (match.kind !== 'one') break;
    if (match.element.value === order) return;
    if (match.element.value === found.element.value) break;
    found = { ...found, element: match.element, foundAt: undefined };
  }
  const cause = `${quote(first.element.name)} was pressed, and the page does not say that the order is ${order}`;
  throw new Halted(failed('not_applied', cause, LOOK_AND_RESUME));
}

export async function doSort(ctx: StepContext, step: PhraseStep): Promise<void> {
  const found = await resolveTarget(ctx, {
    op: 'select',
    wanted: `sorting by ${quote(ctx.run.conceal(step.words))}`,
    whenNone: 'no_control',
    look: () => lookForSorter(ctx, step),
  });
  if (!found) return;
  const { element } = found;
  const isOpener = isDropdown(element) || /^sort(?: by)?\W*$/i.test(element.name);
  const { order } = columnAndOrder(step.words);
  if (order && isHeading(element)) await pressUntilSorted(ctx, step, found, order);
  else if (isOpener) await setValue(ctx, found, step.words, 'select');
  else await act(ctx, { ...found, op: choosing(element) });
}
