import { Failure } from '../../../core/failure.js';
import { meaningsInNumberInput, parseNumber } from '../../../observer/numbers.js';
import type { NumberPlan } from '../../../observer/page/input/kinds/number.js';
import { writeText } from './text.js';
import type { Writer } from './writer.js';

/** What the browser takes as it is, digits of other scripts included. */
const PLAIN_NUMBER = /^[\p{Nd}\s.e+-]*$/iu;

export const number: Writer<NumberPlan> = {
  convert({ decimalMark, isWhole }, text) {
    const written = parseNumber(text);
    if (!written && PLAIN_NUMBER.test(text)) return text;
    if (!written || /\p{L}/u.test(written.unit))
      throw new Failure('not_applied', 'the field takes only a number, so it was left alone', 'Give a number');
    const [meant = '', other] = meaningsInNumberInput(written, decimalMark, isWhole);
    if (other !== undefined) {
      const cause = `the number may mean ${meant} or ${other}, so the field was left alone`;
      throw new Failure('ambiguous', cause, 'Write it with no grouping, and with more or fewer than three decimals');
    }
    // The zeros that end "12.50" are kept.
    const plain = text.trim().replace(',', '.');
    return /^-?[\d.]+$/.test(plain) && Number(plain) === Number(meant) ? plain : meant;
  },
  write: (ctx, document, { id }, typing) => writeText(ctx, document, { id, isMasked: false }, typing, 'number'),
};
