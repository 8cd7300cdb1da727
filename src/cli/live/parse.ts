import { Command, CommanderError } from 'commander';
import { registerObserve } from '../observe.js';
import { registerRun } from '../run.js';
import { registerLiveCommands } from './commands.js';
import type { LiveCommand } from './host.js';

/** The live command that the arguments make. Undefined for help or wrong usage, which the caller's process prints. */
export async function parseLiveCommand(args: readonly string[]): Promise<LiveCommand | undefined> {
  let parsed: LiveCommand | undefined;
  const ignore = (): void => {};
  const program = new Command().exitOverride().configureOutput({ writeOut: ignore, writeErr: ignore });
  // Without a session, these two would start a browser of their own in this process.
  program.hook('preAction', (_, command) => {
    const { session, resume } = command.opts();
    if (['run', 'observe'].includes(command.name()) && !session && !resume) command.error('');
  });
  for (const register of [registerLiveCommands, registerRun, registerObserve]) {
    register(program, async (command) => {
      parsed = command;
    });
  }
  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
  }
  return parsed;
}
