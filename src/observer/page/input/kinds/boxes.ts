// A code that is spread over a row of small boxes.

import { idOf } from '../../dom/registry.js';
import { isTextInput } from '../../dom/roles.js';
import { recentScan } from '../../snapshot/scan.js';
import { type FieldKind, readInput } from './kind.js';

export interface BoxesPlan {
  kind: 'boxes';
  boxes: { id: number; size: number }[];
}

function codeBoxes(first: HTMLInputElement, length: number): { id: number; size: number }[] | undefined {
  // A box may allow the whole code, so that the browser can fill it in.
  const isLimited = (box: HTMLInputElement): boolean => box.maxLength > 0 && box.maxLength < length;
  const sizeOf = (box: HTMLInputElement): number => (isLimited(box) ? box.maxLength : Number(box.offsetWidth <= 72));
  if (!sizeOf(first) || sizeOf(first) > 4 || length <= sizeOf(first)) return undefined;
  const inputs = recentScan().controls.flatMap(({ element }) =>
    element instanceof HTMLInputElement && isTextInput(element) ? [element] : [],
  );
  const boxes: HTMLInputElement[] = [];
  let room = 0;
  for (const box of inputs.slice(inputs.indexOf(first))) {
    const isInLine = Math.abs(box.getBoundingClientRect().top - first.getBoundingClientRect().top) < 8;
    if (room >= length || !isInLine || !sizeOf(box) || sizeOf(box) > 4) break;
    boxes.push(box);
    room += sizeOf(box);
  }
  // Narrow fields with no limit may be unrelated numbers, so it takes a longer row of them to make a code.
  const isCode = room === length ? isLimited(first) || boxes.length >= 4 : false;
  return isCode ? boxes.map((box) => ({ id: idOf(box), size: sizeOf(box) })) : undefined;
}

export const boxes: FieldKind<BoxesPlan> = {
  recognise(field, { text: { length }, placement }) {
    const isInput = field instanceof HTMLInputElement && placement !== 'caret';
    const found = isInput ? codeBoxes(field, length) : undefined;
    return found && { kind: 'boxes', boxes: found };
  },
  read: readInput,
};
