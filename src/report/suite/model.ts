// What a run of test files gives back.
import type { GoalStatus } from '../../runner/result.js';

/** `interrupted`: the run was stopped before the test had ended, or begun. */
export type TestStatus = 'passed' | 'failed' | 'skipped' | 'interrupted';

export interface TestFailure {
  /** The line of the step or check that failed, or else of the test. */
  line: number;
  group?: string;
  /** The step that failed, if it was a step. */
  step?: string;
  /** How the goal ended. `error` is a test that could not be carried out or judged. */
  status: Exclude<GoalStatus, 'done'> | 'error';
  cause: string;
  next: string;
  /** A line for each check, or with `each` for each row that failed. */
  checks: string[];
  /** The controls that the step could have meant, or that bear on the failure, as rows of the element table. */
  controls: string[];
  /** The page's errors and failed requests. */
  errors: string[];
  url?: string;
  /** The path of a picture of the page. */
  picture?: string;
  /** The path of a picture of what `looks_like` found changed. */
  difference?: string;
  video?: string;
}

export interface TestResult {
  name: string;
  file: string;
  line: number;
  status: TestStatus;
  ms: number;
  /** Why it was skipped or interrupted. */
  reason?: string;
  failure?: TestFailure;
  /** What a reader should know although it fails nothing, such as that the checks held before any step. */
  warnings: string[];
  /** A line for each action. */
  trace: string[];
}

export interface SuiteResult extends Record<TestStatus, number> {
  /** No test failed, and none was interrupted. */
  ok: boolean;
  /** In the order of the files. */
  tests: TestResult[];
  startedAt: string;
  ms: number;
  shard?: string;
  /** Why there were fewer workers than were asked for. */
  warning?: string;
  /** The paths of the reports that were written. */
  junit?: string;
  report?: string;
}
