// Bundles the program into dist/, with its command, its code cache and its types.
// Usage: node scripts/build.mjs [--no-types]
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, sep } from 'node:path';
import { build } from 'esbuild';
import { buildConstants, ROOT } from './lib/bundling.mjs';
import { commandSource, writeCodeCache } from './lib/code-cache.mjs';
import { noticesOf } from './lib/notices.mjs';

const DIST = join(ROOT, 'dist');
const PROGRAM = join(DIST, 'program.cjs');
/** Files of `dist` that load on first use, and their sources. */
const LATE_LIBRARIES = {
  'parsers.cjs': 'src/app/each/read/parsers.ts',
  'suite-libraries.cjs': 'src/app/suite/libraries.ts',
  'image-libraries.cjs': 'src/app/shots/image-libraries.ts',
};

/** Leaves the libraries that few runs need out of the bundle. */
const librariesApart = {
  name: 'libraries-apart',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/[\w-]+\.js$/ }, ({ path, resolveDir }) => {
      const source = join(resolveDir, path.replace(/js$/, 'ts'));
      const file = Object.keys(LATE_LIBRARIES).find((name) => join(ROOT, LATE_LIBRARIES[name]) === source);
      return file && { path: `./${file}`, external: true };
    }),
};

const { metafile } = await build({
  absWorkingDir: ROOT,
  entryPoints: ['src/index.ts'],
  outfile: PROGRAM,
  bundle: true,
  minify: true,
  platform: 'node',
  // Node 20 takes a code cache only for a script, not for a module.
  format: 'cjs',
  target: 'node20',
  banner: { js: "'use strict';" },
  define: { ...(await buildConstants()), 'import.meta.filename': '__filename', 'import.meta.dirname': '__dirname' },
  // jsonc-parser's default entry loads its own parts in a way that a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  external: ['bufferutil', 'utf-8-validate', 'lighthouse'],
  plugins: [librariesApart],
  // The command runs the bundle as a script, where only `require` loads a file.
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
  metafile: true,
});
// The PDF library is as large as all the rest, and only a worker thread loads it.
const { metafile: pdfWorker } = await build({
  absWorkingDir: ROOT,
  entryPoints: ['src/app/pdf/worker.ts'],
  outfile: join(DIST, 'pdf-worker.js'),
  bundle: true,
  minify: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  logLevel: 'warning',
  metafile: true,
});
const { metafile: libraries } = await build({
  absWorkingDir: ROOT,
  entryPoints: Object.entries(LATE_LIBRARIES).map(([file, source]) => ({ in: source, out: basename(file, '.cjs') })),
  outdir: DIST,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  minify: true,
  platform: 'node',
  // The module builds of some libraries use `import.meta`, which a script lacks.
  define: { 'import.meta.url': '__filename' },
  format: 'cjs',
  target: 'node20',
  logLevel: 'warning',
  metafile: true,
});
// A command on a live session is little more than Node's start, as long as it loads only this.
await build({
  absWorkingDir: ROOT,
  entryPoints: ['src/cli/live/shortcut.ts'],
  outfile: join(DIST, 'live-client.cjs'),
  bundle: true,
  minify: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  define: { 'import.meta.dirname': '__dirname' },
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
});
const exported = Object.keys(writeCodeCache(PROGRAM));
writeFileSync(join(DIST, 'cli.js'), commandSource('esm'), { mode: 0o755 });
writeFileSync(join(DIST, 'cli.cjs'), commandSource('cjs'), { mode: 0o755 });
writeFileSync(
  join(DIST, 'jev-cdp-mcp.js'),
  `import program from './program.cjs';\nexport const { ${exported.join(', ')} } = program;\n`,
);
const HELPERS = join(ROOT, 'templates', 'playwright');
const helpers = readdirSync(HELPERS).map((file) => readFileSync(join(HELPERS, file), 'utf8'));
writeFileSync(join(DIST, 'playwright-helpers.txt'), helpers.join('\n'));
writeFileSync(
  join(DIST, 'third-party-licenses.txt'),
  noticesOf({ outputs: { ...metafile.outputs, ...pdfWorker.outputs, ...libraries.outputs } }),
);

if (!process.argv.includes('--no-types')) {
  const TSC = 'node_modules/typescript/bin/tsc';
  const TYPES = join(DIST, 'types');
  execFileSync(process.execPath, [TSC], { cwd: ROOT, stdio: 'inherit' });
  // Most declarations cannot be reached from the package's exports, and would only make the tarball larger.
  const listing = [TSC, '--ignoreConfig', '--listFilesOnly', '--module', 'nodenext', join(TYPES, 'index.d.ts')];
  const reached = execFileSync(process.execPath, listing, { cwd: ROOT, encoding: 'utf8' }).split(/\r?\n/);
  const kept = new Set(reached.map((path) => path.split('/dist/types/').at(-1)));
  for (const path of readdirSync(TYPES, { recursive: true }))
    if (path.endsWith('.d.ts') && !kept.has(path.replaceAll(sep, '/'))) rmSync(join(TYPES, path));
}
