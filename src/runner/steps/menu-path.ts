// Follows a path such as "File > New > Text File", opening each menu in turn.
import { gradeWithin, matchElement } from '../../observer/matcher.js';
import type { Match, PageElement } from '../../observer/model.js';
import { bestMatch } from '../../observer/naming/best-match.js';
import { isSureWithin } from '../../observer/sure.js';
import { act } from '../act.js';
import {
  elementsOf,
  type Found,
  filled,
  isOnPage,
  matchAmong,
  matchQueries,
  resolveTarget,
  wordingOf,
} from '../resolve-target.js';
import type { PathStep, StepTarget } from '../step.js';
import type { StepContext } from '../step-context.js';

/** The part before the one that is looked for, and the namesakes of that one which showed before it was opened. */
interface Parent {
  element: PageElement;
  earlier: ReadonlySet<string>;
  wasOpen: boolean;
}

const MENU_ROLES = ['menuitem', 'menuitemcheckbox', 'menuitemradio'] as const;

/** Every control in sight that carries the label, also those that a better-placed namesake would outrank. */
async function namesakesOf(ctx: StepContext, { queries }: StepTarget): Promise<PageElement[]> {
  const asItems = queries.map((query) => ({ ...query, roles: MENU_ROLES }));
  const found = [await matchQueries(ctx, asItems), await matchQueries(ctx, queries, true)];
  const all = found.flatMap(({ match }) => elementsOf(match));
  for (const query of queries.map((each) => filled(ctx, each))) {
    const near = await ctx.driver.candidates(query, ctx.deadline);
    all.unshift(...near.filter((each) => matchElement(query, [each]).kind === 'one'));
  }
  return [...new Map(all.map((each) => [each.ref, each])).values()].filter(({ unseen }) => !unseen);
}

/** The namesakes that carry the label best. */
async function bestOf(ctx: StepContext, { queries }: StepTarget, namesakes: PageElement[]): Promise<Match> {
  const { match } = await bestMatch(queries, async (query) => matchElement(filled(ctx, query), namesakes));
  const isCounted = queries.some(({ nth }) => nth);
  return matchAmong(match.kind === 'none' || isCounted ? namesakes : elementsOf(match));
}

/** A part is what its parent revealed, or what stands under its parent. A namesake elsewhere is only a candidate. */
async function lookForPart(ctx: StepContext, part: StepTarget, parent: Parent | undefined): Promise<Match> {
  const isItem = ({ role }: PageElement): boolean => role.startsWith('menuitem');
  if (!parent) {
    const queries = part.queries.map((query) => ({ prefer: MENU_ROLES, ...query }));
    return (await matchQueries(ctx, queries, true)).match;
  }
  const all = (await namesakesOf(ctx, part)).filter(({ ref }) => ref !== parent.element.ref);
  const revealed = all.filter(({ ref }) => !parent.earlier.has(ref));
  const under = all.filter((each) => isSureWithin(gradeWithin(parent.element.name, { sections: each.sections })));
  const inOpenMenu = parent.wasOpen ? all.filter(isItem) : [];
  const found = [revealed, under, inOpenMenu].find(({ length }) => length);
  if (found) return bestOf(ctx, part, found);
  const { match } = await matchQueries(ctx, part.queries);
  return { kind: 'none', candidates: match.kind === 'none' ? match.candidates : all };
}

/** The pointer rests on the menu first, since a press would close a menu that opens on hover, or follow its link. */
async function open(ctx: StepContext, found: Found, next: StepTarget): Promise<Parent> {
  const { element } = found;
  const earlier = await namesakesOf(ctx, next);
  const last = ctx.run.log.history.at(-1)?.result;
  const wasOpen = element.expanded ?? (last?.op.op === 'click' && last.element?.ref === element.ref);
  const parent = { element, wasOpen, earlier: new Set(earlier.map(({ ref }) => ref)) };
  if (wasOpen) return parent;
  const decision = { ...found, foundAt: undefined };
  await act(ctx, { ...decision, op: { op: 'hover' } });
  const isRevealed = (await namesakesOf(ctx, next)).some((each) => !each.plain && !parent.earlier.has(each.ref));
  if (!isRevealed) await act(ctx, { ...decision, op: { op: 'click' } });
  return parent;
}

export async function doPath(ctx: StepContext, { path, target }: PathStep): Promise<void> {
  const look = async (): Promise<StepTarget[] | undefined> =>
    (await isOnPage(ctx, target.queries)) ? [target] : (await isOnPage(ctx, path[0]?.queries)) ? path : undefined;
  const parts = await ctx.attempt(async () => (await look()) ?? (await ctx.poll(ctx.targetTimeoutMs, look)) ?? path);
  let parent: Parent | undefined;
  for (const [index, part] of parts.entries()) {
    await ctx.attempt(async () => {
      const wanted = wordingOf(ctx, part.queries);
      const found = await resolveTarget(ctx, { op: 'click', wanted, look: () => lookForPart(ctx, part, parent) });
      const next = parts[index + 1];
      if (found && next) parent = await open(ctx, found, next);
      else if (found) await act(ctx, { ...found, op: { op: 'click' } });
    });
    ctx.chosen = undefined;
  }
}
