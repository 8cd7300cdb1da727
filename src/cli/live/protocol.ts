// What a command and the holder of its live session say to each other: one line of JSON for each message.
// `close` has to reach the holder of an older build, so add to these messages and do not change them.
import type { Socket } from 'node:net';

/** A command line, with all that it would have read from its own process. */
export interface Invocation {
  args: string[];
  cwd: string;
  env: Record<string, string | undefined>;
  build: string;
  /** The width of the terminal, if stderr is one. */
  columns?: number;
  /** Whether a person can answer a question. */
  isInteractive: boolean;
}

export type ClientMessage =
  | { type: 'hello'; key: string }
  | { type: 'invoke'; invocation: Invocation }
  | { type: 'cancel' }
  | { type: 'answer'; id: number; text: string };

export type HolderMessage =
  | { type: 'hello'; key: string }
  | { type: 'stdout' | 'stderr'; text: string }
  /** Asks the person for a line. */
  | { type: 'question'; id: number; text: string }
  /** Asks for all of standard input, in base64. */
  | { type: 'stdin'; id: number }
  /** None of the command was run, so it may be sent again. */
  | { type: 'declined' }
  | { type: 'exit'; status: number };

export function send(socket: Socket, message: ClientMessage | HolderMessage, onSent?: () => void): void {
  if (socket.writable) socket.write(`${JSON.stringify(message)}\n`, onSent);
  else onSent?.();
}

/** Hands over each message. A line that is not JSON, or that `receive` throws on, ends the connection. */
export function onMessage(socket: Socket, receive: (message: unknown) => void): void {
  let partial = '';
  socket.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    try {
      for (const line of lines) receive(JSON.parse(line));
    } catch {
      socket.destroy();
    }
  });
}
