// The shape of one language's words for consent. Each entry is a regular expression, which matches whole words in any
// case, with or without accents.
import { fold, lazyWords } from '../wording.js';

/** What a press does: it destroys data, moves money, or ends something that was paid for or signed up to. */
export type Effect = 'delete' | 'pay' | 'cancel';

/** Words that are harmless apart. Any of the verbs with any of the objects has the effect. */
export type Pair = readonly [effect: Effect, verbs: string, objects: string];

export interface Vocabulary {
  /** Where the verb stands in a command. The other order tells of a state, as "Order complete" does. */
  verb: 'first' | 'last' | 'either';
  /** The language need not put a space between a verb and its object. */
  isUnspaced?: boolean;
  /** Words that have the effect by themselves. */
  alone: Partial<Record<Effect, readonly string[]>>;
  pairs: readonly Pair[];
  /** Words that part a verb from a later noun, as in "Send feedback about order". */
  prepositions?: string;
  /** Words that make the noun beside them a mere topic, as in "Confirm payment method". */
  topics?: string;
  /** Verbs that pay when the label also has an amount of money. "Select, $129" and "Add to basket, $12" do not. */
  spends?: string;
  /** Phrases that only mention an effect, or turn it down. They are taken out before a label is judged. */
  mentions?: readonly string[];
}

const MOST_WORDS_BETWEEN = 2;
const MOST_CHARACTERS_BETWEEN = 4;

function phrasesOf(language: Vocabulary, [, verbs, objects]: Pair): string[] {
  const { verb, isUnspaced, prepositions, topics } = language;
  const parting = [prepositions ?? [], topics ?? []].flat().join('|') || '_';
  // The last part is an elided article, as in "l'ordine".
  const between = isUnspaced
    ? `(?:(?!${parting})[^_,.、。]){0,${MOST_CHARACTERS_BETWEEN}}`
    : `(?: (?!(?:${parting}) )[^ _,.:;]+){0,${MOST_WORDS_BETWEEN}} (?:l['’])?`;
  const noTopic = topics ? `(?![ -]?(?:${topics})${isUnspaced ? '' : '(?![a-z])'})` : '';
  const noPreposition = prepositions ? `(?<!(?:^| )(?:${prepositions}) )` : '';
  return [
    verb === 'last' ? [] : `(?:${verbs})${between}(?:${objects})${noTopic}`,
    verb === 'first' ? [] : `${noPreposition}(?:${objects})${between}(?:${verbs})${noTopic}`,
  ].flat();
}

/** A test for the pair in a folded text. All pairs' phrases would take longer to compile than a click takes. */
export function pairTest(language: Vocabulary, pair: Pair): (text: string) => boolean {
  const phrases = lazyWords(phrasesOf(language, pair));
  let verbs: RegExp | undefined;
  return (text) => {
    verbs ??= new RegExp(fold(pair[1]));
    return verbs.test(text) && phrases().test(text);
  };
}
