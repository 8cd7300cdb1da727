import type { Protocol } from 'devtools-protocol';
import type { Connection } from '../../cdp/connection.js';
import type { CdpSession } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import { Signal } from '../../core/signal.js';
import { parseUrl } from '../../safety/hosts.js';
import type { Tab } from '../tab.js';
import type { RequestGuard } from './request-guard.js';

const HELD_TYPES = [{ type: 'page' }, { type: 'shared_worker' }, { type: 'service_worker' }];
/** The kinds of request that a page can send as it closes, when its own session no longer holds anything. */
const LAST_REQUESTS = (['Ping', 'XHR', 'Fetch', 'Image'] as const).map((resourceType) => ({ resourceType }));
/** How long after a tab has closed its last requests are still looked for. */
const CLOSING_MS = 10_000;

/**
 * Popups and shared workers belong to the browser and not to a tab, and would be under way before a tab's guard
 * reached them. The gate holds them until then. Whatever turns out not to be ours is let go at once; and while no
 * tab has lists, mocks, a lock or a check that needs its workers, nothing is held at all.
 */
export class TargetGate {
  /** A tab of ours has opened another. It is held until `admit` is called for it. */
  readonly popupFound = new Signal<{ targetId: string; opener: Tab }>();
  readonly #connection: Connection;
  readonly #root: CdpSession;
  readonly #tabs: ReadonlyMap<string, Tab>;
  /** For each popup whose guard is not yet in place, who opened it and what is waiting for it. */
  readonly #awaited = new Map<string, { opener: Tab; waiting: (() => void)[] }>();
  /** Sessions that we ask for are announced by the same event as those that the browser attaches by itself. */
  readonly #asking = new Set<Promise<string | undefined>>();
  #holdsTargets = false;
  #holdsDocuments = false;
  #holdsLastRequests = false;
  /** The guards that have lists, those of tabs that have just closed too. Each of the latter has the timer that ends it. */
  readonly #listed = new Map<RequestGuard, ReturnType<typeof setTimeout> | undefined>();

  constructor(connection: Connection, tabs: ReadonlyMap<string, Tab>) {
    this.#connection = connection;
    this.#root = connection.root;
    this.#tabs = tabs;
    this.#root.on('Target.targetCreated', ({ targetInfo }) => this.#lookAt(targetInfo));
    this.#root.on('Target.attachedToTarget', (event) => void this.#onTarget(event));
    this.#root.on('Fetch.requestPaused', (event) => this.#whenGuarded(event.frameId, () => this.#onRequest(event)));
    this.#root.closed.on(() => {
      for (const timer of this.#listed.values()) clearTimeout(timer);
    });
  }

  /** A session of our own on the target. */
  async attach(targetId: string, deadline: Deadline): Promise<CdpSession> {
    const reply = this.#root.send('Target.attachToTarget', { targetId, flatten: true }, deadline);
    const asking = reply.then(
      ({ sessionId }) => sessionId,
      () => undefined,
    );
    this.#asking.add(asking);
    return this.#connection.session((await reply.finally(() => this.#asking.delete(asking))).sessionId);
  }

  /** The tab that opened a popup which has not been admitted yet. */
  openerOf(targetId: string): Tab | undefined {
    return this.#awaited.get(targetId)?.opener;
  }

  /** The popup's guard is in place, or the popup is gone. */
  admit(targetId: string): void {
    const waiting = this.#awaited.get(targetId)?.waiting ?? [];
    this.#awaited.delete(targetId);
    for (const proceed of waiting) proceed();
  }

  /** Holds what the tabs' guards now need held. `hasNewNeeds` looks again at the workers that are running. */
  update(hasNewNeeds: boolean = false): void {
    if (this.#root.isClosed) return;
    const guards = [...this.#tabs.values()].map(({ guard }) => guard);
    const holdsTargets = guards.some(({ holdsWorkers }) => holdsWorkers);
    // A tab that a modified click opens is on its way before it can be attached to, so its document is held instead.
    const holdsDocuments = holdsTargets || guards.some(({ isLocked }) => isLocked);
    if (holdsTargets !== this.#holdsTargets || hasNewNeeds) {
      const filter = holdsTargets ? HELD_TYPES : undefined;
      const params = { autoAttach: holdsTargets, waitForDebuggerOnStart: holdsTargets, flatten: true, filter };
      this.#root.post('Target.setAutoAttach', params);
    }
    this.#noteListed(guards);
    const holdsLastRequests = this.#listed.size > 0;
    if (holdsDocuments !== this.#holdsDocuments || holdsLastRequests !== this.#holdsLastRequests) {
      const patterns = [
        ...(holdsDocuments ? [{ resourceType: 'Document' as const }] : []),
        ...(holdsLastRequests ? LAST_REQUESTS : []),
      ];
      if (patterns.length) this.#root.post('Fetch.enable', { patterns });
      else this.#root.post('Fetch.disable');
    }
    this.#holdsTargets = holdsTargets;
    this.#holdsDocuments = holdsDocuments;
    this.#holdsLastRequests = holdsLastRequests;
  }

  #noteListed(open: readonly RequestGuard[]): void {
    for (const guard of open) {
      if (guard.lists) this.#listed.set(guard, undefined);
      else this.#listed.delete(guard);
    }
    for (const [guard, timer] of this.#listed) {
      if (timer !== undefined || open.includes(guard)) continue;
      const forget = (): void => {
        this.#listed.delete(guard);
        this.update();
      };
      this.#listed.set(guard, setTimeout(forget, CLOSING_MS));
    }
  }

  #lookAt({ targetId, openerId, type, url }: Protocol.Target.TargetInfo): void {
    if (type !== 'page' || this.#tabs.has(targetId) || this.#awaited.has(targetId)) return;
    // After a middle or modified click the browser names no opener, but the page has just said that it wants a tab.
    const opener = openerId
      ? this.#tabs.get(openerId)
      : [...this.#tabs.values()].find(({ guard }) => guard.takeRequestedTab(url));
    if (!opener) return;
    if (openerId) opener.guard.takeRequestedTab();
    this.#awaited.set(targetId, { opener, waiting: [] });
    this.popupFound.emit({ targetId, opener });
  }

  #whenGuarded(targetId: string, proceed: () => void): void {
    const waiting = this.#awaited.get(targetId)?.waiting;
    if (waiting) waiting.push(proceed);
    else proceed();
  }

  #onRequest(event: Protocol.Fetch.RequestPausedEvent): void {
    const isDocument = event.resourceType === 'Document';
    const tab = isDocument ? this.#tabs.get(event.frameId) : undefined;
    const guard = isDocument ? undefined : [...this.#listed.keys()].find((each) => each.hasHadFrame(event.frameId));
    if (tab) tab.guard.answer(this.#root, event);
    else if (guard) guard.answerLate(this.#root, event);
    else this.#root.post('Fetch.continueRequest', { requestId: event.requestId });
  }

  async #onTarget({ sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent): Promise<void> {
    const cdp = this.#connection.session(sessionId);
    const detach = (): void => this.#root.post('Target.detachFromTarget', { sessionId });
    const user = targetInfo.type.endsWith('worker') ? this.#userOf(targetInfo) : undefined;
    if (user) {
      user.watchWorker(cdp, targetInfo.type, waitingForDebugger);
      cdp.closed.on(user.cdp.closed.on(detach));
      cdp.post('Runtime.runIfWaitingForDebugger');
    } else if (waitingForDebugger) {
      // This event comes before the one that announces the target.
      this.#lookAt(targetInfo);
      this.#whenGuarded(
        targetInfo.targetId,
        () => void cdp.send('Runtime.runIfWaitingForDebugger').then(detach, detach),
      );
    } else if (!(await Promise.all(this.#asking)).includes(sessionId)) detach();
  }

  /** The browser does not say who started a worker, but only a frame of the worker's own origin can have. */
  #userOf({ url, browserContextId }: Protocol.Target.TargetInfo): Tab | undefined {
    const origin = parseUrl(url)?.origin;
    return [...this.#tabs.values()].find(
      ({ guard, frames, contextId = browserContextId }) =>
        guard.holdsWorkers &&
        contextId === browserContextId &&
        (url.startsWith('data:') || frames.all().some(({ pageWorld }) => pageWorld?.origin === origin)),
    );
  }
}
