// Keeps the caller's values, secrets and the queries of addresses out of what is sent to a model.

import { clip, oneLine } from '../../core/text.js';
import type { Situation } from '../../runner/decider.js';
import { placeholdersIn } from '../../runner/values.js';
import { parseUrl } from '../../safety/hosts.js';
import type { Secrets } from '../../safety/secrets.js';
import { Letters, type Range, ValueEchoFinder } from './value-echoes.js';

/** Text is searched for values up to this many characters past the length that will be shown, and is cut afterwards. */
const MARGIN = 200;
const SOURCE_CHARACTERS = 2_000;
const LINES_KEPT = 20_000;
const WORD = /[^\s“”「」、。]+/g;

interface KnownValue {
  name: string;
  finder: ValueEchoFinder;
  entered: boolean;
  /** The lines that held this value before the run entered it. They are the page's own words, and stay unmasked. */
  shownBefore: Set<string>;
}

function withoutQuery(word: string): string {
  const address = word.replace(/(?<=:\/\/)[^/?#]*@/, '').replace(/^data:[\w/+-]*[;,].*/, 'data:');
  const at = address.search(/[?#][^?!.,)"']/);
  if (at < 0) return address;
  const isAddress = /\/|\w\.[a-z]|\w:\w/i.test(address.slice(0, at)) || address.includes('=', at);
  return isAddress ? address.slice(0, at) + (/["')]*[.,;]?$/.exec(address.slice(-4))?.[0] ?? '') : address;
}

/** The text without the query, fragment or credentials of any address in it. */
export function withoutQueries(text: string): string {
  return /[?#@]|data:/.test(text) ? text.replace(WORD, withoutQuery) : text;
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * The one gate between a run and its providers: every word of the page's or the caller's passes through it.
 * It puts `{{name}}` for the contents of `values`, and drops secrets, queries and fragments.
 */
export class Mask {
  /** Keyed by the value's text, so that the old text stays hidden when a resumed run gives the name a new value. */
  readonly #known = new Map<string, KnownValue>();
  readonly #secrets: Secrets;
  /** Caches masked lines, since most come again in every request. Adding or entering a value clears the cache. */
  readonly #lines = new Map<string, string>();

  constructor(secrets: Secrets) {
    this.#secrets = secrets;
  }

  /**
   * Notes the situation's values, and which of them were entered. Call this before masking any of the situation's text.
   */
  learn({ values, entered, history, page }: Situation): void {
    for (const [name, text] of Object.entries(values)) {
      if (this.#known.has(text)) continue;
      this.#known.set(text, { name, finder: new ValueEchoFinder(text), entered: false, shownBefore: new Set() });
      this.#lines.clear();
    }
    const fresh = [...this.#known].filter(([, known]) => !known.entered);
    if (!fresh.length) return;
    const used = history.flatMap(({ action }) => Object.values(action.op).flat().map(String).flatMap(placeholdersIn));
    const enteredTexts = new Set([...entered, ...used].map((name) => values[name]));
    // A value that is in a field or in the address counts as entered, even if this run did not enter it.
    const held = page.elements.flatMap(({ editable, value }) => (editable && value ? [value] : []));
    const { pathname = '', search = '', hash = '' } = parseUrl(page.url) ?? {};
    const places = [pathname, search, hash].map(decoded);
    const sources = [...held, ...places].map((text) => new Letters(clip(text, SOURCE_CHARACTERS)));
    for (const [text, known] of fresh) {
      known.entered = enteredTexts.has(text) || sources.some((source) => known.finder.find(source).length > 0);
      if (known.entered) this.#lines.clear();
    }
  }

  /** Masks the caller's words, or text that was typed. */
  typed(text: string, max: number): string {
    return this.#show(this.#secrets.redact(text), max, () => true);
  }

  /** Masks the page's words. The driver has already removed the secrets from them. */
  shown(text: string, max: number): string {
    const key = `${max} ${text}`;
    const masked =
      this.#lines.get(key) ??
      this.#show(text, max, ({ entered, shownBefore }, line) => {
        if (!entered) shownBefore.add(line);
        return !shownBefore.has(line);
      });
    if (this.#lines.size < LINES_KEPT) this.#lines.set(key, masked);
    return masked;
  }

  /** An address as its origin and path, or as its path alone where the origin is that of `from`. */
  address(address: string, max: number, from?: string): string {
    const url = parseUrl(address);
    if (!url) return this.typed(address.replace(/[?#].*/s, ''), max);
    if (url.protocol === 'data:' || url.protocol === 'javascript:') return url.protocol;
    const isNear = from !== undefined && url.host !== '' && url.host === parseUrl(from)?.host;
    const origin = isNear ? '' : `${url.protocol}${url.host && `//${url.host}`}`;
    // A servlet keeps its session after a semicolon.
    return this.shown(origin + decoded(url.pathname.replace(/;.*/, '')), max);
  }

  #show(text: string, max: number, hides: (value: KnownValue, line: string) => boolean): string {
    const line = clip(oneLine(text), max + MARGIN);
    return clip(withoutQueries(this.#known.size ? this.#withPlaceholders(line, hides) : line), max).toWellFormed();
  }

  #withPlaceholders(line: string, hides: (value: KnownValue, line: string) => boolean): string {
    const known = [...this.#known.values()];
    // A placeholder that is already there is not searched, or {{city}} would be hidden for a value "city".
    const isOurs = (part: string): boolean =>
      part.startsWith('{{secret:') || known.some(({ name }) => part === `{{${name}}}`);
    const source = new Letters(
      line.replace(/\{\{[^{}]*\}\}/g, (part) => (isOurs(part) ? ' '.repeat(part.length) : part)),
    );
    const found = known.flatMap((value): (Range & { name: string })[] => {
      const ranges = value.finder.find(source);
      return ranges.length && hides(value, line) ? ranges.map((range) => ({ ...range, name: value.name })) : [];
    });
    let masked = '';
    let at = 0;
    for (const { start, end, name } of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (start >= at) masked += `${line.slice(at, start)}{{${name}}}`;
      at = Math.max(at, end);
    }
    return masked + line.slice(at);
  }
}
