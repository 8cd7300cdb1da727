// Reading back what a field took of the text that was typed.

import { MASK } from '../../../core/sensitive.js';
import { clip } from '../../../core/text.js';
import { compareReadBack, type ReadBack } from '../../read-back.js';
import { LONGEST_TEXT_SENT } from '../dom/accessible-name.js';
import { focusedElement } from '../dom/dom.js';
import type { Scan } from '../dom/items.js';
import { findElement } from '../dom/registry.js';
import { isTextInput, takesText } from '../dom/roles.js';
import { lastScan, scanPage } from '../snapshot/scan.js';
import { isSensitive } from '../snapshot/sensitive.js';
import { mutationCount } from '../watch/mutations.js';
import { type Echo, echoOf } from './echoes.js';
import { editor } from './kinds/editor.js';
import { type FieldPlan, KINDS } from './kinds/index.js';
import type { Placement } from './kinds/kind.js';
import { localFormatOf } from './language.js';

/** A field and its page, just before text went in. */
export interface Start {
  field: Element;
  placement: Placement;
  held: string;
  /** The text that stays before and after what is typed. Unknown where the selection cannot be measured. */
  around?: [string, string];
  hasSelection: boolean;
  scan: Scan;
  mutations: number;
  /** The browser put text into the field, whatever the page then did with it. */
  hasHadInput: boolean;
}

let start: Start | undefined;

function onInput(): void {
  if (start) start.hasHadInput = true;
}

export function noteStart(field: Element, placement: Placement): void {
  const isInput = isTextInput(field);
  const held = isInput ? field.value : editor.read(field);
  const [from, to] =
    isInput && placement === 'caret' ? [field.selectionStart, field.selectionEnd] : [held.length, held.length];
  const around: Start['around'] =
    isInput && from !== null && to !== null ? [held.slice(0, from), held.slice(to)] : undefined;
  start = {
    field,
    placement,
    held,
    around: placement === 'replace' ? ['', ''] : around,
    hasSelection: placement === 'caret' && (isInput || getSelection()?.isCollapsed === false),
    scan: lastScan() ?? scanPage(),
    mutations: mutationCount(),
    hasHadInput: false,
  };
  window.addEventListener('input', onInput, true);
}

/** How the latest typing began, if it was in this field or in one that has been replaced since. */
export function startIn(field: Element): Start | undefined {
  return start && (start.field === field || (!start.field.isConnected && field === focusedElement()))
    ? start
    : undefined;
}

export interface ReadBackRequest {
  kind: FieldPlan['kind'];
  ids: number[];
  typed: string;
}

export interface FieldReadBack {
  /** `consumed`: the field has handed the text on, as a console's does. */
  verdict: ReadBack | 'consumed';
  /** Masked if the field is sensitive. */
  value: string;
  /** With `different`: what tells whether the page took any of the text. */
  evidence?: { isUnchanged: boolean; hasHadInput: boolean; state: Echo };
}

export function compareIn(field: Element, kind: FieldPlan['kind'], typed: string, held: string): ReadBack {
  if (typed === held) return 'same';
  return (
    KINDS[kind].compare?.(field, typed, held) ??
    compareReadBack(typed, held, { ...localFormatOf(field), ...KINDS[kind].format?.(field) })
  );
}

export function shownValue(field: Element, held: string): string {
  return held && isSensitive(field) ? MASK : clip(held, LONGEST_TEXT_SENT);
}

/** Whether `held` is the earlier text with `typed` put in somewhere, and nothing else added. */
function hasGained({ held: before, hasSelection }: Start, typed: string, held: string): boolean {
  const lines = (text: string): string => text.replace(/\s*\n/g, '\n').trim();
  const size = (text: string): number => text.replace(/\s/g, '').length;
  return lines(held).includes(lines(typed)) && (hasSelection || size(held) === size(before) + size(typed));
}

function verdictOn(field: Element, { kind, typed }: ReadBackRequest, held: string): ReadBack {
  const began = kind === 'boxes' || kind === 'picker' || KINDS[kind].compare ? undefined : startIn(field);
  if (began && !began.around) return hasGained(began, typed, held) ? 'same' : 'different';
  const [head, tail] = began?.around ?? ['', ''];
  const whole = head + typed + tail;
  const verdict = compareIn(field, kind, whole, held);
  if (verdict !== 'different') return verdict;
  // Inline completion adds a selected tail to what was typed.
  if (isTextInput(field) && field.selectionStart === whole.length && field.selectionEnd === held.length)
    return compareIn(field, kind, whole, held.slice(0, whole.length));
  // A mask's own characters were in the field before anything was appended.
  return head && !/[\p{L}\p{N}]/u.test(head) ? compareIn(field, kind, typed, held) : verdict;
}

/** Null if the fields have gone, as they do when a full code sends itself. */
export function fieldsOf(ids: number[]): [Element, ...Element[]] | null {
  const focused = focusedElement();
  const successor = ids.length === 1 && focused && takesText(focused) ? focused : undefined;
  const [first, ...rest] = ids.flatMap((id) => findElement(id) ?? successor ?? []);
  return first && rest.length === ids.length - 1 ? [first, ...rest] : null;
}

export function readAll(kind: FieldPlan['kind'], fields: Element[]): string {
  return fields.map(KINDS[kind].read).join(KINDS[kind].joint ?? '');
}

export function readBack(request: ReadBackRequest): FieldReadBack | null {
  const fields = fieldsOf(request.ids);
  if (!fields) return null;
  const [first] = fields;
  const held = readAll(request.kind, fields);
  const [verdict, value] = [verdictOn(first, request, held), shownValue(first, held)];
  const began = startIn(first);
  if (verdict !== 'different' || !began || KINDS[request.kind].compare) return { verdict, value };
  // An editor's own text is a part of the page's, and no echo.
  const echo = isTextInput(first) || !held.trim() ? echoOf(request.typed, began.scan) : 'none';
  // A console that empties its field at each key is left with the last character.
  const isEmptied = !held.trim() || (request.typed.length > 2 && held === request.typed.at(-1));
  if (echo === 'whole' && isEmptied) return { verdict: 'consumed', value };
  return {
    verdict,
    value,
    evidence: { isUnchanged: held === began.held, hasHadInput: began.hasHadInput, state: echo },
  };
}

function holdBack(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** While it is on, a key reaches the page's key listeners and puts no text into a field. */
export function holdBackText(isOn: boolean): void {
  if (isOn)
    window.addEventListener('beforeinput', holdBack, { capture: true, once: true, signal: AbortSignal.timeout(2_000) });
  else window.removeEventListener('beforeinput', holdBack, true);
}
