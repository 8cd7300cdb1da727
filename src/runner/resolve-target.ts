// Decides which element a step means: by its label if that is clear, else by asking Jev, else by asking the caller.
import { plural, quote } from '../core/text.js';
import { TIMEOUTS } from '../core/timeouts.js';
import type { Evidence } from '../observer/grades.js';
import { matchElement } from '../observer/matcher.js';
import type { Match, PageElement, Role } from '../observer/model.js';
import { bestMatch } from '../observer/naming/best-match.js';
import { descriptionOf } from '../observer/naming/wordings.js';
import type { Observation } from '../observer/observation.js';
import { isAsSure } from '../observer/sure.js';
import type { OpName } from '../ops/schema.js';
import { detectBlocker } from './blockers.js';
import type { Obstacle } from './decider.js';
import { failed, Halted, LOOK_AND_RESUME, requireNoDialog } from './interrupts.js';
import { areTwins, crashHalt, isErrorPage, isLoading } from './page-state.js';
import { wakePaintedApp } from './painted-app.js';
import type { DecidedBy, Halt } from './result.js';
import type { TargetQuery } from './step.js';
import type { StepContext } from './step-context.js';
import { fill } from './values.js';

export { elementsOf, gradeOf } from '../observer/naming/best-match.js';

/** How many options a pause lists. */
export const MOST_OPTIONS = 12;

export interface Found {
  element: PageElement;
  by: DecidedBy;
  confidence?: number;
  /** Set only when the search has just ended. See `OpOptions.foundAt`. */
  foundAt?: number;
}

/** What a step is looking for. */
export interface TargetSearch {
  op: OpName;
  /** The target in a few words, for messages. */
  wanted: string;
  /** The roles among which Jev may pick. */
  roles?: readonly Role[];
  /** Admits elements of other roles to those among which Jev may pick. */
  orAlso?(element: PageElement): boolean;
  /** The obstacle to report if nothing fits. The default is `no_match`. */
  whenNone?: Obstacle;
  look(): Promise<Match>;
}

/** The query with each `{{name}}` filled in. */
export function filled<R extends TargetQuery>(ctx: StepContext, query: R): R {
  const { values } = ctx.run;
  return { ...query, label: fill(query.label, values), within: query.within && fill(query.within, values) };
}

/** The label of the most literal query, in quotes, for messages. */
export function wordingOf(ctx: StepContext, queries: readonly TargetQuery[]): string {
  return quote(ctx.run.conceal(fill(queries[0]?.label || ctx.step.text, ctx.run.values)).replace(/^the\s+/i, ''));
}

export function matchAmong(elements: PageElement[], evidence?: Evidence): Match {
  const [first] = elements;
  if (!first) return { kind: 'none', candidates: [] };
  return elements.length === 1
    ? { kind: 'one', element: first, evidence }
    : { kind: 'ambiguous', candidates: elements, count: elements.length, evidence };
}

async function lookUp(ctx: StepContext, query: TargetQuery, plainText: boolean): Promise<Match> {
  const { label, kind, isIcon, checkable, roles, prefer, within, nth, inDialog } = query;
  const description = { label, kind, isIcon, checkable, roles, prefer, within, nth, inDialog };
  const beside = lastSetField(ctx)?.ref;
  const match = await ctx.driver.lookUp(description, ctx.deadline, { waitMs: 0, plainText, beside });
  if (match.kind !== 'ambiguous' || match.count === match.candidates.length || nth) return match;
  // The matcher lists only the first few equal matches. To find the rest, each other candidate is matched against a
  // listed element: a tie makes the candidate an equal match too.
  const [known] = match.candidates;
  const ties = (other: PageElement): boolean =>
    !!known && matchElement(description, [known, other]).kind === 'ambiguous';
  const isListed = ({ ref }: PageElement): boolean => match.candidates.some((listed) => listed.ref === ref);
  const rest = (await ctx.driver.candidates(description, ctx.deadline)).filter(
    (other) => !isListed(other) && ties(other),
  );
  return rest.length ? matchAmong([...match.candidates, ...rest], match.evidence) : match;
}

/** Tries each query and returns the best match. */
export function matchQueries<R extends TargetQuery>(
  ctx: StepContext,
  queries: readonly R[],
  plainText: boolean = false,
): Promise<{ match: Match; query?: R }> {
  return bestMatch(queries, (query) => lookUp(ctx, filled(ctx, query), plainText));
}

/** Whether any of the queries finds a control, or several. */
export async function isOnPage(ctx: StepContext, queries: readonly TargetQuery[] = []): Promise<boolean> {
  return (await matchQueries(ctx, queries)).match.kind !== 'none';
}

/** The field to which the last action gave a value. */
function lastSetField({ run }: StepContext): PageElement | undefined {
  const { op, element } = run.log.lastDone?.result ?? {};
  return op && ['type', 'select', 'toggle', 'upload'].includes(op.op) ? element : undefined;
}

/**
 * Turns a match into a candidate if it is weaker than the first round's. Once the row "Milk" has gone, "Milk, oat" is
 * the best match for Milk, but is not what the loop began on. `wanted` tells a step's targets apart.
 */
function heldToFirstRound(ctx: StepContext, wanted: string, match: Match): Match {
  const loop = ctx.loop ?? ctx.run.row?.loop;
  if (!loop || match.kind === 'none' || !match.evidence || ctx.step.kind === 'recorded') return match;
  const key = `${ctx.step.text}\n${wanted}`;
  const first = loop.evidence.get(key) ?? match.evidence;
  loop.evidence.set(key, first);
  if (isAsSure(match.evidence, first)) return match;
  return { kind: 'none', candidates: match.kind === 'one' ? [match.element] : match.candidates };
}

/**
 * Finds the element that a step means, pausing for the caller's choice if need be. Returns undefined if Jev finds that
 * the step is already done.
 */
export async function resolveTarget(ctx: StepContext, search: TargetSearch): Promise<Found | undefined> {
  const look = async (): Promise<Match> => heldToFirstRound(ctx, search.wanted, await search.look());
  let match = await look();
  const pollForMatch = (idleMs: number): Promise<true | undefined> =>
    ctx.poll(idleMs, async () => {
      match = await look();
      return match.kind === 'none' ? undefined : true;
    });
  if (match.kind === 'none') await wakePaintedApp(ctx);
  if (match.kind === 'none') await pollForMatch(ctx.targetTimeoutMs);
  if (match.kind === 'one' && match.evidence?.isStandIn) {
    // An editor often loads after its page, whose other text areas are there from the start.
    await ctx.poll(TIMEOUTS.idlePage, async () => {
      match = await look();
      return match.kind === 'none' || match.evidence?.isStandIn ? undefined : true;
    });
  }
  if (match.kind === 'one' && (match.element.disabled || match.element.covered)) {
    // A control is often switched off, or under a spinner, only until the page is ready.
    await ctx.poll(match.element.disabled ? TIMEOUTS.idlePage : 0, async () => {
      match = await look();
      return match.kind === 'one' && (match.element.disabled || match.element.covered) ? undefined : true;
    });
  }
  if (ctx.chosen) return recheckChoice(ctx, search, match, ctx.chosen);
  match = preferBesideField(ctx, preferCurrentForm(ctx, match));
  if (match.kind === 'one') {
    const { element, foundAt } = match;
    return ctx.step.kind === 'recorded' ? { element, by: 'macro' } : { element, by: 'local', foundAt };
  }

  const page = await ctx.fullSnapshot();
  // A long script may have held that read up and drawn the control meanwhile.
  if (match.kind === 'none' && !ctx.decider && (await look()).kind === 'one') return resolveTarget(ctx, search);
  const blocker = match.kind === 'none' && detectBlocker(page, ctx.run.log.history, ctx.step.text);
  if (blocker) throw new Halted(blocker);
  const among =
    match.kind === 'ambiguous'
      ? match.candidates
      : page.elements.filter((element) => (search.roles?.includes(element.role) ?? true) || search.orAlso?.(element));
  const { decider } = ctx;
  if (!decider || !among.length) {
    if (match.kind === 'ambiguous') return askCaller(ctx, search, match);
    const candidates = ctx.run.call.noFail ? [] : optionsFor(ctx, search, match.candidates, among);
    if (candidates.length) return askCaller(ctx, search, { kind: 'none', candidates });
    throw new Halted(explain(page, search.wanted, search.whenNone ?? (among.length ? 'no_match' : 'no_control')));
  }
  const pick = await ctx.askModel(page, (situation) => decider.pickElement(situation, search.op, among));
  if (pick.kind === 'one') return { element: pick.item, by: 'jev', confidence: pick.confidence };
  if (pick.kind === 'already_done') return void ctx.alreadyDone('Jev reads the page as showing it', pick.confidence);
  if (match.kind === 'ambiguous') return askCaller(ctx, search, match);
  if (pick.kind === 'unsure') return askCaller(ctx, search, { kind: 'none', candidates: pick.items });
  if (await pollForMatch(TIMEOUTS.idlePage)) return resolveTarget(ctx, search);
  throw new Halted(explain(page, search.wanted, pick.obstacle));
}

/**
 * Narrows several matches to the match in the form being filled: after a password, "Sign in" is the form's button and
 * not the link in the header. A control in a row is never picked this way, as one form may hold many rows.
 */
function preferCurrentForm(ctx: StepContext, match: Match): Match {
  const { currentForm } = ctx.run.log;
  if (
    match.kind !== 'ambiguous' ||
    !currentForm ||
    ctx.step.kind === 'recorded' ||
    match.count > match.candidates.length
  )
    return match;
  const [element, other] = match.candidates.filter(({ form }) => form === currentForm);
  return element && !other && !element.inRow ? { kind: 'one', element } : match;
}

/** Where no form says which button goes with the field that was just set, the smallest box around the two does. */
function preferBesideField(ctx: StepContext, match: Match): Match {
  if (match.kind !== 'ambiguous' || ctx.step.kind === 'recorded' || match.count > match.candidates.length) return match;
  const nearest = Math.min(...match.candidates.map(({ distance }) => distance ?? Number.POSITIVE_INFINITY));
  const [element, other] = match.candidates.filter(({ distance }) => distance === nearest);
  const isButton = element?.role === 'button' || element?.role === 'clickable';
  return element && isButton && !other ? { kind: 'one', element } : match;
}

/**
 * Finds the caller's chosen element again after it went stale. Only an identical element will do: any other match, even
 * a sole match, is not what the caller chose, so the caller is asked again.
 */
async function recheckChoice(
  ctx: StepContext,
  search: TargetSearch,
  match: Match,
  chosen: PageElement,
): Promise<Found> {
  const namesakes = await ctx.driver.candidates({ label: chosen.name, roles: [chosen.role] }, ctx.deadline);
  const twins = namesakes.filter((element) => areTwins(element, chosen));
  const twin = twins.length === 1 ? twins[0] : twins.find(({ ref }) => ref === chosen.ref);
  if (twin) return { element: twin, by: 'caller' };
  const candidates = match.kind === 'one' ? [match.element] : match.candidates;
  const cause = `the page has changed, and the ${quote(chosen.name)} that was chosen is no longer as it was`;
  if (candidates.length) return choose(ctx, search.op, cause, candidates);
  ctx.chosen = undefined;
  throw new Halted(failed('target_changed', cause, LOOK_AND_RESUME));
}

/**
 * What to offer for words that fit nothing: the near misses that can take the action, then the fields that have no
 * name, since no words could have come near those.
 */
function optionsFor(
  ctx: StepContext,
  { roles, orAlso }: TargetSearch,
  near: PageElement[],
  able: PageElement[],
): PageElement[] {
  if (ctx.step.kind === 'recorded') return near;
  const fitting = near.filter((element) => (roles?.includes(element.role) ?? true) || orAlso?.(element));
  const enabled = fitting.filter(({ disabled }) => !disabled);
  const isUnlisted = ({ ref }: PageElement): boolean => !fitting.some((listed) => listed.ref === ref);
  const nameless = roles
    ? able.filter(({ name, role, disabled, covered }) => !name && role !== 'button' && !disabled && !covered)
    : [];
  return [...(enabled.length ? enabled : fitting), ...nameless.filter(isUnlisted)];
}

function askCaller(
  ctx: StepContext,
  { op, wanted }: TargetSearch,
  match: Exclude<Match, { kind: 'one' }>,
): Promise<Found> {
  const shown = Math.min(match.candidates.length, MOST_OPTIONS);
  const rest = match.kind === 'ambiguous' && match.count > shown ? `; here are the first ${shown}` : '';
  const cause =
    match.kind === 'ambiguous'
      ? `${plural(match.count, 'control')} fit ${wanted}${rest}`
      : `no control clearly fits ${wanted}; these come closest`;
  return choose(ctx, op, cause, match.candidates);
}

/** Words that name the element in a step: its label and place if the page bears them out, and else its ref. */
async function wordsFor(
  { driver, deadline }: StepContext,
  element: PageElement,
  rivals: PageElement[],
): Promise<string> {
  const description = descriptionOf(element, rivals);
  const match = description && (await driver.lookUp(description, deadline, { waitMs: 0 }));
  if (!description || match?.kind !== 'one' || match.element.ref !== element.ref) return element.ref;
  return [description.label, description.within].flatMap((words) => (words ? `"${words}"` : [])).join(' in ');
}

async function choose(ctx: StepContext, op: OpName, cause: string, candidates: PageElement[]): Promise<Found> {
  const [first] = candidates;
  const hint =
    first && ctx.step.kind !== 'recorded'
      ? `. A step can name option 1 as: ${await wordsFor(ctx, first, candidates)}`
      : '';
  ctx.chosen = await ctx.ask(cause, candidates.slice(0, MOST_OPTIONS), (element) => ({ does: op, element }), hint);
  return { element: ctx.chosen, by: 'caller' };
}

const OBSTACLES: Record<Obstacle, [cause: (wanted: string) => string, next: string]> = {
  no_control: [
    (wanted) => `the page has no control of the kind needed for ${wanted}`,
    'Go to the page that has it, and resume',
  ],
  no_match: [(wanted) => `nothing on the page fits ${wanted}`, 'Resume with steps that use the page’s own labels'],
  unavailable: [
    (wanted) => `the page shows ${wanted} as not available`,
    'Resume with steps for something else, or tell the user',
  ],
  other_route: [(wanted) => `the page offers another way to ${wanted}`, 'Resume with steps that take that way'],
  wrong_page: [(wanted) => `this is not the page for ${wanted}`, 'Resume with steps that go to the right page first'],
  not_ready: [(wanted) => `the page was still loading after a long wait for ${wanted}`, 'Resume to wait again'],
};

/**
 * The halt for a step that found nothing to act on. An error page, a blank page or a page that is still loading is
 * reported in place of `guess`.
 */
export function explain(page: Observation, wanted: string, guess: Obstacle): Halt {
  requireNoDialog(page);
  const fault = isErrorPage(page) ? (page.loadError ?? `HTTP ${page.httpStatus}`) : undefined;
  const isBlank = page.url === 'about:blank' && !page.total;
  const obstacle = fault || isBlank ? 'wrong_page' : isLoading(page) ? 'not_ready' : guess;
  const [cause, next] = OBSTACLES[obstacle];
  const because = fault ? ` (it loaded with ${fault})` : isBlank ? ' (it is blank; give a url)' : '';
  return crashHalt(page) ?? failed(obstacle, `${cause(wanted)}${because}`, next);
}
