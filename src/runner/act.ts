import { Failure } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Op, OpName } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import { toUrl } from '../safety/domains.js';
import { blocked, isCaptchaControl } from './blockers.js';
import { askConsent, hasConsent, seekConsent } from './consent.js';
import { Again, Halted, haltOf, isStale, Refused, stopped } from './interrupts.js';
import { nameFor } from './page-state.js';
import type { DecidedBy, TraceEntry } from './result.js';
import type { Exit } from './site-lock.js';
import type { Action } from './step.js';
import type { Turn } from './step-context.js';
import { fillOp, fillUrl, placeholdersOf } from './values.js';

/** An action, and who chose it. */
export interface Decision extends Action {
  by: DecidedBy;
  confidence?: number;
  exactOption?: boolean;
  /** The op's words are the page's own, so what looks like a placeholder in them is none. */
  isVerbatim?: boolean;
}

/** Ops that come to the same if they are done twice. */
const REPEATABLE: readonly OpName[] = ['type', 'select', 'toggle', 'hover', 'scroll'];

/** Carries out one action, pausing for consent where it needs it. Throws `Refused` if the dispatcher would not. */
export async function act(turn: Turn, decision: Decision): Promise<OpResult> {
  const { element } = decision;
  if (element && isCaptchaControl(element)) {
    throw new Halted(blocked('captcha', `${quote(element.name)} is a captcha, which is for a person to answer`));
  }
  const op = decision.isVerbatim ? decision.op : withWholeAddress(turn, fillOp(decision.op, turn.run.values));
  if (turn.run.call.dryRun) return rehearse(turn, decision, op);
  await keepToSite(turn, op, decision);
  if (element?.sensitive && decision.op.op === 'type') turn.run.keepSecret(decision.op.text ?? '');

  let result = await dispatch(turn, decision, op, hasConsent(turn, decision));
  // Keys that have been sent must not be sent again.
  while (result.failure?.code === 'needs_confirmation' && !(op.op === 'keys' && result.sent)) {
    await askConsent(turn, decision, result.pending ?? op.op, result.failure.cause);
    result = await dispatch(turn, decision, op, true, result.pending);
  }
  const exit = turn.run.equipment.lock?.takeExit();
  const { failure } = result;
  // A search that was cut short may not have been submitted, and does no harm twice.
  const isCutShort = turn.step.kind !== 'search' && wasCutShort(result);
  if (failure && !isCutShort && !(exit && result.sent)) {
    const refusal = new Refused(failure, result, entryOf(turn, decision, result));
    if (!isStale(refusal)) record(turn, decision, result);
    throw refusal;
  }
  const detail = exit ? 'the page was held on its site' : isCutShort ? 'sent; the page had not settled' : result.detail;
  const notices = result.notices.filter(({ kind }) => !exit || kind !== 'blocked');
  const done = failure ? { ...result, ok: true, failure: undefined, detail, notices } : result;
  turn.consented = undefined;
  record(turn, decision, done);
  turn.run.ledger.add(entryOf(turn, decision, done));
  if (isCutShort && !turn.loop && (turn.step.kind === 'op' || turn.step.kind === 'submit')) turn.run.finishStep();
  if (failure && isCutShort) await turn.run.pause(haltOf(new Failure(failure.code, failure.cause, failure.next), true));
  await (exit ? followExit(turn, exit) : admitArrival(turn, result.url));
  return done;
}

/** "go to /basket" stays on the site that the tab shows. */
function withWholeAddress(turn: Turn, op: Op): Op {
  if (op.op !== 'nav' || !op.url || !/^\.{0,2}\/(?![/\\])/.test(op.url) || !URL.canParse(op.url, turn.url)) return op;
  return { ...op, url: new URL(op.url, turn.url).href };
}

/** Loads a run's first address. That is no step: it is not counted or recorded, and a dry run does it too. */
export function openStart(turn: Turn, address: string): Promise<void> {
  const url = toUrl(fillUrl(address, turn.run.values));
  turn.run.equipment.lock?.admit(url);
  return load(turn, { op: 'nav', url });
}

async function load(turn: Turn, op: Op): Promise<void> {
  const { ledger, equipment } = turn.run;
  const result = await turn.driver.run(op, { deadline: turn.deadline });
  ledger.noteOp(turn, result);
  const exit = equipment.lock?.takeExit();
  if (exit) return followExit(turn, exit);
  if (result.failure) throw new Refused(result.failure, result, entryOf(turn, { op, by: 'local' }, result));
  ledger.notices.push(...result.notices);
  await admitArrival(turn, result.url);
}

/** The call ended between the input and its outcome. Doing it again on resume could do it twice. */
function wasCutShort({ op, sent, failure }: OpResult): boolean {
  const isOver = failure?.code === 'timeout' || failure?.code === 'cancelled';
  const isRepeatable = REPEATABLE.includes(op.op) && !(op.op === 'type' && op.submit);
  return isOver && sent === true && !isRepeatable;
}

async function dispatch(
  turn: Turn,
  decision: Decision,
  op: Op,
  confirm: boolean,
  consentedTo?: string,
): Promise<OpResult> {
  const { element, dropOn, exactOption } = decision;
  for (const watcher of turn.run.equipment.watchers) await watcher.beforeAction?.(decision, turn.context);
  const followNewTab = !(turn.step.kind === 'ready' && turn.step.stay);
  const options = { deadline: turn.deadline, element, dropOn, followNewTab, exactOption, consentedTo };
  const result = await turn.driver.run(confirm ? ({ ...op, confirm } as Op) : op, options);
  turn.run.ledger.noteOp(turn, result);
  return result;
}

async function rehearse(turn: Turn, decision: Decision, op: Op): Promise<never> {
  const { element, dropOn } = decision;
  const result = await turn.driver.run(op, { deadline: turn.deadline, element, dropOn, dryRun: true });
  const entry = entryOf(turn, decision, result);
  const needsConsent = result.failure?.code === 'needs_confirmation';
  if (result.failure && !needsConsent) throw new Refused(result.failure, result, entry);
  const detail = needsConsent ? 'it will need consent' : undefined;
  turn.run.ledger.add({ ...entry, outcome: 'dry_run', failure: undefined, detail });
  throw new Halted(stopped('dry_run', 'the first action was decided, and nothing was done', 'Resume to do it'));
}

function record(turn: Turn, { op, element, dropOn, given, by }: Decision, result: OpResult): void {
  const { ledger } = turn.run;
  const action = { op, element, dropOn, given };
  ledger.history.push({ action, result });
  if (result.ok || result.sent) for (const name of placeholdersOf(op)) ledger.entered.add(name);
  ledger.emit({ kind: 'action', step: turn.step, action, result, by });
}

function subjectOf({ op, element, dropOn }: OpResult): string {
  const fields: Record<string, unknown> = op;
  if (op.op === 'dialog') return op.accept === false ? 'dismiss' : 'accept';
  const name = element && nameFor(element);
  if (op.op === 'keys') return [op.key ?? op.keys?.join(' '), name].filter(Boolean).join(' in ');
  if (name) return dropOn ? `${name} to ${nameFor(dropOn)}` : name;
  return String(fields.url ?? fields.text ?? fields.dir ?? fields.action ?? fields.what ?? fields.ms ?? '');
}

function entryOf(turn: Turn, decision: Decision, result: OpResult): TraceEntry {
  const element = result.element ?? decision.element;
  // Any radio stands for its group in a select, and its own name would read as the choice.
  const isGroup = result.op.op === 'select' && element?.role === 'radio';
  const isAlready = result.unchanged && result.op.op !== 'scroll';
  return turn.entry({
    op: result.op.op,
    ref: element?.ref,
    subject: (isGroup && (element.group ?? result.chosen?.[0])) || subjectOf({ ...result, element }),
    context: element?.name ? element.context : undefined,
    outcome: result.failure ? 'failed' : isAlready ? 'already_done' : 'ok',
    detail: result.detail,
    failure: result.failure,
    by: decision.by,
    confidence: decision.confidence,
    pageMs: result.ms,
    output: result.output,
    file: result.file,
    notices: result.notices,
  });
}

async function mayLeaveFor(turn: Turn, url: string, cause: (site: string) => string): Promise<boolean> {
  const { lock } = turn.run.equipment;
  const site = lock?.foreignSite(url);
  if (!lock || !site) return true;
  const pending = `leave ${lock.sites.join(', ')} for ${site}`;
  if (!(await seekConsent(turn, pending, cause(site), site))) return false;
  lock.admit(url);
  return true;
}

async function keepToSite(turn: Turn, op: Op, { element }: Action): Promise<void> {
  if (!turn.run.equipment.lock) return;
  const address = op.op === 'nav' || op.op === 'tab' ? op.url && toUrl(op.url) : undefined;
  const url = address || (op.op === 'click' || op.op === 'keys' ? element?.href : undefined);
  const cause = (site: string): string =>
    `${element ? quote(element.name) : 'the step'} leads to ${site}, off the site that this run is locked to`;
  if (url && !(await mayLeaveFor(turn, url, cause))) throw new Again();
}

/** The page tried to leave the site and was stopped. With consent, the run goes where it led. */
async function followExit(turn: Turn, { url, method }: Exit): Promise<void> {
  const cause = (site: string): string => `the page tried to go to ${site}, off the site that this run is locked to`;
  while (!(await mayLeaveFor(turn, url, cause)));
  // Only the form itself can post its data, and it never left.
  if (method !== 'GET') throw new Again();
  await turn.attempt(() => load(turn, { op: 'nav', url }));
}

async function admitArrival(turn: Turn, url: string): Promise<void> {
  const cause = (site: string): string => `the page went to ${site}, off the site that this run is locked to`;
  for (let at = url; !(await mayLeaveFor(turn, at, cause)); ) {
    at = turn.url;
  }
}
