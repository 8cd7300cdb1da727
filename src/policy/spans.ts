// Finds the spans of a goal: runs of its exact words that could be typed, such as "red shoes" in "search for red
// shoes".

import { type GoalWord, wordsOfGoal } from './goal-words.js';
import { withoutQueries } from './masking/mask.js';
import { FILLER_WORDS } from './relevance.js';

/** Any run of this many words is a span. A longer one has to end where a clause does. */
const LONGEST_PHRASE = 8;
const LONGEST_RUN = 60;
const MARKS_KEPT = 3;
const MOST_SPANS = 200;
const QUOTED =
  /"([^"]+)"|“([^”]+)”|„([^“”]+)[“”]|«\s*([^»]+?)\s*»|「([^」]+)」|`([^`]+)`|(?<![\p{L}\p{N}])['‘](.+?)['’](?![\p{L}\p{N}])/gsu;
const PLACEHOLDER = /\{\{[^{}]+\}\}/g;
/** Verbs with which a goal says what to do. A text to be typed seldom starts with such a verb. */
const COMMANDS =
  /^(add|book|change|choose|click|create|enter|fill|find|go|log|make|open|press|rename|search|select|set|sign|type|write)$/i;
/** Words after which a goal tends to give a text. */
const INTRODUCES = /^(called|comment|message|named|note|reading|reply|saying|says?|subject|text|title|titled)$/i;
const CONJUNCTIONS = /^(and|but|then|so)$/;
/** A number with a sign or a unit, which a field may want bare: "$12.99", "15%", "#4107", "20kg". */
const MARKED_NUMBER = /^(?:[A-Z]{0,3}\p{Sc}|[#№~])?(-?\d(?:[\d.,']*\d)?)(?:\p{Sc}|%|°?\p{L}{0,3})$/u;

interface Span {
  text: string;
  /** How unlikely it is to be a field's text. */
  doubt: number;
}

const isNameLike = (word: GoalWord | undefined): boolean => word !== undefined && /^[^\p{Ll}\p{Lo}]/u.test(word.text);
const isFiller = (word: GoalWord | undefined): boolean => word !== undefined && FILLER_WORDS.has(word.text);
const count = (text: string, marks: RegExp): number => text.match(marks)?.length ?? 0;
const isBalanced = (text: string): boolean => count(text, /[([]/g) === count(text, /[)\]]/g);

/** How unlikely a text is to start at the word `at`. Undefined if none does. */
function doubtOfStart(words: readonly GoalWord[], at: number): number | undefined {
  const [before, word] = [words[at - 1], words[at] as GoalWord];
  const isIntroduced = before !== undefined && (INTRODUCES.test(before.text) || before.after.includes(':'));
  if (isIntroduced) return isFiller(word) ? 0 : -1;
  if (isFiller(word) && !/^(the|an?|my)$/.test(word.text)) return undefined;
  if (COMMANDS.test(word.text) || (at === 0 && FILLER_WORDS.has(word.text.toLowerCase()))) return 3;
  if (!before || before.after || isFiller(before) || COMMANDS.test(before.text)) return isFiller(word) ? 1 : 0;
  return isNameLike(word) && (!isNameLike(before) || at === 1) ? 0 : 1;
}

/** How unlikely a text is to end with the word `at`. Undefined if none does. */
function doubtOfEnd(words: readonly GoalWord[], at: number): number | undefined {
  const [word, next] = [words[at] as GoalWord, words[at + 1]];
  if (!next || word.after) return isFiller(word) ? 2 : 0;
  if (isFiller(word)) return undefined;
  return isFiller(next) || (isNameLike(word) && !isNameLike(next)) ? 0 : 1;
}

/** A name or a date costs little for its length and its commas, so "Acme, Inc." stands beside "Acme". */
function doubtOfJoin(word: GoalWord, next: GoalWord): number {
  const isOneName = isNameLike(word) && isNameLike(next);
  if (word.endsSentence) return 2;
  if (isOneName) return word.after ? 0.1 : -0.05;
  return (word.after ? 2 : 0.5) + (CONJUNCTIONS.test(next.text) ? 1.5 : isFiller(next) ? 0.5 : 0);
}

/** The ways to write the run from `first` to `last`: bare, and with the marks that may belong to it. */
function spellingsOf(goal: string, first: GoalWord, last: GoalWord): Span[] {
  const bare = goal.slice(first.start, last.end);
  const opened = /[([]/.test(goal.charAt(first.start - 1)) ? goal.slice(first.start - 1, last.end) : bare;
  const following = goal.slice(last.end, last.end + MARKS_KEPT);
  const closing = /^[)\]]/.exec(following)?.[0] ?? '';
  const text = [bare, opened, bare + closing].find((each) => isBalanced(each) && !/^[^([]*[)\]]/.test(each));
  if (text === undefined) return [];
  // A full stop belongs to a text of several sentences, and the mark of a question or a shout may belong to any.
  const stop = /[.!?] /.test(text) && following.startsWith('.') ? '.' : '';
  const mark = /^(?:[!?]+|\.{3})/.exec(following)?.[0] ?? stop;
  return [
    { text, doubt: 0 },
    ...(mark ? [{ text: text + mark, doubt: 0.25 }] : []),
    ...(last.mayLackDot ? [{ text: text.slice(0, -1), doubt: 0.25 }] : []),
  ];
}

function runsFrom(goal: string, words: readonly GoalWord[], from: number): Span[] {
  const first = words[from] as GoalWord;
  const start = doubtOfStart(words, from);
  if (start === undefined) return [];
  const spans: Span[] = [];
  let inner = 0;
  for (let at = from; at < Math.min(words.length, from + LONGEST_RUN); at++) {
    const [word, next] = [words[at] as GoalWord, words[at + 1]];
    const end = doubtOfEnd(words, at);
    const endsClause = !next || word.after !== '' || CONJUNCTIONS.test(next.text);
    const isPhrase = at - from < LONGEST_PHRASE;
    if (end !== undefined && (isPhrase || endsClause || (start < 0 && isFiller(next)))) {
      // A message is as likely when it is long, once the goal has announced it.
      const length = endsClause ? Math.min(inner, start < 0 ? 2 : 4 + inner / 10) : inner;
      const doubt = start + end + length + (isNameLike(first) && from > 0 ? 0 : 0.5);
      spans.push(...spellingsOf(goal, first, word).map((span) => ({ ...span, doubt: span.doubt + doubt })));
    }
    if (!next || word.after.includes('\0')) break;
    inner += doubtOfJoin(word, next);
  }
  return spans;
}

/** What a field may want of one word: a number without its unit, a name without "@" or "'s", the ends of a range. */
function partsOf({ text }: GoalWord): Span[] {
  const bare = MARKED_NUMBER.exec(text)?.[1] ?? /^[@#](.+)|^(.+)['’]s$/u.exec(text)?.slice(1).find(Boolean);
  // The "=" of an address's query joins no two texts.
  if (withoutQueries(text) !== text && !bare) return [];
  const halves = /^([^=–→]+)[=–→]([^=–→]+)$|^(\d[\d:.]*)-(\d[\d:.]*)$/.exec(text)?.slice(1).filter(Boolean) ?? [];
  return [...(bare ? [{ text: bare, doubt: 0 }] : []), ...halves.map((half) => ({ text: half, doubt: 2 }))];
}

/** The exact parts of a goal that could be a field's text, likeliest first. Quoted text is kept whole. */
export function spansOf(goal: string): string[] {
  const quotations = [...goal.matchAll(QUOTED)].map((match) => match.slice(1).find(Boolean) ?? '');
  const unquoted = goal.replace(QUOTED, (quotation) => '\0'.repeat(quotation.length));
  const placeholders = unquoted.match(PLACEHOLDER) ?? [];
  const rest = /:\s+(?=[^\0]*[^\0\s.])/.exec(unquoted);
  const afterColon = rest ? [goal.slice(rest.index + rest[0].length).trimEnd()] : [];
  const words = wordsOfGoal(unquoted.replace(PLACEHOLDER, (placeholder) => '\0'.repeat(placeholder.length)));
  const runs = words.flatMap((word, at) => [...runsFrom(goal, words, at), ...partsOf(word)]);
  const spans = [...quotations, ...placeholders, ...afterColon, ...runs.sort((a, b) => a.doubt - b.doubt).map(textOf)];
  // The whole goal is never a span, because the model would type it.
  const whole = goal.trim().replace(/[.!?。]+$/, '');
  return [...new Set(spans)].filter((span) => span.trim() && !span.startsWith(whole)).slice(0, MOST_SPANS);
}

const textOf = ({ text }: Span): string => text;
