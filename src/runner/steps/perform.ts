// Hands each step to the code for its kind.
import { quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { fold } from '../../observer/matcher.js';
import { act } from '../act.js';
import { owedOps } from '../asked-ops.js';
import { requireFound } from '../found-values.js';
import { clausesOf } from '../grammar/parse.js';
import type { ConditionalStep, Step } from '../step.js';
import { StepContext } from '../step-context.js';
import { doAppend } from './append.js';
import { doClear } from './clear.js';
import { doCollect } from './collect.js';
import { hasTarget, whySkipped } from './conditional.js';
import { doCookies } from './cookies.js';
import { EachRow } from './each-row.js';
import { doExpand } from './expand.js';
import { FormFiller } from './fill.js';
import { FreeGoal } from './free-goal.js';
import { doKeep } from './keep.js';
import { Loop } from './loop.js';
import { doPath } from './menu-path.js';
import { doOp, doRecorded } from './op.js';
import { doOpen } from './open.js';
import { doRead } from './read.js';
import { doSearch } from './search.js';
import { leaveToCaller, pressLabel } from './sentence.js';
import { doChoose, doSet } from './set.js';
import { doSort } from './sort.js';
import { isPartOfLabel, readingOf } from './step-or-label.js';
import { doSubmit } from './submit.js';

/** Does one step to its end, through any pauses. */
export async function perform(ctx: StepContext): Promise<void> {
  const { step, run } = ctx;
  run.log.emit({ kind: 'step_start', step });
  await performPart(ctx);
  ctx.end();
}

/**
 * The label just pressed, if this step's words were only its end. "click Review and submit" is parsed as two steps, and
 * the second is dropped if the first pressed "Review and submit".
 */
function labelThatIncludes({ step, run }: StepContext): string | undefined {
  const name = step.tail ? run.log.lastDone?.result.element?.name : undefined;
  return name && [' and ', ' & ', ', '].some((joint) => fold(name).endsWith(joint + fold(step.text)))
    ? name
    : undefined;
}

async function performPart(ctx: StepContext): Promise<void> {
  const label = labelThatIncludes(ctx);
  if (label) return ctx.alreadyDone(`it is part of the label ${quote(label)}`);
  const reading = await ctx.attempt(async () => {
    requireFound(ctx.step, ctx.run.values, ctx.run.keptNames);
    return readingOf(ctx);
  });
  if (reading === 'step') return performByKind(ctx, ctx.step);
  if (reading === 'sentence') return workOut(ctx);
  if (reading !== 'label') return performInside(ctx, [reading]);
  await ctx.attempt(() => pressLabel(ctx));
  // A goal such as "Check out" may only begin with the button of that name.
  const isLast = ctx.decider && !ctx.run.ahead.length && !ctx.loop && !ctx.run.row;
  if (isLast && (await ctx.attempt(() => ctx.run.verify(TIMEOUTS.proof)))?.pass === false) await workOut(ctx);
}

/** Does steps as parts of the step in hand, which is the one that watchers are told of. */
async function performInside({ run, next, loop }: StepContext, steps: readonly Step[]): Promise<void> {
  for (const [index, step] of steps.entries())
    await performPart(new StepContext(run, step, steps[index + 1] ?? next, loop));
}

/** Hands a sentence to Jev. With no model, its clauses run one by one, and the caller is asked about any that is no step. */
async function workOut(ctx: StepContext): Promise<void> {
  const { step, decider } = ctx;
  if (decider) {
    const since = ctx.run.log.history.length;
    await new FreeGoal(ctx, decider).run();
    // The checks or the model may end the goal before the screenshot or the log that it asks for.
    for (const op of owedOps(step.text, ctx.run.log.history.slice(since)))
      await ctx.attempt(() => act(ctx, { op, by: 'local' }));
    return;
  }
  // The "and" in "collect Name and Price" joins columns, not clauses.
  if (step.kind === 'collect') return performByKind(ctx, step);
  const clauses = (await ctx.attempt(() => isPartOfLabel(ctx))) ? undefined : clausesOf(step.text);
  if (clauses && ctx.divide(clauses)) return;
  if (clauses) return performInside(ctx, clauses);
  return step.kind === 'goal' || step.kind === 'path' ? leaveToCaller(ctx) : performByKind(ctx, step);
}

async function doConditional(ctx: StepContext, step: ConditionalStep): Promise<void> {
  const { literal } = step;
  if (literal && (await ctx.attempt(() => hasTarget(new StepContext(ctx.run, literal)))))
    return performInside(ctx, [literal]);
  const reason = await ctx.attempt(() => whySkipped(ctx, step));
  return reason ? ctx.alreadyDone(reason) : performInside(ctx, step.body);
}

function performByKind(ctx: StepContext, step: Step): Promise<void> {
  switch (step.kind) {
    case 'op':
      return doOp(ctx, step);
    case 'recorded':
      return ctx.attempt(() => doRecorded(ctx, step));
    case 'set':
      return ctx.attempt(() => (step.appends ? doAppend(ctx, step) : doSet(ctx, step)));
    case 'choose':
      return ctx.attempt(() => doChoose(ctx, step));
    case 'submit':
      return ctx.attempt(() => doSubmit(ctx));
    case 'search':
      return ctx.attempt(() => doSearch(ctx, step));
    case 'read':
      return ctx.attempt(() => doRead(ctx, step));
    case 'collect':
      return doCollect(ctx, step);
    case 'keep':
      return ctx.attempt(() => doKeep(ctx, step));
    case 'each_row':
      return new EachRow(ctx, step).run((body) => performInside(ctx, body));
    case 'open_page':
    case 'open_result':
      return ctx.attempt(() => doOpen(ctx, step));
    case 'fill':
      return new FormFiller(ctx).run();
    case 'clear':
      return doClear(ctx, step, perform);
    case 'loop':
      return new Loop(ctx, step).run(perform);
    case 'path':
      return doPath(ctx, step);
    case 'expand':
      return ctx.attempt(() => doExpand(ctx, step));
    case 'cookies':
      return ctx.attempt(() => doCookies(ctx, step));
    case 'sort':
      return ctx.attempt(() => doSort(ctx, step));
    case 'if':
      return doConditional(ctx, step);
    case 'goal':
      return workOut(ctx);
  }
}
