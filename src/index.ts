// The package's public exports.
import { main } from './cli/program.js';

export type { GoalInput, GroupInput } from './app/goals/request.js';
export type {
  ActInput,
  AskInput,
  AssertInput,
  BrowserOptions,
  CallOptions,
  ObserveInput,
  OpenInput,
} from './app/library.js';
export { JevBrowser } from './app/library.js';
export { runTests, type TestsInput, type TestsOptions } from './app/suite/run-tests.js';
export type { Check, Verdict } from './assertions/schema.js';
export { Failure, type FailureCode } from './core/failure.js';
export type { MockUse } from './core/mock-use.js';
export type { ExportedMacro, ExportInput } from './macros/export/exported.js';
export type { MacroListing, MacroSummary } from './macros/summary.js';
export type { PageElement } from './observer/model.js';
export type { Observation } from './observer/observation.js';
export type { Op } from './ops/schema.js';
export type { OpResult, PageError, SentRequest } from './ops/types.js';
export type { AskResult } from './policy/ask.js';
export type { ActResult, ObserveResult } from './report/browsing.js';
export type { EachCounts, EachRow, EachSummary } from './report/each.js';
export type { GoalResult, GroupsResult } from './report/goal.js';
export type { Collection } from './report/rows.js';
export type { SuiteResult, TestFailure, TestResult } from './report/suite/model.js';
export type { Bill, GoalStatus, TraceEntry } from './runner/result.js';

/** Runs the `jev-cdp-mcp` command. `argv` is as `process.argv`. */
export async function runCommandLine(argv: readonly string[]): Promise<void> {
  await main(argv);
}
