import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { VARIABLES } from '../../app/settings/variables.js';
import type { Table } from './config-format.js';
import { appData, childrenOf, type InstallHost, onPath, pathFrom, xdgConfig } from './host.js';

/** One configuration file that a client may read. */
export interface ConfigLocation {
  file: string;
  /** The folder that shows this place is in use. Without one, the file counts only if it exists. */
  folder?: string;
  skills?: string;
}

export interface Client {
  id: string;
  name: string;
  /** The key that holds the servers. */
  section: string;
  /** OpenCode takes `command` as a list, calls `env` `environment`, and may nest its servers. */
  dialect?: 'opencode';
  /** Fields that are written only where the entry lacks them, so that the user's later changes stay. */
  defaults?: Table;
  /** Defaults of an earlier version. A field that still holds one is brought up to date. */
  formerDefaults?: Table;
  /** The user's files, the preferred one first. */
  user(host: InstallHost): ConfigLocation[];
  /** A project's files, relative to its folder. */
  project?: ConfigLocation[];
  /** The client reads only one of its files, even if several exist. */
  readsOne?: true;
  /** Other paths whose presence shows that the client is installed. */
  signs?(host: InstallHost): string[];
  /** What the user does after installing. */
  next: string;
  /** Replaces `next` after an install with `--project`. */
  nextInProject?: string;
}

/** What version 0.1.0 wrote. These are names, never values. */
const FORMER_CODEX_FORWARDS = [
  ...['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS'],
  ...['HTTPS_PROXY', 'HTTP_PROXY', 'NO_PROXY', 'https_proxy', 'http_proxy', 'no_proxy', 'NODE_EXTRA_CA_CERTS'],
  ...['TYPESAFE_API_KEY', 'OPENROUTER_API_KEY'],
];
/** Codex starts a server with only the variables that its entry names. A key must not arrive without its address. */
const CODEX_FORWARDS = [
  ...new Set([
    ...FORMER_CODEX_FORWARDS,
    ...['ALL_PROXY', 'all_proxy'],
    ...VARIABLES.map(({ name }) => name).filter((name) => !name.includes('<')),
  ]),
];
/** Longer than the default of 60 s, so that a goal may ask for more time. */
const TOOL_TIMEOUT_SECONDS = 300;

function inFolder(folder: string, file: string, skills: string = join(folder, 'skills')): ConfigLocation {
  return { file: join(folder, file), folder, skills };
}

function clineFolder(host: InstallHost): string {
  return pathFrom(host, 'CLINE_DIR') ?? join(host.home, '.cline');
}

export const CLIENTS: readonly Client[] = [
  {
    id: 'claude-code',
    name: 'Claude Code',
    section: 'mcpServers',
    defaults: { type: 'stdio' },
    user(host) {
      const moved = pathFrom(host, 'CLAUDE_CONFIG_DIR');
      const folder = moved ?? join(host.home, '.claude');
      return [{ ...inFolder(folder, ''), file: join(moved ?? host.home, '.claude.json') }];
    },
    project: [inFolder('.', '.mcp.json', '.claude/skills')],
    signs: (host) => onPath(host, 'claude'),
    next: 'Start a new session; /mcp shows the server.',
    nextInProject: 'Start a new session in this folder, and approve the server when asked.',
  },
  {
    id: 'claude-desktop',
    name: 'Claude Desktop',
    section: 'mcpServers',
    user(host) {
      const packages = join(pathFrom(host, 'LOCALAPPDATA') ?? join(host.home, 'AppData', 'Local'), 'Packages');
      // The Microsoft Store's build reads a private copy of the roaming folder.
      const stores = host.platform === 'win32' ? childrenOf(packages, 'Claude_') : [];
      const file = join('Claude', 'claude_desktop_config.json');
      return [
        { file: join(appData(host), file), folder: join(appData(host), 'Claude') },
        ...stores.map((folder) => ({ file: join(folder, 'LocalCache', 'Roaming', file), folder })),
      ];
    },
    next: 'Quit it fully, from the menu bar or the tray, and open it again.',
  },
  {
    id: 'codex',
    name: 'Codex',
    section: 'mcp_servers',
    defaults: { env_vars: CODEX_FORWARDS, startup_timeout_sec: 30, tool_timeout_sec: TOOL_TIMEOUT_SECONDS },
    formerDefaults: { env_vars: FORMER_CODEX_FORWARDS },
    user: (host) => [inFolder(pathFrom(host, 'CODEX_HOME') ?? join(host.home, '.codex'), 'config.toml')],
    project: [inFolder('.codex', 'config.toml', '.agents/skills')],
    signs: (host) => onPath(host, 'codex'),
    next: 'Start a new session; /mcp shows the server.',
    nextInProject: 'Start a new session in this folder, and trust the folder when asked.',
  },
  {
    id: 'cursor',
    name: 'Cursor',
    section: 'mcpServers',
    user: (host) => [inFolder(join(host.home, '.cursor'), 'mcp.json')],
    project: [inFolder('.cursor', 'mcp.json')],
    next: 'Restart it, and check that the server is switched on in its MCP settings.',
  },
  {
    id: 'vscode',
    name: 'VS Code',
    section: 'servers',
    defaults: { type: 'stdio' },
    user(host) {
      const skills = join(pathFrom(host, 'COPILOT_HOME') ?? join(host.home, '.copilot'), 'skills');
      return ['Code', 'Code - Insiders'].flatMap((edition) => {
        const folder = join(appData(host), edition, 'User');
        const profiles = childrenOf(join(folder, 'profiles')).map((profile) => ({ file: join(profile, 'mcp.json') }));
        return [{ file: join(folder, 'mcp.json'), folder: join(folder, '..'), skills }, ...profiles];
      });
    },
    project: [inFolder('.vscode', 'mcp.json', '.github/skills')],
    next: 'Run "MCP: List Servers", start the server and trust it.',
  },
  {
    id: 'cline',
    name: 'Cline',
    section: 'mcpServers',
    defaults: { timeout: TOOL_TIMEOUT_SECONDS },
    user(host) {
      const skills = join(clineFolder(host), 'skills');
      const file = join('settings', 'cline_mcp_settings.json');
      const data = inFolder(pathFrom(host, 'CLINE_DATA_DIR') ?? join(clineFolder(host), 'data'), file, skills);
      const named = pathFrom(host, 'CLINE_MCP_SETTINGS_PATH');
      if (named) return [{ ...data, file: named }];
      const olderExtension = join(appData(host), 'Code', 'User', 'globalStorage', 'saoudrizwan.claude-dev');
      return [data, inFolder(olderExtension, file, skills)];
    },
    signs: (host) => [clineFolder(host)],
    next: 'Start a new task; its MCP Servers panel shows the server.',
  },
  {
    id: 'windsurf',
    name: 'Windsurf',
    section: 'mcpServers',
    // Windsurf was renamed Devin Desktop, and an updated install reads both files.
    user: (host) => [
      inFolder(join(host.home, '.codeium', 'windsurf'), 'mcp_config.json'),
      inFolder(join(host.platform === 'win32' ? appData(host) : xdgConfig(host), 'devin'), 'mcp_config.json'),
    ],
    project: [inFolder('.devin', 'mcp_config.json')],
    next: 'Restart it.',
    nextInProject: 'Restart it. Only the releases named Devin Desktop read a project’s file.',
  },
  {
    id: 'gemini',
    name: 'Gemini CLI',
    section: 'mcpServers',
    user: (host) => [inFolder(join(pathFrom(host, 'GEMINI_CLI_HOME') ?? host.home, '.gemini'), 'settings.json')],
    project: [inFolder('.gemini', 'settings.json')],
    signs: (host) => onPath(host, 'gemini'),
    next: 'Start a new session in a folder that it trusts; /mcp shows the server.',
  },
  {
    id: 'opencode',
    name: 'OpenCode',
    section: 'mcp',
    dialect: 'opencode',
    defaults: { type: 'local' },
    user(host) {
      const usual = inFolder(join(xdgConfig(host), 'opencode'), 'opencode.json');
      const named = pathFrom(host, 'OPENCODE_CONFIG');
      const others = [...(named ? [named] : []), `${usual.file}c`];
      return [...others.map((file) => ({ file, skills: usual.skills })), usual];
    },
    project: [
      { file: 'opencode.jsonc', skills: '.opencode/skills' },
      inFolder('.', 'opencode.json', '.opencode/skills'),
    ],
    readsOne: true,
    signs: (host) => onPath(host, 'opencode'),
    next: 'Start a new session; "opencode mcp list" shows the server.',
  },
  {
    id: 'workbuddy',
    name: 'WorkBuddy',
    section: 'mcpServers',
    user(host) {
      const moved = pathFrom(host, 'WORKBUDDY_CONFIG_DIR');
      const folders = moved ? [moved] : [join(host.home, '.workbuddy-ai'), join(host.home, '.workbuddy')];
      return folders.map((folder) => inFolder(folder, 'mcp.json'));
    },
    readsOne: true,
    next: 'Restart it, and press Trust on the server once.',
  },
];

export type Scope = 'user' | 'project';

/** Every file of the client's that could hold our entry. */
export function locationsOf(client: Client, host: InstallHost, scope: Scope): ConfigLocation[] {
  if (scope === 'user') return client.user(host);
  const within = (path: string | undefined): string | undefined => path && join(host.cwd, path);
  return (client.project ?? []).map(({ file, folder, skills }) => ({
    file: join(host.cwd, file),
    folder: within(folder),
    skills: within(skills),
  }));
}

export function isInUse({ file, folder }: ConfigLocation): boolean {
  return existsSync(file) || (folder !== undefined && existsSync(folder));
}

export function isFound(client: Client, host: InstallHost): boolean {
  return client.user(host).some(isInUse) || (client.signs?.(host) ?? []).some((path) => existsSync(path));
}

/** The files to write: the files in use, or else the file that the client would create. */
export function targetsOf(client: Client, host: InstallHost, scope: Scope): ConfigLocation[] {
  const places = locationsOf(client, host, scope);
  const inUse = places.filter(isInUse);
  if (inUse.length) return client.readsOne ? inUse.slice(0, 1) : inUse;
  return places.filter(({ folder }) => folder !== undefined).slice(0, 1);
}
