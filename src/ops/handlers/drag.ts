import type { Protocol } from 'devtools-protocol';
import { liftToTop } from '../../browser/query/frame-walk.js';
import { Failure } from '../../core/failure.js';
import { normalizeRef } from '../../core/fields.js';
import type { Grip } from '../../observer/page/input/drop-point.js';
import type { Point } from '../../observer/page-protocol.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import type { OpOf } from '../schema.js';
import { hasPoint, moveToPoint } from './at-point.js';
import { collectHitTarget, occluded, pointOn } from './pointer.js';

const STEPS = 8;
/** Past the distance at which a press becomes a drag. */
const NUDGE = 8;

function between(from: Point, to: Point, share: number): Point {
  return { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
}

async function findPlace(ctx: OpContext, { to }: OpOf<'drag'>): Promise<ResolvedTarget | undefined> {
  const { dropOn } = ctx.options;
  if (!dropOn && to === undefined) return undefined;
  const naming = /^e\d+$/.test(to ?? '') ? { ref: String(normalizeRef(to)) } : { target: to };
  const place = await ctx.resolve(naming, { plainText: true }, dropOn);
  ctx.outcome.dropOn = place.element;
  await ctx.permitPress({ ...place, element: { ...place.element, href: undefined } });
  return place;
}

/** Moves the pointer onto the item. Leaving a hover menu can shift the page, so the point is measured again. */
async function takeHold(ctx: OpContext, source: ResolvedTarget): Promise<Point> {
  const { tab, deadline } = ctx;
  await tab.mouse.move(await pointOn(ctx, source), deadline);
  await source.document.call(deadline, 'nextFrame');
  const point = await pointOn(ctx, source, { intercept: true, steady: true });
  await tab.mouse.move(point, deadline);
  return point;
}

/** Where to let go. Measured once the drag is under way, since a list makes room and a page may have to scroll. */
async function dropPoint(ctx: OpContext, place: ResolvedTarget, grip?: Grip, scrolls?: boolean): Promise<Point> {
  const point = await place.document.call(ctx.deadline, 'dropPoint', place.id, grip, scrolls);
  const [lifted = point] = await liftToTop(ctx.tab, place.document, [point], ctx.deadline);
  return lifted;
}

interface Start {
  source: ResolvedTarget;
  place: ResolvedTarget | undefined;
  from: Point;
  isCanvas?: boolean;
}

async function permitSource(ctx: OpContext, source: ResolvedTarget, hasPlace: boolean): Promise<void> {
  if (source.element.disabled) throw new Failure('disabled', 'it is disabled', 'Do what the page asks for first');
  // A short drag ends on the element itself, which counts as a click; and some controls are worked by sliding them.
  if (!hasPlace) await ctx.permitPress({ ...source, element: { ...source.element, href: undefined } });
}

async function startOnElement(ctx: OpContext, op: OpOf<'drag'>): Promise<Start | undefined> {
  const source = await ctx.target(op, { plainText: true });
  const place = await findPlace(ctx, op);
  await permitSource(ctx, source, place !== undefined);
  if (!(await ctx.begin())) return undefined;
  if (place) await pointOn(ctx, place, { anyPart: true });
  return { source, place, from: await takeHold(ctx, source) };
}

async function startAtPoint(ctx: OpContext, op: OpOf<'drag'>): Promise<Start | undefined> {
  const place = await findPlace(ctx, op);
  const aim = await moveToPoint(ctx, op, (hit) => permitSource(ctx, hit, place !== undefined));
  if (!aim) return undefined;
  await aim.hit.document.call(ctx.deadline, 'expectPress', aim.hit.id);
  return { source: aim.hit, place, from: aim.point, isCanvas: aim.isCanvas };
}

/** The same pointer path serves both kinds: if the page starts a native drag, the browser hands it to us to carry. */
export async function drag(ctx: OpContext, op: OpOf<'drag'>): Promise<void> {
  const { tab, deadline } = ctx;
  const start = await (hasPoint(op) ? startAtPoint(ctx, op) : startOnElement(ctx, op));
  if (!start) return;
  const { source, place, from, isCanvas } = start;
  const before = await source.document.call(deadline, 'dragState', source.id);
  const areInMainFrame = place?.document === source.document && !source.document.frame.parent;
  const grip = areInMainFrame ? await source.document.call(deadline, 'gripOn', source.id, from) : undefined;

  let data: Protocol.Input.DragData | undefined;
  const stop = tab.cdp.on('Input.dragIntercepted', (event) => {
    data = event.data;
  });
  let hasEntered = false;
  const carry = async (type: 'dragEnter' | 'dragOver' | 'drop', point: Point): Promise<void> => {
    if (!data) return;
    const { x, y } = await tab.mouse.onScreen(point, deadline);
    await tab.interruptible(tab.cdp.send('Input.dispatchDragEvent', { type, x, y, data }, deadline));
  };
  const moveTo = async (point: Point): Promise<void> => {
    if (!data) await tab.mouse.move(point, deadline, true);
    if (data && !hasEntered) await carry('dragEnter', point);
    hasEntered = data !== undefined;
    await carry('dragOver', point);
    await source.document.call(deadline, 'nextFrame');
  };
  let to = from;
  try {
    await tab.cdp.send('Input.setInterceptDrags', { enabled: true }, deadline);
    await ctx.send(() => tab.mouse.down(from, deadline), source.document);
    ctx.hasMoreToSend = true;
    const { state, landedOn } = await collectHitTarget(ctx, source);
    if (state === 'swallowed') throw occluded(`${landedOn ?? 'something else'} as the pointer arrived`);
    if (op.hold_ms) await deadline.sleep(op.hold_ms);
    // Some lists pick an item up only after it has been held for a moment.
    await ctx.settle(source.document);
    const shifted = { x: from.x + (op.dx ?? 0), y: from.y + (op.dy ?? 0) };
    // The drag has to begin before the page scrolls to the place, or the item is no longer under the pointer.
    const heading = place ? await dropPoint(ctx, place, grip, false) : shifted;
    const distance = Math.hypot(heading.x - from.x, heading.y - from.y) || 1;
    await moveTo(between(from, heading, place ? NUDGE / distance : Math.min(1, NUDGE / distance)));
    const aimed = place ? await dropPoint(ctx, place, grip) : shifted;
    for (let step = 1; step <= STEPS; step++) await moveTo(between(from, aimed, step / STEPS));
    to = aimed;
    await ctx.settle(source.document);
    await moveTo(to);
    ctx.hasMoreToSend = false;
    await carry('drop', to);
  } finally {
    stop();
    tab.cdp.post('Input.setInterceptDrags', { enabled: false });
    await tab.mouse.up(to, deadline).catch(() => {});
  }
  await ctx.settle(source.document);
  const after = await source.document.call(deadline, 'dragState', source.id).catch(() => 'gone');
  // What a canvas draws leaves no trace in the DOM.
  if (after === before && !ctx.outcome.changed && !isCanvas) {
    throw new Failure(
      'not_applied',
      'it was dragged there, and nothing came of it',
      'Check that it can be dragged, and that the place takes it',
    );
  }
}
