import { escapeRegExp } from '../core/text.js';
import { defaultEffectsOf } from './consent-patterns.js';
import { fold, wholeWords } from './wording.js';

/** A user's pattern counts as a regular expression and as plain words. Throws if it is malformed. */
export function compileConfirmPattern(pattern: string): RegExp {
  return wholeWords([new RegExp(fold(pattern), 'u').source, escapeRegExp(fold(pattern))], 'iu');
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
