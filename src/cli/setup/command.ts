import { type Command, Option } from 'commander';
import { runSetup, type SetupOptions } from './run.js';

const EXAMPLES = `
The key is never an argument, so that it stays out of the shell’s history.

Examples:
  jev-cdp-mcp setup                                   asks, and hides what you type
  jev-cdp-mcp setup --provider openrouter < key.txt`;

export function registerSetup(program: Command): void {
  program
    .command('setup')
    .description('save a key for Jev, the model behind goals in free words')
    .addOption(
      new Option('--provider <name>', 'whose key it is (default: told from the key)').choices([
        'typesafe',
        'openrouter',
      ]),
    )
    .option('--json', 'print the result as JSON')
    .addHelpText('after', EXAMPLES)
    .action(async (options: SetupOptions) => {
      await runSetup(options);
    });
}
