// A row of stars, which is one field however its stars are marked up.

import { accessibleName, labelsOf } from './accessible-name.js';
import { isRendered } from './dom.js';

export const GLYPHS = /^[\s★☆⭐✩✭\p{Co}\p{Mn}]*$/u;
const SIGN = /(?<![a-z])(?:stars?|rating)(?![a-z])|[★☆⭐✩✭]/i;
const LIT = /(?<![a-z])(?:active|selected|checked|filled|fill|full|on|lit|solid)(?![a-z])/i;
const RADIO = 'input[type=radio], [role=radio]';
const FEWEST = 3;
const MOST = 22;
const TALLEST_PX = 90;

export interface Star {
  element: Element;
  /** What is drawn for it: its label, if it is a hidden radio. */
  face: Element;
  value: number;
}

function faceOf(star: Element): Element {
  return labelsOf(star).find(isRendered) ?? star;
}

function numberOf(star: Element): number | undefined {
  const name = accessibleName(star);
  if (/^(?:empty|none|no rating|clear)/i.test(name)) return 0;
  const figures = /\d+(?:[.,]5)?/.exec(name)?.[0] ?? (star instanceof HTMLInputElement ? star.value : '');
  return /^\d/.test(figures) ? Number(figures.replace(',', '.')) : undefined;
}

function membersOf(row: Element): Element[] {
  const radios = [...row.querySelectorAll(RADIO)];
  if (radios.length) return radios;
  const children = [...row.children];
  const areAlike = children.every(({ localName }) => localName === children[0]?.localName);
  const areStars =
    children.every(({ outerHTML }) => SIGN.test(outerHTML)) || SIGN.test(row.getAttribute('class') ?? '');
  return areAlike && areStars && GLYPHS.test(row.textContent ?? '') ? children : [];
}

/** The stars of the row from the lowest up, or none if it is no such row. */
export function starsIn(row: Element): Star[] {
  if (row.getBoundingClientRect().height > TALLEST_PX) return [];
  const members = membersOf(row);
  if (members.length < FEWEST || members.length > MOST) return [];
  if (row.querySelector('input:not([type=radio], [type=hidden]), select, textarea')) return [];
  // The words of a radio group may speak of stars, as a hotel search does.
  const hasWords = members.some((star) =>
    [...faceOf(star).childNodes].some((node) => node instanceof Text && !GLYPHS.test(node.data)),
  );
  if (hasWords || !SIGN.test(row.outerHTML)) return [];
  const numbers = members.map(numberOf);
  const areNumbered =
    new Set(numbers).size === members.length && numbers.every((each) => each !== undefined && each <= MOST);
  const side = getComputedStyle(row.parentElement ?? row).direction === 'rtl' ? -1 : 1;
  const placeOf = (star: Element): number => faceOf(star).getBoundingClientRect().left * side;
  const stars = areNumbered ? members : members.toSorted((a, b) => placeOf(a) - placeOf(b));
  if (!areNumbered && new Set(stars.map(placeOf)).size < stars.length) return [];
  return stars
    .map((element, at) => ({ element, face: faceOf(element), value: areNumbered ? (numbers[at] ?? 0) : at + 1 }))
    .sort((a, b) => a.value - b.value);
}

function lookOf(star: Element): string {
  return [star, ...star.querySelectorAll('*')]
    .map((part) => {
      const { color, fill, opacity } = getComputedStyle(part);
      return [
        color,
        fill,
        opacity,
        getComputedStyle(part, '::before').content,
        part.getAttribute('src'),
        part.getAttribute('d'),
        part.textContent,
      ].join();
    })
    .join();
}

/** How the last star of a row looked while it was unlit, by which a full row is told from an empty one. */
const unlitLooks = new WeakMap<Element, string>();

function litByLook(row: Element, stars: Star[]): number {
  const looks = stars.map(({ face }) => lookOf(face));
  const [first = '', last = ''] = [looks[0], looks.at(-1)];
  if (first !== last) {
    unlitLooks.set(row, last);
    return looks.findIndex((look) => look !== first);
  }
  const isMarked = stars.every(({ face }) => LIT.test(face.getAttribute('class') ?? ''));
  if (!isMarked && !unlitLooks.has(row)) unlitLooks.set(row, last);
  return isMarked || unlitLooks.get(row) !== last ? stars.length : 0;
}

export function ratingOf(row: Element): number {
  const stars = starsIn(row);
  const STATE = `${RADIO}, [aria-pressed], [aria-checked]`;
  if (!stars[0]?.element.matches(STATE)) return stars[litByLook(row, stars) - 1]?.value ?? 0;
  return (
    stars.findLast(({ element }) => element.matches(':checked, [aria-checked=true], [aria-pressed=true]'))?.value ?? 0
  );
}
