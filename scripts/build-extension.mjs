// Builds dist/extension, the folder that Chrome loads unpacked.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { buildConstants, ROOT } from './lib/bundling.mjs';

const folder = join(ROOT, 'dist', 'extension');
const define = await buildConstants();

await build({
  absWorkingDir: ROOT,
  entryPoints: { background: 'src/extension/background.ts', panel: 'src/extension/panel/main.ts' },
  outdir: folder,
  bundle: true,
  minify: true,
  format: 'esm',
  target: 'chrome125',
  define,
  logLevel: 'warning',
});
cpSync(join(ROOT, 'src', 'extension', 'static'), folder, { recursive: true });

const manifest = join(folder, 'manifest.json');
const version = JSON.parse(define.PACKAGE_VERSION);
writeFileSync(manifest, JSON.stringify({ ...JSON.parse(readFileSync(manifest, 'utf8')), version }, null, 2));
