// Which errors and requests a check goes by: those of a run, or else those of the present page.
import type { AuditedRequest, AuditLog } from '../browser/devtools/audit-log.js';
import type { Tab } from '../browser/tab.js';
import { clip } from '../core/text.js';
import { parseUrl } from '../safety/hosts.js';
import type { CheckContext } from './check-context.js';

/** How long after its start a request's answer is waited for. */
const ANSWER_MS = 8_000;
/** How long a busy worker is given to get to its messages. */
const WORKER_TURN_MS = 1_000;

export interface AuditScope {
  /** Such as "since the run began". */
  words: string;
  tabs: Tab[];
  logs: AuditLog[];
  since: number;
  covers(entry: { at: number; tabId: string; id?: string }): boolean;
}

export function scopeOf({ session, runStart }: CheckContext): AuditScope {
  const tab = session.requireTab();
  if (runStart === undefined) return pageScope(tab);
  const tabs = [...new Set([tab, ...session.usedTabs.since(runStart)])];
  const logs = [...new Set(tabs.map(({ audit }) => audit.log))];
  return { words: 'since the run began', tabs, logs, since: runStart, covers: ({ at }) => at >= runStart };
}

export function pageScope(tab: Tab): AuditScope {
  const { page, log } = tab.audit;
  const covers: AuditScope['covers'] = ({ at, tabId, id = '' }) =>
    tabId === tab.id && (at >= page.at || id === page.loaderId);
  return { words: 'since the page began', tabs: [tab], logs: [log], since: page.at, covers };
}

/** Waits for the answers that are due to the requests that `matters`, and gives those that still have none. */
export function unanswered(
  scope: AuditScope,
  matters: (request: AuditedRequest) => boolean,
  ctx: CheckContext,
): Promise<AuditedRequest[]> {
  return waitWhile(scope, (request) => request.awaitedOn !== undefined && matters(request), ctx);
}

/** Lets the workers start, and take the messages that they have been sent. */
export async function awaitWorkers(scope: AuditScope, ctx: CheckContext): Promise<void> {
  await waitWhile(scope, ({ isStartingWorker, error }) => isStartingWorker === true && !error, ctx);
  const limit = ctx.deadline.within(Math.min(WORKER_TURN_MS, ctx.deadline.remainingMs / 2));
  const turn = { expression: 'new Promise((resolve) => setTimeout(resolve))', awaitPromise: true, silent: true };
  await Promise.allSettled(
    scope.logs.flatMap(({ workers }) => [...workers].map((cdp) => cdp.send('Runtime.evaluate', turn, limit))),
  );
}

/** Gives the requests that are open now, and still are when their time is up. */
async function waitWhile(
  { logs, covers }: AuditScope,
  isOpen: (request: AuditedRequest) => boolean,
  { deadline }: CheckContext,
): Promise<AuditedRequest[]> {
  const open = logs.flatMap(({ requests }) => requests.filter((it) => covers(it) && isOpen(it)));
  const left = (): AuditedRequest[] => open.filter(isOpen);
  if (!open.length) return [];
  const dueMs = Math.max(...open.map(({ at }) => at)) + ANSWER_MS - performance.now();
  const stops: (() => void)[] = [];
  const answered = new Promise<void>((resolve) => {
    for (const { changed } of logs) stops.push(changed.on(() => left().length || resolve()));
  });
  await deadline
    .within(Math.max(0, Math.min(dueMs, deadline.remainingMs / 2)))
    .allow(answered)
    .finally(() => {
      for (const stop of stops) stop();
    });
  return left();
}

async function hasUnwatchedWorker(tab: Tab, since: number, { session, deadline }: CheckContext): Promise<boolean> {
  const { workersWatchedFrom = Number.POSITIVE_INFINITY, serviceOrigins } = tab.audit;
  if (workersWatchedFrom <= since) return false;
  const origins = tab.frames.present().flatMap(({ pageWorld }) => pageWorld?.origin ?? []);
  // An idle service worker is stopped, and is then no longer listed.
  if (origins.some((origin) => serviceOrigins.has(origin))) return true;
  const filter = [{ type: 'page' }, { type: 'shared_worker' }, { type: 'service_worker' }];
  const { targetInfos = [] } =
    (await session.browser?.connection.root.send('Target.getTargets', { filter }, deadline)) ?? {};
  const own = targetInfos.find(({ targetId }) => targetId === tab.id);
  return targetInfos.some(
    ({ type, url, browserContextId }) =>
      type.endsWith('worker') &&
      browserContextId === own?.browserContextId &&
      origins.includes(parseUrl(url)?.origin ?? ''),
  );
}

/** Why the logs may lack an entry of that kind, if they may. */
export async function whyIncomplete(
  { tabs, logs, since }: AuditScope,
  kind: 'error' | 'request',
  ctx: CheckContext,
): Promise<string | undefined> {
  if (logs.some(({ dropped }) => dropped[kind] >= since)) return `there were more ${kind}s than are kept`;
  if (ctx.runStart !== undefined && ctx.session.usedTabs.forgottenAt >= since)
    return 'the run used other tabs before this check was given; start it again with the check';
  for (const tab of tabs) {
    const { page, watchedFrom } = tab.audit;
    if (ctx.runStart === undefined ? !page.isWhole : watchedFrom > since)
      return 'the page was not watched from its start; reload it and check again';
    if (await hasUnwatchedWorker(tab, since, ctx)) {
      await ctx.session.watchWorkers(ctx.deadline);
      return 'the page has a shared or service worker that was not watched; it now is, so reload and check again';
    }
  }
  return undefined;
}

/** Such as `500 GET https://shop.example/api/items (mocked)`. */
export function describeAudited(tab: Tab, { logs }: AuditScope, request: AuditedRequest): string {
  const { id, method, url, status, error, answeredBy } = request;
  const outcome = [status, error !== 'net::ERR_ABORTED' || !status ? error : ''].filter(Boolean).join(' ');
  const source = logs.some((log) => log.isMocked(id)) ? ' (mocked)' : answeredBy ? ` (from ${answeredBy})` : '';
  return `${outcome || 'unanswered'} ${method} ${clip(tab.shown(url), 160)}${source}`;
}
