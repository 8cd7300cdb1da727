// Turns the words that name a control, such as "the second Edit button in Billing", into queries for the matcher.

import { CHECKABLE_ROLES, FIELD_ROLES } from '../../observer/matcher.js';
import type { Role } from '../../observer/model.js';
import type { TargetQuery } from '../step.js';
import type { Phrase } from './phrase.js';

export const ARTICLE = /^(?:the|my)\s+/i;
const PLACE_WORDS = 'in|inside|within|for|next to|beside|under|on|of';
const PLACE_OPENING = /^(?:the\s+)?(?:row|line|card|item|entry|section)\s+(?:for|of|with|named|called|containing)\s+/i;
const PLACE_NOUN = /\s(?:row|line|section|dialog|modal|form|card|panel|group|menu|list|table|frame|item)$/i;
const THING_NOUN = /\s(?:column|list|section|area|zone|card|item|image|row|heading)$/i;
const THE_DIALOG = /^(?:the\s+)?(?:confirmation\s+)?(?:dialog|modal|pop-?up|overlay)$/i;
const ORDINALS = ['first|1st', 'second|2nd', 'third|3rd', 'fourth|4th', 'fifth|5th'].map(
  (words) => new RegExp(`^(?:${words})(?:\\s+|$)`, 'i'),
);
const LAST = /^last(?:\s+|$)/i;
const MOST_QUERIES = 24;

/** Nouns that people put beside a label, and what they say of the control. Almost anything gets called a button. */
const KINDS: [string, Pick<TargetQuery, 'roles' | 'prefer'>][] = [
  ['radio(?: button)?', { roles: ['radio', 'menuitemradio'] }],
  ['menu item', { prefer: ['menuitem', 'menuitemcheckbox', 'menuitemradio'] }],
  ['check ?box|switch|toggle', { roles: [...CHECKABLE_ROLES, 'button'], prefer: CHECKABLE_ROLES }],
  ['button|icon', { prefer: ['button'] }],
  ['link', { roles: ['link', 'clickable', 'menuitem'], prefer: ['link'] }],
  ['tab', { roles: ['tab', 'link'], prefer: ['tab'] }],
  ['option', { prefer: ['option', 'radio'] }],
  ['menu|drop-?down(?: menu| list)?', { prefer: ['combobox', 'button', 'menuitem'] }],
  ['(?:text |input )?(?:field|box)|input|slider', { roles: [...FIELD_ROLES, 'checkbox', 'file'] satisfies Role[] }],
];
const KIND_PATTERNS = KINDS.map(([nouns, traits]) => ({
  after: new RegExp(`\\s(?:${nouns})$`, 'i'),
  before: new RegExp(`^(?:${nouns})\\s+(?:(?:labell?ed|named|called)\\s+|(?=\\ue000))`, 'i'),
  traits,
}));

/** Reads a leading ordinal such as "second". `nth` counts from 1 and is -1 for "last"; `rest` is the words after it. */
export function ordinalOf(phrase: Phrase): { nth: number; rest: Phrase | undefined } | undefined {
  const pattern = [LAST, ...ORDINALS].find((each) => phrase.has(each));
  return pattern && { nth: ORDINALS.indexOf(pattern) + 1 || -1, rest: phrase.without(pattern) };
}

/** "the second Edit button" is tried as a whole label, then without "the", without "button", and without "second". */
function labelQueries(phrase: Phrase): TargetQuery[] {
  const plain = phrase.trim(ARTICLE);
  const queries: TargetQuery[] = [{ label: phrase.text }, { label: plain.text }];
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
  const { nth, rest } = ordinalOf(plain) ?? {};
  return rest && !ordinalOf(rest) ? [...queries, ...labelQueries(rest).map((each) => ({ ...each, nth }))] : queries;
}

export function placeOf(phrase: Phrase): Pick<TargetQuery, 'within' | 'inDialog'> {
  if (phrase.has(THE_DIALOG)) return { inDialog: true };
  const place = phrase.trim(PLACE_OPENING);
  const quotation = place.trim(ARTICLE).trim(PLACE_NOUN);
  // The matcher itself tries unquoted words with and without their article and noun.
  return { within: quotation.isQuoted ? quotation.text : place.text };
}

/** Every way to read words that name a control, the most literal first. */
export function queriesOf(phrase: Phrase): TargetQuery[] {
  const placed = phrase
    .splits(PLACE_WORDS)
    .flatMap(([label, place]) => labelQueries(label).map((query) => ({ ...query, ...placeOf(place) })));
  const all = [...labelQueries(phrase), ...placed];
  return [...new Map(all.map((query) => [JSON.stringify(query), query])).values()].slice(0, MOST_QUERIES);
}
