// Differences that `bare` drops, and that can still make two names two things.
import { fold } from './wording.js';

const ASCII = /^[ -~]*$/;
const ADDRESS = /^\S+@\S+$|^\S*\w\.\w\S*$/;

function lettersOf(text: string): string {
  return fold(text).replace(/[^\p{L}\p{M}]|\ufe0f/gu, '');
}

function hasAccent(text: string): boolean {
  return !ASCII.test(text) && /[a-z]\p{M}/u.test(lettersOf(text).normalize('NFD'));
}

/** Whether `name` has the letters of `words` with the same accents. */
export function hasSameAccents(words: string, name: string): boolean {
  return (ASCII.test(words) && ASCII.test(name)) || lettersOf(name).includes(lettersOf(words));
}

/**
 * Whether two names that are equal once bare are still different. "Pate" may stand for "Pâté", but "Pâte" may not, and
 * ann.lee@x.test is not ann_lee@x.test.
 */
export function isSpelledOtherwise(words: string, name: string): boolean {
  if (hasAccent(words) && hasAccent(name) && !hasSameAccents(words, name)) return true;
  const address = fold(words).replace(/^\W+|\W+$/g, '');
  return ADDRESS.test(address) && !/\s/.test(name.trim()) && !fold(name).includes(address);
}
