// Ranks texts by the words that they share with a goal, to decide what a model is shown when not everything fits.

import { UNSPACED, wordsOf } from '../observer/wording.js';

/** English words that name nothing. In other languages, such words count for little because many texts have them. */
export const FILLER_WORDS: ReadonlySet<string> = new Set(
  'a an and as at be by for from in into is it its me my of on or please that the then this to with'.split(' '),
);

const STEM_LETTERS = 6;

function stemsOf(word: string): string[] {
  if (FILLER_WORDS.has(word)) return [];
  if (!UNSPACED.test(word)) return [/\d/.test(word) ? word : word.replace(/(?<=...)s$/, '').slice(0, STEM_LETTERS)];
  // In a script without spaces, each pair of neighbouring characters stands in for a word.
  const characters = [...word];
  return characters.length < 2 ? characters : characters.slice(1).map((next, index) => characters[index] + next);
}

/** Every control's words pass through here for every decision, so plain ASCII skips the Unicode folding. */
function termsOf(text: string): string[] {
  const words = /[^ -~]/.test(text) ? wordsOf(text) : (text.toLowerCase().match(/[a-z\d]+/g) ?? []);
  return words.flatMap(stemsOf);
}

/** How much each text shares with `wording`, or 0 for nothing. The fewer texts have a word, the more it counts. */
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

/** The items, sorted so that those that share most with `wording` come first. Ties keep their order. */
export function mostRelevant<Item>(wording: string, items: readonly Item[], textOf: (item: Item) => string): Item[] {
  return scored(wording, items, textOf).map(([item]) => item);
}

/** The items that share any word with the wording, best first. */
export function related<Item>(wording: string, items: readonly Item[], textOf: (item: Item) => string): Item[] {
  return scored(wording, items, textOf).flatMap(([item, score]) => (score ? [item] : []));
}

/** The words of `wording` that `text` has too, as stems. */
export function sharedWords(wording: string, text: string): string[] {
  const terms = new Set(termsOf(text));
  return [...new Set(termsOf(wording))].filter((term) => terms.has(term));
}

/** For each word of `wording`, the first `most` items that have it. So each part of a goal gets its items. */
export function bestForEachWord<Item>(
  wording: string,
  items: readonly Item[],
  textOf: (item: Item) => string,
  most: number,
): Item[] {
  const left = new Map(termsOf(wording).map((term) => [term, most]));
  return items.filter((item) => {
    const open = [...new Set(termsOf(textOf(item)))].filter((term) => left.get(term));
    for (const term of open) left.set(term, (left.get(term) ?? 0) - 1);
    return open.length > 0;
  });
}

/** Whether a goal picks an item by comparing it with others, in English. The model then has to see them all. */
export function comparesItems(goal: string): boolean {
  return /\b(?:(?:cheap|dear|low|high|small|larg|bigg|short|long|fast|slow|new|old|earli|lat|near|clos|few)est|best|worst|most|least|(?:second|third|fourth|fifth|last)(?! name))\b/i.test(
    goal,
  );
}
