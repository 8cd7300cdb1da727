// Picks among the ways to read the words that name a control, by what the page bears out.
import { Grade } from '../grades.js';
import { CANDIDATES_LISTED } from '../matcher.js';
import type { Description, Match, PageElement } from '../model.js';

/** How well the matched elements carry the label that was looked for. */
export function gradeOf(match: Match): Grade {
  return (match.kind !== 'none' && match.evidence?.grade) || Grade.none;
}

export function elementsOf(match: Match): PageElement[] {
  return match.kind === 'one' ? [match.element] : match.kind === 'ambiguous' ? match.candidates : [];
}

function markStandIn({ kind }: Description, match: Match): Match {
  if (kind !== 'editor' || match.kind !== 'one' || match.element.multiline !== 'plain') return match;
  return { ...match, evidence: { ...match.evidence, grade: gradeOf(match), isStandIn: true } };
}

/**
 * Tries each query and returns the best match. A control beats plain text, a whole name beats part of a name, and a
 * single match beats several.
 */
export async function bestMatch<Query extends Description>(
  queries: readonly Query[],
  look: (query: Query) => Promise<Match>,
): Promise<{ match: Match; query?: Query }> {
  // Near misses of a query that names a place come first, since they are ordered by how near their rows are.
  const near: PageElement[] = [];
  let best: { match: Match; query: Query; score: number } | undefined;
  for (const query of queries) {
    const match = markStandIn(query, await look(query));
    const [first] = elementsOf(match);
    if (match.kind === 'none') near[query.within ? 'unshift' : 'push'](...match.candidates);
    if (!first) continue;
    const grade = Math.min(gradeOf(match), Grade.same);
    // A label wins over a kind even where several controls carry it, and a canvas is as good as a control.
    const score = (first.plain && !query.kind ? 0 : 20) + grade * 2 + Number(match.kind === 'one' && !query.kind);
    if (!best || score > best.score) best = { match, query, score };
    if (match.kind === 'one' && grade === Grade.same && !first.plain) break;
  }
  const candidates = [...new Map(near.map((element) => [element.ref, element])).values()];
  return best ?? { match: { kind: 'none', candidates: candidates.slice(0, CANDIDATES_LISTED) } };
}
