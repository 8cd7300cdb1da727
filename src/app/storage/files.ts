import { link, unlink, writeFile } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import type { DownloadFolder } from '../../browser/options.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Files } from '../../ops/host.js';
import { downloadDirOf } from '../chrome/own-folders.js';
import type { Settings } from '../settings/settings.js';
import { ensurePrivateDir } from './private-dir.js';
import { StorageFolder } from './storage-files.js';
import { saveTrace } from './traces.js';
import { resolveUploads } from './uploads.js';

function stateFolder({ stateDir }: Settings, name: string): string {
  return ensurePrivateDir(join(ensurePrivateDir(stateDir), name));
}

async function saveShot(settings: Settings, name: string, base64: string): Promise<string> {
  if (/^\.*$|[\\/:*?"<>|\p{Cc}]/u.test(name)) {
    throw new Failure(
      'invalid_request',
      `${quote(name)} is not a plain file name`,
      'Give a name such as page.png; it is saved in the shots folder',
    );
  }
  const path = join(stateFolder(settings, 'shots'), name);
  // Removed first, so that a link left under that name cannot lead the write elsewhere.
  await unlink(path).catch(() => {});
  await writeFile(path, base64, { encoding: 'base64', mode: 0o600, flag: 'wx' });
  return path;
}

export function filesOf(settings: Settings, clientFolders: () => Promise<string[]>): Files {
  return {
    storage: new StorageFolder(settings, clientFolders),
    resolveUploads: async (paths) => resolveUploads(settings, paths, await clientFolders()),
    saveShot: (name, base64) => saveShot(settings, name, base64),
    saveReport: (name, text) => saveTrace(settings, name, text),
  };
}

export function downloadFolderOf(settings: Settings): DownloadFolder {
  ensurePrivateDir(settings.stateDir);
  const path = ensurePrivateDir(downloadDirOf(settings));
  return {
    path,
    async claim(guid: string, suggested: string): Promise<string> {
      const { name, ext } = parse(basename(suggested).replace(/^\.+|[\\:*?"<>|\p{Cc}]/gu, '_') || 'download');
      for (let copy = 0; ; copy++) {
        const claimed = join(path, `${name}${copy ? ` (${copy})` : ''}${ext}`);
        try {
          // Unlike a rename, a link never replaces an earlier download.
          await link(join(path, guid), claimed);
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code === 'EEXIST') continue;
          throw error;
        }
        await unlink(join(path, guid));
        return claimed;
      }
    },
  };
}
