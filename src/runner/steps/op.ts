import { hasCode } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import type { Match } from '../../observer/model.js';
import type { Op, OpName } from '../../ops/schema.js';
import type { OpResult } from '../../ops/types.js';
import { act, type Decision } from '../act.js';
import { detectBlocker } from '../blockers.js';
import { failed, Halted, OpRefused, ReplaceSteps } from '../interrupts.js';
import {
  elementsOf,
  isOnPage,
  matchAmong,
  matchQueries,
  resolveTarget,
  type TargetSearch,
  wordingOf,
} from '../resolve-target.js';
import type { ElementFinder, OpStep, RecordedStep, StepTarget } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { firstAlike, rememberKind } from './loop-targets.js';
import { answerDrawnDialog } from './page-dialog.js';
import { chooseOption } from './set-value.js';

/** Ops whose target may be plain text that shows no sign of being a control. */
const ON_PLAIN_TEXT: readonly OpName[] = ['click', 'hover', 'drag', 'upload', 'screenshot', 'inspect'];

/** Once a field is filled, a click on the name that it shares with its form's button is meant for the button. */
function withoutFilledField(match: Match): Match {
  if (match.kind !== 'ambiguous' || match.count > match.candidates.length) return match;
  const forms = match.candidates.flatMap(({ role, form }) => (role === 'button' && form ? form : []));
  const kept = match.candidates.filter(
    ({ editable, value, form = '' }) => !(editable && value && forms.includes(form)),
  );
  return kept.length < match.count ? matchAmong(kept, match.evidence) : match;
}

export function searchFor(ctx: StepContext, op: Op, { queries, longer = [] }: StepTarget): TargetSearch {
  const look = async (): Promise<Match> => {
    const whole = await matchQueries(ctx, longer);
    const { match } =
      whole.match.kind === 'none' ? await matchQueries(ctx, queries, ON_PLAIN_TEXT.includes(op.op)) : whole;
    const meant = op.op === 'click' ? withoutFilledField(match) : match;
    return ctx.loop ? firstAlike(ctx, op, queries, meant) : meant;
  };
  const roles = op.op === 'toggle' ? ([...CHECKABLE_ROLES, 'button', 'option'] as const) : undefined;
  return { op: op.op, wanted: wordingOf(ctx, queries), roles, look };
}

/** Finds the op's target and, for a drag, where to drop it. Undefined if Jev finds that the step is already done. */
async function resolveElements(
  ctx: StepContext,
  op: Op,
  target?: TargetSearch,
  dropOn?: TargetSearch,
): Promise<Decision | undefined> {
  const from = target && (await resolveTarget(ctx, target));
  if (target && !from) return undefined;
  const decision: Decision = { by: ctx.step.kind === 'recorded' ? 'macro' : 'local', ...from, op };
  if (!dropOn) return decision;
  // The caller's choice of what to drag is not its choice of where to drop it.
  const { chosen } = ctx;
  ctx.chosen = undefined;
  const to = await resolveTarget(ctx, dropOn).finally(() => {
    ctx.chosen = chosen;
  });
  return to && { ...decision, dropOn: to.element, by: to.by === 'jev' || to.by === 'caller' ? to.by : decision.by };
}

/**
 * The step's targets as a list, if the page has each of them. "tick Milk and Eggs" is two checkboxes, unless one
 * control is labelled "Milk and Eggs".
 */
export async function listOnPage(ctx: StepContext, { target, listed }: OpStep): Promise<StepTarget[] | undefined> {
  if (!listed || (await isOnPage(ctx, target?.queries))) return undefined;
  // In "untick High chair and save", Save is the next thing to do.
  const isBox = async ({ queries }: StepTarget): Promise<boolean> =>
    elementsOf((await matchQueries(ctx, queries)).match).some(
      ({ checked, role }) => checked !== undefined || role === 'option',
    );
  return (await Promise.all(listed.map(isBox))).every(Boolean) ? listed : undefined;
}

export async function doOp(ctx: StepContext, step: OpStep): Promise<void> {
  const listed = await ctx.attempt(() => listOnPage(ctx, step));
  for (const target of listed ?? [step.target]) {
    await ctx.attempt(() => doOnce(ctx, { ...step, target }));
    ctx.chosen = undefined;
  }
}

async function doOnce(ctx: StepContext, { op, target, dropOn }: OpStep): Promise<void> {
  if (op.op === 'dialog' && (await answerDrawnDialog(ctx, op))) return;
  const searches = [target, dropOn].map((each) => each && searchFor(ctx, op, each));
  const decision = await resolveElements(ctx, op, searches[0], searches[1]);
  if (!decision) return;
  try {
    const { element } = await act(ctx, decision);
    ctx.rows?.begin(element);
    rememberKind(ctx, element, target?.queries ?? []);
  } catch (error) {
    throw await blockerOrError(ctx, error);
  }
}

/** A time-out, or a covered or missing control, may be due to a blocker. If so, the blocker replaces the error. */
async function blockerOrError(ctx: StepContext, error: unknown): Promise<unknown> {
  if (!hasCode(error, 'timeout', 'occluded', 'no_match') || ctx.deadline.isOver) return error;
  const blocker = detectBlocker(await ctx.snapshot(), ctx.run.log.history, ctx.step.text);
  return blocker ? new Halted(blocker) : error;
}

function searchWith(ctx: StepContext, op: OpName, finder: ElementFinder): TargetSearch {
  const { label, within } = finder.description;
  const wanted = [label || ctx.step.text, within].flatMap((words) => (words ? quote(fill(words, ctx.run.values)) : []));
  const look = async (): Promise<Match> => {
    const match = await finder.find(ctx.env, ctx.rows);
    const alike = match.kind === 'none' && (await ctx.loop?.alike.get(ctx.step)?.());
    const [healed] = (alike && ctx.rows?.among(alike)) || [];
    return healed ? { kind: 'one', element: healed } : match;
  };
  return { op, wanted: wanted.join(' in '), look };
}

async function actRecorded(ctx: StepContext, step: RecordedStep, decision: Decision): Promise<OpResult | undefined> {
  try {
    return await act(ctx, { ...decision, exactOption: !step.looseOption });
  } catch (error) {
    const offered = error instanceof OpRefused && error.code === 'no_match' && error.result.options;
    const label = offered && step.sameOption?.(offered, ctx.env);
    if (!label) return chooseOption(ctx, decision, error);
    return act(ctx, { ...decision, op: { op: 'select', label }, exactOption: true, isVerbatim: true });
  }
}

export async function doRecorded(ctx: StepContext, step: RecordedStep): Promise<void> {
  const fallBack = (cause: string): void => {
    if (!step.instead || !ctx.decider || ctx.run.call.dryRun) return;
    ctx.run.log.add(ctx.entry({ outcome: 'failed', detail: `${cause}; Jev works out the rest` }));
    throw new ReplaceSteps(step.instead);
  };
  try {
    const needless = ctx.chosen ? undefined : await step.whyNeedless?.(ctx.env);
    if (needless) return ctx.alreadyDone(needless);
    const op = step.opFor?.(ctx.env) ?? step.op;
    const searches = [step.target, step.dropOn].map((each) => each && searchWith(ctx, op.op, each));
    const decision = await resolveElements(ctx, op, searches[0], searches[1]);
    const result = decision && (await actRecorded(ctx, step, decision));
    if (!result) return;
    ctx.rows?.begin(result.element);
    if (decision.by !== 'macro') rememberKind(ctx, result.element, []);
    // The op is done, so the check has its own `attempt`: a resume repeats the check and not the op.
    const fault = step.checkEffect && (await ctx.attempt(async () => step.checkEffect?.(result, ctx.env)));
    if (!fault) return;
    const blocker = detectBlocker(await ctx.attempt(() => ctx.snapshot()), ctx.run.log.history, '');
    if (!blocker) fallBack(fault.cause);
    await ctx.haltOnce(blocker ?? failed(fault.code, fault.cause, fault.next));
  } catch (error) {
    const isLost = error instanceof Halted && error.halt.status === 'failed';
    if (isLost || (error instanceof OpRefused && hasCode(error, 'occluded', 'disabled', 'hidden')))
      fallBack(error.message);
    throw await blockerOrError(ctx, error);
  }
}
