import { escapeRegExp, oneLine } from '../../core/text.js';

/** From `start` up to, not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

/** A shorter value turns up inside other words by chance, so it counts only where it stands alone. */
const SHORT = 8;
/** Any run of this many letters from a value counts as that value, because pages wrap, split and shorten values. */
const PIECE = 16;
/** Before an ellipsis, this many letters from the start of a value count as that value, as in "Mar…" for "Margaret". */
const STUB = 3;
const LITERAL_CHARACTERS = 200;
const SPACED = /[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}]/u;

/** A text's letters and digits, without case or accents, each with the place that it came from. */
export class Letters {
  readonly letters: string;
  readonly #places: Range[] = [];

  constructor(readonly text: string) {
    let letters = '';
    for (const { 0: character, index } of text.matchAll(/[\p{L}\p{N}]/gu)) {
      // Upper case has one spelling for ß and for both sigmas.
      const plain = (character < '\x80' ? character : character.normalize('NFKD').replace(/\p{M}/gu, '')).toUpperCase();
      letters += plain;
      const place = { start: index, end: index + character.length };
      while (this.#places.length < letters.length) this.#places.push(place);
    }
    this.letters = letters;
  }

  rangeOf(at: number, length: number): Range {
    return { start: this.#places[at]?.start ?? 0, end: this.#places[at + length - 1]?.end ?? 0 };
  }

  /** How many letters come before this place in the text. */
  countBefore(place: number): number {
    return this.#places.findLastIndex(({ end }) => end <= place) + 1;
  }
}

function joins(outer: string = '', inner: string = ''): boolean {
  return [/\d/, SPACED].some((kind) => kind.test(outer) && kind.test(inner));
}

/** Finds one of the caller's values in a text, in any case, spacing or punctuation, whole or cut short. */
export class ValueEchoFinder {
  readonly letters: string;
  /** Matches the value as typed and as URL-encoded. Unlike `letters`, this covers punctuation and symbols too. */
  readonly #literal: RegExp | undefined;
  readonly #pieces = new Set<string>();
  readonly #lines: string[];

  constructor(value: string) {
    this.letters = new Letters(value).letters;
    const line = oneLine(value).toWellFormed();
    const spellings = [line, encodeURIComponent(line), encodeURIComponent(line).replaceAll('%20', '+')];
    const isLiteral = line && line.length <= LITERAL_CHARACTERS;
    this.#literal = isLiteral ? new RegExp(spellings.map(escapeRegExp).join('|'), 'gi') : undefined;
    for (let at = 0; at + PIECE <= this.letters.length; at++) this.#pieces.add(this.letters.slice(at, at + PIECE));
    // A page shows each line of a value as a separate block, and shows only the file name of a path.
    const fileName = /[\\/]([^\\/]+\.\w+)$/.exec(value.slice(-LITERAL_CHARACTERS))?.slice(1) ?? [];
    const lines = [...value.split('\n'), ...fileName].map((part) => new Letters(part).letters);
    this.#lines = [...new Set([this.letters, ...lines.filter(({ length }) => length > STUB)])].filter(
      ({ length }) => length > 0 && length < PIECE,
    );
  }

  find(source: Letters): Range[] {
    const { text, letters } = source;
    const found: Range[] = [];
    const add = (range: Range, length: number): void => {
      const { start, end } = range;
      if (length >= SHORT || !(joins(text[start - 1], text[start]) || joins(text[end], text[end - 1])))
        found.push(range);
    };
    for (const { 0: match, index } of this.#literal ? text.matchAll(this.#literal) : []) {
      add({ start: index, end: index + match.length }, match.length);
    }
    for (const line of this.#lines) {
      for (let at = letters.indexOf(line); at >= 0; at = letters.indexOf(line, at + 1)) {
        add(source.rangeOf(at, line.length), line.length);
      }
    }
    for (let at = 0; this.#pieces.size && at + PIECE <= letters.length; at++) {
      if (this.#pieces.has(letters.slice(at, at + PIECE))) found.push(source.rangeOf(at, PIECE));
    }
    for (const { index } of text.matchAll(/…|\.\.\./g)) {
      const end = source.countBefore(index);
      for (let length = Math.min(PIECE, end); length >= STUB; length--) {
        if (this.letters.startsWith(letters.slice(end - length, end)))
          add(source.rangeOf(end - length, length), length);
      }
    }
    return found;
  }
}
