import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { makeScratch, removeScratch } from '../../scripts/lib/product.mjs';

/** A folder that lasts for the current test, holding `files` (path → text), each of them executable. */
export function scratchFolder(files: Record<string, string> = {}): string {
  const folder = makeScratch();
  onTestFinished(() => removeScratch(folder));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: 0o755 });
  }
  return folder;
}
