import { MASK } from '../../core/sensitive.js';
import { hasWords, indexOfWords, wordsOf } from '../../observer/wording.js';
import type { Values } from '../../runner/step.js';
import { placeholdersIn } from '../../runner/values.js';
import { maskSensitiveQuery } from '../../safety/secrets.js';

/** A shorter value, such as "2", turns up by chance. */
const DISTINCT = 3;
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
  let done = '';
  let rest = text;
  for (let at = indexOfWords(lower(rest), lower(words)); at >= 0; at = indexOfWords(lower(rest), lower(words))) {
    done += `${rest.slice(0, at)}{{${name}}}`;
    rest = rest.slice(at + words.length);
  }
  return done + rest;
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

/** Turns the texts of one recording into templates, with `{{name}}` wherever a value stands. */
export class Templates {
  readonly values: Record<string, string>;
  /** For the macro's file: named secrets, and braces that were only text. Never a value's own contents. */
  readonly defaults: Record<string, string> = {};
  /** Values that the steps name as `{{name}}`; their text elsewhere in those steps is therefore meant as text. */
  readonly #named: ReadonlySet<string>;
  /** Values that go into a field at some point. */
  readonly #typed: ReadonlySet<string>;
  readonly #entered = new Set<string>();
  readonly #hidden = new Set<string>();
  /** The page's text before the first value was used. */
  #shownBefore: string | undefined;
  #steadyTitles: readonly string[] = [];

  /** `given` is every text that the recording's ops and steps were given. */
  constructor(values: Values, given: readonly string[] = []) {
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

  /** A step has used a value, on a page that had these blocks of text until then. */
  noteUse(shown: readonly string[] = []): void {
    this.#shownBefore ??= shown.join('\n');
  }

  /** The values so far were only who signs in, which does not choose what the next pages are about. */
  noteSignIn(): void {
    this.#shownBefore = undefined;
  }

  /** A macro that is being healed has already found these titles to follow no value. */
  holdTitles(titles: readonly string[]): void {
    this.#steadyTitles = titles;
  }

  /** Whether the page may show this text because of a value, though it does not quote one. */
  mayFollowValue(text: string): boolean {
    return this.#shownBefore !== undefined && !this.#shownBefore.includes(text) && !this.#steadyTitles.includes(text);
  }

  /** Makes `text`, typed into a sensitive field, a parameter, so that it is stored nowhere. */
  hide(text: string, field: string): void {
    for (const part of text.split(ANY_PLACEHOLDER).filter((each, at) => at % 2 === 0 && each.trim())) {
      let name = Object.keys(this.values).find((known) => this.values[known] === part);
      const stem = wordsOf(field).slice(0, 4).join('_') || 'password';
      for (let count = 1; name === undefined; count++) {
        const fresh = count === 1 ? stem : `${stem}_${count}`;
        if (!Object.hasOwn(this.values, fresh)) name = fresh;
      }
      this.values[name] = part;
      this.#hidden.add(name);
    }
  }

  /** Text that was typed, chosen or uploaded into `field`. */
  entry(text: string, field: string = ''): string {
    const equal = this.#spellings().filter(
      ({ name }) =>
        this.values[name] === text && (this.#hidden.has(name) || !this.#named.has(name) || this.#isDistinct(name)),
    );
    const whole =
      equal.find(({ name }) => hasWords(field, name)) ?? equal.find(({ name }) => !this.#entered.has(name)) ?? equal[0];
    const template = whole ? `{{${whole.name}}}` : replaceAll(text, this.#distinct(), false);
    for (const name of placeholdersIn(template)) {
      if (PLAIN_NAME.test(name) || Object.hasOwn(this.values, name)) this.#entered.add(name);
      else this.#keepAsText(name, template);
    }
    return template;
  }

  /** A step or a goal, in the caller's words. */
  sentence(text: string): string {
    return replaceAll(
      text,
      this.#distinct().filter(({ name }) => !this.#named.has(name) || this.#hidden.has(name)),
      false,
    );
  }

  /** Words of the page. `wording` is the step that asked for them. */
  label(text: string, wording: string = ''): string {
    for (const name of placeholdersIn(text)) this.#keepAsText(name, text);
    const asked = placeholdersIn(wording);
    const literal = wording.split(ANY_PLACEHOLDER).filter((_, at) => at % 2 === 0);
    const isMeant = ({ name, text: value }: Spelling): boolean => {
      if (asked.includes(name)) return true;
      // The page never shows these, so the same word in a label is chance.
      if (this.#hidden.has(name)) return false;
      if (this.#named.has(name) && literal.some((part) => hasWords(part, value))) return false;
      return this.#isNoChance(name);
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

  /** An address, without credentials. A query parameter that is named like a secret becomes a parameter. */
  url(url: string): string {
    const whole = this.#spellings().find(({ text }) => text === url);
    const [, origin = '', rest = ''] = /^([a-z][a-z\d+.-]*:\/\/[^/?#]*)?(.*)$/is.exec(url) ?? [];
    const encoded = this.#spellings().flatMap(({ name, text }) => {
      const component = encodeURIComponent(text.toWellFormed());
      const forms = [
        component,
        new URLSearchParams({ '': text }).toString().slice(1),
        ...(/[/?#&]/.test(text) ? [] : [text]),
      ];
      return this.#isNoChance(name) ? forms.map((form) => ({ name, text: form })) : [];
    });
    const template = whole ? `{{${whole.name}}}` : origin + replaceAll(rest, encoded, false);
    return maskSensitiveQuery(template)
      .replace(`//${MASK}@`, '//')
      .replace(
        new RegExp(`([^=?&#;]+)=${MASK}`, 'g'),
        (_, name: string) => `${name}={{${name.replace(/[{}:]/g, '')}}}`,
      );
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
    return value.length >= DISTINCT || /[\p{sc=Han}\p{sc=Hangul}]/u.test(value);
  }

  /** A short value that has no other use must be meant where it stands. */
  #isNoChance(name: string): boolean {
    return this.#isDistinct(name) || !(this.#typed.has(name) || this.#named.has(name));
  }

  #spellings(): Spelling[] {
    return Object.entries(this.values).flatMap(([name, text]) => (text.trim() ? [{ name, text: text.trim() }] : []));
  }

  #distinct(): Spelling[] {
    return this.#spellings().filter(({ name }) => this.#isDistinct(name) || this.#hidden.has(name));
  }
}
