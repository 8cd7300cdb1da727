// A number input. The browser drops a comma from what is typed there, which would turn 12,50 into 1250.

import { type DecimalMark, decimalMarkOf } from '../../../numbers.js';
import { idOf } from '../../dom/registry.js';
import { languageOf } from '../language.js';
import { type FieldKind, readInput } from './kind.js';

export interface NumberPlan {
  kind: 'number';
  id: number;
  decimalMark?: DecimalMark;
  isWhole: boolean;
}

export const number: FieldKind<NumberPlan> = {
  recognise(field) {
    if (!(field instanceof HTMLInputElement) || field.type !== 'number') return undefined;
    const isWhole = /^\d*$/.test(field.step);
    return { kind: 'number', id: idOf(field), decimalMark: decimalMarkOf(languageOf(field)), isWhole };
  },
  read: readInput,
  format: () => ({ decimalMark: '.' }),
};
