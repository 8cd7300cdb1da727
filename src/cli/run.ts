// The `run` command, and the running and printing of a goal that `macro run` shares.
import { type Command, InvalidArgumentError } from 'commander';
import type { App } from '../app/app.js';
import type { GoalInput } from '../app/goals/request.js';
import type { Video } from '../app/video/video.js';
import { DEFAULTS } from '../core/defaults.js';
import { LIMITS } from '../core/limits.js';
import { type GoalOutcome, type GoalResult, goalReply, overallStanding, overallStatus } from '../report/goal.js';
import { addEachFlags, type EachFlags, eachInput, RowBar } from './each.js';
import { ExitStatus } from './exit-status.js';
import { withApp } from './lifetime.js';
import { runLiveGoal } from './live/goal.js';
import { type LiveCall, type LiveHost, sessionOption } from './live/host.js';
import { adviceFor, PRINTED_BYTES, Terminal } from './run-pauses.js';

interface RunFlags extends EachFlags {
  session?: string;
  resume?: string;
  choice?: number;
  url?: string;
  step?: string[];
  value?: Record<string, string>;
  expect?: string[];
  verifyJson?: unknown;
  groupsJson?: unknown;
  macro?: string;
  relearn?: boolean;
  skipIfDone?: boolean;
  replayOnly?: boolean;
  confirm?: string[];
  allowDomain?: string[];
  output?: string;
  video?: string;
  maxRows?: number;
  maxSteps?: number;
  maxRounds?: number;
  timeoutMs?: number;
  /** Commander reads `--no-fail` as `fail: false`. */
  fail: boolean;
  dryRun?: boolean;
  verbose?: boolean;
  debug?: boolean;
  headed?: boolean;
  isolated?: boolean;
  storage?: string;
  json?: boolean;
}

export const VIDEO_HELP = 'film the run into this .mp4 or .webm file; needs ffmpeg';

export function collect(item: string, items: string[] = []): string[] {
  return [...items, item];
}

export function collectValue(pair: string, values: Record<string, string> = {}): Record<string, string> {
  const at = pair.indexOf('=');
  if (at < 1) throw new InvalidArgumentError('Write it as name=text.');
  return { ...values, [pair.slice(0, at).trim()]: pair.slice(at + 1) };
}

export function countUpTo(most: number): (text: string) => number {
  return (text) => {
    const count = Number(text);
    if (Number.isInteger(count) && count >= 1 && count <= most) return count;
    throw new InvalidArgumentError(`Give a whole number from 1 to ${most}.`);
  };
}

/** With an unset shell variable as the id, the steps would start a new run. */
function resumeId(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError('Give the id from the resume: line.');
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${(error as Error).message}`);
  }
}

/** Runs a goal to its end, asking at each pause if a person is there. */
function runToEnd(
  app: App,
  input: GoalInput | Record<string, unknown>,
  json: boolean,
  video: Video | undefined,
): Promise<GoalOutcome> {
  const terminal = process.stdin.isTTY && process.stderr.isTTY ? new Terminal() : undefined;
  const bar = new RowBar();
  const call = {
    video,
    onRows: bar.show,
    isBrief: !json,
    onProgress: process.stderr.isTTY ? (line: string): void => console.error(`  ${line}`) : undefined,
    askPerson:
      terminal &&
      ((pending: string): Promise<boolean> => {
        bar.hide();
        return terminal.agrees(pending);
      }),
    rows: { isAnyPath: true, replyBytes: json ? Number.POSITIVE_INFINITY : PRINTED_BYTES },
  };
  const { max_steps, max_rounds, timeout_ms } = input;
  const answerPauses = async (paused: GoalResult): Promise<GoalResult> => {
    bar.hide();
    const answer = await terminal?.answer(paused, () => app.open({ headed: true }));
    if (!answer) return paused;
    const next = await app.goals.run({ ...answer, resume: paused.resume, max_steps, max_rounds, timeout_ms }, call);
    return 'groups' in next ? paused : answerPauses(next);
  };
  const answerAllPauses = async (first: GoalOutcome): Promise<GoalOutcome> => {
    if (!('groups' in first)) return answerPauses(first);
    const groups = [];
    for (const group of first.groups) groups.push({ ...(await answerPauses(group)), id: group.id });
    return { status: overallStatus(groups), groups };
  };
  return app.goals
    .run(input, call)
    .then(answerAllPauses)
    .finally(() => terminal?.close());
}

/** Runs a goal and prints it. Sets the exit status. */
export async function runGoal(
  app: App,
  input: GoalInput | Record<string, unknown>,
  { json = false, video: file }: Pick<RunFlags, 'json' | 'video'>,
): Promise<void> {
  const outcome = await app.videos.film(file, (video) => runToEnd(app, input, json, video));
  // The JSON leaves out `resume`, since the run ends with this process, and `image`, since the screenshot is on disk.
  const omitUnneeded = (key: string, value: unknown): unknown =>
    key === 'resume' || key === 'image' ? undefined : value;
  const style = { maxBytes: PRINTED_BYTES, verbose: input.verbose === true, advise: adviceFor, wholeTrace: true };
  console.log(json ? JSON.stringify(outcome, omitUnneeded, 2) : goalReply(outcome, style).text.toWellFormed());
  process.exitCode = ExitStatus[overallStanding(outcome)];
}

function run(live: LiveHost, words: string[], flags: RunFlags, command: Command): Promise<void> {
  if (!words.length && Object.keys(flags).every((flag) => command.getOptionValueSource(flag) === 'default')) {
    command.help({ error: true });
  }
  const expected = (flags.expect ?? []).map((text) => ({ type: 'text_contains', text, whole: true }));
  const input = {
    goal: words.join(' '),
    resume: flags.resume,
    choice: flags.choice,
    url: flags.url,
    steps: flags.step,
    values: flags.value,
    verify: [flags.verifyJson ?? [], expected].flat(),
    groups: flags.groupsJson,
    macro: flags.macro,
    relearn: flags.relearn,
    replay_only: flags.replayOnly,
    skip_if_done: flags.skipIfDone,
    consent_to: flags.confirm,
    allow_domains: flags.allowDomain,
    output: flags.output,
    max_rows: flags.maxRows,
    ...eachInput(flags),
    max_steps: flags.maxSteps,
    max_rounds: flags.maxRounds,
    timeout_ms: flags.timeoutMs,
    no_fail: !flags.fail,
    dry_run: flags.dryRun,
    verbose: flags.verbose,
    debug: flags.debug,
    headed: flags.headed,
    isolated: flags.isolated,
    storage: flags.storage,
  };
  const { session, resume, url, json } = flags;
  if (!session && !resume) return withApp((app) => runGoal(app, input, flags));
  const work = (call: LiveCall): Promise<number> => runLiveGoal(call, input, flags);
  return live({ session, json, kind: resume ? 'reads' : url ? 'opens' : 'acts', work });
}

export function registerRun(program: Command, live: LiveHost): void {
  const command = program
    .command('run')
    .description('do one browser task, and prove it')
    .argument('[goal...]', 'the task in a sentence; with --step, their motive')
    .option('--url <url>', 'where to start')
    .option('--step <step>', 'one step; repeat it for each', collect)
    .option('--value <name=text>', 'text for {{name}} or for a field; repeatable', collectValue)
    .option('--expect <words>', 'words that the page shows once it is done; repeatable', collect)
    .option('--verify-json <checks>', 'other checks, as JSON', fromJson)
    .option('--groups-json <groups>', 'tasks to run side by side, as JSON', fromJson)
    .addOption(sessionOption('run in this live session, which keeps its page and its pauses'))
    .option('--resume <id>', 'go on with a run that paused in a live session', resumeId)
    .option('--choice <number>', 'with --resume: the option picked', countUpTo(1000))
    .option('--macro <name>', 'replay this macro, or else learn it')
    .option('--relearn', 'ignore the saved macro')
    .option('--replay-only', 'never ask a model')
    .option('--skip-if-done', 'do nothing if the checks already hold')
    .option('--confirm <label>', 'consent to this control, or to leaving for this site; repeatable', collect)
    .option('--isolated', 'use cookies of its own, and not the profile’s')
    .option('--storage <file>', 'start from this saved sign-in, a name or a file; implies --isolated')
    .option('--allow-domain <host>', 'visit only these hosts; repeatable', collect)
    .option('--output <file>', 'write collected rows to this .csv, .json or .jsonl file')
    .option('--max-rows <count>', `rows to collect (${DEFAULTS.maxRows})`, countUpTo(LIMITS.collectedRows))
    .option('--max-steps <count>', 'actions that the model may choose (20)', countUpTo(LIMITS.stepsPerGoal))
    .option(
      '--max-rounds <count>',
      `rounds of a loop (${DEFAULTS.maxRounds}; ${DEFAULTS.maxReplayRounds} in a saved macro)`,
      countUpTo(LIMITS.rounds),
    )
    .option('--timeout-ms <ms>', 'time allowed (50000)', countUpTo(LIMITS.goalMs))
    .option('--no-fail', 'run every step though one fails')
    .option('--dry-run', 'decide the first action, and do nothing')
    .option('--verbose', 'print a fuller trace')
    .option('--debug', 'write a trace and a report')
    .option('--video <file>', VIDEO_HELP)
    .option('--headed', 'show the window')
    .option('--json', 'print data')
    .addHelpText(
      'after',
      '\nExample:\n  jev-cdp-mcp run --url localhost:3000 --step "set Email to ada@example.com" --step submit --expect Thanks',
    );
  addEachFlags(command).action((words: string[], flags: RunFlags) => run(live, words, flags, command));
}
