// Installing the pinned peers, and starting one apart from this machine's settings.
import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '../lib/mcp-client.mjs';
import { makeScratch, removeScratch } from '../lib/product.mjs';
import { metered } from './contenders/server.mjs';

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

export const PINNED = manifestIn(import.meta.dirname).dependencies;

export const folderOf = (name) => join(import.meta.dirname, 'node_modules', name);

export const binOf = (name, command) => join(folderOf(name), manifestIn(folderOf(name)).bin[command]);

export function installPeers() {
  const isInstalled = ([name, version]) => existsSync(folderOf(name)) && manifestIn(folderOf(name)).version === version;
  if (Object.entries(PINNED).every(isInstalled)) return;
  console.error('Installing the peers');
  execSync('npm ci --ignore-scripts --no-audit --no-fund', { cwd: import.meta.dirname, stdio: ['ignore', 2, 2] });
}

/** Telemetry and update checks are off for every peer. */
export function peerEnv(scratch, env) {
  return {
    PATH: process.env.PATH,
    SystemRoot: process.env.SystemRoot,
    HOME: scratch,
    TMPDIR: scratch,
    DO_NOT_TRACK: '1',
    NO_UPDATE_NOTIFIER: '1',
    CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
    CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
    CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY: '1',
    AGENT_BROWSER_NO_VERSION_CHECK: '1',
    ...env,
  };
}

/** `describe(scratch)` gives `{command, args, env}`. */
export async function startPeer(describe) {
  const scratch = makeScratch();
  const { env, ...launch } = describe(scratch);
  const client = await connect({ ...launch, cwd: scratch, env: peerEnv(scratch, env) });
  return { ...metered(client), scratch, close: () => client.close().finally(() => removeScratch(scratch)) };
}
