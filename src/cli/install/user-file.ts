// Reading and replacing a file that belongs to the user.
import { constants, existsSync } from 'node:fs';
import { access, copyFile, lstat, mkdir, readFile, readlink, rm, rmdir, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { lock } from 'proper-lockfile';
import { replaceFile } from '../../app/storage/replace-file.js';
import { Failure } from '../../core/failure.js';

const BOM = '\ufeff';
const OWNER_MAY_WRITE = 0o200;

interface UserFile {
  exists: boolean;
  /** Without its byte order mark; empty if the file does not exist. */
  text: string;
  hasBom: boolean;
}

export interface Revision {
  /** Undefined deletes the file. */
  text: string | undefined;
  backUp: boolean;
}

export interface Edit {
  change: 'created' | 'changed' | 'deleted' | 'none';
  backup?: string;
}

export async function readUserFile(path: string): Promise<UserFile> {
  if (!existsSync(path)) return { exists: false, text: '', hasBom: false };
  const bytes = await readFile(path);
  const text = bytes.toString('utf8');
  // A file whose bytes change when decoded and encoded as UTF-8 would be damaged by saving it.
  if (!bytes.equals(Buffer.from(text))) {
    throw new Failure('invalid_request', 'it is not UTF-8 text', 'Save it as UTF-8, then run this again');
  }
  const hasBom = text.startsWith(BOM);
  return { exists: true, text: hasBom ? text.slice(1) : text, hasBom };
}

/** Replaces the file's text atomically. Where there is nothing to change, nothing on disk is touched. */
export async function editUserFile(path: string, revise: (text: string) => Revision): Promise<Edit> {
  const seen = await readUserFile(path);
  const planned = revise(seen.text);
  if ((planned.text ?? '') === seen.text) return { change: 'none' };
  await refuseUnwritable(path);
  await mkdir(dirname(path), { recursive: true });

  // Claude Code saves its state to the same file all the time, under this same `<path>.lock`.
  const release = await lock(path, { realpath: false, retries: { retries: 6, minTimeout: 50 } });
  try {
    const file = await readUserFile(path);
    const { text, backUp } = file.text === seen.text ? planned : revise(file.text);
    const backup = file.exists && backUp ? await saveBackup(path) : undefined;
    if (text === undefined && !(await isLink(path))) {
      await rm(path, { force: true });
      return { change: 'deleted', backup };
    }
    // Keys tend to be added to these files later, so a new one is private.
    await replaceFile(path, (file.hasBom ? BOM : '') + (text ?? ''), file.exists ? {} : { mode: 0o600 });
    return { change: file.exists ? 'changed' : 'created', backup };
  } finally {
    await release();
  }
}

export async function removeIfEmpty(...folders: string[]): Promise<void> {
  for (const folder of folders) await rmdir(folder).catch(() => {});
}

/** The texts of the file's backups, newest first. */
export function readBackups(path: string): Promise<string[]> {
  const backups = backupsOf(path).reverse();
  return Promise.all(backups.map(async (backup) => new TextDecoder().decode(await readFile(backup))));
}

export async function isLink(path: string): Promise<boolean> {
  return (await lstat(path).catch(() => undefined))?.isSymbolicLink() ?? false;
}

/** A rename would replace a read-only file, or a link that leads nowhere, without complaint. */
async function refuseUnwritable(path: string): Promise<void> {
  if (existsSync(path)) {
    if ((await stat(path)).mode & OWNER_MAY_WRITE) return access(path, constants.W_OK);
    throw new Failure('invalid_request', 'it is read-only', 'Make it writable, or paste in what --print shows');
  }
  if (await isLink(path)) {
    const cause = `it is a link to ${await readlink(path)}, which does not exist`;
    throw new Failure('invalid_request', cause, 'Create that file or remove the link, then run this again');
  }
}

/** No backup is ever overwritten, because the user may have made it. */
async function saveBackup(path: string): Promise<string> {
  const backups = backupsOf(path);
  const newest = backups.at(-1);
  if (newest && (await readFile(newest)).equals(await readFile(path))) return newest;
  const backup = backupName(path, backups.length + 1);
  await copyFile(path, backup, constants.COPYFILE_EXCL);
  return backup;
}

function backupsOf(path: string): string[] {
  const backups: string[] = [];
  while (existsSync(backupName(path, backups.length + 1))) backups.push(backupName(path, backups.length + 1));
  return backups;
}

function backupName(path: string, number: number): string {
  return number === 1 ? `${path}.bak` : `${path}.${number}.bak`;
}
