// Says why a goal fails its test, and at which line of the file.
import { MASK } from '../../core/sensitive.js';
import { escapeRegExp } from '../../core/text.js';
import { renderEach } from '../../report/each.js';
import type { GoalResult } from '../../report/goal.js';
import { renderMocks } from '../../report/mocks.js';
import { renderCheckLines } from '../../report/ops.js';
import { renderProblems } from '../../report/problems.js';
import { relatedRows } from '../../report/related-rows.js';
import { renderRow } from '../../report/row.js';
import type { TestFailure } from '../../report/suite/model.js';
import type { Blocker } from '../../runner/decider.js';
import { placeholdersIn } from '../../runner/values.js';
import type { TaskLines } from './test-case.js';

const CONTROLS_SHOWN = 8;
const LISTED_BYTES = 2_000;

const BLOCKER_ADVICE: Record<Blocker, string> = {
  sign_in: 'Sign in by steps, or start from the storage of a set-up test',
  credentials: 'Check the user and the password',
  captcha: 'Turn the captcha off where the tests run',
  bot_wall: 'Turn the bot check off where the tests run',
};

type Unfinished = Exclude<GoalResult, { status: 'done' }>;

/** Only checks pass a test. A macro that was saved with none ends `done` on its steps alone. */
export function isProven(result: GoalResult): boolean {
  return result.status === 'done' && result.proof === 'verify';
}

/** What a reader of a test that passed should still know. */
export function warningsOf(result: GoalResult, updatesShots: boolean = false): string[] {
  const { heldBefore, onlyTypedInto, results = [] } = result.verdict ?? {};
  return [
    ...renderMocks(result).map((line) => line.slice(2)),
    ...(heldBefore ? ['the checks held before any step, so they do not show that the steps worked'] : []),
    ...(onlyTypedInto === undefined
      ? []
      : ['the expected words stand only in the field that the test typed them into']),
    ...results.flatMap(({ type, detail }) => (updatesShots && type === 'looks_like' ? detail : [])),
    ...result.notes.flatMap((note) => (result.each && note.startsWith('! ') ? note.slice(2) : [])),
    ...renderProblems([result], LISTED_BYTES),
  ];
}

/** A result shows a step with its private values masked. */
function isShownAs(written: string, shown: string): boolean {
  const known = shown.split(new RegExp(`${MASK}|\\{\\{secret:[^{}]*\\}\\}`));
  return known.length === 1
    ? written === shown
    : new RegExp(`^${known.map(escapeRegExp).join('.*')}$`, 's').test(written);
}

/** The steps that remain are the end of the list, but the first of them may be a part of a sentence. */
function lineOfStep({ steps }: TaskLines, remaining: readonly string[]): number | undefined {
  const reversed = remaining.toReversed();
  return steps
    .toReversed()
    .find(({ text }, index) => index === reversed.length - 1 || !isShownAs(text, reversed[index] ?? ''))?.line;
}

function placeOf(result: Unfinished, lines: TaskLines): Pick<TestFailure, 'line' | 'step'> {
  const { trace, remaining, verdict } = result;
  const [step] = remaining;
  if (result.status === 'needs_value' && !trace.length) {
    const lacking = lines.steps.find(({ text }) => placeholdersIn(text).some((name) => result.names.includes(name)));
    if (lacking || !result.page) return { line: lacking?.line ?? lines.start };
  }
  const [first] = trace;
  const hasNoPage = trace.length === 1 && first?.op === 'nav' && first.outcome === 'failed' && first.step !== step;
  if (hasNoPage) return { line: lines.url, step: first.step };
  if (step !== undefined) return { line: lineOfStep(lines, remaining) ?? lines.start, step };
  const failed = verdict?.results.findIndex(({ ok }) => !ok) ?? -1;
  return { line: lines.checks[failed] ?? lines.start };
}

/** What to change in the file. A run's own advice is for a caller who can resume it. */
function adviceFor(result: Unfinished): string {
  switch (result.status) {
    case 'needs_value':
      return `Give ${result.names.join(', ') || 'the text'} under values`;
    case 'needs_confirmation':
      return `If the test is meant to do that, add consent_to: ${JSON.stringify([result.label])}`;
    case 'needs_decision':
    case 'turbo_unavailable':
      return 'Tests ask no model. Word the step so that it names one control, as in "click <label> in <row>"';
    case 'blocked':
      return BLOCKER_ADVICE[result.reason];
    case 'stopped':
      if (result.reason === 'timeout') return 'Raise timeout_ms, if the page is only slow';
      return result.reason === 'hit max_rounds' ? 'Raise max_rounds' : 'Change the steps';
    default:
      return result.each || /resume|browser_|observe/i.test(result.next) ? '' : result.next;
  }
}

function controlsOf(result: Unfinished): string[] {
  const offered = result.status === 'needs_decision' ? result.options.flatMap(({ element }) => element ?? []) : [];
  const foremost = (result.page?.elements ?? []).toSorted((a, b) => a.rank - b.rank);
  const rows = [offered, relatedRows(result), foremost].find(({ length }) => length) ?? [];
  return rows.slice(0, CONTROLS_SHOWN).map((element) => renderRow(element, false));
}

export function errorAt(line: number, cause: string, next: string): TestFailure {
  return { line, status: 'error', cause, next, checks: [], controls: [], errors: [] };
}

export function failureOf(result: GoalResult, lines: TaskLines): TestFailure {
  if (result.status === 'done')
    return errorAt(lines.start, 'the test has no check, so it proves nothing', 'Give it expect or verify');
  const { status, cause, verdict, each, url } = result;
  return {
    ...placeOf(result, lines),
    status,
    cause,
    next: adviceFor(result),
    checks: [...(verdict ? renderCheckLines(verdict) : []), ...renderEach(each, LISTED_BYTES)].map((line) =>
      line.trim(),
    ),
    controls: controlsOf(result),
    errors: renderProblems([result], LISTED_BYTES, true),
    url,
  };
}
