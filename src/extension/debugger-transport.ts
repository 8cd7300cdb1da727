import type { CommandMessage, Transport, TransportListener } from '../cdp/transport.js';
import { messageOf } from '../core/failure.js';

/** `chrome.debugger` has no session id for the tab itself, so it gets this one. */
const TAB_SESSION = 'tab';

/** Presents one tab of `chrome.debugger` as a browser that has only that tab. */
export class DebuggerTransport implements Transport {
  #listener: TransportListener | undefined;

  constructor(private readonly tabId: number) {}

  listen(listener: TransportListener): void {
    this.#listener = listener;
    chrome.debugger.onEvent.addListener(({ tabId, sessionId = TAB_SESSION }, method, params) => {
      if (tabId === this.tabId) listener.onMessage({ method, params, sessionId });
    });
    chrome.debugger.onDetach.addListener(({ tabId }, reason) => {
      if (tabId !== this.tabId) return;
      listener.onClose(reason === 'canceled_by_user' ? 'debugging was cancelled' : 'the tab closed, or left the web');
    });
  }

  send({ id, method, params, sessionId }: CommandMessage): void {
    const answer = sessionId ? this.#sendToTab(sessionId, method, params) : this.#answerForBrowser(method);
    answer.then(
      (result) => this.#listener?.onMessage({ id, sessionId, result }),
      (error) => this.#listener?.onMessage({ id, sessionId, error: { message: messageOf(error) } }),
    );
  }

  close(): void {
    chrome.debugger.detach({ tabId: this.tabId }).catch(() => {});
  }

  /** The tab as CDP's `Target` domain would describe it. */
  async targetInfo(): Promise<{ targetId: string; type: string; url: string; title: string } | undefined> {
    const target = (await chrome.debugger.getTargets()).find(({ tabId }) => tabId === this.tabId);
    return target && { targetId: target.id, type: target.type, url: target.url, title: target.title };
  }

  #sendToTab(session: string, method: string, params: unknown): Promise<unknown> {
    const sessionId = session === TAB_SESSION ? undefined : session;
    // A person sits at this tab, so HTTP authentication is left to the browser's own prompt.
    const own = method === 'Fetch.enable' ? { handleAuthRequests: false } : {};
    return chrome.debugger.sendCommand({ tabId: this.tabId, sessionId }, method, { ...(params as object), ...own });
  }

  async #answerForBrowser(method: string): Promise<unknown> {
    switch (method) {
      case 'Browser.getVersion':
        return { userAgent: navigator.userAgent };
      case 'Target.getTargets':
        return { targetInfos: [(await this.targetInfo()) ?? []].flat() };
      case 'Target.attachToTarget':
        await chrome.debugger.attach({ tabId: this.tabId }, '1.3');
        return { sessionId: TAB_SESSION };
      case 'Target.detachFromTarget':
        return this.close();
      default:
        throw new Error('it would reach outside this tab, which the extension does not do');
    }
  }
}
