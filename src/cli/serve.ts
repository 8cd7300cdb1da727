import type { Command } from 'commander';
import { App } from '../app/app.js';
import { loadSettings } from '../app/settings/settings.js';
import { describeFailure, Failure, toFailure } from '../core/failure.js';
import { serve } from '../mcp/server.js';
import { exitWith } from './lifetime.js';

const ON_A_TERMINAL =
  'Waiting for an MCP client on standard input; Ctrl+C stops. `jev-cdp-mcp install` adds this server to your clients, and --help lists the commands.';

/** A client shows a server that exits only as "failed", so the server stays up and answers each call with the error. */
function startApp(): App | Failure {
  try {
    return new App(loadSettings());
  } catch (error) {
    const failure = toFailure(error);
    console.error(describeFailure(failure.report()));
    return failure;
  }
}

async function serveUntilInputEnds(): Promise<void> {
  if (process.stdin.isTTY) console.error(ON_A_TERMINAL);
  const app = startApp();
  const exit = exitWith(app instanceof Failure ? undefined : app);
  // The SDK does not notice its client leaving.
  process.stdin.once('end', () => exit(0)).once('close', () => exit(0));
  process.stdout.on('error', () => exit(0));
  // One stray rejection must not end every session of a server that runs for days.
  process.on('unhandledRejection', (error) => console.error(describeFailure(toFailure(error).report())));
  if (app instanceof App) void app.browsers.reap();
  await serve(app);
}

export function registerServe(program: Command): void {
  program.command('serve').description('serve MCP on stdio (the default)').action(serveUntilInputEnds);
}
