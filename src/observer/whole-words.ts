// Finds words and amounts that stand whole in a page's text, as a proof needs them: "Paid" is not shown by "Unpaid".
import { oneLine, quote } from '../core/text.js';
import { isNegated } from './negation.js';
import { around, fold, looseSpacing, UNSPACED } from './wording.js';

/** A letter or digit of a script that puts spaces between its words. */
const WORD = `(?:(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}])`;
const LETTER = `(?:(?!${UNSPACED.source})[\\p{L}\\p{M}])`;
/** How many characters on each side of a match are looked at. */
const REACH = 16;

/** Rules are tested on the text around an edge of the match, with this mark at the edge. */
const EDGE = '\0';

function anyOf(rules: string[]): RegExp {
  return new RegExp(rules.join('|').replaceAll('¦', '\\0'), 'u');
}

/** Where a match cannot start. `¦` is its edge. */
const BAD_START = anyOf([
  `${WORD}¦${WORD}`, // un¦paid
  `${WORD}[-._@+]¦${LETTER}`, // non-¦refundable, mary.¦ann@mail.test
  "\\d[-.,:/']¦\\d", // 2.¦5 kg, 10:¦30
  '(?<![\\p{L}.])\\.¦\\d', // .¦5 kg
  '(?<![\\p{L}\\p{N}-])-(?:\\p{Sc}¦|¦\\p{Sc}?)\\d', // -¦250, -¦$10
  '(?<![\\d.,:/-])\\d{1,3} ¦\\d{3}(?!\\d)', // 1 ¦250
]);

/** Where a match cannot end. */
const BAD_END = anyOf([
  // Korean writes its particles and verb endings as part of the word.
  `${WORD}¦(?!\\p{sc=Hangul})${WORD}`, // ann¦a
  `${WORD}¦[-._@+]${WORD}`, // Ann¦-Marie, 10¦.50, ann¦@mail.test
  "\\d¦(?:[,:']|\\n[.,])\\d", // 10¦,000, and cents that are set in a box of their own
  '\\d/\\d+¦/\\d', // 3/1¦/2027, while "Page 3" holds on "Page 3/10"
  '(?<![\\d.,:/-])\\d{1,3}¦ \\d{3}(?!\\d)', // 10¦ 000
  '\\d¦[百千万萬億亿만억]', // 10¦万
  "n¦'t", // can¦'t
  '\\p{L}¦(?:\\+\\+|#(?!\\d))', // C¦++
]);

/** What may follow a match and leave it the same thing. */
const SAME_THING = anyOf([
  '(?<=(?<![\\d.,])\\d+(?:[.,]\\d{3})*¦)[.,]00?(?!\\d)', // $10¦.00
  '(?<=\\d:\\d\\d¦):\\d\\d', // 10:30¦:00
  '(?<=¦)\\.(?:csv|docx?|gif|html|ipynb|jpe?g|json|md|pdf|png|py|svg|txt|xlsx?|xml|zip)', // report¦.csv
]);

const PLAIN_ENDING = anyOf([
  '(?<=[a-z]{4}¦)(?:fully|ful|ly)',
  '(?<=([b-df-hj-np-tv-z])¦)\\1(?:ed|ing)', // submit¦ted
  '(?<=(?:[sxz]|[cs]h)¦)es',
  '(?<=e¦)d',
  '(?<=¦)(?:ed|ing|s)',
]);

/** Whether the last word is an ordinary one. An address takes no ending, nor does the name in "Assigned to William". */
function takesEnding(words: string): boolean {
  return /(?:^|[\s("'])[a-z]{3,}$/i.test(words) && !/(?:^|\s)[a-z]+ [A-Z][a-z]+$/.test(words);
}

/** Sets apart what only looks joined: "Saved—thank you", and two sentences with no space between them. */
function spaced(text: string): string {
  return text.replace(/—|(?<=\p{L})–(?=\p{L})/gu, ' $& ').replace(/(?<=\p{Ll}{2}\.)(?=\p{Lu}\p{Ll}+(?:\s|$))/gu, ' ');
}

function edgeAt(text: string, at: number): string {
  return `${text.slice(Math.max(0, at - REACH), at)}${EDGE}${text.slice(at, at + REACH)}`;
}

function endsWhole(text: string, end: number, mayHaveEnding: boolean): boolean {
  const edge = edgeAt(text, end);
  if (!BAD_END.test(edge)) return true;
  const [rest] = SAME_THING.exec(edge) ?? (mayHaveEnding ? PLAIN_ENDING.exec(edge) : null) ?? [];
  return rest !== undefined && !BAD_END.test(edgeAt(text, end + rest.length));
}

interface Occurrence {
  /** The words, with those around them. */
  excerpt: string;
  isNegated: boolean;
}

/**
 * Each place where the blocks of text have `words` whole, with the words around it. A plain English ending may
 * follow: "success" holds on "successfully". The words may run across blocks, but no word or amount does.
 */
function* occurrences(blocks: readonly string[], words: string): Generator<Occurrence> {
  const wanted = fold(spaced(words));
  if (!wanted) return;
  const shown = blocks.map((block) => oneLine(spaced(block)));
  const text = shown.map(fold).join('\n');
  const flat = text.replaceAll('\n', ' ');
  const pattern = new RegExp(looseSpacing(wanted).source, 'g');
  const next = (from: number): [at: number, length: number] => {
    // The pattern is for short words only. A long passage has to stand as it is.
    if (wanted.length > 2000) return [flat.indexOf(wanted, from), wanted.length];
    pattern.lastIndex = from;
    const found = pattern.exec(flat);
    return [found?.index ?? -1, found?.[0].length ?? 0];
  };
  const original = shown.join(' ');
  const cased = original.length === flat.length ? original : flat;
  const mayHaveEnding = takesEnding(oneLine(words));
  for (let [at, length] = next(0); at >= 0; [at, length] = next(at + 1)) {
    if (BAD_START.test(edgeAt(text, at)) || !endsWhole(text, at + length, mayHaveEnding)) continue;
    yield { excerpt: around(cased, at, length), isNegated: isNegated(text, at, /\p{Lu}/u.test(cased.charAt(at))) };
  }
}

/** The first place where the blocks have `words` whole and not negated, with the words around it. */
export function findWholeWords(blocks: readonly string[], words: string): string | undefined {
  for (const each of occurrences(blocks, words)) if (!each.isNegated) return each.excerpt;
  return undefined;
}

/** Why the first place that has `words` whole does not count, if it is negated. */
export function describeNegation(blocks: readonly string[], words: string): string | undefined {
  const [first] = occurrences(blocks, words);
  return first?.isNegated ? `found only after a negation: ${quote(first.excerpt, 300)}` : undefined;
}

/** As `findWholeWords`, but accents and sentence punctuation may differ, as they do in a loop's own wording. */
export function showsWords(blocks: readonly string[], words: string): boolean {
  const plain = (text: string): string =>
    text
      .normalize('NFD')
      .replace(/(?<=[a-z])\p{M}+/giu, '')
      .normalize('NFC')
      .replace(/[.,:!?*]+(?=\s|$)|["“”«»¿¡。、\p{So}]|\ufe0f/gu, ' ');
  return (findWholeWords(blocks, words) ?? findWholeWords(blocks.map(plain), plain(words))) !== undefined;
}
