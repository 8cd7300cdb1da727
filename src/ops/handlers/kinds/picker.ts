import type { PickerPlan } from '../../../observer/page/input/kinds/picker.js';
import { readBack, type Writer } from './writer.js';

export const picker: Writer<PickerPlan> = {
  async write(ctx, document, { id }, { text }) {
    const value = await document.call(ctx.deadline, 'pickerValue', id, text);
    await document.call(ctx.deadline, 'focusElement', id);
    await ctx.send(() => document.call(ctx.deadline, 'setPicker', id, value), document);
    return readBack(ctx, document, { kind: 'picker', ids: [id], typed: value });
  },
};
