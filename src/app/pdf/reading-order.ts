// A PDF holds Hebrew and Arabic as they are printed, from left to right. This puts a line back into reading order.

/** A piece of a line. PDF.js has put each piece into reading order by itself, and a piece may be one letter. */
export interface LinePart {
  text: string;
  left: number;
  right: number;
  size: number;
  isRightToLeft: boolean;
}

const RTL = String.raw`(?=[\p{L}\p{M}])[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]`;
const LTR = String.raw`(?!${RTL})\p{L}`;
const NUMBER = String.raw`(?:(?<!\S)[-+−])?[\p{Sc}#]?\p{Nd}+(?:[-+.,:/٫٬]\p{Nd}+)*[%\p{Sc}]?`;
/** What keeps its order when a line is turned round: words of other scripts, numbers, and single characters. */
const UNIT = new RegExp(String.raw`(?:${NUMBER}-?)?${LTR}(?:(?:(?!${RTL}).)*(?:${LTR}|\p{Nd}))?|${NUMBER}|.`, 'gsu');
const RTL_SPAN = new RegExp(`${RTL}(?:(?:(?!${LTR}).)*${RTL})?`, 'gsu');
const [RTL_LETTER, LTR_LETTER] = [new RegExp(RTL, 'gu'), new RegExp(LTR, 'gu')];
/** The forms that a letter takes at the start, middle or end of a word, which nobody types. */
const SHAPED = /[\ufb1d-\ufdff\ufe70-\ufefc]/g;
const BRACKETS = ['()', '[]'];
/** Shares of the font's size. */
const GAP = { word: 0.15, cell: 1 };

export function hasRightToLeft(text: string): boolean {
  return text.search(RTL_LETTER) >= 0;
}

export function isMostlyRightToLeft(text: string): boolean {
  return hasRightToLeft(text) && (text.match(RTL_LETTER)?.length ?? 0) >= (text.match(LTR_LETTER)?.length ?? 0);
}

/** Turns printed order into reading order, and the other way. */
function turn(text: string, isRightToLeft: boolean): string {
  if (!isRightToLeft) return text.replace(RTL_SPAN, (span) => turn(span, true));
  return (text.match(UNIT) ?? []).reverse().join('');
}

/** Some programs store a bracket as it looks, and others as it was typed. */
function withBracketsOpeningFirst(text: string): string {
  return BRACKETS.reduce((line, [open = '', close = '']) => {
    const pair = new RegExp(
      `\\${open}[^\\${open}\\${close}]*\\${close}|\\${close}([^\\${open}\\${close}]*)\\${open}`,
      'g',
    );
    return line.replace(pair, (whole, inside?: string) => (inside === undefined ? whole : `${open}${inside}${close}`));
  }, text);
}

export function inReadingOrder(parts: readonly LinePart[], isPageRightToLeft: boolean): string {
  const cells: string[] = [];
  let last: LinePart | undefined;
  for (const part of parts.toSorted((a, b) => a.left - b.left)) {
    const gap = last ? (part.left - last.right) / Math.min(last.size, part.size) : Number.POSITIVE_INFINITY;
    const printed = turn(part.text, part.isRightToLeft);
    cells.push(gap > GAP.cell ? printed : `${cells.pop() ?? ''}${gap > GAP.word ? ' ' : ''}${printed}`);
    // A vowel mark stands over its letter, and does not end it.
    if (!last || part.right > last.right) last = part;
  }
  const isRightToLeft = isPageRightToLeft || isMostlyRightToLeft(cells.join(''));
  const read = cells.map((cell) =>
    hasRightToLeft(cell) ? withBracketsOpeningFirst(turn(cell, isRightToLeft || isMostlyRightToLeft(cell))) : cell,
  );
  return (isRightToLeft ? read.reverse() : read).join(' ').replace(SHAPED, (letter) => letter.normalize('NFKC'));
}
