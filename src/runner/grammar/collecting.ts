// Parses the words after `collect`: a list by its name or its columns, and whether its other pages are wanted.
import type { Phrase } from '../../observer/naming/phrase.js';
import type { ListQuery } from '../../rows/list.js';
import type { Parsed } from './builders.js';

const EVERY_PAGE =
  /,?\s(?:from|on|across|over|through)\s+(?:(?:every|each)\s+page|all\s+(?:(?:of\s+)?(?:the|its)\s+)?pages)$/i;
const THIS_PAGE = /\s(?:from|on)\s+(?:this|the|the\s+current)\s+page$/i;
const LEADING = /^(?:(?:all|every)\s+(?:of\s+)?)?(?:the\s+)?(?:(?:whole|entire|full)\s+)?/i;
const ORDINALS = ['last', '', 'first', 'second', 'third', 'fourth', 'fifth'];
const ORDINAL = /^(first|second|third|fourth|fifth|last)\s+(?=.*\b(?:table|grid|list)\b)/i;
const NOUN = '(?:data\\s+)?(?:table|grid|list|cards|feed|rows?)';
const ANY_LIST = new RegExp(`^(?:${NOUN}|(?:search\\s+)?results|items|entries|records|data|everything)$`, 'i');
const NOUN_FIRST = new RegExp(`^${NOUN}\\s+(?:of|in|from)\\s+`, 'i');
const NOUN_LAST = new RegExp(`\\s${NOUN}$`, 'i');

/** The list that the words name, if they have a noun such as "table". */
export function listNamed(phrase: Phrase): ListQuery | undefined {
  const whole = phrase.trim(LEADING);
  const [, ordinal = ''] = ORDINAL.exec(whole.outline) ?? [];
  const words = whole.trim(ORDINAL);
  const kind = {
    nth: ORDINALS.indexOf(ordinal.toLowerCase()) - 1 || undefined,
    isTable: words.has(/\b(?:table|grid)\b/i),
  };
  if (words.has(ANY_LIST)) return kind;
  const inner = words.without(NOUN_FIRST);
  if (inner) return { ...kind, ...(listNamed(inner) ?? { name: inner.trim(LEADING).text }), isTable: kind.isTable };
  const name = words.without(NOUN_LAST);
  return name && { ...kind, name: name.text };
}

function columnsIn(phrase: Phrase): string[][] {
  const words = phrase
    .trim(LEADING)
    .trim(/^columns?\s/i)
    .trim(/\s(?:columns?|fields)$/i);
  const split = (joint: RegExp): string[] => words.pieces(joint).map((piece) => piece.trim(/^the\s/i).text);
  // A column's own name may have "and" in it.
  return [[words.text], split(/,\s*(?:and\s)?/gi), split(/,\s*(?:and\s)?|\s(?:and|&)\s/gi)].filter((names) =>
    names.every(Boolean),
  );
}

export function parseCollect(rest: Phrase): Parsed {
  const isEveryPage = rest.has(EVERY_PAGE);
  const phrase = rest.trim(EVERY_PAGE).trim(THIS_PAGE);
  const list = listNamed(phrase);
  const ofList = phrase.splits('from|of|in|for').flatMap(([columns, source]) => {
    const query = listNamed(source) ?? { name: source.trim(LEADING).text };
    return columnsIn(columns).map((names) => ({ ...query, columns: names }));
  });
  const named = { name: phrase.trim(LEADING).text };
  const byColumns = columnsIn(phrase).map((columns) => ({ columns }));
  // "the products" is a list before it is its column Product, and "Price" is a column before it is a list.
  const others = phrase.has(/^(?:the|all|every)\s(?!.*\scolumns?$)/i) ? [named, ...byColumns] : [...byColumns, named];
  const queries = list ? [list, ...ofList, ...(list.name ? byColumns : [])] : [...others, ...ofList];
  // "Collect your reward" may be a button, or a task for a model.
  return {
    kind: 'collect',
    words: phrase.raw,
    queries,
    isEveryPage,
    loose: !list && !isEveryPage,
  };
}

/** Whether words that start as a step does are more columns, as in "collect Name and Type from every page". */
export function namesColumns(rest: Phrase): boolean {
  const isLast = rest.has(EVERY_PAGE) && !rest.has(/\b(?:collect|then)\s/i);
  return (
    isLast || rest.has(/^\p{Lu}/u) || rest.has(/^(?!submit|re(?:load|fresh)|screenshot)\w+(?:$|,|\s(?:and|from|of)\s)/)
  );
}
