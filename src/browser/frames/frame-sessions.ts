import type { CdpSession } from '../../cdp/session.js';

/**
 * Orders what two processes say of one frame. A frame of another site starts in its parent's process and then moves to
 * its own, and a busy parent may tell of that start after the new process has spoken. A frame that moves back is
 * announced in the same way, just before its own session closes. Only what follows tells the two apart.
 */
export class FrameSessions {
  readonly #own = new Map<string, { cdp: CdpSession; deferred: (() => void)[] }>();

  /** The frame has moved to a process of its own, with this session. */
  add(frameId: string, cdp: CdpSession): void {
    const own = { cdp, deferred: [] as (() => void)[] };
    this.#own.set(frameId, own);
    cdp.closed.on(() => {
      if (this.#own.get(frameId) !== own) return;
      this.#own.delete(frameId);
      for (const apply of own.deferred) apply();
    });
  }

  /** Applies what `cdp` says of a frame, unless the frame has another session: then not before that one closes. */
  report(frameId: string, cdp: CdpSession, apply: () => void): void {
    const own = this.#own.get(frameId);
    if (!own || own.cdp === cdp) apply();
    else own.deferred.push(() => cdp.isClosed || apply());
  }

  /** The frame has left the process of `cdp`, so what that said of it is out of date. */
  leave(frameId: string, cdp: CdpSession): void {
    const own = this.#own.get(frameId);
    if (own && own.cdp !== cdp) own.deferred.length = 0;
  }
}
