import { once } from 'node:events';
import type { Socket } from 'node:net';
import { WebSocket } from 'ws';
import type { Deadline } from '../core/deadline.js';
import type { Transport } from './transport.js';

/** Full-page screenshots and traces come in one message. */
const MAX_MESSAGE_BYTES = 512 * 1024 * 1024;

/** Opens the socket directly: proxy variables never apply to CDP. */
export async function openWebSocket(
  url: string,
  deadline: Deadline,
  headers: Record<string, string> = {},
): Promise<Transport> {
  const socket = new WebSocket(url, {
    headers,
    perMessageDeflate: false,
    skipUTF8Validation: true,
    maxPayload: MAX_MESSAGE_BYTES,
    // WebSocket masking guards against proxies. Loopback has no proxy, and a mask of zeros saves a pass over every
    // byte.
    generateMask: url.startsWith('ws://127.0.0.1:') ? (mask) => mask.fill(0) : undefined,
  });
  let lastError = 'the connection closed';
  socket.on('error', (error) => {
    lastError = error.message;
  });
  let stream: Socket | undefined;
  socket.once('upgrade', (response) => {
    stream = response.socket;
  });
  try {
    await deadline.race(once(socket, 'open'), 'connecting to the browser');
  } catch (error) {
    socket.terminate();
    throw error;
  }
  return {
    listen(listener): void {
      socket.on('message', (data) => {
        let message: unknown;
        try {
          message = JSON.parse(String(data));
        } catch {
          lastError = 'the other end does not speak CDP';
          return socket.terminate();
        }
        if (message && typeof message === 'object') listener.onMessage(message);
      });
      socket.once('close', () => listener.onClose(lastError));
    },
    send(message): void {
      // Commands that are sent together, such as the three events of a click, share one write to the socket.
      stream?.cork();
      socket.send(JSON.stringify(message));
      process.nextTick(() => stream?.uncork());
    },
    close(): void {
      while (stream?.writableCorked) stream.uncork();
      socket.terminate();
    },
  };
}
