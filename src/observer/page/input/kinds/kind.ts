import type { FieldFormat, ReadBack } from '../../../read-back.js';

/** Where typed text goes: in place of the field's text, after it, or at the caret. */
export type Placement = 'replace' | 'append' | 'caret';

export interface TypingRequest {
  text: string;
  placement: Placement;
}

/** The page's half of a kind of field. The half that writes to it is in `ops/handlers/kinds`. */
export interface FieldKind<Plan> {
  /** Undefined for a field of another kind. Throws if the field is of this kind and cannot take the text. */
  recognise(field: Element, request: TypingRequest): Plan | undefined;
  read(field: Element): string;
  /** How its text is compared, beyond what the page's language says. */
  format?(field: Element): FieldFormat;
  /** Stands in for the usual comparison, where the value is set whole and is not just the text that went in. */
  compare?(field: Element, typed: string, held: string): ReadBack;
  /** What stands between the readings of its parts. */
  joint?: string;
}

export function readInput(field: Element): string {
  return (field as HTMLInputElement).value;
}
