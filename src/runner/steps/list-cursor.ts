// Finds the list that a step names, and gives the step a way to follow it.
import type { PageList } from '../../browser/query/page-list.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { chooseList } from '../../rows/choose-list.js';
import { ColumnSet } from '../../rows/columns.js';
import type { Advance, ListCursor, ListQuery, ListView } from '../../rows/list.js';
import { type ListEnv, ListWalker, Stuck } from '../../rows/list-walker.js';
import { numberOf } from '../../rows/page-turn.js';
import type { StepContext } from '../step-context.js';

/** A pager's presses are part of their step, so they meet the guards but get no line of the trace. */
export function listEnvOf(ctx: StepContext): ListEnv {
  return {
    get driver() {
      return ctx.driver;
    },
    get deadline() {
      return ctx.deadline;
    },
    async send(op) {
      const { log, deps } = ctx.run;
      const result = await ctx.driver.run(op, { deadline: ctx.deadline, isPaging: true });
      log.noteOp(ctx, result);
      log.notices.push(...result.notices);
      const exit = deps.lock?.takeExit();
      if (exit) throw new Stuck(`the pager leads to ${quote(exit.url, 200)}, off the site that this run is locked to`);
      return result;
    },
  };
}

/** The list that the first query to fit one means. Throws `ambiguous`. */
export function listAmong(
  lists: PageList[],
  queries: readonly ListQuery[],
): { list: PageList; query: ListQuery } | undefined {
  const offers = lists.map(({ offer }) => offer);
  for (const query of queries) {
    const chosen = chooseList(offers, query);
    const list = lists.find(({ offer }) => offer === chosen);
    if (list) return { list, query };
  }
  return undefined;
}

export function listCursor(ctx: StepContext, query: ListQuery): ListCursor {
  const columns = new ColumnSet(query.columns);
  let walker: ListWalker | undefined;
  const drawn = { most: Number.MAX_SAFE_INTEGER, scroll: 'none' } as const;
  return {
    async read(): Promise<ListView | undefined> {
      if (!walker) {
        const found = listAmong(await ctx.driver.lists(ctx.deadline, query.having), [query]);
        walker = found && new ListWalker(listEnvOf(ctx), found.list, query.name);
      }
      const pulled = await walker?.list.pull({ ...drawn, withIds: true }, ctx.deadline);
      const state = await walker?.list.state(query.name ?? '', walker.pages, ctx.deadline);
      if (!walker || !pulled) return undefined;
      if (!walker.isTurning) walker.mark = pulled.mark;
      const cells = columns.arrange(pulled.columns, pulled.rows);
      const rows = pulled.rows.map(({ refs = [], place }, at) => ({ cells: cells[at] ?? [], refs, place }));
      const total = state?.totals.length === 1 ? state.totals[0] : undefined;
      return { columns: columns.names, rows, total, position: state && numberOf(state) };
    },
    async rewind(): Promise<void> {
      if (!walker) return;
      try {
        await walker.rewind();
        this.forgetPages();
        await walker.take(1, 'virtual');
      } catch (error) {
        throw error instanceof Stuck
          ? new Failure('not_applied', error.message, 'Go to the list’s first page, and resume')
          : error;
      }
    },
    forgetPages(): void {
      walker &&= new ListWalker(listEnvOf(ctx), walker.list, query.name);
    },
    async advance(): Promise<Advance> {
      if (!walker) return { kind: 'stuck', why: 'the page has no such list' };
      try {
        if (!walker.isTurning && (await walker.take(1, 'on'))) return { kind: 'more' };
        return { kind: await walker.turn(() => false) };
      } catch (error) {
        if (error instanceof Stuck) return { kind: 'stuck', why: error.message };
        throw error;
      }
    },
  };
}
