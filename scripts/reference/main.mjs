// Usage: node scripts/reference/main.mjs [--check]
// Writes docs/reference.md from the definitions in src. With --check, fails if the page differs from them.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { buildConstants } from '../lib/bundling.mjs';
import { ROOT } from '../lib/paths.mjs';
import { referencePage } from './page.mjs';

const PAGE = join(ROOT, 'docs', 'reference.md');
const BUNDLE = join(ROOT, '.cache', 'definitions.mjs');

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
await build({
  absWorkingDir: ROOT,
  entryPoints: ['scripts/reference/definitions.mjs'],
  outfile: BUNDLE,
  bundle: true,
  packages: 'external',
  // Bundled, these lazily loaded files would have their libraries imported at once.
  external: ['./parsers.js', './image-libraries.js'],
  platform: 'node',
  format: 'esm',
  define: await buildConstants(),
});
const page = referencePage(await import(pathToFileURL(BUNDLE)));

if (!check) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8') !== page) {
  console.error('docs/reference.md differs from the definitions in src. Run `npm run docs`, and commit the result.');
  process.exitCode = 1;
}
