// A text input whose placeholder, label or hint says how a date is written in it.

import { type DateMask, dateMaskIn } from '../../../date-masks.js';
import { accessibleName } from '../../dom/accessible-name.js';
import { referencedBy } from '../../dom/dom.js';
import { type FieldKind, readInput } from './kind.js';
import { planText, type TextPlan } from './text.js';

export interface MaskedDatePlan {
  kind: 'maskedDate';
  mask: DateMask;
  field: TextPlan;
}

export function maskOf(field: Element): DateMask | undefined {
  const hints = referencedBy(field, 'aria-describedby').map(({ textContent }) => textContent);
  return [field.getAttribute('placeholder'), accessibleName(field), ...hints]
    .map((words) => dateMaskIn(words ?? ''))
    .find(Boolean);
}

export const maskedDate: FieldKind<MaskedDatePlan> = {
  recognise(field, { text: { length }, placement }) {
    if (!(field instanceof HTMLInputElement) || placement !== 'replace') return undefined;
    const mask = maskOf(field);
    // "9 March 2031" is longer than the field allows, and what is typed for it is not.
    return (
      mask && {
        kind: 'maskedDate',
        mask,
        field: planText(field, { length: Math.min(length, mask.text.length), placement }),
      }
    );
  },
  read: readInput,
  format: (field) => ({ dateMask: maskOf(field) }),
};
