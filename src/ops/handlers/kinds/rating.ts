import { liftToTop } from '../../../browser/query/frame-walk.js';
import type { RatingPlan } from '../../../observer/page/input/kinds/rating.js';
import { collectHitTarget, occluded, pointOn } from '../pointer.js';
import { readBack, type Writer } from './writer.js';

export const rating: Writer<RatingPlan> = {
  async write(ctx, document, { id, value, isSet }) {
    const { tab, deadline } = ctx;
    // A second press on the chosen star often clears the rating.
    if (!isSet) {
      const row = await ctx.inspect(document, id);
      await pointOn(ctx, row, { anyPart: true, intercept: true });
      const inFrame = await document.call(deadline, 'starPoint', id, value);
      const [point = inFrame] = await liftToTop(tab, document, [inFrame], deadline);
      // A row learns its value from the pointer's move, and takes it at the press.
      await tab.mouse.move({ x: point.x - 1, y: point.y }, deadline);
      await document.call(deadline, 'nextFrame');
      await ctx.send(() => tab.mouse.click(point, {}, deadline), document);
      const { state, landedOn } = await collectHitTarget(ctx, row);
      if (state === 'swallowed') throw occluded(landedOn ?? 'something else');
      // Stars that are lit only by the pointer must not be read as chosen.
      await tab.mouse.move({ x: 0, y: 0 }, deadline);
    }
    return readBack(ctx, document, { kind: 'rating', ids: [id], typed: String(value) });
  },
};
