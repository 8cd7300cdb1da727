// Carries out one action: fills in its values, gets consent, keeps to the locked site and writes the trace.
import { Failure, type FailureReport } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Op } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import type { ConsentRequest } from '../safety/consent-request.js';
import { toUrl } from '../safety/domains.js';
import { blocked, isCaptchaControl } from './blockers.js';
import { askConsent, hasConsent, seekConsent } from './consent.js';
import { Halted, haltOf, isStale, OpRefused, RetryStep, stopped } from './interrupts.js';
import { holdPrivateValues } from './private-values.js';
import type { DecidedBy } from './result.js';
import { isUnrepeatable, ranOutOfTime } from './sent-actions.js';
import type { Exit } from './site-lock.js';
import type { Action } from './step.js';
import type { StepContext } from './step-context.js';
import { entryOf } from './trace-entry.js';
import { notRepeated, showsResult } from './unconfirmed.js';
import { fillOp, fillUrl, placeholdersOf } from './values.js';

/** An action, and who chose it. */
export interface Decision extends Action {
  by: DecidedBy;
  confidence?: number;
  /** These three are passed on to the driver. See `OpOptions`. */
  foundAt?: number;
  exactOption?: boolean;
  onlyIfListed?: boolean;
  /** The step named no field. See `OpOptions`. */
  intoFocus?: boolean;
  /** The op's text came from the page, so anything in it that looks like `{{name}}` is not filled in. */
  isVerbatim?: boolean;
}

/** Pauses for consent if the action needs it. Throws `OpRefused` if the driver reports a failure. */
export async function act(ctx: StepContext, proposal: Decision): Promise<OpResult> {
  const { element } = proposal;
  if (element && isCaptchaControl(element)) {
    throw new Halted(blocked('captcha', `${quote(element.name)} is a captcha, which is for a person to answer`));
  }
  const decision = { ...proposal, by: await holdPrivateValues(ctx, proposal) };
  const op = decision.isVerbatim ? decision.op : withAbsoluteUrl(ctx, fillOp(decision.op, ctx.run.values));
  if (ctx.run.call.dryRun) return dryRunAction(ctx, decision, op);
  const action = { op, element };
  const earlier = ctx.run.log.sent.takeEarlier(ctx.step, action);
  if (earlier) return inPlaceOfRepeat(ctx, action, earlier);
  await keepToSite(ctx, op, decision);
  if (element?.sensitive && decision.op.op === 'type') ctx.run.keepSecret(decision.op.text ?? '');

  await ctx.run.valueRecord.beforeAction(ctx, op, element);
  let result = await dispatch(ctx, decision, op, hasConsent(ctx, decision));
  // Keys that have been sent must not be sent again.
  while (result.consent && result.failure?.code === 'needs_confirmation' && !(op.op === 'keys' && result.sent)) {
    await askConsent(ctx, decision, result.consent, result.failure.cause);
    result = await dispatch(ctx, { ...decision, foundAt: undefined }, op, true, result.consent);
  }
  ctx.run.valueRecord.afterAction(ctx, op, result);
  const exit = ctx.run.deps.lock?.takeExit();
  const { failure } = result;
  // Searching twice does no harm, and a press that was stopped from leaving the site has yet to have its effect.
  const mustNotRepeat = ctx.step.kind !== 'search' && !exit && isUnrepeatable(result);
  const isCutShort = mustNotRepeat && ranOutOfTime(result) && result.fullySent === true;
  if (failure && !isCutShort && !(exit && result.sent)) {
    if (mustNotRepeat) ctx.run.log.sent.add(ctx.step, action, result);
    const refusal = new OpRefused(failure, result, entryOf(ctx, decision, result));
    if (!isStale(refusal)) record(ctx, decision, result);
    throw refusal;
  }
  const detail = exit ? 'the page was held on its site' : isCutShort ? 'sent; the page had not settled' : result.detail;
  const notices = result.notices.filter(({ kind }) => !exit || kind !== 'blocked');
  const done = failure ? { ...result, ok: true, failure: undefined, detail, notices } : result;
  ctx.consented = undefined;
  record(ctx, decision, done);
  ctx.run.log.add(entryOf(ctx, decision, done));
  if (mustNotRepeat) ctx.run.log.sent.add(ctx.step, action, done);
  if (failure && isCutShort) await pauseAfterSending(ctx, result, failure);
  await (exit ? followExit(ctx, exit) : admitArrival(ctx, result.url));
  return done;
}

/** Resolves a relative address against the current page, so "go to /basket" stays on the tab's site. */
function withAbsoluteUrl(ctx: StepContext, op: Op): Op {
  if (op.op !== 'nav' || !op.url || !/^\.{0,2}\/(?![/\\])/.test(op.url) || !URL.canParse(op.url, ctx.url)) return op;
  return { ...op, url: new URL(op.url, ctx.url).href };
}

/** Loads a run's first address. Loading is not a step: it is not counted or recorded, and a dry run does it too. */
export async function openStart(ctx: StepContext, address: string): Promise<void> {
  const url = toUrl(fillUrl(address, ctx.run.values));
  ctx.run.deps.lock?.admit(url);
  const startedAt = performance.now();
  await load(ctx, { op: 'nav', url });
  // The errors and requests of the page that was there before are not the run's.
  ctx.driver.forgetLeftPage?.(startedAt);
}

function startsWithDialog({ run }: StepContext): boolean {
  const [first] = run.ahead;
  return (first?.kind === 'op' || first?.kind === 'recorded') && first.op.op === 'dialog';
}

async function load(ctx: StepContext, op: Op): Promise<void> {
  const { log, deps } = ctx.run;
  const result = await ctx.driver.run(op, { deadline: ctx.deadline, isDialogNext: startsWithDialog(ctx) });
  log.noteOp(ctx, result);
  const exit = deps.lock?.takeExit();
  if (exit) return followExit(ctx, exit);
  if (result.failure) throw new OpRefused(result.failure, result, entryOf(ctx, { op, by: 'local' }, result));
  log.notices.push(...result.notices);
  await admitArrival(ctx, result.url);
}

/** What stands in for an action that its step sent before an interruption. */
async function inPlaceOfRepeat(ctx: StepContext, action: Action, earlier: OpResult): Promise<OpResult> {
  ctx.run.log.sent.add(ctx.step, action, earlier);
  if (earlier.ok) return earlier;
  if (!(await showsResult(ctx, earlier))) throw new Halted(notRepeated(earlier));
  ctx.alreadyDone('it was sent before the pause, and the page now shows it');
  return { ...earlier, ok: true, failure: undefined };
}

/** Whether the step has nothing left to send once this action is sent. */
function isLastOfStep({ step, loop, run }: StepContext): boolean {
  const isOneAction = ['submit', 'recorded', 'set', 'choose', 'open_page', 'open_result'].includes(step.kind);
  return !loop && !run.row && (isOneAction || (step.kind === 'op' && !step.listed));
}

/** The call ended between an action's input and its outcome. The run pauses here, and a resume goes on from here. */
async function pauseAfterSending(ctx: StepContext, result: OpResult, failure: FailureReport): Promise<void> {
  if (isLastOfStep(ctx)) {
    ctx.run.finishStep();
    ctx.end();
  }
  await ctx.run.pause(haltOf(new Failure(failure.code, failure.cause, failure.next), true));
  const needsReadBack = result.op.op === 'toggle' || result.op.op === 'select';
  if (needsReadBack && (await ctx.attempt(() => showsResult(ctx, result))) === false) {
    await ctx.haltOnce({ ...notRepeated(result), next: 'Look at the page, and resume to go on with the next step' });
  }
}

async function dispatch(
  ctx: StepContext,
  decision: Decision,
  op: Op,
  confirm: boolean,
  consentedTo?: ConsentRequest,
): Promise<OpResult> {
  const { element, dropOn, exactOption, foundAt } = decision;
  await ctx.run.beforeAction({ op, element }, ctx.step);
  for (const watcher of ctx.run.deps.watchers) await watcher.beforeAction?.(decision, ctx.env);
  const followNewTab = !(ctx.step.kind === 'recorded' && ctx.step.stay);
  const options = { deadline: ctx.deadline, element, foundAt, dropOn, followNewTab, exactOption, consentedTo };
  const forTyping = { intoFocus: decision.intoFocus, keptValues: ctx.run.valueRecord.besides(op, element) };
  const isDialogNext = ctx.nextOp === 'dialog';
  const result = await ctx.driver.run(confirm ? ({ ...op, confirm } as Op) : op, {
    ...options,
    isOfRun: true,
    onlyIfListed: decision.onlyIfListed,
    ...forTyping,
    isDialogNext,
    isAfterClosing: ctx.run.log.history.at(-1)?.result.hasClosedList,
  });
  ctx.run.log.noteOp(ctx, result);
  await ctx.run.afterAction(result, ctx.step);
  return result;
}

/** Has the driver check the action without sending input, and then halts the run. */
async function dryRunAction(ctx: StepContext, decision: Decision, op: Op): Promise<never> {
  const { element, dropOn } = decision;
  const result = await ctx.driver.run(op, { deadline: ctx.deadline, element, dropOn, dryRun: true });
  const entry = entryOf(ctx, decision, result);
  const needsConsent = result.failure?.code === 'needs_confirmation';
  if (result.failure && !needsConsent) throw new OpRefused(result.failure, result, entry);
  const detail = needsConsent ? 'it will need consent' : undefined;
  ctx.run.log.add({ ...entry, outcome: 'dry_run', failure: undefined, detail });
  throw new Halted(stopped('dry_run', 'the first action was decided, and nothing was done', 'Resume to do it'));
}

function record(ctx: StepContext, { op, element, dropOn, given, by }: Decision, result: OpResult): void {
  const { log } = ctx.run;
  const action = { op, element, dropOn, given };
  log.history.push({ action, result });
  if (result.ok || result.sent) for (const name of placeholdersOf(op)) log.entered.add(name);
  log.emit({ kind: 'action', step: ctx.step, action, result, by });
}

async function mayLeaveFor(ctx: StepContext, url: string, cause: (site: string) => string): Promise<boolean> {
  const { lock } = ctx.run.deps;
  const site = lock?.foreignSite(url);
  if (!lock || !site) return true;
  if (!(await seekConsent(ctx, { kind: 'leave', label: site, from: lock.sites }, cause(site)))) return false;
  lock.admit(url);
  return true;
}

async function keepToSite(ctx: StepContext, op: Op, { element }: Action): Promise<void> {
  if (!ctx.run.deps.lock) return;
  const address = op.op === 'nav' || op.op === 'tab' ? op.url && toUrl(op.url) : undefined;
  const url = address || (op.op === 'click' || op.op === 'keys' ? element?.href : undefined);
  const cause = (site: string): string =>
    `${element ? quote(element.name) : 'the step'} leads to ${site}, off the site that this run is locked to`;
  if (url && !(await mayLeaveFor(ctx, url, cause))) throw new RetryStep();
}

/** Handles a navigation that the site lock stopped. With consent, the run loads the address itself. */
async function followExit(ctx: StepContext, { url, method }: Exit): Promise<void> {
  const cause = (site: string): string => `the page tried to go to ${site}, off the site that this run is locked to`;
  while (!(await mayLeaveFor(ctx, url, cause)));
  // A stopped POST cannot be loaded by address. Its data was never sent, so the step can safely submit again.
  if (method !== 'GET') throw new RetryStep();
  await ctx.attempt(() => load(ctx, { op: 'nav', url }));
}

/** Asks for consent if the tab has ended up on another site, until consent is given or the tab has come back. */
async function admitArrival(ctx: StepContext, url: string): Promise<void> {
  const cause = (site: string): string => `the page went to ${site}, off the site that this run is locked to`;
  for (let at = url; !(await mayLeaveFor(ctx, at, cause)); ) {
    at = ctx.url;
  }
}
