// Input at a point given in pixels. The guards judge whatever lies there.
import type { FrameDocument } from '../../browser/frames/frame-document.js';
import type { Press } from '../../browser/input/mouse.js';
import { liftToTop } from '../../browser/query/frame-walk.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Point } from '../../observer/page-protocol.js';
import type { ElementNaming, OpContext, ResolvedTarget } from '../op-context.js';
import { collectHitTarget, occluded, pointOn } from './pointer.js';

type Aimed = ElementNaming & Partial<Point>;

export interface Aim {
  /** In the tab's viewport. */
  point: Point;
  hit: ResolvedTarget;
  isCanvas: boolean;
}

export function hasPoint({ x, y }: Aimed): boolean {
  if ((x === undefined) !== (y === undefined))
    throw new Failure('invalid_request', 'a point needs both x and y', 'Give both, or neither');
  return x !== undefined;
}

/** Follows a point of the tab's viewport down through frames. */
async function aimThrough(ctx: OpContext, point: Point): Promise<Aim> {
  const { tab, deadline } = ctx;
  let document: FrameDocument = await tab.document(deadline);
  for (let inner = point; ; ) {
    const { id, inFrame, isCanvas } = await document.call(deadline, 'spotAt', inner);
    if (!inFrame) return { point, hit: await ctx.inspect(document, id), isCanvas };
    const child = (await tab.frames.childrenOf(document, deadline)).get(id);
    if (!child) throw new Failure('hidden', 'that point is in a frame that cannot be read', 'Wait for it to load');
    [document, inner] = [await tab.frames.documentOf(child, deadline), inFrame];
  }
}

/** Undefined in a dry run that would have to scroll to the point. */
async function pointOf(ctx: OpContext, { x = 0, y = 0 }: Aimed, origin?: ResolvedTarget): Promise<Point | undefined> {
  if (!origin) return { x, y };
  const { document, id } = origin;
  if (document.frame.parent) await pointOn(ctx, origin, { anyPart: true });
  const inFrame = await document.call(ctx.deadline, 'pointWithin', id, { x, y }, !ctx.isDry);
  const [point] = inFrame ? await liftToTop(ctx.tab, document, [inFrame], ctx.deadline) : [];
  if (point?.cover) throw occluded(point.cover);
  return point && { x: point.x, y: point.y };
}

function describeHit({ point, hit: { element }, isCanvas }: Aim, { x = point.x, y = point.y }: Aimed): string {
  const nameless = isCanvas ? 'a canvas' : element.plain ? 'no control' : `a ${element.role} with no name`;
  return `at ${x},${y}, on ${element.name ? quote(element.name, 60) : nameless}`;
}

/**
 * Rests the pointer on the op's point, once `permit` has passed what lies there. Undefined where a dry run ends. The
 * pointer's arrival may put another control under it, which is then judged too.
 */
export async function moveToPoint(
  ctx: OpContext,
  op: Aimed,
  permit: (hit: ResolvedTarget) => Promise<unknown> = async () => {},
): Promise<Aim | undefined> {
  const origin = ctx.namesElement(op) ? await ctx.target(op, { plainText: true }) : undefined;
  const point = await pointOf(ctx, op, origin);
  const seen = point && (await aimThrough(ctx, point));
  const judged = seen?.hit ?? origin;
  if (judged) await permit(judged);
  if (!(await ctx.begin()) || !seen) return undefined;
  const move = (): Promise<void> => ctx.tab.mouse.move(seen.point, ctx.deadline);
  await (ctx.op.op === 'hover' ? ctx.send(move, seen.hit.document) : move());
  await seen.hit.document.call(ctx.deadline, 'nextFrame');
  const aim = await aimThrough(ctx, seen.point);
  const { ref, name } = aim.hit.element;
  if (ref !== seen.hit.element.ref || name !== seen.hit.element.name) await permit(aim.hit);
  ctx.outcome.detail = describeHit(aim, op);
  return aim;
}

export async function pressAtPoint(ctx: OpContext, op: Aimed, how: Press): Promise<void> {
  const aim = await moveToPoint(ctx, op, (hit) => ctx.permitPress(hit));
  if (!aim) return;
  const { document, id } = aim.hit;
  const forgetPress = ctx.checkpoint();
  await document.call(ctx.deadline, 'expectPress', id);
  await ctx.send(() => ctx.tab.mouse.click(aim.point, how, ctx.deadline), document);
  const { state, landedOn } = await collectHitTarget(ctx, aim.hit);
  if (state === 'swallowed') {
    forgetPress();
    throw occluded(`${landedOn ?? 'something else'} as the pointer arrived, so nothing was pressed`);
  }
  await ctx.settle(document);
  if (state === 'waiting' && !ctx.outcome.changed)
    throw new Failure('not_applied', 'the press did not reach the page', 'Observe the page, then try again');
}
