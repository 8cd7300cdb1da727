// Runs one test in a session of its own, and gathers what its failure shows.
import { randomUUID } from 'node:crypto';
import { copyFile, rm, writeFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { takeScreenshot } from '../../browser/query/screenshot.js';
import { toFailure } from '../../core/failure.js';
import { NOTHING_TO_SHOW } from '../../ops/inspect/inspect.js';
import { type GoalResult, resultsOf } from '../../report/goal.js';
import { renderProgress } from '../../report/goal-trace.js';
import type { TestFailure } from '../../report/suite/model.js';
import type { App } from '../app.js';
import { requireOk } from '../browsing.js';
import type { GoalInput, TaskInput } from '../goals/request.js';
import type { Video } from '../video/video.js';
import { errorAt, failureOf, isProven, warningsOf } from './failure.js';
import type { Outputs } from './outputs.js';
import { addressOf } from './plan.js';
import type { TestCase } from './test-case.js';
import { notRun, type TestEnding } from './test-queue.js';

/** The longest that a failed test's page may take to give its errors and its picture. */
const EVIDENCE_MS = 20_000;
const LONGEST_SIDE = 1_280;
const ERRORS_SHOWN = 12;

export interface TestRunOptions {
  baseUrl?: string;
  video?: boolean;
  updateShots?: boolean;
  outputs: Outputs;
  signal: AbortSignal;
  /** The file that a test's `storage` means. */
  storageFile(given: string): string;
  /** The test's name, with no secret in it. */
  shownName(test: TestCase): string;
}

export class TestRun {
  readonly #session = randomUUID();
  #results: GoalResult[] = [];
  /** What the saved storage lacks. */
  #storageNotes: string[] = [];
  #video: Video | undefined;

  constructor(
    private readonly app: App,
    private readonly test: TestCase,
    private readonly options: TestRunOptions,
  ) {}

  /** Never throws: whatever goes wrong fails the test. */
  async run(): Promise<TestEnding> {
    const { app, test, options } = this;
    const startedAt = performance.now();
    const failure = await this.#attempt().catch((error) => {
      const { message, next } = toFailure(error);
      return errorAt(test.line, message, next);
    });
    const ms = performance.now() - startedAt;
    const isCutShort = failure !== undefined && options.signal.aborted;
    const warnings = [
      ...new Set(failure ? [] : this.#results.flatMap((result) => warningsOf(result, options.updateShots))),
    ];
    warnings.push(...this.#storageNotes);
    if (failure && !isCutShort && this.#video) {
      const { path, error } = await this.#video.save();
      failure.video = path;
      if (error) warnings.push(`no video was written: ${error}`);
    } else await this.#video?.discard();
    await this.#close();
    if (isCutShort) return { ...notRun('interrupted'), ms };
    const trace = this.#results.flatMap((result) =>
      result.trace.map((entry) => renderProgress(entry, 'id' in result ? String(result.id) : undefined)),
    );
    return { status: failure ? 'failed' : 'passed', ms, ...app.secrets.redactDeep({ failure, warnings, trace }) };
  }

  async #attempt(): Promise<TestFailure | undefined> {
    const { app, test, options } = this;
    if (options.video) this.#video = await app.videos.start(this.#pathFor('webm'));
    const baselines = {
      folder: resolve(`${test.file.replace(/(?:\.browser)?\.ya?ml$/i, '')}.shots`),
      update: options.updateShots,
    };
    // A test file is the user's own, like a command line, so its paths may lead anywhere.
    const call = { signal: options.signal, video: this.#video, baselines, rows: { isAnyPath: true } };
    const outcome = await app.goals.run(this.#goal(), call);
    this.#results = resultsOf(outcome);
    const index = this.#results.findIndex((result) => !isProven(result));
    const failed = this.#results[index];
    if (!failed) return this.#saveStorage();
    const group = 'groups' in outcome ? outcome.groups[index]?.id : undefined;
    const failure = { ...failureOf(failed, test.groupLines[index] ?? test.lines), group };
    const diff = failed.verdict?.results.find(({ pictures }) => pictures)?.pictures?.diff;
    if (diff) {
      failure.difference = this.#pathFor('png');
      await copyFile(diff, failure.difference);
    }
    // A page that has crashed or is behind a dialog shows nothing more, and the failure stands without.
    await this.#addEvidence(failure, failed).catch(() => {});
    return failure;
  }

  #goal(): GoalInput {
    const { baseUrl, storageFile } = this.options;
    const { goal } = this.test;
    const placed = <Task extends TaskInput>(task: Task): Task => ({
      ...task,
      url: task.url && addressOf(task.url, baseUrl),
      storage: task.storage && storageFile(task.storage),
    });
    return {
      ...placed(goal),
      groups: goal.groups?.map(placed),
      // The record of an earlier run's rows would count them as done.
      batch: goal.each && this.#session,
      session: this.#session,
      isolated: true,
      replay_only: true,
    };
  }

  async #saveStorage(): Promise<undefined> {
    const { saveStorage: path } = this.test;
    if (path === undefined) return;
    await this.app.sessions.run(this.#session, { signal: this.options.signal }, async (driver, deadline) => {
      const { output = [] } = requireOk(await driver.run({ op: 'storage', action: 'save', path }, { deadline }));
      this.#storageNotes = output;
    });
  }

  #addEvidence(failure: TestFailure, { tab }: GoalResult): Promise<void> {
    const call = { signal: this.options.signal, timeoutMs: EVIDENCE_MS };
    return this.app.sessions.run(this.#session, call, async (own, deadline) => {
      const driver = await own.fork(tab, deadline);
      const page = driver.session.requireTab();
      const { output = [] } = await driver.run({ op: 'inspect' }, { deadline: deadline.within(EVIDENCE_MS / 2) });
      const errors = output.filter((line) => line !== NOTHING_TO_SHOW);
      if (errors.length) failure.errors = errors.slice(0, ERRORS_SHOWN);
      const { base64 } = await takeScreenshot(page, { format: 'jpeg', longestSide: LONGEST_SIDE }, deadline);
      const path = this.#pathFor('jpg');
      await writeFile(path, base64, 'base64');
      failure.picture = path;
    });
  }

  #pathFor(ending: 'jpg' | 'png' | 'webm'): string {
    const { test, options } = this;
    return options.outputs.pathFor({ file: test.file, name: options.shownName(test) }, ending);
  }

  async #close(): Promise<void> {
    await this.app.close({ session: this.#session }).catch(() => {});
    for (const { each } of this.#results) if (each) await rm(each.record, { force: true }).catch(() => {});
  }
}
