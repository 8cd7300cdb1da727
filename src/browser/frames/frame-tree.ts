import type { Protocol } from 'devtools-protocol';
import { type CdpSession, ProtocolFailure } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import { OBSERVER_BINDING } from '../../observer/page-protocol.js';
import { type DocumentHost, type Frame, FrameDocument, pageChanged } from './frame-document.js';
import { FrameSessions } from './frame-sessions.js';
import { OBSERVER_SOURCE } from './observer-source.js';

const WORLD = 'jev-cdp-mcp';

/** The frames of one tab, across all the processes that hold them. */
export class FrameTree {
  readonly main: Frame;
  readonly #frames = new Map<string, Frame>();
  /** Frames of a document that has been replaced. They are kept, since the back/forward cache may bring them back. */
  readonly #leftBehind = new WeakSet<Frame>();
  readonly #sessions = new FrameSessions();
  readonly #host: DocumentHost;

  constructor(mainFrameId: string, cdp: CdpSession, host: DocumentHost) {
    this.#host = host;
    this.main = this.#frame(mainFrameId, cdp);
  }

  get(id: string): Frame | undefined {
    return this.#frames.get(id);
  }

  all(): Frame[] {
    return [...this.#frames.values()];
  }

  /** The frames of the present page. After a move to another process, nothing says that the last page's have gone. */
  present(): Frame[] {
    const isPresent = (frame: Frame): boolean =>
      !this.#leftBehind.has(frame) && (!frame.parent || isPresent(frame.parent));
    return this.all().filter(isPresent);
  }

  /**
   * Follows the frames of one session, whose top frame is `rootId`, and puts our scripts in them. All commands are
   * written before this returns.
   */
  async watch(cdp: CdpSession, rootId: string, deadline: Deadline): Promise<void> {
    this.#sessions.add(rootId, cdp);
    cdp.on('Page.frameAttached', ({ frameId, parentFrameId }) => this.#frame(frameId, cdp, parentFrameId));
    cdp.on('Page.frameNavigated', (event) =>
      this.#sessions.report(event.frame.id, cdp, () => this.#onNavigated(event, cdp)),
    );
    cdp.on('Page.navigatedWithinDocument', ({ frameId, url }) => Object.assign(this.get(frameId) ?? {}, { url }));
    cdp.on('Page.frameStartedLoading', ({ frameId }) =>
      Object.assign(this.get(frameId) ?? {}, { loadingSince: performance.now() }),
    );
    cdp.on('Page.frameStoppedLoading', ({ frameId }) =>
      Object.assign(this.get(frameId) ?? {}, { loadingSince: undefined }),
    );
    cdp.on('Page.frameDetached', ({ frameId, reason }) => {
      this.#sessions.leave(frameId, cdp);
      if (reason !== 'swap') this.#remove(frameId);
    });
    cdp.on('Runtime.executionContextCreated', ({ context }) =>
      this.#sessions.report(context.auxData?.frameId, cdp, () => this.#onContext(context, cdp)),
    );
    cdp.on('Runtime.executionContextDestroyed', ({ executionContextUniqueId }) =>
      this.#forget((document) => document.context.uniqueId === executionContextUniqueId),
    );
    cdp.on('Runtime.executionContextsCleared', () => this.#forget((document) => document.cdp === cdp));
    cdp.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      const { document } = this.main;
      if (name === OBSERVER_BINDING && document?.cdp === cdp && document.context.id === executionContextId)
        document.receive(payload);
    });
    cdp.closed.on(() => this.#forget((document) => document.cdp === cdp));
    const noteTree = ({ frame, childFrames = [] }: Protocol.Page.FrameTree): void => {
      this.#sessions.report(frame.id, cdp, () => {
        this.#note(frame, cdp).wasMissed ??= /^(?:https?|file):/.test(frame.url);
      });
      childFrames.forEach(noteTree);
    };
    await Promise.all([
      cdp.send('Page.enable', undefined, deadline),
      cdp.send('Page.getFrameTree', undefined, deadline).then(({ frameTree }) => noteTree(frameTree)),
      cdp.send('Runtime.enable', undefined, deadline),
      cdp.send('Runtime.addBinding', { name: OBSERVER_BINDING, executionContextName: WORLD }, deadline),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: OBSERVER_SOURCE, worldName: WORLD }, deadline),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', { source: PAGE_HOOK_SCRIPT, runImmediately: true }, deadline),
    ]);
  }

  async documentOf(frame: Frame, deadline: Deadline): Promise<FrameDocument> {
    if (!frame.document) {
      const creating = frame.cdp.send('Page.createIsolatedWorld', { frameId: frame.id, worldName: WORLD }, deadline);
      await this.#host.interruptible(creating).catch((error) => {
        throw error instanceof ProtocolFailure ? pageChanged() : error;
      });
    }
    if (!frame.document) throw pageChanged();
    return frame.document;
  }

  /** The child frames of a document, by the ids of their `iframe` elements. */
  async childrenOf(document: FrameDocument, deadline: Deadline): Promise<Map<number, Frame>> {
    const children = this.all().filter(({ parent }) => parent === document.frame);
    const unplaced = children.filter(({ owner }) => owner?.document !== document);
    await Promise.allSettled(
      unplaced.map(async (child) => {
        const asking = document.cdp.send('DOM.getFrameOwner', { frameId: child.id }, deadline);
        const element = await document.resolve((await this.#host.interruptible(asking)).backendNodeId, deadline);
        child.owner = { document, id: (await document.callWithNodes('idOf', [element], deadline)).value };
      }),
    );
    return new Map(children.flatMap((child) => (child.owner?.document === document ? [[child.owner.id, child]] : [])));
  }

  #frame(id: string, cdp: CdpSession, parentId?: string): Frame {
    const frame = this.#frames.get(id) ?? { id, cdp, url: 'about:blank' };
    this.#frames.set(id, frame);
    this.#leftBehind.delete(frame);
    if (parentId) frame.parent = this.get(parentId);
    return frame;
  }

  #note(
    { id, parentId, url, urlFragment = '', unreachableUrl, mimeType }: Protocol.Page.Frame,
    cdp: CdpSession,
  ): Frame {
    const frame = this.#frame(id, cdp, parentId);
    return Object.assign(frame, { cdp, mimeType, url: unreachableUrl ?? (url + urlFragment || frame.url) });
  }

  #onNavigated({ frame, type }: Protocol.Page.FrameNavigatedEvent, cdp: CdpSession): void {
    const navigated = Object.assign(this.#note(frame, cdp), { wasMissed: false });
    if (type === 'BackForwardCacheRestore') return;
    for (const child of this.all()) if (child.parent === navigated) this.#leftBehind.add(child);
  }

  #onContext(context: Protocol.Runtime.ExecutionContextDescription, cdp: CdpSession): void {
    const frameId: string | undefined = context.auxData?.frameId;
    if (!frameId) return;
    const frame = this.#frame(frameId, cdp);
    if (context.auxData.isDefault) frame.pageWorld = context;
    if (context.name !== WORLD) return;
    if (frame.document) frame.document.isGone = true;
    frame.cdp = cdp;
    frame.document = new FrameDocument(frame, cdp, context, this.#host);
    this.#host.action.onNewDocument(frame.document);
  }

  #forget(isGone: (document: FrameDocument) => boolean): void {
    for (const frame of this.all()) {
      if (!frame.document || !isGone(frame.document)) continue;
      frame.document.isGone = true;
      frame.document = undefined;
    }
    // A frame in another process may outlive its parent's document by a moment, and never says that it went.
    for (const frame of this.all()) if (frame.owner?.document.isGone && frame.cdp.isClosed) this.#remove(frame.id);
  }

  #remove(id: string): void {
    const frame = this.get(id);
    if (!frame || frame === this.main) return;
    if (frame.document) frame.document.isGone = true;
    this.#frames.delete(id);
    for (const child of this.all()) if (child.parent === frame) this.#remove(child.id);
  }
}
