import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { startSite } from '../../scripts/lib/site.mjs';
import { liveShell, PATIENTLY } from '../support/live.js';

vi.setConfig({ testTimeout: 180_000 });
const site = await startSite();
beforeEach(() => site.reset());
afterAll(() => site.close());

const isPosix = process.platform !== 'win32';
const PAGE = site.page(`<button onclick="report('sent')">Go</button><button onclick="report('later')">Later</button>`);
/** Presses once, then waits for what never comes. */
const STUCK = [
  'act',
  JSON.stringify([
    { op: 'click', target: 'Go' },
    { op: 'wait_for_text', text: 'Never', timeout_ms: 110_000 },
    { op: 'click', target: 'Later' },
  ]),
];
const untilPressed = (times: number) => expect.poll(() => site.reports().length, PATIENTLY).toBe(times);

test('commands that race start one holder, which ends when idle and leaves nothing', async () => {
  const { ok, run, holders, expectNothingLeft } = liveShell({ stateName: 'a-long-name-'.repeat(10) });
  await Promise.all([1, 2, 3].map(() => ok(['tabs', 'new', PAGE])));
  expect(JSON.parse(await ok(['tabs', '--json'])).tabs).toHaveLength(3);
  const [holder, ...others] = holders();
  expect(others).toEqual([]);
  if (isPosix) {
    expect(Buffer.byteLength(holder.address)).toBeLessThan(104);
    const modes = [dirname(holder.address), dirname(holder.path), holder.path].map(
      (path) => statSync(path).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o700, 0o600]);
  }

  await ok(['tabs'], { env: { JEVMCP_LIVE_IDLE: '0.1' } });
  await expectNothingLeft(holder);
  if (isPosix) expect(existsSync(dirname(holder.address))).toBe(false);
  const { status, stdout } = await run(['assert', '--absent', 'Go', '--json']);
  expect([status, JSON.parse(stdout).error.cause]).toEqual([1, expect.stringContaining('ended when idle')]);
});

test('a first command that gets nowhere leaves no holder, and offers no resume', async () => {
  const { run, liveDir } = liveShell();
  const { status, stdout, stderr } = await run(['act', 'click Go']);
  expect([status, stderr, readdirSync(liveDir)]).toEqual([1, expect.stringContaining('was not open'), []]);
  expect(stdout).toContain('next: Open a page first');
  expect(stdout).not.toContain('resume');
});

test('a holder that dies is reported, its command is not sent again, and the next one tidies up', async () => {
  const { ok, run, start, holders, untilEnded, expectNothingLeft } = liveShell();
  await ok(['open', PAGE]);
  const [first] = holders();
  const { result } = start([...STUCK, '--json']);
  await untilPressed(1);
  process.kill(first.pid, 'SIGKILL');
  const { status, stdout } = await result;
  expect([status, JSON.parse(stdout).error.cause]).toEqual([1, expect.stringContaining('its page was lost')]);
  await untilEnded(first.pid);

  expect(await run(['open', PAGE])).toMatchObject({ status: 0, stderr: expect.stringContaining('were lost') });
  const [second] = holders();
  process.kill(second.pid, 'SIGKILL');
  await untilEnded(second.pid);
  expect(await run(['act', 'click Go'])).toMatchObject({ status: 1, stderr: expect.stringContaining('were lost') });
  await expectNothingLeft(second);
  expect(site.reports()).toEqual(['sent']);
});

test.runIf(isPosix)('Ctrl+C, or the command’s death, cancels the call and keeps the page', async () => {
  const { ok, start, holders, expectNothingLeft } = liveShell();
  await ok(['open', PAGE]);
  const interrupted = start([...STUCK, '--no-fail']);
  await untilPressed(1);
  interrupted.child.kill('SIGINT');
  expect(await interrupted.result).toMatchObject({ status: 130 });

  const killed = start([...STUCK, '--no-fail']);
  await untilPressed(2);
  killed.child.kill('SIGKILL');
  await ok(['assert', 'Later']);
  expect(site.reports()).toEqual(['sent', 'sent']);

  const [holder] = holders();
  process.kill(holder.pid, 'SIGTERM');
  await expectNothingLeft(holder);
});

test('neither side goes on without the other’s key', async () => {
  const { ok, run, holders, home } = liveShell();
  await ok(['open', PAGE]);
  const [holder] = holders();
  const invocation = { args: ['close'], cwd: home, env: {}, build: '', isInteractive: false };
  for (const greeting of [[], [{ type: 'hello', key: 'wrong' }]]) {
    const socket = connect(holder.address);
    socket.write([...greeting, { type: 'invoke', invocation }].map((each) => `${JSON.stringify(each)}\n`).join(''));
    expect(await text(socket).catch(() => '')).toBe('');
  }
  await ok(['assert', 'Later']);
  await ok(['close']);

  let heard = '';
  const address = isPosix ? join(home, 's') : holder.address;
  const other = createServer((socket) => {
    socket.on('error', () => {}).write('{"type": "hello", "key": "wrong"}\n');
    socket.on('data', (chunk) => (heard += chunk));
  }).listen(address);
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  mkdirSync(dirname(holder.path), { recursive: true });
  writeFileSync(holder.path, JSON.stringify({ ...holder, address }));
  expect(await run(['act', 'click Go'], { env: { JEVMCP_SECRET_PIN: 'canary' } })).toMatchObject({ status: 1 });
  expect(heard).not.toMatch(/invoke|canary/);
});
