import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { browserPids } from '../../scripts/lib/browsers.mjs';
import { BIN } from '../../scripts/lib/paths.mjs';
import { productEnv } from '../../scripts/lib/product.mjs';
import { isAlive } from '../../src/app/chrome/processes.js';
import { scratchFolder } from './scratch.js';

export const PATIENTLY = { timeout: 50_000 };

/** A shell with a state folder of its own, for the current test. Its sessions are closed afterwards. */
export function liveShell({ env = {}, stateName = 'state' } = {}) {
  const home = scratchFolder();
  const stateDir = join(home, stateName);
  const liveDir = join(stateDir, 'live');
  const files = (): string[] => (existsSync(liveDir) ? readdirSync(liveDir) : []);
  const holders = () =>
    files()
      .filter((name) => name.endsWith('.json'))
      .map((name) => ({ ...JSON.parse(readFileSync(join(liveDir, name), 'utf8')), path: join(liveDir, name) }));

  /** Options: `env`, `cwd`, `script`. Gives the child, whose stdin is open, and the promise of its `result`. */
  function start(args: string[], options = {}) {
    const child = spawn(process.execPath, [options.script ?? BIN, ...args], {
      cwd: options.cwd ?? home,
      env: productEnv(stateDir, { ...env, ...options.env }),
    });
    child.stdin.on('error', () => {});
    const result = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]).then(
      ([stdout, stderr, [status]]) => ({ status, stdout, stderr }),
    );
    return { child, result };
  }

  function run(args: string[], options = {}) {
    const { child, result } = start(args, options);
    child.stdin.end(options.input ?? '');
    return result;
  }

  const untilEnded = (pid: number) => expect.poll(() => isAlive(pid), PATIENTLY).toBe(false);

  onTestFinished(async () => {
    const pids = holders().map(({ pid }) => pid);
    for (const pid of pids.filter(isAlive)) process.kill(pid);
    await Promise.all(pids.map(untilEnded));
    for (const pid of browserPids(stateDir)) process.kill(pid);
  });

  return {
    home,
    stateDir,
    liveDir,
    holders,
    start,
    run,
    untilEnded,
    /** Runs a command that has to succeed, and gives its stdout. */
    async ok(args: string[], options = {}): Promise<string> {
      const result = await run(args, options);
      expect(result, JSON.stringify(result)).toMatchObject({ status: 0 });
      return result.stdout;
    },
    async expectNothingLeft(holder): Promise<void> {
      await untilEnded(holder.pid);
      expect([files(), existsSync(holder.address), browserPids(stateDir)]).toEqual([[], false, []]);
    },
  };
}
