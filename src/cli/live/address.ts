// Where a holder listens, and the removal of what it leaves on disk.
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { byteLength } from '../../core/text.js';
import { type HolderRecord, readRecord } from './record.js';

/** macOS has room for 104 bytes with the final zero, and Linux for 108. A longer path is cut short in silence. */
const SOCKET_PATH_BYTES = 103;
const STAND_IN = 'jev-live-';

/** A new address. A socket lies in the private `folder`, or in a new private one if that path would be too long. */
export function newAddress(folder: string, platform: NodeJS.Platform = process.platform): string {
  if (platform === 'win32') return `\\\\.\\pipe\\jev-cdp-mcp-${randomBytes(16).toString('hex')}`;
  const name = `${randomBytes(6).toString('hex')}.sock`;
  const fits = (parent: string): boolean => byteLength(join(parent, name)) <= SOCKET_PATH_BYTES;
  if (fits(folder)) return join(folder, name);
  const temporary = fits(join(tmpdir(), `${STAND_IN}XXXXXX`)) ? tmpdir() : '/tmp';
  return join(mkdtempSync(join(temporary, STAND_IN)), name);
}

export function removeAddress(address: string): void {
  if (!address.endsWith('.sock')) return;
  try {
    rmSync(address, { force: true });
    if (basename(dirname(address)).startsWith(STAND_IN)) rmdirSync(dirname(address));
  } catch {
    // The system has cleared its temporary folder, and the name is gone or is someone else's.
  }
}

/** Removes a holder's record, unless a later holder has written its own, and then its socket. */
export function removeHolderFiles(recordPath: string, { address }: Pick<HolderRecord, 'address'>): void {
  if (readRecord(recordPath)?.address === address) rmSync(recordPath, { force: true });
  removeAddress(address);
}
