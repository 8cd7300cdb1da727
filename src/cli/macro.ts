import { type Command, Option } from 'commander';
import { exportMacro } from '../app/macro-export.js';
import { replayOf } from '../app/macros.js';
import { DEFAULTS } from '../core/defaults.js';
import { LIMITS } from '../core/limits.js';
import { EXPORT_FORMATS } from '../macros/export/exported.js';
import { renderMacro, renderMacroList } from '../report/macros.js';
import { addEachFlags, type EachFlags, eachInput } from './each.js';
import { withApp } from './lifetime.js';
import { collect, collectValue, countUpTo, runGoal, VIDEO_HELP } from './run.js';

interface PrintFlags {
  json?: boolean;
}

interface ReplayFlags extends PrintFlags, EachFlags {
  url?: string;
  value?: Record<string, string>;
  expect?: string[];
  skipIfDone?: boolean;
  confirm?: string[];
  output?: string;
  video?: string;
  maxRows?: number;
  timeoutMs?: number;
  dryRun?: boolean;
  verbose?: boolean;
  debug?: boolean;
  headed?: boolean;
}

interface ExportFlags extends Pick<ReplayFlags, 'url' | 'value' | 'expect' | 'confirm'> {
  as: string;
}

const EXAMPLES = `
Examples:
  jev-cdp-mcp run --macro reorder --url shop.example --step "click Add in {{item}}" --value item=Apron --expect Added
  jev-cdp-mcp macro show reorder
  jev-cdp-mcp macro run reorder --value "item=Wool scarf"
  jev-cdp-mcp macro export reorder --as playwright --value item=Apron > reorder.spec.ts`;

function print<T>(data: T, render: (data: T) => string, { json }: PrintFlags): void {
  console.log(json ? JSON.stringify(data, null, 2) : render(data).toWellFormed());
}

function replay(name: string, flags: ReplayFlags): Promise<void> {
  const input = {
    ...replayOf(name),
    url: flags.url,
    values: flags.value,
    ...eachInput(flags),
    verify: flags.expect?.map((text) => ({ type: 'text_contains', text, whole: true })),
    skip_if_done: flags.skipIfDone,
    consent_to: flags.confirm,
    output: flags.output,
    max_rows: flags.maxRows,
    timeout_ms: flags.timeoutMs,
    dry_run: flags.dryRun,
    verbose: flags.verbose,
    debug: flags.debug,
    headed: flags.headed,
  };
  return withApp((app) => runGoal(app, input, flags));
}

function printExport(name: string, { as, url, value, expect, confirm }: ExportFlags): Promise<void> {
  return withApp(async (app) => {
    const { text, notes } = await exportMacro(app, name, { as, url, values: value, expect, consent_to: confirm });
    console.log(text.replace(/\n$/, ''));
    for (const note of notes) console.error(`note: ${note}`);
  });
}

export function registerMacro(program: Command): void {
  const macro = program
    .command('macro')
    .description('list, show, replay, export or delete saved macros')
    .addHelpText('after', EXAMPLES);
  macro
    .command('list')
    .description('list the macros, and name any file that is broken')
    .option('--json', 'print data')
    .action((flags: PrintFlags) => withApp(async ({ macros }) => print(await macros.list(), renderMacroList, flags)));
  macro
    .command('show')
    .description('print a macro’s steps and parameters')
    .argument('<name>')
    .option('--json', 'print data')
    .action((name: string, flags: PrintFlags) =>
      withApp(async ({ macros }) => print(await macros.inspect(name), renderMacro, flags)),
    );
  const run = macro
    .command('run')
    .description('replay a macro, with no model')
    .argument('<name>')
    .option('--value <name=text>', 'text for a parameter; repeatable', collectValue)
    .option('--url <url>', 'start here, in place of the saved address')
    .option('--expect <words>', 'words that prove it, in place of the saved checks; repeatable', collect)
    .option('--skip-if-done', 'do nothing if the checks already hold')
    .option('--confirm <label>', 'consent to this control, or to leaving for this site; repeatable', collect)
    .option('--output <file>', 'write collected rows to this .csv, .json or .jsonl file')
    .option('--max-rows <count>', `rows to collect (${DEFAULTS.maxRows})`, countUpTo(LIMITS.collectedRows))
    .option('--timeout-ms <ms>', 'time allowed (50000)', countUpTo(LIMITS.goalMs))
    .option('--dry-run', 'find the first control, and do nothing')
    .option('--verbose', 'print a fuller trace')
    .option('--debug', 'write a trace and a report')
    .option('--video <file>', VIDEO_HELP)
    .option('--headed', 'show the window')
    .option('--json', 'print data');
  addEachFlags(run).action(replay);
  macro
    .command('export')
    .description('print a macro as a test file')
    .argument('<name>')
    .addOption(
      new Option('--as <format>', 'one of our tests, or Playwright Test').choices(EXPORT_FORMATS).makeOptionMandatory(),
    )
    .option('--value <name=text>', 'text for a parameter; repeatable', collectValue)
    .option('--url <url>', 'start here, in place of the saved address')
    .option('--expect <words>', 'words that prove it, in place of the saved checks; repeatable', collect)
    .option('--confirm <label>', 'consent to this control, in one of our tests; repeatable', collect)
    .action(printExport);
  macro
    .command('delete')
    .description('remove a macro, and the version before it')
    .argument('<name>')
    .action((name: string) => withApp(async ({ macros }) => console.log(`deleted ${await macros.delete(name)}`)));
}
