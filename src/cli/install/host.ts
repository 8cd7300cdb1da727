import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve, sep } from 'node:path';

/** What the installer knows of the machine. */
export interface InstallHost {
  platform: NodeJS.Platform;
  home: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
}

export function thisHost(): InstallHost {
  return { platform: process.platform, home: homedir(), cwd: process.cwd(), env: process.env };
}

/** The path that a variable names, if it is set. */
export function pathFrom(host: InstallHost, variable: string): string | undefined {
  const value = host.env[variable];
  return value
    ? resolve(
        host.cwd,
        value.replace(/^~(?=$|[\\/])/, () => host.home),
      )
    : undefined;
}

export function xdgConfig(host: InstallHost): string {
  return pathFrom(host, 'XDG_CONFIG_HOME') ?? join(host.home, '.config');
}

/** Where desktop applications keep their settings. */
export function appData(host: InstallHost): string {
  if (host.platform === 'darwin') return join(host.home, 'Library', 'Application Support');
  if (host.platform === 'win32') return pathFrom(host, 'APPDATA') ?? join(host.home, 'AppData', 'Roaming');
  return xdgConfig(host);
}

export function childrenOf(folder: string, prefix: string = ''): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => name.startsWith(prefix))
    .map((name) => join(folder, name));
}

/** Where a command would be if it were on the PATH. */
export function onPath(host: InstallHost, command: string): string[] {
  const names = host.platform === 'win32' ? [`${command}.exe`, `${command}.cmd`] : [command];
  const folders = (host.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => names.map((name) => join(folder, name)));
}

export function shortPath(host: InstallHost, path: string): string {
  return host.platform !== 'win32' && path.startsWith(host.home + sep) ? `~${path.slice(host.home.length)}` : path;
}
