import type { FieldPlan } from '../../../observer/page/input/kinds/index.js';
import { boxes } from './boxes.js';
import { cellWriter } from './cell.js';
import { date } from './date.js';
import { decimal } from './decimal.js';
import { drawnEditor } from './drawn-editor.js';
import { editor } from './editor.js';
import { maskedDate } from './masked-date.js';
import { number } from './number.js';
import { picker } from './picker.js';
import { proxy } from './proxy.js';
import { rangeWriter } from './range.js';
import { rating } from './rating.js';
import { segments } from './segments.js';
import { slider } from './slider.js';
import { text } from './text.js';
import type { Writer } from './writer.js';

const WRITERS: { [Kind in FieldPlan['kind']]: Writer<Extract<FieldPlan, { kind: Kind }>> } = {
  boxes,
  cell: cellWriter(writerFor),
  date,
  decimal,
  drawnEditor,
  editor,
  maskedDate,
  number,
  picker,
  proxy,
  range: rangeWriter(writerFor),
  rating,
  segments,
  slider,
  text,
};

export function writerFor({ kind }: FieldPlan): Writer<FieldPlan> {
  return WRITERS[kind];
}
