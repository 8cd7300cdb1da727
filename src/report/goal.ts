// Renders the reply of `browser_goal`: the status, what to do next, the trace, the proof and the page.

import { clip, clipBytes, oneLine, plural, quote } from '../core/text.js';
import type { GoalStatus, PauseOption, Proof, RunResult } from '../runner/result.js';
import { renderPageView, type ViewStyle } from './browsing.js';
import { type EachSummary, renderEach } from './each.js';
import { renderBill, renderTrace } from './goal-trace.js';
import { renderMocks } from './mocks.js';
import { renderUrl } from './notices.js';
import { renderVerdict } from './ops.js';
import { renderProblems } from './problems.js';
import { relatedRows } from './related-rows.js';
import { bytesOf, fitLines, type Reply } from './reply.js';
import { inRow, renderRow } from './row.js';
import { type CollectedResult, renderRows } from './rows.js';

export type GoalResult = RunResult &
  CollectedResult & {
    /** The id by which to resume the run. A run that is done has none. */
    resume?: string;
    /** The id of the tab that the run ended in. */
    tab?: string;
    url?: string;
    /** With `each`: what has come of every row. */
    each?: EachSummary;
    /** The path of the video, if one was asked for and written. */
    video?: string;
  };

export type GroupResult = GoalResult & { id: string };

export interface GroupsResult {
  /** `done` if every group is done, and else the status that `overallStatus` picks. */
  status: GoalStatus;
  groups: GroupResult[];
  video?: string;
}

export type GoalOutcome = GoalResult | GroupsResult;

export interface GoalStyle {
  maxBytes: number;
  verbose?: boolean;
  /** The reader has not got the replies from before a resume, so their part of the trace is given too. */
  wholeTrace?: boolean;
  /** Gives the advice that replaces the lines on how to resume, for a caller that cannot resume. */
  advise?(result: GoalResult): string;
  /** The caller has its own advice, and can resume all the same. */
  canResume?: boolean;
  /** The room for the page, in place of what the run's standing would give it. */
  viewBytes?: number;
}

const PAUSES: readonly GoalStatus[] = ['needs_value', 'needs_decision', 'needs_confirmation', 'blocked'];
/** A finished task needs only a short view of the page. A task that waits for the caller needs enough to decide by. */
const VIEW_BYTES = { done: 1_200, paused: 2_000, lost: 3_000 };
/** With fewer bytes than this, a view of the page would hold only its header. */
const LEAST_VIEW_BYTES = 450;
const UNCHECKED: Partial<Record<Proof, string>> = {
  steps: 'no checks given; every step was carried out',
  model: 'no checks given; it rests on Jev’s reading of the page',
};

/** How a result counts for an exit status or an error flag. A dry run did what was asked of it. */
export function standingOf(result: GoalResult): 'done' | 'paused' | 'notDone' {
  if (result.status === 'done' || (result.status === 'stopped' && result.reason === 'dry_run')) return 'done';
  return PAUSES.includes(result.status) ? 'paused' : 'notDone';
}

export function resultsOf(outcome: GoalOutcome): GoalResult[] {
  return 'groups' in outcome ? outcome.groups : [outcome];
}

function decisive(results: GoalResult[]): GoalResult | undefined {
  return (
    results.find((each) => standingOf(each) === 'notDone') ??
    results.find(({ status }) => status !== 'done') ??
    results[0]
  );
}

/** The status of the first group that ended badly, or else of the first group that waits for the caller. */
export function overallStatus(groups: GroupResult[]): GoalStatus {
  return decisive(groups)?.status ?? 'done';
}

export function overallStanding(outcome: GoalOutcome): ReturnType<typeof standingOf> {
  const result = decisive(resultsOf(outcome));
  return result ? standingOf(result) : 'done';
}

export function renderStatus(result: GoalResult): string {
  if (result.status === 'unconfirmed') return `unconfirmed: ${result.cause}`;
  return 'reason' in result ? `${result.status}: ${result.reason}` : result.status;
}

export function renderOption({ does, element }: PauseOption, index: number): string {
  return `  ${index + 1}. ${oneLine(does)}${element ? ` ${renderRow(element, false)}` : ''}`;
}

function listed(lines: string[], maxBytes: number): string[] {
  const shown = bytesOf(lines) <= maxBytes ? lines : fitLines(lines, maxBytes - 20);
  return shown.length < lines.length ? [...shown, `  … and ${lines.length - shown.length} more`] : shown;
}

/** For a run that is not done, the lines that say why it stopped and what the caller can do next. */
function renderStop(result: GoalResult, { maxBytes, advise, canResume }: GoalStyle): string[] {
  if (result.status === 'done') return [];
  const words = (text: string): string => clipBytes(oneLine(text), Math.min(600, Math.floor(maxBytes / 6)));
  const remaining = result.remaining.map((step) => `  - ${clip(oneLine(step), 200)}`);
  return [
    ...((advise && !canResume) || !result.resume ? [] : [`resume: ${result.resume}`]),
    ...(result.status === 'unconfirmed' ? [] : [`why: ${words(result.cause)}`]),
    ...(result.status === 'needs_confirmation' ? [`pending: ${words(result.pending)}`] : []),
    ...(result.status === 'needs_decision'
      ? ['options:', ...listed(result.options.map(renderOption), maxBytes / 4)]
      : []),
    `next: ${words(advise?.(result) ?? result.next)}`,
    ...(remaining.length ? ['remaining:', ...listed(remaining, maxBytes / 8)] : []),
  ];
}

function renderProof(result: GoalResult, maxBytes: number): string[] {
  const unchecked = result.status === 'done' && UNCHECKED[result.proof];
  if (!result.verdict) return unchecked ? [`verified: ${unchecked}`] : [];
  const [, ...checks] = renderVerdict(result.verdict, maxBytes);
  const { heldBefore, onlyTypedInto } = result.verdict;
  const isAlready = result.status === 'done' && result.proof === 'already';
  return [
    `verified: ${result.verdict.pass ? 'PASS' : 'FAIL'}`,
    ...checks,
    ...(heldBefore ? ['! the checks already held before this run acted, so they do not show that it worked'] : []),
    ...(onlyTypedInto === undefined
      ? []
      : [
          `! the words stand only in ${quote(onlyTypedInto)}, where this run typed them: they would show before any save`,
        ]),
    ...(isAlready ? ['already_done: the checks held at the start, so nothing was done'] : []),
  ];
}

export function renderGoal(result: GoalResult, style: GoalStyle, isGroup: boolean = false): string[] {
  const { maxBytes, verbose = false } = style;
  const { goal, trace, page, notices, notes, tab, url } = result;
  const standing = standingOf(result);
  const [first = '', second] = new Set([...trace.map(({ step }) => step), ...result.remaining]);
  const task = goal || (second ? `${first}, …` : first);
  const head = [
    `goal: ${clipBytes(oneLine(task) || '(none given)', Math.min(400, Math.floor(maxBytes / 10)))}`,
    `status: ${renderStatus(result)}`,
    ...renderMocks(result),
    ...renderEach(result.each, maxBytes / 2),
    ...renderStop(result, style),
    ...renderProblems([result], maxBytes / 6, standing === 'notDone'),
    ...renderRows(result, maxBytes, result.status === 'done'),
    `steps: ${result.steps}`,
    `turbo: ${renderBill(result.bill)}`,
  ];
  const foot = [
    ...renderProof(result, maxBytes / 5),
    ...fitLines(notes.map(oneLine), maxBytes / 5),
    ...(tab && (isGroup || result.status !== 'done') ? [`tab: #${tab.slice(0, 8)}`] : []),
    ...(url ? [`url: ${renderUrl(url)}`] : []),
  ];
  const room = maxBytes - bytesOf([...head, ...foot]) - 10;
  const viewBytes = style.viewBytes ?? (verbose ? maxBytes : VIEW_BYTES[standing === 'notDone' ? 'lost' : standing]);
  const told = verbose || style.wholeTrace ? 0 : result.resumedAt;
  const traceStyle = { verbose, told, isBrief: page?.news !== undefined };
  const traceBytes = room - Math.min(viewBytes, room * 0.3);
  const lines = trace.length > told ? ['trace:', ...renderTrace(trace, traceBytes, traceStyle)] : [];
  const left = Math.min(viewBytes, room - bytesOf(lines));
  const viewStyle: ViewStyle =
    standing === 'notDone'
      ? { mode: 'full', related: relatedRows(result) }
      : { mode: 'auto', quoted: result.verdict?.results.map(({ detail }) => detail).join('\n') };
  const hasRoom = page?.news !== undefined || left >= LEAST_VIEW_BYTES;
  const view = renderPageView({ notices, observation: hasRoom ? page : undefined }, left, viewStyle);
  return [...head, ...lines, ...foot, ...view];
}

function renderGroups({ groups }: GroupsResult, style: GoalStyle): string[] {
  const finished = groups.filter(({ status }) => status === 'done');
  const first = decisive(groups);
  const head = [
    `status: ${first ? renderStatus(first) : 'done'}`,
    `groups: ${finished.length} of ${plural(groups.length, 'group')} done`,
  ];
  // A group that is not done has more to report, so it gets twice the room.
  const weightOf = (group: GroupResult): number => (finished.includes(group) ? 1 : 2);
  const unit = (style.maxBytes - bytesOf(head)) / groups.reduce((sum, group) => sum + weightOf(group), 0);
  const reports = groups.map((group) => {
    const title = ['', `group: ${inRow(group.id, 40)}`];
    const maxBytes = unit * weightOf(group) - bytesOf(title);
    return [...title, ...fitLines(renderGoal(group, { ...style, maxBytes }, true), maxBytes)];
  });
  return [...head, ...reports.flat()];
}

export function goalReply(outcome: GoalOutcome, style: GoalStyle): Reply {
  const lines = 'groups' in outcome ? renderGroups(outcome, style) : renderGoal(outcome, style);
  const images = resultsOf(outcome).flatMap(
    ({ trace, resumedAt }) => trace.slice(resumedAt).findLast(({ file }) => file?.image)?.file?.image ?? [],
  );
  return { text: lines.join('\n'), isError: overallStanding(outcome) === 'notDone', images };
}
