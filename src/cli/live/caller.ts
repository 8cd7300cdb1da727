// The holder's end of one command's connection.
import { createHash, timingSafeEqual } from 'node:crypto';
import type { Socket } from 'node:net';
import * as z from 'zod';
import { Deadline } from '../../core/deadline.js';
import { type ClientMessage, type HolderMessage, type Invocation, onMessage, send } from './protocol.js';
import type { HolderRecord } from './record.js';

/** What a connection may use up before it has shown its key. */
const STRANGER = { ms: 30_000, bytes: 1_000 };
const ANSWER_MS = 24 * 3_600_000;

const clientMessage: z.ZodType<ClientMessage> = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.object({ type: z.literal('hello'), key: z.string() }),
    z.object({
      type: z.literal('invoke'),
      invocation: z.object({
        args: z.array(z.string()),
        cwd: z.string(),
        env: z.record(z.string(), z.string()),
        build: z.string(),
        columns: z.number().optional(),
        isInteractive: z.boolean(),
      }),
    }),
    z.object({ type: z.literal('cancel') }),
    z.object({ type: z.literal('answer'), id: z.number(), text: z.string() }),
  ]),
);

function isSameKey(one: string, other: string): boolean {
  const digest = (key: string): Buffer => createHash('sha256').update(key).digest();
  return timingSafeEqual(digest(one), digest(other));
}

export class Caller {
  /** Resolves once the caller has shown its key and sent its command, or to undefined if it leaves before. */
  readonly invocation: Promise<Invocation | undefined>;
  readonly #socket: Socket;
  readonly #cancelled = new AbortController();
  readonly #answers: ((text: string) => void)[] = [];

  constructor(socket: Socket, { clientKey, holderKey }: Pick<HolderRecord, 'clientKey' | 'holderKey'>) {
    this.#socket = socket;
    let isKnown = false;
    const timer = setTimeout(() => socket.destroy(), STRANGER.ms);
    this.invocation = new Promise((resolve) => {
      onMessage(socket, (received) => {
        const message = clientMessage.parse(received);
        if (!isKnown) {
          if (message.type !== 'hello' || !isSameKey(message.key, clientKey)) throw new Error('wrong key');
          isKnown = true;
          clearTimeout(timer);
          this.send({ type: 'hello', key: holderKey });
        } else if (message.type === 'invoke') resolve(message.invocation);
        else if (message.type === 'answer') this.#answers[message.id]?.(message.text);
        else if (message.type === 'cancel') this.#cancelled.abort();
      });
      socket.on('data', () => !isKnown && socket.bytesRead > STRANGER.bytes && socket.destroy());
      socket.on('error', () => {});
      socket.on('close', () => {
        clearTimeout(timer);
        this.#cancelled.abort();
        resolve(undefined);
      });
    });
  }

  /** Aborts on Ctrl+C, and when the command's process goes away. */
  get signal(): AbortSignal {
    return this.#cancelled.signal;
  }

  send(message: HolderMessage): void {
    send(this.#socket, message);
  }

  readonly log = (text: string): void => this.send({ type: 'stdout', text: `${text.toWellFormed()}\n` });
  readonly error = (text: string): void => this.send({ type: 'stderr', text: `${text.toWellFormed()}\n` });

  /** The line that the person types. */
  ask(question: string): Promise<string> {
    return this.#request((id) => ({ type: 'question', id, text: question }));
  }

  async readStdin(): Promise<Buffer> {
    return Buffer.from(await this.#request((id) => ({ type: 'stdin', id })), 'base64');
  }

  /** Sends the exit status, or without one declines the command. Resolves once that has left this process. */
  finish(status: number | undefined): Promise<void> {
    const message: HolderMessage = status === undefined ? { type: 'declined' } : { type: 'exit', status };
    return new Promise((resolve) => send(this.#socket, message, () => resolve()));
  }

  hangUp(): void {
    this.#socket.end();
  }

  #request(message: (id: number) => HolderMessage): Promise<string> {
    const answer = new Promise<string>((resolve) => this.send(message(this.#answers.push(resolve) - 1)));
    return new Deadline(ANSWER_MS, this.signal).race(answer, 'waiting for the command’s input');
  }
}
