import { escapeRegExp, oneLine } from '../core/text.js';
import { DEFAULT_CONFIRM_PATTERNS } from './consent-patterns.js';

/** The letters of scripts that put spaces between words. In the others, a word may start anywhere. */
const LETTER = '[a-zà-öø-ɏͰ-ԯא-תؠ-ٟऀ-ॣ]';
const WORD_EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;

/** Takes away what could disguise a word: width, accents and invisible characters. */
function fold(text: string): string {
  return oneLine(text)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\p{Default_Ignorable_Code_Point}]/gu, '')
    .normalize('NFC')
    .replaceAll('ı', 'i')
    .replaceAll('ß', 'ss');
}

function wholeWords(sources: readonly string[]): RegExp {
  return new RegExp(`${WORD_EDGE}(?:${sources.map(fold).join('|')})${WORD_EDGE}`, 'iu');
}

/** A user's pattern counts as a regular expression and as plain words. Throws if it is malformed. */
export function compileConfirmPattern(pattern: string): RegExp {
  return wholeWords([new RegExp(fold(pattern), 'u').source, escapeRegExp(fold(pattern))]);
}

/** Tells from a control's label whether using it needs consent. Case is ignored, and only whole words count. */
export class ConsentRules {
  readonly #patterns: readonly string[] | undefined;
  #compiled: RegExp[] | undefined;

  /** `patterns` replace the default list. */
  constructor(patterns?: readonly string[]) {
    this.#patterns = patterns;
  }

  isConsequential(label: string): boolean {
    this.#compiled ??= this.#patterns?.map(compileConfirmPattern) ?? [wholeWords(DEFAULT_CONFIRM_PATTERNS)];
    const text = fold(label);
    return this.#compiled.some((pattern) => pattern.test(text));
  }
}
