// The `collect` step: a list's rows go to the run's output, through any pauses.
import { Failure, messageOf } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { describeLists, listsThatFit } from '../../rows/choose-list.js';
import { Collector, type Shortfall } from '../../rows/collector.js';
import type { ListQuery } from '../../rows/list.js';
import { ListWalker, Stuck } from '../../rows/list-walker.js';
import type { RowSink } from '../../rows/model.js';
import { detectBlocker } from '../blockers.js';
import { failed, Halted, requireNoDialog, stopped } from '../interrupts.js';
import { explain } from '../resolve-target.js';
import type { RunContext } from '../run-context.js';
import type { CollectStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { listAmong, listEnvOf } from './list-cursor.js';

type Found = NonNullable<ReturnType<typeof listAmong>>;

interface Work {
  text: string;
  sink: RowSink;
  collector: Collector;
}

/** The collection that a resume's new steps broke off. If they have the same step, it goes on and takes no row twice. */
const UNFINISHED = new WeakMap<RunContext, Work>();

function queriesOf({ run }: StepContext, step: CollectStep): ListQuery[] {
  return step.queries.map(({ name, columns, ...rest }) => ({
    ...rest,
    name: name && fill(name, run.values),
    columns: columns?.map((column) => fill(column, run.values)),
  }));
}

export async function hasList(ctx: StepContext, step: CollectStep): Promise<boolean> {
  const offers = (await ctx.driver.lists(ctx.deadline)).map(({ offer }) => offer);
  return queriesOf(ctx, step).some((query) => listsThatFit(offers, query).length > 0);
}

async function findList(ctx: StepContext, step: CollectStep): Promise<Found> {
  const queries = queriesOf(ctx, step);
  let [found, others]: [Found | undefined, string] = [undefined, ''];
  // A table is often drawn before its rows have come, and a page's menus before its table.
  const look = async (): Promise<Found | undefined> => {
    const lists = await ctx.driver.lists(ctx.deadline);
    others = describeLists(lists.map(({ offer }) => offer));
    found = listAmong(lists, queries);
    const { drawn = 0, shape, columns = [] } = found?.list.offer ?? {};
    const isLikely = shape?.kind === 'table' || (!found?.query.isTable && (drawn > 4 || columns.length > 1));
    return drawn && isLikely ? found : undefined;
  };
  const list = (await look()) ?? (await ctx.poll(TIMEOUTS.idlePage, look)) ?? found;
  if (list) return list;
  const page = await ctx.snapshot();
  requireNoDialog(page);
  const blocker = detectBlocker(page, ctx.run.log.history, step.text);
  if (blocker || !others) throw new Halted(blocker ?? explain(page, 'a table or a list', 'no_match'));
  throw new Failure(
    'no_match',
    `no list fits ${quote(step.words)}; the page has ${others}`,
    'Name one of those, or its columns',
  );
}

async function begin(ctx: StepContext, step: CollectStep): Promise<Work> {
  const output = ctx.run.deps.rows;
  if (!output) throw new Failure('invalid_request', 'rows cannot be collected here', 'Run the step with browser_goal');
  const { list, query } = await findList(ctx, step);
  if (ctx.run.call.dryRun)
    throw new Halted(stopped('dry_run', 'the list was found, and nothing was done', 'Resume to collect it'));
  const sink = output.open();
  const walker = new ListWalker(listEnvOf(ctx), list, query.name);
  const request = { columns: query.columns, isEveryPage: step.isEveryPage };
  return { text: step.text, sink, collector: new Collector(walker, request, output, sink) };
}

export async function doCollect(ctx: StepContext, step: CollectStep): Promise<void> {
  const earlier = UNFINISHED.get(ctx.run);
  const work = earlier?.text === step.text ? earlier : await ctx.attempt(() => begin(ctx, step));
  const { sink, collector } = work;
  UNFINISHED.set(ctx.run, work);
  const collect = async (): Promise<Shortfall | undefined> => {
    try {
      const shortfall = await collector.run();
      await sink.report(collector.outcome(shortfall?.why));
      return shortfall;
    } catch (error) {
      await sink.report(
        collector.outcome(
          ctx.deadline.isOver ? 'the call ended before the list did; resume to go on' : messageOf(error),
        ),
      );
      if (!(error instanceof Stuck)) throw error;
      const blocker = detectBlocker(await ctx.snapshot(), ctx.run.log.history, step.text);
      throw new Halted(
        blocker ??
          failed(
            'not_applied',
            `after ${collector.summary}, ${error.message}`,
            'The rows so far are kept. Resume to try for the rest',
          ),
      );
    }
  };
  const shortfall = await ctx.attempt(collect);
  UNFINISHED.delete(ctx.run);
  ctx.run.log.add(ctx.entry({ op: 'collect', subject: step.words, detail: collector.summary, by: 'local' }));
  if (!shortfall || shortfall.isAsked) return;
  await ctx.haltOnce({
    status: 'unconfirmed',
    cause: shortfall.why,
    next: 'The rows are kept. Look at the page, and resume to go on without the rest',
  });
}
