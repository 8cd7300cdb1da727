import { type BoxesPlan, boxes } from './boxes.js';
import { type CellPlan, cell } from './cell.js';
import { type DatePlan, date } from './date.js';
import { type DecimalPlan, decimal } from './decimal.js';
import { type DrawnEditorPlan, drawnEditor } from './drawn-editor.js';
import { type EditorPlan, editor } from './editor.js';
import type { FieldKind } from './kind.js';
import { type MaskedDatePlan, maskedDate } from './masked-date.js';
import { type NumberPlan, number } from './number.js';
import { type PickerPlan, picker } from './picker.js';
import { type ProxyPlan, proxy } from './proxy.js';
import { type RangePlan, range } from './range.js';
import { type RatingPlan, rating } from './rating.js';
import { type SegmentsPlan, segments } from './segments.js';
import { type SliderPlan, slider } from './slider.js';
import { type TextPlan, text } from './text.js';

export type FieldPlan =
  | CellPlan
  | SliderPlan
  | EditorPlan
  | PickerPlan
  | BoxesPlan
  | NumberPlan
  | MaskedDatePlan
  | ProxyPlan
  | DatePlan
  | DecimalPlan
  | DrawnEditorPlan
  | RangePlan
  | RatingPlan
  | SegmentsPlan
  | TextPlan;

/** The first kind that recognises a field has it, so plain text comes last. */
export const KINDS: Record<FieldPlan['kind'], FieldKind<FieldPlan>> = {
  cell,
  rating,
  segments,
  range,
  slider,
  drawnEditor,
  editor,
  picker,
  boxes,
  number,
  proxy,
  decimal,
  date,
  maskedDate,
  text,
};
