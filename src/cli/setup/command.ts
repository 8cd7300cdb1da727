import { type Command, Option } from 'commander';
import { runSetup, type SetupOptions } from './run.js';

const EXAMPLES = `
The key is never an argument, so that it stays out of the shell’s history.

Examples:
  jev-cdp-mcp setup                                   asks, and hides what you type
  jev-cdp-mcp setup --provider openrouter < key.txt
  jev-cdp-mcp setup --provider chat --base-url http://localhost:11434/v1 --model qwen3:8b`;

export function registerSetup(program: Command): void {
  program
    .command('setup')
    .description('save a key for Jev, or a chat model in its place, for goals in free words')
    .addOption(
      new Option('--provider <name>', 'whose key it is (default: told from the key)').choices([
        'typesafe',
        'openrouter',
        'chat',
      ]),
    )
    .option('--base-url <url>', 'with chat: the OpenAI-compatible address')
    .option('--model <name>', 'with chat: the model')
    .option('--context <tokens>', 'with chat: how many tokens the model holds')
    .option('--json', 'print the result as JSON')
    .addHelpText('after', EXAMPLES)
    .action(async (options: SetupOptions) => {
      await runSetup(options);
    });
}
