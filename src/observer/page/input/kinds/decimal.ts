// A text input for a number with a fraction, which reads the decimal mark of its own locale.

import { type DecimalMark, decimalMarkOf, meaningsOf, parseNumber } from '../../../numbers.js';
import { languageOf } from '../language.js';
import { type FieldKind, readInput } from './kind.js';
import { planText, type TextPlan } from './text.js';

export interface DecimalPlan {
  kind: 'decimal';
  field: TextPlan;
  /** The number as the field is likely to want it, and then with the other mark. */
  forms: string[];
  /** It is no inline edit, which would end if the focus left it. */
  mayLeave: boolean;
}

/** The mark that the field's own value or placeholder shows. */
function markShownBy({ value, placeholder }: HTMLInputElement): DecimalMark | undefined {
  return [value, placeholder].flatMap((text) => /\d([.,])\d\d?(?![\d.,])/.exec(text)?.[1] ?? [])[0] as
    | DecimalMark
    | undefined;
}

export const decimal: FieldKind<DecimalPlan> = {
  recognise(field, { text, placement }) {
    if (!(field instanceof HTMLInputElement) || field.type !== 'text' || placement !== 'replace') return undefined;
    const isWidget = field.matches('[role=spinbutton], [aria-roledescription]');
    const isNumeric = field.matches(
      '[role=spinbutton], [inputmode=decimal], [inputmode=numeric][aria-roledescription]',
    );
    const number = isNumeric ? parseNumber(text) : undefined;
    const [meant, other] = number && !number.unit ? meaningsOf(number) : [];
    if (!number || !meant?.includes('.') || other) return undefined;
    // The zeros that end "12.50" are kept.
    const plain = `${meant.split('.')[0]}.${number.figures.split(/[.,]/).at(-1)}`;
    const mark = markShownBy(field) ?? decimalMarkOf(languageOf(field)) ?? (number.readings['.'] ? '.' : ',');
    const forms = [plain, plain.replace('.', ',')];
    return {
      kind: 'decimal',
      field: planText(field, { length: plain.length, placement }),
      forms: mark === '.' ? forms : forms.reverse(),
      mayLeave: isWidget || field.form !== null,
    };
  },
  read: readInput,
};
