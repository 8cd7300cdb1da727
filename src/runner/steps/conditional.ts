// Decides whether a step that may have nothing to do is to be done.
import type { DownloadedPdf } from '../../browser/pdf/pdf-lines.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { doubtAbsence } from '../../observer/gaps.js';
import { showsWords } from '../../observer/whole-words.js';
import { isOnPage, matchQueries } from '../resolve-target.js';
import type { ConditionalStep, Step, StepTarget } from '../step.js';
import { StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { hasList } from './collect.js';
import { hasCookieNotice } from './cookies.js';
import { listOnPage } from './op.js';
import { lookForSearchBox } from './search.js';
import { dialogStepFor, lookForLabel } from './sentence.js';
import { lookForChoice, lookForField } from './set.js';
import { lookForSorter } from './sort.js';

const LONGEST_BARE_LABEL = 3;

/** Whether the page has the control that the step's words name. True for a step that names none. */
export async function hasTarget(ctx: StepContext): Promise<boolean> {
  const { step } = ctx;
  const isNamed = (target?: StepTarget): Promise<boolean> =>
    isOnPage(ctx, [...(target?.longer ?? []), ...(target?.queries ?? [])]);
  switch (step.kind) {
    case 'set':
      return (await lookForField(ctx, step)).match.kind !== 'none';
    case 'choose':
      return (await lookForChoice(ctx, step)).kind !== 'none';
    case 'search':
      return (await lookForSearchBox(ctx)).kind !== 'none';
    case 'cookies':
      return hasCookieNotice(ctx);
    case 'collect':
      return hasList(ctx, step);
    case 'sort':
      return (await lookForSorter(ctx, step)).kind !== 'none';
    case 'path':
      return (await isNamed(step.target)) || isNamed(step.path[0]);
    case 'expand':
    case 'open_page':
    case 'open_result':
      return isNamed(step.target);
    case 'op':
      if (step.op.op !== 'dialog') return !step.target || !!(await listOnPage(ctx, step)) || isNamed(step.target);
      return ctx.snapshot().then(({ dialog, overlay }) => dialog !== undefined || overlay !== undefined);
    default:
      return true;
  }
}

async function isThere(ctx: StepContext): Promise<boolean> {
  if (await hasTarget(ctx)) return true;
  return ctx.step.kind !== 'op' || !ctx.step.target
    ? false
    : (await matchQueries(ctx, ctx.step.target.queries, true)).match.kind !== 'none';
}

async function whyAbsent(ctx: StepContext, first: Step): Promise<string | undefined> {
  const inner = new StepContext(ctx.run, first, undefined, ctx.loop);
  const look = async (): Promise<true | undefined> => {
    // The absence of a label says nothing of a sentence, so that is left to the model or the caller.
    if (first.kind === 'goal' && (ctx.decider || first.text.split(/\s+/).length > LONGEST_BARE_LABEL)) return true;
    if (first.kind !== 'goal' && (await isThere(inner))) return true;
    return (await lookForLabel(inner)).kind !== 'none' || (await dialogStepFor(inner)) !== undefined || undefined;
  };
  return ((await look()) ?? (await ctx.poll(TIMEOUTS.optionalTarget, look))) ? undefined : 'skipped: it is not there';
}

/** In `for each row`, another row's words meet no condition. Undefined elsewhere, and on a page without the list. */
async function showsInRow(ctx: StepContext, words: string, shown: string): Promise<boolean | undefined> {
  const { row } = ctx.run;
  if (!row || (await ctx.snapshot()).dialog) return undefined;
  const read = (): ReturnType<typeof row.texts> => row.texts(ctx.driver, ctx.deadline);
  const texts = await read();
  if (!texts || showsWords(texts.own, words)) return texts && true;
  if (!row.hasActed) return false;
  if (await ctx.poll(TIMEOUTS.optionalTarget, async () => showsWords((await read())?.own ?? [], words) || undefined))
    return true;
  if (!showsWords(texts.earlier, words)) return false;
  const cause = `${shown} shows outside the row, and did so before the row's steps began`;
  return ctx.ask(cause, [true, false], (counts) => ({ does: counts ? 'count it as shown' : 'count it as not shown' }));
}

/** Why the step has nothing to do, or undefined if its body is to run. */
export async function whySkipped(
  ctx: StepContext,
  { condition, body: [first] }: ConditionalStep,
): Promise<string | undefined> {
  if (!condition) return first && whyAbsent(ctx, first);
  const words = fill(condition.words, ctx.run.values);
  const shown = quote(ctx.run.conceal(words));
  const inRow = await showsInRow(ctx, words, shown);
  if (inRow !== undefined)
    return inRow === condition.gone ? `skipped: the row ${inRow ? 'shows' : 'does not show'} ${shown}` : undefined;
  let pdfs: DownloadedPdf[] = [];
  const look = async (): Promise<true | undefined> => {
    const { dialog } = await ctx.snapshot();
    if (dialog) return showsWords([dialog.message], words) || undefined;
    if (showsWords(await ctx.driver.text(ctx.deadline), words)) return true;
    pdfs = await ctx.driver.downloadedPdfs('proving', ctx.deadline);
    return pdfs.some(({ lines }) => showsWords(lines, words)) || undefined;
  };
  const isShown = (await look()) ?? (await ctx.poll(TIMEOUTS.optionalTarget, look)) ?? false;
  const doubt =
    !isShown &&
    !(await ctx.snapshot()).dialog &&
    doubtAbsence(shown, [...(await ctx.driver.gaps(ctx.deadline)), ...pdfs.flatMap(({ gaps }) => gaps)]);
  if (doubt) throw new Failure('no_match', doubt, 'Resume with the step alone, or with the steps after it');
  return isShown === condition.gone ? `skipped: the page ${isShown ? 'shows' : 'does not show'} ${shown}` : undefined;
}
