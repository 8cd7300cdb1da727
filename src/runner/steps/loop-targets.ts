import { type Evidence, Grade } from '../../observer/grades.js';
import { gradeLabel, gradeWithin } from '../../observer/matcher.js';
import type { Match, PageElement } from '../../observer/model.js';
import { isAsSure, isSureWithin } from '../../observer/sure.js';
import { bare } from '../../observer/wording.js';
import type { Op } from '../../ops/schema.js';
import { elementsOf, filled, matchAmong } from '../resolve-target.js';
import { stemOf } from '../stem.js';
import type { TargetQuery } from '../step.js';
import type { StepContext } from '../step-context.js';

// Finds the controls that a loop works through, one per row. They may share a name ("Remove"), or each name its row
// ("Remove Linen apron", "Remove Tea towel").

/** "Remove item" says no more than "Remove". */
const ANY_ROW = / (?:this )?(?:item|row|line|entry|product)$/;

/** The first run of words with no number in it: "load 20 more" gives "load". */
export function wordsWithoutCounts(words: string): string {
  return /\p{L}[\p{L}\p{M} ]*(?<! )/u.exec(words)?.[0] ?? '';
}

/** The elements that the op can still change: not disabled, and not already toggled. Covered elements come last. */
export function usable(elements: PageElement[], op: Op): PageElement[] {
  const isUnusable = ({ disabled, checked }: PageElement): boolean =>
    disabled === true || (op.op === 'toggle' && checked !== undefined && checked === op.state);
  return elements.filter((element) => !isUnusable(element)).sort((a, b) => Number(!!a.covered) - Number(!!b.covered));
}

function isPlaced(element: PageElement, { within, inDialog }: TargetQuery): boolean {
  return (!within || isSureWithin(gradeWithin(within, element))) && (!inDialog || element.inDialog === true);
}

/**
 * Whether the query's place names `element` as well as it names `first`. The printed context is left out, because it
 * changes as twins leave the page.
 */
function isPlacedAsWell(element: PageElement, first: PageElement, query: TargetQuery | undefined): boolean {
  if (!query) return true;
  const { within } = query;
  const [later, earlier] = [element, first].map(
    (each): Evidence => ({
      grade: Grade.exact,
      within: within ? gradeWithin(within, { ...each, context: undefined }) : undefined,
    }),
  ) as [Evidence, Evidence];
  return isPlaced(element, query) && isAsSure(later, earlier);
}

function queryThatNames(
  ctx: StepContext,
  element: PageElement,
  queries: readonly TargetQuery[],
): TargetQuery | undefined {
  const stems = [stemOf(element), stemOf(element).replace(ANY_ROW, '')];
  const isNamed = ({ label }: TargetQuery): boolean => stems.some((stem) => gradeLabel(label, stem) >= Grade.lead);
  return queries.map((query) => filled(ctx, query)).find((query) => isNamed(query) && isPlaced(element, query));
}

/** In a loop, several equal matches are not ambiguous: each round takes the first usable match. */
export async function firstAlike(
  ctx: StepContext,
  op: Op,
  queries: readonly TargetQuery[],
  match: Match,
): Promise<Match> {
  const remembered = await ctx.loop?.alike.get(ctx.step)?.();
  const namesItsRow = (element: PageElement): boolean =>
    stemOf(element).replace(ANY_ROW, '') !== bare(element.name) && queryThatNames(ctx, element, queries) !== undefined;
  const named = match.kind === 'none' ? match.candidates.filter(namesItsRow) : [];
  const isBest = (element: PageElement): boolean =>
    named.every((other) => isPlacedAsWell(element, other, queryThatNames(ctx, other, queries)));
  // After the first round, only the remembered controls may be taken from among the near misses.
  const equals = match.kind !== 'none' ? elementsOf(match) : remembered ? [] : named.filter(isBest);
  const alike = remembered?.length ? remembered : equals;
  const inList = ctx.rows?.among(alike) ?? alike;
  const open = usable(inList, op);
  const [first] = open;
  if (!first) return inList.length === alike.length ? match : matchAmong(inList);
  if (ctx.rows?.isUnclear(inList) && open.length > 1) return matchAmong(open);
  // The remembered controls have been held to the first round's grade already.
  return {
    kind: 'one',
    element: first,
    evidence: remembered?.length || match.kind === 'none' ? undefined : match.evidence,
  };
}

/**
 * Remembers what kind of control the first round acted on, so that later rounds find similar controls without asking
 * Jev or the caller. A control with no name cannot be remembered.
 */
export function rememberKind(
  ctx: StepContext,
  element: PageElement | undefined,
  queries: readonly TargetQuery[],
): void {
  if (!ctx.loop || ctx.loop.alike.has(ctx.step) || !element || element.plain || !stemOf(element)) return;
  const query = queryThatNames(ctx, element, queries);
  // The step names a place or a position that code could not match, so like controls elsewhere may not be meant.
  if (query?.nth || (!query && queries.some(({ within, nth }) => within ?? nth))) return;
  const countsMatter = queries.some((each) => /\d/.test(filled(ctx, each).label));
  // "Delete Milk" names one row's control in full, so "Delete Eggs" is not like it.
  const isNamedInFull =
    !query && queries.some((each) => gradeLabel(filled(ctx, each).label, element.name) >= Grade.lead);
  const wordsOf = (other: PageElement): string => (isNamedInFull ? bare(other.name) : stemOf(other));
  const kindOf = (other: PageElement): string => (countsMatter ? wordsOf(other) : wordsOf(other).replace(/\d+/g, '#'));
  const isAlike = (other: PageElement): boolean =>
    kindOf(other) === kindOf(element) && !other.inDialog === !element.inDialog && isPlacedAsWell(other, element, query);
  ctx.loop.alike.set(ctx.step, async () =>
    (await ctx.controls([element.role], wordsWithoutCounts(stemOf(element)))).filter(isAlike),
  );
}
