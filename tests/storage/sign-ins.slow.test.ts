import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, expect, test } from 'vitest';
import { runCli } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { useLedger } from '../support/ledger.js';

const [{ goal, call, open, product }, ledger] = await Promise.all([useProduct(), useLedger()]);
const url = `${ledger.url}/account`;
const [ADA, GRACE] = ['Signed in as Ada Lovelace', 'Signed in as Grace Hopper'];
const fileOf = (user: string): string => join(product.stateDir, 'storage', `${user}.json`);

beforeAll(async () => {
  const groups = ['ada', 'grace'].map((user) => ({
    id: user,
    steps: [
      `set User to ${user}`,
      `set Password to ${user}-password`,
      'click Sign in',
      'wait for Signed in',
      `save the storage as ${user}`,
    ],
  }));
  const reply = await goal({ url, isolated: true, groups });
  expect(reply.status, reply.text).toBe('done');
  await call('browser_close');
});
afterEach(() => call('browser_close'));

test('one call opens two isolated sessions from two saved sign-ins', async () => {
  const groups = [
    { id: 'ada', storage: 'ada', expect: ADA },
    { id: 'grace', storage: 'grace', expect: GRACE },
    { id: 'visitor', expect: 'Password' },
  ];
  // Three cold loads from a dev server can outlast the time that a check gets.
  const steps = ['wait for Account for up to 40 seconds'];
  const reply = await goal({ url, groups: groups.map((group) => ({ ...group, steps })) });
  expect(reply.status, reply.text).toBe('done');
  expect(ledger.requests).toEqual(Array(3).fill('GET /api/me'));
  for (const user of ['ada', 'grace']) {
    const { cookies, origins } = JSON.parse(readFileSync(fileOf(user), 'utf8'));
    expect(cookies).toMatchObject([{ name: 'session', httpOnly: true, expires: -1 }]);
    for (const { value } of [...cookies, ...origins[0].localStorage]) expect(reply.text).not.toContain(value);
    if (process.platform !== 'win32') expect(statSync(fileOf(user)).mode & 0o777).toBe(0o600);
  }

  const later = await goal({
    groups: [
      { id: 'grace', steps: ['reload'], expect: GRACE },
      { id: 'ada', url, expect: ADA },
    ],
  });
  expect(later.status).toBe('done');
});

test('a sign-in is saved only once it is proven', async () => {
  const before = readFileSync(fileOf('ada'), 'utf8');
  const signIn = (password: string): string[] => [
    'set User to ada',
    `set Password to ${password}`,
    'click Sign in',
    'save the storage as ada',
  ];
  const failed = await goal({ url, isolated: true, steps: signIn('wrong'), expect: ADA });
  expect(failed.status).not.toBe('done');
  expect(failed.text).toMatch(/remaining:\n.*save the storage as ada/);
  expect(readFileSync(fileOf('ada'), 'utf8')).toBe(before);

  const resume = /^resume: (\S+)/m.exec(failed.text)?.[1];
  const mended = await goal({ resume, steps: signIn('ada-password').slice(1) });
  expect(mended.text).toContain('verified: PASS');
  expect(mended.text).toContain('saved 1 cookie');
  expect((await goal({ url, storage: 'ada', expect: ADA })).status).toBe('done');
});

test('a sign-in that was already made is still saved', async () => {
  const steps = ['click Sign in', 'save the storage as again'];
  const reply = await goal({ url, storage: 'ada', steps, expect: ADA, skip_if_done: true });
  expect(reply.text).toMatch(/status: done.*already_done/s);
  expect((await goal({ url, storage: 'again', expect: ADA })).status).toBe('done');
});

test('a save that fails is not done, though the checks pass', async () => {
  const steps = ['save the storage as ../../elsewhere/ada.json'];
  expect((await goal({ url, storage: 'ada', steps, expect: ADA, no_fail: true })).status).not.toBe('done');
});

test('each isolated run starts anew, and a run that names no page goes on', async () => {
  expect((await goal({ url, storage: 'ada', expect: ADA })).status).toBe('done');
  expect((await goal({ storage: 'ada', steps: ['reload'], expect: ADA })).status).toBe('done');
  const unasked = await goal({ url, expect: ADA });
  expect(unasked.text).toContain('still has the isolated cookies');
  expect((await goal({ groups: [{ url, expect: ADA }] })).text).toContain('still has the isolated cookies');
  expect((await call('browser_goal', { storage: 'grace', steps: ['reload'] })).text).toContain('Give a url');
  expect((await goal({ steps: ['reload'], expect: ADA })).status).toBe('done');
  expect((await goal({ url, isolated: true, expect: 'Password' })).status).toBe('done');
  expect((await call('browser_tabs')).lines).toHaveLength(1);
});

test('browser_open starts a session from a file, and steps change the user', async () => {
  expect((await open(url, { storage: 'ada' })).text).toContain(ADA);
  expect((await goal({ steps: ['load the storage from grace', 'reload'], expect: GRACE })).status).toBe('done');
  expect((await goal({ steps: ['clear the browser storage', 'reload'], expect: 'Password' })).status).toBe('done');
});

test('a macro replays its storage steps', async () => {
  const steps = ['load the storage from {{user}}', `go to ${url}`];
  const learn = { macro: 'as-user', isolated: true, steps, values: { user: 'ada' }, expect: 'Signed in' };
  expect((await goal(learn)).status).toBe('done');
  const replay = await goal({ macro: 'as-user', isolated: true, values: { user: 'grace' }, expect: GRACE });
  expect(replay.status).toBe('done');
  expect(readFileSync(join(product.stateDir, 'macros', 'as-user.json'), 'utf8')).toContain('"storage"');
});

test('the command line takes a file from anywhere', async () => {
  const args = ['run', '--url', url, '--isolated', '--storage', fileOf('grace'), '--expect', GRACE];
  expect(await runCli(args)).toMatchObject({ status: 0 });
});
