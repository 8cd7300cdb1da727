import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { Failure, messageOf } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Upload } from '../../ops/host.js';
import { downloadDirOf } from '../chrome/own-folders.js';
import { envFileOf, type Settings } from '../settings/settings.js';

/** The names that lead from `folder` down to `path`, or undefined if it lies elsewhere. */
function segmentsUnder(folder: string, path: string): string[] | undefined {
  const relativePath = relative(folder, path);
  const names = relativePath.split(sep);
  return isAbsolute(relativePath) || names[0] === '..' ? undefined : names;
}

async function realPaths(paths: readonly string[]): Promise<string[]> {
  return (await Promise.all(paths.map((path) => realpath(path).catch(() => [])))).flat();
}

export function absolutePath(given: string): string {
  return resolve(given.replace(/^~(?=$|[\\/])/, homedir()));
}

export function storageDirOf({ stateDir, storageDir }: Settings): string {
  return storageDir ?? join(stateDir, 'storage');
}

async function locate(given: string): Promise<Pick<Upload, 'path' | 'isFolder'>> {
  try {
    const path = await realpath(absolutePath(given));
    const facts = await stat(path);
    if (facts.isFile() || facts.isDirectory()) return { path, isFolder: facts.isDirectory() };
  } catch (error) {
    throw new Failure(
      'invalid_request',
      `${quote(given, 300)} cannot be uploaded: ${messageOf(error)}`,
      `Give the path of a file; a relative one starts from ${process.cwd()}`,
    );
  }
  throw new Failure('invalid_request', `${quote(given, 300)} is not a file`, 'Give the path of a file');
}

/** A client's folder that holds the home folder would open every file to uploads, so it does not count. */
function uploadFolders(settings: Settings, clientFolders: readonly string[]): string[] {
  const { uploadDirs, stateDir, variables } = settings;
  return [
    ...uploadDirs,
    ...(uploadDirs.includes(join(stateDir, 'downloads')) ? [downloadDirOf(settings)] : []),
    ...(variables.JEVMCP_UPLOAD_DIRS ? [] : clientFolders.filter((folder) => !segmentsUnder(folder, homedir()))),
  ];
}

/** The names that lead down to a real path, from each upload folder that holds it. */
export async function placesInUploadFolders(
  settings: Settings,
  path: string,
  clientFolders: readonly string[],
): Promise<string[][]> {
  const folders = await realPaths(uploadFolders(settings, clientFolders));
  return folders.map((folder) => segmentsUnder(folder, path)).filter((names) => names !== undefined);
}

export async function resolveUploads(
  settings: Settings,
  given: readonly string[],
  clientFolders: readonly string[] = [],
): Promise<Upload[]> {
  const [found, folders, credentials] = await Promise.all([
    Promise.all(given.map(locate)),
    realPaths(uploadFolders(settings, clientFolders)),
    realPaths([envFileOf(settings.stateDir), settings.profileDir, storageDirOf(settings)]),
  ]);
  return found.map(({ path, isFolder }) => {
    if (credentials.some((kept) => segmentsUnder(kept, path) ?? segmentsUnder(path, kept))) {
      throw new Failure(
        'blocked_by_policy',
        `${quote(path, 300)} holds this server’s keys or logins, and is never uploaded`,
        'Choose another file',
      );
    }
    const isInUploadFolder = folders.some((folder) =>
      segmentsUnder(folder, path)?.every((name) => !name.startsWith('.')),
    );
    return { path, isFolder, isUsual: isInUploadFolder && !isFolder };
  });
}
