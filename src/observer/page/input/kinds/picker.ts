// A date, time, colour or range input, which is given its value whole.

import { Failure } from '../../../../core/failure.js';
import { quote } from '../../../../core/text.js';
import { daysMeant } from '../../../date-masks.js';
import { pickerForm } from '../../../dates.js';
import { elementOf, idOf } from '../../dom/registry.js';
import { isTextInput, PICKER_TYPES } from '../../dom/roles.js';
import { type FieldKind, readInput } from './kind.js';

const PICKER_FORMATS: Record<string, string> = {
  date: '2031-03-09',
  time: '14:30',
  'datetime-local': '2031-03-09T14:30',
  month: '2031-03',
  week: '2031-W10',
  color: '#336699',
};

export interface PickerPlan {
  kind: 'picker';
  id: number;
}

export const picker: FieldKind<PickerPlan> = {
  recognise: (field) =>
    isTextInput(field) && PICKER_TYPES.includes(field.type) ? { kind: 'picker', id: idOf(field) } : undefined,
  read: readInput,
  format: () => ({ decimalMark: '.' }),
};

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

/** The value that a picker would hold for the text. It is tried on a copy, since a bad one empties the field. */
export function pickerValue(id: number, text: string): string {
  const input = elementOf(id) as HTMLInputElement;
  const [day, otherDay] = (input.type === 'date' && daysMeant(text)) || [];
  const value = day && !otherDay ? day : pickerForm(input.type, text);
  const trial = input.cloneNode() as HTMLInputElement;
  trial.value = value;
  if (input.type === 'range' && (!value || Number(trial.value) !== Number(value))) {
    const scale = `${input.min || 0} to ${input.max || 100} in steps of ${input.step || 1}`;
    throw new Failure(
      'not_applied',
      `the slider runs from ${scale}, so it cannot take ${quote(text)}`,
      'Give a number on that scale',
    );
  }
  if (input.type === 'color' ? trial.value !== value.toLowerCase() : value && !trial.value) {
    throw new Failure(
      'invalid_request',
      `a ${input.type} field cannot take ${quote(text)}`,
      `Write it like ${PICKER_FORMATS[input.type]}`,
    );
  }
  return trial.value;
}

/** The keys for a date or time input depend on the locale, so the value is set whole, as the browser's own picker does. */
export function setPicker(id: number, value: string): void {
  const input = elementOf(id) as HTMLInputElement;
  input.value = value;
  announceChange(input);
}
