import { createHash } from 'node:crypto';
import { accessSync, constants, readFileSync, statSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { Failure } from '../../core/failure.js';
import { type Machine, pathFolders, programPlaces, thisMachine } from './places.js';

export interface FoundBrowser {
  path: string;
  /** Set for a browser that can write only to some folders. */
  confinement?: { kind: 'snap' | 'flatpak'; name: string };
}

/** Launcher scripts are short; anything longer is the program itself. */
const LAUNCHER_BYTES = 16_384;

/** The browser that `chrome` names (a path or a command), or else the best one installed. */
export function findBrowser(chrome: string | undefined, machine: Machine = thisMachine()): FoundBrowser {
  const places = chrome ? placesNamed(chrome, machine) : programPlaces(machine);
  const path = places.find(isProgram);
  if (path && machine.isWsl && path.endsWith('.exe')) {
    throw new Failure('browser_unavailable', `${path} is a Windows program, which WSL cannot drive`, remedy(machine));
  }
  if (path) return { path, confinement: confinementOf(path) };
  if (chrome) {
    throw new Failure(
      'browser_unavailable',
      `JEVMCP_CHROME names ${chrome}, which is not a program that can be run`,
      'Give the full path of the browser’s executable, or unset JEVMCP_CHROME to have it found',
    );
  }
  const folders = new Set(places.map((place) => place.replace(/\/[^/]+\.app\/.*|[\\/][^\\/]+$/, '')));
  throw new Failure(
    'browser_unavailable',
    `no Chrome, Chromium, Edge or Brave was found in ${[...folders].join(', ')}`,
    remedy(machine),
  );
}

/** The folder, or a stand-in within the browser's own folder if its confinement bars it from there. */
export function usableProfileDir({ confinement }: FoundBrowser, profileDir: string, home: string): string {
  if (!confinement) return profileDir;
  const isSnap = confinement.kind === 'snap';
  const own = isSnap ? join(home, 'snap', confinement.name, 'common') : join(home, '.var/app', confinement.name);
  // A snap may write anywhere in the home folder but its hidden folders.
  const isWritable = isSnap ? !relative(home, profileDir).startsWith('.') : !relative(own, profileDir).startsWith('..');
  if (isWritable) return profileDir;
  return join(own, 'jev-cdp-mcp', createHash('sha256').update(profileDir).digest('hex').slice(0, 12));
}

function placesNamed(chrome: string, machine: Machine): string[] {
  if (/\.app\/?$/.test(chrome)) return [join(chrome, 'Contents/MacOS', basename(chrome, '.app'))];
  if (/[\\/]/.test(chrome)) return [chrome];
  const names = [chrome, `${chrome}.exe`];
  return [
    ...pathFolders(machine).flatMap((folder) => names.map((name) => join(folder, name))),
    ...programPlaces(machine).filter((place) => names.includes(basename(place))),
  ];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function confinementOf(path: string): FoundBrowser['confinement'] {
  if (path.includes('/flatpak/exports/bin/')) return { kind: 'flatpak', name: basename(path) };
  // Ubuntu's chromium-browser is a script that starts the snap.
  const launcher = statSync(path).size < LAUNCHER_BYTES ? readFileSync(path, 'utf8') : '';
  const name = /\/snap\/bin\/([\w-]+)/.exec(`${path}\n${launcher}`)?.[1];
  return name ? { kind: 'snap', name } : undefined;
}

function remedy({ platform, isWsl }: Machine): string {
  if (isWsl) {
    return 'Install Chromium or Chrome inside WSL, or set networkingMode=mirrored in .wslconfig, start the Windows browser with --remote-debugging-port=9222 and a --user-data-dir of its own, and set JEVMCP_CDP_URL=9222';
  }
  const commands: Partial<Record<NodeJS.Platform, string>> = {
    darwin: 'brew install --cask google-chrome',
    win32: 'winget install Google.Chrome',
  };
  return `Install one (${commands[platform] ?? 'sudo apt install chromium'}), or set JEVMCP_CHROME to its path`;
}
