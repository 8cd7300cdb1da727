// Decides between the ways to cut a `set` step into a field and a value, by what the page bears out.
import { quote } from '../../core/text.js';
import { Grade } from '../../observer/grades.js';
import type { Match, PageElement } from '../../observer/model.js';
import { gradeOf, matchAmong, matchQueries } from '../resolve-target.js';
import type { SetStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { narrowByValue } from './by-value.js';

export type SetQuery = SetStep['queries'][number];

/** A cut of the step that names one field. */
export interface Reading {
  element: PageElement;
  query: SetQuery;
}

export interface ReadingsMatch {
  match: Match;
  query?: SetQuery;
  /** Present if the page bears out several cuts equally. */
  readings?: Reading[];
}

/** Whether the page bears `one` out clearly better than `other`, although each names a field in full. */
function outweighs(one: Reading, other: Reading): boolean {
  // In "set Reply to to Ann", nobody means the value "to Ann".
  if (other.query.value.toLowerCase() === `to ${one.query.value.toLowerCase()}`) return true;
  // In "set Quantity to 3 in Linen apron", the page has the place, and the field is of a row or takes a number.
  const isPlaced = one.query.within !== undefined && other.query.within === undefined;
  return isPlaced && (one.element.inRow === true || /^[\d.,]+$/.test(one.query.value));
}

/** Matches each cut of the step on its own. Cuts that fit equally well and have different effects are all returned. */
export async function matchReadings(
  ctx: StepContext,
  queries: readonly SetQuery[],
  verb: SetStep['verb'] = 'set',
): Promise<ReadingsMatch> {
  const results: ReadingsMatch[] = [];
  for (const value of new Set(queries.map((query) => query.value))) {
    const { match, query } = await matchQueries(
      ctx,
      queries.filter((each) => each.value === value),
    );
    results.push({ match: narrowByValue(match, fill(value, ctx.run.values), verb), query });
  }
  const scoreOf = ({ match }: ReadingsMatch): number =>
    Math.min(gradeOf(match), Grade.alias) * 2 + Number(match.kind === 'one');
  const top = Math.max(...results.map(scoreOf));
  const best = results.filter((result) => scoreOf(result) === top);
  const all = best.flatMap(({ match, query }) =>
    match.kind === 'one' && query ? [{ element: match.element, query }] : [],
  );
  const readings = all.filter((reading) => !all.some((other) => outweighs(other, reading)));
  const winner = best.find(({ query }) => query === readings[0]?.query) ?? (best[0] as ReadingsMatch);
  if (readings.length < 2 || winner.match.kind === 'none') return winner;
  const fields = [...new Map(readings.map(({ element }) => [element.ref, element])).values()];
  return { match: matchAmong(fields, winner.match.evidence), query: winner.query, readings };
}

/** The cut that goes with the field that was found. The caller is asked if several give it different values. */
export async function readingFor(
  ctx: StepContext,
  { query, readings = [] }: ReadingsMatch,
  field: PageElement,
): Promise<SetQuery | undefined> {
  const queries = readings.filter(({ element }) => element.ref === field.ref).map((reading) => reading.query);
  if (queries.length < 2) return queries[0] ?? query;
  return ctx.ask('the step can be read in more than one way; quote the value to avoid this', queries, ({ value }) => ({
    does: `enter ${quote(ctx.run.conceal(value))} in`,
    element: field,
  }));
}
