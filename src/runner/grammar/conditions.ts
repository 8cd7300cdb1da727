// The words that make a step conditional: "… if it is there" and `if "Saved" shows, …`.

import type { Phrase } from '../../observer/naming/phrase.js';
import type { Condition } from '../step.js';
import { awaitedWords } from './waits.js';

const THERE = '(?:there|present|shown|showing|visible|displayed|available|open)';
const IF_THERE = new RegExp(
  `,?\\s\\(?(?:only\\s+)?if\\s+(?:(?:(?:it|one|they)(?:\\s+is|\\s+are|['’]s|['’]re)\\s+)?${THERE}|(?:it|one|they)\\s+(?:appears?|shows?(?:\\s+up)?|exists?)|there(?:\\s+is|['’]s)\\s+one|any|asked|prompted)\\)?$`,
  'i',
);
/** After a text to type, only these words are surely no part of it. */
export const IF_IT_IS_THERE = /\sif\s+(?:it(?:\s+is|['’]s)\s+(?:there|present|shown|visible)|.*\ue000.*)\)?$/i;
const OTHERWISE = /\b(?:else|otherwise|if\s+not)\b/i;
export const IF_CLAUSE = /^if\s+([^,\n]{1,400}?)(?:,\s*(?:then\s+)?|\s+then\s+)/i;
const IS_THERE = /\s(?:is|are)\s+(?:there|present|showing|on\s+the\s+page)$/i;
const IS_NOT_THERE = new RegExp(
  `\\s(?:(?:is|are)(?:\\s+not|n['’]t)\\s+${THERE}|does(?:\\s+not|n['’]t)\\s+(?:show|appear))$`,
  'i',
);

/** Only quoted words make a condition, since any others may be a claim for a model to judge. */
function conditionOf(phrase: Phrase): Condition | undefined {
  const absent = phrase.without(IS_NOT_THERE);
  const { words, gone } = awaitedWords(absent ?? phrase.trim(IS_THERE));
  return words.isQuoted && words.text.trim() ? { words: words.text, gone: gone || absent !== undefined } : undefined;
}

/** Cuts a conditional step into its body and its condition. "if it is there" gives no condition. */
export function cutCondition(phrase: Phrase): { body: Phrase; condition?: Condition } | undefined {
  if (!phrase.has(/\bif\s/i) || phrase.has(OTHERWISE)) return undefined;
  const [opening, clause = ''] = IF_CLAUSE.exec(phrase.outline) ?? [];
  if (opening) {
    const start = opening.indexOf(clause, 2);
    const condition = conditionOf(phrase.slice(start, start + clause.length));
    return condition && { body: phrase.slice(opening.length), condition };
  }
  const body = phrase.without(IF_THERE);
  if (body) return { body };
  const [before, after] = phrase.splits('if').at(-1) ?? [];
  const condition = after && !after.isQuoted ? conditionOf(after) : undefined;
  return before && condition && { body: before.trim(/,$/), condition };
}
