// A field that is given a day, a time or a range of them, and that may open a calendar. Some take no typing at all.

import { type DateMask, writeInMask } from '../../../date-masks.js';
import { clockForms, cutsOfRange, type Moment, momentsIn, showsMoments } from '../../../moments.js';
import { visibleText } from '../../dom/accessible-name.js';
import { endOfRange } from '../../dom/field-parts.js';
import { idOf } from '../../dom/registry.js';
import { isTextInput, takesText } from '../../dom/roles.js';
import { isLabelledButton, isReadOnly } from '../../snapshot/element-state.js';
import { languageOf } from '../language.js';
import type { FieldKind } from './kind.js';
import { maskOf } from './masked-date.js';
import { planText, type TextPlan } from './text.js';

export interface DatePlan {
  kind: 'date';
  id: number;
  moments: Moment[];
  /** What to type into the field, or into each end of a range. Empty if only its calendar sets it. */
  entries: { field: TextPlan; text: string; kind: 'text' | 'maskedDate' }[];
  /** The field's mask asks for a time, and none was given. */
  lacksTime: boolean;
}

/** A moment has no seconds if they are zero. They are written where the mask has them, or else as they were given. */
function inMask({ date, time }: Moment, mask: DateMask | undefined, given: string): string | undefined {
  const day = date && mask && writeInMask(date, mask);
  if (!day || !time) return day;
  const { hasSeconds = /:\d\d:\d\d/.test(given), hasHalves = false } = mask.clock ?? {};
  const [inHours, , inHalves] = clockForms(hasSeconds ? `${time}:00`.slice(0, 8) : time);
  return `${day} ${hasHalves ? inHalves?.replace(/^\d:/, '0$&') : inHours}`;
}

function entriesFor(field: HTMLInputElement, text: string, moments: Moment[]): DatePlan['entries'] {
  const end = moments.length === 2 ? endOfRange(field) : undefined;
  const texts = (end && cutsOfRange(text).find((ends) => ends.every((each) => momentsIn(each)))) || [text];
  return texts.map((given, at) => {
    const input = (at ? end : field) as HTMLInputElement;
    const masked = texts.length === moments.length ? inMask(moments[at] ?? {}, maskOf(input), given) : undefined;
    const typed = masked ?? given;
    return {
      field: planText(input, { length: typed.length, placement: 'replace' }),
      text: typed,
      kind: masked ? 'maskedDate' : 'text',
    };
  });
}

function opensCalendar(field: Element): boolean {
  if (takesText(field) || field instanceof HTMLSelectElement) return false;
  return field.matches('[role=combobox], [aria-expanded], [aria-haspopup]') || isLabelledButton(field);
}

export const date: FieldKind<DatePlan> = {
  recognise(field, { text, placement }) {
    const isInput = field instanceof HTMLInputElement && field.type === 'text';
    const moments =
      placement === 'replace' && (isInput || opensCalendar(field)) && momentsIn(text, maskOf(field)?.order);
    if (!moments) return undefined;
    const isTyped = isInput && !isReadOnly(field);
    if (!isTyped && !moments[0]?.date) return undefined;
    const entries = isTyped ? entriesFor(field, text, moments) : [];
    const lacksTime = maskOf(field)?.clock !== undefined && moments.some(({ time }) => !time);
    return { kind: 'date', id: idOf(field), moments, entries, lacksTime };
  },
  read: (field) => (isTextInput(field) ? field.value : visibleText(field)),
  joint: ' to ',
  compare(field, typed, held) {
    const moments = momentsIn(typed);
    return moments && showsMoments(held, moments, languageOf(field)) ? 'reformatted' : 'different';
  },
};
