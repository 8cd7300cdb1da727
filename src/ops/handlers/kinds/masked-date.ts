import { Failure } from '../../../core/failure.js';
import { daysMeant, writeInMask } from '../../../observer/date-masks.js';
import type { MaskedDatePlan } from '../../../observer/page/input/kinds/masked-date.js';
import { writeText } from './text.js';
import type { Writer } from './writer.js';

export const maskedDate: Writer<MaskedDatePlan> = {
  convert({ mask }, text) {
    const days = daysMeant(text, mask.order);
    // Other text, such as bare digits or "tomorrow", is for the field to make sense of.
    if (!days) return text;
    const [day, other] = days;
    if (day && !other) return writeInMask(day, mask) ?? text;
    const cause = day ? `the date may mean ${day} or ${other}` : 'there is no such date';
    throw new Failure(
      day ? 'ambiguous' : 'not_applied',
      `${cause}, so the field was left alone`,
      `Write it as ${mask.text}`,
    );
  },
  write: (ctx, document, { field }, typing) => writeText(ctx, document, field, typing, 'maskedDate'),
};
