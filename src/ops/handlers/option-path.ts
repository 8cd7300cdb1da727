// Options that lie under others: in the columns of a cascade, in submenus, or in a tree.

import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import type { DrawnOption } from '../../observer/page/input/lists/drawn-options.js';
import { asRead, type Dropdown } from './dropdown.js';
import { requireOption, type Wanted } from './options.js';
import { pointOn, press } from './pointer.js';

const MOST_UNFOLDED = 40;

/** The options one level under `branch`. `earlier` are those that were drawn before it was opened. */
function childrenOf(branch: DrawnOption, options: DrawnOption[], earlier: DrawnOption[]): DrawnOption[] {
  const place = options.findIndex(({ id }) => id === branch.id);
  const after = options.slice(place + 1);
  const { depth } = branch;
  if (depth !== undefined && place >= 0) {
    const end = after.findIndex((option) => (option.depth ?? 0) <= depth);
    const under = end < 0 ? after : after.slice(0, end);
    return under.filter((option) => option.depth === under[0]?.depth);
  }
  const isNew = ({ id, label }: DrawnOption): boolean => !earlier.some((old) => old.id === id && old.label === label);
  const isElsewhere = ({ list }: DrawnOption): boolean => list !== branch.list;
  const first = after.find(isElsewhere) ?? options.find(isNew);
  return first ? options.filter((option) => option.list === first.list && (isElsewhere(option) || isNew(option))) : [];
}

/** Opens a branch and gives the options under it. One with no sign of being a branch is only pointed at. */
async function unfold(dropdown: Dropdown, option: DrawnOption): Promise<DrawnOption[]> {
  const { ctx } = dropdown;
  const { document } = dropdown.target;
  const earlier = dropdown.drawn.options;
  const { branch, role } = option;
  if (branch?.isOpen) return childrenOf(option, earlier, earlier);
  const item = await ctx.inspect(document, branch?.opener ?? option.id);
  if (!branch) {
    const point = await pointOn(ctx, item);
    await ctx.send(() => ctx.tab.mouse.move(point, ctx.deadline), document);
    await ctx.settle(document);
    await dropdown.look();
    const isNew = ({ label }: DrawnOption): boolean => !earlier.some((old) => old.label === label);
    return dropdown.drawn.options.filter(isNew);
  }
  await ctx.permitPress(item);
  await press(ctx, item);
  const timeoutMs = role === 'treeitem' ? 0 : TIMEOUTS.lateOptions;
  await dropdown.look(timeoutMs, ({ options }) => childrenOf(option, options, earlier).length > 0);
  return childrenOf(option, dropdown.drawn.options, earlier);
}

/** Opens each level of the path. Gives the options that it names, the one to press last. */
export async function followPath(dropdown: Dropdown, path: Wanted[]): Promise<DrawnOption[]> {
  const { options } = dropdown.drawn;
  let level = options.filter(({ list, depth }) => list === options[0]?.list && depth === options[0]?.depth);
  const taken: DrawnOption[] = [];
  for (const wanted of path) {
    const parent = taken.at(-1);
    if (parent) level = await unfold(dropdown, parent);
    if (parent && !level.length)
      throw new Failure('no_match', `${quote(parent.label)} has no options under it`, 'End the path there');
    try {
      taken.push(requireOption(wanted, asRead(wanted, level)));
    } catch (error) {
      // The options of one level are no answers for the whole path, so they are told but not offered.
      if (!(error instanceof Failure)) throw error;
      const place = parent ? `under ${quote(parent.label)}, ` : '';
      throw new Failure(error.code, place + error.message, 'Give a path that it has');
    }
  }
  return taken;
}

/** Unfolds a whole tree, so that an item that is named alone can be told from its namesakes. */
export async function unfoldTree(dropdown: Dropdown): Promise<void> {
  const tried = new Set<number>();
  while (tried.size < MOST_UNFOLDED) {
    const next = dropdown.drawn.options.find(({ id, branch }) => branch?.opener && !branch.isOpen && !tried.has(id));
    if (!next) return;
    tried.add(next.id);
    await unfold(dropdown, next);
  }
}
