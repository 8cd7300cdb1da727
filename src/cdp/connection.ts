import type { Protocol } from 'devtools-protocol';
import { Failure } from '../core/failure.js';
import { CdpSession } from './session.js';
import type { IncomingMessage, Transport } from './transport.js';

/** One link to a browser, carrying a flat session per attached target. */
export class Connection {
  /** The browser's own session. Its `closed` signal tells when the link is gone. */
  readonly root: CdpSession;
  readonly #transport: Transport;
  readonly #sessions = new Map<string, CdpSession>();
  #lastId = 0;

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
    return session;
  }

  close(): void {
    this.#onClose('the connection was closed');
    this.#transport.close();
  }

  #createSession(sessionId: string | undefined): CdpSession {
    return new CdpSession(sessionId, (method, params) => {
      const id = ++this.#lastId;
      this.#transport.send({ id, method, params, sessionId });
      return id;
    });
  }

  #onMessage(message: IncomingMessage): void {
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
    const failure = new Failure(
      'browser_unavailable',
      `the browser went away (${reason})`,
      'Open the page again; the next call starts afresh',
    );
    this.root.close(failure);
    for (const session of this.#sessions.values()) session.close(failure);
    this.#sessions.clear();
  }
}
