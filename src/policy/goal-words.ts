// Cuts a goal into words, and tells the dot of "St. Gallen" from the one that ends a sentence.

import { UNSPACED } from '../observer/wording.js';
import { FILLER_WORDS } from './relevance.js';

export interface GoalWord {
  /** Without the marks around it, but with the dot of an abbreviation. */
  text: string;
  start: number;
  end: number;
  /** The marks and line breaks between it and the next word. */
  after: string;
  endsSentence: boolean;
  /** Its dot may instead end the sentence, as in "Call it Plan B." */
  mayLackDot: boolean;
}

/** An initial, letters with dots between them, or a usual short form. */
const ABBREVIATION =
  /^(?:\p{Lu}|(?:\p{L}{1,2}\.)+\p{L}|Mrs?|Ms|Mme|Dr|Prof|Sr|Sra|Jr|St|Ste|Mt|Ft|Inc|Ltd|Co|Corp|Bros|Ave|Rd|Blvd|Str|Apt|Dept|No|Nr|Vol|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|etc|vs|ca)$/u;
const OPENS_SENTENCE = /^(?:after|also|click|finally|next|now|press|save|send|submit)$/;
const PIECE = /[^\s\0、。，；：！？]+/g;

/** Where each word starts and ends, without the brackets and punctuation around it. */
function rangesOf(goal: string): [number, number][] {
  return [...goal.matchAll(PIECE)].flatMap(({ 0: piece, index }): [number, number][] => {
    if (UNSPACED.test(piece)) {
      const segments = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(piece)];
      return segments
        .filter(({ isWordLike }) => isWordLike)
        .map(({ segment, index: at }) => [index + at, index + at + segment.length]);
    }
    const start = /^[([¿¡]*/.exec(piece)?.[0].length ?? 0;
    let end = piece.length;
    // A bracket that opens inside the word also closes in it, as in "sum(x)".
    const marks = /.[([]/.test(piece.slice(start)) ? ',;:.!?' : ',;:.!?)]';
    while (end > start && marks.includes(piece.charAt(end - 1))) end--;
    return end > start ? [[index + start, index + end]] : [];
  });
}

/** `\0` stands for a part of the goal that no word may run into, such as a quotation. */
export function wordsOfGoal(goal: string): GoalWord[] {
  const ranges = rangesOf(goal);
  return ranges.map(([start, bareEnd], at) => {
    const bare = goal.slice(start, bareEnd);
    const [nextStart = goal.length, nextEnd = goal.length] = ranges[at + 1] ?? [];
    const next = goal.slice(nextStart, nextEnd);
    const isLast = !next || (/^\p{Lu}/u.test(next) && next.length > 1 && opensSentence(next.toLowerCase()));
    // A day is written "3." in many languages, and no sentence starts with a small letter.
    const goesOn = (/^\d\d?$/.test(bare) && !isLast) || /^\p{Ll}/u.test(next);
    const isShort = ABBREVIATION.test(bare);
    const hasDot = /^\.(?!\.)/.test(goal.slice(bareEnd, bareEnd + 2)) && (isShort || goesOn);
    const end = bareEnd + Number(hasDot);
    const after = goal.slice(end, nextStart).replace(/[^\S\n]/g, '');
    const mayLackDot = hasDot && (!isShort || (isLast && !after));
    return { text: goal.slice(start, end), start, end, after, endsSentence: /[.!?。！？\n]/.test(after), mayLackDot };
  });
}

function opensSentence(word: string): boolean {
  return FILLER_WORDS.has(word) || OPENS_SENTENCE.test(word);
}
