// The `@context` of a row, and the test of whether an element is still the one that was shown.
import { clip, oneLine, quote } from '../core/text.js';
import type { ElementFacts } from './model.js';

export const JOINER = ' · ';
const LONGEST_PIECE = 48;

type Surrounded = Pick<ElementFacts, 'row' | 'sections' | 'aliases' | 'name' | 'rowValues'>;

function clipEnd(piece: string): string {
  return clip(piece, LONGEST_PIECE);
}

/** Cuts the middle out of a piece, to tell apart pieces that start alike, such as the variants of one product. */
function clipMiddle(piece: string): string {
  if (piece.length <= LONGEST_PIECE) return piece;
  return clip(piece, LONGEST_PIECE / 2) + piece.slice(-LONGEST_PIECE / 2).replace(/^[\udc00-\udfff]/, '');
}

function piecesOf(
  { name, aliases = [], row = [], sections = [], rowValues = [] }: Surrounded,
  shorten: (piece: string) => string = clipEnd,
): string[] {
  const all = [...(name ? [] : aliases), ...row, ...sections, ...rowValues].flatMap((piece) => piece.split(JOINER));
  return [...new Set(all.map((piece) => shorten(oneLine(piece))))].filter(Boolean);
}

/**
 * A context for each of several controls with the same name. A context is the first piece of the control's row or
 * sections that the others lack, with a second piece if the first is not enough.
 */
export function contextsOf(twins: readonly Surrounded[]): string[] {
  const byStart = twins.map((twin) => piecesOf(twin));
  const isCut = byStart.some((own) => own.some((piece) => piece.endsWith('…')));
  const byEnds = isCut ? twins.map((twin) => piecesOf(twin, clipMiddle)) : byStart;
  const pieces = new Set(byEnds.flat()).size > new Set(byStart.flat()).size ? byEnds : byStart;
  const holders = new Map<string, number>();
  for (const piece of pieces.flat()) holders.set(piece, (holders.get(piece) ?? 0) + 1);
  return pieces.map((own, index) => {
    const telling = own.filter((piece) => twins.length === 1 || holders.get(piece) !== twins.length);
    const [first = own[0]] = telling;
    if (first === undefined) return '';
    // In a grid no piece is unique, but a row's and a column's together are.
    const rivals = holders.get(first) === 1 ? [] : pieces.filter((other) => other !== own && other.includes(first));
    const unique = telling.find((piece) => !rivals.some((other) => other.includes(piece)));
    const row = piecesOf({ name: '', row: twins[index]?.row });
    // A bare number or a mark says little, so the next piece of the row comes with it.
    const second =
      unique !== first && unique ? unique : first.length < 12 ? row.find((piece) => piece !== first) : undefined;
    return [first, second].filter(Boolean).join(JOINER);
  });
}

/** Whether a heading or a question changed to another subject. Short numbers are ignored as counts or clocks. */
export function isOtherSubject(before: string, now: string): boolean {
  const subject = (text: string): string => withoutAge(text).replace(/\b\d{1,2}\b|s\b/g, '');
  return subject(before) !== subject(now);
}

export type Identity = Pick<ElementFacts, 'role' | 'name' | 'context'>;

/** Whether the element was last shown with these words as its context. */
export function isShownUnder({ context = '' }: Identity, subject: string): boolean {
  return context.split(JOINER).includes(clipEnd(oneLine(subject)));
}

/** The name without a count or a countdown, which may change. Other numbers stay, as they may identify the item. */
function withoutCount(name: string): string {
  return name.replace(/ ?\((?:\d+\+?|\d+:\d\d)\)$|\b\d{1,3} ?(?:s|secs?|seconds?)\b/g, '');
}

function withoutAge(piece: string): string {
  return piece.replace(/\b(?:\d+|an?) ?[a-z]+ ago\b|\bjust now\b/gi, '');
}

/** How the element differs from the element that was shown, or undefined if it is still the same element. */
export function changeOfIdentity(shown: Identity, now: Identity & Surrounded): string | undefined {
  if (shown.role !== now.role) return `it was a ${shown.role} and is now a ${now.role}`;
  if (withoutCount(shown.name) !== withoutCount(now.name))
    return `it was ${quote(shown.name)} and is now ${quote(now.name)}`;
  const [first, second] = shown.context?.split(JOINER) ?? [];
  if (!first) return undefined;
  const pieces = [...new Set([...piecesOf(now), ...piecesOf(now, clipMiddle)])];
  // The first piece says whose row it is. The second may be a quantity or a time, which is free to tick on.
  const withoutDigits = (piece: string): string => piece.replace(/\d+/g, '').replace(/s\b/g, '');
  const holdsSecond = !second || pieces.some((piece) => withoutDigits(piece) === withoutDigits(second));
  if (pieces.some((piece) => withoutAge(piece) === withoutAge(first)) && holdsSecond) return undefined;
  const place = now.rowValues ? piecesOf({ name: '', row: [...now.rowValues, ...(now.row ?? [])] }) : pieces;
  return `it was in ${quote(shown.context ?? '')} and is now in ${quote(place.slice(0, 2).join(JOINER))}`;
}
