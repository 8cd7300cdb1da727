// Hands a command line to the holder of its session, and prints what comes back.
// Every live command pays for loading this file, so it imports no library.
import { connect, type Socket } from 'node:net';
import { Failure } from '../../core/failure.js';
import { type HolderMessage, type Invocation, onMessage, send } from './protocol.js';
import { buildId, type HolderRecord } from './record.js';

const GREETING_MS = 30_000;
const INTERRUPTED = 130;

/** Resolves to undefined if the holder is gone. Throws if it may be there, and cannot be reached. */
export function connectTo({ address, pid, clientKey, holderKey }: HolderRecord): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const socket = connect(address);
    const fail = (cause: string, next: string): void => {
      reject(new Failure('browser_unavailable', `the session’s process (${pid}) ${cause}, so nothing was done`, next));
      socket.destroy();
    };
    const timer = setTimeout(() => fail('does not answer', 'Try again, or end that process'), GREETING_MS);
    socket.on('error', ({ code = '' }: NodeJS.ErrnoException) => {
      if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'ENOTSOCK'].includes(code)) return;
      fail(`cannot be reached (${code})`, 'Run the command as the session’s owner, where local sockets are allowed');
    });
    socket.on('close', () => {
      clearTimeout(timer);
      resolve(undefined);
    });
    onMessage(socket, (message) => {
      clearTimeout(timer);
      socket.removeAllListeners('data');
      if ((message as { key?: unknown }).key === holderKey) resolve(socket);
      else socket.destroy();
    });
    send(socket, { type: 'hello', key: clientKey });
  });
}

function invocationOf(args: readonly string[]): Invocation {
  const { isTTY, columns } = process.stderr;
  return {
    args: [...args],
    cwd: process.cwd(),
    env: process.env,
    build: buildId(),
    columns: isTTY ? columns || 80 : undefined,
    isInteractive: Boolean(isTTY && process.stdin.isTTY),
  };
}

async function askPerson(question: string, signal: AbortSignal): Promise<string> {
  const { createInterface } = await import('node:readline');
  process.stderr.write(question);
  // The terminal stays in its usual mode, where Ctrl+C is a signal.
  for await (const line of createInterface({ input: process.stdin, signal })) return line;
  return '';
}

async function readInput(): Promise<string> {
  const { buffer } = await import('node:stream/consumers');
  return (await buffer(process.stdin)).toString('base64');
}

/**
 * Runs the command in the holder, and gives its exit status. Undefined means that the holder ran none of it. In no
 * other case may the command be sent again.
 */
export function relay(socket: Socket, args: readonly string[]): Promise<number | undefined> {
  return new Promise((resolve, reject) => {
    let ending: { status?: number } | undefined;
    let isCancelled = false;
    let stopReading: AbortController | undefined;
    const cancel = (): void => {
      isCancelled = true;
      send(socket, { type: 'cancel' });
    };
    const answer = (id: number, read: (signal: AbortSignal) => Promise<string>): void => {
      stopReading ??= new AbortController();
      read(stopReading.signal).then((text) => send(socket, { type: 'answer', id, text }), cancel);
    };
    onMessage(socket, (received) => {
      const message = received as HolderMessage;
      if (message.type === 'stdout' || message.type === 'stderr') process[message.type].write(message.text);
      else if (message.type === 'question') answer(message.id, (signal) => askPerson(message.text, signal));
      else if (message.type === 'stdin') answer(message.id, readInput);
      else if (message.type === 'exit') ending = message;
      else if (message.type === 'declined') ending = {};
    });
    // A holder that is ending hangs up only as it exits, so `close` returns with nothing left running.
    socket.on('close', () => {
      process.off('SIGINT', cancel);
      stopReading?.abort();
      if (stopReading) process.stdin.destroy();
      if (ending) return resolve(isCancelled ? INTERRUPTED : ending.status);
      const cause = 'the session’s process ended during this command, and its page was lost';
      const next = 'The command may have acted. Open the page again, and look before you repeat it';
      reject(new Failure('browser_unavailable', cause, next));
    });
    try {
      send(socket, { type: 'invoke', invocation: invocationOf(args) });
    } catch (error) {
      reject(error);
      socket.destroy();
    }
    // The first Ctrl+C waits for the reply, which says how far the call got. A second one ends this process.
    process.once('SIGINT', cancel);
    // A reader such as `head` may leave early.
    process.stdout.on('error', () => {});
  });
}
