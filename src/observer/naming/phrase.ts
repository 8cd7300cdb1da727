const CLOSERS: Record<string, string> = {
  '"': '"”',
  '“': '”"',
  '”': '”',
  '„': '“”"',
  "'": "'’",
  '‘': "’'",
  '`': '`',
  '«': '»',
  '「': '」',
  '『': '』',
};
const OPENER = /(?<![^\s(:=,;])["“”„'‘`«「『]|\{\{[^{}]*\}\}/g;
const MAY_FOLLOW_QUOTE = /[\s.,;:!?)。]/;
/** In an outline, these replace each character of a quotation and of a `{{name}}`, so that positions stay the same. */
const QUOTED = '\ue000';
const NAMED = '\ue001';
const MOST_SPLITS = 6;

/**
 * A piece of a step's wording. Patterns are tested on `outline`, in which quotations are blanked out, so that `type
 * "log in" into Search` is never cut at the quoted "in".
 */
export class Phrase {
  private constructor(
    readonly raw: string,
    readonly outline: string,
  ) {}

  static of(text: string): Phrase {
    return new Phrase(text, outlineOf(text)).slice(0);
  }

  /** The part between two positions, without space around it. */
  slice(start: number, end: number = this.raw.length): Phrase {
    const part = this.outline.slice(start, end);
    const from = start + part.length - part.trimStart().length;
    const to = from + part.trim().length;
    return new Phrase(this.raw.slice(from, to), this.outline.slice(from, to));
  }

  /** Whether the whole phrase is one quotation, perhaps with other quotations nested in it. */
  get isQuoted(): boolean {
    const { raw, outline } = this;
    const isEnclosed = raw.length > 1 && (CLOSERS[raw[0] ?? '']?.includes(raw.at(-1) ?? '') ?? false);
    const isTwoQuotations = outline.startsWith(QUOTED) && outline.endsWith(QUOTED) && /[^\ue000]/.test(outline);
    return isEnclosed && !isTwoQuotations;
  }

  /** A quotation's exact contents, or else the words as typed. */
  get text(): string {
    return this.isQuoted ? this.raw.slice(1, -1) : this.raw;
  }

  has(pattern: RegExp): boolean {
    return pattern.test(this.outline);
  }

  /**
   * The phrase without a match of `pattern`, which is anchored at one end. Undefined if nothing matches or nothing is
   * left.
   */
  without(pattern: RegExp): Phrase | undefined {
    const match = pattern.exec(this.outline);
    if (!match) return undefined;
    const rest = match.index === 0 ? this.slice(match[0].length) : this.slice(0, match.index);
    return rest.raw ? rest : undefined;
  }

  /** Like `without`, but returns the phrase unchanged where `without` returns undefined. */
  trim(pattern: RegExp): Phrase {
    return this.without(pattern) ?? this;
  }

  /** The parts between the matches of `joint`, which must have the `g` flag. */
  pieces(joint: RegExp): Phrase[] {
    const cuts = [...this.outline.matchAll(joint)];
    const starts = [0, ...cuts.map(({ index, 0: match }) => index + match.length)];
    return starts.map((start, place) => this.slice(start, cuts[place]?.index));
  }

  /** The ways to cut the phrase in two at one of `words`, such as `'in|from'`, with the leftmost cut first. */
  splits(words: string): [Phrase, Phrase][] {
    const cuts = [...this.outline.matchAll(new RegExp(`(?<=\\s)(?:${words})(?=\\s)`, 'gi'))];
    const kept =
      cuts.length > MOST_SPLITS ? [...cuts.slice(0, MOST_SPLITS / 2), ...cuts.slice(-MOST_SPLITS / 2)] : cuts;
    return kept.map(({ index, 0: word }) => [this.slice(0, index), this.slice(index + word.length)]);
  }
}

function outlineOf(text: string): string {
  const unclosed = new Set<string>();
  let outline = '';
  for (const { 0: opener, index } of text.matchAll(OPENER)) {
    if (index < outline.length || unclosed.has(opener)) continue;
    const isName = opener.length > 1;
    const end = isName ? index + opener.length : quotationEnd(text, index);
    if (end === undefined) unclosed.add(opener);
    else outline += text.slice(outline.length, index) + (isName ? NAMED : QUOTED).repeat(end - index);
  }
  return outline + text.slice(outline.length);
}

/**
 * The position just after the quotation that opens at `start`. An apostrophe inside a word closes nothing. A mark after
 * a space opens an inner quotation, whose closing mark ends the outer quotation only if no later mark does.
 */
function quotationEnd(text: string, start: number): number | undefined {
  const closers = CLOSERS[text[start] ?? ''] ?? '';
  let depth = 0;
  let innerEnd: number | undefined;
  for (let at = start + 1; at < text.length; at++) {
    if (!closers.includes(text[at] ?? '')) continue;
    if (!MAY_FOLLOW_QUOTE.test(text[at + 1] ?? ' ')) {
      if (text[at - 1] === ' ') depth++;
    } else if (depth-- === 0) return at + 1;
    else innerEnd ??= at + 1;
  }
  return innerEnd;
}
