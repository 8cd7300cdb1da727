// An input or a text area that holds its own text.

import { Failure } from '../../../../core/failure.js';
import { accessibleName } from '../../dom/accessible-name.js';
import { idOf } from '../../dom/registry.js';
import { isTextInput } from '../../dom/roles.js';
import { type FieldKind, type Placement, readInput } from './kind.js';

export interface TextPlan {
  kind: 'text';
  id: number;
  isMasked: boolean;
}

type TextInput = HTMLInputElement | HTMLTextAreaElement;

/** The last word of a label says what the field holds: "Release price" is an amount. */
const IDENTIFIER =
  /\b(?:version|release|revision|build|firmware|section|clause|chapter)(?: (?:number|no|name))?\W*(?:\(.*\)\W*)?$/i;

export function planText(field: TextInput, { length, placement }: { length: number; placement: Placement }): TextPlan {
  const selected = placement === 'caret' ? (field.selectionEnd ?? 0) - (field.selectionStart ?? 0) : 0;
  const staying = placement === 'replace' ? 0 : field.value.length - selected;
  if (field.maxLength >= 0 && field.type !== 'number' && length + staying > field.maxLength) {
    throw new Failure(
      'not_applied',
      `the field takes at most ${field.maxLength} characters, so it was left alone`,
      'Shorten the text',
    );
  }
  const isMasked =
    field.type === 'tel' ||
    /_{2}/.test(field.value + field.placeholder) ||
    field.getAttributeNames().some((name) => name.includes('mask'));
  return { kind: 'text', id: idOf(field), isMasked };
}

export const text: FieldKind<TextPlan> = {
  recognise: (field, { text: { length }, placement }) =>
    isTextInput(field) ? planText(field, { length, placement }) : undefined,
  read: readInput,
  format: (field) =>
    field instanceof HTMLTextAreaElement
      ? { lines: 'plain' }
      : { isIdentifier: IDENTIFIER.test(accessibleName(field)) },
};
