// "sort by X" chooses X in the page's control for sorting, or presses the heading of the column X.
import { quote } from '../../core/text.js';
import { isDropdown, type Match, type PageElement, type Role } from '../../observer/model.js';
import { act } from '../act.js';
import { elementsOf, matchAmong, matchQueries, resolveTarget } from '../resolve-target.js';
import type { PhraseStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { choosing, OPTION_ROLES } from './options.js';
import { setValue } from './set-value.js';

const SORTING = /^(?:sort(?:ed|ing)?|order(?:ed)? by|ordering)\b|\bsort (?:by|order)\b/i;
const SORT_PARAMETER = /^(?:sort(?:ing)?|sort[_-]?(?:by|order)|order[_-]?by|ordering)$/i;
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
  const headings = bare.filter(({ listPlace }) => /\/thead\//.test(listPlace?.path ?? ''));
  if (headings.length) return matchAmong(headings);
  return { kind: 'none', candidates: [...bare, ...lists.filter(({ name }) => SORTING.test(name))] };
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
  if (isOpener) await setValue(ctx, found, step.words, 'select');
  else await act(ctx, { ...found, op: choosing(element) });
}
