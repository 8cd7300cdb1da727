import type { Protocol } from 'devtools-protocol';
import { type CdpSession, ProtocolFailure } from '../../cdp/session.js';
import { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import type { PageApi as ObserverApi } from '../../observer/page/api.js';
import type { OnDemandApi } from '../../observer/page/lent.js';
import {
  OBSERVER_GLOBAL,
  type PageCall,
  type PageReply,
  type PageSignal,
  STRUCTURAL_KEYS,
} from '../../observer/page-protocol.js';
import type { Secrets } from '../../safety/secrets.js';
import type { Action } from '../action.js';
import { OBSERVER_SOURCE } from './observer-source.js';

type PageApi = ObserverApi & OnDemandApi;

const CALL = `function (calls) { return globalThis.${OBSERVER_GLOBAL}?.call(calls); }`;
/** For a message that no call waits for. */
const POST_MS = 10_000;
const CONTEXT_GONE = /context|navigated|closed|collected|No frame|not found|detached/i;
/** The observer's methods that run `beginInput`. A call to one of them carries the opening of the action with it. */
const INPUT_METHODS: ReadonlySet<keyof PageApi> = new Set([
  'beginInput',
  'clickablePoint',
  'focusElement',
  'keyTarget',
  'prepareTyping',
  'revealText',
  'scrollBy',
  'startTyping',
] as const);

type Result<M extends keyof PageApi> = Awaited<ReturnType<PageApi[M]>>;

export interface Frame {
  readonly id: string;
  parent?: Frame;
  /** The session of the process that holds the frame. It changes when the frame crosses to another site. */
  cdp: CdpSession;
  url: string;
  mimeType?: string;
  document?: FrameDocument;
  /** The page's own world. Its origin is the browser's word for whose document this is. */
  pageWorld?: Protocol.Runtime.ExecutionContextDescription;
  /** The id of its `iframe` element in the parent's document. */
  owner?: { document: FrameDocument; id: number };
  /** The frame's document was there before our scripts were, so the hook missed its start. */
  wasMissed?: boolean;
  /** When the frame's current load began. */
  loadingSince?: number;
}

/** What frames and their documents need of their tab. */
export interface DocumentHost {
  action: Pick<Action, 'include' | 'onNewDocument'>;
  secrets: Secrets;
  /** Ends a wait as soon as a dialog stops the page, or the tab dies. */
  interruptible<T>(work: Promise<T>): Promise<T>;
  onSignal(signal: PageSignal, frame: Frame): void;
}

export function pageChanged(): Failure {
  return new Failure('page_changed', 'the page has been replaced', 'Use a ref from the latest table');
}

function resultOf({ results, failure }: PageReply, index: number): unknown {
  if (failure && index >= results.length) throw new Failure(failure.code, failure.cause, failure.next);
  return results[index]?.value;
}

/** One document in one frame, reached through the observer in its isolated world. */
export class FrameDocument {
  /** The refs given to its elements, by their ids in the page. */
  readonly refs = new Map<number, string>();
  /** The names of the `iframe` elements around it, innermost first, as they were last read. */
  frameNames: string[] = [];
  isGone = false;
  /** The observer has met elements that may hold closed shadow roots. */
  hasClosedRootCandidates = false;
  toolSign: PageReply['toolSign'];

  readonly #extensions = new Set<string>();
  /** The calls that the next message will carry. */
  #queued: PageCall[] = [];
  /** The reply to come, while `together` gathers calls. */
  #sharedReply: Promise<PageReply> | undefined;

  constructor(
    readonly frame: Frame,
    readonly cdp: CdpSession,
    readonly context: Protocol.Runtime.ExecutionContextDescription,
    private readonly host: DocumentHost,
  ) {}

  async call<M extends keyof PageApi>(
    deadline: Deadline,
    method: M,
    ...args: Parameters<PageApi[M]>
  ): Promise<Result<M>> {
    if (!this.#sharedReply && deadline.isOver) this.#flush();
    if (INPUT_METHODS.has(method)) this.host.action.include(this);
    const index = this.#queued.push([method, { ...args }]) - 1;
    return resultOf(await (this.#sharedReply ?? this.#sendQueued(deadline)), index) as Result<M>;
  }

  /** The calls that `makeCalls` starts share one round trip. The page runs them in order, and stops at a failure. */
  together<T>(deadline: Deadline, makeCalls: () => T): T {
    if (deadline.isOver) this.#flush();
    let share = (_: Promise<PageReply>): void => {};
    this.#sharedReply = new Promise((resolve) => {
      share = resolve;
    });
    try {
      return makeCalls();
    } finally {
      this.#sharedReply = undefined;
      share(this.#sendQueued(deadline));
    }
  }

  /** Sends a call whose outcome does not matter. */
  post<M extends keyof PageApi>(deadline: Deadline, method: M, ...args: Parameters<PageApi[M]>): void {
    this.call(deadline, method, ...args).catch(() => {});
  }

  /** As `post`, but it travels with the next call if one follows at once, and its failure does not stop that call. */
  postWithNext<M extends keyof PageApi>(method: M, ...args: Parameters<PageApi[M]>): void {
    this.#queued.push([method, { ...args }, 'may fail']);
    setTimeout(() => this.#flush());
  }

  /** For `Action` only. The opening travels with the next call, or alone to a child frame that gets no call now. */
  openAction(): void {
    this.#queued.push(['openAction', {}]);
    if (this.frame.parent) queueMicrotask(() => this.#flush());
  }

  /** For `Action` only. The closing travels with the next call if one follows at once, as is usual, or else alone. */
  closeAction(): void {
    this.#queued.push(['closeAction', {}]);
    setTimeout(() => this.#flush());
  }

  /** The match with the words around it, or null. The browser stops a pattern that runs too long. */
  async matchPattern(pattern: string, text: string, deadline: Deadline): Promise<string | null> {
    const calls: PageCall[] = [['matchPattern', [pattern, text]]];
    const expression = `${OBSERVER_GLOBAL}.call(${JSON.stringify(JSON.stringify(calls))})`;
    const params = { expression, uniqueContextId: this.context.uniqueId, awaitPromise: true, timeout: LIMITS.regexMs };
    try {
      const { result } = await this.host.interruptible(this.cdp.send('Runtime.evaluate', params, deadline));
      return resultOf(this.receive(result.value), 0) as string | null;
    } catch (error) {
      if (!(error instanceof ProtocolFailure)) throw error;
      if (CONTEXT_GONE.test(error.reason)) throw pageChanged();
      throw new Failure(
        'invalid_request',
        `the pattern ran for more than ${LIMITS.regexMs} ms`,
        'Avoid nested repeats such as (a+)+',
      );
    }
  }

  /** Loads a script that adds to the observer, once. Few calls need it, so no page load pays for it. */
  async extend(script: string, deadline: Deadline): Promise<void> {
    if (this.#extensions.has(script)) return;
    // A message puts the observer into a document that has none yet.
    await this.#sendQueued(deadline);
    await this.#callFunction(`function () { ${script} }`, [], true, deadline);
    this.#extensions.add(script);
  }

  /** Calls one of the observer's functions that take or give live nodes. */
  callWithNodes(
    name: 'adoptAll' | 'elementOf' | 'idOf' | 'takeClosedRootCandidates',
    args: Protocol.Runtime.CallArgument[],
    deadline: Deadline,
  ): Promise<Protocol.Runtime.RemoteObject> {
    return this.#callFunction(
      `function (...args) { return ${OBSERVER_GLOBAL}.${name}(...args); }`,
      args,
      false,
      deadline,
    );
  }

  /** A handle, in the observer's world, on a node that the browser has named. */
  async resolve(backendNodeId: number, deadline: Deadline): Promise<Protocol.Runtime.CallArgument> {
    const params = { backendNodeId, executionContextId: this.context.id, objectGroup: OBSERVER_GLOBAL };
    const { object } = await this.host.interruptible(this.cdp.send('DOM.resolveNode', params, deadline));
    return { objectId: object.objectId };
  }

  /** Handles keep their nodes alive until this is called. */
  releaseHandles(): void {
    this.cdp.post('Runtime.releaseObjectGroup', { objectGroup: OBSERVER_GLOBAL });
  }

  /**
   * Sends a queued opening or closing by itself, as when no call follows or the next call is too late to be sent. No
   * one waits for the reply, so the watchdog does not time it, and cannot stop a script on a page that a person is using.
   */
  #flush(): void {
    if (this.#queued.length) this.#sendQueued(new Deadline(POST_MS), false).catch(() => {});
  }

  async #sendQueued(deadline: Deadline, isAwaited: boolean = true): Promise<PageReply> {
    const calls = [{ value: JSON.stringify(this.#queued.splice(0)) }];

    let reply = await this.#callFunction(CALL, calls, true, deadline, isAwaited);
    if (reply.value === undefined) {
      // A frame's first, empty document runs no injected script.
      await this.#callFunction(`function () { ${OBSERVER_SOURCE} }`, [], true, deadline, isAwaited);
      reply = await this.#callFunction(CALL, calls, true, deadline, isAwaited);
    }
    return this.receive(reply.value);
  }

  async #callFunction(
    functionDeclaration: string,
    args: Protocol.Runtime.CallArgument[],
    returnByValue: boolean,
    deadline: Deadline,
    isAwaited: boolean = true,
  ): Promise<Protocol.Runtime.RemoteObject> {
    if (this.isGone) throw pageChanged();
    const params = {
      functionDeclaration,
      arguments: args,
      uniqueContextId: this.context.uniqueId,
      awaitPromise: true,
      returnByValue,
      objectGroup: OBSERVER_GLOBAL,
    };
    try {
      const reply = this.cdp.send('Runtime.callFunctionOn', params, deadline);
      const { result, exceptionDetails } = await (isAwaited ? this.host.interruptible(reply) : reply);
      if (!exceptionDetails) return result;
      throw new Failure('detached', 'the element has left the page', 'Use a ref from the latest table');
    } catch (error) {
      throw error instanceof ProtocolFailure && CONTEXT_GONE.test(error.reason) ? pageChanged() : error;
    }
  }

  /** Page data comes in only here, so this is where it is redacted. */
  receive(json: string): PageReply {
    const { secrets } = this.host;
    const redact = (key: string, value: unknown): unknown =>
      typeof value === 'string' && !STRUCTURAL_KEYS.has(key) ? secrets.redact(value) : value;
    const reply: PageReply = JSON.parse(json, secrets.isEmpty ? undefined : redact);
    secrets.recognise(reply.fingerprints ?? []);
    this.hasClosedRootCandidates = reply.hasClosedRootCandidates ?? false;
    this.toolSign = reply.toolSign;
    for (const signal of reply.signals ?? []) this.host.onSignal(signal, this.frame);
    return reply;
  }
}
