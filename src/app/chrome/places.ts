import { homedir, release } from 'node:os';
import { posix, win32 } from 'node:path';

/** What the search for a browser depends on. */
export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: Readonly<Record<string, string | undefined>>;
  isWsl: boolean;
}

interface Brand {
  commands: string[];
  opt?: string;
  flatpak?: string;
  macApp: string;
  windowsProgram: string;
  /** The user data folder, under the system's folder for such data. */
  data: { linux: string; darwin: string; win32: string };
}

/** In order of preference. */
const BRANDS: Brand[] = [
  {
    commands: ['google-chrome-stable', 'google-chrome', 'chrome'],
    opt: '/opt/google/chrome/chrome',
    flatpak: 'com.google.Chrome',
    macApp: 'Google Chrome',
    windowsProgram: 'Google/Chrome/Application/chrome.exe',
    data: { linux: 'google-chrome', darwin: 'Google/Chrome', win32: 'Google/Chrome/User Data' },
  },
  {
    commands: ['chromium', 'chromium-browser'],
    flatpak: 'org.chromium.Chromium',
    macApp: 'Chromium',
    windowsProgram: 'Chromium/Application/chrome.exe',
    data: { linux: 'chromium', darwin: 'Chromium', win32: 'Chromium/User Data' },
  },
  {
    commands: ['microsoft-edge-stable', 'microsoft-edge'],
    opt: '/opt/microsoft/msedge/msedge',
    flatpak: 'com.microsoft.Edge',
    macApp: 'Microsoft Edge',
    windowsProgram: 'Microsoft/Edge/Application/msedge.exe',
    data: { linux: 'microsoft-edge', darwin: 'Microsoft Edge', win32: 'Microsoft/Edge/User Data' },
  },
  {
    commands: ['brave-browser', 'brave'],
    opt: '/opt/brave.com/brave/brave',
    flatpak: 'com.brave.Browser',
    macApp: 'Brave Browser',
    windowsProgram: 'BraveSoftware/Brave-Browser/Application/brave.exe',
    data: {
      linux: 'BraveSoftware/Brave-Browser',
      darwin: 'BraveSoftware/Brave-Browser',
      win32: 'BraveSoftware/Brave-Browser/User Data',
    },
  },
  {
    commands: ['google-chrome-beta'],
    macApp: 'Google Chrome Beta',
    windowsProgram: 'Google/Chrome Beta/Application/chrome.exe',
    data: { linux: 'google-chrome-beta', darwin: 'Google/Chrome Beta', win32: 'Google/Chrome Beta/User Data' },
  },
  {
    commands: ['google-chrome-canary', 'google-chrome-unstable'],
    macApp: 'Google Chrome Canary',
    windowsProgram: 'Google/Chrome SxS/Application/chrome.exe',
    data: { linux: 'google-chrome-canary', darwin: 'Google/Chrome Canary', win32: 'Google/Chrome SxS/User Data' },
  },
];

/** While we run a bundle, macOS sends its Dock icon and its links to our copy, so the everyday browser comes later. */
const MAC_FIRST = ['Google Chrome for Testing', 'Chromium'];

export function thisMachine(): Machine {
  const { platform, env } = process;
  return { platform, env, home: homedir(), isWsl: platform === 'linux' && /microsoft/i.test(release()) };
}

/** Whether a window can be shown. */
export function hasDisplay(env: Machine['env']): boolean {
  return process.platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** The folders of PATH. Under WSL those of Windows are left out: they are slow, and their programs are no use. */
export function pathFolders({ platform, env, isWsl }: Machine): string[] {
  const folders = (env.PATH ?? '').split(platform === 'win32' ? ';' : ':');
  return folders.filter((folder) => folder && !(isWsl && folder.startsWith('/mnt/')));
}

/** Where a browser may be installed, best first. Clients strip the environment, so no variable is relied on. */
export function programPlaces(machine: Machine): string[] {
  const { platform, home, env } = machine;
  if (platform === 'darwin') {
    const roots = ['/Applications', posix.join(home, 'Applications')];
    const apps = new Set([...MAC_FIRST, ...BRANDS.map(({ macApp }) => macApp)]);
    return [...apps].flatMap((app) => roots.map((root) => `${root}/${app}.app/Contents/MacOS/${app}`));
  }
  if (platform === 'win32') {
    const drive = env.SystemDrive ?? 'C:';
    const roots = [
      env.ProgramFiles ?? `${drive}\\Program Files`,
      env['ProgramFiles(x86)'] ?? `${drive}\\Program Files (x86)`,
      localAppData(machine),
    ];
    return BRANDS.flatMap(({ windowsProgram }) => roots.map((root) => win32.join(root, windowsProgram)));
  }
  const folders = [...new Set([...pathFolders(machine), '/usr/bin', '/usr/local/bin', '/snap/bin'])];
  const flatpakRoots = [posix.join(home, '.local/share/flatpak'), '/var/lib/flatpak'];
  return [
    ...BRANDS.flatMap(({ commands, opt }) =>
      commands.flatMap((command) => folders.map((folder) => posix.join(folder, command))).concat(opt ?? []),
    ),
    ...BRANDS.flatMap(({ flatpak }) => (flatpak ? flatpakRoots.map((root) => `${root}/exports/bin/${flatpak}`) : [])),
  ];
}

/** Where the browsers keep a person's everyday profile. */
export function userDataPlaces(machine: Machine): string[] {
  const { platform, home, env } = machine;
  return BRANDS.flatMap(({ data, flatpak }) => {
    if (platform === 'darwin') return posix.join(home, 'Library/Application Support', data.darwin);
    if (platform === 'win32') return win32.join(localAppData(machine), data.win32);
    return [
      posix.join(env.XDG_CONFIG_HOME ?? posix.join(home, '.config'), data.linux),
      ...(flatpak ? [posix.join(home, '.var/app', flatpak, 'config', data.linux)] : []),
      ...(data.linux === 'chromium' ? [posix.join(home, 'snap/chromium/common/chromium')] : []),
    ];
  });
}

function localAppData({ env, home }: Machine): string {
  return env.LOCALAPPDATA ?? win32.join(home, 'AppData/Local');
}
