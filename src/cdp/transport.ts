/** A command on its way to the browser. Without `sessionId` it is for the browser itself. */
export interface CommandMessage {
  id: number;
  method: string;
  params?: unknown;
  sessionId?: string;
}

/** A reply (with `id`) or an event (with `method`). */
export interface IncomingMessage {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
  sessionId?: string;
}

export interface TransportListener {
  onMessage(message: IncomingMessage): void;
  onClose(reason: string): void;
}

/** Carries CDP messages: a WebSocket in Node, `chrome.debugger` in the extension. */
export interface Transport {
  listen(listener: TransportListener): void;
  send(message: CommandMessage): void;
  close(): void;
}
