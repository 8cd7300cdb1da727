import { hasCode } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import type { Match } from '../../observer/model.js';
import type { Op, OpName } from '../../ops/schema.js';
import type { OpResult } from '../../ops/types.js';
import { act, type Decision } from '../act.js';
import { wallBehind } from '../blockers.js';
import { failed, Halted, Refused, Replaced } from '../interrupts.js';
import { find, matchReadings, type Search, wordingOf } from '../resolve-target.js';
import type { Finder, OpStep, ReadyStep, Target } from '../step.js';
import type { Turn } from '../step-context.js';
import { fill } from '../values.js';
import { firstAlike, rememberKind } from './loop-targets.js';
import { answerDrawnDialog } from './page-dialog.js';
import { chooseOption } from './set-value.js';

/** Ops that may aim at words that show no sign of being a control. */
const ON_PLAIN_TEXT: readonly OpName[] = ['click', 'hover', 'drag', 'screenshot', 'inspect'];

export function searchFor(turn: Turn, op: Op, { readings, longer = [] }: Target): Search {
  const look = async (): Promise<Match> => {
    const whole = await matchReadings(turn, longer);
    const { match } =
      whole.match.kind === 'none' ? await matchReadings(turn, readings, ON_PLAIN_TEXT.includes(op.op)) : whole;
    return turn.loop ? firstAlike(turn, op, readings, match) : match;
  };
  const roles = op.op === 'toggle' ? ([...CHECKABLE_ROLES, 'button', 'option'] as const) : undefined;
  return { op: op.op, wanted: wordingOf(turn, readings), roles, look };
}

/** The op with its elements. Undefined if Jev finds that there is nothing left to do. */
async function aim(turn: Turn, op: Op, target?: Search, dropOn?: Search): Promise<Decision | undefined> {
  const from = target && (await find(turn, target));
  if (target && !from) return undefined;
  const decision: Decision = { by: turn.step.kind === 'ready' ? 'macro' : 'local', ...from, op };
  if (!dropOn) return decision;
  // The caller's choice of what to drag is not its choice of where to drop it.
  const { chosen } = turn;
  turn.chosen = undefined;
  const to = await find(turn, dropOn).finally(() => {
    turn.chosen = chosen;
  });
  return to && { ...decision, dropOn: to.element, by: to.by === 'jev' || to.by === 'caller' ? to.by : decision.by };
}

/** The step's list, if the page has each of its controls and none that all the words name. */
export async function listOnPage(turn: Turn, { target, listed }: OpStep): Promise<Target[] | undefined> {
  const isNamed = async (each?: Target): Promise<boolean> =>
    (await matchReadings(turn, each?.readings ?? [])).match.kind !== 'none';
  if (!listed || (await isNamed(target))) return undefined;
  return (await Promise.all(listed.map(isNamed))).every(Boolean) ? listed : undefined;
}

export async function doOp(turn: Turn, step: OpStep): Promise<void> {
  const listed = await turn.attempt(() => listOnPage(turn, step));
  for (const target of listed ?? [step.target]) {
    await turn.attempt(() => doOnce(turn, { ...step, target }));
    turn.chosen = undefined;
  }
}

async function doOnce(turn: Turn, { op, target, dropOn }: OpStep): Promise<void> {
  if (op.op === 'dialog' && (await answerDrawnDialog(turn, op))) return;
  const searches = [target, dropOn].map((each) => each && searchFor(turn, op, each));
  const decision = await aim(turn, op, searches[0], searches[1]);
  if (!decision) return;
  try {
    const { element } = await act(turn, decision);
    rememberKind(turn, element, target?.readings ?? []);
  } catch (error) {
    throw await behindRefusal(turn, error);
  }
}

/** Text that never came, or a control that is covered, may have a wall for its reason. */
async function behindRefusal(turn: Turn, error: unknown): Promise<unknown> {
  if (!hasCode(error, 'timeout', 'occluded', 'no_match') || turn.deadline.isOver) return error;
  const wall = wallBehind(await turn.glance(), turn.run.ledger.history, turn.step.text);
  return wall ? new Halted(wall) : error;
}

function searchWith(turn: Turn, op: OpName, finder: Finder): Search {
  const { label, within } = finder.description;
  const wanted = [label || turn.step.text, within].flatMap((words) =>
    words ? quote(fill(words, turn.run.values)) : [],
  );
  const look = async (): Promise<Match> => {
    const match = await finder.find(turn.context);
    const [healed] = (match.kind === 'none' && (await turn.loop?.alike.get(turn.step)?.())) || [];
    return healed ? { kind: 'one', element: healed } : match;
  };
  return { op, wanted: wanted.join(' in '), look };
}

async function actReady(turn: Turn, step: ReadyStep, decision: Decision): Promise<OpResult | undefined> {
  try {
    return await act(turn, { ...decision, exactOption: !step.looseOption });
  } catch (error) {
    const offered = error instanceof Refused && error.code === 'no_match' && error.result.options;
    const label = offered && step.sameOption?.(offered, turn.context);
    if (!label) return chooseOption(turn, decision, error);
    return act(turn, { ...decision, op: { op: 'select', label }, exactOption: true, isVerbatim: true });
  }
}

export async function doReady(turn: Turn, step: ReadyStep): Promise<void> {
  const fallBack = (cause: string): void => {
    if (!step.instead || !turn.decider || turn.run.call.dryRun) return;
    turn.run.ledger.add(turn.entry({ outcome: 'failed', detail: `${cause}; Jev works out the rest` }));
    throw new Replaced(step.instead);
  };
  try {
    const needless = turn.chosen ? undefined : await step.whyNeedless?.(turn.context);
    if (needless) return turn.alreadyDone(needless);
    const op = step.opFor?.(turn.context) ?? step.op;
    const searches = [step.target, step.dropOn].map((each) => each && searchWith(turn, op.op, each));
    const decision = await aim(turn, op, searches[0], searches[1]);
    const result = decision && (await actReady(turn, step, decision));
    if (!result) return;
    if (decision.by !== 'macro') rememberKind(turn, result.element, []);
    // The op has been done, so what follows is tried again on its own if it is cut short.
    const fault = step.checkEffect && (await turn.attempt(async () => step.checkEffect?.(result, turn.context)));
    if (!fault) return;
    const wall = wallBehind(await turn.attempt(() => turn.glance()), turn.run.ledger.history, '');
    if (!wall) fallBack(fault.cause);
    await turn.haltOnce(wall ?? failed(fault.code, fault.cause, fault.next));
  } catch (error) {
    const isLost = error instanceof Halted && error.halt.status === 'failed';
    if (isLost || (error instanceof Refused && hasCode(error, 'occluded', 'disabled', 'hidden')))
      fallBack(error.message);
    throw await behindRefusal(turn, error);
  }
}
