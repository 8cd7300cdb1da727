// Which browser the tests, the demo and the benchmark use.
import { existsSync, readFileSync } from 'node:fs';
import { deniesSandboxToDownloads } from './machine.mjs';
import { BROWSER_NOTE } from './paths.mjs';
import { importSource } from './source.mjs';

/** The browser that `scripts/setup.mjs` had to download, if it did and it is still there. */
export function downloadedBrowser() {
  const path = existsSync(BROWSER_NOTE) && readFileSync(BROWSER_NOTE, 'utf8');
  return path && existsSync(path) ? path : undefined;
}

/** Whether the tests use a downloaded browser on a system that denies it a sandbox. They load only their own pages. */
export const hasNoSandbox = () =>
  !process.env.JEVMCP_CHROME && downloadedBrowser() !== undefined && deniesSandboxToDownloads();

/** `JEVMCP_CHROME`, else the downloaded browser, else the one that the product finds. Throws as the product does. */
export async function browserPath() {
  const { findBrowser } = await importSource('app/chrome/find.ts');
  return findBrowser(process.env.JEVMCP_CHROME || downloadedBrowser()).path;
}
