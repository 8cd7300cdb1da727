// Turns the words that name a control, such as "the second Edit button in Billing", into queries for the matcher.

import { CHECKABLE_ROLES, FIELD_ROLES } from '../matcher.js';
import type { Description, Role } from '../model.js';
import { kindNamed } from './kinds.js';
import type { Phrase } from './phrase.js';
import { numberOfOrdinal, ORDINAL } from './positions.js';
import { selectorIn } from './selectors.js';

export const ARTICLE = /^(?:the|my)\s+/i;
const PLACE_WORDS = 'in|inside|within|for|next to|beside|under|on|of';
const PLACE_OPENING = /^(?:the\s+)?(?:row|line|card|item|entry|section)\s+(?:for|of|with|named|called|containing)\s+/i;
const PLACE_NOUN = /\s(?:row|line|section|dialog|modal|form|card|panel|group|menu|list|table|frame|item)$/i;
const THING_NOUN = /\s(?:column|list|section|area|zone|card|item|image|row|heading)$/i;
/** What a tree or a list of links holds. A button of the same name is a command, and no such thing. */
const ENTRY_NOUN = /\s(?:folder|directory|mailbox|file|channel|category)$/i;
const ENTRY_ROLES: readonly Role[] = ['link', 'treeitem', 'option', 'tab', 'gridcell', 'clickable'];
const THE_DIALOG = /^(?:the\s+)?(?:confirmation\s+)?(?:dialog|modal|pop-?up|overlay)$/i;
const LEADING_ORDINAL = new RegExp(`^(?:${ORDINAL})(?:\\s+|$)`, 'i');
const POSSESSIVE = /(?<=\S)['’]s\s|(?<=s)['’]\s/i;
const LARGE_FIELD = /\s(text ?area|editor)$/i;
const MOST_QUERIES = 24;

/** Nouns that people put beside a label, and what they say of the control. Almost anything gets called a button. */
const KINDS: [string, Pick<Description, 'roles' | 'prefer' | 'checkable' | 'isIcon'>][] = [
  ['radio(?: button)?', { roles: ['radio', 'menuitemradio'] }],
  ['menu item', { prefer: ['menuitem', 'menuitemcheckbox', 'menuitemradio'] }],
  ['check ?box|switch|toggle', { roles: [...CHECKABLE_ROLES, 'button'], prefer: CHECKABLE_ROLES, checkable: true }],
  ['icon(?: button)?', { prefer: ['button'], isIcon: true }],
  ['button', { prefer: ['button'] }],
  ['link', { roles: ['link', 'clickable', 'menuitem'], prefer: ['link'] }],
  ['tab', { roles: ['tab', 'link', 'button', 'clickable'], prefer: ['tab'] }],
  ['option', { prefer: ['option', 'radio'] }],
  ['menu|drop-?down(?: menu| list)?', { prefer: ['combobox', 'button', 'menuitem'] }],
  [
    '(?:text |input )?(?:field|box)|input|slider|text ?area|editor',
    { roles: [...FIELD_ROLES, 'checkbox', 'file'] satisfies Role[] },
  ],
];
const KIND_PATTERNS = KINDS.map(([nouns, traits]) => ({
  after: new RegExp(`\\s(?:${nouns})$`, 'i'),
  before: new RegExp(`^(?:${nouns})\\s+(?:(?:labell?ed|named|called)\\s+|(?=\\ue000))`, 'i'),
  traits,
}));

/** Reads a leading ordinal such as "second". `nth` counts from 1 and is -1 for "last"; `rest` is the words after it. */
export function ordinalOf(phrase: Phrase): { nth: number; rest: Phrase | undefined } | undefined {
  const [word] = LEADING_ORDINAL.exec(phrase.outline) ?? [];
  return word === undefined ? undefined : { nth: numberOfOrdinal(word.trim()), rest: phrase.without(LEADING_ORDINAL) };
}

/** The queries for a control that is named by its kind: "text area", or "Notes text area" under the heading Notes. */
function kindQueries(noun: Phrase): Description[] {
  const kind = kindNamed(noun.outline);
  if (kind) return [{ label: noun.text, kind }];
  const [, large = ''] = LARGE_FIELD.exec(noun.outline) ?? [];
  const largeKind = kindNamed(large);
  return largeKind ? [{ label: large, kind: largeKind, within: noun.trim(LARGE_FIELD).text }] : [];
}

/** "the second Edit button" is tried as a whole label, then without "the", without "button", and without "second". */
function labelQueries(phrase: Phrase, isCounted: boolean = false): Description[] {
  if (selectorIn(phrase.text)) return [{ label: phrase.text }];
  const plain = phrase.trim(ARTICLE);
  const queries: Description[] = [{ label: phrase.text }, { label: plain.text }];
  for (const { after, before, traits } of KIND_PATTERNS) {
    const label = plain.without(after) ?? plain.without(before);
    if (!label) continue;
    queries.push({ label: label.text, ...traits });
    if (plain !== phrase) queries.push({ label: phrase.trim(after).text, ...traits });
    break;
  }
  // "the Delete row" may mean "Delete", but "Delete row" with no article is a label of its own.
  const thing = plain !== phrase && plain.without(THING_NOUN);
  if (thing) queries.push({ label: thing.text });
  const entry = plain !== phrase && plain.without(ENTRY_NOUN);
  if (entry) queries.push({ label: entry.text, roles: ENTRY_ROLES });
  // With no article, "Editor" is a label that the page may lack, and not a kind.
  const isNoun = plain !== phrase || isCounted || phrase.has(/^text ?area$|^check ?box$/);
  const { nth, rest } = ordinalOf(plain) ?? {};
  if (isNoun && !nth) queries.push(...kindQueries(plain));
  return rest && !ordinalOf(rest)
    ? [...queries, ...labelQueries(rest, true).map((each) => ({ ...each, nth }))]
    : queries;
}

export function placeOf(phrase: Phrase): Pick<Description, 'within' | 'inDialog'> {
  if (phrase.has(THE_DIALOG)) return { inDialog: true };
  const place = phrase.trim(PLACE_OPENING);
  const quotation = place.trim(ARTICLE).trim(PLACE_NOUN);
  // The matcher itself tries unquoted words with and without their article and noun.
  return { within: quotation.isQuoted ? quotation.text : place.text };
}

/** "Ann's Delete" is Delete in the row of Ann. */
function ownedQueries(phrase: Phrase): Description[] {
  const owner = selectorIn(phrase.text) ? undefined : POSSESSIVE.exec(phrase.outline);
  if (!owner) return [];
  const place = placeOf(phrase.slice(0, owner.index));
  return labelQueries(phrase.slice(owner.index + owner[0].length), true).map((query) => placed(query, place));
}

function placed(query: Description, place: Pick<Description, 'within' | 'inDialog'>): Description {
  const within = [query.within, place.within].filter(Boolean).join(' in ');
  return { ...query, ...place, ...(within && { within }) };
}

/** Every way to read words that name a control, the most literal first. */
export function queriesOf(phrase: Phrase): Description[] {
  const inPlaces = phrase
    .splits(PLACE_WORDS)
    .flatMap(([label, place]) => labelQueries(label).map((query) => placed(query, placeOf(place))));
  const all = [...labelQueries(phrase), ...inPlaces, ...ownedQueries(phrase)];
  return [...new Map(all.map((query) => [JSON.stringify(query), query])).values()].slice(0, MOST_QUERIES);
}
