// Installs what an app `needs`: Debian packages on the system, and the rest in a folder of the app's own.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const APPS_DIR = process.env.APPS_DIR ?? join(homedir(), '.cache', 'jev-cdp-mcp-apps');

/** Conda's programs are in `conda/bin` there, and npm's packages in `node_modules`. */
export const folderOf = (name) => join(APPS_DIR, name);

const run = (command, ...args) => execFileSync(command, args, { stdio: ['ignore', 'ignore', 'inherit'] });

const isMissing = (name) => !spawnSync('dpkg-query', ['--status', name]).stdout?.includes('ok installed');

const receiptOf = (name) => join(folderOf(name), 'installed.json');

const hasReceipt = (name, needs) =>
  existsSync(receiptOf(name)) && readFileSync(receiptOf(name), 'utf8') === JSON.stringify(needs);

export const isInstalled = (name, { needs }) => hasReceipt(name, needs) && !needs.debian?.some(isMissing);

function installDebian(packages) {
  const missing = packages.filter(isMissing);
  if (missing.length === 0) return;
  // Installing these may start their servers on every interface, which is for the machine's owner to allow.
  if (process.getuid?.() !== 0 || !existsSync('/usr/sbin/policy-rc.d')) {
    throw new Error(`install these Debian packages first: ${missing.join(' ')}`);
  }
  const apt = ['env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', '-o', 'DPkg::Lock::Timeout=300'];
  run(...apt, 'update');
  run(...apt, 'install', '--yes', '--no-install-recommends', ...missing);
}

/** Does nothing when the app's needs are as they were. An app's `prepare({ dir, sh })` runs last. */
export async function install(name, { needs, prepare }) {
  const { debian = [], conda = [], npm = [] } = needs;
  installDebian(debian);
  if (hasReceipt(name, needs)) return;
  const dir = folderOf(name);
  console.error(`installing ${name} in ${dir}`);
  mkdirSync(dir, { recursive: true });
  if (conda.length > 0)
    run('micromamba', 'create', '-y', '-q', '-p', join(dir, 'conda'), '-c', 'conda-forge', ...conda);
  if (npm.length > 0) run('npm', 'install', '--prefix', dir, '--no-audit', '--no-fund', ...npm);
  await prepare?.({ dir, sh: run });
  writeFileSync(receiptOf(name), JSON.stringify(needs));
}
