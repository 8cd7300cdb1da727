// The phrases of a text: the parts that its punctuation, or a count or price, sets off from the rest.

/** Punctuation inside a token sets nothing off, so an address, a number and "Pre-production" stay whole. */
const MARK = /\s[-–—/>›»→]+\s|[|·•—()[\]<>"“”«»、。，：；（）「」]|[,:;.!?](?:\s|$)/gu;
const PRICE = /[-+]?\p{Sc} ?\d[\d.,]*\d?|(?<!\S)\d[\d.,]* ?(?:\p{Sc}(?!\d)|(?:USD|EUR|GBP|CHF|kr|zł)(?!\p{L}))/gu;
const BREAK = new RegExp(`${PRICE.source}|${MARK.source}`, 'gu');
const LEADING_COUNT = /^\d+ ?[x×]? (?=\p{L})/u;
/** "Milk 2", "Milk x2", "Milk 1.5 l", "Basket 3 items" and "Backup 2024-05-01". */
const TRAILING_COUNT = /(?<=\S) (?:[x×#] ?)?\d[\d.,:/-]*[+%]?(?: ?\p{Ll}+(?: ago| left| in stock)?)?$/u;
/** Three words in a row, the last two in lower case, are running text. */
const RUNNING_TEXT = /\p{L} \p{Ll}+ \p{Ll}/u;
const MOST_PARTS = 12;

/**
 * Each run of parts between breaks: "Apron, blue (2)" gives "Apron", "Apron, blue", "blue" and so on. In a remark, which
 * is running text that may mention other things, only the runs that open the text count.
 */
export function phrasesOf(text: string, mayBeRemark: boolean = false): string[] {
  const breaks = [...text.matchAll(BREAK)].slice(0, MOST_PARTS);
  const starts = [0, ...breaks.map(({ index, 0: mark }) => index + mark.length)];
  const ends = [...breaks.map(({ index }) => index), text.length];
  const opening = mayBeRemark && RUNNING_TEXT.test(text) ? [0] : starts;
  const runs = opening.flatMap((start) =>
    ends.filter((end) => end > start).map((end) => text.slice(start, end).trim()),
  );
  const uncounted = runs.flatMap((run) => [run.replace(LEADING_COUNT, ''), run.replace(TRAILING_COUNT, '')]);
  return [...new Set([...runs, ...uncounted])].filter(Boolean);
}
