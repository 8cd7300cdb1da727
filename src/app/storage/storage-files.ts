// Storage files hold sign-ins. They are private, and no error quotes anything from inside one.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { Seed } from '../../browser/storage/context.js';
import { STORAGE_STATE, type StorageState } from '../../browser/storage/state.js';
import { decodeText, isMisdecoded } from '../../core/decode.js';
import { Failure, messageOf } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { parseInput } from '../../core/parse.js';
import { clip, quote } from '../../core/text.js';
import type { StorageFiles } from '../../ops/host.js';
import type { Settings } from '../settings/settings.js';
import { ensurePrivateDir } from './private-dir.js';
import { replaceFile } from './replace-file.js';
import { absolutePath, placesInUploadFolders, storageDirOf } from './uploads.js';

const SAVE_AGAIN = 'Save it again with the storage op, or with Playwright’s storageState()';
/** Playwright's guide keeps storage files in this hidden folder. */
const AUTH_FOLDER = '.auth';

function refuse(cause: string, next: string): never {
  throw new Failure('invalid_request', cause, next);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

async function readState(path: string): Promise<StorageState> {
  const subject = `the storage file ${quote(path, 300)}`;
  const refuseUnread = (error: unknown): never => refuse(`${subject} cannot be read: ${messageOf(error)}`, SAVE_AGAIN);
  const facts = await stat(path).catch(refuseUnread);
  if (!facts.isFile()) refuse(`${quote(path, 300)} is not a file`, 'Give the path of a file');
  if (facts.size > LIMITS.storageBytes) refuse(`${subject} is larger than ${LIMITS.storageBytes / 1e6} MB`, SAVE_AGAIN);
  const text = decodeText(await readFile(path).catch(refuseUnread));
  const json = parseJson(text);
  if (json === undefined) refuse(`${subject} is not ${isMisdecoded(text) ? 'UTF-8 text' : 'JSON'}`, SAVE_AGAIN);
  if (!json || typeof json !== 'object' || !('cookies' in json || 'origins' in json))
    refuse(`${subject} has neither "cookies" nor "origins"`, SAVE_AGAIN);
  return parseInput(STORAGE_STATE, json, subject, SAVE_AGAIN);
}

/** The path with its links resolved, as far as it exists. */
async function realPathOf(path: string): Promise<string> {
  if (dirname(path) === path) return path;
  return realpath(path).catch(async () => join(await realPathOf(dirname(path)), basename(path)));
}

export function isStorageName(given: string): boolean {
  return !/[\\/]/.test(given);
}

export class StorageFolder implements StorageFiles {
  constructor(
    private readonly settings: Settings,
    private readonly clientFolders: () => Promise<string[]>,
  ) {}

  async read(given: string, isAnyPath: boolean = false): Promise<Seed> {
    const path = await this.#find(given, isAnyPath);
    return { path, state: await readState(path) };
  }

  async placeFor(given: string): Promise<string> {
    if (isStorageName(given)) return this.#named(given);
    if (!/\.json$/i.test(given)) refuse(`${quote(given, 300)} does not end in .json`, 'Give a name, or a .json file');
    const path = await this.#permitted(given);
    if (existsSync(path) && !(await readState(path).catch(() => undefined)))
      refuse(`${quote(path, 300)} is there already, and is no storage file`, 'Choose another name');
    return path;
  }

  async write(path: string, state: StorageState): Promise<void> {
    const text = `${JSON.stringify(state)}\n`;
    if (Buffer.byteLength(text) > LIMITS.storageBytes)
      refuse(
        `the sites store more than ${LIMITS.storageBytes / 1e6} MB`,
        'Sign in within an isolated session, and save that',
      );
    ensurePrivateDir(this.settings.stateDir);
    ensurePrivateDir(storageDirOf(this.settings));
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await replaceFile(path, text, { mode: 0o600 });
    } catch (error) {
      refuse(`${quote(path, 300)} cannot be written: ${messageOf(error)}`, 'Give a plain name, such as ada');
    }
  }

  #named(name: string): string {
    const isPlain = !/^\.|[:*?"<>|\p{Cc}]|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu.test(name);
    if (!isPlain || Buffer.byteLength(name) > LIMITS.exportNameBytes)
      refuse(`${quote(name)} is not a plain file name`, 'Give a name such as ada; it is kept in the storage folder');
    return join(storageDirOf(this.settings), /\.json$/i.test(name) ? name : `${name}.json`);
  }

  /** A bare name may be a saved one or a file in the working folder. A command line means the file first. */
  async #find(given: string, isAnyPath: boolean): Promise<string> {
    const isLocal = existsSync(absolutePath(given));
    if (isAnyPath && (!isStorageName(given) || (isLocal && /\.json$/i.test(given)))) return absolutePath(given);
    if (!isStorageName(given)) return this.#permitted(given);
    if (existsSync(this.#named(given))) return this.#named(given);
    if (isLocal) return isAnyPath ? absolutePath(given) : this.#permitted(given);
    const files = await readdir(storageDirOf(this.settings)).catch(() => []);
    const names = files.filter((file) => file.endsWith('.json')).map((file) => quote(basename(file, '.json')));
    return refuse(
      `no storage is saved as ${quote(given)}${names.length ? `; the saved names are ${clip(names.join(', '), 300)}` : ''}`,
      `Sign in, then use the step: save the storage as ${quote(given)}`,
    );
  }

  async #permitted(given: string): Promise<string> {
    const path = await realPathOf(absolutePath(given));
    if (dirname(path) === (await realPathOf(storageDirOf(this.settings)))) return path;
    const places = await placesInUploadFolders(this.settings, path, await this.clientFolders());
    if (places.some((names) => names.every((name) => name === AUTH_FOLDER || !name.startsWith('.')))) return path;
    throw new Failure(
      'blocked_by_policy',
      `${quote(path, 300)} is hidden or outside the upload folders`,
      'Give a plain name or a file in the working folder, or ask the user to add its folder to JEVMCP_UPLOAD_DIRS',
    );
  }
}
