// Where an export goes, and what becomes of a file that is there already.
import { randomBytes } from 'node:crypto';
import { access, constants, lstat, mkdir, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, extname, join, parse, resolve } from 'node:path';
import { Failure, messageOf } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { byteLength, quote } from '../../core/text.js';
import { ensurePrivateDir } from '../storage/private-dir.js';
import { EXTENSIONS, type Extension } from './formats.js';

export interface ExportPath {
  path: string;
  extension: Extension;
  /** It is in the state folder, whose files only their owner may read. */
  isPrivate: boolean;
}

const NOT_PLAIN_NAME = /^\.|[\\/:*?"<>|\p{Cc}]/u;

function inExports(stateDir: string, name: string): string {
  return join(ensurePrivateDir(join(ensurePrivateDir(stateDir), 'exports')), name);
}

/** A place for rows that were given no `output`. */
export function unnamedExport(stateDir: string): ExportPath {
  const time = new Date().toISOString().slice(0, 19).replace(/\D/g, '');
  const name = `rows-${time}-${randomBytes(3).toString('hex')}.csv`;
  return { path: inExports(stateDir, name), extension: '.csv', isPrivate: true };
}

/** Throws `invalid_request` unless the file can be written, so that no run starts whose rows would be lost. */
export async function exportPathOf(output: string, stateDir: string, isAnyPath: boolean = false): Promise<ExportPath> {
  const refuse = (cause: string, next: string): never => {
    throw new Failure('invalid_request', `output ${quote(output, 200)} ${cause}`, next);
  };
  const extension =
    EXTENSIONS.find((each) => each === extname(output).toLowerCase()) ??
    refuse('does not end in .csv, .json or .jsonl', 'Give a name such as orders.csv');
  if (!isAnyPath && NOT_PLAIN_NAME.test(output))
    refuse('is not a plain file name', 'Give a name such as orders.csv; it is written in the exports folder');
  if (byteLength(parse(output).base) > LIMITS.exportNameBytes) refuse('has too long a name', 'Give a shorter one');
  const path = isAnyPath ? resolve(output) : inExports(stateDir, output);
  await mkdir(dirname(path), { recursive: true })
    .then(() => access(dirname(path), constants.W_OK))
    .catch((error) =>
      refuse(`cannot be written: ${messageOf(error)}`, 'Give a path in a folder that you can write to'),
    );
  const existing = await stat(path).catch(() => undefined);
  if (existing && !existing.isFile()) refuse('is a folder or a device', 'Give another name');
  return { path, extension, isPrivate: !isAnyPath };
}

/** Renames a file that is at `path` to the first free name like `orders.1.csv`, and returns that path. */
export async function setAside(path: string): Promise<string | undefined> {
  if (!(await lstat(path).catch(() => undefined))) return undefined;
  const { dir, name, ext } = parse(path);
  for (let copy = 1; ; copy++) {
    const kept = join(dir, `${name}.${copy}${ext}`);
    try {
      // The name is claimed first, since a rename would replace whatever has it.
      await writeFile(kept, '', { flag: 'wx' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
      throw error;
    }
    await rename(path, kept);
    return kept;
  }
}
