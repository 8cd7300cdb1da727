import { pollTab } from '../../browser/query/search.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import type { SelectOption } from '../../observer/model.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import { matchesOf, type Wanted } from './options.js';

/** Some selects hold only a prompt or their present value until they are opened. */
export async function filledOptions(
  ctx: OpContext,
  { document, id }: ResolvedTarget,
  options: SelectOption[],
  wanted: Wanted[],
): Promise<SelectOption[]> {
  const hasAll = (list: SelectOption[]): boolean => wanted.every((each) => matchesOf(each, list).length > 0);
  const isBare = options.filter(({ value, disabled }) => value && !disabled).length <= 1;
  if (!isBare || hasAll(options) || ctx.isDry) return options;
  const forgetTouch = ctx.checkpoint();
  await ctx.send(() => document.call(ctx.deadline, 'touchNative', id), document);
  // Opening a list chooses nothing, so the op may still be tried again.
  await ctx.settle(document).finally(forgetTouch);
  const read = async (): Promise<SelectOption[]> => (await document.call(ctx.deadline, 'nativeOptions', id)) ?? options;
  const until = (list: SelectOption[]): boolean => list.length > options.length || hasAll(list);
  return pollTab(ctx.session, read, { deadline: ctx.deadline, timeoutMs: TIMEOUTS.lateOptions, until });
}
