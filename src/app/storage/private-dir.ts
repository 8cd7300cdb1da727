import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { Failure, messageOf } from '../../core/failure.js';

const STICKY = 0o1000;

/** Creates the folder if need be, closes it to other users, and returns its path. */
export function ensurePrivateDir(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const { mode, uid } = statSync(path);
    // A folder such as /tmp is shared on purpose, and is not ours to close.
    if (mode & 0o077 && !(mode & STICKY) && uid === process.getuid?.()) chmodSync(path, 0o700);
    return path;
  } catch (error) {
    throw new Failure(
      'invalid_request',
      `the folder ${path} cannot be used: ${messageOf(error)}`,
      'Point JEVMCP_STATE_DIR (or JEVMCP_PROFILE_DIR) at a folder that you can write to',
    );
  }
}
