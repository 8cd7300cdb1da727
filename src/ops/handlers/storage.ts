// The `storage` op. Replies count and name what was moved, and never show a value.
import type { Context } from '../../browser/storage/context.js';
import { hostOf, isAllowedBy } from '../../browser/storage/cookies.js';
import { describeState, loadablePart, type SiteStorage, siteOf } from '../../browser/storage/site-storage.js';
import type { SavedCookie } from '../../browser/storage/state.js';
import type { Tab } from '../../browser/tab.js';
import { Failure, orNull } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import { requireAccess } from '../access.js';
import type { StorageFiles } from '../host.js';
import type { OpContext } from '../op-context.js';
import type { OpOf } from '../schema.js';

/** What an action covers. */
interface Reach {
  origins: string[];
  hasCookie(cookie: SavedCookie): boolean;
}

function reachOf({ session }: OpContext, sites: ReadonlySet<string> | 'all', more: readonly string[] = []): Reach {
  const { domainPolicy, context } = session;
  const isOnSite = (place: string | SavedCookie): boolean => sites === 'all' || sites.has(siteOf(place));
  return {
    origins: [...new Set([...context.origins, ...more])].filter(
      (each) => isOnSite(each) && !domainPolicy.refusalOf(each),
    ),
    hasCookie: (cookie) => isOnSite(cookie) && isAllowedBy(domainPolicy, cookie),
  };
}

/** The profile also holds sign-ins that have nothing to do with this session, and those are left alone. */
function sitesOf(context: Context): ReadonlySet<string> | 'all' {
  if (context.isIsolated) return 'all';
  const { sites } = context;
  if (sites.size) return sites;
  throw new Failure(
    'invalid_request',
    'this session has visited no site, and the profile’s other sites are left alone',
    'Open the site first. To start signed out, use isolated',
  );
}

function describeSites(sites: ReadonlySet<string> | 'all'): string {
  return sites === 'all' ? 'this isolated session' : quote([...sites].join(', '), 300);
}

/** An adopted tab may be in a private window or another profile, whose cookies are not the ones that we would reach. */
async function refuseOtherProfile({ session: { current, browser }, deadline }: OpContext): Promise<void> {
  if (!current || !browser || current.contextId || (current.isOurs && !current.opener)) return;
  const { root } = browser.connection;
  const [{ targetInfo }, { defaultBrowserContextId: usual }] = await Promise.all([
    root.send('Target.getTargetInfo', { targetId: current.id }, deadline),
    root.send('Target.getBrowserContexts', undefined, deadline),
  ]);
  if (!usual || targetInfo.browserContextId === usual) return;
  throw new Failure(
    'invalid_request',
    'this tab is in a private window or another profile, whose storage is out of reach',
    'Open the site in a new tab',
  );
}

/** Gets consent where it is needed. Gives nothing in a dry run. */
async function begin(ctx: OpContext, label: string, action: string): Promise<SiteStorage | undefined> {
  const { session, host, deadline } = ctx;
  await refuseOtherProfile(ctx);
  if (host.isAttached?.()) await requireAccess(ctx, label, `${action}, in the user’s own browser`);
  return (await ctx.begin()) ? session.storage(deadline) : undefined;
}

/** Runs `expression` in each frame of the tabs that is of one of the origins. sessionStorage is a tab's own. */
async function inFrames(
  ctx: OpContext,
  tabs: readonly Tab[],
  { origins }: Reach,
  expression: string,
): Promise<unknown[]> {
  const answers = tabs.flatMap((tab) =>
    tab.frames.all().flatMap(({ document, pageWorld }) => {
      if (!document || !origins.includes(pageWorld?.origin ?? '')) return [];
      const call = { expression, uniqueContextId: document.context.uniqueId };
      const answer = tab.interruptible(document.cdp.send('Runtime.evaluate', call, ctx.deadline));
      return orNull(answer, 'browser_error', 'page_changed', 'dialog_open', 'tab_crashed');
    }),
  );
  return (await Promise.all(answers)).map((answer) => answer?.result.value);
}

/** Returns how many cookies there were. */
async function empty(ctx: OpContext, storage: SiteStorage, reach: Reach): Promise<number> {
  const { session } = ctx;
  await inFrames(ctx, session.tabsIn(session.context), reach, 'sessionStorage.clear()');
  await storage.clearOrigins(reach.origins);
  return storage.cookies.remove(reach.hasCookie);
}

function reloadHint({ session }: OpContext): string {
  return session.current?.url.startsWith('http') ? '; an open page may need a reload' : '';
}

async function save(ctx: OpContext, files: StorageFiles, given: string): Promise<void> {
  const { session, outcome } = ctx;
  const sites = sitesOf(session.context);
  const path = await files.placeFor(given);
  const storage = await begin(
    ctx,
    'save storage',
    `save the sign-ins of ${describeSites(sites)} to ${quote(path, 300)}`,
  );
  if (!storage) return;
  const reach = reachOf(ctx, sites);
  const { state, notes } = await storage.read(reach.origins, reach.hasCookie);
  await files.write(path, state);
  if ((await inFrames(ctx, session.current ? [session.current] : [], reach, 'sessionStorage.length')).some(Boolean))
    notes.push('the tab’s sessionStorage was left out, as the format has no place for it');
  outcome.detail = `saved ${describeState(state)} to ${path}`;
  outcome.output = notes;
}

async function load(ctx: OpContext, files: StorageFiles, given: string): Promise<void> {
  const { session, outcome } = ctx;
  const file = await files.read(given);
  const { state, notes } = loadablePart(file.state, session.domainPolicy);
  const origins = state.origins.map(({ origin }) => origin);
  // The sites of expired cookies count too, or the user who was signed in before would stay so.
  const cookies = file.state.cookies.filter((cookie) => isAllowedBy(session.domainPolicy, cookie));
  const sites = new Set([...origins, ...cookies].map(siteOf));
  const action = `replace the sign-ins of ${describeSites(sites)} with those in ${quote(file.path, 300)}`;
  const storage = await begin(ctx, 'load storage', action);
  if (!storage) return;
  await empty(ctx, storage, reachOf(ctx, sites, origins));
  for (const origin of origins) session.context.origins.add(origin);
  for (const cookie of cookies) session.context.called.add(`https://${hostOf(cookie)}`);
  const taken = await storage.write(state);
  outcome.detail = `loaded ${describeState(taken.state)} from ${file.path}${reloadHint(ctx)}`;
  outcome.output = [...notes, ...taken.notes];
}

async function clear(ctx: OpContext): Promise<void> {
  const sites = sitesOf(ctx.session.context);
  const storage = await begin(ctx, 'clear storage', `clear the cookies and storage of ${describeSites(sites)}`);
  if (!storage) return;
  const reach = reachOf(ctx, sites);
  const cookies = plural(await empty(ctx, storage, reach), 'cookie');
  ctx.outcome.detail = `cleared ${cookies} and the storage of ${plural(reach.origins.length, 'origin')}${reloadHint(ctx)}`;
}

export async function storage(ctx: OpContext, { action, path = '' }: OpOf<'storage'>): Promise<void> {
  const files = ctx.host.files?.storage;
  if (!files) throw new Failure('blocked_by_policy', 'storage cannot be used from here', 'Use it through the server');
  if (action === 'clear' && path.trim())
    throw new Failure('invalid_request', 'clear empties the browser’s storage, and takes no path', 'Leave path out');
  if (action === 'clear') return clear(ctx);
  if (!path.trim()) {
    const example = JSON.stringify({ op: 'storage', action, path: 'ada' });
    throw new Failure('invalid_request', `${action} needs a path`, `Give a name or a file, as in ${example}`);
  }
  return (action === 'save' ? save : load)(ctx, files, path.trim());
}
