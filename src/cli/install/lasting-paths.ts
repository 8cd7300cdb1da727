// Paths to Node and to this program that will still be there after a cache is cleared or Node is updated.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { ensurePrivateDir } from '../../app/storage/private-dir.js';
import { replaceFile } from '../../app/storage/replace-file.js';
import { Failure } from '../../core/failure.js';
import { SERVER_NAME } from './entry.js';

const SCRIPT = join('dist', 'cli.js');
export const SKILL_FILE = join('skills', SERVER_NAME, 'SKILL.md');

/** The caches of npx, pnpm dlx, yarn dlx and bunx, and the stores whose paths change with each version. */
const TEMPORARY_FOLDER = /[\\/](?:_npx|dlx(?:-\w+)?|bunx-[^\\/]+|\.pnpm|[^\\/]+\.zip)[\\/]/;

/** Package managers keep each version in a folder of its own, and a link to the current one. */
const CURRENT_VERSION_LINKS: [RegExp, string][] = [
  [/\/Cellar\/([^/]+)\/[^/]+\//, '/opt/$1/'],
  [/^\/snap\/node\/[^/]+\//, '/snap/node/current/'],
];

/** This file runs inside dist/program.cjs. */
export function packageRoot(): string {
  return dirname(import.meta.dirname);
}

export function lastingNode(node: string = process.execPath, exists: (path: string) => boolean = existsSync): string {
  if (TEMPORARY_FOLDER.test(node)) {
    const cause = `Node itself runs from a cache, ${node}`;
    throw new Failure('invalid_request', cause, 'Install Node 20 or newer, then run this with it');
  }
  const links = CURRENT_VERSION_LINKS.map(([folder, link]) => node.replace(folder, link));
  return links.find((link) => link !== node && exists(link)) ?? node;
}

export function copyFolderOf(stateDir: string): string {
  return join(stateDir, 'app');
}

/** The command's script where it is, or in a copy under the state folder if it runs from a cache. */
export async function lastingScript(stateDir: string): Promise<string> {
  const root = packageRoot();
  if (!TEMPORARY_FOLDER.test(root)) return join(root, SCRIPT);
  const copy = copyFolderOf(ensurePrivateDir(stateDir));
  for (const file of await programFiles(root)) {
    const [bytes, target] = [await readFile(join(root, file)), join(copy, file)];
    if (existsSync(target) && bytes.equals(await readFile(target))) continue;
    await mkdir(dirname(target), { recursive: true });
    await replaceFile(target, bytes);
  }
  return join(copy, SCRIPT);
}

/** The script is copied last, so that an interrupted first copy cannot be started. */
async function programFiles(root: string): Promise<string[]> {
  const files = ['package.json', SKILL_FILE];
  for (const name of await readdir(join(root, 'dist'), { recursive: true })) {
    const file = join('dist', name);
    if (file !== SCRIPT && !file.endsWith('.d.ts') && (await stat(join(root, file))).isFile()) files.push(file);
  }
  return [...files, SCRIPT];
}
