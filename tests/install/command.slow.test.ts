import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { expect, test } from 'vitest';
import { connect } from '../../scripts/lib/mcp-client.mjs';
import { CLI, ROOT } from '../../scripts/lib/paths.mjs';
import { json } from '../../src/cli/install/json-format.js';
import { toml } from '../../src/cli/install/toml-format.js';
import { makeHome, NAME } from './home.js';

const APP = { darwin: 'Library/Application Support', win32: 'AppData/Roaming' }[process.platform] ?? '.config';
const SKILL = readFileSync(join(ROOT, 'skills', NAME, 'SKILL.md'), 'utf8');
const CURSOR = '.cursor/mcp.json';
const OTHER = '{\n  "mcpServers": {\n    "other": { "command": "x" }\n  }\n}\n';
const posixTest = test.skipIf(process.platform === 'win32');

/** Each client's file as someone might have saved it, and the key that holds its servers. */
const SAVED = [
  ['.claude.json', 'mcpServers', '{\n  "numStartups": 4,\n  "projects": { "/a": { "mcpServers": {} } }\n}'],
  [`${APP}/Claude/claude_desktop_config.json`, 'mcpServers', `\ufeff${OTHER.replaceAll('\n', '\r\n')}`],
  ['.codex/config.toml', 'mcp_servers', '# mine\r\nmodel = "o3"\r\n\r\n[mcp_servers.other]\r\ncommand = "x"'],
  [CURSOR, 'mcpServers', ''],
  [
    `${APP}/Code/User/mcp.json`,
    'servers',
    '// mine\n{\n\t"servers": {\n\t\t"a": {}, // why\n\t},\n\t"inputs": [],\n}\n',
  ],
  ['.cline/data/settings/cline_mcp_settings.json', 'mcpServers', '{\n  "mcpServers": {}\n}'],
  ['.codeium/windsurf/mcp_config.json', 'mcpServers', '{"mcpServers":{"other":{"command":"x"}}}'],
  ['.gemini/settings.json', 'mcpServers', '{\n    /* 主题 */\n    "theme": "Dracula"\n}\n'],
  ['.config/opencode/opencode.jsonc', 'mcp', '{\n  // "mcp": {}\n}\n'],
  ['.workbuddy-ai/mcp.json', 'mcpServers', OTHER],
];

const entryOf = (home, file, section = 'mcpServers') =>
  (file.endsWith('.toml') ? toml : json).parse(home.read(file).replace('\ufeff', ''))[section][NAME];

async function toolsOf(entry) {
  const [command, ...args] = [entry.command, entry.args ?? []].flat();
  expect([command, ...args].every((path) => isAbsolute(path))).toBe(true);
  const server = await connect({ command, args, env: entry.env ?? entry.environment });
  const { tools } = await server.request('tools/list', {}).finally(server.close);
  return tools.map(({ name }) => name);
}

test('ten clients: the entry starts with an empty environment, and uninstalling gives every file back', async () => {
  const saved = Object.fromEntries(SAVED.map(([file, , text]) => [file, text]));
  const home = makeHome(saved);
  home.env.TYPESAFE_API_KEY = 'sk-never-written';
  const { status, stdout } = await home.install();
  expect(stdout).toMatch(/The entry starts and offers \d+ tools/);
  expect(stdout.match(/Next: /g)).toHaveLength(10);
  expect(status).toBe(0);

  const installed = home.files();
  for (const [file, section, text] of SAVED) {
    expect(await toolsOf(entryOf(home, file, section)), file).toContain('browser_open');
    expect(installed[`${file}.bak`]).toBe(text);
    expect(installed[file].startsWith('\ufeff')).toBe(text.startsWith('\ufeff'));
  }
  expect(Object.values(installed).filter((text) => text === SKILL)).toHaveLength(9);
  expect(JSON.stringify(installed)).not.toContain('sk-never-written');

  const writtenAt = () => SAVED.map(([file]) => statSync(home.at(file)).mtimeMs);
  const before = writtenAt();
  expect((await home.install()).stdout).not.toMatch(/added|updated/);
  expect(writtenAt()).toEqual(before);
  expect(home.files()).toEqual(installed);
  expect((await home.install('--list')).stdout.match(/^\S+ +installed /gm)).toHaveLength(10);

  expect((await home.install('--uninstall')).status).toBe(0);
  const backups = Object.fromEntries(SAVED.map(([file, , text]) => [`${file}.bak`, text]));
  expect(home.files()).toEqual({ ...saved, ...backups });
}, 180_000);

test('with no client found it says so, and --list and --print write nothing', async () => {
  const home = makeHome();
  expect(await home.install()).toMatchObject({ status: 1, stdout: expect.stringContaining('No MCP client was found') });
  expect((await home.install('--list')).stdout.match(/not found/g)).toHaveLength(10);
  expect(JSON.parse((await home.install('--print')).stdout).mcpServers[NAME].args).toEqual([CLI]);
  const printed = await home.install('--print', '-c', 'codex', '--headed');
  expect(toml.parse(printed.stdout).mcp_servers[NAME].env.JEVMCP_HEADLESS).toBe('0');
  expect(home.files()).toEqual({});
});

test('it says what would stop the entry from opening a page, by the settings that a client will see', async () => {
  const home = makeHome({ '.cursor/': '', 'state/.env': 'JEVMCP_CHROME=no-such-browser\n' });
  Object.assign(home.env, { JEVMCP_STATE_DIR: home.at('state'), JEVMCP_CHROME: process.execPath });
  expect((await home.install()).stdout).toMatch(/cannot open a page yet.*no-such-browser/);
  home.write('state/.env', `JEVMCP_CHROME='${process.execPath}'\n`);
  expect((await home.install()).stdout).not.toContain('cannot open a page');
});

test('--project writes in the current folder only, and uninstalling leaves no trace', async () => {
  const home = makeHome({ '.claude/': '', '.cursor/': '', '.codex/': '', '.workbuddy/': '' });
  const { status, stdout } = await home.install('--project');
  expect(status).toBe(0);
  expect(stdout).toMatch(/WorkBuddy\n {2}It has no project file/);
  expect(
    Object.keys(home.files())
      .filter((file) => !file.endsWith('SKILL.md'))
      .sort(),
  ).toEqual(['project/.codex/config.toml', 'project/.cursor/mcp.json', 'project/.mcp.json']);
  await home.install('--project', '--uninstall');
  expect(home.files()).toEqual({});
  expect(existsSync(home.at('project/.cursor'))).toBe(false);
});

test('flags and the user’s additions outlast later runs, and no backup is overwritten', async () => {
  const home = makeHome({ [CURSOR]: OTHER, [`${CURSOR}.bak`]: 'my own backup' });
  await home.install('-c', 'Cursor', '--allow-domains', 'example.com, localhost', '--headed');
  home.write(CURSOR, home.read(CURSOR).replace('"env": {', '"env": {\n        "MINE": "1", // my note'));
  await home.install('--no-headed');
  expect(entryOf(home, CURSOR).env).toMatchObject({
    MINE: '1',
    JEVMCP_HEADLESS: '1',
    JEVMCP_ALLOW_DOMAINS: 'example.com,localhost',
  });
  const last = home.read(CURSOR);
  expect(last).toContain('// my note');

  await home.install('--uninstall');
  expect(home.files()).toMatchObject({
    [CURSOR]: OTHER,
    [`${CURSOR}.bak`]: 'my own backup',
    [`${CURSOR}.2.bak`]: OTHER,
    [`${CURSOR}.4.bak`]: last,
  });
});

test('files that cannot be read are named and left alone, and the other clients go on', async () => {
  const broken = {
    '.claude.json': '{\n  "a": 1\n  "b": 2\n}',
    '.codex/config.toml': 'a = 1\na = 2\n',
    '.gemini/settings.json': Buffer.from('\ufeff{}', 'utf16le'),
  };
  const home = makeHome({ ...broken, '.cursor/': '' });
  const { status, stdout } = await home.install('--json');
  const files = JSON.parse(stdout).clients.map((client) => client.files[0]);
  expect(files).toMatchObject([
    { file: home.at('.claude.json'), status: 'failed', error: expect.stringContaining('line 3, column 3') },
    { status: 'failed', error: expect.stringContaining('line 2, column 1') },
    { file: home.at(CURSOR), status: 'added' },
    { status: 'failed', error: expect.stringContaining('not UTF-8') },
  ]);
  expect(status).toBe(1);
  for (const [file, bytes] of Object.entries(broken)) expect(readFileSync(home.at(file))).toEqual(Buffer.from(bytes));
  expect(Object.keys(home.files())).toHaveLength(5);
});

posixTest('links and permissions are kept, and a read-only file is refused', async () => {
  const home = makeHome({ 'dotfiles/mcp.json': OTHER, '.cursor/': '', '.claude.json': '{}', '.gemini/': '' });
  symlinkSync('../dotfiles/mcp.json', home.at(CURSOR));
  symlinkSync('gone.json', home.at('.gemini/settings.json'));
  chmodSync(home.at('dotfiles/mcp.json'), 0o640);
  chmodSync(home.at('.claude.json'), 0o444);
  const { stdout } = await home.install();
  expect(stdout).toContain('~/.claude.json was left alone: it is read-only');
  expect(stdout).toContain('it is a link to gone.json, which does not exist');
  expect(lstatSync(home.at(CURSOR)).isSymbolicLink()).toBe(true);
  expect(entryOf(home, 'dotfiles/mcp.json').args).toEqual([CLI]);
  for (const file of [CURSOR, `${CURSOR}.bak`]) expect(statSync(home.at(file)).mode & 0o777).toBe(0o640);
});

posixTest('an edited skill is backed up, and a linked one is not touched', async () => {
  const edited = `.cursor/skills/${NAME}/SKILL.md`;
  const home = makeHome({ [edited]: 'my rules', 'checkout/SKILL.md': 'linked', '.gemini/skills/': '' });
  symlinkSync(home.at('checkout'), home.at(`.gemini/skills/${NAME}`));
  await home.install();
  expect(home.read(edited)).toBe(SKILL);
  await home.install('--uninstall');
  expect(home.files()).toMatchObject({ [`${edited}.bak`]: 'my rules', 'checkout/SKILL.md': 'linked' });
  expect(existsSync(home.at(edited))).toBe(false);
});

test('run from the npx cache, it writes an entry that outlives the cache', async () => {
  const home = makeHome();
  const cached = home.at(`.npm/_npx/0123abcd/node_modules/${NAME}`);
  for (const part of ['dist', 'skills', 'package.json']) {
    cpSync(join(ROOT, part), join(cached, part), { recursive: true });
  }
  execFileSync(process.execPath, [join(cached, 'dist/cli.js'), 'install', '-c', 'cursor'], { env: home.env });
  rmSync(home.at('.npm'), { recursive: true });
  const entry = entryOf(home, CURSOR);
  expect(await toolsOf(entry)).toContain('browser_open');
  execFileSync(entry.command, [...entry.args, 'install', '--uninstall'], { env: home.env });
  expect(home.files()).toEqual({});
});

test.each([
  [['-c', 'cursor,emacs'], '"emacs" is not a client'],
  [['--allow-domains', ''], '--allow-domains names no host'],
  [['--allow-domains', 'a.test,no|host'], 'which is not a host'],
  [['--list', '--uninstall'], 'cannot be used with'],
])('%j is wrong usage, and nothing is written', async (args, message) => {
  const home = makeHome({ '.cursor/': '' });
  expect(await home.install(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(home.files()).toEqual({});
});
