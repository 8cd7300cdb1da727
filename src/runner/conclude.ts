import type { Verdict } from '../assertions/schema.js';
import { Deadline } from '../core/deadline.js';
import { messageOf } from '../core/failure.js';
import { CALLER } from '../observer/observation.js';
import { type Ending, isAction, type RunResult } from './result.js';
import type { RunContext } from './run-context.js';
import type { Step } from './step.js';

/** The part of a call's time that is kept back to read the page and reply. */
const RESERVE = { share: 0.1, mostMs: 2_000, leastMs: 150 };

/** How many rows the brief reply of a proven run lists. */
const NEWS_ROWS = 3;

/** The part of a run that one call covers. */
export interface CallState {
  startedAt: number;
  /** How many entries the trace had when the call started. */
  resumedAt: number;
  verdict?: Verdict;
  notes: string[];
}

/** The time that the steps may use. */
export function withoutReserve(deadline: Deadline): Deadline {
  const { remainingMs } = deadline;
  const reserve = Math.min(Math.max(remainingMs * RESERVE.share, RESERVE.leastMs), RESERVE.mostMs, remainingMs / 2);
  return deadline.within(remainingMs - reserve);
}

/** Reads the page once more, and makes the call's result. */
export async function conclude(
  run: RunContext,
  ending: Ending,
  callState: CallState & { remaining: Step[] },
): Promise<RunResult> {
  const { log } = run;
  const { driver, deadline } = run.call;
  const finalDeadline = new Deadline(Math.max(deadline.remainingMs, RESERVE.mostMs / 2), deadline.signal);
  const isProven = ending.status === 'done' && (ending.proof === 'verify' || ending.proof === 'already');
  const hasActed = log.trace.slice(callState.resumedAt).some((entry) => isAction(entry) && entry.op !== 'read');
  const newsRows = isProven && run.call.isBrief ? (hasActed ? NEWS_ROWS : 0) : undefined;
  const newsSince = Date.now() - (performance.now() - callState.startedAt);
  // A page that cannot be read must not cost the caller the trace.
  const page = await driver
    .observe({ baseline: CALLER, countsBehind: true, newsRows, newsSince }, finalDeadline.within(RESERVE.mostMs * 2))
    .catch(() => undefined);
  // What the page last brought is news only to the call whose action it followed.
  if (page?.news && !hasActed) page.news = { ...page.news, text: [], textPassed: [] };
  log.bill.wallMs += performance.now() - callState.startedAt;
  const wentWrong = ['failed', 'unconfirmed', 'stopped'].includes(ending.status);
  const result: RunResult = {
    ...ending,
    goal: run.conceal(run.goal),
    steps: log.trace.filter(isAction).length,
    trace: log.trace.map((entry) => ({ ...entry, step: run.conceal(entry.step) })),
    resumedAt: callState.resumedAt,
    bill: { ...log.bill },
    verdict: callState.verdict,
    remaining: callState.remaining.map(({ text }) => run.conceal(text)),
    problems: wentWrong && log.problems.length ? log.problems : undefined,
    ...log.takeEffects(),
    mocks: driver.mocks(),
    page,
    notices: [...log.notices.splice(0), ...driver.takeNotices()],
    notes: callState.notes,
  };
  const context = { driver, deadline: finalDeadline, values: run.values };
  for (const watcher of run.deps.watchers) {
    const notes = await watcher.onEnd?.(result, context).catch((error) => [messageOf(error)]);
    result.notes.push(...(notes ?? []));
  }
  return result;
}
