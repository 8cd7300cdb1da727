// Follows what the actions of a call cause beside the page's content: errors, failed requests and writes.

import { type ConsoleMessage, isError } from '../../browser/devtools/console-log.js';
import { hasFailed, type LoggedRequest } from '../../browser/devtools/network-log.js';
import type { Origin } from '../../browser/devtools/source-maps.js';
import type { Tab } from '../../browser/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { clip } from '../../core/text.js';
import { redact } from '../redact.js';
import type { Op, OpName } from '../schema.js';
import type { Effects, OpOutcome, PageError, SentRequest } from '../types.js';
import { type Answer, readAnswer } from './answers.js';
import { describeMessage, wordsOf } from './console.js';
import { describeRequest } from './network.js';
import { isIncidental, isSuperseded, type Write } from './side-writes.js';
import { originsOfErrors } from './stacks.js';
import { isSameSite, isWrite, type RequestCause } from './writes.js';

const PROBLEMS_TOLD = 3;
const MOST_KEPT = 20;
const TYPED_KEPT = 30;
const NAVIGATIONS: readonly OpName[] = ['nav', 'back', 'forward', 'reload', 'tab'];
const CHOICES: readonly OpName[] = ['select', 'toggle', 'upload'];
const PASSIVE: readonly OpName[] = ['type', 'hover', 'scroll'];
/** We, or the browser's own rules for private networks and advertisements, stopped the request. */
const STOPPED_BY_US = /BLOCKED_BY_CLIENT|blocked: inspector/;
const SIGN_IN_PATH = /[/-](?:(?:sign|log)[_-]?(?:in|on)|sessions?\/new|authorize)(?:\.\w+)?\/?$/i;
const ACCOUNT_PATH = /(?:sign|log)[_-]?(?:in|on|up|out|off)|regist|password|forgot|reset|\b(?:o?auth|sso|saml)\b/i;
const ICON = /favicon|apple-touch-icon/i;

interface Cause extends RequestCause {
  action: number;
  isNavigation: boolean;
  loaded: Set<string>;
  /** The labels of the boxes, lists and options that have lately been set. */
  chosen: readonly string[];
  writes: Followed[];
}

interface Followed {
  tab: Tab;
  entry: LoggedRequest;
  cause: Cause;
  isWrite: boolean;
  answer?: Answer;
}

function isProblem(entry: LoggedRequest): boolean {
  const isIcon = entry.type === 'Other' && (ICON.test(entry.request.url) || entry.request.method === 'GET');
  return hasFailed(entry) && !isIcon && entry.type !== 'Preflight' && !STOPPED_BY_US.test(entry.error ?? '');
}

function wentWrong({ entry, answer }: Followed): boolean {
  return isProblem(entry) || answer?.refusal !== undefined;
}

function hasWorked(followed: Followed): boolean {
  return followed.entry.response !== undefined && !wentWrong(followed);
}

function toWrite({ entry: { number, request, response }, answer }: Followed): Write {
  const { method, url, postData, hasPostData } = request;
  const body = postData ?? (hasPostData ? undefined : '');
  return { number, method, url, body, status: response?.status, ids: answer?.ids ?? [] };
}

/** What the other writes of its input make of a write that failed. */
function weigh(followed: Followed): Partial<Pick<SentRequest, 'isWrite' | 'wasRetried'>> {
  const { cause, entry, isWrite, answer } = followed;
  if (!isWrite || !isProblem(entry) || answer?.refusal || entry.type === 'Document') return {};
  const [failed, worked] = [toWrite(followed), cause.writes.filter(hasWorked).map(toWrite)];
  if (isSuperseded(failed, worked, cause)) return { wasRetried: true };
  return isIncidental(failed, worked, cause, cause.chosen) ? { isWrite: false } : {};
}

function isAnswered({ response, error }: LoggedRequest): boolean {
  return response !== undefined || error !== undefined;
}

export function toPageError(tab: Tab, message: ConsoleMessage, origin?: Origin): PageError {
  const at = origin?.place ?? message.stack[0];
  const place = at && `${tab.shown(at.url)}:${at.line + 1}${origin?.isGenerated ? ' (in generated code)' : ''}`;
  return { message: wordsOf(tab, message), place, isUncaught: message.level === 'uncaught' };
}

function leadsToSignIn({ request, response }: LoggedRequest): boolean {
  const [, location] = Object.entries(response?.headers ?? {}).find(([name]) => /^location$/i.test(name)) ?? [];
  if (!location || !response || response.status < 300) return false;
  return SIGN_IN_PATH.test(withoutQuery(location)) && !ACCOUNT_PATH.test(request.url.replace(/^\w+:\/\/[^/]*/, ''));
}

function toSentRequest(followed: Followed): SentRequest {
  const { tab, entry, cause, isWrite, answer } = followed;
  const { method, url } = entry.request;
  return {
    action: cause.action,
    method,
    url: clip(tab.shown(url), 2_000),
    status: entry.response?.status,
    error: entry.response && !entry.error?.startsWith('CORS') ? undefined : entry.error,
    hasFailed: wentWrong(followed),
    refusal: answer?.refusal,
    ledToSignIn: leadsToSignIn(entry) || undefined,
    isWrite,
    isDocument: entry.type === 'Document',
    isMainFrame: entry.frameId === tab.id,
    isSameSite: cause.isNavigation && entry.type === 'Document' ? true : isSameSite(url, cause.pageUrl),
  };
}

/** Long numbers are left out, since they are usually times that defeat caches. */
function signatureOf({ request }: LoggedRequest): string {
  return `${request.method} ${request.url} ${request.postData}`.replace(/\d{9,}/g, '');
}

/** Whether two requests are the same but for their headers, as a request and its retry are. */
function isRetry(first: LoggedRequest, second: LoggedRequest): boolean {
  const key = ({ request }: LoggedRequest): string => `${request.method} ${request.url} ${request.postData}`;
  return second.number > first.number && key(first) === key(second);
}

/**
 * Everything from a call's first input to its end counts as caused by the call, since a write may follow a timer or be
 * answered late. What happens between calls is the page's own doing.
 */
export class ProblemWatcher {
  /** Counts the ops that have sent input. */
  #actions = 0;
  #call: Deadline | undefined;
  #cause: Cause | undefined;
  #typed: string[] = [];
  #chosen: string[] = [];
  #cursors = new Map<Tab, { messages: number; requests: number }>();
  #requests: Followed[] = [];
  readonly #writes = new WeakSet<LoggedRequest>();
  #messages: { tab: Tab; message: ConsoleMessage }[] = [];

  /** Comes before an op. The ops of one call are known by their deadline. */
  begin(tab: Tab | undefined, call: Deadline): void {
    if (call !== this.#call) {
      this.#call = call;
      this.#cause = undefined;
      this.#cursors.clear();
      this.#messages = [];
      // The answer to a write is still news when it comes in a later call.
      this.#requests = this.#requests.filter(({ isWrite }) => isWrite);
    }
    if (tab && !this.#cursors.has(tab)) this.#cursors.set(tab, countsOf(tab));
    this.#gather();
  }

  /** Comes after an op that sent input. `tabs` are those that it used or opened. Returns the action's number. */
  noteInput(op: Op, { element, chosen = [] }: OpOutcome, fromUrl: string, tabs: readonly Tab[]): number {
    if (op.op === 'type' && op.text) this.#typed = [...this.#typed, op.text].slice(-TYPED_KEPT);
    if (CHOICES.includes(op.op)) this.#chosen = [...this.#chosen, element?.name ?? '', ...chosen].slice(-TYPED_KEPT);
    for (const tab of tabs) if (!this.#cursors.has(tab)) this.#cursors.set(tab, { messages: 0, requests: 0 });
    const isNavigation = NAVIGATIONS.includes(op.op);
    this.#cause = {
      action: ++this.#actions,
      isNavigation,
      loaded: new Set(),
      pageUrl: isNavigation ? (tabs[0]?.url ?? fromUrl) : fromUrl,
      label: element?.name ?? '',
      isPassive: PASSIVE.includes(op.op) && !(op.op === 'type' && op.submit),
      typed: this.#typed,
      chosen: this.#chosen,
      writes: [],
    };
    return this.#actions;
  }

  /** Whether this call has sent input, and every write of its last input has worked. */
  hasSoundInput(call: Deadline): boolean {
    if (call !== this.#call) return false;
    this.#gather();
    return this.#cause?.writes.every((each) => hasWorked(each) || Object.keys(weigh(each)).length > 0) === true;
  }

  /** Whether the last input has caused a write. */
  get hasWritten(): boolean {
    this.#gather();
    return Boolean(this.#cause?.writes.length);
  }

  /** How many writes have had no answer yet. */
  get unansweredWrites(): number {
    this.#gather();
    return this.#requests.filter(({ tab, entry, isWrite }) => isWrite && !isAnswered(entry) && isLive(tab, entry))
      .length;
  }

  /** What has come of the call's actions since the last take, masked. It is left out if it cannot be masked. */
  async take(tab: Tab | undefined, deadline: Deadline): Promise<Effects & { problems?: string[] }> {
    this.#gather();
    const answered = this.#requests.filter(({ entry }) => isAnswered(entry));
    this.#requests = this.#requests.filter(({ tab, entry }) => !isAnswered(entry) && isLive(tab, entry));
    const messages = this.#messages.splice(0).slice(0, MOST_KEPT);
    // A page under a dialog is stopped, and cannot hand over a body.
    const readable = answered.filter(({ tab, isWrite }) => isWrite && !tab.dialogs.current);
    await Promise.all(
      readable.map(async (each) => {
        each.answer = await readAnswer(each.entry, deadline);
      }),
    );
    const failed = answered.filter(wentWrong);
    const writes = answered.filter(({ entry, isWrite }) => isWrite && (isProblem(entry) || entry.response));
    const told = new Set([...writes, ...failed.slice(0, MOST_KEPT)]);
    const wasRetried = ({ entry }: Followed): boolean =>
      answered.some((other) => hasWorked(other) && isRetry(entry, other.entry));
    const requests = answered
      .filter((each) => told.has(each))
      .map((each) => ({
        ...toSentRequest(each),
        wasRetried: (wentWrong(each) && wasRetried(each)) || undefined,
        ...weigh(each),
      }));
    if (!messages.length && !failed.length) {
      // Only the page knows all that is sensitive, and asking it would cost a round trip, so the query is dropped.
      return requests.length ? { requests: requests.map((each) => ({ ...each, url: withoutQuery(each.url) })) } : {};
    }
    const origins = await Promise.all(
      messages.map(async ({ tab, message }) => (await originsOfErrors(tab, [message], deadline))[0]),
    );
    const texts = {
      urls: requests.map(({ url }) => url),
      errors: messages.map(({ tab, message }, at) => toPageError(tab, message, origins[at])),
      problems: [
        ...messages
          .slice(0, PROBLEMS_TOLD)
          .map(({ tab, message }, at) => `console ${describeMessage(tab, message, origins[at])}`),
        ...failed.slice(0, PROBLEMS_TOLD).map(({ tab, entry }) => `failed request ${describeRequest(tab, entry)}`),
      ],
    };
    const masked = tab && (await redact({ tab, deadline }, texts).catch(() => undefined));
    return {
      errors: masked?.errors.length ? masked.errors : undefined,
      // A write that failed has to be known even if its address cannot be told.
      requests: requests.length ? requests.map((each, at) => ({ ...each, url: masked?.urls[at] ?? '' })) : undefined,
      problems: masked?.problems,
    };
  }

  /** Gives what the tabs have logged since the last look to the last input. */
  #gather(): void {
    const cause = this.#cause;
    for (const [tab, since] of this.#cursors) {
      const { console, network } = tab.devtools;
      this.#cursors.set(tab, countsOf(tab));
      if (!cause) continue;
      for (const message of console.messages)
        if (message.number > since.messages && isError(message) && !message.isNetwork)
          this.#messages.push({ tab, message });
      for (const entry of network.requests) {
        if (entry.number <= since.requests) continue;
        if (this.#isWrite(tab, entry, cause)) this.#writes.add(entry);
        if (entry.type === 'Document') cause.loaded.add(entry.requestId);
        const followed = { tab, entry, cause, isWrite: this.#writes.has(entry) };
        this.#requests.push(followed);
        if (followed.isWrite) cause.writes.push(followed);
      }
    }
  }

  /** What a page sends as it loads is not the user's write, and nor is what it also sends unasked, as a poll. */
  #isWrite({ devtools }: Tab, entry: LoggedRequest, cause: Cause): boolean {
    const { type, loaderId, request } = entry;
    const { method, url, postData: body = '', headers } = request;
    if (cause.isNavigation || (type !== 'Document' && cause.loaded.has(loaderId))) return false;
    const hasAuthorization = Object.keys(headers).some((name) => /^authorization$/i.test(name));
    if (!isWrite({ method, url, body, hasAuthorization, type }, cause)) return false;
    const isUnaskedTwin = (other: LoggedRequest): boolean =>
      other.number < entry.number &&
      other.loaderId === loaderId &&
      !this.#writes.has(other) &&
      signatureOf(other) === signatureOf(entry);
    // One twin may be the page's first save, or an earlier write that was sent after its call had ended.
    const twins = type === 'Document' ? [] : devtools.network.requests.filter(isUnaskedTwin);
    return twins.length < 2;
  }
}

function countsOf({ devtools }: Tab): { messages: number; requests: number } {
  return { messages: devtools.console.count, requests: devtools.network.count };
}

/** Whether an answer can still come. A request ends unannounced when its page goes. */
function isLive(tab: Tab, entry: LoggedRequest): boolean {
  return !tab.cdp.isClosed && !entry.cdp.isClosed && !entry.isEarlier;
}

export function withoutQuery(url: string): string {
  return url.replace(/[?#].*/s, '');
}
