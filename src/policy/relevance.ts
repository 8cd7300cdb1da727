import { wordsOf } from '../observer/wording.js';

/** Words that name nothing. In other languages, rarity on the page does this job. */
export const FILLER_WORDS: ReadonlySet<string> = new Set(
  'a an and as at be by for from in into is it its me my of on or please that the then this to with'.split(' '),
);

const STEM_LETTERS = 6;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

function stemsOf(word: string): string[] {
  if (FILLER_WORDS.has(word)) return [];
  if (!UNSPACED.test(word)) return [/\d/.test(word) ? word : word.replace(/(?<=...)s$/, '').slice(0, STEM_LETTERS)];
  // With no spaces to go by, neighbouring pairs stand in for words.
  const characters = [...word];
  return characters.length < 2 ? characters : characters.slice(1).map((next, index) => characters[index] + next);
}

/** Every control's words pass through here for every decision, so plain ASCII skips the Unicode folding. */
function termsOf(text: string): string[] {
  const words = /[^ -~]/.test(text) ? wordsOf(text) : (text.toLowerCase().match(/[a-z\d]+/g) ?? []);
  return words.flatMap(stemsOf);
}

/** How much each text shares with the wording. A word counts for more the fewer texts have it; 0 is nothing shared. */
function relevanceTo(wording: string, texts: readonly string[]): number[] {
  const wanted = new Set(termsOf(wording));
  const holders = new Map<string, number>();
  const shared = texts.map((text) => {
    const terms = termsOf(text);
    const hits = [...new Set(terms.filter((term) => wanted.has(term)))];
    for (const term of hits) holders.set(term, (holders.get(term) ?? 0) + 1);
    return { hits, coverage: hits.length / (terms.length || 1) };
  });
  const weight = (term: string): number => Math.log(1 + texts.length / (holders.get(term) ?? 1));
  return shared.map(({ hits, coverage }) => hits.reduce((sum, term) => sum + weight(term), coverage));
}

function scored<Item>(wording: string, items: readonly Item[], textOf: (item: Item) => string): [Item, number][] {
  const scores = relevanceTo(wording, items.map(textOf));
  return items.map((item, index): [Item, number] => [item, scores[index] ?? 0]).sort((a, b) => b[1] - a[1]);
}

/** The items that share most with the wording first. Equals keep their order. */
export function mostRelevant<Item>(wording: string, items: readonly Item[], textOf: (item: Item) => string): Item[] {
  return scored(wording, items, textOf).map(([item]) => item);
}

/** The items that share any word with the wording, best first. */
export function related<Item>(wording: string, items: readonly Item[], textOf: (item: Item) => string): Item[] {
  return scored(wording, items, textOf).flatMap(([item, score]) => (score ? [item] : []));
}
