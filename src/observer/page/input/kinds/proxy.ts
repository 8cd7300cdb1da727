// A field that is kept out of sight and only collects input, for a console that draws the text itself.

import { parentOf } from '../../dom/dom.js';
import { idOf } from '../../dom/registry.js';
import { declaredRole, editContextOf, isTextInput } from '../../dom/roles.js';
import { type FieldKind, readInput } from './kind.js';

export interface ProxyPlan {
  kind: 'proxy';
  id: number;
  /** Its owner draws on a canvas, where nothing can be read. */
  isPainted: boolean;
}

const SMALLEST_FIELD_PX = 16;
const OWNER_LEVELS = 3;

function isOutOfSight(field: Element): boolean {
  const { opacity, color, zIndex } = getComputedStyle(field);
  const parent = parentOf(field);
  const isClipped = parent && parent.clientHeight < 4 && getComputedStyle(parent).overflowY === 'hidden';
  const isBehind = color === 'rgba(0, 0, 0, 0)' && Number(zIndex) < 0;
  const isTiny = field.clientWidth < SMALLEST_FIELD_PX || field.clientHeight < 4;
  return Number(opacity) <= 0.25 || isTiny || isBehind || isClipped === true;
}

function boxesAround(field: Element): Element[] {
  const boxes = [field];
  for (let at = parentOf(field); at && at !== document.body && boxes.length <= OWNER_LEVELS; at = parentOf(at))
    boxes.push(at);
  return boxes;
}

/** The box in which an editor draws the text of this field, if the field is an editor's proxy. */
export function editorAround(field: Element): Element | undefined {
  const hasContext = editContextOf(field) !== undefined;
  if (hasContext && getComputedStyle(field).position !== 'absolute') return field;
  if (!hasContext && (!(field instanceof HTMLTextAreaElement) || !isOutOfSight(field))) return undefined;
  const boxes = boxesAround(field);
  const wordsOf = (box: Element): string =>
    ['class', 'role', 'aria-label', 'aria-roledescription'].map((name) => box.getAttribute(name)).join(' ');
  if (!hasContext && boxes.some((box) => /terminal|\bconsole\b/i.test(wordsOf(box)))) return undefined;
  const named = boxes.findLast((box) => /edit|code|source/i.test(wordsOf(box)));
  const around = named === field ? boxes[1] : named;
  return hasContext ? (around ?? boxes[1] ?? field) : around;
}

export const proxy: FieldKind<ProxyPlan> = {
  recognise(field) {
    // A dropdown's or a tag list's input is as narrow as its text, and holds that text.
    if (!isTextInput(field) || declaredRole(field) !== 'textbox' || !isOutOfSight(field)) return undefined;
    const isPainted = boxesAround(field).some((box) => box.querySelector('canvas'));
    return { kind: 'proxy', id: idOf(field), isPainted };
  },
  read: readInput,
  format: (field) => (field instanceof HTMLTextAreaElement ? { lines: 'plain' } : {}),
};
