// The command line: registers the commands, and turns an error into a message and an exit status.
import { Command, CommanderError } from 'commander';
import { toFailure } from '../core/failure.js';
import { registerAsk } from './ask.js';
import { registerDoctor } from './doctor.js';
import { ExitStatus } from './exit-status.js';
import { printFailure } from './failure-output.js';
import { registerInstall } from './install/command.js';
import { registerLiveCommands } from './live/commands.js';
import { HOLD_COMMAND, holdSession } from './live/holder.js';
import { relayingHost } from './live/start.js';
import { registerLogin } from './login.js';
import { registerMacro } from './macro.js';
import { registerObserve } from './observe.js';
import { registerRun } from './run.js';
import { registerServe } from './serve.js';
import { registerSetup } from './setup/command.js';
import { registerTest } from './test.js';

const COMMANDS = [
  registerServe,
  registerRun,
  registerTest,
  registerMacro,
  registerObserve,
  registerLiveCommands,
  registerAsk,
  registerInstall,
  registerSetup,
  registerLogin,
  registerDoctor,
];

const EXAMPLES = `
Examples:
  jev-cdp-mcp install
  jev-cdp-mcp run --url localhost:3000 --step "click Sign up" --expect "Create your account"
  jev-cdp-mcp observe example.com
  jev-cdp-mcp open example.com && jev-cdp-mcp act "click Learn more" && jev-cdp-mcp close
  jev-cdp-mcp doctor

Each command has its own --help, and those that give a result take --json.
Exit status: 0 done, 1 not done, 2 wrong usage, 3 paused.`;

/** `args` is the command line after the program's name, which a live command passes on to its session. */
export function createProgram(args: readonly string[] = []): Command {
  const program = new Command('jev-cdp-mcp')
    .description('A fast MCP server that does whole browser tasks and proves the result.')
    .version(PACKAGE_VERSION)
    .addHelpText('after', EXAMPLES)
    .showHelpAfterError('Run it with --help to see how it is used.')
    .exitOverride();
  for (const register of COMMANDS) register(program, relayingHost(args));
  return program;
}

export async function main(argv: readonly string[]): Promise<void> {
  if (argv[2] === HOLD_COMMAND) return holdSession();
  let wantsJson = false;
  const program = createProgram(argv.slice(2)).hook('preAction', (_, command) => {
    wantsJson = command.opts().json === true;
  });
  try {
    // With no arguments the program serves. As commander's default command, `serve` would swallow mistyped commands
    // too.
    await program.parseAsync(argv.length > 2 ? argv : [...argv, 'serve']);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode && ExitStatus.wrongUsage;
      return;
    }
    process.exitCode = printFailure(toFailure(error).report(), wantsJson);
  }
}
