import { link, unlink } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import type { DownloadFolder } from '../../browser/options.js';
import type { Files } from '../../ops/host.js';
import { downloadDirOf } from '../chrome/own-folders.js';
import type { Settings } from '../settings/settings.js';
import { ShotStore } from '../shots/shot-store.js';
import { ensurePrivateDir } from './private-dir.js';
import { StorageFolder } from './storage-files.js';
import { saveTrace } from './traces.js';
import { resolveUploads } from './uploads.js';

function stateFolder({ stateDir }: Settings, name: string): string {
  return ensurePrivateDir(join(ensurePrivateDir(stateDir), name));
}

export function filesOf(settings: Settings, clientFolders: () => Promise<string[]>): Files {
  return {
    storage: new StorageFolder(settings, clientFolders),
    resolveUploads: async (paths) => resolveUploads(settings, paths, await clientFolders()),
    shots: new ShotStore(() => stateFolder(settings, 'shots')),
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
