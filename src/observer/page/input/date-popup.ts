// The popup of the date or time field that is being set: what it shows, and what to press in it.

import { accessibleName, labelsOf, nameOf } from '../dom/accessible-name.js';
import { closest, contains, isTrue, parentOf } from '../dom/dom.js';
import { endOfRange } from '../dom/field-parts.js';
import type { Control } from '../dom/items.js';
import { elementOf, findElement, idOf } from '../dom/registry.js';
import { isDisabled } from '../dom/roles.js';
import { segmentedFieldsAround } from '../dom/segments.js';
import { scanPage } from '../snapshot/scan.js';
import { directionOf, isClosed, isShowing, type Sheet, sheetsShowing } from './calendars.js';

const CONFIRMS = /^(?:ok|okay|apply|done|set|select|choose|confirm)$/i;
const OPENS = /calendar|date|pick/i;
const NEAR_PX = 60;

/** What showed before the field was touched, and so is not its popup unless it lies against the field. */
let before = { boxes: new Set<Element>(), controls: new Set<Element>() };

export function markBeforePopup(): void {
  before = {
    boxes: new Set(sheetsShowing().map(({ box }) => box)),
    controls: new Set(scanPage().controls.map(({ element }) => element)),
  };
}

function isNear(one: Element, other: Element): boolean {
  const [a, b] = [one.getBoundingClientRect(), other.getBoundingClientRect()];
  return Math.max(b.top - a.bottom, a.top - b.bottom, b.left - a.right, a.left - b.right) < NEAR_PX;
}

/** The outermost floating box around the element that leaves the field out. */
function layerOver(field: Element, element: Element): Element | undefined {
  let layer: Element | undefined;
  for (let at: Element | undefined = element; at && !contains(at, field); at = parentOf(at)) {
    const floats =
      at.matches('dialog, [role=dialog], :popover-open') || /absolute|fixed/.test(getComputedStyle(at).position);
    if (floats && at.clientHeight > 0) layer = at;
  }
  return layer;
}

function sheetsOf(field: Element): Sheet[] {
  const sheets = sheetsShowing();
  const opened = sheets.filter(({ box }) => !before.boxes.has(box));
  if (opened.length) return opened;
  const takesOnlyPicks = !field.matches(':read-write');
  return sheets.filter(({ box }) => {
    const layer = layerOver(field, box);
    return layer ? isNear(field, layer) : takesOnlyPicks && isNear(field, box);
  });
}

function layerOf(field: Element, [sheet]: Sheet[], controls: Control[]): Element | undefined {
  if (sheet) return layerOver(field, sheet.box);
  const layers = controls.flatMap(({ element }) =>
    before.controls.has(element) ? [] : (layerOver(field, element) ?? []),
  );
  // A list of suggestions is for the next step to pick from.
  return layers.find(
    (layer) =>
      isNear(field, layer) &&
      isShowing(layer) &&
      /^(?:\D*\d){12}/.test(layer.textContent ?? '') &&
      !field.matches('[aria-autocomplete=list], [aria-autocomplete=both]'),
  );
}

export interface Turner {
  id: number;
  direction: number;
  /** The same for a control that the calendar has drawn anew. */
  key: string;
  /** How many months it is likely to turn. */
  months: number;
}

/** The calendar's own arrows stand above its last week, in the smallest box that has any. */
function turnersOf(field: Element, sheets: Sheet[], controls: Control[]): Turner[] {
  const cells = sheets.flatMap((sheet) => sheet.cells);
  const bottom = Math.max(...cells.map((cell) => cell.getBoundingClientRect().top));
  let box = closest(sheets[0]?.box, (at) => sheets.every((sheet) => contains(at, sheet.box)));
  for (let level = 0; box && level < 4 && !contains(box, field); level++, box = parentOf(box)) {
    const around = box;
    const arrows = controls.filter(
      ({ element, role }) =>
        /^(?:button|link|clickable)$/.test(role) &&
        contains(around, element) &&
        !/\d/.test(element.textContent ?? '') &&
        element.getBoundingClientRect().top < bottom &&
        element.getBoundingClientRect().width < around.clientWidth / 2,
    );
    const turners = arrows.flatMap(({ element }, at): Turner[] => {
      const isBare = !accessibleName(element, 'button') && arrows.length === 2;
      const direction = directionOf(element) || (isBare ? at * 2 - 1 : 0);
      const name = accessibleName(element, 'button');
      const months = sheets[0]?.unit === 'month' || /year|[«»]|<<|>>/i.test(name) ? 12 : 1;
      return direction && !isClosed(element)
        ? [
            {
              id: idOf(element),
              direction,
              key: `${direction} ${name} ${element.classList[0]} ${name ? '' : at}`,
              months,
            },
          ]
        : [];
    });
    if (turners.length) return turners;
  }
  return [];
}

/** A list of years, or a field for one, that reaches a far year at once. */
function yearControl(sheets: Sheet[], year: number): DatePopup['year'] {
  const fields = [...(sheets[0]?.box.querySelectorAll<HTMLInputElement | HTMLSelectElement>('select, input') ?? [])];
  for (const field of fields.filter((each) => each.checkVisibility() && !isDisabled(each))) {
    if (field instanceof HTMLInputElement) {
      if (/^\d{4}$/.test(field.value)) return { id: idOf(field) };
      continue;
    }
    const option = [...field.options].findIndex(({ label }) => label.trim() === String(year));
    if (option >= 0) return { id: idOf(field), option };
  }
  return undefined;
}

export interface DatePopup {
  isOpen: boolean;
  /** The field says that it cannot read its text. */
  isInvalid?: boolean;
  /** How many months lie between those that show and the date. Absent if no calendar shows. */
  monthsAway?: number;
  /** The date's own cell, if it shows. */
  cell?: { id: number; isClosed: boolean };
  turners: Turner[];
  year?: { id: number; option?: number };
  /** Its field for the time of day, and the button that commits the choice. */
  time?: number;
  confirm?: number;
}

export function readDatePopup(id: number, date: string = ''): DatePopup {
  const field = findElement(id);
  if (!field) return { isOpen: false, turners: [] };
  const all = sheetsOf(field);
  const { controls } = scanPage();
  const layer = layerOf(field, all, controls);
  const inside = controls.filter(({ element }) => layer && contains(layer, element));
  const isTime = ({ element }: Control): boolean =>
    element.matches('[type=time]') || segmentedFieldsAround(element)[0]?.ends[0]?.[0]?.unit === 'hour';
  const confirm = inside.find((control) => CONFIRMS.test(nameOf(control)) && !isClosed(control.element));
  const time = inside.find(isTime);
  const popup = {
    isOpen: layer !== undefined || (!all.length && isTrue(field, 'aria-expanded') && field.ariaHasPopup === 'dialog'),
    isInvalid: isTrue(field, 'aria-invalid') || field.matches('.invalid, .is-invalid'),
    time: time && idOf(time.element),
    confirm: confirm && idOf(confirm.element),
  };
  const [year = 0, month = 1, day] = date.split('-').map(Number);
  const sheets = all.filter(({ unit }) => unit === (day ? 'day' : 'month'));
  if (!date || !sheets.length) return { ...popup, turners: [] };
  const wanted = year * 12 + (day ? month - 1 : 0);
  const [monthsAway = 0] = sheets.map((sheet) => wanted - sheet.month).sort((a, b) => Math.abs(a) - Math.abs(b));
  const cell = sheets.find((sheet) => sheet.month === wanted)?.cells[(day ?? month) - 1];
  const pressed =
    cell &&
    (closest(
      cell,
      (at) =>
        controls.some(({ element }) => element === at) &&
        at.textContent?.trim().startsWith(cell.textContent?.trim() ?? '') === true &&
        at.clientHeight < 100,
    ) ??
      cell);
  return {
    ...popup,
    monthsAway,
    cell: pressed && { id: idOf(pressed), isClosed: isClosed(cell) },
    turners: cell ? [] : turnersOf(field, sheets, controls),
    year: yearControl(sheets, year),
  };
}

/** The button beside a field that opens its calendar. */
export function calendarButtonOf(id: number): number | undefined {
  const field = elementOf(id);
  const { controls } = scanPage();
  const next = controls.slice(controls.findIndex(({ element }) => element === field) + 1).slice(0, 2);
  const button = next.find(({ element, role }) => {
    const name = accessibleName(element, 'button');
    const saysSo =
      element.ariaHasPopup === 'dialog' ||
      OPENS.test(/\p{L}/u.test(name) ? name : element.outerHTML) ||
      /[📅📆🗓]/u.test(name);
    const isOwn = isNear(field, element) && !labelsOf(element).length && !/clear|update|validate/i.test(name);
    return /^(?:button|clickable|link)$/.test(role) && saysSo && isOwn;
  });
  return button && idOf(button.element);
}

/** The inputs that hold the ends of what was set. */
export function endsOfDate(id: number, count: number): number[] {
  const field = findElement(id);
  const end = field && count > 1 ? endOfRange(field) : undefined;
  return end ? [id, idOf(end)] : [id];
}
