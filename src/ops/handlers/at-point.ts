// Input at a point given in pixels. The guards judge whatever lies there.
import { revealClosedRoots } from '../../browser/frames/closed-roots.js';
import type { FrameDocument } from '../../browser/frames/frame-document.js';
import type { Press } from '../../browser/input/mouse.js';
import { liftToTop } from '../../browser/query/frame-walk.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Point } from '../../observer/page-protocol.js';
import type { ElementNaming, OpContext, ResolvedTarget } from '../op-context.js';
import { collectHitTarget, focusIfNativeSelect, occluded, pointOn } from './pointer.js';

type Aimed = ElementNaming & Partial<Point>;

export interface Aim {
  /** In the tab's viewport. */
  point: Point;
  hit: ResolvedTarget;
  isCanvas: boolean;
  offset?: Point;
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
    const { id, inFrame, isObject, isCanvas, offset } = await document.call(deadline, 'spotAt', inner);
    // A control inside a closed shadow root would pass the guards as its harmless host.
    if (await tab.interruptible(revealClosedRoots(document, deadline))) continue;
    const child = inFrame && (await tab.frames.childrenOf(document, deadline)).get(id);
    if (!inFrame || (isObject && (!child || child.mimeType === 'application/pdf')))
      return { point, hit: await ctx.inspect(document, id), isCanvas, offset };
    if (!child) throw new Failure('hidden', 'that point is in a frame that cannot be read', 'Wait for it to load');
    [document, inner] = [await tab.frames.documentOf(child, deadline), inFrame];
  }
}

/** Undefined in a dry run that would have to scroll to the point. */
async function pointOf(ctx: OpContext, { x = 0, y = 0 }: Aimed, origin?: ResolvedTarget): Promise<Point | undefined> {
  if (!origin) {
    const corner = await ctx.tab.mouse.screenCorner(ctx.deadline);
    return { x: x + corner.x, y: y + corner.y };
  }
  const { document, id } = origin;
  if (document.frame.parent) await pointOn(ctx, origin, { anyPart: true });
  const inFrame = await document.call(ctx.deadline, 'pointWithin', id, { x, y }, !ctx.isDry);
  const [point] = inFrame ? await liftToTop(ctx.tab, document, [inFrame], ctx.deadline) : [];
  if (point?.cover) throw occluded(point.cover);
  return point && { x: point.x, y: point.y };
}

function describeHit({ point, hit: { element }, isCanvas }: Aim, { x = point.x, y = point.y }: Aimed): string {
  const nameless = isCanvas ? 'a canvas' : element.plain ? 'no control' : `a ${element.role} with no name`;
  return `at ${Math.round(x)},${Math.round(y)}, on ${element.name ? quote(element.name, 60) : nameless}`;
}

/** A named control under a bare point is the op's element, so that a run watches it and a macro finds it again. */
function noteHit({ outcome }: OpContext, { hit: { element }, isCanvas, offset }: Aim): void {
  const isNamed = element.name !== '' && (isCanvas || !element.plain);
  outcome.element = isNamed ? element : undefined;
  outcome.pointInElement = isNamed ? (offset ?? null) : undefined;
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
  if (seen && !origin) noteHit(ctx, seen);
  if (judged) await permit(judged);
  if (!(await ctx.begin()) || !seen) return undefined;
  const move = (): Promise<void> => ctx.tab.mouse.move(seen.point, ctx.deadline);
  await (ctx.op.op === 'hover' ? ctx.send(move, seen.hit.document) : move());
  await seen.hit.document.call(ctx.deadline, 'nextFrame');
  const aim = await aimThrough(ctx, seen.point);
  const { ref, name } = aim.hit.element;
  if (ref !== seen.hit.element.ref || name !== seen.hit.element.name) await permit(aim.hit);
  if (!origin) noteHit(ctx, aim);
  ctx.outcome.detail = describeHit(aim, op);
  return aim;
}

export async function pressAtPoint(ctx: OpContext, op: Aimed, how: Press): Promise<void> {
  const aim = await moveToPoint(ctx, op, (hit) => ctx.permitPress(hit));
  if (!aim || (await focusIfNativeSelect(ctx, aim.hit))) return;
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
