import type { Mock } from '../../browser/network/mocks.js';
import { Failure } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { describeMock } from '../../core/mock-use.js';
import { clip, plural, quote } from '../../core/text.js';
import type { OpContext } from '../op-context.js';
import type { OpOf } from '../schema.js';

const EXAMPLE = 'Write it like {"op": "mock", "url": "/api/items", "status": 500, "body": "{}"}';
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

function refuse(cause: string, next: string = EXAMPLE): never {
  throw new Failure('invalid_request', cause, next);
}

function methodOf(given: string | undefined): string | undefined {
  const method = given?.trim().toUpperCase();
  if (!method || method === '*' || method === 'ANY') return undefined;
  return /^[A-Z-]+$/.test(method) ? method : refuse(`${quote(method)} is not an HTTP method`, 'Give one, such as POST');
}

function headersOf(given: Record<string, unknown>): Record<string, string> {
  const entries = Object.entries(given).map(([name, value]) => {
    if (!TOKEN.test(name) || typeof value === 'object' || /[\0\r\n]/.test(String(value)))
      refuse(`the header ${quote(name)} is malformed`, 'Give each one line of text, like {"retry-after": "30"}');
    return [name.toLowerCase(), String(value)];
  });
  return Object.fromEntries(entries);
}

/** Undefined if the op only resets. */
function mockOf(op: OpOf<'mock'>, mayRunCode: boolean): Mock | undefined {
  const { status, body, abort, delay_ms: delayMs, times } = op;
  const [url = '', headers] = [op.url?.trim(), headersOf(op.headers ?? {})];
  const answers = status !== undefined || Boolean(body) || Object.keys(headers).length > 0;
  if (!answers && !abort && !delayMs)
    return op.reset ? undefined : refuse('mock needs status, body, delay_ms or abort, or else reset');
  if (!url) refuse('mock needs a url: a glob for the requests to take');
  if (url.length > LIMITS.patternCharacters) refuse(`a mock’s url has at most ${LIMITS.patternCharacters} characters`);
  if (/^wss?:/i.test(url)) refuse('a WebSocket cannot be mocked', 'Mock an http or https address');
  if (answers && abort) refuse('a mock cannot both answer and abort', 'Leave out abort, or status, body and headers');
  if (![status ?? 0, times ?? 0].every(Number.isInteger)) refuse('status and times are whole numbers');
  if (!mayRunCode && /script|wasm/i.test(headers['content-type'] ?? '')) {
    const next = 'Ask the user to set JEVMCP_ALLOW_JS=1, or abort the script instead';
    throw new Failure('blocked_by_policy', 'a mock that serves a script runs code in the page', next);
  }
  const rule = { url, method: methodOf(op.method), status: answers ? (status ?? 200) : undefined, delayMs, times };
  return { ...rule, abort: abort || undefined, body: body ?? '', headers, mayRunCode, hits: 0 };
}

export async function mock(ctx: OpContext, op: OpOf<'mock'>): Promise<void> {
  const { session, deadline, host } = ctx;
  const { mocks } = session;
  const added = mockOf(op, host.allowJs);
  const method = methodOf(op.method);
  // A group's mocks end with its tabs.
  mocks.remove(({ tabId }) => tabId !== undefined && !session.tabs.some(({ rootId }) => rootId === tabId));
  if (added && !op.reset && mocks.count >= LIMITS.mocks)
    refuse(`a session holds at most ${LIMITS.mocks} mocks`, 'Drop them with {"op": "mock", "reset": true}');
  if (!(await ctx.begin())) return;
  // A mock may come before the first page. A batch then opens no tab, so that the session can still be isolated.
  if (ctx.options.isOfRun && !session.current && (session.isFork || !session.tabsIn(session.context).length))
    await session.openTab(deadline);
  const tabId = session.isFork ? session.current?.rootId : undefined;
  const before = mocks.count;
  const url = added ? undefined : op.url?.trim();
  const isNamed = (each: Mock): boolean => !url || (each.url === url && (!method || each.method === method));
  if (op.reset) mocks.remove((each) => isNamed(each) && (!session.isFork || each.tabId === tabId));
  if (url && mocks.count === before)
    throw new Failure('no_match', `no mock has the url ${quote(url)}`, 'Give it as it was set, or leave it out');
  if (added) mocks.add({ ...added, tabId });
  await session.updateGuards(deadline);
  if (added && session.tabs.some(({ guard }) => guard.hasEarlierSharedWorker)) {
    const text = 'a shared worker was already running, and no mock reaches it; close its tabs and load the page again';
    session.notify({ kind: 'note', text });
  }
  ctx.outcome.detail = added
    ? clip(host.secrets.redact(describeMock(added)), 200)
    : `${plural(before - mocks.count, 'mock')} dropped`;
}
