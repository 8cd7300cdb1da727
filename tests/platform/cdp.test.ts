import { once } from 'node:events';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { WebSocketServer } from 'ws';
import { Connection } from '../../src/cdp/connection.js';
import type { CommandMessage, TransportListener } from '../../src/cdp/transport.js';
import { openWebSocket } from '../../src/cdp/ws-transport.js';
import { Deadline } from '../../src/core/deadline.js';

function fakeBrowser() {
  const sent: CommandMessage[] = [];
  let listener: TransportListener;
  const transport = { listen: (given) => (listener = given), send: (message) => sent.push(message), close: vi.fn() };
  const connection = new Connection(transport);
  onTestFinished(() => connection.close());
  return {
    connection,
    transport,
    sent,
    emit: (message) => listener.onMessage(message),
    reply: ({ id, sessionId }: CommandMessage, result = {}) => listener.onMessage({ id, sessionId, result }),
    hangUp: (reason: string) => listener.onClose(reason),
  };
}

function useFakeTime() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => void vi.useRealTimers());
}

describe('a connection', () => {
  test('writes commands at once, and pairs replies with them in any order, across sessions', async () => {
    const calls = fc.array(fc.record({ session: fc.constantFrom('', 'A', 'B'), turn: fc.nat() }), { maxLength: 20 });
    const pairs = fc.asyncProperty(calls, async (plan) => {
      const { connection, sent, reply } = fakeBrowser();
      const results = plan.map(({ session }, index) =>
        (session ? connection.session(session) : connection.root).sendUntyped('Echo.echo', { index }),
      );
      expect(sent.map(({ sessionId = '' }) => sessionId)).toEqual(plan.map(({ session }) => session));
      const turnOf = ({ params }) => plan[params.index].turn;
      for (const command of sent.toSorted((a, b) => turnOf(a) - turnOf(b))) reply(command, command.params);
      expect(await Promise.all(results)).toEqual(plan.map((_, index) => ({ index })));
    });
    await fc.assert(pairs, { seed: 1, numRuns: 50 });
  });

  test('gives an event only to its own session, until the listener leaves', () => {
    const { connection, emit } = fakeBrowser();
    const [a, b] = [vi.fn(), vi.fn()];
    const stop = connection.session('A').on('Page.loadEventFired', a);
    connection.session('B').on('Page.loadEventFired', b);
    const fire = (sessionId) => emit({ method: 'Page.loadEventFired', params: { timestamp: 1 }, sessionId });
    fire('A');
    fire('unknown');
    stop();
    fire('A');
    expect([a.mock.calls, b.mock.calls]).toEqual([[[{ timestamp: 1 }]], []]);
  });

  test('names the command that the browser rejected', async () => {
    const { connection, sent, emit } = fakeBrowser();
    const call = connection.root.send('Target.closeTarget', { targetId: 'T' });
    emit({ id: sent[0].id, error: { message: 'No target' } });
    await expect(call).rejects.toMatchObject({ code: 'browser_error', message: 'Target.closeTarget: No target' });
  });

  test('ends a command at its deadline or on cancellation, and sends none that is already too late', async () => {
    const { connection, sent, reply } = fakeBrowser();
    const ask = (deadline) => connection.root.send('Browser.getVersion', undefined, deadline);
    await expect(ask(new Deadline(50))).rejects.toMatchObject({ code: 'timeout' });
    reply(sent[0]);

    const caller = new AbortController();
    const call = ask(new Deadline(60_000, caller.signal));
    caller.abort();
    await expect(call).rejects.toMatchObject({ code: 'cancelled' });
    await expect(ask(new Deadline(0))).rejects.toMatchObject({ code: 'timeout' });
    expect(sent).toHaveLength(2);
  });

  test('gives a command with no deadline one, and keeps a browser that answers otherwise', async () => {
    useFakeTime();
    const { connection, transport, reply } = fakeBrowser();
    transport.send = (command) => command.sessionId ?? queueMicrotask(() => reply(command));
    const call = connection
      .session('A')
      .send('Page.enable')
      .catch(({ code }) => code);
    await vi.advanceTimersByTimeAsync(40_000);
    expect([await call, connection.root.isClosed, vi.getTimerCount()]).toEqual(['timeout', false, 0]);
  });

  test('rejects the calls of a target that goes, and no others', async () => {
    const { connection, sent, emit, reply } = fakeBrowser();
    const gone = connection.session('A');
    const [lost, kept] = [gone.send('Page.enable'), connection.session('B').send('Page.enable')];
    emit({ method: 'Target.detachedFromTarget', params: { sessionId: 'A' } });
    reply(sent[1]);
    await expect(lost).rejects.toMatchObject({ code: 'page_changed' });
    await expect(gone.send('Page.enable')).rejects.toMatchObject({ code: 'page_changed' });
    expect(await kept).toEqual({});
  });

  test('rejects every pending and later call when the socket dies, and says so once', async () => {
    const { connection, hangUp } = fakeBrowser();
    const closed = vi.fn();
    connection.root.closed.on(closed);
    const pending = [connection.root.send('Browser.getVersion'), connection.session('A').send('Page.enable')];
    hangUp('ECONNRESET');
    connection.close();
    const later = [connection.root.send('Browser.getVersion'), connection.session('B').send('Page.enable')];
    for (const { reason } of await Promise.allSettled([...pending, ...later])) {
      expect(reason).toMatchObject({ code: 'browser_unavailable', message: expect.stringContaining('ECONNRESET') });
    }
    expect(closed).toHaveBeenCalledOnce();
  });

  test('gives up on a browser that has gone silent, and sends nothing while idle', async () => {
    useFakeTime();
    const { connection, transport, sent, reply } = fakeBrowser();
    connection.root.post('Browser.getVersion');
    reply(sent[0]);
    await vi.advanceTimersByTimeAsync(600_000);
    expect(sent).toHaveLength(1);

    const call = connection.root.send('Target.getTargets').catch(({ message }) => message);
    await vi.advanceTimersByTimeAsync(25_000);
    expect(await call).toBe('the browser went away (it stopped answering)');
    expect(transport.close).toHaveBeenCalled();
  });
});

describe('the WebSocket transport', () => {
  async function connectTo(onCommand) {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    server.on('connection', (socket) => socket.on('message', (data) => onCommand(JSON.parse(data), socket)));
    await once(server, 'listening');
    const connection = new Connection(
      await openWebSocket(`ws://127.0.0.1:${server.address().port}`, new Deadline(30_000)),
    );
    onTestFinished(() => {
      connection.close();
      server.close();
    });
    return connection;
  }

  test('carries large text in any script', async () => {
    const { root } = await connectTo(({ id, params }, socket) => socket.send(JSON.stringify({ id, result: params })));
    const text = 'Zürich 東京 🧭 \ud800'.repeat(100_000);
    expect((await root.sendUntyped('Echo.echo', { text })).text === text).toBe(true);
  });

  test.each([
    ['is cut', (socket) => socket.terminate(), /connection closed/],
    ['does not speak CDP', (socket) => socket.send('hello'), /does not speak CDP/],
  ])('fails a pending call when the other end %s', async (_, answer, message) => {
    const { root } = await connectTo((_command, socket) => answer(socket));
    await expect(root.send('Browser.getVersion')).rejects.toThrow(message);
  });
});
