import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEnv } from '../../src/app/settings/env-syntax.js';
import { loadSettings } from '../../src/app/settings/settings.js';
import { saveVariables } from '../../src/app/storage/env-file.js';
import { decodeMacro } from '../../src/macros/file/decode.js';
import { parseMacro } from '../../src/macros/file/format.js';
import { scratchFolder } from '../support/scratch.js';

function stateWith(bytes: string | Buffer): string {
  const folder = scratchFolder();
  writeFileSync(join(folder, '.env'), bytes);
  return folder;
}

const load = (bytes: string | Buffer) => loadSettings({ JEVMCP_STATE_DIR: stateWith(bytes) });
const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le');
const FILE = '# Café\nJEVMCP_DENY_DOMAINS=a.test\nJEVMCP_SECRET_PIN="pä ß"\n';

test.each([
  ['UTF-16', utf16(FILE.replaceAll('\n', '\r\n'))],
  ['big-endian UTF-16', utf16(FILE).swap16()],
  ['CR line ends', FILE.replaceAll('\n', '\r')],
  ['names in lower case', FILE.replace('JEVMCP_DENY_DOMAINS', 'jevmcp_deny_domains')],
  ['spaces and tabs', FILE.replaceAll('=', ' =\t').replaceAll('\n', ' \u00a0\n  ')],
  ['a comment that touches a host', `${FILE.replace('a.test', 'a.test#staff')}OTHER_TOOL=a#b\n`],
  ['colons', FILE.replaceAll('=', ': ')],
])('a file with %s reads the same', (_, bytes) => {
  expect(load(bytes)).toMatchObject({ denyDomains: ['a.test'], secrets: [{ name: 'PIN', value: 'pä ß' }] });
});

test.each<[string | Buffer, RegExp]>([
  ['JEVMCP_DENY_DOMAINS=a.test,\n  canary.test:81', /^line 2 .* not of the form NAME=value/],
  ['JEVMCP_CHROME_ARGS=--a\n  --lang=canary', /^line 2 .* not of the form/],
  ['\nset JEVMCP_SECRET_A=canary', /^line 2 .* not of the form/],
  ['$env:JEVMCP_SECRET_A="canary"', /^line 1 .* not of the form/],
  ['JEVMCP_SECRET_A="canary\nJEVMCP_CONFIRM=person', /^line 1 .* never closed/],
  ['JEVMCP_SECRET_A="canary\nJEVMCP_CONFIRM="person"', /^line 1 .* runs into another/],
  ['TYPESAFE_API_KEY=canaryJEVMCP_CONFIRM=person', /^line 1 .* runs into another/],
  ['JEVMCP_SECRET_A=canary#1', /^line 1 .* a # that/],
  ['JEVMCP_SECRET_A=“canary”', /^line 1 .* curly quotes/],
  ['JEVMCP_DENY_DOMAIN=a.test', /^line 1 .* JEVMCP_DENY_DOMAIN, which is no setting/],
  ['JEV_MCP_CONFRIM=person', /^line 1 .* which is no setting/],
  ['JEVMCP_DENY_DOMAINS=a.test\nJEVMCP_DENY_DOMAINS=b.test', /^line 2 .* a second time/],
  [Buffer.from('JEVMCP_SECRET_A=canaryé', 'latin1'), /^line 1 .* not UTF-8/],
  [Buffer.concat([Buffer.from('# '), Buffer.from('\nJEVMCP_CONFIRM=person', 'utf16le')]), /not UTF-8/],
])('%j is refused by its line, and no value is echoed', (bytes, message) => {
  expect(() => load(bytes)).toThrow(message);
  expect(() => load(bytes)).not.toThrow('canary');
});

test('a list may span lines in quotes, and its items may be quoted', () => {
  const file = [
    'JEVMCP_DENY_DOMAINS="a.test,\n b.test\\nc.test"',
    'JEVMCP_CONFIRM_PATTERNS="publish", "send"',
    'JEVMCP_CDP_HEADERS="A: 1\\nB: 2"',
    'JEVMCP_CHROME_ARGS="--user-agent=My Bot" --lang=de',
  ];
  expect(load(file.join('\r\n'))).toMatchObject({
    denyDomains: ['a.test', 'b.test', 'c.test'],
    confirmPatterns: ['publish', 'send'],
    cdpHeaders: { A: '1', B: '2' },
    chromeArgs: ['--user-agent=My Bot', '--lang=de'],
  });
});

test('a quoted value stays as typed, Windows paths included', () => {
  const value = fc.oneof(fc.constant('C:\\Users\\nick\\repos\\'), fc.stringMatching(/^[\\nrt$#= é{}]{0,12}$/));
  const property = fc.property(
    value,
    fc.constantFrom('"', "'", '`'),
    fc.constantFrom('', ' # note'),
    (text, mark, note) => {
      expect(parseEnv(`A=${mark}${text}${mark}${note}\nB="1"`, '.env')).toEqual({ A: text, B: '1' });
    },
  );
  fc.assert(property, { seed: 16, numRuns: 500 });
});

test('saving a key keeps the rest of a UTF-16 file, and leaves a file of unknown encoding alone', async () => {
  const state = stateWith(utf16(FILE));
  await saveVariables(state, [['TYPESAFE_API_KEY', 'k-1']]);
  expect(readFileSync(join(state, '.env'), 'utf8')).toBe(`${FILE}TYPESAFE_API_KEY=k-1\n`);
  await expect(saveVariables(stateWith(Buffer.from(FILE, 'latin1')), [])).rejects.toThrow('not UTF-8');
});

test('a macro’s tab number in quotes is a number, and no address', () => {
  const stepsWith = (tab) => {
    const file = { version: 1, steps: [{ op: 'tab', action: 'switch', tab }] };
    return parseMacro(JSON.stringify(file), 'm', 'm.json').steps;
  };
  expect(stepsWith('1')).toEqual(stepsWith(1));
});

test('a macro’s file is read by its byte order mark, and never with a letter lost', () => {
  const text = '{"name": "café"}';
  const saved = [Buffer.from(text), Buffer.from(`\ufeff${text}`), utf16(text), utf16(text).swap16()];
  expect(saved.map(decodeMacro)).toEqual([text, text, text, text]);
  expect(() => decodeMacro(Buffer.from(text, 'latin1'))).toThrow('not UTF-8');
});

test('a file to which the editor added an ending is refused, until there is a real one', () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, '.env.txt'), FILE);
  expect(() => loadSettings({ JEVMCP_STATE_DIR: folder })).toThrow('.env.txt is not read');
  writeFileSync(join(folder, '.env'), FILE);
  expect(loadSettings({ JEVMCP_STATE_DIR: folder }).denyDomains).toEqual(['a.test']);
});
