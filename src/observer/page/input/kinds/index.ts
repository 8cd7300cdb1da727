import { type BoxesPlan, boxes } from './boxes.js';
import { type EditorPlan, editor } from './editor.js';
import type { FieldKind } from './kind.js';
import { type MaskedDatePlan, maskedDate } from './masked-date.js';
import { type NumberPlan, number } from './number.js';
import { type PickerPlan, picker } from './picker.js';
import { type ProxyPlan, proxy } from './proxy.js';
import { type SliderPlan, slider } from './slider.js';
import { type TextPlan, text } from './text.js';

export type FieldPlan =
  SliderPlan | EditorPlan | PickerPlan | BoxesPlan | NumberPlan | MaskedDatePlan | ProxyPlan | TextPlan;

/** The first kind that recognises a field has it, so plain text comes last. */
export const KINDS: Record<FieldPlan['kind'], FieldKind<FieldPlan>> = {
  slider,
  editor,
  picker,
  boxes,
  number,
  maskedDate,
  proxy,
  text,
};
