import { readdir, readFile, rm, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import lockfile from 'proper-lockfile';
import { Failure, messageOf, toFailure } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { decodeMacro } from '../../macros/file/decode.js';
import { parseMacro, writeMacro } from '../../macros/file/format.js';
import type { Macro } from '../../macros/file/macro.js';
import { fileNameOf, isSameName, nameOfFile, parseName } from '../../macros/file/names.js';
import { ensurePrivateDir } from './private-dir.js';
import { replaceFile } from './replace-file.js';

const PREVIOUS = '.bak';
const NAMES_SHOWN = 20;
/** A lock is held for milliseconds. The retries outlast `stale`, so a lock that a killed process left is taken over. */
const LOCK = {
  realpath: false,
  stale: 5_000,
  retries: { retries: 200, minTimeout: 10, maxTimeout: 100, randomize: true },
};

export interface StoredMacro {
  macro: Macro;
  path: string;
  /** The file's text, by which a later write can tell that no one else has written since. */
  source: string;
}

export interface SavedMacro {
  path: string;
  /** Where the version that it replaced is kept. */
  previous?: string;
}

interface MacroFile {
  name: string;
  path: string;
}

async function filesIn(folder: string): Promise<MacroFile[]> {
  try {
    return (await readdir(folder)).sort().flatMap((file) => {
      const name = nameOfFile(file);
      return name ? [{ name, path: join(folder, file) }] : [];
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return [];
    throw new Failure(
      'invalid_request',
      `the folder ${folder} cannot be read: ${messageOf(error)}`,
      'Make it a readable folder',
    );
  }
}

async function read({ name, path }: MacroFile): Promise<StoredMacro> {
  let source: string;
  try {
    const stats = await stat(path);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > LIMITS.macroBytes)
      throw new Error(`it has ${stats.size} bytes; the limit is ${LIMITS.macroBytes}`);
    source = decodeMacro(await readFile(path));
  } catch (error) {
    const cause = `the macro file ${path} cannot be read: ${messageOf(error)}`;
    throw new Failure('invalid_request', cause, 'Save it as JSON in UTF-8, or delete the macro and record it again');
  }
  return { macro: parseMacro(source, name, path), path, source };
}

function named(files: readonly MacroFile[], name: string): MacroFile | undefined {
  return files.find((file) => file.name === name) ?? files.find((file) => isSameName(file.name, name));
}

/** Stores macro files. It also reads, and never changes, the macros of jev-ultrafast-mcp, this server's predecessor. */
export class MacroStore {
  readonly folder: string;

  constructor(
    readonly stateDir: string,
    readonly inheritedFolder: string = join(homedir(), '.jev-ultrafast-mcp', 'macros'),
  ) {
    this.folder = join(stateDir, 'macros');
  }

  /** Every macro, and a failure for each broken file. Our macro hides a predecessor's macro of the same name. */
  async list(): Promise<{ macros: StoredMacro[]; broken: Failure[] }> {
    const macros: StoredMacro[] = [];
    const broken: Failure[] = [];
    const ours = await filesIn(this.folder);
    // An unreadable folder of the predecessor's is not reported.
    for (const file of [...ours, ...(await filesIn(this.inheritedFolder).catch(() => []))]) {
      try {
        const stored = await read(file);
        if (ours.includes(file) || !named(ours, stored.macro.name)) macros.push(stored);
      } catch (error) {
        broken.push(toFailure(error));
      }
    }
    return { macros, broken };
  }

  /** Undefined if no macro has that name. Throws if the macro exists and cannot be used. */
  async find(given: string): Promise<StoredMacro | undefined> {
    const name = parseName(given);
    const own = named(await filesIn(this.folder), name);
    if (own) return read(own);
    // The predecessor's file names drop most characters, so the name inside a file counts before the file's name.
    const byName = (await this.list()).macros.find(({ macro }) => isSameName(macro.name, name));
    const byFile = named(await filesIn(this.inheritedFolder).catch(() => []), name);
    return byName ?? (byFile && read(byFile));
  }

  async load(name: string): Promise<StoredMacro> {
    const stored = await this.find(name);
    if (!stored) throw await this.#missing(name);
    return stored;
  }

  /**
   * Writes the macro, and keeps the version before it. A file that cannot be read as a macro is never replaced, nor
   * one that has changed since `basedOn` was loaded.
   */
  async save(macro: Macro, basedOn?: StoredMacro): Promise<SavedMacro> {
    const name = parseName(macro.name);
    return this.#locked(`the macro ${quote(name)} cannot be saved`, async () => {
      const file = named(await filesIn(this.folder), name);
      const path = file?.path ?? join(this.folder, fileNameOf(name));
      const before = file && (await read(file));
      if (basedOn && (before ? before.source !== basedOn.source : basedOn.path === path)) {
        throw new Failure('invalid_request', `${path} was changed by someone else during the run`, 'Run it again');
      }
      const now = new Date().toISOString().replace(/\.\d+/, '');
      const source = writeMacro({ ...macro, name, created: macro.created ?? now, updated: macro.created && now });
      // This throws if the new text cannot be read back, so that it never replaces a readable file.
      parseMacro(source, name, path);
      if (Buffer.byteLength(source) > LIMITS.macroBytes)
        throw new Error(`it is over the limit of ${LIMITS.macroBytes} bytes`);
      if (before) await replaceFile(path + PREVIOUS, await readFile(path), { mode: 0o600 });
      await replaceFile(path, source, { mode: 0o600 });
      return { path, previous: before && path + PREVIOUS };
    });
  }

  /** Removes the file and the version before it, and gives its path. */
  async delete(given: string): Promise<string> {
    const name = parseName(given);
    const path = named(await filesIn(this.folder), name)?.path ?? (await this.load(name)).path;
    if (!(await filesIn(this.folder)).some((file) => file.path === path)) {
      const cause = `${quote(name)} belongs to jev-ultrafast-mcp, whose folder is only read`;
      throw new Failure('blocked_by_policy', cause, `Remove ${path} by hand`);
    }
    await this.#locked(`${path} cannot be deleted`, () =>
      Promise.all([path, path + PREVIOUS].map((file) => rm(file, { force: true }))),
    );
    return path;
  }

  async #locked<T>(whatFails: string, work: () => Promise<T>): Promise<T> {
    ensurePrivateDir(this.stateDir);
    ensurePrivateDir(this.folder);
    try {
      // Each write is atomic by itself, so a lock lost while the machine slept is no reason to end the process.
      const options = { ...LOCK, lockfilePath: join(this.folder, '.lock'), onCompromised: () => {} };
      const release = await lockfile.lock(this.folder, options);
      try {
        return await work();
      } finally {
        await release().catch(() => {});
      }
    } catch (error) {
      if (error instanceof Failure) throw error;
      throw new Failure(
        'invalid_request',
        `${whatFails}: ${messageOf(error)}`,
        `Check that ${this.folder} can be written, and try again`,
      );
    }
  }

  async #missing(name: string): Promise<Failure> {
    const names = (await this.list()).macros.map(({ macro }) => quote(macro.name));
    const known = names.slice(0, NAMES_SHOWN).join(', ') + (names.length > NAMES_SHOWN ? ', …' : '');
    const next = 'Record it, or give a goal or steps with a check so that it can be learned';
    return new Failure('invalid_request', `there is no macro ${quote(name)} (saved: ${known || 'none'})`, next);
  }
}
