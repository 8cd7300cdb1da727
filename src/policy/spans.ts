// Finds the spans of a goal: runs of its exact words that could be typed, such as "red shoes" in "search for red
// shoes".

import { UNSPACED } from '../observer/wording.js';
import { FILLER_WORDS } from './relevance.js';

const LONGEST_PHRASE = 8;
const LATEST_START = 16;
const MOST_SPANS = 200;
const QUOTED =
  /"([^"]+)"|“([^”]+)”|„([^“”]+)[“”]|«\s*([^»]+?)\s*»|「([^」]+)」|`([^`]+)`|(?<![\p{L}\p{N}])['‘](.+?)['’](?![\p{L}\p{N}])/gsu;
const PLACEHOLDER = /\{\{[^{}]+\}\}/g;
/** Punctuation that ends a clause. The dot in "example.com" and the comma in "1,000" do not match. */
const CLAUSE_END = /[,;:.!?]+(?:\s+|$)|[、。，；：！？\n()]|\0/;
/** Verbs with which a goal says what to do. A text to be typed seldom starts with such a verb. */
const COMMANDS =
  /^(add|book|choose|click|create|enter|fill|find|go|log|open|press|search|select|set|sign|type|write)$/i;

/** Where each word of a clause starts and ends. */
function wordRanges(clause: string): [number, number][] {
  if (!UNSPACED.test(clause))
    return [...clause.matchAll(/\S+/g)].map(({ 0: word, index }) => [index, index + word.length]);
  const segments = [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(clause)];
  return segments.filter(({ isWordLike }) => isWordLike).map(({ segment, index }) => [index, index + segment.length]);
}

/** The runs of words in a clause, each with how unlikely it is to be a field's text. */
function phrasesOf(clause: string): { text: string; doubt: number }[] {
  const ranges = wordRanges(clause);
  const words = ranges.map((range) => clause.slice(...range));
  const lastsFrom = (first: number): number[] => {
    const near = ranges.slice(first, first + LONGEST_PHRASE).map((_, extra) => first + extra);
    // A long text, such as a message, starts early in its clause and runs to the end.
    return first < LATEST_START && first + LONGEST_PHRASE < ranges.length ? [...near, ranges.length - 1] : near;
  };
  return ranges.flatMap(([start], first) =>
    lastsFrom(first).flatMap((last) => {
      const extra = last - first;
      const [opening = '', closing = ''] = [words[first], words[last]];
      const isDangling = FILLER_WORDS.has(closing) || (FILLER_WORDS.has(opening) && !/^(the|an?|my)$/.test(opening));
      if (isDangling) return [];
      const follows = first === 0 || FILLER_WORDS.has(words[first - 1] ?? '') || COMMANDS.test(words[first - 1] ?? '');
      const precedes = last === ranges.length - 1 || FILLER_WORDS.has(words[last + 1] ?? '');
      const inner = words.slice(first, last + 1).filter((word) => FILLER_WORDS.has(word)).length;
      const doubt = extra / 2 + inner + (follows ? 0 : 1) + (precedes ? 0 : 1) + (COMMANDS.test(opening) ? 3 : 0);
      return [{ text: clause.slice(start, ranges[last]?.[1]), doubt }];
    }),
  );
}

/** The exact parts of a goal that could be a field's text, likeliest first. Quoted text is kept whole. */
export function spansOf(goal: string): string[] {
  const quotations = [...goal.matchAll(QUOTED)].map((match) => match.slice(1).find(Boolean) ?? '');
  const unquoted = goal.replace(QUOTED, '\0');
  const placeholders = unquoted.match(PLACEHOLDER) ?? [];
  const afterColon = /:\s+([^\0]+)$/.exec(unquoted)?.slice(1) ?? [];
  const plain = unquoted.replace(PLACEHOLDER, '\0');
  const clauses = plain.split(CLAUSE_END);
  // Names and dates may hold a comma, as in "Portland, Oregon" and "March 3, 2027".
  const acrossCommas =
    plain.match(/(?:[\p{Lu}\d][^\s,\0]* )*[\p{Lu}\d][^\s,\0]*(?:,(?: [\p{Lu}\d][\p{L}\d-]*)+)+/gu) ?? [];
  const phrases = clauses.flatMap(phrasesOf).sort((a, b) => a.doubt - b.doubt);
  const spans = [...quotations, ...placeholders, ...afterColon, ...acrossCommas, ...phrases.map(({ text }) => text)];
  // The whole goal is never a span, because the model would type it.
  const whole = goal.trim().replace(/[.!。]$/, '');
  return [...new Set(spans)].filter((span) => span.trim() && span !== whole).slice(0, MOST_SPANS);
}
