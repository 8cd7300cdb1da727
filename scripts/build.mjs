// Usage: node scripts/build.mjs [--no-types]
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { buildConstants, ROOT } from './lib/bundling.mjs';
import { noticesOf } from './lib/notices.mjs';
import { slimming } from './lib/slimming.mjs';

const DIST = join(ROOT, 'dist');

mkdirSync(DIST, { recursive: true });
for (const name of readdirSync(DIST).filter((file) => file.startsWith('chunk-'))) rmSync(join(DIST, name));

const { metafile } = await build({
  absWorkingDir: ROOT,
  // What is imported on first use keeps a fixed name, so a server that is running through an update still finds it.
  entryPoints: { 'jev-cdp-mcp': 'src/index.ts', installer: 'src/cli/install/run.ts', undici: 'undici' },
  outdir: DIST,
  splitting: true,
  bundle: true,
  minify: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  // The CommonJS dependencies call `require`, and one of them reads `__filename`.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  define: { ...(await buildConstants()), __filename: 'import.meta.filename' },
  // Its default entry loads its own parts in a way that a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  external: ['bufferutil', 'utf-8-validate', 'lighthouse'],
  plugins: [slimming],
  logLevel: 'warning',
  metafile: true,
});
writeFileSync(join(DIST, 'third-party-licenses.txt'), noticesOf(metafile));

const command =
  "#!/usr/bin/env node\nimport { runCommandLine } from './jev-cdp-mcp.js';\nawait runCommandLine(process.argv);\n";
writeFileSync(join(DIST, 'cli.js'), command, { mode: 0o755 });

if (!process.argv.includes('--no-types')) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { cwd: ROOT, stdio: 'inherit' });
}
