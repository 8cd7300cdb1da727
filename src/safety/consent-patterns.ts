// The wordings that need consent unless JEVMCP_CONFIRM_PATTERNS replaces them.
import { CHINESE, JAPANESE, KOREAN } from './vocabulary/east-asian.js';
import { DUTCH, ENGLISH, GERMAN, NORDIC } from './vocabulary/germanic.js';
import { OTHER_SCRIPTS, TURKISH, VIETNAMESE_AND_INDONESIAN } from './vocabulary/others.js';
import { FRENCH, ITALIAN, PORTUGUESE, SPANISH } from './vocabulary/romance.js';
import { CZECH, POLISH, RUSSIAN, UKRAINIAN } from './vocabulary/slavic.js';
import { type Effect, pairTest, type Vocabulary } from './vocabulary/vocabulary.js';
import { amountsIn, foldBare, lazyWords } from './wording.js';

const EFFECTS: readonly Effect[] = ['delete', 'pay', 'cancel'];

/** These pay when they start a button's label. On a link or a checkbox they are more often a to-do, as "Buy milk" is. */
const payingButtons = lazyWords(['^(?:buy|sell)']);

/** Reads text in the languages of one script. Their patterns are compiled only once a text has such letters. */
function readerOf(letters: RegExp, languages: readonly Vocabulary[]): (text: string, isButton: boolean) => Effect[] {
  const tests = [
    ...EFFECTS.map((effect) => {
      const words = lazyWords(languages.flatMap(({ alone }) => alone[effect] ?? []));
      return [effect, (text: string): boolean => words().test(text)] as const;
    }),
    ...languages.flatMap((language) => language.pairs.map((pair) => [pair[0], pairTest(language, pair)] as const)),
  ];
  const mentions = lazyWords(
    languages.flatMap(({ mentions = [] }) => mentions),
    'g',
  );
  const spends = lazyWords(languages.flatMap(({ spends = [] }) => spends));
  return (whole, isButton) => {
    if (!letters.test(whole)) return [];
    const text = whole.replace(mentions(), '_');
    const pays = (isButton && payingButtons().test(text)) || (amountsIn(text).length > 0 && spends().test(text));
    const effects = tests.flatMap(([effect, test]) => (test(text) ? effect : []));
    return pays ? [...effects, 'pay'] : effects;
  };
}

const READERS = [
  readerOf(/[a-z]/, [
    ...[ENGLISH, GERMAN, DUTCH, NORDIC, FRENCH, SPANISH, PORTUGUESE, ITALIAN],
    ...[POLISH, CZECH, TURKISH, VIETNAMESE_AND_INDONESIAN],
  ]),
  readerOf(/[Ѐ-ӿ]/, [RUSSIAN, UKRAINIAN]),
  readerOf(/[ぁ-鿿]/, [CHINESE, JAPANESE]),
  readerOf(/[가-힣]/, [KOREAN]),
  readerOf(/[Ͱ-Ͽא-๛]/, [OTHER_SCRIPTS]),
];

export function defaultEffectsOf(words: string, isButton: boolean): Effect[] {
  const text = foldBare(words);
  const found = READERS.flatMap((read) => read(text, isButton));
  return EFFECTS.filter((effect) => found.includes(effect));
}
