// One tab: it wires the parts that follow its frames, requests and dialogs to the tab's CDP sessions.
import type { Protocol } from 'devtools-protocol';
import type { Connection } from '../cdp/connection.js';
import type { CdpSession } from '../cdp/session.js';
import { Deadline } from '../core/deadline.js';
import { Failure, hasCode } from '../core/failure.js';
import { Signal } from '../core/signal.js';
import { quote } from '../core/text.js';
import type { PageSignal } from '../observer/page-protocol.js';
import { parseUrl } from '../safety/hosts.js';
import { maskSensitiveQuery } from '../safety/secrets.js';
import { Action } from './action.js';
import { Activity } from './activity.js';
import { DevTools } from './devtools/devtools.js';
import type { TabAudit } from './devtools/tab-audit.js';
import { Dialogs, dialogFailure } from './dialogs.js';
import type { Frame, FrameDocument } from './frames/frame-document.js';
import { FrameTree } from './frames/frame-tree.js';
import { Keyboard } from './input/keyboard.js';
import { Mouse } from './input/mouse.js';
import { RequestGuard } from './network/request-guard.js';
import type { BrowserSettings } from './options.js';
import { describePrompt } from './prompts.js';
import type { TabOwner } from './tab-owner.js';
import { Watchdog } from './watchdog.js';

const FRAME_SETUP_MS = 10_000;
const DOCUMENT_TRIES = 6;
/** Bodies that the browser keeps for inspection. */
const NETWORK_BUFFERS = { maxTotalBufferSize: 20_000_000, maxResourceBufferSize: 2_000_000, maxPostDataSize: 4096 };

export interface TabSetup {
  id: string;
  cdp: CdpSession;
  connection: Connection;
  options: BrowserSettings;
  owner: TabOwner;
  isMac: boolean;
  /** We opened the tab, or one of our tabs did, so we may close it. */
  isOurs: boolean;
  contextId?: string;
  opener?: Tab;
}

/** One page that we drive. */
export class Tab {
  readonly id: string;
  readonly cdp: CdpSession;
  readonly options: BrowserSettings;
  readonly isOurs: boolean;
  readonly contextId: string | undefined;
  readonly opener: Tab | undefined;
  /** The id of the tab that its line of popups began with, or its own. */
  readonly rootId: string;
  readonly frames: FrameTree;
  readonly action: Action;
  readonly activity: Activity;
  readonly dialogs: Dialogs;
  readonly devtools: DevTools;
  readonly watchdog: Watchdog;
  readonly guard: RequestGuard;
  readonly mouse: Mouse;
  readonly keyboard: Keyboard;
  readonly chooserOpened = new Signal<Protocol.Page.FileChooserOpenedEvent>();
  title = '';
  /** How the main document arrived. */
  response: { status?: number; error?: string } = {};
  /** Set once the tab's process has died, or its page keeps hanging. */
  crash: Failure | undefined;
  readonly #connection: Connection;
  readonly #interrupted = new Signal<Failure>();
  #owner: TabOwner;
  #nextResponse: Tab['response'] & { requestId?: string; request?: Protocol.Network.Request } = {};

  constructor(setup: TabSetup) {
    ({ id: this.id, cdp: this.cdp, owner: this.#owner } = setup);
    ({ isOurs: this.isOurs, contextId: this.contextId, opener: this.opener } = setup);
    this.options = { ...setup.options, secrets: setup.opener?.options.secrets ?? setup.options.secrets.forTab() };
    this.#connection = setup.connection;
    this.rootId = setup.opener?.rootId ?? this.id;
    const interruptible = <T>(work: Promise<T>): Promise<T> => this.interruptible(work);
    this.activity = new Activity(this.id, this.options.settleMs, this.options.skipsIdleTime);
    this.dialogs = new Dialogs(this.options.secrets);
    this.action = new Action(this.activity, this.dialogs, () =>
      this.frames.all().flatMap(({ document }) => document ?? []),
    );
    this.frames = new FrameTree(this.id, this.cdp, {
      action: this.action,
      secrets: this.options.secrets,
      interruptible,
      onSignal: (signal, frame) => this.#onSignal(signal, frame),
    });
    this.guard = new RequestGuard({
      id: this.id,
      cdp: this.cdp,
      rootId: this.rootId,
      owner: () => this.#owner,
      onMocked: (requestId) => this.audit.log.noteMocked(requestId),
      mainUrl: () => this.frames.main.url,
      shown: (url) => this.shown(url),
      onStopped: (url, reason, isFinal) => this.#onStopped(url, reason, isFinal),
    });
    this.devtools = new DevTools(
      {
        ...setup,
        contextId: this.contextId,
        root: setup.connection.root,
        secrets: this.options.secrets,
        auditLog: this.opener?.audit.log,
      },
      this.guard,
    );
    this.guard.changed.on(() => this.audit.noteWorkersHeld(this.guard.holdsWorkers));
    this.watchdog = new Watchdog(
      {
        id: this.id,
        cdp: this.cdp,
        sessions: () => this.frames.all().map(({ cdp }) => cdp),
        commits: () => this.activity.commits,
        hasCrashed: () => this.crash !== undefined,
        hasDialog: () => this.dialogs.current !== undefined,
        interrupt: (failure) => this.#interrupted.emit(failure),
        onCrash: (failure) => this.#onCrash(failure),
        notify: (notice) => this.#owner.notify(notice),
      },
      setup.connection.root,
    );
    this.mouse = new Mouse(this.cdp, interruptible, () => this.devtools.emulation.settings.screen?.isMobile === true);
    this.keyboard = new Keyboard(this.cdp, interruptible, setup.isMac);
    this.dialogs.opened.on((dialog) => this.#interrupted.emit(dialogFailure(dialog)));
    this.cdp.closed.on((failure) => this.#interrupted.emit(failure));
  }

  get owner(): TabOwner {
    return this.#owner;
  }

  set owner(owner: TabOwner) {
    this.#owner = owner;
    this.guard.update();
  }

  get audit(): TabAudit {
    return this.devtools.audit;
  }

  /** The address as it may be shown. */
  get url(): string {
    return this.shown(this.frames.main.url);
  }

  /** The address of a document that has been asked for, and is held up by a request for a password. */
  get awaitedUrl(): string | undefined {
    const { url, method } = this.#nextResponse.request ?? {};
    return this.dialogs.current?.type === 'auth' && method === 'GET' ? url : undefined;
  }

  shown(url: string): string {
    return maskSensitiveQuery(this.options.secrets.redact(url));
  }

  async start(deadline: Deadline): Promise<void> {
    const { cdp } = this;
    this.guard.update();
    this.dialogs.watch(cdp);
    this.#watchMainDocument();
    cdp.on('Inspector.targetCrashed', () =>
      this.#onCrash(new Failure('tab_crashed', 'the tab crashed, and what was on it is lost', 'Open the page again')),
    );
    const setup = Promise.all([
      this.#watch(cdp, this.id, deadline),
      this.activity.pace.start(cdp, deadline),
      cdp.send('Emulation.setFocusEmulationEnabled', { enabled: true }, deadline),
      this.options.ignoreCertErrors && cdp.send('Security.setIgnoreCertificateErrors', { ignore: true }, deadline),
    ]);
    cdp.post('Runtime.runIfWaitingForDebugger');
    await this.interruptible(setup).catch((error) => {
      if (!hasCode(error, 'dialog_open')) throw error;
    });
  }

  /** Settles as `work` does, but fails as soon as a dialog stops the page or the tab dies. */
  interruptible<T>(work: Promise<T>): Promise<T> {
    const outcome = new Promise<T>((resolve, reject) => {
      const stop = this.#interrupted.on((failure) => {
        stop();
        reject(failure);
      });
      work.then(resolve, reject).finally(stop);
      const dialog = this.dialogs.current;
      if (this.crash || dialog) reject(this.crash ?? (dialog && dialogFailure(dialog)));
    });
    this.watchdog.watch(outcome);
    return outcome;
  }

  document(deadline: Deadline): Promise<FrameDocument> {
    return this.frames.documentOf(this.frames.main, deadline);
  }

  /** Reads from the main document, and again from the next if it is replaced meanwhile. Not for input. */
  async withDocument<T>(deadline: Deadline, read: (document: FrameDocument) => Promise<T>): Promise<T> {
    for (let tries = 1; ; tries++) {
      try {
        return await read(await this.document(deadline));
      } catch (error) {
        if (!hasCode(error, 'page_changed') || this.cdp.isClosed || tries === DOCUMENT_TRIES) throw error;
        await this.interruptible(this.activity.next(deadline.within(tries * 50)));
      }
    }
  }

  watchWorker(cdp: CdpSession, type: string, isNew: boolean): void {
    this.guard.watchWorker(cdp, type, isNew);
    // All that a dedicated worker has logged belongs to the present page.
    this.audit.watchWorker(cdp, isNew || type === 'worker');
  }

  #onCrash(failure: Failure): void {
    this.crash = failure;
    this.#interrupted.emit(failure);
  }

  #onStopped(url: string, reason: string, isFinal: boolean): void {
    // A popup that is stopped before its first page fails the op that opened it.
    const opener = this.frames.main.url === 'about:blank' ? this.opener : undefined;
    (opener ?? this).action.blocked = reason;
    this.owner.notify({ kind: 'blocked', url: this.shown(url), reason });
    // A popup that only the domain lock stopped stays open, since consent may yet let it load.
    if (opener && isFinal) this.cdp.post('Page.close');
  }

  /** What every session of the tab needs: its own, and one for each frame in another process. */
  #watch(cdp: CdpSession, frameId: string, deadline: Deadline): Promise<unknown> {
    this.activity.watch(cdp);
    this.dialogs.watchSignIns(cdp);
    this.devtools.watch(cdp, deadline);
    cdp.on('Page.fileChooserOpened', (event) => this.chooserOpened.emit(event));
    cdp.on('Target.attachedToTarget', (event) => this.#onChildTarget(cdp, event));
    return Promise.all([
      this.frames.watch(cdp, frameId, deadline),
      cdp.send('Network.enable', NETWORK_BUFFERS, deadline),
      this.guard.watchFrame(cdp, deadline),
      // With a window, a person may want the real chooser.
      this.options.headless && cdp.send('Page.setInterceptFileChooserDialog', { enabled: true }, deadline),
    ]);
  }

  #onChildTarget(
    parent: CdpSession,
    { sessionId, targetInfo, waitingForDebugger }: Protocol.Target.AttachedToTargetEvent,
  ): void {
    const child = this.#connection.session(sessionId);
    const isFrame = targetInfo.type === 'iframe';
    // Staying attached keeps a service worker alive, which only domain lists, mocks or a check can justify.
    const isKept = isFrame || targetInfo.type === 'worker' || this.guard.holdsWorkers;
    // A frame that goes away while it is being set up needs nothing more.
    if (isFrame) this.#watch(child, targetInfo.targetId, new Deadline(FRAME_SETUP_MS)).catch(() => {});
    else if (isKept) {
      child.on('Target.attachedToTarget', (event) => this.#onChildTarget(child, event));
      this.watchWorker(child, targetInfo.type, waitingForDebugger);
    } else if (targetInfo.type === 'service_worker') this.audit.serviceOrigins.add(parseUrl(targetInfo.url)?.origin);
    const resumed = child.send('Runtime.runIfWaitingForDebugger').catch(() => {});
    if (!isKept) resumed.then(() => parent.post('Target.detachFromTarget', { sessionId }));
  }

  #onSignal(signal: PageSignal, frame: Frame): void {
    if (signal.kind === 'no_hook') frame.wasMissed = true;
    else if (signal.kind === 'download') this.activity.expectDownload();
    else if (signal.kind === 'parting') this.action.partingMessages = signal.messages;
    else if (signal.kind === 'warning') this.action.noteWarning(signal.text, signal.inputAt);
    else if (signal.kind === 'prompt') {
      const { headless } = this.options;
      // The prompt takes all of the tab's input, and without a window nobody could close it.
      if (signal.prompt === 'passkey' && headless) frame.document?.post(new Deadline(FRAME_SETUP_MS), 'cancelPasskey');
      this.owner.notify({ kind: 'note', text: describePrompt(signal.prompt, !headless) });
    } else {
      this.activity.finish(frame.id);
      this.owner.notify({
        kind: 'note',
        text: `${quote(this.shown(signal.url), 200)} is for another program, and was not opened`,
      });
    }
  }

  #watchMainDocument(): void {
    const { cdp } = this;
    cdp.on('Network.requestWillBeSent', ({ type, frameId, requestId, request }) => {
      if (type === 'Document' && frameId === this.id) this.#nextResponse = { requestId, request };
    });
    cdp.on('Network.responseReceived', ({ requestId, response }) => {
      if (requestId !== this.#nextResponse.requestId) return;
      this.#nextResponse.status = response.status;
    });
    cdp.on('Network.loadingFailed', ({ requestId, errorText }) => {
      if (requestId === this.#nextResponse.requestId && errorText !== 'net::ERR_ABORTED')
        this.#nextResponse.error = errorText;
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== this.id) return;
      const { status, error, requestId } = this.#nextResponse;
      this.crash = undefined;
      this.response = frame.unreachableUrl
        ? { status, error: error ?? 'the page could not be loaded' }
        : requestId === frame.loaderId
          ? { status }
          : {};
    });
  }
}
