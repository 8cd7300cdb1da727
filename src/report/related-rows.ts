// Picks the rows that bear on a failed run, for its table to lead with.

import type { PageElement } from '../observer/model.js';
import { related } from '../policy/relevance.js';
import type { RunResult } from '../runner/result.js';

const MOST_RELATED = 8;
const MOST_BY_WORDS = 5;

/** The words of the step that failed, without its verb, and what the failure and the failed checks quote. */
function wordsAtFault(result: RunResult): string {
  const step = result.remaining[0]?.replace(/^\S+\s+/, '');
  const checks = result.verdict?.results.filter(({ ok }) => !ok).map(({ detail }) => detail) ?? [];
  const reasons = [result.status === 'done' ? '' : result.cause, ...checks];
  return [step, ...reasons.map((reason) => /"([^"]+)"/.exec(reason)?.[1])].filter(Boolean).join(' ');
}

function isUnfilled({ required, value, checked }: PageElement): boolean {
  return required === true && (checked === false || value === '');
}

/**
 * The control that the last action aimed at, the fields that the page objects to or that the control's form still
 * needs, and the controls that share words with what failed. Best first.
 */
export function relatedRows(result: RunResult): PageElement[] {
  const { elements = [] } = result.page ?? {};
  const last = result.trace.at(-1);
  const isAtFault = last?.outcome === 'failed' || !result.remaining.length || last?.step === result.remaining[0];
  const aimedAt = elements.filter(({ ref }) => isAtFault && ref === last?.ref);
  const form = aimedAt[0]?.form;
  const byRank = elements.toSorted((a, b) => a.rank - b.rank);
  const rows = new Set([
    ...aimedAt,
    ...byRank.filter(({ invalid }) => invalid !== undefined),
    ...byRank.filter((element) => form !== undefined && element.form === form && isUnfilled(element)),
    ...related(wordsAtFault(result), byRank, ({ name, context = '' }) => `${name} ${context}`).slice(0, MOST_BY_WORDS),
  ]);
  return [...rows].slice(0, MOST_RELATED);
}
