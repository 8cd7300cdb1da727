import type { FrameDocument } from '../../browser/frames/frame-document.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Direction, Scrolled } from '../../observer/page/input/scrolling.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import type { OpOf } from '../schema.js';
import { pointOn } from './pointer.js';

const USUAL_AMOUNT = 600;
/** A feed that loads more for ever has to be given up on. */
const SEARCH_MS = 20_000;
const MOST_SCROLLERS_SEARCHED = 4;
/** A margin or two can give a page that fits this much to scroll. */
const SLACK = 40;
/** A feed that looks at the scroll position only now and then may have missed the last move. */
const NUDGE_PAUSES_MS = [300, 750];
const NUDGE_PX = 8;
const FRAME_MS = 2_000;
const FAR = 1_000_000;

interface Scroller {
  document: FrameDocument;
  id: number | null;
}

async function scrollOnce(
  ctx: OpContext,
  { document, id }: Scroller,
  direction: Direction,
  amount: number | 'page',
  brief?: boolean,
): Promise<Scrolled> {
  const scrolled = await ctx.send(() => document.call(ctx.deadline, 'scrollBy', id, direction, amount), document);
  await ctx.settle(document, brief);
  return scrolled;
}

async function reveal(ctx: OpContext, text: string): Promise<boolean> {
  for (const { document } of ctx.tab.frames.all()) {
    if (document && (await ctx.send(() => document.call(ctx.deadline, 'revealText', text), document))) {
      await ctx.settle(document);
      return true;
    }
  }
  return false;
}

async function nudge(ctx: OpContext, scroller: Scroller, way: Direction, pauseMs: number): Promise<void> {
  await ctx.deadline.sleep(pauseMs);
  await scrollOnce(ctx, scroller, way === 'up' || way === 'top' ? 'down' : 'up', NUDGE_PX, true);
}

async function scrollersInFrames({ tab, deadline }: OpContext, main: FrameDocument): Promise<Scroller[]> {
  const ids = (await main.call(deadline, 'frameIds')).slice(0, MOST_SCROLLERS_SEARCHED);
  const children = ids.length ? await tab.frames.childrenOf(main, deadline) : undefined;
  const frames = ids.flatMap((id) => children?.get(id) ?? []);
  const documents = await Promise.allSettled(
    frames.map((frame) => tab.frames.documentOf(frame, deadline.within(FRAME_MS))),
  );
  return documents.flatMap((each) => (each.status === 'fulfilled' ? { document: each.value, id: null } : []));
}

/** Text that is not on the page may be in a list that draws or loads its rows only as it scrolls. */
async function scrollToText(
  ctx: OpContext,
  text: string,
  named: Scroller | undefined,
  direction: Direction | undefined,
): Promise<void> {
  if (await reveal(ctx, text)) return;
  const main = await ctx.tab.document(ctx.deadline);
  const ids = named ? [] : await main.call(ctx.deadline, 'scrollerIds');
  const panes = ids.slice(0, MOST_SCROLLERS_SEARCHED).map((id): Scroller => ({ document: main, id }));
  const searchLimit = ctx.deadline.within(SEARCH_MS);
  for (const scroller of named ? [named] : panes.concat(await scrollersInFrames(ctx, main))) {
    const { position: start, range: startRange } = await scrollOnce(ctx, scroller, 'down', 0, true);
    let knownRange = startRange;
    const ways: Direction[] = direction ? [direction] : start > 0 ? ['down', 'up'] : ['down'];
    for (const way of ways) {
      for (let stalls = 0; stalls < 2 + NUDGE_PAUSES_MS.length && !searchLimit.isOver; ) {
        const pauseMs = NUDGE_PAUSES_MS[stalls - 2];
        if (pauseMs) await nudge(ctx, scroller, way, pauseMs);
        // At the end, a full settle gives a feed the time to load more.
        const { moved, range } = await scrollOnce(ctx, scroller, way, 'page', stalls === 0);
        if (await reveal(ctx, text)) return;
        if (stalls && range <= SLACK) break;
        stalls = range > knownRange || (moved && !pauseMs) ? 0 : stalls + 1;
        knownRange = range;
      }
    }
    if (searchLimit.isOver) break;
    await scrollOnce(ctx, scroller, 'top', 0, true);
    await scrollOnce(ctx, scroller, 'down', start, true);
  }
  const cause = searchLimit.isOver
    ? `${quote(text)} had not shown after ${SEARCH_MS / 1000} s of scrolling`
    : `scrolling to the end never showed ${quote(text)}`;
  throw new Failure(
    'no_match',
    cause,
    searchLimit.isOver
      ? 'Repeat the op to go on from here, or use the page’s search'
      : 'Check the wording, or name the scroller with ref',
  );
}

/** A page that does not scroll itself may be a shell around a frame that does. */
async function mainFrameIn({ tab, deadline }: OpContext, shell: FrameDocument): Promise<Scroller | undefined> {
  const id = await shell.call(deadline, 'mainFrameId');
  const frame = id === undefined ? undefined : (await tab.frames.childrenOf(shell, deadline)).get(id);
  return frame && { document: await tab.frames.documentOf(frame, deadline), id: null };
}

/** Editors, grids and maps may move their content by script, in answer to the wheel alone. */
async function turnWheel(
  ctx: OpContext,
  target: ResolvedTarget | undefined,
  direction: Direction,
  amount: number,
): Promise<void> {
  const { tab, deadline } = ctx;
  const document = target?.document ?? (await tab.document(deadline));
  const point = target ? await pointOn(ctx, target, { anyPart: true }) : await document.call(deadline, 'middle');
  const distance = (/top|bottom/.test(direction) ? FAR : amount) * (/up|left|top/.test(direction) ? -1 : 1);
  const isSideways = /left|right/.test(direction);
  await ctx.send(
    () => tab.mouse.wheel(point, isSideways ? distance : 0, isSideways ? 0 : distance, deadline),
    document,
  );
  await document.call(deadline, 'nextFrame');
  await ctx.settle(document);
}

export async function scroll(ctx: OpContext, op: OpOf<'scroll'>): Promise<void> {
  const target = ctx.namesElement(op)
    ? await ctx.target(op, { prefer: ['scroller', 'listbox'], plainText: true })
    : undefined;
  const scroller = target ?? { document: await ctx.tab.document(ctx.deadline), id: null };
  if (!(await ctx.begin())) return;
  if (op.text?.trim()) return scrollToText(ctx, op.text, target, op.dir);
  const direction = op.dir ?? 'down';
  const { amount = USUAL_AMOUNT } = op;
  let scrolled = await scrollOnce(ctx, scroller, direction, amount);
  const frame = scrolled.range > SLACK || target ? undefined : await mainFrameIn(ctx, scroller.document);
  if (frame) scrolled = await scrollOnce(ctx, frame, direction, amount);
  const { moved, position, range } = scrolled;
  if (!range) {
    await turnWheel(ctx, target, direction, amount);
    if (ctx.outcome.changed) {
      ctx.outcome.detail = 'turned the wheel, and the page answered';
      return;
    }
  }
  ctx.outcome.unchanged = moved === 0 || undefined;
  const stuck = range ? `already at the ${/up|top|left/.test(direction) ? 'start' : 'end'}` : 'nothing scrolls here';
  ctx.outcome.detail = `moved ${moved}px, ${moved ? `at ${position}/${range}` : stuck}`;
}
