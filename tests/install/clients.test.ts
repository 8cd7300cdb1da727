import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENTS, isFound, targetsOf } from '../../src/cli/install/clients.js';
import { lastingNode } from '../../src/cli/install/lasting-paths.js';
import { makeHome } from './home.js';

const clientOf = (id) => CLIENTS.find((client) => client.id === id);
const STORE = 'AppData/Local/Packages/Claude_abc123/';
const OLD_CLINE = '.config/Code/User/globalStorage/saoudrizwan.claude-dev/';

test.each([
  ['claude-desktop', 'darwin', {}, [], ['Library/Application Support/Claude/claude_desktop_config.json']],
  ['claude-desktop', 'win32', { APPDATA: '~/R' }, [], ['R/Claude/claude_desktop_config.json']],
  ['claude-desktop', 'win32', {}, [STORE], [`${STORE}LocalCache/Roaming/Claude/claude_desktop_config.json`]],
  ['vscode', 'win32', {}, [], ['AppData/Roaming/Code/User/mcp.json']],
  ['vscode', 'linux', { XDG_CONFIG_HOME: '~/x' }, ['x/Code - Insiders/'], ['x/Code - Insiders/User/mcp.json']],
  [
    'vscode',
    'linux',
    {},
    ['.config/Code/User/profiles/a/mcp.json', '.config/Code/User/profiles/b/'],
    ['.config/Code/User/mcp.json', '.config/Code/User/profiles/a/mcp.json'],
  ],
  ['claude-code', 'linux', { CLAUDE_CONFIG_DIR: '~/c' }, [], ['c/.claude.json']],
  ['codex', 'linux', { CODEX_HOME: '~/c' }, ['.codex/'], ['c/config.toml']],
  ['gemini', 'linux', { GEMINI_CLI_HOME: '~/g' }, [], ['g/.gemini/settings.json']],
  ['cline', 'linux', { CLINE_DIR: '~/c' }, [], ['c/data/settings/cline_mcp_settings.json']],
  ['cline', 'linux', { CLINE_DIR: '~/c', CLINE_MCP_SETTINGS_PATH: '~/m.json' }, [], ['m.json']],
  ['cline', 'linux', {}, [OLD_CLINE, '.cline/skills/'], [`${OLD_CLINE}settings/cline_mcp_settings.json`]],
  [
    'windsurf',
    'win32',
    {},
    ['.codeium/windsurf/', 'AppData/Roaming/devin/'],
    ['.codeium/windsurf/mcp_config.json', 'AppData/Roaming/devin/mcp_config.json'],
  ],
  ['opencode', 'darwin', {}, [], ['.config/opencode/opencode.json']],
  ['opencode', 'win32', {}, ['.config/opencode/opencode.jsonc'], ['.config/opencode/opencode.jsonc']],
  ['workbuddy', 'darwin', {}, ['.workbuddy/'], ['.workbuddy/mcp.json']],
  ['workbuddy', 'darwin', {}, ['.workbuddy/', '.workbuddy-ai/'], ['.workbuddy-ai/mcp.json']],
])('%s on %s with %j and %j', (id, platform, env, present, expected) => {
  const { home, at } = makeHome(Object.fromEntries(present.map((name) => [name, ''])));
  const targets = targetsOf(clientOf(id), { platform, home, cwd: home, env }, 'user');
  expect(targets.map(({ file }) => file)).toEqual(expected.map(at));
});

test('a client that has never been run is found by its command', () => {
  const { home } = makeHome({ 'bin/codex': '' });
  const host = { platform: 'linux', home, cwd: home, env: { PATH: join(home, 'bin') } };
  expect(CLIENTS.filter((client) => isFound(client, host))).toEqual([clientOf('codex')]);
});

test.each([
  ['/opt/homebrew/Cellar/node@22/22.1.0_1/bin/node', '/opt/homebrew/opt/node@22/bin/node'],
  ['/snap/node/9123/bin/node', '/snap/node/current/bin/node'],
  ['/usr/bin/node', '/usr/bin/node'],
])('Node at %s is named by a path that outlives an update', (node, lasting) => {
  expect(lastingNode(node, () => true)).toBe(lasting);
  expect(lastingNode(node, () => false)).toBe(node);
});
