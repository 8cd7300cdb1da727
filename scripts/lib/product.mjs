// Runs the built product as a user would, apart from the machine's own settings, keys and network.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { downloadedBrowser, hasNoSandbox } from './browser.mjs';
import { connect } from './mcp-client.mjs';
import { CLI } from './paths.mjs';

/** Chrome resolves loopback, and any `*.test` name as loopback. Every other name fails at once. */
export const HOST_RULES = 'MAP *.test 127.0.0.1,MAP * ~NOTFOUND,EXCLUDE 127.0.0.1,EXCLUDE localhost';

const OWN_SETTING = /^(JEV|TYPESAFE_|OPENROUTER_|TEXT_MODEL|MOONSHOT_|KIMI_|DEEPSEEK_)|_PROXY$/i;
const BROWSER_SETTING = /^JEVMCP_(CHROME|SANDBOX)$/;

/** `env` wins, and `undefined` there unsets. Its `JEVMCP_CHROME_ARGS` are added to the host rules. */
export function productEnv(stateDir, env = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => BROWSER_SETTING.test(name) || !OWN_SETTING.test(name),
  );
  return {
    JEVMCP_CHROME: downloadedBrowser(),
    ...(hasNoSandbox() && { JEVMCP_SANDBOX: 'off' }),
    ...Object.fromEntries(inherited),
    JEVMCP_STATE_DIR: stateDir,
    ...env,
    JEVMCP_CHROME_ARGS: `--host-resolver-rules="${HOST_RULES}" ${env.JEVMCP_CHROME_ARGS ?? ''}`.trim(),
  };
}

export const makeScratch = () => realpathSync(mkdtempSync(join(tmpdir(), 'jev-')));

/** Retries, since a browser that has just closed may still be writing its profile. */
export const removeScratch = (folder) => rm(folder, { recursive: true, force: true, maxRetries: 10 });

function prepare({ env, cwd, stateDir }) {
  const scratch = makeScratch();
  const workDir = join(scratch, 'work');
  mkdirSync(workDir);
  const environment = productEnv(stateDir ?? join(scratch, 'state'), env);
  return { scratch, cwd: cwd ?? workDir, env: environment };
}

/**
 * Starts the MCP server. Options: `env`, `cwd`, `stateDir` (both temporary unless given, and then left in place),
 * `args`, `onElicit`, `roots`. Gives the client, plus `cwd` and `stateDir`.
 */
export async function startProduct({ args = [], onElicit, roots, ...options } = {}) {
  const { scratch, cwd, env } = prepare(options);
  try {
    const client = await connect({ args: [CLI, ...args], env, cwd, onElicit, roots });
    const close = () => client.close().finally(() => removeScratch(scratch));
    return { ...client, cwd, stateDir: env.JEVMCP_STATE_DIR, close };
  } catch (error) {
    await removeScratch(scratch);
    throw error;
  }
}

/** Runs one command to its end. Options: `env`, `cwd`, `stateDir`, `input` (its stdin), `timeoutMs`. */
export async function runCli(args, { input = '', timeoutMs = 55_000, ...options } = {}) {
  const { scratch, cwd, env } = prepare(options);
  try {
    const child = spawn(process.execPath, [CLI, ...args], { cwd, env, timeout: timeoutMs });
    child.stdin.on('error', () => {}).end(input); // A command need not read its input.
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    return { status, stdout, stderr };
  } finally {
    await removeScratch(scratch);
  }
}
