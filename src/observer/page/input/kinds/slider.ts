// A slider or spin button that is drawn by script and moved by arrow keys.

import { Failure } from '../../../../core/failure.js';
import { quote } from '../../../../core/text.js';
import { parseNumber } from '../../../numbers.js';
import { elementOf, idOf } from '../../dom/registry.js';
import { declaredRole, takesText } from '../../dom/roles.js';
import { rawValueOf } from '../../snapshot/element-state.js';
import type { FieldKind } from './kind.js';

export interface SliderPlan {
  kind: 'slider';
  id: number;
  /** Absent if the value is given in the words of its `aria-valuetext`. */
  wanted?: number;
  /** Up and Down are the keys to try first. */
  isUpright: boolean;
}

export interface SliderState {
  value: number;
  words: string;
}

function read(element: Element): string {
  return rawValueOf({ element, role: 'slider' }) ?? '';
}

/**
 * Whether this is the hidden input of a drawn thumb. Such a slider commits its value when a key or the pointer is let
 * go, and would only show one that is set whole.
 */
export function isBehindThumb(field: Element): boolean {
  return field.matches('[type=range]') && (field.parentElement?.getBoundingClientRect().width ?? 2) === 1;
}

export function sliderState(id: number): SliderState {
  const element = elementOf(id);
  return { value: Number(read(element)), words: element.ariaValueText ?? '' };
}

/** "40%" is 40, unless the words of the slider count on a scale of their own. */
function numberFor(field: Element, text: string): number | undefined {
  if (text.trim() && Number.isFinite(Number(text))) return Number(text);
  const figure = (words: string): number => Number(parseNumber(words)?.readings['.']);
  const isOnScale = !field.ariaValueText || figure(field.ariaValueText) === Number(read(field));
  return isOnScale && Number.isFinite(figure(text)) ? figure(text) : undefined;
}

export const slider: FieldKind<SliderPlan> = {
  recognise(field, { text }) {
    const role = declaredRole(field);
    if (role !== 'slider' && role !== 'spinbutton') return undefined;
    const wanted = numberFor(field, text);
    const isInWords = wanted === undefined && !!field.ariaValueText && text.trim() !== '';
    const isNative = field instanceof HTMLInputElement && field.type === 'range';
    if (takesText(field) && !(isNative && (isInWords || isBehindThumb(field)))) return undefined;
    const min = Number(field.ariaValueMin ?? field.getAttribute('min') ?? (role === 'slider' ? 0 : -1e9));
    const max = Number(field.ariaValueMax ?? field.getAttribute('max') ?? (role === 'slider' ? 100 : 1e9));
    if (isInWords || (wanted !== undefined && wanted >= min && wanted <= max)) {
      const isUpright = role === 'spinbutton' || field.ariaOrientation === 'vertical';
      return { kind: 'slider', id: idOf(field), wanted, isUpright };
    }
    const cause = `the slider runs from ${min} to ${max}, so it cannot take ${quote(text)}`;
    throw new Failure('not_applied', cause, 'Give a number on that scale');
  },
  read,
  format: () => ({ decimalMark: '.' }),
};
