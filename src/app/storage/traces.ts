import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../../core/limits.js';
import type { Settings } from '../settings/settings.js';
import { ensurePrivateDir } from './private-dir.js';

export function tracesFolder({ stateDir }: Pick<Settings, 'stateDir'>): string {
  return ensurePrivateDir(join(ensurePrivateDir(stateDir), 'traces'));
}

/** Removes the oldest files until the folder is within its limit. The newest always stays. */
export async function pruneTraces(folder: string, maxBytes: number = LIMITS.traceFolderBytes): Promise<void> {
  // Another server may be pruning too, so a file can be gone by the time it is looked at.
  const listed = await Promise.all(
    (await readdir(folder)).map((name) =>
      stat(join(folder, name)).then(
        (facts) => (facts.isFile() ? [{ name, ...facts }] : []),
        () => [],
      ),
    ),
  );
  let total = 0;
  for (const [index, { name, size }] of listed
    .flat()
    .sort((a, b) => b.mtimeMs - a.mtimeMs)
    .entries()) {
    total += size;
    if (index && total > maxBytes) await rm(join(folder, name), { force: true });
  }
}

export async function saveTrace(settings: Pick<Settings, 'stateDir'>, name: string, text: string): Promise<string> {
  const folder = tracesFolder(settings);
  await writeFile(join(folder, name), text, { mode: 0o600 });
  await pruneTraces(folder);
  return join(folder, name);
}
