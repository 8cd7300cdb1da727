import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addEntry, hasAdditions, removeEntry } from '../../src/cli/install/entry.js';
import { json } from '../../src/cli/install/json-format.js';
import { toml } from '../../src/cli/install/toml-format.js';

const NAME = 'jev-cdp-mcp';
const launch = { node: 'C:\\Program Files\\nodejs\\node.exe', script: '/home/zoë/"o\'k" $&/dist/cli.js', env: {} };
const ours = { command: launch.node, args: [launch.script] };
const headed = { ...launch, env: { JEVMCP_HEADLESS: '0' } };
const standard = { section: 'mcpServers' };
const codex = { section: 'mcp_servers', defaults: { tool_timeout_sec: 300 } };
const opencode = { section: 'mcp', dialect: 'opencode', defaults: { type: 'local' } };
const SEEDED = { seed: 8, numRuns: 300 };

/** Whether `text` can be had from `longer` by deleting characters. */
function survivesIn(text, longer) {
  let at = 0;
  for (const character of longer.split('')) if (character === text[at]) at++;
  return at === text.length;
}

const merged = (entry, start = launch) =>
  json.parse(addEntry(json, JSON.stringify({ mcpServers: { [NAME]: entry } }), standard, start)).mcpServers[NAME];

describe('JSON', () => {
  const gap = fc.constantFrom('', ' ', '\n  ', '\n\t', ' // a, "note" }\n', ' /* b, } */ ', '\n\n', '  \n');
  const objectOf = (members) =>
    fc
      .tuple(fc.tuple(...members.map((member) => fc.tuple(gap, member, gap))), fc.boolean(), gap)
      .map(
        ([parts, comma, end]) =>
          `{${parts.map((part) => part.join('')).join(',')}${comma && parts.length ? ',' : ''}${end}}`,
      );
  const some = (members) => fc.shuffledSubarray(members).chain(objectOf);
  const servers = some([
    fc.constant('"a": {"command": "x", "args": [1.0,2e3]}'),
    fc.constant('"ü": {"url": "http://h//"}'),
  ]);
  const file = fc
    .tuple(gap, some([fc.constant('"id": 12345678901234567890'), servers.map((text) => `"mcpServers": ${text}`)]), gap)
    .chain((parts) => fc.constantFrom('\n', '\r\n').map((eol) => parts.join('').replaceAll('\n', eol)));

  test('installing only inserts, a second run changes nothing, and uninstalling gives the text back', () => {
    fc.assert(
      fc.property(file, (text) => {
        const installed = addEntry(json, text, standard, launch);
        expect(json.parse(installed).mcpServers[NAME]).toEqual(ours);
        expect(survivesIn(text, installed)).toBe(true);
        if (text.includes('\r\n')) expect(installed).not.toMatch(/[^\r]\n/);
        expect(addEntry(json, installed, standard, launch)).toBe(installed);
        expect(removeEntry(json, installed, standard, [text])).toBe(text);
      }),
      SEEDED,
    );
  });

  test('uninstalling from a file edited since keeps every comment and setting', () => {
    fc.assert(
      fc.property(file, (text) => {
        const later = (source) => `${json.set(source, ['mcpServers', 'later'], { command: 'y' })}\n// added later`;
        const removed = removeEntry(json, later(addEntry(json, text, standard, headed)), standard, [text]);
        expect(json.parse(removed)).toEqual(json.parse(later(text)));
        expect(survivesIn(text, removed)).toBe(true);
      }),
      SEEDED,
    );
  });

  test('the entry takes the file’s indentation, and a comment stays on its line', () => {
    const text = '{\n\t"mcpServers": {\n\t\t"a": {} // mine\n\t}\n}\n';
    const installed = addEntry(json, text, standard, { node: '/n', script: '/cli.js', env: {} });
    expect(installed).toBe(
      `{\n\t"mcpServers": {\n\t\t"a": {}, // mine\n\t\t"${NAME}": {\n\t\t\t"command": "/n",\n\t\t\t"args": [\n\t\t\t\t"/cli.js"\n\t\t\t]\n\t\t}\n\t}\n}\n`,
    );
    expect(removeEntry(json, installed, standard, [])).toBe(text);
  });

  test('a section that came with the entry goes with it', () => {
    const text = '{\n  "theme": "dark"\n}\n';
    const edited = addEntry(json, text, standard, launch).replace('dark', 'light');
    expect(removeEntry(json, edited, standard, [text])).toBe(text.replace('dark', 'light'));
  });

  test.each(['', ' \n', '// nothing yet', '{"mcpServers": null}', '{"mcpServers": {"a": {}}, "mcpServers": {}}'])(
    'takes the entry into %j',
    (text) => {
      const installed = addEntry(json, text, standard, launch);
      expect(json.parse(installed).mcpServers).toEqual({ [NAME]: ours });
      expect(removeEntry(json, installed, standard, [text])).toBe(text);
    },
  );

  test.each([
    ['{\n  "a": 1\n  "b": 2\n}', 'line 3, column 3: comma expected'],
    ['{"a": "C:\\Users"}', 'line 1, column 7: invalid escape character'],
    ['[]', 'it holds a JSON array, not an object'],
    ['{"mcpServers": []}', 'mcpServers is a list'],
    [`{"mcpServers": {"${NAME}": {"env": "A=1"}}}`, 'env is a string'],
    [`{"mcpServers": {"${NAME}": {"url": "http://localhost"}}}`, 'is a remote server'],
  ])('refuses %j', (text, cause) => {
    expect(() => addEntry(json, text, standard, launch)).toThrow(cause);
  });
});

describe('TOML', () => {
  const top = fc.subarray([
    '# my settings\n',
    'model = "o3"  # why\n',
    "notify = [\n  'a', # first\n  'b',\n]\n",
    'n = 1.0\n',
  ]);
  const rootServers = fc.constantFrom('', 'mcp_servers.z.command = "z"\n');
  const tables = fc.shuffledSubarray([
    '\n# about a\n[mcp_servers.a]\ncommand = "x"\nargs = ["-y",]\n',
    '[projects.\'C:\\work\']\ntrust_level = "trusted"\nat = 2024-01-02T03:04:05Z\n',
    '\n[[hooks]]\ntext = """\n[mcp_servers.fake]\n"""\n# the end\n',
  ]);
  const file = fc
    .tuple(top, rootServers, tables, fc.boolean(), fc.constantFrom('\n', '\r\n'))
    .map(([a, b, c, cut, eol]) => {
      const text = [...a, b, ...c].join('');
      return (cut ? text.trimEnd() : text).replaceAll('\n', eol);
    });

  test('installing only inserts, a second run changes nothing, and uninstalling gives the text back', () => {
    fc.assert(
      fc.property(file, (text) => {
        const installed = addEntry(toml, text, codex, launch);
        expect(toml.parse(installed).mcp_servers[NAME]).toEqual({ ...ours, tool_timeout_sec: 300 });
        expect(installed.startsWith(text)).toBe(true);
        expect(addEntry(toml, installed, codex, launch)).toBe(installed);
        expect(removeEntry(toml, installed, codex, [text])).toBe(text);
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });

  test('updating and uninstalling in a file edited since leave the other lines as they are', () => {
    fc.assert(
      fc.property(file, (text) => {
        const later = '\n# added later\n[tui]\nlist = [1, 2,]\n'.replaceAll('\n', text.includes('\r') ? '\r\n' : '\n');
        const edited = addEntry(toml, text, codex, launch) + later;
        const updated = addEntry(toml, edited, codex, headed);
        expect(survivesIn(edited, updated)).toBe(true);
        const removed = removeEntry(toml, updated, codex, [text]);
        expect(removed.replace(/[\r\n]+/g, '\n').trim()).toBe((text + later).replace(/[\r\n]+/g, '\n').trim());
      }),
      { ...SEEDED, numRuns: 100 },
    );
  });

  test('adds to servers written as one inline table', () => {
    const text = 'mcp_servers = { a = { command = "x" } } # all\n';
    const installed = addEntry(toml, text, codex, launch);
    expect(Object.keys(toml.parse(installed).mcp_servers)).toEqual(['a', NAME]);
    expect(removeEntry(toml, installed, codex, [])).toBe(text);
  });

  test('updates and removes an entry with tables of its own', () => {
    const other = '# kept\n[tui]\na = 1\n';
    const text = `[mcp_servers."${NAME}"]\ncommand = 'npx' # was\ntool_timeout_sec = 9\n\n[mcp_servers."${NAME}".env]\nMINE = "1"\n\n${other}`;
    const installed = addEntry(toml, text, codex, headed);
    const env = { MINE: '1', JEVMCP_HEADLESS: '0' };
    expect(toml.parse(installed).mcp_servers[NAME]).toEqual({ ...ours, tool_timeout_sec: 9, env });
    expect(installed).toContain('# was');
    expect(removeEntry(toml, installed, codex, []).trim()).toBe(other.trim());
  });

  test.each([
    `[mcp_servers]\n${NAME} = { command = "é😀", env = { MINE = "1" } }\n`,
    `[mcp_servers]\n${NAME}.command = "é😀"\n${NAME}.env.MINE = "1"\n`,
    `[mcp_servers.${NAME}.env]\nMINE = "1"\n`,
    `  [mcp_servers.${NAME}]\n  env = { MINE = "1" } # note\n  args = [\n    "x", # old\n  ]\n`,
  ])('updates %j and leaves untidy lines around it as they are', (entry) => {
    const [above, below] = ['a = 1   \r\nb\t=\t2\t# x\n  \n', '[z]\r\nq = """a\r\nb\n"""\n'];
    const installed = addEntry(toml, above + entry + below, codex, headed);
    expect(toml.parse(installed).mcp_servers[NAME]).toMatchObject({ ...ours, env: { MINE: '1', ...headed.env } });
    for (const text of [installed, removeEntry(toml, installed, codex, [])]) {
      expect(text).toContain(above);
      expect(text).toContain(below);
    }
  });

  test('names the place of a fault without quoting the line', () => {
    expect(() => toml.parse('a = 1\nkey = "sk-secret" oops\n')).toThrow(/^line 2, column 19: [^"]+$/);
  });
});

describe('an entry that is already there', () => {
  test('keeps the user’s variables and other keys', () => {
    const entry = { ...ours, env: { MINE: '1', JEVMCP_ALLOW_DOMAINS: 'a.test' }, autoApprove: ['browser_observe'] };
    expect(merged(entry, headed)).toEqual({ ...entry, env: { ...entry.env, JEVMCP_HEADLESS: '0' } });
    expect(hasAdditions(standard, entry)).toBe(true);
    expect(hasAdditions(standard, { ...ours, env: headed.env })).toBe(false);
  });

  test.each([
    [
      ['/old/node', '--no-warnings', '/old/dist/cli.js', 'serve'],
      [launch.node, '--no-warnings', launch.script, 'serve'],
    ],
    [
      ['xvfb-run', '-a', 'node', 'D:\\old\\cli.js'],
      ['xvfb-run', '-a', launch.node, launch.script],
    ],
    [
      ['cmd', '/c', 'npx', '-y', `${NAME}@0.1.0`, 'serve'],
      [launch.node, launch.script, 'serve'],
    ],
    [
      ['python', '-m', 'other'],
      [launch.node, launch.script],
    ],
  ])('starts this program in place of %j', ([command, ...args], expected) => {
    const entry = merged({ command, args });
    expect([entry.command, ...entry.args]).toEqual(expected);
    expect(merged(entry)).toEqual(entry);
  });
});

test.each([
  ['version 1', {}, (mcp) => mcp],
  ['version 1 with a server named "servers"', { servers: { type: 'local', command: ['x'] } }, (mcp) => mcp],
  ['version 2', { servers: {} }, (mcp) => mcp.servers],
])('OpenCode %s gets its own shape', (_, mcp, serversOf) => {
  const installed = addEntry(json, JSON.stringify({ mcp }), opencode, headed);
  expect(serversOf(JSON.parse(installed).mcp)[NAME]).toEqual({
    type: 'local',
    command: [launch.node, launch.script],
    environment: headed.env,
  });
});
