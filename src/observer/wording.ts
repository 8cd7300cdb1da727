// Normalises text and finds words in it, so that labels compare as a reader would compare them.
import { oneLine } from '../core/text.js';

const PLAIN_ASCII = /^[!-~]+(?: [!-~]+)*$/;
/** Scripts that put no spaces between words, so that a word may start anywhere. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}ー]/u;
const WORD_CHARACTER = /[\p{L}\p{N}\p{M}]/u;

/** The text without differences of case, spacing, width or typographic quotes and dashes. */
export function fold(text: string): string {
  if (PLAIN_ASCII.test(text)) return text.toLowerCase();
  return oneLine(text.normalize('NFKC'))
    .toLowerCase()
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑–—−]/g, '-')
    .replace(/i\u0307/g, 'i')
    .replace(/ς/g, 'σ')
    .replace(/ß/g, 'ss');
}

/**
 * Folded, and without what decorates a label: accents on Latin letters, required marks, sentence punctuation,
 * arrows and icons. Signs that carry meaning stay, so "C++" is not "C" and "-5" is not "5".
 */
export function bare(text: string): string {
  const folded = fold(text);
  if (/^[a-z0-9 ]*$/.test(folded)) return folded;
  return folded
    .normalize('NFD')
    .replace(/(?<=[a-z])\p{M}+/gu, '')
    .normalize('NFC')
    .replace(/\((?:required|optional)\)|^\+ (?=\p{L})/gu, ' ')
    .replace(/(?<=\p{L})[-_](?=\p{L})|[.,:](?!\d)|[*?!"¿¡。、«»‹›]|[\p{So}\p{Co}←-⇿]|\ufe0f|^[<>] | [<>]$/gu, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}

function joinsWord(outer: string | undefined, inner: string | undefined): boolean {
  if (!outer || !inner) return false;
  return [outer, inner].every((character) => WORD_CHARACTER.test(character) && !UNSPACED.test(character));
}

/** Where `words` stand in `text` as whole words, or -1. Both are already folded. */
export function indexOfWords(text: string, words: string): number {
  if (!words) return -1;
  for (let at = text.indexOf(words); at >= 0; at = text.indexOf(words, at + 1)) {
    if (!joinsWord(text[at - 1], words[0]) && !joinsWord(text[at + words.length], words.at(-1))) return at;
  }
  return -1;
}

/** Whether `text` has `words` as whole words in a row, in any script. */
export function hasWords(text: string, words: string): boolean {
  return indexOfWords(fold(text), fold(words)) >= 0 || indexOfWords(bare(text), bare(words)) >= 0;
}

export function wordsOf(text: string): string[] {
  return bare(text).match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

/** The first place where `text` has `needle`, ignoring case and spacing, with the words around it. */
export function excerpt(text: string, needle: string, margin: number = 40): string | undefined {
  const folded = fold(text);
  const wanted = fold(needle);
  let at = folded.indexOf(wanted);
  let length = wanted.length;
  if (at < 0) {
    // Markup splits and joins words in ways that a reader does not see, such as "Total:" and "5" in two cells.
    const found = looseSpacing(wanted).exec(folded);
    if (!found) return undefined;
    [at, length] = [found.index, found[0].length];
  }
  const original = oneLine(text);
  return around(original.length === folded.length ? original : folded, at, length, margin);
}

/** As `excerpt`, but a number at either end has to be whole: "0 items" is not shown by "10 items". */
export function wholeExcerpt(text: string, needle: string): string | undefined {
  const wanted = fold(needle);
  if (!/^\d|\d$/.test(wanted) || wanted.length > 2000) return excerpt(text, needle);
  const [before, after] = [/^\d/.test(wanted) ? '(?<!\\d)' : '', /\d$/.test(wanted) ? '(?!\\d)' : ''];
  const [folded, original] = [fold(text), oneLine(text)];
  const found = new RegExp(before + looseSpacing(wanted).source + after).exec(folded);
  return found
    ? around(original.length === folded.length ? original : folded, found.index, found[0].length)
    : undefined;
}

let lastPattern: { words: string; pattern: RegExp } | undefined;

/** Spaces are optional beside punctuation and between unspaced letters, but never split or join words or numbers. */
export function looseSpacing(words: string): RegExp {
  if (lastPattern?.words === words) return lastPattern.pattern;
  const characters = [...words.slice(0, 2000)];
  const source = characters.map((character, index) => {
    const next = characters[index + 1];
    if (character === ' ') return joinsWord(characters[index - 1], next) ? ' ' : ' ?';
    const gap = next && next !== ' ' && !joinsWord(character, next) ? ' ?' : '';
    return character.replace(/[.*+?^${}()|[\]\\]/, '\\$&') + gap;
  });
  lastPattern = { words, pattern: words.length > 2000 ? /(?!)/ : new RegExp(source.join('')) };
  return lastPattern.pattern;
}

const LOADING_TEXT =
  /^\[?(?:loading|please wait|searching|saving|processing|running|connecting|one moment)\b[^.!?]{0,30}(?:\.{3}|…)\]?$|^(?:loading|please wait)$/i;

/** Whether a block of text is such as "Loading…". */
export function saysLoading(text: string): boolean {
  return LOADING_TEXT.test(text);
}

export function around(text: string, at: number, length: number, margin: number = 40): string {
  const start = Math.max(0, at - margin);
  const end = Math.min(text.length, at + Math.min(length, 200) + margin);
  return `${start ? '…' : ''}${text.slice(start, end)}${end < text.length ? '…' : ''}`.toWellFormed();
}
