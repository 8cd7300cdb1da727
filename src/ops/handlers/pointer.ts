// Getting the pointer onto an element, and making sure that a press lands there.

import type { Press } from '../../browser/input/mouse.js';
import { liftToTop } from '../../browser/query/frame-walk.js';
import { Failure, hasCode } from '../../core/failure.js';
import type { PointRequest } from '../../observer/page/input/actionability.js';
import type { HitTargetReport } from '../../observer/page/input/hit-target.js';
import type { Point } from '../../observer/page-protocol.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';

const ALIGNMENTS = 3;
const PRESS_TRIES = 3;
const HOVER_TRIES = 8;

export function occluded(cover: string): Failure {
  return new Failure('occluded', `covered by ${cover}`, 'Close or answer what covers it, then try again');
}

/** A point of the tab's viewport that is on the element, clear in its own frame and in every frame above. */
export async function pointOn(
  ctx: OpContext,
  { document, id, element, foundAt }: ResolvedTarget,
  request: Omit<PointRequest, 'id'> = {},
): Promise<Point> {
  const { tab, deadline } = ctx;
  let cover: string | undefined;
  for (let alignment = -1; alignment < ALIGNMENTS; alignment++) {
    const inFrame = await document.call(deadline, 'clickablePoint', {
      ...request,
      id,
      line: element.matchedLine,
      dryRun: ctx.isDry,
      // What the op's own first press changed is no reason to refuse its second.
      foundAt: ctx.outcome.sent ? undefined : foundAt,
      alignment: alignment < 0 ? undefined : alignment,
    });
    if (inFrame.isOnHolder) {
      await tab.mouse.move(inFrame, deadline);
      return pointOn(ctx, { document, id, element, foundAt }, { ...request, holder: 'await' });
    }
    if (inFrame.redrawn && request.intercept) {
      await ctx.resolve({}, {}, element).catch((error) => {
        document.post(deadline, 'collectHitTarget');
        throw error;
      });
    }
    if (inFrame.isLost) return pointOn(ctx, { document, id, element }, { ...request, steady: true });
    if (!document.frame.parent || ctx.isDry) return inFrame;
    // A scroll reaches a parent in another process a frame later.
    if (inFrame.scrolled) await (await tab.document(deadline)).call(deadline, 'nextFrame');
    const [point] = await liftToTop(tab, document, [inFrame], deadline);
    if (point && !point.cover && !point.isOutside) return point;
    cover ??= point?.cover;
  }
  document.post(deadline, 'collectHitTarget');
  throw cover
    ? occluded(cover)
    : new Failure('hidden', 'its frame cannot be scrolled into view', 'Open the panel that holds it');
}

/** The browser routes input to frames by what it last drew, so the pointer has to be seen to arrive before it presses. */
async function arrivesInFrame(ctx: OpContext, { document }: ResolvedTarget, point: Point): Promise<boolean> {
  const { tab, deadline } = ctx;
  for (let tries = 0; tries < HOVER_TRIES; tries++) {
    await tab.mouse.move({ x: point.x + (tries % 2) / 2, y: point.y }, deadline);
    if (await document.call(deadline, 'isHovered')) return true;
    await document.call(deadline, 'nextFrame');
  }
  return false;
}

/** A document that is gone was replaced by what the input did. */
export async function collectHitTarget(
  ctx: OpContext,
  { document }: Pick<ResolvedTarget, 'document'>,
): Promise<HitTargetReport> {
  const landed: HitTargetReport = { state: 'landed' };
  const collecting = document.call(ctx.deadline, 'collectHitTarget').catch((error) => {
    if (hasCode(error, 'page_changed') && !ctx.tab.cdp.isClosed) return landed;
    throw error;
  });
  if (!ctx.tab.activity.isNavigating) return collecting;
  collecting.catch(() => {});
  return landed;
}

/** A native select's list would open outside the page, where it cannot be read and would swallow the next press. */
export async function focusIfNativeSelect(
  ctx: OpContext,
  { element, document, id, foundAt }: ResolvedTarget,
): Promise<boolean> {
  if (element.role !== 'combobox' || !element.options) return false;
  if (foundAt !== undefined) await ctx.resolve({}, {}, element);
  await ctx.send(() => document.call(ctx.deadline, 'focusElement', id), document);
  ctx.outcome.detail = 'focused; choose an option with select';
  return true;
}

/** Presses the element and settles. */
export function press(ctx: OpContext, target: ResolvedTarget, how: Press = {}): Promise<void> {
  return pressAnd(ctx, target, how, () => ctx.settle(target.document));
}

/** Gives what `settle` does. Only a press that the hit-target check swallowed is tried again, since it did nothing. */
export async function pressAnd<T>(
  ctx: OpContext,
  target: ResolvedTarget,
  how: Press,
  settle: () => Promise<T>,
): Promise<T> {
  const { tab, deadline } = ctx;
  const forgetPress = ctx.checkpoint();
  let cover: string | undefined;
  for (let tries = 0; tries < PRESS_TRIES; tries++) {
    if (tries) await ctx.resolve({}, {}, target.element);
    const holder = target.document.frame.parent ? undefined : 'find';
    const point = await pointOn(ctx, target, { intercept: true, steady: tries > 0, holder });
    if (target.document.frame.parent && !(await arrivesInFrame(ctx, target, point))) continue;
    await ctx.send(() => tab.mouse.click(point, how, deadline), target.document);
    const [hitTarget, settling] = [collectHitTarget(ctx, target), settle()];
    // The press is judged first, because a dialog that ends the settling must not hide that it was swallowed.
    settling.catch(() => {});
    const { state, landedOn } = await hitTarget;
    if (state === 'swallowed') {
      await settling.finally(forgetPress);
      cover = landedOn;
      continue;
    }
    const outcome = await settling;
    if (state === 'waiting' && !ctx.outcome.changed)
      throw new Failure('not_applied', 'the press did not reach the element', 'Observe the page, then try again');
    return outcome;
  }
  target.document.post(deadline, 'collectHitTarget');
  throw occluded(`${cover ?? 'something else'} whenever the pointer arrives, so nothing was pressed`);
}
