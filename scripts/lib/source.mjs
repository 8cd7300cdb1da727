import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './paths.mjs';

/** Imports a TypeScript module of `src/`, for a script that has to do something exactly as the product does. */
export async function importSource(path) {
  // Imported late: setup loads this file before anything is installed.
  const { build } = await import('esbuild');
  const outfile = join(ROOT, '.cache', `${basename(path, '.ts')}.mjs`);
  await build({ entryPoints: [join(ROOT, 'src', path)], outfile, bundle: true, platform: 'node', format: 'esm' });
  return import(pathToFileURL(outfile));
}
