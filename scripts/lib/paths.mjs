import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const CLI = join(ROOT, 'dist', 'cli.js');
/** The same command, as the package puts it on the PATH. */
export const BIN = join(ROOT, 'dist', 'cli.cjs');
/** Holds the path of a browser that `scripts/setup.mjs` had to download. */
export const BROWSER_NOTE = join(ROOT, '.cache', 'browser-path');
