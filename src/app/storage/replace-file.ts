import { setTimeout as sleep } from 'node:timers/promises';
import writeFileAtomic from 'write-file-atomic';

/** Windows refuses to rename over a file that is open, as one is for a moment to a virus scanner or an indexer. */
const HELD_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const WAITS_MS = [25, 50, 100, 200, 400, 800, 1_600];

/** Writes a file so that a reader sees all of the old text or all of the new. */
export async function replaceFile(path: string, data: string | Buffer, options: { mode?: number } = {}): Promise<void> {
  for (const waitMs of process.platform === 'win32' ? WAITS_MS : []) {
    try {
      return await writeFileAtomic(path, data, { ...options });
    } catch (error) {
      if (!HELD_CODES.includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
      await sleep(waitMs);
    }
  }
  await writeFileAtomic(path, data, { ...options });
}
