// "expand X" and "collapse X" press X only if it is not in that state, and are done only once it is.
import { quote } from '../../core/text.js';
import type { Match } from '../../observer/model.js';
import { act } from '../act.js';
import { failed, Halted, LOOK_AND_RESUME } from '../interrupts.js';
import { elementsOf, matchAmong, matchQueries, resolveTarget, wordingOf } from '../resolve-target.js';
import type { ExpandStep } from '../step.js';
import type { StepContext } from '../step-context.js';

/** Only a control that says whether it is open is sure, since a press on any other may do the opposite. */
export async function lookForDisclosure(ctx: StepContext, { target }: ExpandStep): Promise<Match> {
  const { match } = await matchQueries(ctx, target.queries);
  if (match.kind === 'none') return match;
  const stateful = elementsOf(match).filter(({ expanded }) => expanded !== undefined);
  return stateful.length ? matchAmong(stateful) : { kind: 'none', candidates: elementsOf(match) };
}

export async function doExpand(ctx: StepContext, step: ExpandStep): Promise<void> {
  const look = (): Promise<Match> => lookForDisclosure(ctx, step);
  const found = await resolveTarget(ctx, { op: 'click', wanted: wordingOf(ctx, step.target.queries), look });
  if (!found) return;
  const { ref, role, name, expanded } = found.element;
  const state = step.opens ? 'open' : 'closed';
  if (expanded === step.opens) return ctx.alreadyDone(`it is already ${state}`);
  // A press on an item of a tree may only select it.
  const isTree = role === 'treeitem';
  const isUnchanged = async (): Promise<boolean> =>
    elementsOf(await look()).some((each) => each.ref === ref && each.expanded === !step.opens);
  await act(ctx, { ...found, op: { op: 'click' } });
  if (isTree && (await isUnchanged()))
    await act(ctx, { ...found, foundAt: undefined, op: { op: 'keys', key: step.opens ? 'ArrowRight' : 'ArrowLeft' } });
  if (await isUnchanged())
    throw new Halted(failed('not_applied', `${quote(name)} was pressed, and is not ${state}`, LOOK_AND_RESUME));
}
