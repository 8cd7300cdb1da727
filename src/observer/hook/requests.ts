// Carries a cause across a request, and tells the server of the requests that no input caused.
import { action, type Cause, currentCause, enter, LOAD, NO_ACTION, passOn } from './causes.js';
import { RequestCause } from './events.js';
import { apply, type Wrapper, wrap } from './natives.js';
import { countStep } from './outside-work.js';

const { then } = Promise.prototype;
const BODY_READERS = ['json', 'text', 'blob', 'arrayBuffer'];

/** The keys are written out, since a call stack shows a function's name only if the source has it. */
const SENDERS: Record<(typeof RequestCause)[keyof typeof RequestCause], Wrapper> = {
  'jevcdp:background': (native, self, args) => apply(native, self, args),
  'jevcdp:load': (native, self, args) => apply(native, self, args),
};

function senderFor(cause: Cause): Wrapper {
  countStep();
  if (cause.action !== action || action === NO_ACTION) return SENDERS[RequestCause.background];
  return action === LOAD ? SENDERS[RequestCause.load] : apply;
}

/** The cause of a response's handlers. A long timer after a write is a toast's, and no debounce. */
function afterRequest(cause: Cause, isWrite: boolean, url: string = ''): Cause {
  if (isWrite) cause.wroteTo = url;
  const { action, depth, delays, sinceAdoption } = cause;
  return { action, depth, delays, sinceAdoption, followsResponse: true, isTyping: cause.isTyping && !isWrite };
}

/** A promise that settles as `promise` does, and whose callbacks have this cause. */
function carry(promise: unknown, cause: Cause): unknown {
  const fulfilled = (value: unknown): unknown => {
    enter(cause);
    return value;
  };
  const rejected = (error: unknown): never => {
    enter(cause);
    throw error;
  };
  return apply(then, promise, [fulfilled, rejected]);
}

export function watchRequests(): void {
  wrap(window, 'fetch', (native, self, args) => {
    const [resource, options] = args as [(Partial<Request> & (object | string)) | undefined, RequestInit | undefined];
    const url = typeof resource === 'string' ? resource : resource?.url;
    const cause = currentCause();
    const isWrite = !/^(?:GET|HEAD)$/i.test(options?.method ?? resource?.method ?? 'GET');
    return carry(senderFor(cause)(native, self, args), afterRequest(cause, isWrite, url));
  });
  for (const reader of BODY_READERS) {
    wrap(Response.prototype, reader, (native, self, args) => carry(apply(native, self, args), currentCause()));
  }
  wrap(XMLHttpRequest.prototype, 'send', (native, self, args) => {
    const cause = currentCause();
    if (self instanceof EventTarget) passOn(self, afterRequest(cause, Boolean(args[0])));
    return senderFor(cause)(native, self, args);
  });
}
