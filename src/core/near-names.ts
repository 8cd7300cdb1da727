// Finds which of our names a caller meant by one that we do not have. A near name is told, and never taken in its place.

/** Our name, then what other tools call it, with spaces between. Earlier entries win. */
export type OtherNames = readonly (readonly [ours: string, theirs: string, remark?: string])[];

export interface NearName {
  name: string;
  /** What else differs, such as the unit. */
  remark?: string;
}

const SHORTEST_TYPO = 4;
const LONGEST_TYPO = 40;

/** `fullPage`, `full_page` and `full-page` are one name. */
function bare(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, '');
}

function withOneLetterLess(word: string): string[] {
  return [word, ...Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1))];
}

/** A letter more, less or other, or two letters swapped. */
function isTypoOf(word: string, name: string): boolean {
  if (Math.min(word.length, name.length) < SHORTEST_TYPO - 1 || word.length > LONGEST_TYPO) return false;
  if (Math.max(word.length, name.length) < SHORTEST_TYPO || word[0] !== name[0]) return false;
  return withOneLetterLess(word).some((shorter) => withOneLetterLess(name).includes(shorter));
}

export function nearName(given: string, known: readonly string[], others: OtherNames): NearName | undefined {
  const word = bare(given);
  const respelled = known.find((name) => bare(name) === word);
  if (respelled) return { name: respelled };
  const entry = others.find(([ours, theirs]) => known.includes(ours) && theirs.split(' ').map(bare).includes(word));
  if (entry) return { name: entry[0], remark: entry[2] };
  const meant = known.find((name) => isTypoOf(word, bare(name)));
  return meant === undefined ? undefined : { name: meant };
}
