// Which browser the tests, the demo and the benchmark use.
import { existsSync, readFileSync } from 'node:fs';
import { BROWSER_NOTE } from './paths.mjs';
import { importSource } from './source.mjs';

/** The browser that `scripts/setup.mjs` had to download, if it did and it is still there. */
export function downloadedBrowser() {
  const path = existsSync(BROWSER_NOTE) && readFileSync(BROWSER_NOTE, 'utf8');
  return path && existsSync(path) ? path : undefined;
}

/** `JEVMCP_CHROME`, else the downloaded browser, else the one that the product finds. Throws as the product does. */
export async function browserPath() {
  const { findBrowser } = await importSource('app/chrome/find.ts');
  return findBrowser(process.env.JEVMCP_CHROME || downloadedBrowser()).path;
}
