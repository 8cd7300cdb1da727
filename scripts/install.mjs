// Usage: node scripts/install.mjs [flags of `jev-cdp-mcp install`]
// Builds this checkout, fetching its dependencies if need be, and adds it to the MCP clients on this machine.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { CLI, ROOT } from './lib/paths.mjs';

// npm's output goes to stderr, so that `--print` and `--json` can be piped.
const npm = (command) => execSync(`npm ${command}`, { cwd: ROOT, stdio: ['ignore', 2, 2] });

if (!existsSync(join(ROOT, 'node_modules', 'esbuild'))) npm('ci --include=dev --ignore-scripts --no-audit --no-fund');
npm('run --silent build');
const { status } = spawnSync(process.execPath, [CLI, 'install', ...process.argv.slice(2)], { stdio: 'inherit' });
process.exitCode = status ?? 1;
