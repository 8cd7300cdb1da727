import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.js';

const FILE_BODY = /^(?:multipart\/|image\/|video\/|audio\/|application\/(?:pdf|zip|(?:offset\+)?octet-stream))/i;

function carriesFile({ headers, postData }: Protocol.Network.Request): boolean {
  const type = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-type')?.[1] ?? '';
  // The browser leaves a file out of the body that it reports. A form of text fields alone is reported whole.
  return FILE_BODY.test(type) && !postData;
}

/** The files that a tab is still sending. Unlike other requests, they are followed beyond the action that began them. */
export class Uploads {
  /** Set while files are being given to the page, whose next writes are then taken to carry them. */
  isExpected = false;
  readonly #inFlight = new Set<string>();

  constructor(private readonly onEnd: () => void) {}

  get isInFlight(): boolean {
    return this.#inFlight.size > 0;
  }

  watch(cdp: CdpSession): void {
    const end = ({ requestId }: { requestId: string }): void => {
      if (this.#inFlight.delete(requestId)) this.onEnd();
    };
    cdp.on('Network.responseReceived', end);
    cdp.on('Network.loadingFailed', end);
  }

  /** Notes a write that an action has sent. */
  note({ requestId, request }: Protocol.Network.RequestWillBeSentEvent): void {
    if (request.hasPostData && (this.isExpected || carriesFile(request))) this.#inFlight.add(requestId);
  }

  clear(): void {
    this.#inFlight.clear();
  }
}
