// A slider with two thumbs, or two inputs for the ends of one range. Each end is a field of its own kind.

import { cutsOfRange } from '../../../moments.js';
import { parseNumber } from '../../../numbers.js';
import { compareReadBack } from '../../../read-back.js';
import { endOfRange } from '../../dom/field-parts.js';
import { idOf } from '../../dom/registry.js';
import type { FieldKind } from './kind.js';

export interface RangePlan {
  kind: 'range';
  ends: { id: number; text: string }[];
  /** The new start lies past the old end, which would hold it back. */
  isEndFirst: boolean;
}

function read(field: Element): string {
  return field instanceof HTMLInputElement ? field.value : (field.ariaValueNow ?? '');
}

export const range: FieldKind<RangePlan> = {
  recognise(field, { text, placement }) {
    const isValue = (end: string): boolean =>
      field.matches('[type=text], input:not([type])') ? !!parseNumber(end) : /\d/.test(end);
    const texts = placement === 'replace' && text.length < 90 && cutsOfRange(text).find((ends) => ends.every(isValue));
    const end = texts && endOfRange(field);
    if (!texts || !end) return undefined;
    const [from, to] = texts;
    const isEndFirst = read(end) !== '' && from.localeCompare(read(end), 'en', { numeric: true }) >= 0;
    return {
      kind: 'range',
      ends: [
        { id: idOf(field), text: from },
        { id: idOf(end), text: to },
      ],
      isEndFirst,
    };
  },
  read,
  joint: ' to ',
  compare(_, typed, held) {
    const ends = held.split(' to ');
    return typed.split(' to ').every((end, at) => compareReadBack(end, ends[at] ?? '') !== 'different')
      ? 'reformatted'
      : 'different';
  },
};
