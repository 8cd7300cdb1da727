import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { runCli } from '../../scripts/lib/product.mjs';
import { createProgram } from '../../src/cli/program.js';

function helpOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help;
}

test('--version prints the package’s', async () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  expect(await runCli(['--version'])).toEqual({ status: 0, stdout: `${version}\n`, stderr: '' });
});

test('the help of every command that takes anything has an example', () => {
  const commands = createProgram().commands.filter((command) => command.name() !== 'serve');
  expect(commands.length).toBeGreaterThan(7);
  for (const command of commands) expect(helpOf(command), command.name()).toMatch(/^Examples?:\n {2}\S*jev-cdp-mcp /m);
});

test.each([
  [['rn'], 'Did you mean run?'],
  [['run'], 'Usage: jev-cdp-mcp run'],
  [['run', 'click Next', '--max-rounds', 'ten'], 'Give a whole number from 1 to 50'],
])('%j is wrong usage', async (args, words) => {
  expect(await runCli(args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(words) });
});

test('with --json, an error is data too', async () => {
  const { status, stdout } = await runCli(['macro', 'show', 'reorder', '--json']);
  expect(JSON.parse(stdout).error).toMatchObject({
    code: 'invalid_request',
    cause: expect.stringContaining('reorder'),
  });
  expect(status).toBe(2);
});
