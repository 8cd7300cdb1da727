// Whether the caller's own words point a private value to a field. No model has a say, since a page can persuade one.

import { escapeRegExp } from '../core/text.js';
import type { ElementFacts } from '../observer/model.js';
import { UNSPACED, wordsOf } from '../observer/wording.js';
import { inEnglish } from './field-words.js';

export type Destination = Pick<ElementFacts, 'name'> &
  Partial<Pick<ElementFacts, 'role' | 'aliases' | 'group' | 'hints' | 'inputType' | 'inSearch'>>;

/** What the caller has said about one value. */
export interface Pointers {
  /** The value's name, and any label that a step gives for its field. */
  names: string[];
  /** Goals and steps, with `HERE` where they have the value and `OTHER` where they have another. */
  sentences: string[];
  isSecret: boolean;
}

export const [HERE, OTHER] = ['\ue010', '\ue011'];

/** A longer label is a sentence, which may mention anything. */
const MOST_LABEL_WORDS = 5;
const FILLER = new Set(
  'a add an as at be box by do enter field for from here in input into is it my no number of on or our please the this to type value what which with write you your'.split(
    ' ',
  ),
);
/** Wordings that mean one kind of field, each with the word that stands for them. */
const SYNONYMS = Object.entries({
  email: 'e ?mail(?: address)?|mail',
  phone: 'telephone|tel|mobile|cell',
  password: 'pass ?(?:word|phrase|code)|passwd|pass|pwd?|pin(?! code)',
  user: 'user ?(?:name|id)|login',
  postcode: 'zip(?: ?code)?|post(?:al)? ?code',
  city: 'town',
  'first name': 'firstname|given name|forename',
  'last name': 'lastname|family name|surname',
  birth: 'birthday|birthdate|dob',
  company: 'organi[sz]ation|employer',
  quantity: 'qty',
  expiry: '(?:expiry|expiration|exp)(?: date)?|expires|valid (?:thru|until)|mm yy(?:yy)?',
  cvv: 'cvv2|cvc|csc',
  title: 'subject|headline',
  passenger: 'travell?ers?|party',
  search: 'q|query|keywords?|find|look (?:up|for)',
  file: 'attach(?:ment)?|upload|path',
}).map(([word, others]) => ({ word, pattern: new RegExp(`(?<=^| )(?:${others})(?= |$)`, 'g') }));
/** A value with just one of these names also fits these labels. Within a longer name, the word says less. */
const STAND_INS: [name: RegExp, labels: string[]][] = [
  [/^(?:user|account)$/, ['email', 'user']],
  [/^email$/, ['user']],
  [/^(?:buyer|customer|author|recipient|guest|person)$/, ['full name']],
  [/^title$/, ['summary']],
  [/^cvv$/, ['security code']],
  [/^street$/, ['street address']],
  [/^(?:detail|body|text)$/, ['description', 'message']],
  [/^(?:phrase|secret)$/, ['password']],
];
/** The comma of "In Notes, type …" ends no clause. */
const CLAUSE_END = new RegExp(
  `[;\\n。，；、${OTHER}]|[.!?](?=\\s)|(?<!(?:^|[.;] )(?:in|into|under|for|as) [^,${HERE}]{1,60}),|\\s(?:and|then|but)\\s`,
  'i',
);
const SIGNING_IN = /\b(?:log|sign)(?:ging|ing)?[ -]?(?:in|on)(?:to)?\b/i;

/** The words that tell one field from another, each in one spelling. */
function termsOf(text: string): string[] {
  const words = wordsOf(text.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')).join(' ');
  return SYNONYMS.reduce((line, { word, pattern }) => line.replace(pattern, word), words)
    .split(' ')
    .filter((word) => word && !FILLER.has(word))
    .map((word) => word.replace(/(?<=..[^s])s$/, ''));
}

const withEnglish = (label: string): string[] => [label, inEnglish(label)];

function hasAll(terms: readonly string[], wanted: readonly string[]): boolean {
  const has = (word: string): boolean =>
    terms.some((term) => term === word || (word.length > 1 && UNSPACED.test(word) && term.includes(word)));
  return wanted.length > 0 && wanted.every(has);
}

function labelsOf({ name, aliases = [], group, hints, inputType, role, inSearch }: Destination): string[] {
  const kind = role === 'file' ? 'file' : role === 'searchbox' || inSearch ? 'search' : undefined;
  const typed = /^(?:email|tel|password|url)$/.test(inputType ?? '') ? inputType : undefined;
  return [name, ...aliases, group, hints?.placeholder, hints?.fieldName, hints?.id, kind, typed].flatMap(
    (label) => label || [],
  );
}

/** "Sign in as {{who}} with {{secret:SHOP}}" names neither of its fields. */
function isSignInField(field: Destination, { sentences, isSecret }: Pointers): boolean {
  const saysSo = (sentence: string): boolean =>
    sentence.split(/[;\n]|[.!?]\s|\sthen\s/).some((part) => SIGNING_IN.test(part.split(HERE).slice(0, -1).join('')));
  if (!sentences.some(saysSo)) return false;
  if (isSecret) return field.inputType === 'password';
  const terms = labelsOf(field).flatMap(withEnglish).flatMap(termsOf);
  const isUser = new RegExp(`${SIGNING_IN.source}(?: to [^,${HERE}${OTHER}]{1,40})? as (?:user )?"?${HERE}`, 'i');
  return sentences.some((each) => isUser.test(each)) && /\b(?:user|email)\b/.test(terms.join(' '));
}

/**
 * True if a label of the field is part of the value's name or the other way round, as `email` is of "Work e-mail", or if
 * the label stands in the same clause as the value, as in "put {{code}} in the voucher field".
 */
export function isPointedTo(field: Destination, pointers: Pointers): boolean {
  const names = pointers.names
    .flatMap(withEnglish)
    .map(termsOf)
    .flatMap((terms) => {
      const [, labels = []] = STAND_INS.find(([name]) => name.test(terms.join(' '))) ?? [];
      return [terms, ...labels.map(termsOf)];
    });
  const clauses = pointers.sentences.flatMap((each) => each.split(CLAUSE_END)).filter((each) => each.includes(HERE));
  const fits = (label: string): boolean => {
    const terms = termsOf(label);
    if (!terms.length) {
      // A label such as "From" or "To" counts as the value's whole name, or right before the value.
      const words = wordsOf(label).join(' ');
      const before = new RegExp(`\\b${escapeRegExp(words)}:? "?${HERE}`, 'i');
      const isName = pointers.names.some((name) => wordsOf(name).join(' ') === words);
      return words !== '' && (isName || clauses.some((clause) => before.test(clause)));
    }
    const isNamed = (name: string[]): boolean =>
      hasAll(name, terms) || (terms.length <= MOST_LABEL_WORDS && hasAll(terms, name));
    return names.some(isNamed) || clauses.some((clause) => hasAll(termsOf(clause), terms));
  };
  return labelsOf(field).flatMap(withEnglish).some(fits) || isSignInField(field, pointers);
}
