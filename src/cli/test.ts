// The `test` command.
import { constants } from 'node:os';
import { WriteStream } from 'node:tty';
import type { Command } from 'commander';
import { runTests } from '../app/suite/run-tests.js';
import { LIMITS } from '../core/limits.js';
import { oneLine, plural } from '../core/text.js';
import type { SuiteResult, TestResult, TestStatus } from '../report/suite/model.js';
import { renderEnded, renderFailure, renderTotals, SIGNS, titleOf } from '../report/suite/text.js';
import { ExitStatus } from './exit-status.js';
import { SIGNALS } from './lifetime.js';
import { countUpTo } from './run.js';

const EXAMPLES = `
Example:
  jev-cdp-mcp test --base-url http://localhost:3000

A test file:
  - name: signs up
    url: /join
    steps: [set Name to Ada, click Submit]
    expect: Welcome, Ada`;

interface TestFlags {
  baseUrl?: string;
  workers?: number;
  shard?: string;
  grep?: string;
  junit?: string;
  report?: string;
  updateShots?: boolean;
  video?: boolean;
  headed?: boolean;
  json?: boolean;
}

const COLOURS: Record<TestStatus, number> = { passed: 32, failed: 31, skipped: 33, interrupted: 33 };

function painted(status: TestStatus, text: string): string {
  const { stdout } = process;
  return stdout instanceof WriteStream && stdout.hasColors() ? `\x1b[${COLOURS[status]}m${text}\x1b[0m` : text;
}

function print(...lines: string[]): void {
  console.log(lines.join('\n').toWellFormed());
}

function printEnding(suite: SuiteResult): void {
  const failed = suite.tests.flatMap((test) => (test.failure ? { test, failure: test.failure } : []));
  for (const [index, { test, failure }] of failed.entries()) {
    const title = painted('failed', `  ${index + 1}) ${titleOf(test, failure.line)}`);
    print('', title, '', ...renderFailure(failure).map((line) => `     ${line}`));
  }
  if (suite.warning) print('', painted('skipped', `! ${oneLine(suite.warning)}`));
  print('', painted(suite.ok ? 'passed' : 'failed', renderTotals(suite)));
  if (suite.junit) print(`JUnit: ${suite.junit}`);
  if (suite.report) print(`Report: ${suite.report}`);
}

async function test(files: string[], { baseUrl, updateShots, json, ...flags }: TestFlags): Promise<void> {
  // The run ends by itself after a signal, so that its browsers and files go too. npm passes on a Ctrl+C that the
  // terminal has sent already, so a second signal does no more than the first.
  const stopping = new AbortController();
  for (const name of SIGNALS) process.on(name, () => stopping.abort(128 + constants.signals[name]));
  // A reader that has gone, such as `head`, must not end the process ahead of its browser.
  process.stdout.on('error', () => {});

  let [ended, total] = [0, 0];
  const progress = {
    onStart: ({ tests, workers }: { tests: number; workers: number }): void => {
      total = tests;
      const shard = flags.shard ? `, shard ${flags.shard}` : '';
      print(`Running ${plural(tests, 'test')} with ${plural(workers, 'worker')}${shard}`, '');
    },
    onTest: (result: TestResult): void => {
      const [line, ...warnings] = renderEnded(result);
      const count = `${++ended}/${total}`.padStart(2 * String(total).length + 1);
      print(
        `  ${painted(result.status, SIGNS[result.status])} ${count} ${line}`,
        ...warnings.map((warning) => painted('skipped', `      ${warning}`)),
      );
    },
  };
  const input = { ...flags, files, base_url: baseUrl, update_shots: updateShots };
  const suite = await runTests(input, { signal: stopping.signal, ...(!json && progress) });
  if (json) print(JSON.stringify(suite, null, 2));
  else printEnding(suite);
  process.exitCode = stopping.signal.reason ?? (suite.ok ? ExitStatus.done : ExitStatus.notDone);
}

export function registerTest(program: Command): void {
  program
    .command('test')
    .description('run the tests in *.browser.yaml files, with no model')
    .argument('[files...]', 'files, folders, or file:line for one test (all under the working folder)')
    .option('--base-url <url>', 'goes before each url that starts with a slash')
    .option('--workers <count>', 'tests at a time (one for each processor, at most 4)', countUpTo(LIMITS.sessions))
    .option('--shard <index/count>', 'run one share of the tests, such as 1/3')
    .option('--grep <pattern>', 'only the tests whose name or file has these words, or fits this regular expression')
    .option('--junit <file>', 'write JUnit XML')
    .option('--report <folder>', 'write an HTML report there, with the pictures and videos of failures')
    .option('--update-shots', 'save the pictures that looks_like checks compare with')
    .option('--video', 'keep a video of each test that fails; needs ffmpeg')
    .option('--headed', 'show the windows')
    .option('--json', 'print data')
    .addHelpText('after', EXAMPLES)
    .action(test);
}
