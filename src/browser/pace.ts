// The server's part in skipping idle time. The page offers each skip and the server allows it, since only the server
// sees every request, such as a script's or a picture's.
import type { CdpSession } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';
import { HookEvent } from '../observer/hook/events.js';
import { KEPT_MS, type Lead, leadAfter } from '../observer/hook/lead.js';
import type { SkipOffer, Skipping } from '../observer/page/input/skipping.js';
import type { Traffic } from './traffic.js';

/** A request that has been open this long is a stream or a long poll, whose end is not worth watching for. */
const LASTING_REQUEST_MS = 1_000;

function aheadScript(lead: Lead | null): string {
  return `dispatchEvent(new CustomEvent(${JSON.stringify(HookEvent.ahead)}, { detail: ${JSON.stringify(lead)} }))`;
}

export class Pace {
  #cdp: CdpSession | undefined;
  #lead: Lead | undefined;
  #leadScript: Promise<string | undefined> | undefined;
  #actionAt = 0;
  #followsWrite = false;

  constructor(
    private readonly traffic: Traffic,
    private readonly isFast: boolean,
  ) {}

  /** For the tab's own session, after the hook has been added to it. */
  async start(cdp: CdpSession, deadline: Deadline): Promise<void> {
    if (!this.isFast) return;
    this.#cdp = cdp;
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (!frame.parentId) this.#followsWrite = this.traffic.lastWriteAt >= this.#actionAt;
    });
    await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: aheadScript(null) }, deadline);
  }

  /** The hook stops paying its lead back at each input, and so must the reckoning here. */
  beginAction(): void {
    this.#actionAt = performance.now();
    this.#followsWrite = false;
    const lead = this.#lead;
    const elapsedMs = Date.now() - (lead?.at ?? 0);
    if (lead && elapsedMs > KEPT_MS / 2) this.#handOn(leadAfter(lead.ms, elapsedMs), lead.origin);
  }

  /** What the page may do about idle time now. `offer` is its last, if nothing has happened since. */
  skipping(frameCount: number, offer: SkipOffer | undefined): Skipping | undefined {
    const { oldestRequestMs, hasSocket, lastRequestAt } = this.traffic;
    // The page that answers a write may be giving the server time, and a request's real answer may come by socket.
    const awaitsServer = this.#followsWrite || (hasSocket && lastRequestAt >= this.#actionAt);
    if (!this.isFast || awaitsServer || (oldestRequestMs ?? 0) > LASTING_REQUEST_MS) return undefined;
    if (oldestRequestMs !== undefined) return { turn: 'wait' };
    if (offer && offer.frameCount !== frameCount) return undefined;
    if (offer) this.#handOn(offer.leadMs + offer.ms, offer.origin);
    return { turn: offer ? 'skip' : 'offer' };
  }

  /** The origin's next documents start with the lead, or their clocks would be behind what this one has stored. */
  #handOn(ms: number, origin: string): void {
    const cdp = this.#cdp;
    if (!cdp) return;
    this.#leadScript?.then((identifier) => {
      if (identifier) cdp.post('Page.removeScriptToEvaluateOnNewDocument', { identifier });
    });
    this.#lead = ms > 0 ? { ms, at: Date.now(), origin } : undefined;
    this.#leadScript =
      this.#lead &&
      cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: aheadScript(this.#lead) }).then(
        ({ identifier }) => identifier,
        () => undefined,
      );
  }
}
