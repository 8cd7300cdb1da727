// Opening, reading, acting and checking. Each function takes a driver that `Sessions.run` has handed to the call.

import type { Check } from '../assertions/schema.js';
import { parseCheck } from '../assertions/schema.js';
import { readMarkdown } from '../browser/markdown/read-markdown.js';
import { announcePdf } from '../browser/pdf/read-pdf.js';
import { findWords, readForCaller } from '../browser/query/search.js';
import { Deadline } from '../core/deadline.js';
import { Failure, toFailure } from '../core/failure.js';
import type { Dispatcher } from '../driver/dispatcher.js';
import type { PageElement } from '../observer/model.js';
import { CALLER } from '../observer/observation.js';
import { type Op, parseOp } from '../ops/schema.js';
import type { Effects, OpResult } from '../ops/types.js';
import type { ActResult, ObserveResult, PageView } from '../report/browsing.js';
import type { ACT_REQUEST, OBSERVE_REQUEST, RequestOf } from './requests.js';

/**
 * The least time allowed for the final snapshot, so that the page is shown even after a batch that used up its time.
 */
const FINAL_SNAPSHOT_MS = 5_000;

export function parseOps(inputs: readonly unknown[]): Op[] {
  if (!inputs.length)
    throw new Failure('invalid_request', 'ops is empty', 'Give at least one, such as {"op": "click", "ref": "e3"}');
  return inputs.map((input, index) => parseOp(input, `op ${index + 1}`));
}

export function parseChecks(inputs: readonly unknown[]): Check[] {
  return inputs.map((input, index) => parseCheck(input, `check ${index + 1}`));
}

export function requireOk(result: OpResult): OpResult {
  if (result.failure) throw new Failure(result.failure.code, result.failure.cause, result.failure.next);
  return result;
}

/** What the ops caused beside the page's content, put together. */
export function newsOf(results: readonly (Effects & Partial<Pick<OpResult, 'notices'>>)[]): PageView {
  const errors = results.flatMap((result) => result.errors ?? []);
  const requests = results.flatMap((result) => result.requests ?? []);
  const notices = results.flatMap((result) => result.notices ?? []);
  return { notices, ...(errors.length > 0 && { errors }), ...(requests.length > 0 && { requests }) };
}

/** The page to show in the reply. A page that cannot be read is reported, and does not fail the ops that were done. */
export async function viewAfter(
  driver: Dispatcher,
  results: readonly OpResult[],
  deadline: Deadline,
): Promise<PageView> {
  const limit = new Deadline(Math.max(deadline.remainingMs, FINAL_SNAPSHOT_MS), deadline.signal);
  const news = async (): Promise<PageView> =>
    newsOf([...results, { ...(await driver.lateEffects(limit)), notices: driver.takeNotices() }]);
  try {
    const observation =
      driver.session.current && (await driver.observe({ baseline: CALLER, countsBehind: true }, limit));
    announcePdf(driver.session);
    return { observation, ...(await news()) };
  } catch (error) {
    return { unobserved: toFailure(error).report(), ...(await news()) };
  }
}

/** Notes the elements that the reply will list. A later op by ref is checked against the element as it was listed. */
export function markShown(driver: Dispatcher, elements: readonly PageElement[]): void {
  driver.session.refs.note(elements, true);
}

export async function observe(
  driver: Dispatcher,
  request: RequestOf<typeof OBSERVE_REQUEST>,
  deadline: Deadline,
): Promise<ObserveResult> {
  const { session } = driver;
  const { within, selector, offset, include_text = true } = request;
  const kind = request.read ?? (selector ? 'text' : undefined);
  if (request.find?.trim()) {
    const findings = await findWords(session, request.find, deadline);
    markShown(driver, findings.elements);
    return { findings, notices: driver.takeNotices() };
  }
  if (kind) {
    const scope = { selector: selector || undefined, within };
    const lines = await (kind === 'markdown'
      ? readMarkdown(session, scope, deadline)
      : readForCaller(session, { kind, ...scope }, deadline));
    return { reading: { kind, url: session.requireTab().url, lines }, notices: driver.takeNotices() };
  }
  const maxText = include_text && !offset ? request.text_limit : 0;
  const isWhole = request.mode === 'full' || request.text_limit !== undefined || request.include_json === true;
  const observation = await driver.observe(
    { baseline: CALLER, within, offset: offset && Math.floor(offset), maxText, countsBehind: !isWhole },
    deadline,
  );
  announcePdf(session);
  if (maxText === 0) observation.textLeftOut = 0;
  return { observation, notices: driver.takeNotices() };
}

export async function runOps(
  driver: Dispatcher,
  ops: Op[],
  request: Omit<RequestOf<typeof ACT_REQUEST>, 'ops'>,
  deadline: Deadline,
): Promise<ActResult> {
  const { dry_run: isDryRun = false, stop_on_error = true, observe_after = true } = request;
  const results: OpResult[] = [];
  for (const [index, op] of ops.entries()) {
    const result = await driver.run(op, { deadline, dryRun: isDryRun, isDialogNext: ops[index + 1]?.op === 'dialog' });
    results.push(result);
    markShown(driver, result.candidates ?? []);
    if (!result.ok && (stop_on_error || deadline.isOver)) break;
  }
  const view = observe_after && !isDryRun ? await viewAfter(driver, results, deadline) : newsOf(results);
  return { ok: results.every(({ ok }) => ok), results, notRun: ops.slice(results.length), isDryRun, ...view };
}
