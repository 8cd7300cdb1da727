import type { DecimalPlan } from '../../../observer/page/input/kinds/decimal.js';
import { writeText } from './text.js';
import { leaveAndReturn, readBack, type Writer, type Written } from './writer.js';

export const decimal: Writer<DecimalPlan> = {
  convert: ({ forms: [likely] }, text) => likely ?? text,
  async write(ctx, document, { field, forms, mayLeave }, typing) {
    let reading: Written = null;
    for (const text of forms) {
      reading = await writeText(ctx, document, field, { ...typing, text }, 'decimal');
      // A field takes the wrong mark for a grouping, which shows only once it has read its text.
      if (reading?.request && reading.verdict !== 'different' && mayLeave) {
        await leaveAndReturn(ctx, document);
        reading = await readBack(ctx, document, reading.request);
      }
      if (reading?.verdict !== 'different' || !reading.value) break;
    }
    return reading;
  },
};
