import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadSettings } from '../../src/app/settings/settings.js';
import { VARIABLES } from '../../src/app/settings/variables.js';
import { newAddress } from '../../src/cli/live/address.js';
import { differingVariables } from '../../src/cli/live/follow-settings.js';
import { liveAdviceFor } from '../../src/cli/live/goal.js';
import { isJson } from '../../src/cli/live/json-arguments.js';
import { liveCommandParser } from '../../src/cli/live/parse.js';
import { onMessage } from '../../src/cli/live/protocol.js';
import { scratchFolder } from '../support/scratch.js';

test('messages arrive whole, however their bytes are cut', () => {
  const property = fc.property(
    fc.array(fc.string({ unit: 'binary' })),
    fc.integer({ min: 1, max: 9 }),
    (texts, size) => {
      const bytes = Buffer.from(texts.map((text) => `${JSON.stringify({ text })}\n`).join(''));
      const [socket, received] = [new PassThrough(), []];
      onMessage(socket, ({ text }) => received.push(text));
      for (let at = 0; at < bytes.length; at += size) socket.write(bytes.subarray(at, at + size));
      socket.read();
      expect(received).toEqual(texts);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('every variable binds a session, but for the few that each command brings', () => {
  const held = loadSettings({ JEVMCP_STATE_DIR: scratchFolder() });
  const paths = {
    JEVMCP_CHROME: 'chrome',
    JEVMCP_PROFILE_DIR: 'profileDir',
    JEVMCP_ATTACH_PROFILE_DIR: 'attachProfileDir',
  };
  const free = [...VARIABLES.map(({ name }) => name), 'https_proxy', 'OLDPWD'].filter((name) => {
    const wanted = {
      ...held,
      ...(paths[name] && { [paths[name]]: 'x' }),
      variables: { ...held.variables, [name]: 'x' },
    };
    return !differingVariables(held, wanted).includes(name) || !differingVariables(wanted, held).includes(name);
  });
  expect(free.sort()).toEqual([
    'JEVMCP_LIVE_IDLE',
    'JEVMCP_MAX_REPLY',
    'JEVMCP_STATE_DIR',
    'JEVMCP_UPLOAD_DIRS',
    'OLDPWD',
  ]);
});

test('a holder runs no command that lacks a session, and no flag carries over to the next', async () => {
  const parse = liveCommandParser();
  expect(await parse(['run', '--session', 'a', '--json', 'click Go'])).toMatchObject({ session: 'a', json: true });
  expect(await parse(['run', '--step', '--session', 'a'])).toBeUndefined();
  expect(await parse(['observe', 'shop.test'])).toBeUndefined();
  expect(await parse(['act', 'click Pay', '--confirm', 'Pay'])).toMatchObject({ confirm: ['Pay'] });
  expect(await parse(['act', '--confirm', 'Pay', '--nope'])).toBeUndefined();
  expect(await parse(['act', 'click Pay'])).not.toHaveProperty('confirm');
});

test('advice never puts a page’s words where a shell would run them', () => {
  const advice = (label: string) => liveAdviceFor({ status: 'needs_confirmation', resume: 'r1', label }, 'default');
  expect(advice('Pay now')).toMatch(/ --confirm "Pay now"$/);
  for (const label of ['Pay $5', 'Pay `id`', 'Pay "all"', 'Pay”; ls', 'Pay %PATH%', 'Pay\nls'])
    expect(advice(label)).toMatch(/ --confirm <the exact label>$/);
});

test('a placeholder or a label in brackets is a step, and not JSON', () => {
  expect(['{{step}}', '[edit]', '[{{name}}]', 'click {x}'].filter(isJson)).toEqual([]);
  expect([' {"op": 1}', '[ {op}]', '[]'].every(isJson)).toBe(true);
});

test('on Windows a holder listens on a pipe whose name cannot be guessed', () => {
  expect(newAddress('C:\\state', 'win32')).toMatch(/^\\\\\.\\pipe\\jev-cdp-mcp-[\da-f]{32}$/);
});
