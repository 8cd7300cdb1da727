// The lines that `jev-cdp-mcp test` prints.
import { oneLine, plural } from '../../core/text.js';
import { duration } from '../run-report/timeline.js';
import type { SuiteResult, TestFailure, TestResult, TestStatus } from './model.js';

export const SIGNS: Record<TestStatus, string> = { passed: '✓', failed: '✗', skipped: '-', interrupted: '-' };
const STATUSES: readonly TestStatus[] = ['failed', 'interrupted', 'skipped', 'passed'];

export function titleOf({ file, name }: TestResult, line: number): string {
  return `${oneLine(file)}:${line} › ${name}`;
}

/** A test's line of progress, without its sign, and then its warnings. */
export function renderEnded(test: TestResult): string[] {
  const remark = test.status === 'passed' || test.status === 'failed' ? duration(test.ms) : test.status;
  const reason = test.reason ? `: ${oneLine(test.reason)}` : '';
  return [`${titleOf(test, test.line)} (${remark}${reason})`, ...test.warnings.map((line) => `! ${oneLine(line)}`)];
}

/** A failure as labelled parts. Every line is a single one, so that a page's text cannot pass for part of the report. */
export function partsOf(failure: TestFailure): [label: string, lines: string[]][] {
  const { group, step, status, cause, next, checks, controls, errors, url } = failure;
  const parts: [string, (string | undefined)[]][] = [
    ['Group', [group]],
    ['Step', [step]],
    ['Why', [`${status}: ${cause}`]],
    ['Next', [next]],
    ['Checks', checks],
    ['Controls', controls],
    ['Page errors', errors],
    ['Page', [url]],
  ];
  return parts
    .map(([label, lines]): [string, string[]] => [label, lines.flatMap((line) => (line ? oneLine(line) : []))])
    .filter(([, lines]) => lines.length);
}

export function renderFailure(failure: TestFailure): string[] {
  const files = { Picture: failure.picture, Difference: failure.difference, Video: failure.video };
  const paths = Object.entries(files).map(([label, path]): [string, string[]] => [label, path ? [path] : []]);
  return [...partsOf(failure), ...paths].flatMap(([label, lines]) =>
    lines.map((line, index) => `${(index ? '' : `${label}:`).padEnd(13)}${line}`),
  );
}

export function renderTotals(suite: SuiteResult): string {
  const counts = STATUSES.flatMap((status) => (suite[status] ? `${suite[status]} ${status}` : []));
  const warned = suite.tests.filter(({ warnings }) => warnings.length).length;
  return `${counts.join(', ')}${warned ? `; warnings in ${plural(warned, 'test')}` : ''} (${duration(suite.ms)})`;
}
