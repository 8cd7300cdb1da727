// Which browser the tests, the demo and the benchmark use.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { BROWSER_NOTE, ROOT } from './paths.mjs';

/** The browser that `scripts/setup.mjs` had to download, if it did and it is still there. */
export function downloadedBrowser() {
  const path = existsSync(BROWSER_NOTE) && readFileSync(BROWSER_NOTE, 'utf8');
  return path && existsSync(path) ? path : undefined;
}

/** `JEVMCP_CHROME`, else the downloaded browser, else the one that the product finds. Throws as the product does. */
export async function browserPath() {
  // Imported late: setup loads this file before anything is installed.
  const { build } = await import('esbuild');
  const outfile = join(ROOT, '.cache', 'find-browser.mjs');
  const entryPoints = [join(ROOT, 'src/app/chrome/find.ts')];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'esm' });
  const { findBrowser } = await import(pathToFileURL(outfile));
  return findBrowser(process.env.JEVMCP_CHROME || downloadedBrowser()).path;
}
