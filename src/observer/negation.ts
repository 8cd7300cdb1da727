// Tells whether a clause negates the words that come next: "Saved" is not shown by "could not be saved".

/** How many characters before the words are looked at. */
const REACH = 60;

/** Words that may stand between a negation and what it negates. */
const LINKS =
  '(?:(?:yet|be|been|being|get|got|is|are|was|were|has|have|had|could|can|will|quite|(?!only)\\p{L}+ly|mehr|encore|été|être|pu|se|ha|han|pudo|sido|foi|è|stat[oa]|был[аои]?) )';
const NEGATOR =
  '(?:not|never|cannot|no longer|nothing|none|(?:failed|unable|not able|yet) to|no|nicht|kein\\p{L}*|pas|jamais|non|não|niet|не)';

const NEGATED = new RegExp(
  [
    `(?:(?<![\\p{L}\\p{N}-])${NEGATOR}|\\p{L}n't) ${LINKS}{0,4}$`,
    `(?<![\\p{L}\\p{N}-])no (?:\\p{L}+ ){1,2}(?:is|are|was|were|has|have|could) ${LINKS}{0,3}$`, // no changes were ¦saved
    '(?:未|没有|沒有|无法|無法)$',
  ].join('|'),
  'u',
);
/** "No changes saved". A capital starts something else, as "Continue" does after "No thanks". */
const NO_SUBJECT = /(?<![\p{L}\p{N}-])no \p{L}+s $/u;

/** `text` is folded, with a line for each block, and `at` is where the words start. */
export function isNegated(text: string, at: number, startsWithCapital: boolean): boolean {
  const before = text.slice(Math.max(0, at - REACH), at);
  return NEGATED.test(before) || (!startsWithCapital && NO_SUBJECT.test(before));
}
