// Works out where some words stand in a cell, so that replay can ask for the same part of another cell.

import { bare, fold, indexOfWords } from '../../observer/wording.js';
import type { CellPart } from '../file/macro.js';
import { isOnlyAmounts, PHRASE_END } from './volatile-text.js';

/** In a `CellPart`, stands for any words. */
export const ANY_WORDS = '*';

/** The rest of an address, a file's name or a number that goes on past the words, as "mary." does before "ann@x.test". */
const JOINED_BEFORE = /\S*[\p{L}\p{N}][.@_+/'-]$/u;
const JOINED_AFTER = /^[.@_+/'-][\p{L}\p{N}]\S*/u;
const HAS_JOINT = /\S[.@_-]\S/;

interface Occurrence {
  before: string;
  after: string;
  joinedBefore?: string;
  joinedAfter?: string;
}

function occurrencesOf(words: string, text: string): Occurrence[] {
  const [wanted, whole] = [fold(words), fold(text)];
  const found: Occurrence[] = [];
  for (let from = 0, at = indexOfWords(whole, wanted); at >= 0; at = indexOfWords(whole.slice(from), wanted)) {
    const before = whole.slice(0, from + at);
    from += at + wanted.length;
    const after = whole.slice(from);
    const digitsBefore = /^\d/.test(wanted) ? /\S*\d[,:]$/.exec(before) : null;
    const digitsAfter = /\d$/.test(wanted) ? /^[,:]\d\S*/.exec(after) : null;
    found.push({
      before,
      after,
      joinedBefore: (JOINED_BEFORE.exec(before) ?? digitsBefore)?.[0],
      joinedAfter: (JOINED_AFTER.exec(after) ?? digitsAfter)?.[0],
    });
  }
  return found;
}

/** Whether `text` has `words` with nothing joined to them: "$10.50" lacks "$10", and "mary.ann@x.test" "ann@x.test". */
export function hasWholeWords(text: string, words: string): boolean {
  return occurrencesOf(words, text).some(({ joinedBefore, joinedAfter }) => !joinedBefore && !joinedAfter);
}

/** Whether `words` are all of `text`. Punctuation may differ, except inside a word: "a.b@x.test" is not "a-b@x.test". */
export function isWholeText(text: string, words: string): boolean {
  if (fold(text) === fold(words)) return true;
  return bare(text) !== '' && bare(text) === bare(words) && !(HAS_JOINT.test(text) && HAS_JOINT.test(words));
}

/** A part of a cell as it stands on the page. Words that are joined to it can never be left to `ANY_WORDS`. */
export interface SeenPart extends CellPart {
  isJoined: boolean;
}

/** Each place where `words` stand in `cell`. */
export function partsOf(words: string, cell: string): SeenPart[] {
  const stable = (phrase: string = ''): string | undefined => (isOnlyAmounts(phrase) ? undefined : phrase.trim());
  return occurrencesOf(words, cell).map(({ before, after, joinedBefore, joinedAfter }) => {
    const earlier = before.split(PHRASE_END);
    const [rest = '', ...later] = after.split(PHRASE_END);
    const caption = /\S+:(?= ?$)/.exec(before)?.[0];
    return {
      phrase: earlier.slice(0, -1).filter((phrase) => stable(phrase)).length || undefined,
      before: joinedBefore ?? caption ?? stable(earlier.at(-1)),
      after: joinedAfter ?? stable(rest),
      separator: later.some((phrase) => stable(phrase)) ? after[rest.length] : undefined,
      isJoined: Boolean(joinedBefore ?? joinedAfter),
    };
  });
}

function fitsSide(saved: string = '', actual: string = ''): boolean {
  if (saved === ANY_WORDS) return true;
  if (saved.startsWith(`${ANY_WORDS} `)) return ` ${actual}`.endsWith(fold(saved).replace(ANY_WORDS, ''));
  if (saved.endsWith(` ${ANY_WORDS}`)) return `${actual} `.startsWith(fold(saved).slice(0, -1));
  return fold(saved) === actual;
}

/** Whether `words` stand in `cell` as they stood in the cell that `saved` was learned from. */
export function isSamePart(saved: CellPart, words: string, cell: string): boolean {
  const isOpen = saved.before === ANY_WORDS || saved.after === ANY_WORDS;
  const hasCaption = saved.before !== undefined && saved.before !== ANY_WORDS && /\p{L}/u.test(saved.before);
  return partsOf(words, cell).some(
    ({ phrase = 0, before, after, separator, isJoined }) =>
      fitsSide(saved.before, before) &&
      fitsSide(saved.after, after) &&
      !(isOpen && isJoined) &&
      // In "ed@x.test invited by ann@x.test", the row is that of the first address.
      !(saved.before?.startsWith(ANY_WORDS) && words.includes('@') && before?.includes('@')) &&
      (hasCaption || phrase === (saved.phrase ?? 0)) &&
      (separator === undefined || separator === saved.separator || saved.after !== undefined),
  );
}
