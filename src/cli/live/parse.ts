import { Command, CommanderError } from 'commander';
import { registerObserve } from '../observe.js';
import { registerRun } from '../run.js';
import { registerLiveCommands } from './commands.js';
import type { LiveCommand } from './host.js';

/**
 * Returns a function that gives the live command which the arguments make, or undefined for help or wrong usage, which
 * the caller's process prints. Its calls must not overlap.
 */
export function liveCommandParser(): (args: readonly string[]) => Promise<LiveCommand | undefined> {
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
  return async (args) => {
    parsed = undefined;
    try {
      await program.parseAsync(args, { from: 'user' });
    } catch (error) {
      if (!(error instanceof CommanderError)) throw error;
    }
    return parsed;
  };
}
