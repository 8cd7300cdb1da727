// Reads places that are named by their position, such as "the second row of Variants" and "the header row".

/** Where a row or a column stands among its like. */
export interface Position {
  /** From 1. A header row is 0. */
  nth: number;
  isLast?: boolean;
}

export interface Positions {
  row?: Position;
  column?: Position;
}

/** A place by its position. `nth` is -1 for the last, and 0 for the header row. */
export interface PositionedPlace {
  of: keyof Positions;
  nth: number;
  /** The words for what holds it, or crosses it. */
  rest?: string;
  /** Written as in "row 7", which may also be what the page calls a row. */
  isNumbered?: boolean;
}

const ORDINAL_WORDS = 'first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth'.split(' ');
export const ORDINAL = `${ORDINAL_WORDS.join('|')}|last|[1-9]\\d{0,3}(?:st|nd|rd|th)`;
const ROW_NOUN = 'row|line|item|entry|card';
const REST = '(?: (?:of|in|under) (.+))?$';
const BY_ORDINAL = new RegExp(`^(?:the )?(${ORDINAL}) (?:(.+?) )??(${ROW_NOUN}|column)${REST}`, 'i');
const BY_NUMBER = new RegExp(`^(row|column) ([1-9]\\d{0,3})${REST}`, 'i');
const HEADER = new RegExp(
  `^(?:the )?(?:(?:table )?(?:header|heading|head) row|(?:table|column) head(?:er)?|header)${REST}`,
  'i',
);
const ANY_LIST = /^(?:the )?(?:table|list|grid)$/i;

/** The number of a word that fits `ORDINAL`, from 1; -1 for "last". */
export function numberOfOrdinal(word: string): number {
  const lower = word.toLowerCase();
  return lower === 'last' ? -1 : ORDINAL_WORDS.indexOf(lower) + 1 || Number.parseInt(lower, 10);
}

function placeAt(noun: string, nth: number, ...holders: (string | undefined)[]): PositionedPlace {
  const rest = holders.filter((words) => words && !ANY_LIST.test(words) && words !== 'table').join(' in ');
  return { of: noun.toLowerCase() === 'column' ? 'column' : 'row', nth, rest: rest || undefined };
}

export function positionedPlace(within: string): PositionedPlace | undefined {
  const [, ordinal, adjective, noun = '', holder] = BY_ORDINAL.exec(within) ?? [];
  if (ordinal) {
    // "The second Milk row" counts only the rows of Milk, which a row's own position does not tell.
    return adjective && !ANY_LIST.test(adjective) ? undefined : placeAt(noun, numberOfOrdinal(ordinal), holder);
  }
  const [, numbered, number, rest] = BY_NUMBER.exec(within) ?? [];
  if (numbered) return { ...placeAt(numbered, Number(number), rest), isNumbered: true };
  const header = HEADER.exec(within);
  return header ? placeAt('row', 0, header[1]) : undefined;
}

export function standsAt({ of, nth }: PositionedPlace, positions: Positions = {}): boolean {
  return nth < 0 ? positions[of]?.isLast === true : positions[of]?.nth === nth;
}
