// Finds where a run's values appear in recorded texts, and puts `{{name}}` placeholders there.

import { isStockPassword } from '../../core/fingerprint.js';
import { MASK } from '../../core/sensitive.js';
import { hasWords, indexOfWords, wordsOf } from '../../observer/wording.js';
import type { Values } from '../../runner/step.js';
import { placeholdersIn } from '../../runner/values.js';
import { maskSensitiveQuery } from '../../safety/secrets.js';

/** A value shorter than this, such as "2", can appear in a text by chance. */
const MIN_DISTINCT_LENGTH = 3;
const ANY_PLACEHOLDER = /(\{\{[^{}]*\}\})/;
const ONLY_A_SECRET = /^\{\{\s*secret\s*:[^{}]*\}\}$/i;
const PLAIN_NAME = /^[\p{L}\p{N}\p{M}_. -]+$/u;

interface Spelling {
  name: string;
  text: string;
}

function replaceWords(text: string, { name, text: words }: Spelling, anyCase: boolean): string {
  const lower = (original: string): string => {
    const lowered = original.toLowerCase();
    return anyCase && lowered.length === original.length ? lowered : original;
  };
  let replaced = '';
  let rest = text;
  for (let at = indexOfWords(lower(rest), lower(words)); at >= 0; at = indexOfWords(lower(rest), lower(words))) {
    replaced += `${rest.slice(0, at)}{{${name}}}`;
    rest = rest.slice(at + words.length);
  }
  return replaced + rest;
}

/** Longer values go first, and what is already a placeholder is left alone. */
function replaceAll(text: string, spellings: readonly Spelling[], anyCase: boolean): string {
  return spellings
    .toSorted((a, b) => b.text.length - a.text.length)
    .reduce(
      (current, spelling) =>
        current
          .split(ANY_PLACEHOLDER)
          .map((part, at) => (at % 2 ? part : replaceWords(part, spelling, anyCase)))
          .join(''),
      text,
    );
}

/** How the steps of a run used its values. */
export interface ValueUses {
  /** The values that a step or the start address gave as `{{name}}`. Their text anywhere else is a coincidence. */
  byName?: readonly string[];
  /** The values that `fill the form` put into a field. */
  filled?: readonly string[];
}

/** Turns the texts of one recording into templates, with `{{name}}` wherever a value stands. */
export class Templates {
  readonly values: Record<string, string>;
  /**
   * The `defaults` of the macro's file: references such as `{{secret:PIN}}`, and literal braces that only look like a
   * placeholder. A caller's actual values are never stored here.
   */
  readonly defaults: Record<string, string> = {};
  /** The values that the steps refer to as `{{name}}`. Where a step spells such a value out, it means literal text. */
  readonly #named: ReadonlySet<string>;
  /** The names of the values that are entered into a field at some point. */
  readonly #typed: ReadonlySet<string>;
  readonly #entered = new Set<string>();
  readonly #hidden = new Set<string>();
  /** The values that went into a sensitive field, whether spelled out or by name. */
  readonly #sensitive = new Set<string>();
  /** The page's text before the first value was used. */
  #shownBefore: string | undefined;
  #stableTitles: readonly string[] = [];
  readonly #byName: ReadonlySet<string>;
  readonly #filled: ReadonlySet<string>;
  /** The values of `#byName` that a step has used so far. Only after that can the page quote them. */
  readonly #used = new Set<string>();
  /** The texts that stood around a field before a value went into it, which therefore do not quote that value. */
  readonly #fixedTexts = new Map<string, string[]>();
  /** The words of the step that is being compiled. Undefined for a step that picks its own values, as a goal does. */
  #stepWords: string | undefined = '';

  /** `given` is every text that the recording's ops and steps were given. */
  constructor(values: Values, given: readonly string[] = [], { byName, filled }: ValueUses = {}) {
    this.#byName = new Set(byName);
    this.#filled = new Set(filled);
    this.values = Object.fromEntries(
      Object.entries(values).filter(([name]) => placeholdersIn(`{{${name}}}`)[0] === name),
    );
    this.#named = new Set(given.flatMap(placeholdersIn));
    this.#typed = new Set(Object.keys(values).filter((name) => given.includes(values[name] ?? '')));
    for (const [name, value] of Object.entries(this.values)) if (ONLY_A_SECRET.test(value)) this.defaults[name] = value;
  }

  get hasUsedValue(): boolean {
    return this.#shownBefore !== undefined;
  }

  /** Starts on a step. Give no `words` for a goal or for `fill the form`, which may use any value anywhere. */
  beginStep(words: string | undefined): void {
    this.#stepWords = words;
    for (const name of words === undefined ? this.#byName : placeholdersIn(words)) this.#used.add(name);
  }

  /** Notes the texts around a field that `entered` is about to go into. */
  noteEntry(entered: string, around: readonly string[]): void {
    for (const name of placeholdersIn(entered)) {
      if (!this.#fixedTexts.has(name)) this.#fixedTexts.set(name, [...around]);
      this.#used.add(name);
    }
  }

  /** Notes that a step has used a value. `shown` is the page's text just before that step. */
  noteUse(shown: readonly string[] = []): void {
    this.#shownBefore ??= shown.join('\n');
  }

  /** Forgets the values used so far. They only said who signs in, which does not decide what the next pages show. */
  noteSignIn(): void {
    this.#shownBefore = undefined;
  }

  /** Marks titles as independent of the values. A macro that is being healed has already saved them as literal text. */
  keepTitles(titles: readonly string[]): void {
    this.#stableTitles = titles;
  }

  /** Whether a text may depend on a value without quoting it, like the heading of a page reached by a search. */
  mayFollowValue(text: string): boolean {
    return this.#shownBefore !== undefined && !this.#shownBefore.includes(text) && !this.#stableTitles.includes(text);
  }

  /** Turns text that was typed into a sensitive field into a parameter, so that the text is never stored. */
  hide(text: string, field: string): void {
    for (const name of placeholdersIn(text)) this.#sensitive.add(name);
    for (const part of text.split(ANY_PLACEHOLDER).filter((each, at) => at % 2 === 0 && each.trim())) {
      let name = Object.keys(this.values).find((known) => this.values[known] === part);
      const stem = wordsOf(field).slice(0, 4).join('_') || 'password';
      for (let count = 1; name === undefined; count++) {
        const fresh = count === 1 ? stem : `${stem}_${count}`;
        if (!Object.hasOwn(this.values, fresh)) name = fresh;
      }
      this.values[name] = part;
      this.#hidden.add(name);
      this.#sensitive.add(name);
    }
  }

  /** The template for text that was typed, chosen or uploaded into `field`. */
  entry(text: string, field: string = ''): string {
    const mayBeMeant = ({ name }: Spelling): boolean => !this.#hasOwnPlace(name);
    const equal = this.#spellings()
      .filter(mayBeMeant)
      .filter(
        ({ name }) =>
          this.values[name] === text && (this.#hidden.has(name) || !this.#named.has(name) || this.#isDistinct(name)),
      );
    const whole =
      equal.find(({ name }) => hasWords(field, name)) ?? equal.find(({ name }) => !this.#entered.has(name)) ?? equal[0];
    const template = whole ? `{{${whole.name}}}` : replaceAll(text, this.#distinct().filter(mayBeMeant), false);
    for (const name of placeholdersIn(template)) {
      if (PLAIN_NAME.test(name) || Object.hasOwn(this.values, name)) this.#entered.add(name);
      else this.#keepAsText(name, template);
    }
    return template;
  }

  /** The template for a step or a goal in the caller's words. */
  sentence(text: string): string {
    // A step in JSON has a password with its quotes and backslashes escaped.
    const escaped = this.#spellings().flatMap(({ name, text: value }) => {
      const form = JSON.stringify(value).slice(1, -1);
      return this.#hidden.has(name) && form !== value ? [{ name, text: form }] : [];
    });
    return replaceAll(
      this.#withoutSensitive(replaceAll(text, escaped, false)),
      this.#distinct().filter(
        ({ name }) => !(this.#named.has(name) || this.#byName.has(name)) || this.#hidden.has(name),
      ),
      false,
    );
  }

  /** The template for the words by which a step names its control. */
  ownWords(text: string): string {
    return this.#withValues(text, (name) => this.#named.has(name));
  }

  /** The template for the text of a check. */
  proof(text: string): string {
    for (const name of placeholdersIn(text)) this.#keepAsText(name, text);
    return this.#withValues(this.#withoutSensitive(text), () => false);
  }

  #withoutSensitive(text: string): string {
    const isSecret = ({ name, text: value }: Spelling): boolean =>
      this.#sensitive.has(name) && this.#isDistinct(name) && !isStockPassword(value);
    return replaceAll(text, this.#spellings().filter(isSecret), false);
  }

  #withValues(text: string, isLiteral: (name: string) => boolean): string {
    const isMeant = ({ name }: Spelling): boolean =>
      !isLiteral(name) && !this.#byName.has(name) && !this.#hidden.has(name) && this.#isUnlikelyByChance(name);
    return replaceAll(text, this.#spellings().filter(isMeant), true);
  }

  /** The values that the steps use by name, and whose text `words` spell out. */
  spelledOutIn(words: string): string[] {
    return this.#distinct()
      .filter(({ name, text }) => this.#byName.has(name) && !this.#hidden.has(name) && hasWords(words, text))
      .map(({ name }) => name);
  }

  /**
   * The template for text from the page, such as a control's name. `wording` is the step that asked for the control.
   */
  label(text: string, wording: string = ''): string {
    for (const name of placeholdersIn(text)) this.#keepAsText(name, text);
    const asked = placeholdersIn(wording);
    const literal = (wording || (this.#stepWords ?? '')).split(ANY_PLACEHOLDER).filter((_, at) => at % 2 === 0);
    const isMeant = ({ name, text: value }: Spelling): boolean => {
      if (this.#byName.has(name) && literal.some((part) => hasWords(part, text))) return false;
      if (asked.includes(name)) return true;
      if (this.#byName.has(name) && (!this.#used.has(name) || this.#fixedTexts.get(name)?.includes(text))) return false;
      // The page never shows a sensitive value, so the same word in a label is a coincidence.
      if (this.#hidden.has(name)) return false;
      if (this.#named.has(name) && literal.some((part) => hasWords(part, value))) return false;
      return this.#isUnlikelyByChance(name);
    };
    const first = (spelling: Spelling): number => Number(!asked.includes(spelling.name));
    return replaceAll(
      text,
      this.#spellings()
        .filter(isMeant)
        .sort((a, b) => first(a) - first(b)),
      true,
    );
  }

  /** The template for an address, without credentials. A query parameter named like a secret becomes a placeholder. */
  url(url: string): string {
    const whole = this.#spellings().find(({ name, text }) => text === url && !this.#hasOwnPlace(name));
    const [, origin = '', rest = ''] = /^([a-z][a-z\d+.-]*:\/\/[^/?#]*)?(.*)$/is.exec(url) ?? [];
    const encoded = this.#spellings().flatMap(({ name, text }) => {
      const component = encodeURIComponent(text.toWellFormed());
      const forms = [
        component,
        new URLSearchParams({ '': text }).toString().slice(1),
        ...(/[/?#&]/.test(text) ? [] : [text]),
      ];
      // In "?city=Paris", the address itself says that it holds the value `city`.
      const isKeyed = !this.#byName.has(name) && forms.some((form) => rest.includes(`${name}=${form}`));
      return this.#isUnlikelyByChance(name) && (isKeyed || !this.#hasOwnPlace(name))
        ? forms.map((form) => ({ name, text: form }))
        : [];
    });
    const template = whole ? `{{${whole.name}}}` : origin + replaceAll(rest, encoded, false);
    return maskSensitiveQuery(template)
      .replace(`//${MASK}@`, '//')
      .replace(
        new RegExp(`([^=?&#;]+)=${MASK}`, 'g'),
        (_, name: string) => `${name}={{${name.replace(/[{}:]/g, '')}}}`,
      );
  }

  /** Whether the value was given to a step or a field of its own, so that its text in this step is just text. */
  #hasOwnPlace(name: string): boolean {
    if (this.#stepWords === undefined || this.#hidden.has(name)) return false;
    return this.#byName.has(name) || this.#filled.has(name);
  }

  #keepAsText(name: string, text: string): void {
    if (Object.hasOwn(this.values, name)) return;
    const braces = text.split(ANY_PLACEHOLDER).find((part) => placeholdersIn(part)[0] === name) ?? '';
    this.defaults[name] = braces;
    this.values[name] = braces;
  }

  #isDistinct(name: string): boolean {
    const value = this.values[name]?.trim() ?? '';
    // One or two characters of a script without an alphabet already make a word.
    return value.length >= MIN_DISTINCT_LENGTH || /[\p{sc=Han}\p{sc=Hangul}]/u.test(value);
  }

  /**
   * Whether the value, where it appears in a text, is unlikely to be a coincidence. That holds for a long value, and
   * for a short value that no step types or names, since the caller must have given it for some use.
   */
  #isUnlikelyByChance(name: string): boolean {
    return this.#isDistinct(name) || !(this.#typed.has(name) || this.#named.has(name));
  }

  #spellings(): Spelling[] {
    return Object.entries(this.values).flatMap(([name, text]) => (text.trim() ? [{ name, text: text.trim() }] : []));
  }

  #distinct(): Spelling[] {
    return this.#spellings().filter(({ name }) => this.#isDistinct(name) || this.#hidden.has(name));
  }
}
