// Routes CDP messages between one transport and its sessions, and notices when the browser is gone.

import type { Protocol } from 'devtools-protocol';
import { Deadline } from '../core/deadline.js';
import { Failure, hasCode } from '../core/failure.js';
import { CdpSession } from './session.js';
import type { IncomingMessage, Transport } from './transport.js';

const QUIET_MS = 3_000;
const PROBE_MS = 15_000;

/** One link to a browser, carrying a flat session per attached target. */
export class Connection {
  /** The browser's own session. Its `closed` signal tells when the link is gone. */
  readonly root: CdpSession;
  readonly #transport: Transport;
  readonly #sessions = new Map<string, CdpSession>();
  #failure: Failure | undefined;
  #lastId = 0;
  #heard = 0;
  #silenceTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(transport: Transport) {
    this.#transport = transport;
    this.root = this.#createSession(undefined);
    transport.listen({
      onMessage: (message) => this.#onMessage(message),
      onClose: (reason) => this.#onClose(reason),
    });
  }

  /** The session that an attach reply or event has just named. */
  session(id: string): CdpSession {
    const known = this.#sessions.get(id);
    if (known) return known;
    const session = this.#createSession(id);
    this.#sessions.set(id, session);
    if (this.#failure) session.close(this.#failure);
    return session;
  }

  close(reason: string = 'the connection was closed'): void {
    this.#onClose(reason);
    this.#transport.close();
  }

  #createSession(sessionId: string | undefined): CdpSession {
    return new CdpSession(sessionId, (method, params) => {
      const id = ++this.#lastId;
      this.#transport.send({ id, method, params, sessionId });
      this.#watchForSilence();
      return id;
    });
  }

  /**
   * A hung browser gives no sign, and nor does a socket that was cut by a proxy or by the computer's sleep. So after a
   * silence the browser is probed, and the probes go on only while a command is waiting for its reply.
   */
  #watchForSilence(): void {
    const isWaiting = (): boolean => [this.root, ...this.#sessions.values()].some((session) => session.isWaiting);
    const heard = this.#heard;
    this.#silenceTimer ??= setTimeout(async () => {
      if (heard === this.#heard) {
        await this.root.send('Browser.getVersion', undefined, new Deadline(PROBE_MS)).catch((error) => {
          if (hasCode(error, 'timeout') && heard === this.#heard) this.close('it stopped answering');
        });
      }
      this.#silenceTimer = undefined;
      if (!this.root.isClosed && isWaiting()) this.#watchForSilence();
    }, QUIET_MS);
  }

  #onMessage(message: IncomingMessage): void {
    this.#heard++;
    (message.sessionId ? this.#sessions.get(message.sessionId) : this.root)?.receive(message);
    if (message.method === 'Target.detachedFromTarget') {
      const { sessionId } = message.params as Protocol.Target.DetachedFromTargetEvent;
      this.#sessions
        .get(sessionId)
        ?.close(new Failure('page_changed', 'the tab or frame went away', 'List the tabs, then observe again'));
      this.#sessions.delete(sessionId);
    }
  }

  #onClose(reason: string): void {
    clearTimeout(this.#silenceTimer);
    this.#failure ??= new Failure(
      'browser_unavailable',
      `the browser went away (${reason})`,
      'Open the page again; the next call starts afresh',
    );
    this.root.close(this.#failure);
    for (const session of this.#sessions.values()) session.close(this.#failure);
    this.#sessions.clear();
  }
}
