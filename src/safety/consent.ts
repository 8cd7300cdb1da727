import { escapeRegExp } from '../core/text.js';
import { EFFECT_PATTERNS, type Effect, MENTIONS, PAYING_BUTTONS, VERBS_OF_AMOUNTS } from './consent-patterns.js';
import { amountsIn, fold, foldBare, lazyWords, wholeWords } from './wording.js';

const EFFECTS = Object.entries(EFFECT_PATTERNS).map(([effect, sources]) => [effect, lazyWords(sources)] as const);
const mentions = lazyWords(MENTIONS, 'g');
const payingButtons = lazyWords(PAYING_BUTTONS);
const verbsOfAmounts = lazyWords(VERBS_OF_AMOUNTS);

/** A user's pattern counts as a regular expression and as plain words. Throws if it is malformed. */
export function compileConfirmPattern(pattern: string): RegExp {
  return wholeWords([new RegExp(fold(pattern), 'u').source, escapeRegExp(fold(pattern))], 'iu');
}

function defaultEffectsOf(words: string, isButton: boolean): string[] {
  const text = foldBare(words).replace(mentions(), '_');
  const effects = EFFECTS.filter(([, pattern]) => pattern().test(text)).map(([effect]) => effect);
  const pays = (isButton && payingButtons().test(text)) || (amountsIn(text).length > 0 && verbsOfAmounts().test(text));
  return pays && !effects.includes('pay') ? [...effects, 'pay' satisfies Effect] : effects;
}

/** Tells from a control's label whether using it needs consent. Case is ignored, and only whole words count. */
export class ConsentRules {
  readonly #own: readonly RegExp[] | undefined;

  /** `patterns` replace the default list. */
  constructor(patterns?: readonly string[]) {
    this.#own = patterns?.map(compileConfirmPattern);
  }

  /** Whether the default list is in force. The rules that need no word of it, such as "cannot be undone", go with it. */
  get isDefault(): boolean {
    return !this.#own;
  }

  /** What the words say will be done. Each of a user's patterns is an effect of its own. */
  effectsOf(words: string, isButton: boolean = true): string[] {
    if (!this.#own) return defaultEffectsOf(words, isButton);
    return this.#own.filter((pattern) => pattern.test(fold(words))).map(({ source }) => source);
  }

  isConsequential(label: string, isButton: boolean = true): boolean {
    return this.effectsOf(label, isButton).length > 0;
  }
}
