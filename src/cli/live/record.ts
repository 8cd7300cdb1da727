// The file by which a command finds the holder of its session. It lies in a folder that only its owner can read.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { stateDirOf } from '../../app/settings/paths.js';
import { fingerprintOf } from '../../core/fingerprint.js';

export interface HolderRecord {
  pid: number;
  /** The path of a socket, or the name of a pipe. */
  address: string;
  /**
   * Each side shows its key before a command is sent. Anyone may open a Windows pipe, or take over the name of one
   * whose holder has died, and a command carries the caller's environment.
   */
  clientKey: string;
  holderKey: string;
}

/** A session's name may hold any character, and some file systems ignore case. The hash keeps such names apart. */
export function recordPathOf(session: string): string {
  const name = `${session.replace(/[^\w-]/g, '_').slice(0, 40)}-${(fingerprintOf(session).hash >>> 0).toString(16)}`;
  return join(stateDirOf({ ...process.env }), 'live', `${name}.json`);
}

export function readRecord(path: string): HolderRecord | undefined {
  try {
    // Where the state folder is a shared one, another user's record would lead a command to that user's process.
    if (process.getuid && statSync(path).uid !== process.getuid()) return undefined;
    const record: Partial<HolderRecord> = JSON.parse(readFileSync(path, 'utf8'));
    const { pid, address, clientKey, holderKey } = record;
    return pid && typeof address === 'string' && clientKey && holderKey
      ? { pid, address, clientKey, holderKey }
      : undefined;
  } catch {
    return undefined;
  }
}

/** Tells one installed build from any other. */
export function buildId(): string {
  const program = join(import.meta.dirname, 'program.cjs');
  const { size, mtimeMs } = statSync(program);
  return `${program} ${size} ${mtimeMs}`;
}
