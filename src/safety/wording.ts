// How the consent rules compare words: whatever their case, width and accents, and only whole.
import { oneLine } from '../core/text.js';

/** The letters of scripts that put spaces between words. In the others, a word may start anywhere. */
const LETTER = '[a-zà-öø-ɏͰ-ԯא-תؠ-ٟऀ-ॣ]';
const WORD_EDGE = `(?:(?<!${LETTER})|(?!${LETTER}))`;

const CURRENCY =
  '(?:\\p{Sc}|(?<![a-z])(?:usd|btc|eth|eur|gbp|chf|[ca][au]d|jpy|cny|inr|brl|pln|[sdn][eko]k|kr|zł|tl|руб|dollars?|euros?|pounds?)(?![a-z])|[元円원])';
const AMOUNT = new RegExp(`${CURRENCY} ?(\\d[\\d.,]*)|(\\d[\\d.,]*) ?${CURRENCY}`, 'giu');

/** Takes away what could disguise a word: width, accents and invisible characters. */
export function fold(text: string): string {
  return oneLine(text)
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\p{Default_Ignorable_Code_Point}]/gu, '')
    .normalize('NFC')
    .replaceAll('ı', 'i')
    .replaceAll('ß', 'ss');
}

/** The folded text in lower case, without the icons and punctuation at its ends. */
export function foldBare(text: string): string {
  return fold(text)
    .toLowerCase()
    .replace(/^[^\p{L}\p{N}\p{Sc}]+|(?<![^\p{L}\p{N}\p{M}\p{Sc}])[^\p{L}\p{N}\p{M}\p{Sc}]+$/gu, '');
}

/** Matches any of the expressions in a folded text. With none, it matches nothing. */
export function wholeWords(sources: readonly string[], flags: string = ''): RegExp {
  return new RegExp(`${WORD_EDGE}(?:${sources.map(fold).join('|') || '(?!)'})${WORD_EDGE}`, flags);
}

/**
 * `wholeWords` for text in lower case, built at its first use. Ignoring case in so many scripts would take longer to
 * compile than a click takes.
 */
export function lazyWords(sources: readonly string[], flags?: string): () => RegExp {
  let pattern: RegExp | undefined;
  return () => {
    pattern ??= wholeWords(sources, flags);
    return pattern;
  };
}

/** The amounts of money in a text. "$1,200.00" and "1.200 €" both give "1200". */
export function amountsIn(text: string): string[] {
  return [...fold(text).matchAll(AMOUNT)].map(([, after, before]) =>
    (after ?? before ?? '')
      .replace(/[.,]$/, '')
      .replace(/[.,]00$/, '')
      .replace(/[.,](?=\d{3})/g, '')
      .replace(',', '.'),
  );
}

export function withoutAmounts(text: string): string {
  return fold(text).replace(AMOUNT, ' ');
}
