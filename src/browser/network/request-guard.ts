import type { Protocol } from 'devtools-protocol';
import { type CdpSession, ProtocolFailure } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import { Signal } from '../../core/signal.js';
import type { DomainPolicy } from '../../safety/domains.js';
import { parseUrl } from '../../safety/hosts.js';
import type { TabOwner } from '../tab-owner.js';
import { DATA_REQUESTS, headersPastQueue } from './cache-bypass.js';
import { type MockedTab, MockResponder } from './mock-responder.js';
import { type Conditions, socketCheck, socketRules } from './socket-rules.js';
import { DISARM_SPECULATION, isSpeculationRuleSet, RULE_SET_RESPONSES } from './speculation.js';

const AUTO_ATTACH = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true };
const NO_BUFFERS = { maxTotalBufferSize: 0, maxResourceBufferSize: 0 };
const HOSTS_REPORTED = 8;
const FRAMES_REMEMBERED = 1_000;
/** A tab that was asked for and has not appeared by then never will. */
const NEW_TAB_MS = 3_000;

/** Few workers start workers, and one that does first fetches its script. Until then nothing needs to be held. */
function followWorkersOf(worker: CdpSession): void {
  const stop = worker.on('Network.requestWillBeSent', ({ type }) => {
    if (type === 'Fetch' || type === 'XHR') return;
    stop();
    worker.post('Target.setAutoAttach', AUTO_ATTACH);
  });
}

/** What the guard needs of its tab. */
export interface GuardedTab extends MockedTab {
  owner(): TabOwner;
  mainUrl(): string;
  /** The address as it may be shown. */
  shown(url: string): string;
  /** The main frame's navigation was stopped. `isFinal` means by the domain lists, which no consent overrides. */
  onStopped(url: string, reason: string, isFinal: boolean): void;
}

/**
 * Holds the requests of one tab, its frames and its workers until the domain policy has passed them, each hop of
 * a redirect anew. With no domain lists and no mocks it holds only documents, which HTTP authentication and the domain
 * lock need anyway.
 */
export class RequestGuard {
  /** What is to be held has changed. The value says whether the workers that are running need a new look. */
  readonly changed = new Signal<boolean>();
  /** The domain policy that the browser has been set up for, if that policy has lists. */
  lists: DomainPolicy | undefined;
  isLocked = false;
  /** Shared and service workers are held and watched too. */
  holdsWorkers = false;
  readonly responder: MockResponder;
  readonly #tab: GuardedTab;
  /** Each frame session, with the id of the script that it was given for the lists. */
  readonly #frames = new Map<CdpSession, Promise<string | undefined> | undefined>();
  readonly #workers = new Map<CdpSession, string>();
  readonly #reportedHosts = new Set<string>();
  readonly #socketScripts = new WeakMap<CdpSession, Promise<{ identifier: string } | undefined>>();
  /** The tab's latest frames, those that are gone too, since a frame's last request may outlive it. */
  readonly #frameIds = new Set<string>();
  /** The browser has refused the rules for sockets, as those before Chrome 149 do. */
  #lacksSocketRules = false;
  #isSideBySide = false;
  #hasMocks = false;
  #earlierSharedWorker: CdpSession | undefined;
  /** Settles once the browser has carried out the commands so far. */
  #applied: Promise<unknown> = Promise.resolve();
  #throttling: Conditions | undefined;
  /** The tabs that the page has asked for, and that have yet to appear. */
  #requestedTabs: { url: string; at: number }[] = [];

  constructor(tab: GuardedTab) {
    this.#tab = tab;
    this.responder = new MockResponder(tab);
    tab.cdp.on('Page.frameNavigated', ({ frame }) => frame.parentId || this.#reportedHosts.clear());
  }

  /** Catches up with the tab's owner. Commands keep their order, so whatever is sent next finds the change made. */
  update(): void {
    const { domainPolicy, topGuard, isSideBySide = false, mocks, watchesWorkers = false } = this.#tab.owner();
    const lists = domainPolicy.hasLists ? domainPolicy : undefined;
    const hasMocks = Boolean(mocks?.of(this.#tab.rootId).length);
    const holdsWorkers = lists !== undefined || hasMocks || watchesWorkers;
    const [areListsNew, areMocksNew] = [lists !== this.lists, hasMocks !== this.#hasMocks];
    const isHoldNew = holdsWorkers !== this.holdsWorkers;
    const isSharingNew = isSideBySide !== this.#isSideBySide && !lists;
    const isLockNew = this.isLocked !== Boolean(topGuard);
    [this.lists, this.isLocked, this.holdsWorkers] = [lists, Boolean(topGuard), holdsWorkers];
    [this.#hasMocks, this.#isSideBySide] = [hasMocks, isSideBySide];
    for (const cdp of this.#frames.keys()) {
      if (areListsNew || areMocksNew || isHoldNew || isSharingNew) this.#track(this.#intercept(cdp));
      if (areListsNew) this.#guardBeyondFetch(cdp);
      if (areMocksNew) this.#bypassCache(cdp);
    }
    for (const [cdp, type] of this.#workers) {
      if (isHoldNew && holdsWorkers) cdp.post('Target.setAutoAttach', AUTO_ATTACH);
      if (areListsNew) this.#guardWorkerSockets(cdp, type);
      if (areMocksNew) this.#bypassCache(cdp);
    }
    if (areListsNew || isHoldNew || isLockNew) this.changed.emit(holdsWorkers && (areListsNew || isHoldNew));
  }

  /** The browser holds a shared worker's requests only if it was asked to before the worker started. */
  get hasEarlierSharedWorker(): boolean {
    return this.#earlierSharedWorker?.isClosed === false;
  }

  /** Resolves once the last `update` holds in every frame, and in the workers that it brought back. */
  async applied(): Promise<void> {
    for (let awaited: Promise<unknown> | undefined; awaited !== this.#applied; await awaited) awaited = this.#applied;
  }

  /** For the tab's own session, and that of each frame in another process. Its network events must be on. */
  watchFrame(cdp: CdpSession, deadline: Deadline): Promise<unknown> {
    this.#frames.set(cdp, undefined);
    cdp.closed.on(() => this.#frames.delete(cdp));
    this.#listen(cdp);
    cdp.on('Page.frameNavigated', ({ frame }) => {
      this.#frameIds.add(frame.id);
      const [oldest = ''] = this.#frameIds;
      if (this.#frameIds.size > FRAMES_REMEMBERED) this.#frameIds.delete(oldest);
    });
    cdp.on('Page.frameRequestedNavigation', ({ disposition, url }) => {
      if (disposition === 'newTab' || disposition === 'newWindow')
        this.#requestedTabs.push({ url, at: performance.now() });
    });
    if (this.lists) this.#guardBeyondFetch(cdp);
    if (this.#hasMocks) this.#bypassCache(cdp);
    return this.#intercept(cdp, deadline);
  }

  /** `isNew` says that the worker has not run yet. A dedicated worker has no `Fetch`: its requests go through its frame. */
  watchWorker(cdp: CdpSession, type: string, isNew: boolean): void {
    if (type === 'shared_worker' && !isNew) this.#earlierSharedWorker = cdp;
    this.#workers.set(cdp, type);
    cdp.closed.on(() => this.#workers.delete(cdp));
    this.#listen(cdp);
    // A service worker that starts again waits as it did the first time.
    cdp.on('Inspector.targetReloadedAfterCrash', () => cdp.post('Runtime.runIfWaitingForDebugger'));
    if (type !== 'worker') this.#track(cdp.send('Fetch.enable', { patterns: [{}] }));
    cdp.post('Network.enable', NO_BUFFERS);
    if (this.holdsWorkers) cdp.post('Target.setAutoAttach', AUTO_ATTACH);
    else followWorkersOf(cdp);
    if (this.#hasMocks) this.#bypassCache(cdp);
    if (this.lists) this.#guardWorkerSockets(cdp, type);
  }

  /** Whether the page is waiting for a new tab, at `url` if the tab has an address yet. Each request matches one tab. */
  takeRequestedTab(url: string = ''): boolean {
    this.#requestedTabs = this.#requestedTabs.filter(({ at }) => performance.now() - at < NEW_TAB_MS);
    const index = this.#requestedTabs.findIndex((requested) => !url || requested.url === url);
    if (index >= 0) this.#requestedTabs.splice(index, 1);
    return index >= 0;
  }

  /** Emulating a network replaces the rules for sockets, so they are set again with its conditions. */
  keepThrottled(cdp: CdpSession, conditions: Conditions): void {
    this.#throttling = conditions;
    if (this.lists) this.#limitSockets(cdp);
  }

  /** The tab is given back to its person, and stays open. What it sends from here on is not ours to judge. */
  letGo(): void {
    this.lists = undefined;
  }

  hasHadFrame(frameId: string): boolean {
    return frameId === this.#tab.id || this.#frameIds.has(frameId);
  }

  /** Answers a request that the browser itself holds, by the lists as they last were. The tab may have closed. */
  answerLate(root: CdpSession, { requestId, request }: Protocol.Fetch.RequestPausedEvent): void {
    const reason = this.lists?.refusalOf(request.url);
    if (reason) root.post('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
    else root.post('Fetch.continueRequest', { requestId });
    if (reason && !this.#tab.cdp.isClosed) this.#reportHost(request.url, reason);
  }

  /** Lets a held request go, or ends it. A mock gets only what the policy has passed. */
  answer(cdp: CdpSession, event: Protocol.Fetch.RequestPausedEvent): void {
    const { requestId, request, resourceType, frameId, responseHeaders } = event;
    const owner = this.#tab.owner();
    const isDocument = resourceType === 'Document';
    const isTop = isDocument && frameId === this.#tab.id;
    const refusal = owner.domainPolicy.refusalOf(request.url);
    const reason = refusal ?? (isTop ? owner.topGuard?.(request.url, request.method) : undefined);
    if (!reason && !isSpeculationRuleSet(responseHeaders)) {
      const headers = this.#isSideBySide ? headersPastQueue(event, this.#tab.mainUrl()) : undefined;
      const sendOn = (): void => cdp.post('Fetch.continueRequest', { requestId, headers });
      if (owner.mocks) this.responder.respond(owner.mocks, cdp, event, sendOn);
      else sendOn();
      return;
    }
    // Unlike other errors, an abort leaves the page that asked for a document as it is.
    cdp.post('Fetch.failRequest', { requestId, errorReason: isDocument ? 'Aborted' : 'BlockedByClient' });
    if (reason && isTop) this.#tab.onStopped(request.url, reason, refusal !== undefined);
    else if (reason) this.#reportHost(request.url, reason);
  }

  #listen(cdp: CdpSession): void {
    cdp.on('Fetch.requestPaused', (event) => this.answer(cdp, event));
    cdp.on('Network.webSocketCreated', ({ url }) => {
      const reason = this.lists?.refusalOf(url);
      if (reason && !this.#lacksSocketRules) this.#reportHost(url, reason);
      else if (reason) this.#note(`a WebSocket got past the domain lists: ${reason}`);
    });
  }

  #intercept(cdp: CdpSession, deadline?: Deadline): Promise<unknown> {
    const patterns: Protocol.Fetch.RequestPattern[] = this.lists
      ? [{}, RULE_SET_RESPONSES]
      : this.#hasMocks
        ? [{}]
        : [{ resourceType: 'Document' }, ...(this.#isSideBySide ? DATA_REQUESTS : [])];
    return Promise.all([
      cdp.send('Fetch.enable', { patterns, handleAuthRequests: true }, deadline),
      // Sent again, this command also brings back the workers that were let go while nothing needed them.
      cdp.send('Target.setAutoAttach', AUTO_ATTACH, deadline),
    ]);
  }

  #track(command: Promise<unknown>): void {
    this.#applied = Promise.allSettled([this.#applied, command]).then(() => {});
  }

  /** What the page finds in its memory cache is never held, so no mock would get it. */
  #bypassCache(cdp: CdpSession): void {
    cdp.post('Network.setCacheDisabled', { cacheDisabled: this.#hasMocks });
  }

  #guardWorkerSockets(cdp: CdpSession, type: string): void {
    this.#limitSockets(cdp);
    if (type === 'shared_worker' || this.#lacksSocketRules) this.#checkSocketsByScript(cdp);
  }

  /** Guards what `Fetch` never sees: sockets, speculative loads, and pages that a service worker answers for. */
  #guardBeyondFetch(cdp: CdpSession): void {
    this.#limitSockets(cdp);
    cdp.post('Network.setBypassServiceWorker', { bypass: this.lists !== undefined });
    const script = this.#frames.get(cdp);
    if (this.lists) {
      const adding =
        script ??
        cdp.send('Page.addScriptToEvaluateOnNewDocument', DISARM_SPECULATION).then(
          ({ identifier }) => identifier,
          () => undefined,
        );
      this.#frames.set(cdp, adding);
    } else {
      script?.then((identifier) => identifier && cdp.post('Page.removeScriptToEvaluateOnNewDocument', { identifier }));
      this.#frames.set(cdp, undefined);
    }
  }

  #limitSockets(cdp: CdpSession): void {
    const matchedNetworkConditions = socketRules(this.lists?.rulings ?? [], this.#throttling);
    cdp.send('Network.emulateNetworkConditionsByRule', { matchedNetworkConditions }).catch((error) => {
      if (!(error instanceof ProtocolFailure) || cdp.isClosed) return;
      if (cdp === this.#tab.cdp && !this.#lacksSocketRules) {
        this.#lacksSocketRules = true;
        this.#note(
          'this browser is too old to block WebSockets, so only a script does, which a hostile page could defeat',
        );
      }
      if (this.#lacksSocketRules) this.#checkSocketsByScript(cdp);
    });
  }

  #checkSocketsByScript(cdp: CdpSession): void {
    const source = socketCheck(this.lists?.rulings ?? []);
    if (this.#workers.has(cdp)) {
      cdp.post('Runtime.evaluate', { expression: source });
      return;
    }
    const earlier = this.#socketScripts.get(cdp);
    const adding = cdp
      .send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true })
      .catch(() => undefined);
    this.#socketScripts.set(cdp, adding);
    earlier?.then((script) => script && cdp.post('Page.removeScriptToEvaluateOnNewDocument', script));
  }

  #note(text: string): void {
    this.#tab.owner().notify({ kind: 'note', text });
  }

  /** A page may ask a refused host for hundreds of things, and goes on asking. Once per page is enough to say. */
  #reportHost(url: string, reason: string): void {
    const host = parseUrl(url)?.host ?? '';
    if (this.#reportedHosts.has(host) || this.#reportedHosts.size >= HOSTS_REPORTED) return;
    this.#reportedHosts.add(host);
    this.#tab.owner().notify({ kind: 'blocked', url: this.#tab.shown(url).replace(/[?#].*/s, ''), reason });
  }
}
