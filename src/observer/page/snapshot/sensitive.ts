// The values of sensitive fields never leave the page, not even where the page repeats them.

import { type Fingerprint, fingerprintOf, isStockPassword } from '../../../core/fingerprint.js';
import { isSensitiveLabel, MASK } from '../../../core/sensitive.js';
import { escapeRegExp, NOT_IN_FILE_NAMES } from '../../../core/text.js';
import { accessibleName } from '../dom/accessible-name.js';
import { watchedShadowRoots } from '../watch/mutations.js';

const SENSITIVE_AUTOCOMPLETE = /password|one-time-code|cc-number|cc-csc/;
const SUGGESTS =
  '[role=combobox], [role=searchbox], [aria-autocomplete=list], [aria-autocomplete=both], [aria-haspopup=listbox], input[list], [type=search]';
const HOLDS_NO_TEXT = /^(?:checkbox|radio|hidden)$/;
/** Shorter values would mask ordinary words and numbers all over the page. */
const SHORTEST_ECHO = 4;
/** Values that other pages may well show by chance. */
const PLAIN = /^(?:.{0,5}|\p{L}{0,7}|\d{0,7})$/u;

/** Once sensitive, always so: "show password" turns the field into a text field. */
const known = new WeakSet<Element>();
const fields = new Set<WeakRef<HTMLInputElement | HTMLTextAreaElement>>();

function hasSign(field: HTMLInputElement | HTMLTextAreaElement, name: string | undefined): boolean {
  const autocomplete = field.getAttribute('autocomplete') ?? '';
  // Browsers ignore `off`, so pages keep autofill out of a field with suggestions of its own by calling it a new password.
  const onlyStopsAutofill = autocomplete.includes('new-password') && field.closest(SUGGESTS) !== null;
  if (field.type === 'password' || (SENSITIVE_AUTOCOMPLETE.test(autocomplete) && !onlyStopsAutofill)) return true;
  if (!/^(?:text|tel|number|textarea)$/.test(field.type)) return false;
  const words = `${name ?? accessibleName(field)} | ${field.name} | ${field.id}`;
  return isSensitiveLabel(words) || getComputedStyle(field).getPropertyValue('-webkit-text-security') !== 'none';
}

export function isSensitive(element: Element, name?: string): boolean {
  if (known.has(element)) return true;
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) || !hasSign(element, name))
    return false;
  known.add(element);
  fields.add(new WeakRef(element));
  return true;
}

const examined = new WeakSet<Element>();
/** Values are kept after their field is cleared or removed, since the echo often comes then. */
const lastValues = new Map<WeakRef<Element>, string>();

function sensitiveValues(): string[] {
  // Every reply comes here. Unlike a selector's matches, these lists are not searched for again until the DOM changes.
  const documentFields = [document.getElementsByTagName('input'), document.getElementsByTagName('textarea')];
  const shadowFields = watchedShadowRoots().map((root) => root.querySelectorAll<HTMLInputElement>('input, textarea'));
  for (const inputs of [...documentFields, ...shadowFields]) {
    for (const input of inputs) {
      if (input.type !== 'password' && (!input.value || examined.has(input) || HOLDS_NO_TEXT.test(input.type)))
        continue;
      examined.add(input);
      isSensitive(input);
    }
  }
  for (const reference of fields) {
    const value = reference.deref()?.value.trim();
    if (value === undefined) fields.delete(reference);
    else if (value.length >= SHORTEST_ECHO && !isStockPassword(value)) lastValues.set(reference, value);
  }
  return [...lastValues.values()];
}

function asLatin1Form(value: string): string {
  const encode = (text: string): string => new URLSearchParams({ v: text }).toString().slice(2);
  return [...value]
    .map((character) => {
      const point = character.codePointAt(0) ?? 0;
      if (point < 0x80) return encode(character);
      return point < 0x100 ? `%${point.toString(16).toUpperCase()}` : encode(`&#${point};`);
    })
    .join('');
}

function formsOf(value: string): string[] {
  const whole = value.toWellFormed();
  return [
    value,
    value.replace(/\s+/g, ' '),
    encodeURIComponent(whole),
    new URLSearchParams({ v: whole }).toString().slice(2),
    value.replace(NOT_IN_FILE_NAMES, '_'),
    asLatin1Form(whole),
    // A field that groups a number sends it without the groups.
    /^(?:[\s-]*\w){8,}$/.test(value) ? value.replace(/[\s-]/g, '') : value,
  ];
}

const fingerprinted = new Set<string>();

/** For masking what the server hears from the browser and not from us: addresses, dialogs, downloads, later pages. */
export function takeFingerprints(): Fingerprint[] | undefined {
  const fresh = [...lastValues.values()].filter((value) => !fingerprinted.has(value) && !PLAIN.test(value));
  for (const value of fresh) fingerprinted.add(value);
  return fresh.length ? [...new Set(fresh.flatMap(formsOf))].map(fingerprintOf) : undefined;
}

/** A function that masks the sensitive values in a text, or undefined if the page has none. */
export function echoMasker(): ((text: string) => string) | undefined {
  const values = sensitiveValues();
  if (!values.length) return undefined;
  const forms = values.flatMap(formsOf);
  const patterns = [...new Set(forms)]
    .sort((a, b) => b.length - a.length)
    .map((form) => (form.length < 8 ? `(?<![A-Za-z0-9])${escapeRegExp(form)}(?![A-Za-z0-9])` : escapeRegExp(form)));
  const pattern = new RegExp(patterns.join('|'), 'g');
  return (text) => text.replace(pattern, MASK);
}

/** For data that the server got from the page by another road. Every reply is masked on its way out. */
export function masked(data: unknown): unknown {
  return data;
}
