// Decides how a run ends once its steps are done, and what its checks are worth.
import type { Check, Verdict } from '../assertions/schema.js';
import { TIMEOUTS } from '../core/timeouts.js';
import { describeComplaints } from '../observer/form-feedback.js';
import { findWholeWords } from '../observer/whole-words.js';
import { excerpt } from '../observer/wording.js';
import { blocked, detectBlocker, divertedToSignIn, refusedCredentials, wholePageBlocker } from './blockers.js';
import { requireNoDialog } from './interrupts.js';
import { crashHalt, nameFor } from './page-state.js';
import type { Ending, Halt } from './result.js';
import type { Step } from './step.js';
import type { StepContext } from './step-context.js';
import { DIVERTED, type Submits } from './submits.js';

function wordsOf(checks: readonly Check[]): { text: string; whole?: boolean }[] {
  return checks.flatMap((check) =>
    check.type === 'text_contains' && !check.regex && check.text ? [{ text: check.text, whole: check.whole }] : [],
  );
}

/** How a run ends when every step is done but nothing proves it: the checks failed, or there are no checks. */
export async function endingWithoutProof(
  ctx: StepContext,
  submits: Submits,
  verdict: Verdict | undefined,
  last?: Step,
): Promise<Ending> {
  const { history, trace } = ctx.run.log;
  const waitMs = verdict ? 0 : Math.min(TIMEOUTS.write, ctx.deadline.remainingMs / 2);
  const { unanswered } = await submits.catchUp(ctx, waitMs);
  const page = await ctx.snapshot();
  if (verdict) {
    requireNoDialog(page);
    const complaints = describeComplaints(await submits.lastComplaints(ctx));
    const claim =
      last?.kind === 'goal' && ctx.run.log.bill.decisions ? 'Jev read the goal as reached' : 'every step was done';
    const cause = `${claim}, and the checks fail${complaints && `; the form was not accepted: ${complaints}`}`;
    const next = 'Look at the page; resume to check again, or with further steps or other checks';
    return detectBlocker(page, history, '') ?? submits.errorPage()?.halt() ?? { status: 'unconfirmed', cause, next };
  }
  const halt =
    wholePageBlocker(page) ??
    refusedCredentials(page, history) ??
    divertedToSignIn(page, history) ??
    submits.refusal() ??
    (history.some(({ result }) => result.sent && result.element) ? crashHalt(page) : undefined);
  if (halt) return halt;
  if (await submits.isDiverted(ctx)) return blocked('sign_in', DIVERTED);
  if (unanswered && !page.dialog) {
    const cause = 'every step was done, and the server has not yet answered what was sent';
    return { status: 'unconfirmed', cause, next: 'Resume to wait again, or with checks; do not send it again' };
  }
  return { status: 'done', proof: trace.some(({ op, by }) => op === 'step' && by === 'jev') ? 'model' : 'steps' };
}

/**
 * The halt for checks that pass although the last submit ended on an error page. A form that comes back with a 4xx
 * status is no such page to a caller whose checks ask for its complaint.
 */
export async function haltDespiteProof(
  ctx: StepContext,
  submits: Submits,
  checks: readonly Check[],
): Promise<Halt | undefined> {
  await submits.catchUp(ctx, 0);
  const errorPage = submits.errorPage();
  if (!errorPage) return undefined;
  const { status = 500 } = errorPage;
  const complaints = status < 500 ? await submits.lastComplaints(ctx) : [];
  const isFormBack = complaints.length > 0 && (await ctx.snapshot()).elements.some(({ editable }) => editable);
  const isAskedFor = wordsOf(checks).some(({ text }) => complaints.some((each) => excerpt(each.text, text)));
  return isFormBack && isAskedFor ? undefined : errorPage.halt();
}

/** The field or editor that the run typed into, if the words of a check stand only there. */
export async function onlyTypedInto(ctx: StepContext, checks: readonly Check[]): Promise<string | undefined> {
  const editors = ctx.run.log.history.flatMap(({ result: { op, sent, element } }) =>
    sent && op.op === 'type' ? [{ text: op.text ?? '', name: element ? nameFor(element) : 'the editor' }] : [],
  );
  let outside: string[] | undefined;
  for (const { text, whole } of wordsOf(checks)) {
    const editor = editors.findLast((each) => excerpt(each.text, text));
    if (!editor) continue;
    outside ??= await ctx.driver.textOutsideEditors(ctx.deadline);
    if (!(whole ? findWholeWords(outside, text) : excerpt(outside.join(' '), text))) return editor.name;
  }
  return undefined;
}
