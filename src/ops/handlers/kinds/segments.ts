import type { SegmentsPlan } from '../../../observer/page/input/kinds/segments.js';
import { Calendar } from './calendar.js';
import { fillSegments } from './fill-segments.js';
import { leaveAndReturn, readBack, type Writer } from './writer.js';

export const segments: Writer<SegmentsPlan> = {
  async write(ctx, document, plan) {
    await document.call(ctx.deadline, 'markBeforePopup');
    await fillSegments(ctx, document, plan);
    await leaveAndReturn(ctx, document);
    // A calendar that opened with the focus would cover the next field.
    const last = plan.entries.at(-1);
    if (last) await new Calendar(ctx, { document, id: last.id }).close();
    return readBack(ctx, document, { kind: 'segments', ids: plan.ids, typed: plan.wanted });
  },
};
