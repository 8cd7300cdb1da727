import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { Signal, type Unsubscribe } from '../core/signal.js';
import type { IncomingMessage } from './transport.js';

export type Method = keyof ProtocolMapping.Commands;
export type ParamsOf<M extends Method> = ProtocolMapping.Commands[M]['paramsType'][0];
export type ResultOf<M extends Method> = ProtocolMapping.Commands[M]['returnType'];
export type EventName = keyof ProtocolMapping.Events;
export type EventOf<E extends EventName> = ProtocolMapping.Events[E][0];

const DEFAULT_COMMAND_MS = 30_000;

/** The browser answered a command with an error. */
export class ProtocolFailure extends Failure {
  constructor(
    method: string,
    readonly reason: string,
  ) {
    super('browser_error', `${method}: ${reason}`, 'Observe the page, then try again');
  }
}

interface PendingCall {
  method: string;
  resolve(result: unknown): void;
  reject(failure: Failure): void;
}

/** Commands and events of one target, or of the browser itself. */
export class CdpSession {
  /** Fires once, when the target or the connection is gone. */
  readonly closed = new Signal<Failure>();
  readonly #write: (method: string, params: unknown) => number;
  readonly #pending = new Map<number, PendingCall>();
  readonly #events = new Map<string, Signal<unknown>>();
  #failure: Failure | undefined;

  /** `write` sends a command and returns its id. */
  constructor(
    readonly id: string | undefined,
    write: (method: string, params: unknown) => number,
  ) {
    this.#write = write;
  }

  get isClosed(): boolean {
    return this.#failure !== undefined;
  }

  get isWaiting(): boolean {
    return this.#pending.size > 0;
  }

  send<M extends Method>(method: M, params?: ParamsOf<M>, deadline?: Deadline): Promise<ResultOf<M>> {
    return this.sendUntyped(method, params, deadline) as Promise<ResultOf<M>>;
  }

  /** Sends a command whose outcome does not matter, such as tidying up a target that may be gone. */
  post<M extends Method>(method: M, params?: ParamsOf<M>): void {
    this.send(method, params).catch(() => {});
  }

  /** The command is written before this returns, so calls made in a row are pipelined in order. */
  async sendUntyped(
    method: string,
    params: unknown,
    deadline: Deadline = new Deadline(DEFAULT_COMMAND_MS),
  ): Promise<unknown> {
    if (this.#failure) throw this.#failure;
    const what = `waiting for the browser (${method})`;
    deadline.check(what);
    const id = this.#write(method, params);
    try {
      const reply = new Promise((resolve, reject) => this.#pending.set(id, { method, resolve, reject }));
      return await deadline.race(reply, what);
    } finally {
      this.#pending.delete(id);
    }
  }

  on<E extends EventName>(event: E, listener: (params: EventOf<E>) => void): Unsubscribe {
    const signal = this.#events.get(event) ?? new Signal<unknown>();
    this.#events.set(event, signal);
    return signal.on((params) => listener(params as EventOf<E>));
  }

  receive({ id, result, error, method, params }: IncomingMessage): void {
    if (method) {
      this.#events.get(method)?.emit(params);
      return;
    }
    const call = id === undefined ? undefined : this.#pending.get(id);
    if (error) call?.reject(new ProtocolFailure(call.method, error.message));
    else call?.resolve(result);
  }

  /** Rejects every pending and later command with `failure`. */
  close(failure: Failure): void {
    if (this.#failure) return;
    this.#failure = failure;
    for (const call of this.#pending.values()) call.reject(failure);
    this.#events.clear();
    this.closed.emit(failure);
  }
}
