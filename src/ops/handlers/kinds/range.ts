import type { FieldPlan } from '../../../observer/page/input/kinds/index.js';
import type { RangePlan } from '../../../observer/page/input/kinds/range.js';
import { readBack, type Writer } from './writer.js';

/** Each end is written by the writer of its own kind. */
export function rangeWriter(writerFor: (plan: FieldPlan) => Writer<FieldPlan>): Writer<RangePlan> {
  return {
    async write(ctx, document, { ends, isEndFirst }, typing) {
      const values = new Map<number, string>();
      for (const { id, text } of isEndFirst ? ends.toReversed() : ends) {
        const plan = await document.call(ctx.deadline, 'planTyping', id, text, 'replace');
        const writer = writerFor(plan);
        const reading = await writer.write(ctx, document, plan, {
          ...typing,
          text: writer.convert?.(plan, text) ?? text,
        });
        if (!reading || reading.verdict === 'different') return reading;
        values.set(id, reading.value);
      }
      const ids = ends.map(({ id }) => id);
      return readBack(ctx, document, { kind: 'range', ids, typed: ids.map((id) => values.get(id)).join(' to ') });
    },
  };
}
