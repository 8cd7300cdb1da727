// What goes into an op and what comes out of it.

import type { Deadline } from '../core/deadline.js';
import type { FailureReport } from '../core/failure.js';
import type { KeptValue } from '../observer/kept-model.js';
import type { PageElement } from '../observer/model.js';
import type { Notice, ScriptDialog } from '../observer/observation.js';
import type { ConsentRequest } from '../safety/consent-request.js';
import type { Op } from './schema.js';

/** `pending` says what is about to happen, such as `press "Pay now" on shop.example`. A later answer is of no use. */
export type AskPerson = (pending: string, withinMs: number) => Promise<boolean>;

export interface OpOptions {
  deadline: Deadline;
  /** The element as it was seen, in place of the op's `ref` or `target`. It is re-checked against these facts. */
  element?: PageElement;
  /**
   * The mutation count of the search that has just found `element`. That search then stands in for the re-check,
   * unless the DOM has changed by the time of the input. Leave it out after any wait.
   */
  foundAt?: number;
  /** As `element`, for the place that a drag ends on. */
  dropOn?: PageElement;
  /** The request that the op's `confirm` answers. The op then has consent to nothing else. */
  consentedTo?: ConsentRequest;
  /** Resolve, re-check and run the guards, but send no input. */
  dryRun?: boolean;
  /** For `select`: take only an option whose whole label is the one given. */
  exactOption?: boolean;
  /** For `select`: the field may have no list, and is left as it is unless a press brings up options. */
  onlyIfListed?: boolean;
  /** For `type`: no field was named, and `element` is the one that has the focus. */
  intoFocus?: boolean;
  /** The op before this one closed a list, which a press on a sentence of the page may have been meant to do. */
  isAfterClosing?: boolean;
  /** For `type` with `submit`: other values, which must still stand when Enter is pressed. */
  keptValues?: readonly KeptValue[];
  /** The op turns a list's page for a step that is saved by its words, so no watcher is told of it. */
  isPaging?: boolean;
  /** A run sends the op, and will want a page to look at afterwards. */
  isOfRun?: boolean;
  /** Make a tab that the op opens the current one. */
  followNewTab?: boolean;
  /** The next op answers a dialog, so a navigation that the page holds up with its question has not failed. */
  isDialogNext?: boolean;
  /** A click goes ahead only on a switch for screen readers that no pointer can reach. */
  onlyAsScreenReader?: boolean;
  /** Set by the dispatcher: the call's last input went well, so a message that came and went with it ends a wait. */
  trustsBrief?: boolean;
}

export interface SavedFile {
  path: string;
  /** A copy within the size that model APIs accept. Absent for a PDF. */
  image?: { base64: string; mimeType: string };
}

/** An error in the page's scripts. */
export interface PageError {
  message: string;
  /** The script's address and line. */
  place?: string;
  /** False for an error that the page only logged. */
  isUncaught: boolean;
}

/** A request that an action caused, once it has been answered or has failed. */
export interface SentRequest {
  /** The `action` of the op that caused it. A late answer is reported by a later op. */
  action: number;
  method: string;
  url: string;
  status?: number;
  /** The browser's reason, where no answer reached the page. */
  error?: string;
  hasFailed: boolean;
  /** How an answer with a 2xx status says that the write failed, such as `"ok": false`. */
  refusal?: string;
  /** It was answered with a redirect to a sign-in page, and is itself no part of signing in or out. */
  ledToSignIn?: boolean;
  /** It failed, and the same request, or one that took its place, then worked. */
  wasRetried?: boolean;
  /** It stores something for the user, unlike a read, a beacon or analytics. */
  isWrite: boolean;
  /** It loads a page, in the tab or in a frame. */
  isDocument: boolean;
  isMainFrame: boolean;
  isSameSite: boolean;
}

/** What actions caused beside the page's content. It is for the caller, never for a model. */
export interface Effects {
  errors?: PageError[];
  /** The writes, and the other requests that failed. */
  requests?: SentRequest[];
}

export interface OpResult extends Effects {
  /** As it was asked for: secrets stay placeholders, and text typed into a sensitive field is masked. */
  op: Op;
  ok: boolean;
  ms: number;
  /** Input or a navigation has left for the page, so the op must not be repeated blindly. */
  sent?: boolean;
  /** With a failure: all the input had been sent, and the op failed while it waited or read the result back. */
  fullySent?: boolean;
  /** Numbers the session's ops that were sent. */
  action?: number;
  /** The tab loaded a document during the op. */
  isNewPage?: boolean;
  /** The input was followed by a change to the DOM, a request or a navigation. */
  changed?: boolean;
  /** The element as it was just before the input, with `row`, `sections` and `hints`. */
  element?: PageElement;
  dropOn?: PageElement;
  /** With a point of the viewport: where it lay in `element`, or null if on that element's label. */
  pointInElement?: { x: number; y: number } | null;
  /** What came of the op, in a few words: the value read back, the distance scrolled. */
  detail?: string;
  /** With `select`: the labels of the options that are now chosen. */
  chosen?: string[];
  /** With `select`: the list stayed open after the pick, and the op closed it. */
  hasClosedList?: boolean;
  /** With `type`: the text went in at the caret, and the field kept the rest. */
  atCaret?: boolean;
  /** The control already had the state asked for, or a scroll was at its end. */
  unchanged?: boolean;
  /** Longer output, a line each: a tab list, a script's result. */
  output?: string[];
  file?: SavedFile;
  failure?: FailureReport;
  /** With `ambiguous` or `no_match`: the elements that came closest. */
  candidates?: PageElement[];
  /** With `ambiguous` or `no_match` on an option: the labels of the options that were there. */
  options?: string[];
  /** With `needs_confirmation`: what consent would cover, such as `press "Pay now"`. */
  pending?: string;
  /** With `needs_confirmation`: the same as `pending`, as data. */
  consent?: ConsentRequest;
  /** The first of `errors` and of the failed `requests`, a sentence each. */
  problems?: string[];
  /** The address before and after. */
  fromUrl: string;
  url: string;
  /** A dialog that is open now. */
  dialog?: ScriptDialog;
  notices: Notice[];
}

/** What has come of an op so far. The dispatcher adds the rest of its result. */
export type OpOutcome = Omit<OpResult, 'ok' | 'ms' | 'fromUrl' | 'url' | 'notices'>;

/** Both calls are awaited, and may read the page through the driver. */
export interface OpWatcher {
  /** Just before the first input, once the guards have passed. `op` is unmasked, but for secrets' placeholders. */
  before?(op: Op, element: PageElement | undefined, deadline: Deadline): Promise<void>;
  after?(result: OpResult, deadline: Deadline): Promise<void>;
}
