// Reading a calendar: the months that it shows, their days, and the controls that turn it. It is told by its layout,
// since few calendars have any markup in common.

import { monthNamed } from '../../moments.js';
import { accessibleName } from '../dom/accessible-name.js';
import { closest, contains, parentOf } from '../dom/dom.js';
import { watchedShadowRoots } from '../watch/mutations.js';
import { languageOf } from './language.js';

/** One month of days, or one year of months. */
export interface Sheet {
  cells: Element[];
  /** Its first month, counted from January of the year 0. */
  month: number;
  unit: 'day' | 'month';
  /** The box that holds the cells and their heading. */
  box: Element;
}

const YEAR = /(?<!\d)(?:1[89]|2[01])\d\d(?!\d)/;
const MOST_LEVELS = 10;
/** A week's number, or a price under each day, may come between two days. */
const MOST_STRANGERS = 2;

export function isShowing(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

function textsIn(root: Node): Text[] {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const texts: Text[] = [];
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  return texts;
}

/** The runs of elements whose texts count up from 1. */
function runsOf(texts: Text[], numberOf: (text: string) => number | undefined): Element[][] {
  const runs: Element[][] = [];
  let strangers = 0;
  for (const { data, parentElement: cell } of texts) {
    const number = data.length < 40 ? numberOf(data.trim()) : undefined;
    if (!number || !cell || !isShowing(cell)) continue;
    const run = runs.at(-1);
    const isNext = run && strangers <= MOST_STRANGERS && number === run.length + 1;
    if (isNext) run.push(cell);
    else if (number === 1) runs.push([cell]);
    strangers = isNext || number === 1 ? 0 : strangers + 1;
  }
  return runs;
}

/** A list of minutes counts up too, but in one column. */
function isGrid(cells: Element[]): boolean {
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  const count = (places: number[]): number => new Set(places.map((place) => Math.round(place / 12))).size;
  return count(boxes.map(({ left, right }) => (left + right) / 2)) > 1 && count(boxes.map(({ top }) => top)) > 1;
}

function monthIn(words: string, language: string): number | undefined {
  const year = YEAR.exec(words)?.[0];
  const inFigures = /\d{4} ?[-/.年년] ?(\d\d?)(?!\d)/.exec(words)?.[1];
  const named = words.match(/\p{L}+/gu)?.flatMap((word) => monthNamed(word, language) ?? []) ?? [];
  // A weekday's short name may be a month's too, as the French "mar." is, and comes first.
  const month = (/\d\D+\d/.test(words) ? named.at(-1) : named[0]) ?? Number(inFigures);
  return year && month >= 1 && month <= 12 ? Number(year) * 12 + month - 1 : undefined;
}

/** The month that a day's own markup gives. */
function monthOfDay(day: Element): number | undefined {
  const holders = [day, parentOf(day)].flatMap((holder) => holder ?? []);
  const words = holders.flatMap((holder) =>
    ['aria-label', 'title', 'data-date', 'data-day', 'datetime'].map((name) => holder.getAttribute(name) ?? ''),
  );
  // The ends of a selected range are named after the whole range.
  return words
    .filter((each) => each.length < 50)
    .map((each) => monthIn(each, languageOf(day)))
    .find(Boolean);
}

/** What the box says ahead of its first cell, with what its fields hold. */
function headingIn(box: Element, first: Element): string {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  const words: string[] = [];
  for (let node = walker.nextNode(); node && node !== first; node = walker.nextNode()) {
    if (node instanceof HTMLSelectElement) words.push(node.selectedOptions[0]?.label ?? '');
    else if (node instanceof HTMLInputElement && YEAR.exec(node.value)?.[0] === node.value) words.push(node.value);
    else if (
      node instanceof Text &&
      node.parentElement &&
      isShowing(node.parentElement) &&
      !node.parentElement.closest('select') &&
      !/^\s*\d\d?\s*$/.test(node.data)
    )
      words.push(node.data);
  }
  return words.join(' ');
}

function sheetOf(cells: Element[], unit: Sheet['unit'], previous: Sheet | undefined): Sheet[] {
  const [first, last] = [cells[0] as Element, cells.at(-1) as Element];
  let box = closest(first, (at) => contains(at, last));
  for (let level = 0; box && level < MOST_LEVELS; level++, box = parentOf(box)) {
    const heading = headingIn(box, first);
    const year = YEAR.exec(heading)?.[0];
    const headed = unit === 'day' ? monthIn(heading, languageOf(box)) : year && Number(year) * 12;
    if (!headed) continue;
    // Months side by side may share one heading.
    const following = previous && contains(box, previous.cells[0] as Element) ? previous.month + 1 : headed;
    const month = unit === 'day' ? (monthOfDay(cells[14] as Element) ?? following) : headed;
    const days = new Date(Math.floor(month / 12), (month % 12) + 1, 0).getDate();
    return unit === 'month' || days === cells.length ? [{ cells, month, unit, box }] : [];
  }
  return [];
}

/** All the sheets that the page shows. */
export function sheetsShowing(): Sheet[] {
  const texts = [document, ...watchedShadowRoots()].flatMap(textsIn);
  const language = document.documentElement.lang;
  const days = runsOf(texts, (text) => (/^\d\d?$/.test(text) ? Number(text) : undefined));
  const months = runsOf(texts, (text) => monthNamed(text, language));
  const sheets: Sheet[] = [];
  for (const run of days.filter((each) => each.length >= 28 && each.length <= 31 && isGrid(each)))
    sheets.push(...sheetOf(run, 'day', sheets.at(-1)));
  for (const run of months.filter((each) => each.length === 12 && isGrid(each)))
    sheets.push(...sheetOf(run, 'month', undefined));
  return sheets;
}

const CLOSED = /(?<![a-z])(?:disabled|unavailable|unselectable|blocked)(?![a-z])/i;

/** Whether a day or a button of the calendar cannot be chosen. */
export function isClosed(cell: Element): boolean {
  const holder = cell.closest('td, button, [role=gridcell], [role=button]') ?? cell;
  return [cell, holder, holder.closest('td, [role=gridcell]')].some(
    (each) =>
      each &&
      (each.matches(':disabled, [aria-disabled=true]') ||
        (!/disabled:/.test(each.className) && CLOSED.test(each.getAttribute('class') ?? ''))),
  );
}

const BACK =
  /(?<![a-z])(?:prev|previous|last|back|earlier|left|zurück|vorheriger?|précédente?|anterior)(?![a-z])|[‹«<←◀❮]/i;
const FORWARD = /(?<![a-z])(?:next|forward|later|right|weiter|nächster?|suivante?|siguiente)(?![a-z])|[›»>→▶❯]/i;

/** Which way a control turns the calendar, by its words or else by its markup. Zero if it says neither. */
export function directionOf(control: Element): number {
  const marks = [control, ...control.querySelectorAll('*')].flatMap((part) =>
    [...part.attributes].filter(({ name }) => /^(?:class|name|slot|data-)/.test(name)).map(({ value }) => value),
  );
  const words = [
    accessibleName(control, 'button'),
    control.textContent ?? '',
    ...marks.map((mark) => mark.replace(/\S*[:[>]\S*|(?:left|right)-\d|(?<=[a-z])(?=[A-Z])/g, ' ')),
  ];
  return words.map((each) => Number(FORWARD.test(each)) - Number(BACK.test(each))).find(Boolean) ?? 0;
}
