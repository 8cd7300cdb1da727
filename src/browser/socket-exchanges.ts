// An app that is drawn by its server sends input over a WebSocket, and gets the new page back in a burst of messages.

/** A message that has had no answer by then needs none. */
const FIRST_ANSWER_MS = 1_500;
/** The burst has ended after a pause of twice the time to its first message, within these limits. */
const SHORTEST_PAUSE_MS = 120;
const LONGEST_PAUSE_MS = 700;
const LONGEST_BURST_MS = 3_000;
const HEARTBEAT = /^\d?$|^.{0,40}\b(?:ping|pong|heartbeat|keep-?alive)\b.{0,40}$/i;

interface Exchange {
  sentAt: number;
  /** Known once the first answer has come. */
  pauseMs?: number;
  endsAt: number;
}

/** Nothing says which message answers which, so an exchange is told by time alone. */
export class SocketExchanges {
  readonly #latest = new Map<string, Exchange>();
  /** Sockets that left a message unanswered, as one for statistics does, and those that never pause, as a ticker. */
  readonly #silent = new Set<string>();
  readonly #endless = new Set<string>();

  /** Returns how long the answer is worth waiting for. */
  sent(socket: string, payload: string): number | undefined {
    if (HEARTBEAT.test(payload)) return undefined;
    const now = performance.now();
    const last = this.#latest.get(socket);
    if (last && last.pauseMs === undefined) {
      if (now < last.endsAt) return this.#silent.has(socket) ? undefined : last.endsAt - now;
      this.#silent.add(socket);
    }
    this.#latest.set(socket, { sentAt: now, endsAt: now + FIRST_ANSWER_MS });
    return this.#silent.has(socket) ? undefined : FIRST_ANSWER_MS;
  }

  /** Returns how long more of the answer is worth waiting for, if the message is a part of one. */
  received(socket: string): number | undefined {
    const now = performance.now();
    const exchange = this.#latest.get(socket);
    if (!exchange || now > exchange.endsAt) return undefined;
    this.#silent.delete(socket);
    const elapsed = now - exchange.sentAt;
    exchange.pauseMs ??= Math.min(Math.max(elapsed * 2, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
    if (elapsed > LONGEST_BURST_MS) this.#endless.add(socket);
    const waitMs = this.#endless.has(socket) ? 0 : exchange.pauseMs;
    exchange.endsAt = now + waitMs;
    return waitMs;
  }

  /** The page has sent a message since it loaded. */
  get isInUse(): boolean {
    return this.#latest.size > 0;
  }

  get isWaiting(): boolean {
    return [...this.#latest].some(([socket, { endsAt }]) => !this.#silent.has(socket) && performance.now() < endsAt);
  }

  clear(): void {
    for (const each of [this.#latest, this.#silent, this.#endless]) each.clear();
  }
}
