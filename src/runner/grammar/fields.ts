import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import type { Phrase } from '../../observer/naming/phrase.js';
import { placeOf, queriesOf } from '../../observer/naming/queries.js';
import type { Op } from '../../ops/schema.js';
import type { SetStep, TargetQuery } from '../step.js';
import { loosely, type Parsed, targeted } from './builders.js';

// Steps that give a field a value.

const VALUE_OPENING = /^(?:the\s+)?(?:(?:text|value|words?|phrase|string|name|number|date|option)\s+)?/i;
const BOX_BESIDE = /^(?:the\s+)?(?:check ?box|box|switch|toggle)\s+(?:next\s+to|beside|for|in)\s+/i;
const LIST_JOINT = /,\s+(?:and\s+)?|\sand\s/gi;
const MOST_LISTED = 20;

function isMarkedOff(phrase: Phrase): boolean {
  return phrase.isQuoted || phrase.has(/^\ue001+$/);
}

/**
 * The value that the words give. In `the text "Hi"` it is the quotation; with no quotation or `{{name}}`, it is all the
 * words.
 */
function valueIn(phrase: Phrase): Phrase {
  const inner = phrase.trim(VALUE_OPENING).trim(/\soption$/i);
  return isMarkedOff(inner) ? inner : phrase;
}

/** Parses what follows "type". A bare quotation, as in `type "Hi"`, makes a step that names no field. */
export function typing(phrase: Phrase): Parsed {
  const value = valueIn(phrase);
  return isMarkedOff(value)
    ? { kind: 'set', verb: 'type', isLiteral: true, queries: [{ label: '', value: value.text }] }
    : setting('type', valueThenField(phrase, 'into', 'in'));
}

/**
 * "write a greeting in Message" only describes its text, so "write" makes a step only with a quotation or a `{{name}}`.
 */
export function writing(phrase: Phrase): Parsed {
  return setting(
    'type',
    valueThenField(phrase, 'into', 'in').filter(([, value]) => isMarkedOff(valueIn(value))),
  );
}

export function parseToggle(
  state: boolean | undefined,
  given: Partial<TargetQuery> = { prefer: CHECKABLE_ROLES },
): (label: Phrase) => Parsed {
  const traits = { ...given, checkable: true };
  const op: Op = state === undefined ? { op: 'toggle' } : { op: 'toggle', state };
  return (label) => {
    const row = label.without(BOX_BESIDE);
    if (row) {
      const named = [...queriesOf(row), { label: '', ...placeOf(row) }];
      return { kind: 'op', op, target: { queries: named.map((query) => ({ ...query, roles: CHECKABLE_ROLES })) } };
    }
    const pieces = state === undefined ? [] : label.pieces(LIST_JOINT);
    const isList = pieces.length > 1 && pieces.length <= MOST_LISTED;
    const listed = isList ? pieces.flatMap((piece) => targeted(op, piece, traits).target ?? []) : undefined;
    return { ...targeted(op, label, traits), listed };
  };
}

export function setting(verb: SetStep['verb'], pairs: [field: Phrase, value: Phrase][]): Parsed {
  const queries = pairs.flatMap(([field, value]) => {
    const literal = queriesOf(field).map((query) => ({ ...query, value: valueIn(value).text }));
    // In "set Quantity to 3 in Linen apron", the words after "in" may be the field's place or part of the value. They
    // are surely the place only when the value is quoted, or is a number before "the … row".
    const trailing = (verb === 'set' ? value.splits('in|for') : []).map(([start, place]) => ({
      isCertain: start.isQuoted || (start.has(/^[\d.,]+$/) && place.has(/^the\s.+\s(?:row|section)$/i)),
      queries: queriesOf(field).map((query) => ({ ...query, ...placeOf(place), value: start.text })),
    }));
    return (
      trailing.find(({ isCertain }) => isCertain)?.queries ?? [...literal, ...trailing.flatMap((each) => each.queries)]
    );
  });
  const isLiteral = pairs.some(([, value]) => value.has(/\ue000/));
  return queries.length ? { kind: 'set', verb, isLiteral, queries: queries.slice(0, 48) } : undefined;
}

/**
 * The ways to cut "A into B" into field and value. Later cuts come first, because labels are short and texts are long.
 */
export function valueThenField(phrase: Phrase, ...wordings: string[]): [Phrase, Phrase][] {
  const cuts = wordings.map((words) => phrase.splits(words)).find((found) => found.length) ?? [];
  const afterQuotation = cuts.filter(([value]) => valueIn(value).isQuoted);
  return (afterQuotation.length ? afterQuotation : cuts)
    .map(([value, field]): [Phrase, Phrase] => [field, value])
    .reverse();
}

export function parseUpload(phrase: Phrase): Parsed {
  const [[field, path] = []] = valueThenField(phrase, 'to|into|in');
  const op: Op = { op: 'upload', path: (path ?? phrase).trim(/^(?:the\s+)?file\s+/i).text };
  if (field) return targeted(op, field, { prefer: ['file'] });
  const isPath = phrase.isQuoted || phrase.has(/[./\\\ue001]/);
  return isPath ? { kind: 'op', op, target: { queries: [{ label: '', roles: ['file'] }] } } : undefined;
}

export function choose(phrase: Phrase): Parsed {
  const choice = { kind: 'choose', target: { queries: queriesOf(phrase) }, loose: true } as const;
  const certain = setting('select', valueThenField(phrase, 'in|from'));
  return certain ?? loosely(setting('select', valueThenField(phrase, 'as|for'))) ?? choice;
}
