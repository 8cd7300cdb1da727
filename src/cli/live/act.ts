// The `act` command: steps, or ops as JSON, on the page of a live session.
import { readFile } from 'node:fs/promises';
import type { Command } from 'commander';
import { ACT_REQUEST, parseRequest } from '../../app/requests.js';
import { decodeText } from '../../core/decode.js';
import { Failure, messageOf } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { actReply } from '../../report/browsing.js';
import { parseStep } from '../../runner/grammar/parse.js';
import { ExitStatus } from '../exit-status.js';
import { collect, collectValue, countUpTo } from '../run.js';
import { runLiveGoal } from './goal.js';
import { type LiveCall, type LiveFlags, type LiveHost, printResult, sessionOption } from './host.js';
import { isJson, itemsIn } from './json-arguments.js';

interface ActFlags extends LiveFlags {
  step?: string[];
  file?: string;
  value?: Record<string, string>;
  confirm?: string[];
  timeoutMs?: number;
  dryRun?: boolean;
  /** Commander reads `--no-fail` as `fail: false`. */
  fail: boolean;
}

const EXAMPLES = `
Examples:
  jev-cdp-mcp act "set Email to ada@example.com" "click e7"
  jev-cdp-mcp act '{"op": "click", "ref": "e7"}'`;

function refuse(cause: string, next: string): never {
  throw new Failure('invalid_request', cause, next);
}

/** Unquoted, `act click Save` would be two steps, and each would press the control with that label. */
function assertQuoted(words: readonly string[]): void {
  const isStep = (text: string): boolean => parseStep(text).some(({ kind }) => kind !== 'goal');
  const [first = '', second] = words;
  const whole = words.join(' ');
  if (second === undefined || /\s/.test(first) || isStep(first) || !isStep(whole)) return;
  refuse(`${quote(first)} is not a whole step`, `Put each step in quotes, as in: act ${quote(whole, 200)}`);
}

async function readOps(file: string, call: LiveCall): Promise<unknown[]> {
  const bytes = await (file === '-'
    ? call.readStdin()
    : readFile(file).catch((error) =>
        refuse(`${quote(file, 300)} cannot be read: ${messageOf(error)}`, 'Check --file'),
      ));
  return itemsIn(decodeText(bytes));
}

async function runOps(call: LiveCall, ops: unknown[], flags: ActFlags): Promise<number> {
  const { app, session, options } = call;
  const input = { ops, session, dry_run: flags.dryRun, stop_on_error: flags.fail };
  const result = await app.act(parseRequest(ACT_REQUEST, input, 'act'), options);
  printResult(call, flags, result, () => actReply(result, app.settings));
  return result.ok ? ExitStatus.done : ExitStatus.notDone;
}

function runSteps(call: LiveCall, steps: string[], flags: ActFlags): Promise<number> {
  const input = {
    steps,
    values: flags.value,
    consent_to: flags.confirm,
    timeout_ms: flags.timeoutMs,
    dry_run: flags.dryRun,
    no_fail: !flags.fail,
  };
  return runLiveGoal(call, input, { json: flags.json, viewBytes: call.app.settings.maxReply });
}

/** Checks the arguments before any session is started for them. */
function workOf(words: string[], flags: ActFlags): (call: LiveCall) => Promise<number> {
  const { file, step = [] } = flags;
  const given = [...words, ...step];
  if (!given.some((text) => text.trim()) && !file)
    refuse('there is nothing to do', 'Give a step, such as "click Save"');
  if (words.length && step.length) refuse('the steps have no order', 'Give all of them with --step, or none');
  if (!file && !given.some(isJson)) {
    assertQuoted(words);
    return (call) => runSteps(call, given, flags);
  }
  if (file ? given.length : !given.every(isJson)) {
    refuse('steps, ops and --file cannot be mixed', 'Give each a command of its own, and put JSON in quotes');
  }
  if (flags.value || flags.confirm || flags.timeoutMs) {
    refuse('--value, --confirm and --timeout-ms are for steps', 'Give an op its own text, confirm or timeout_ms');
  }
  const ops = given.flatMap(itemsIn);
  return async (call) => runOps(call, file ? await readOps(file, call) : ops, flags);
}

export function registerAct(program: Command, live: LiveHost): void {
  program
    .command('act')
    .description('act on a live session’s page, and print what changed')
    .argument('[steps...]', 'steps, each in quotes; or ops, as JSON')
    .addOption(sessionOption())
    .option('--step <step>', 'one step, as in run; repeatable', collect)
    .option('--file <file>', 'read the ops from this JSON file, or with - from stdin')
    .option('--value <name=text>', 'text for {{name}} or for a field; repeatable', collectValue)
    .option('--confirm <label>', 'consent to this control, or to leaving for this site; repeatable', collect)
    .option('--timeout-ms <ms>', 'time allowed (50000)', countUpTo(LIMITS.goalMs))
    .option('--no-fail', 'go on though a step or op fails')
    .option('--dry-run', 'find the control and run the guards, but do nothing')
    .option('--json', 'print data')
    .addHelpText('after', EXAMPLES)
    .action((words: string[], flags: ActFlags) => live({ ...flags, kind: 'acts', work: workOf(words, flags) }));
}
