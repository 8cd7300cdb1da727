// Hands each step to the code for its kind.
import { quote } from '../../core/text.js';
import { fold } from '../../observer/matcher.js';
import type { Match } from '../../observer/model.js';
import { matchQueries } from '../resolve-target.js';
import type { Step } from '../step.js';
import type { StepContext } from '../step-context.js';
import { doClear } from './clear.js';
import { FormFiller } from './fill.js';
import { FreeGoal } from './free-goal.js';
import { Loop } from './loop.js';
import { doOp, doRecorded, listOnPage } from './op.js';
import { doOpen } from './open.js';
import { doRead } from './read.js';
import { doSearch, revealSearch } from './search.js';
import { doChoose, doSet, lookForChoice, lookForField } from './set.js';
import { doSubmit } from './submit.js';

/** Does one step to its end, through any pauses. */
export async function perform(ctx: StepContext): Promise<void> {
  const { step, run } = ctx;
  run.log.emit({ kind: 'step_start', step });
  const label = labelThatIncludes(ctx);
  if (label) ctx.alreadyDone(`it is part of the label ${quote(label)}`);
  else if (await ctx.attempt(() => isSentence(ctx))) await new FreeGoal(ctx).run();
  else await performByKind(ctx, step);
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

/** Whether Jev has to work the step out as a sentence, because the page has no control that its words name. */
async function isSentence(ctx: StepContext): Promise<boolean> {
  const { step } = ctx;
  // Searching a page that has no search box, such as a flight form, takes more than one field.
  if (step.kind === 'search') return !(await revealSearch(ctx)) && ctx.decider !== undefined;
  if (!step.loose || ctx.loop?.alike.has(step)) return false;
  const look = async (): Promise<Match> => {
    if (step.kind === 'set') return (await lookForField(ctx, step)).match;
    if (step.kind === 'choose') return lookForChoice(ctx, step);
    const target = step.kind === 'op' || step.kind === 'open_page' ? step.target : undefined;
    const [listed] = (step.kind === 'op' && (await listOnPage(ctx, step))) || [];
    return (await matchQueries(ctx, listed?.queries ?? [...(target?.longer ?? []), ...(target?.queries ?? [])])).match;
  };
  const isNamed = async (): Promise<true | undefined> => (await look()).kind !== 'none' || undefined;
  return !((await isNamed()) ?? (await ctx.poll(ctx.targetTimeoutMs, isNamed)));
}

function performByKind(ctx: StepContext, step: Step): Promise<void> {
  switch (step.kind) {
    case 'op':
      return doOp(ctx, step);
    case 'recorded':
      return ctx.attempt(() => doRecorded(ctx, step));
    case 'set':
      return ctx.attempt(() => doSet(ctx, step));
    case 'choose':
      return ctx.attempt(() => doChoose(ctx, step));
    case 'submit':
      return ctx.attempt(() => doSubmit(ctx));
    case 'search':
      return ctx.attempt(() => doSearch(ctx, step));
    case 'read':
      return ctx.attempt(() => doRead(ctx, step));
    case 'open_page':
    case 'open_result':
      return ctx.attempt(() => doOpen(ctx, step));
    case 'fill':
      return new FormFiller(ctx).run();
    case 'clear':
      return doClear(ctx, step, perform);
    case 'loop':
      return new Loop(ctx, step).run(perform);
    case 'goal':
      return new FreeGoal(ctx).run();
  }
}
