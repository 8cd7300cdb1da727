// Grades how well the words of `within` name an element's row or section.
import { Within } from './grades.js';
import type { ElementFacts } from './model.js';
import { positionedPlace, standsAt } from './naming/positions.js';
import { phrasesOf } from './phrases.js';
import { hasSameAccents, isSpelledOtherwise } from './spelling.js';
import { bare, fold, hasWords, indexOfWords, wordsOf } from './wording.js';

export type Placed = Partial<
  Pick<
    ElementFacts,
    'role' | 'row' | 'columns' | 'sections' | 'context' | 'group' | 'phrases' | 'mention' | 'positions'
  >
>;

const CONTAINER_WORD =
  /^the | (?:rows?|line|entry|column|section|dialog|modal|form|card|panel|group|menu|list|table|frame|item)$/g;
/** Words of a heading that do not say which section it is: "Your billing details" is the section "billing". */
const HEADING_FILLER = /^(?:your|my|the) | (?:address|details|info|information|settings|options|preferences)$/gi;
/** The number in a name such as "Order #1042". */
const OWN_NUMBER = /^\p{L}+ (#?\d[\w.-]*)(?:$|[,:]? )/u;
/** What may stand between two names of one place, as in "Milk in the Basket" and "Ann Lee, Leeds". */
const JOINT = /(?: (?:row|column|section|card))?(?:[,;] | [·|/>-] | (?:in|of|for|under|from|with|and|at|on) )(?:the )?/;
/** The column that words are held to, as in "Name = Ann". It follows the start or a " · ". */
const IN_COLUMN = /(?<=^| · )((?:(?! · ).)+?) = ((?:(?! · ).)+)/g;

/** The form in which two names are compared. Brackets and a number's sign are decoration. */
function keyOf(text: string): string {
  return bare(text.replace(/#(?=\d)|[()[\]·|]| - /g, ' ').replaceAll(' & ', ' and ')) || fold(text);
}

/** The names that an element's surroundings go by. Phrases are worked out only for texts that could hold the words. */
function namesOf({ row = [], sections = [], group = '', context = '', phrases = {} }: Placed, words: string) {
  const [first = keyOf(words)] = wordsOf(words);
  const mayHold = (text: string): boolean => keyOf(text).includes(first);
  const titles = [...sections, group].filter(Boolean);
  const ownNumber = OWN_NUMBER.exec(row[0] ?? '')?.slice(1) ?? [];
  const neighbours = row.slice(1).map((piece, at) => `${row[at]} ${piece}`);
  const rowPhrases = [...row, ...(phrases.row ?? [])].flatMap((text, at) =>
    mayHold(text) ? phrasesOf(text, at > 0 && at < row.length) : [],
  );
  const sectionPhrases = [...titles, ...(phrases.sections ?? [])]
    .filter(mayHold)
    .flatMap((text) => phrasesOf(text))
    .flatMap((text) => [text, text.replace(HEADING_FILLER, '')]);
  return [
    [Within.row, [...row, context]],
    [Within.section, titles],
    [Within.rowPhrase, [...rowPhrases, ...ownNumber, ...neighbours]],
    [Within.sectionPhrase, sectionPhrases],
  ] as const;
}

/** The grade at which the words are one whole name of the place. */
function gradeAsOneName(words: string, element: Placed): Within {
  const wanted = keyOf(words);
  let best: Within = Within.none;
  for (const [grade, names] of wanted ? namesOf(element, words) : []) {
    const equal = names.filter((name) => keyOf(name) === wanted && !isSpelledOtherwise(words, name));
    if (equal.some((name) => hasSameAccents(words, name))) return grade;
    if (equal.length) best = Within.unaccented;
  }
  return best;
}

/** Whether the words are whole cells in a row, in any order. A bare number could be from any column, so it is left out. */
function isMadeOf(wanted: string, cells: string[]): boolean {
  return cells.some((cell, at) => {
    if (/^\d*$/.test(cell)) return false;
    return (
      wanted === cell ||
      (wanted.startsWith(`${cell} `) && isMadeOf(wanted.slice(cell.length + 1), cells.toSpliced(at, 1)))
    );
  });
}

/**
 * Whether every word is somewhere in the pieces. A number counts only next to the word before it, so "Invoice 7" does
 * not match the row of invoice 8 that has a 7 in another cell.
 */
function isScattered(words: string[], pieces: string[]): boolean {
  const text = pieces.map((piece) => wordsOf(piece).join(' ')).join(' ');
  const terms = words.map((word, index) => (/^\d+$/.test(word) && index ? `${words[index - 1]} ${word}` : word));
  return terms.length > 1 && terms.every((term) => indexOfWords(text, term) >= 0);
}

function gradeWords(words: string, element: Placed): Within {
  const asOneName = gradeAsOneName(words, element);
  if (asOneName) return asOneName;
  const row = element.row ?? [];
  const sections = [...(element.sections ?? []), element.group ?? ''];
  const printed = words.split(' · ').map(keyOf);
  if (printed.length > 1 && printed.every((part) => row.some((piece) => keyOf(piece) === part))) return Within.row;
  const parts = fold(words).split(JOINT);
  if (parts.length > 1 && parts.every((part) => gradeAsOneName(part, element))) return Within.together;
  const cells = [...row, ...sections].filter((cell) => !isSpelledOtherwise(words, cell));
  if (isMadeOf(keyOf(words), cells.map(keyOf))) return Within.together;
  if (row.some((piece) => hasWords(piece, words))) return Within.rowPart;
  if (sections.some((section) => hasWords(section, words))) return Within.sectionPart;
  return isScattered(wordsOf(words), [...row, ...sections]) ? Within.scattered : Within.none;
}

/** Gives a test of whether a text is, as a whole, the name in `within`. */
export function namesPlace(within: string): (text: string) => boolean {
  const keys = [within, fold(within).replace(CONTAINER_WORD, '')].map(keyOf);
  return (text) => keys.includes(keyOf(text));
}

/** Whether the words are the first text of the element's row, numbers and initials aside. */
export function isTitleOfRow(within: string, { row = [] }: Placed): boolean {
  const isName = namesPlace(within);
  return isName(row.find((text) => isName(text) || /\p{L}{3}/u.test(text)) ?? '');
}

/**
 * The grade at which the element stands where `within` says, as in "the second row of Variants". "row 7" yields to a row
 * that has those very words, and ties with one that starts with the number 7.
 */
function gradePosition(within: string, element: Placed): Within {
  const place = element.positions && positionedPlace(within);
  if (!place) return Within.none;
  const hasNumber = place.isNumbered && place.of === 'row' && keyOf(element.row?.[0] ?? '') === String(place.nth);
  if (!hasNumber && !standsAt(place, element.positions)) return Within.none;
  if (place.rest && gradeWithin(place.rest, element) <= Within.rowPart) return Within.none;
  return place.isNumbered ? Within.rowPhrase : Within.row;
}

/** The element's row with only the cells of one column. */
function columnOf(name: string, { row = [], columns = [], phrases }: Placed): Placed & { row: string[] } {
  const cells = row.filter((_, at) => keyOf(columns[at] ?? '') === keyOf(name));
  const others = row.filter((text) => !cells.includes(text));
  const isOwn = (phrase: string): boolean =>
    cells.some((text) => text.includes(phrase)) && !others.some((text) => text.includes(phrase));
  return { row: cells, phrases: { row: phrases?.row?.filter(isOwn) } };
}

/** How well the element's row or sections carry the words of `within`. */
export function gradeWithin(within: string, element: Placed): Within {
  if (!element.columns || !within.includes(' = ')) return gradePlace(within, element);
  let isInColumns = true;
  const words = within.replace(IN_COLUMN, (whole, name: string, text: string) => {
    const column = columnOf(name, element);
    if (!column.row.length) return whole;
    isInColumns &&= gradeWords(text, column) > Within.rowPart;
    return text;
  });
  return isInColumns ? gradePlace(words, element) : gradeAsOneName(within, element);
}

function gradePlace(within: string, element: Placed): Within {
  if (element.mention === within) return Within.rowPart;
  const isListed = element.role === 'option' && fold(within) === 'the list';
  const asListed = isListed ? Within.together : Within.none;
  const asTyped = Math.max(gradePosition(within, element), gradeWords(within, element), asListed) as Within;
  const shortened = fold(within).replace(CONTAINER_WORD, '');
  return asTyped >= Within.section || shortened === fold(within)
    ? asTyped
    : (Math.max(asTyped, gradeWords(shortened, element)) as Within);
}

/**
 * A quick test for a long list, of whether a place with these texts is worth grading: it has one of the words, and the
 * last number among them.
 */
export function placeFilter(within: string): (texts: string[]) => boolean {
  const words = wordsOf(within.replace(IN_COLUMN, '$2'));
  const number = words.findLast((word) => /^\d+$/.test(word));
  const needed = number ? [number] : words;
  return (texts) => {
    const text = bare(texts.join(' '));
    return !needed.length || needed.some((word) => text.includes(word));
  };
}
