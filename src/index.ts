export { Failure } from './core/failure.js';

/** Runs the `jev-cdp-mcp` command. `argv` is as `process.argv`. */
export async function runCommandLine(argv: readonly string[]): Promise<void> {
  const { main } = await import('./cli/program.js');
  await main(argv);
}
