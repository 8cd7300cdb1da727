// Reading again the values that were set. They are kept and compared here, since a sensitive or long one never reaches
// the server whole.

import { isHiddenForm } from '../../dressed-forms.js';
import type { Departure, KeptQuery, KeptReading } from '../../kept-model.js';
import { accessibleName, visibleText } from '../dom/accessible-name.js';
import { contains, focusedElement, isRendered, squeeze } from '../dom/dom.js';
import { fieldBeginningWith } from '../dom/field-parts.js';
import { findElement, idOf } from '../dom/registry.js';
import { declaredRole, isDisabled, isTextInput } from '../dom/roles.js';
import { checkedOf, isReadOnly, rawValueOf } from '../snapshot/element-state.js';
import { recentScan } from '../snapshot/scan.js';
import { mutationCount } from '../watch/mutations.js';
import { echoOf } from './echoes.js';
import { KINDS } from './kinds/index.js';
import { leaveField } from './leave.js';
import { chosenRadio } from './lists/drawn-options.js';
import { showsChoice } from './lists/shown-choice.js';
import { type Identity, placeOf, successorOf } from './successor.js';
import { transferTest } from './transfer.js';
import { compareIn, fieldsOf, type ReadBackRequest, readAll, shownValue, startIn } from './typed.js';

/** A value as it was set. A redraw may put other `fields` in place of the first ones. */
interface Kept extends Identity {
  fields: Element[];
  /** What the fields held once it was set, and before that. */
  held: string;
  before?: string;
  /** It is the value of several controls together, which are its `parts`. */
  isWhole?: boolean;
  parts?: Element[];
  read(fields: Element[]): string;
  /** Whether `held` is the same value in another form. */
  accepts?(held: string, field: Element): boolean;
  /** The backing field of the one-line editor that took the text, and what it held then. */
  backing?: { field: HTMLInputElement; held: string };
}

const GONE: KeptReading = { state: 'gone' };
const kept = new Map<number, Kept>();
const MOST_KEPT = 500;

function keep(id: number, value: Omit<Kept, 'held'>): void {
  kept.delete(id);
  // To set the year of a date, or one end of a range, is to change the whole on purpose, and the other way round.
  const parts = value.isWhole ? value.fields.flatMap((field) => fieldBeginningWith(field)?.parts ?? field) : undefined;
  for (const other of kept.values()) {
    const isChanged =
      other.parts?.some((part) => value.fields.includes(part)) || parts?.some((part) => other.fields.includes(part));
    if (isChanged) other.held = other.read(other.fields);
  }
  kept.set(id, { ...value, parts, held: value.read(value.fields) });
  for (const [oldest] of kept) if (kept.size > MOST_KEPT) kept.delete(oldest);
}

/** Keeps the text that has just been typed and read back, under the id of the control that was named. */
export function keepText(id: number, request?: ReadBackRequest): void {
  const fields = request && fieldsOf(request.ids);
  if (!fields) return void kept.delete(id);
  const { kind, typed } = request;
  const [field] = fields;
  const start = startIn(field);
  const read = (each: Element[]): string => readAll(kind, each);
  const wanted = KINDS[kind].compare ? typed : start?.around ? start.around.join(typed) : start ? read(fields) : typed;
  const scans: Kept['scans'] = start && [start.scan, start.mutations === mutationCount() ? start.scan : recentScan()];
  const named = findElement(id);
  // A backing field that has the text already mirrors its editor, and will not change when the text is taken.
  const isBacked =
    named instanceof HTMLInputElement && isTextInput(named) && !fields.includes(named) && named.value !== read(fields);
  keep(id, {
    fields,
    before: start?.held,
    isWhole: kind === 'segments' || fields.length > 1,
    read,
    accepts: (held, now) =>
      compareIn(now, kind, wanted, held) !== 'different' || (held !== start?.held && isHiddenForm(wanted, held)),
    scans,
    place: scans && placeOf(field, scans[1]),
    backing: isBacked ? { field: named, held: named.value } : undefined,
    name: accessibleName(field),
  });
}

/** Keeps what a select, a radio group or a dropdown has just been given. */
export function keepChoice(id: number, labels: string[]): void {
  const control = findElement(id);
  kept.delete(id);
  if (!control) return;
  const valueIn = ([element = control]: Element[]): string =>
    rawValueOf({ element, role: declaredRole(element) ?? 'combobox' }) || visibleText(element);
  if (control instanceof HTMLSelectElement) {
    const read = ([select]: Element[]): string =>
      [...(select as HTMLSelectElement).selectedOptions].map(({ label }) => squeeze(label)).join(', ');
    // An option's label may hold a count or a price, which changes while the choice stands.
    const { value, multiple } = control;
    const accepts = (_: string, now: Element): boolean =>
      !multiple && !/^\d*$/.test(value) && (now as HTMLSelectElement).value === value;
    const options = [...control.selectedOptions];
    const isSameOption = (now: Element): boolean =>
      now === control &&
      options.length === control.selectedOptions.length &&
      options.every((each) => each.selected && each.isConnected);
    const isMovedOn = transferTest(control);
    keep(id, {
      fields: [control],
      read,
      accepts: (held, now) => accepts(held, now) || isSameOption(now) || isMovedOn(),
      name: accessibleName(control),
    });
  } else if (declaredRole(control) === 'radio') {
    const radio = chosenRadio(control);
    const read = (): string => accessibleName(chosenRadio(control) ?? document.createElement('input'));
    if (radio)
      keep(id, { fields: [radio], read, accepts: () => checkedOf({ element: radio, role: 'radio' }) === true });
  } else {
    const showsAll = (): boolean => labels.every((label) => showsChoice(id, null, label));
    // A menu button shows no choice, and has none to lose.
    if (showsAll()) keep(id, { fields: [control], read: valueIn, accepts: showsAll });
  }
}

function isOutOfReach(field: Element): boolean {
  return isDisabled(field) || (!isRendered(field) && !field.matches('[type=checkbox], [type=radio], select'));
}

function readState(id: number, wanted: boolean): KeptReading {
  const element = findElement(id);
  if (!element || isOutOfReach(element) || element.matches(':indeterminate[type=checkbox], [aria-checked=mixed]'))
    return GONE;
  const isOn = checkedOf({ element, role: declaredRole(element) ?? 'checkbox' }) ?? false;
  return isOn === wanted ? { state: 'holds' } : { state: 'lost', value: isOn ? 'on' : 'off', isReverted: true };
}

function readKept({ id, state, adopts }: KeptQuery): KeptReading {
  if (state !== undefined) return readState(id, state);
  const value = kept.get(id);
  if (!value) return GONE;
  const fields = value.fields.flatMap((field) => (field.isConnected ? field : (successorOf(field, value) ?? [])));
  const [field] = fields;
  if (!field || fields.length < value.fields.length) return GONE;
  const held = value.read(fields);
  const isFocused = contains(field, focusedElement() ?? document.documentElement);
  const successor = findElement(id) ? undefined : idOf(field);
  if (held === value.held || value.accepts?.(held, field)) return { state: 'holds', isFocused, successor };
  if (isOutOfReach(field) || (value.scans && isReadOnly(field))) return GONE;
  // A list of tags may show for a moment a tag that it refuses, so only its backing field tells what it took.
  if (value.backing && !held.trim() && value.backing.field.value === value.backing.held)
    return { state: 'lost', value: '', isRefused: true, isFocused };
  if (value.backing && !held.trim() && value.backing.field.value) return { ...GONE, isEchoed: true };
  const echo = !held.trim() && value.scans ? echoOf(value.held, value.scans[1]) : 'none';
  if (echo === 'whole') return { ...GONE, isEchoed: true };
  if (adopts && held.trim() && !successor) {
    const accepts = (now: string): boolean => compareIn(field, 'text', held, now) !== 'different';
    kept.set(id, { ...value, held, accepts });
    return { state: 'holds', isFocused, value: shownValue(field, held) };
  }
  const isReverted = !held.trim() || held === value.before;
  const isElsewhere = value.place !== undefined && value.place !== placeOf(field, recentScan());
  return {
    state: 'lost',
    value: shownValue(field, held),
    isReverted,
    isElsewhere,
    isEchoed: echo === 'some',
    isFocused,
    successor,
  };
}

/** Reads the values. With `departure`, the focus then leaves the one that it is in, where that is harmless. */
export function readKeptValues(
  queries: KeptQuery[],
  departure?: Departure,
): { readings: KeptReading[]; hasLeft: boolean } {
  const readings = queries.map(readKept);
  const focused = kept.get(queries[readings.findIndex(({ isFocused }) => isFocused)]?.id ?? 0);
  const hasLeft =
    departure && focused && leaveField(departure, focused.held, focused.scans?.[0], focused.backing !== undefined);
  return { readings, hasLeft: hasLeft === true };
}
