// Runs test files, for the `test` command and the library.
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Failure, toFailure } from '../../core/failure.js';
import { flag, label, listOf, numberBetween } from '../../core/fields.js';
import { LIMITS } from '../../core/limits.js';
import type { SuiteResult, TestResult, TestStatus } from '../../report/suite/model.js';
import { toUrl } from '../../safety/domains.js';
import { Secrets } from '../../safety/secrets.js';
import { parseRequest, url } from '../requests.js';
import { loadSettings, type Settings } from '../settings/settings.js';
import { isStorageName } from '../storage/storage-files.js';
import { requireEncoder } from '../video/ffmpeg.js';
import { Outputs } from './outputs.js';
import { parseShard, planSuite } from './plan.js';
import { saversOf } from './set-ups.js';
import type { TestCase } from './test-case.js';
import { type TestEnding, TestQueue } from './test-queue.js';
import { testSettings, Workers } from './workers.js';

/** The arguments of `jev-cdp-mcp test`. */
export interface TestsInput {
  /** Files, folders or patterns. `file:line` is one test. Without any, every `*.browser.yaml` under the working folder. */
  files?: readonly string[];
  /** Goes before each `url` that starts with a slash. */
  base_url?: string;
  workers?: number;
  /** Such as `1/3`. */
  shard?: string;
  /** Words or a regular expression, to be found in a test's name or file. */
  grep?: string;
  /** The file for JUnit XML. */
  junit?: string;
  /** The folder for the HTML report, and for the pictures and videos of failures. */
  report?: string;
  /** Saves the baseline of each `looks_like` check anew, if it is missing or differs. */
  update_shots?: boolean;
  /** Keeps a video of each test that fails. It needs ffmpeg. */
  video?: boolean;
  headed?: boolean;
}

export interface TestsOptions {
  /** Settings by their variables' names, which override the environment. `undefined` unsets a variable. */
  env?: Readonly<Record<string, string | undefined>>;
  /** Stops the run. The tests that had not ended count as `interrupted`, and the reports are still written. */
  signal?: AbortSignal;
  onStart?: (counts: { tests: number; workers: number }) => void;
  /** Gets each test as it ends. */
  onTest?: (test: TestResult) => void;
}

const USUAL_WORKERS = 4;

/** A function, so that the schemas are built only when tests are run. */
const requestFields = () => ({
  files: listOf(url, 100_000).optional(),
  base_url: url.optional(),
  workers: numberBetween(1, LIMITS.sessions).refine(Number.isInteger, 'is not a whole number').optional(),
  shard: label.optional(),
  grep: label.optional(),
  junit: url.optional(),
  report: url.optional(),
  update_shots: flag.optional(),
  video: flag.optional(),
  headed: flag.optional(),
});

async function runSuite(
  input: TestsInput,
  { signal = new AbortController().signal, onStart, onTest }: TestsOptions,
  settings: Settings,
  secrets: Secrets,
): Promise<SuiteResult> {
  const [startedAt, start] = [new Date().toISOString(), performance.now()];
  const request = parseRequest(requestFields(), input, 'test');
  const { files = [], grep, video, headed = false } = request;
  const shard = request.shard === undefined ? undefined : parseShard(request.shard);
  const baseUrl = request.base_url?.trim() ? toUrl(request.base_url) : undefined;
  const outputs = new Outputs(settings.stateDir, request);
  await outputs.prepare();
  const plan = await planSuite({ files, grep, shard, baseUrl });
  if (video) await requireEncoder('test.webm');

  const shownName = ({ name }: TestCase): string => secrets.redact(name);
  const resultOf = (test: TestCase, ending: TestEnding): TestResult => ({
    name: shownName(test),
    file: test.file,
    line: test.line,
    ...ending,
    reason: ending.reason && secrets.redact(ending.reason),
  });
  const queue = new TestQueue(plan, (test, ending) => onTest?.(resultOf(test, ending)));
  const runnable = plan.tests.filter(({ skip }) => skip === undefined).length;
  const workers = Math.min(request.workers ?? Math.min(USUAL_WORKERS, availableParallelism()), runnable);
  onStart?.({ tests: plan.tests.length, workers });
  queue.start();

  // What set-up tests save lasts only for this run, so no test can start from an earlier run's.
  const storageDir = await mkdtemp(join(tmpdir(), 'jev-test-'));
  const storageFile = (given: string): string => {
    const name = saversOf(given, plan.tests)[0]?.name;
    return name && isStorageName(name)
      ? join(storageDir, /\.json$/i.test(name) ? name : `${name}.json`)
      : (name ?? given);
  };
  const stop = (): void => queue.abandon('');
  signal.addEventListener('abort', stop);
  let failure: Failure | undefined;
  try {
    if (signal.aborted) stop();
    const options = { baseUrl, video, updateShots: request.update_shots, outputs, signal, storageFile, shownName };
    failure = await new Workers(testSettings(settings, storageDir, headed), workers, queue, options).run();
    if (failure && queue.hasWaiting) {
      if ([...queue.endings.values()].every(({ status }) => status === 'skipped')) throw failure;
      queue.abandon(failure.message);
    }
  } finally {
    signal.removeEventListener('abort', stop);
    await rm(storageDir, { recursive: true, force: true, maxRetries: 5 });
  }

  const tests = plan.tests.map((test) => resultOf(test, queue.endings.get(test) as TestEnding));
  const count = (wanted: TestStatus): number => tests.filter(({ status }) => status === wanted).length;
  const [passed, failed, skipped, interrupted] = [
    count('passed'),
    count('failed'),
    count('skipped'),
    count('interrupted'),
  ];
  const totals = { ok: !failed && !interrupted, passed, failed, skipped, interrupted };
  const warning = failure && secrets.redact(`a worker had no browser: ${failure.message}`);
  return outputs.write({ ...totals, warning, startedAt, ms: performance.now() - start, shard: request.shard, tests });
}

/**
 * Runs test files in a browser of their own. A test that fails does not throw: see `ok`. A broken file, a run with no
 * test, and a browser that does not start do.
 */
export async function runTests(input: TestsInput = {}, options: TestsOptions = {}): Promise<SuiteResult> {
  const settings = loadSettings({ ...process.env, ...options.env });
  const secrets = new Secrets(settings.secrets);
  try {
    return await runSuite(input, options, settings, secrets);
  } catch (error) {
    const { code, message, next } = toFailure(error);
    throw new Failure(code, secrets.redact(message), next);
  }
}
