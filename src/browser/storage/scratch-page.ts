// An origin's storage is open only to a page of that origin. This page takes on any origin, and asks no server.
import type { CdpSession } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';

/** With an icon of its own, the page does not ask for `/favicon.ico`. */
const EMPTY_PAGE = {
  responseCode: 200,
  responseHeaders: [
    { name: 'Content-Type', value: 'text/html' },
    { name: 'Cache-Control', value: 'no-store' },
  ],
  body: btoa('<link rel="icon" href="data:,">'),
};

export class ScratchPage {
  private constructor(
    private readonly cdp: CdpSession,
    private readonly deadline: Deadline,
  ) {}

  static async on(cdp: CdpSession, deadline: Deadline): Promise<ScratchPage> {
    cdp.on('Fetch.requestPaused', ({ requestId }) => cdp.post('Fetch.fulfillRequest', { requestId, ...EMPTY_PAGE }));
    await Promise.all([
      cdp.send('Fetch.enable', { patterns: [{}] }, deadline),
      cdp.send('Network.enable', {}, deadline),
      cdp.send('Network.setBypassServiceWorker', { bypass: true }, deadline),
    ]);
    return new ScratchPage(cdp, deadline);
  }

  /** Also ends the connections that open pages have to the origin's databases, which would block a new version. */
  async clear(origin: string, storageTypes: string): Promise<void> {
    await this.cdp.send('Storage.clearDataForOrigin', { origin, storageTypes }, this.deadline);
  }

  /** What the page throws is named by its class alone, since its message may quote a stored value. */
  async run<In extends unknown[], Out>(
    origin: string,
    work: (...input: In) => Promise<Out>,
    ...input: In
  ): Promise<Out> {
    const { cdp, deadline } = this;
    const refuse = (why: string): never => {
      const cause = `the storage of ${quote(origin, 200)} could not be used: ${why}`;
      throw new Failure(
        'browser_error',
        cause,
        'Check that the browser lets that site store data, and that a file is as it was saved',
      );
    };
    const { errorText } = await cdp.send('Page.navigate', { url: `${origin}/` }, deadline);
    if (errorText) refuse(errorText);
    const { result: page } = await cdp.send('Runtime.evaluate', { expression: 'window' }, deadline);
    // As text, data passes the protocol's limit on nesting, and keeps a key named `__proto__`.
    const functionDeclaration = `async (at, input) => origin === at && JSON.stringify([await (${work})(...JSON.parse(input))])`;
    const call = { functionDeclaration, objectId: page.objectId, awaitPromise: true };
    const { result, exceptionDetails } = await cdp.send(
      'Runtime.callFunctionOn',
      { ...call, arguments: [{ value: origin }, { value: JSON.stringify(input) }] },
      deadline,
    );
    if (exceptionDetails) refuse(/^\w+/.exec(exceptionDetails.exception?.description ?? '')?.[0] ?? 'an error');
    if (!result.value) refuse('the browser moves it to another address, such as https');
    return JSON.parse(result.value)[0];
  }
}
