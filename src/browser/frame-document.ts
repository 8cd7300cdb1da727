import type { Protocol } from 'devtools-protocol';
import { type CdpSession, ProtocolFailure } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import type { PageApi } from '../observer/page/api.js';
import { OBSERVER_GLOBAL, type PageReply, type PageSignal, STRUCTURAL_KEYS } from '../observer/page-protocol.js';
import type { Secrets } from '../safety/secrets.js';
import type { Frame } from './frame-tree.js';

const CALL = `function (method, args) { return globalThis.${OBSERVER_GLOBAL}?.call(method, args); }`;
const CONTEXT_GONE = /context|navigated|closed|collected|No frame|not found|detached/i;

type Result<M extends keyof PageApi> = Awaited<ReturnType<PageApi[M]>>;

export interface DocumentHost {
  secrets: Secrets;
  /** Ends a wait as soon as a dialog stops the page, or the tab dies. */
  interruptible<T>(work: Promise<T>): Promise<T>;
  onSignal(signal: PageSignal, frame: Frame): void;
}

export function pageChanged(): Failure {
  return new Failure('page_changed', 'the page has been replaced', 'Use a ref from the latest table');
}

/** One document in one frame, reached through the observer in its isolated world. */
export class FrameDocument {
  /** The refs given to its elements, by their ids in the page. */
  readonly refs = new Map<number, string>();
  /** The names of the `iframe` elements around it, innermost first, as they were last read. */
  frameNames: string[] = [];
  isGone = false;
  /** The observer has met elements that may hold closed shadow roots. */
  hasSuspects = false;

  constructor(
    readonly frame: Frame,
    readonly cdp: CdpSession,
    readonly context: Protocol.Runtime.ExecutionContextDescription,
    private readonly host: DocumentHost,
  ) {}

  /** Page data comes in only here, so this is where it is redacted. */
  async call<M extends keyof PageApi>(
    deadline: Deadline,
    method: M,
    ...args: Parameters<PageApi[M]>
  ): Promise<Result<M>> {
    const values = [method, JSON.stringify({ ...args })].map((value) => ({ value }));
    let reply = await this.#callFunction(CALL, values, true, deadline);
    if (reply.value === undefined) {
      // A frame's first, empty document runs no injected script.
      await this.#callFunction(`function () { ${OBSERVER_SCRIPT} }`, [], true, deadline);
      reply = await this.#callFunction(CALL, values, true, deadline);
    }
    return this.#parse(reply.value) as Result<M>;
  }

  /** Sends a call whose outcome does not matter. */
  post<M extends keyof PageApi>(deadline: Deadline, method: M, ...args: Parameters<PageApi[M]>): void {
    this.call(deadline, method, ...args).catch(() => {});
  }

  /** The match with the words around it, or null. The browser stops a pattern that runs too long. */
  async matchPattern(pattern: string, text: string, deadline: Deadline): Promise<string | null> {
    const expression = `${OBSERVER_GLOBAL}.call('matchPattern', ${JSON.stringify(JSON.stringify([pattern, text]))})`;
    const params = { expression, uniqueContextId: this.context.uniqueId, awaitPromise: true, timeout: LIMITS.regexMs };
    try {
      const { result } = await this.host.interruptible(this.cdp.send('Runtime.evaluate', params, deadline));
      return this.#parse(result.value) as string | null;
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

  /** Calls one of the observer's functions that take or give live nodes. */
  callWithNodes(
    name: 'adoptAll' | 'elementOf' | 'idOf' | 'takeSuspects',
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

  async #callFunction(
    functionDeclaration: string,
    args: Protocol.Runtime.CallArgument[],
    returnByValue: boolean,
    deadline: Deadline,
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
      const { result, exceptionDetails } = await this.host.interruptible(
        this.cdp.send('Runtime.callFunctionOn', params, deadline),
      );
      if (!exceptionDetails) return result;
      throw new Failure('detached', 'the element has left the page', 'Use a ref from the latest table');
    } catch (error) {
      throw error instanceof ProtocolFailure && CONTEXT_GONE.test(error.reason) ? pageChanged() : error;
    }
  }

  #parse(json: string): unknown {
    const { secrets } = this.host;
    const redact = (key: string, value: unknown): unknown =>
      typeof value === 'string' && !STRUCTURAL_KEYS.has(key) ? secrets.redact(value) : value;
    const {
      value,
      failure,
      hasSuspects,
      signals = [],
      fingerprints = [],
    }: PageReply = JSON.parse(json, secrets.isEmpty ? undefined : redact);
    secrets.recognise(fingerprints);
    if (failure) throw new Failure(failure.code, failure.cause, failure.next);
    this.hasSuspects = hasSuspects ?? false;
    for (const signal of signals) this.host.onSignal(signal, this.frame);
    return value;
  }
}
