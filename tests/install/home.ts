import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { makeScratch, removeScratch, runCli } from '../../scripts/lib/product.mjs';

export const NAME = 'jev-cdp-mcp';

/** The variables that would lead the installer out of a temporary home. */
const RELOCATIONS = [
  ...['APPDATA', 'LOCALAPPDATA', 'XDG_CONFIG_HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'COPILOT_HOME'],
  ...['CLINE_DIR', 'CLINE_DATA_DIR', 'CLINE_MCP_SETTINGS_PATH', 'GEMINI_CLI_HOME', 'OPENCODE_CONFIG'],
  'WORKBUDDY_CONFIG_DIR',
];

/** A temporary home that holds `files`; a name that ends in a slash is a folder. Removed after the test. */
export function makeHome(files = {}) {
  const scratch = makeScratch();
  onTestFinished(() => removeScratch(scratch));
  const home = join(scratch, 'Zoë’s home');
  const at = (name) => join(home, name);
  const write = (name, content) => {
    mkdirSync(name.endsWith('/') ? at(name) : dirname(at(name)), { recursive: true });
    if (!name.endsWith('/')) writeFileSync(at(name), content);
  };
  write('project/');
  for (const [name, content] of Object.entries(files)) write(name, content);

  const env = {
    ...Object.fromEntries(RELOCATIONS.map((name) => [name, undefined])),
    HOME: home,
    USERPROFILE: home,
    JEVMCP_STATE_DIR: join(scratch, 'state'),
  };
  return {
    scratch,
    home,
    env,
    at,
    write,
    read: (name) => readFileSync(at(name), 'utf8'),
    // Without a PATH, the clients on this machine are not found.
    install: (...args) => runCli(['install', ...args], { env: { ...env, PATH: '', Path: '' }, cwd: at('project') }),
    /** Every file in the home, with its text. */
    files() {
      const names = readdirSync(home, { recursive: true }).filter((name) => lstatSync(at(name)).isFile());
      return Object.fromEntries(names.map((name) => [name.replaceAll('\\', '/'), readFileSync(at(name), 'utf8')]));
    },
  };
}
