import { type Command, Option } from 'commander';
import { type InstallOptions, runInstall } from './run.js';

const EXAMPLES = `
Examples:
  jev-cdp-mcp install                       every client found on this machine
  jev-cdp-mcp install -c cursor,codex --headed
  jev-cdp-mcp install --project --allow-domains localhost,example.com
  jev-cdp-mcp install --print -c vscode     the entry, to paste by hand
  jev-cdp-mcp install --uninstall`;

export function registerInstall(program: Command): void {
  program
    .command('install')
    .description('add the server and its skill to your MCP clients')
    .option('-c, --client <names...>', 'only these clients, found or not; --list shows the names')
    .addOption(new Option('--list', 'show each client, its file and its state').conflicts(['print', 'uninstall']))
    .addOption(new Option('--print', 'print the entry and leave the clients alone').conflicts('uninstall'))
    .option('--project', 'use the current folder’s files in place of the user’s')
    .option('--headed', 'show the browser’s window')
    .option('--no-headed', 'hide it again')
    .option('--allow-domains <hosts...>', 'let the browser visit only these hosts')
    .addOption(new Option('--uninstall', 'remove the entry and the skill').conflicts(['headed', 'allowDomains']))
    .option('--json', 'print the result as JSON')
    .addHelpText('after', EXAMPLES)
    .action(async (options: InstallOptions) => {
      process.exitCode = await runInstall(options);
    });
}
