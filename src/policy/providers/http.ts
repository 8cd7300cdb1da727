// Posts JSON to a model provider, retries, and turns each kind of failure into a `ModelUnavailable`.

import * as z from 'zod';
import type { Deadline } from '../../core/deadline.js';
import { messageOf } from '../../core/failure.js';
import { clip, oneLine, quote } from '../../core/text.js';
import { type ModelUnavailable, type UnavailableReason, WAITING_FOR_MODEL } from '../../runner/decider.js';
import { OVERFLOW, tooSlow, unavailable } from './unavailable.js';

export interface HttpReply {
  status: number;
  /** The header names are in lower case. */
  headers: Record<string, string | string[] | undefined>;
  text: string;
}

/**
 * The HTTP client that providers use. It follows no redirect, so a key goes only to the address that it was meant for.
 */
export interface Http {
  post(url: string, headers: Record<string, string>, body: string, signal: AbortSignal): Promise<HttpReply>;
  /** Opens the connection that the next `post` to this address will use. Sends no key, and never fails. */
  warmUp(url: string): void;
}

export interface Endpoint {
  url: string;
  model: string;
  key?: string;
  /** The time for one attempt. */
  timeoutMs: number;
}

/** The same retry settings as TypeSafe's SDK. */
const RETRY = { retries: 2, firstMs: 500, capMs: 5_000, jitter: 0.25, longestAskedMs: 60_000 };
const MESSAGE_CHARACTERS = 300;

const described = z.object({
  message: z.string().optional(),
  error_type: z.string().optional(),
  code: z.unknown().optional(),
});
const errorBody = z.object({
  detail: z
    .union([z.string(), z.array(z.object({ loc: z.array(z.unknown()), msg: z.string() })), described])
    .optional(),
  error: z.union([z.string(), described]).optional(),
  message: z.string().optional(),
});

export function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function providerMessage(text: string, json: unknown): string {
  if (json === undefined) return /<title[^>]*>([^<]+)/i.exec(text)?.[1] ?? text.replace(/<[^<>]*>/g, ' ');
  // Gemini's compatible endpoint puts its error in a list.
  const body = errorBody.safeParse([json].flat()[0]).data;
  const said = body?.detail ?? body?.error ?? body?.message ?? '';
  if (typeof said === 'string') return said;
  // A schema error also echoes its input, which is page content; only the place and the complaint are kept.
  if (Array.isArray(said)) return said.map(({ loc, msg }) => `${loc.join('.')}: ${msg}`).join('; ');
  return said.message ?? said.error_type ?? '';
}

function reasonFor(status: number, message: string, isWebPage: boolean): UnavailableReason {
  // OpenAI reports an empty account as 429, and Anthropic as 400. Some builds of llama.cpp report overflow as 500.
  if (/exceeded your current quota|credit balance is too low/i.test(message)) return 'no_credits';
  if (status === 500 && OVERFLOW.test(message)) return 'bad_response';
  if (status === 429) return 'rate_limit';
  if (status === 404 || status === 405) return 'not_found';
  if (status === 407 || status === 511 || (status >= 300 && status < 400)) return 'proxy_interstitial';
  if (status >= 500 || status === 408) return 'provider_outage';
  if (isWebPage) return 'proxy_interstitial';
  if (status === 401 || status === 403) return 'auth';
  if (status === 402) return 'no_credits';
  return /unknown model|not a valid model|model.*not (found|exist)/i.test(message) ? 'not_found' : 'bad_response';
}

function askedWaitMs({ headers }: HttpReply): number | undefined {
  const after = String(headers['retry-after']).trim() || 'none';
  const candidates = [
    Number.parseFloat(String(headers['retry-after-ms'])),
    Number(after) * 1000,
    Math.max(0, Date.parse(after) - Date.now()),
  ];
  const ms = candidates.find((candidate) => candidate >= 0);
  return ms !== undefined && ms <= RETRY.longestAskedMs ? ms : undefined;
}

function backOffMs(retry: number): number {
  return Math.min(RETRY.firstMs * 2 ** retry, RETRY.capMs) * (1 - Math.random() * RETRY.jitter);
}

type Attempt = { json: unknown } | { failure: ModelUnavailable; mayRetry: boolean; waitMs?: number };

function classifyReply(reply: HttpReply, { url, key }: Endpoint): Attempt {
  const json = jsonIn(reply.text);
  const error = errorBody.safeParse(json).data?.error;
  const isOk = reply.status >= 200 && reply.status < 300;
  if (isOk && json !== undefined && !error) return { json };

  // OpenRouter reports a fault of the model's host inside an HTTP 200.
  const status = isOk && typeof error === 'object' && typeof error.code === 'number' ? error.code : reply.status;
  const said = oneLine(providerMessage(reply.text, json)) || (isOk ? 'the reply is not JSON' : '');
  const message = key ? said.replaceAll(key, '[key]') : said;
  const reason = reasonFor(status, message, /^\s*</.test(reply.text));
  const detail = `HTTP ${status} from ${new URL(url).host}${message && `: ${quote(message, MESSAGE_CHARACTERS)}`}`;
  const mayRetry =
    (status === 408 || status === 429 || status >= 500) && !['no_credits', 'bad_response'].includes(reason);
  return { failure: unavailable(reason, detail, status, message), mayRetry, waitMs: askedWaitMs(reply) };
}

async function attempt(http: Http, to: Endpoint, body: string, retry: number, deadline: Deadline): Promise<Attempt> {
  const headers: Record<string, string> = {
    'content-type': 'application/json',
    accept: 'application/json',
    'user-agent': `jev-cdp-mcp/${PACKAGE_VERSION}`,
    ...(to.key && { authorization: `Bearer ${to.key}` }),
    ...(retry > 0 && { 'x-typesafe-retry-count': String(retry) }),
  };
  const unreachable = (why: string): Attempt => ({
    failure: unavailable('unreachable', `${new URL(to.url).host}: ${why}`),
    mayRetry: true,
  });
  const abandon = new AbortController();
  const sent = http.post(to.url, headers, body, abandon.signal).then(
    (reply) => classifyReply(reply, to),
    (error) => unreachable(clip(oneLine(messageOf(error)), MESSAGE_CHARACTERS)),
  );
  let outcome: Attempt | undefined;
  try {
    outcome = await deadline.within(to.timeoutMs).allow(sent);
  } finally {
    if (!outcome) abandon.abort();
  }
  if (outcome) return outcome;
  // The provider is at fault only if it was silent for a whole attempt. A shorter wait means the caller's time ran out.
  if (retry === 0) deadline.check(WAITING_FOR_MODEL);
  return { failure: tooSlow(new URL(to.url).host, to.timeoutMs), mayRetry: true };
}

/** Posts a body and returns the reply's JSON, retrying while the deadline has room. Throws `ModelUnavailable`. */
export async function postJson(http: Http, to: Endpoint, body: object, deadline: Deadline): Promise<unknown> {
  deadline.check('asking the model');
  // The API refuses a lone surrogate, which any cut through a page's text can leave.
  const text = JSON.stringify(body, (_name, value) => (typeof value === 'string' ? value.toWellFormed() : value));
  for (let retry = 0; ; retry++) {
    const outcome = await attempt(http, to, text, retry, deadline);
    if ('json' in outcome) return outcome.json;
    const waitMs = outcome.waitMs ?? backOffMs(retry);
    if (!outcome.mayRetry || retry === RETRY.retries || waitMs >= deadline.remainingMs) throw outcome.failure;
    await deadline.sleep(waitMs);
  }
}
