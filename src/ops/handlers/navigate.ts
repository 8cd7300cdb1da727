import { NAVIGATION_MS } from '../../browser/activity.js';
import type { Tab } from '../../browser/tab.js';
import { Failure, hasCode } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { toUrl } from '../../safety/domains.js';
import type { OpContext } from '../op-context.js';
import type { OpOf } from '../schema.js';

const LOAD_REMEDIES: [RegExp, string][] = [
  [/CONNECTION_REFUSED/, 'Check that the server is running, and on that port'],
  [/NAME_NOT_RESOLVED/, 'Check the spelling of the host, and the network'],
  [/CERT_/, 'For a local certificate, the user can set JEVMCP_IGNORE_CERT_ERRORS=1'],
  [/SSL_PROTOCOL/, 'Try http:// in place of https://'],
  [
    /BLOCKED_BY_CLIENT/,
    'The browser itself refused it. Try https://; for a site that has none, the user can turn off “Always use secure connections” at chrome://settings/security. An extension may also block it',
  ],
];

function loadFailure(url: string, reason: string): Failure {
  const remedy = LOAD_REMEDIES.find(([sign]) => sign.test(reason))?.[1] ?? 'Check the address, then try again';
  return new Failure('navigation_failed', `${quote(url, 200)} could not be loaded: ${reason}`, remedy);
}

function neverLeft(why: string, next: string): Failure {
  return new Failure('navigation_failed', `the tab stayed on its page: ${why}`, next);
}

/** Starts a navigation, and waits for that same navigation to arrive and settle. */
async function navigateAndSettle(ctx: OpContext, start: () => Promise<unknown>): Promise<void> {
  const { tab } = ctx;
  const [commits, from] = [tab.activity.commits, tab.frames.main.url];
  try {
    await ctx.send(() => {
      tab.activity.expect(tab.id, 'navigation', NAVIGATION_MS);
      tab.frames.main.document?.post(ctx.deadline, 'beginInput');
      return tab.interruptible(start());
    });
    await ctx.settle();
  } catch (error) {
    const { type, message = '' } = tab.dialogs.current ?? {};
    const hasLeft = tab.activity.commits !== commits || tab.frames.main.url !== from;
    const isAnsweredNext = type === 'beforeunload' && ctx.options.isDialogNext;
    // A request for a password comes from the address that was asked for.
    if (hasCode(error, 'dialog_open') && type && type !== 'auth' && !hasLeft && !isAnsweredNext) {
      throw type === 'beforeunload'
        ? neverLeft('it asks whether to leave', 'Answer with the dialog op: accept=true leaves, and false stays')
        : neverLeft(
            `it holds the tab with the ${type} ${quote(message)}`,
            'Answer it, or close the tab and open a new one',
          );
    }
    if (!hasCode(error, 'timeout', 'cancelled')) throw error;
    tab.cdp.post('Page.stopLoading');
    if (error.code === 'cancelled') throw error;
    throw new Failure(
      'timeout',
      'the page did not arrive in time, and loading was stopped',
      'Check that the server answers, then try again',
    );
  }
  // The browser draws its own page for an HTTP error with no body; that is the server's answer, not a failure to load.
  if (tab.response.error && !tab.response.status && tab.activity.commits !== tab.action.commitsAtStart)
    throw loadFailure(tab.url, tab.response.error);
}

/** A person who types an address leaves whatever dialog is up. */
async function leaveDialog(ctx: OpContext, tab: Tab): Promise<void> {
  const dialog = tab.dialogs.current;
  if (!dialog) return;
  await tab.dialogs.answer({ accept: false }, ctx.deadline);
  ctx.session.notify({
    kind: 'note',
    text: `the open ${dialog.type} dialog was dismissed: ${quote(dialog.message)}`,
  });
}

/** The address to load, once it has passed the domain policy. */
export function permittedUrl(ctx: OpContext, typed: string): string {
  if (ctx.host.secrets.hasPlaceholder(typed)) {
    throw new Failure('blocked_by_policy', 'a secret cannot go into an address', 'Type it into a field');
  }
  const url = toUrl(typed);
  ctx.session.domainPolicy.assertAllowed(url);
  return url;
}

export async function load(ctx: OpContext, url: string): Promise<void> {
  const { tab } = ctx;
  await leaveDialog(ctx, tab);
  const { commits } = tab.activity;
  const earlierDownload = ctx.session.downloads.at(-1);
  let wasAborted = false;
  await navigateAndSettle(ctx, async () => {
    const { loaderId, errorText, isDownload } = await tab.cdp.send(
      'Page.navigate',
      { url },
      ctx.deadline.within(NAVIGATION_MS),
    );
    // Within the document, or with nothing to show, no load follows.
    if (!loaderId || errorText === 'net::ERR_ABORTED') tab.activity.finish(tab.id);
    wasAborted = !isDownload && errorText === 'net::ERR_ABORTED';
    // An older browser does not say that it is a download, and only aborts the navigation.
    if (isDownload ?? wasAborted) tab.activity.expectDownload();
  });
  const hasDownload = ctx.session.downloads.at(-1) !== earlierDownload;
  if (wasAborted && !hasDownload && tab.activity.commits === commits)
    throw neverLeft(`${quote(tab.shown(url), 200)} gave nothing to show`, 'Check the address');
}

export async function nav(ctx: OpContext, op: OpOf<'nav'>): Promise<void> {
  const url = permittedUrl(ctx, op.url ?? '');
  if (!(await ctx.begin())) return;
  const { session, deadline } = ctx;
  const crashed = (await session.current?.watchdog.isLost(deadline)) ? session.current : undefined;
  if (crashed || !session.current) await session.openTab(deadline);
  if (crashed) {
    await session.closeTab(crashed, deadline);
    session.notify({ kind: 'note', text: 'the tab had crashed or stopped answering, so a new one took its place' });
  }
  await load(ctx, url);
}

async function goThroughHistory(ctx: OpContext, step: 1 | -1): Promise<void> {
  const { tab, deadline } = ctx;
  const { currentIndex, entries } = await tab.cdp.send('Page.getNavigationHistory', undefined, deadline);
  const entry = entries[currentIndex + step];
  // A tab starts on a blank page that no one asked for.
  if (!entry || (entry === entries[0] && entry.url === 'about:blank')) {
    throw new Failure(
      'navigation_failed',
      `there is no page to go ${step < 0 ? 'back' : 'forward'} to`,
      'Use nav with an address',
    );
  }
  ctx.session.domainPolicy.assertAllowed(entry.url);
  if (!(await ctx.begin())) return;
  const [commits, from] = [tab.activity.commits, tab.frames.main.url];
  await navigateAndSettle(ctx, () => tab.cdp.send('Page.navigateToHistoryEntry', { entryId: entry.id }, deadline));
  const isOtherAddress = entry.url !== entries[currentIndex]?.url;
  if (isOtherAddress && tab.activity.commits === commits && tab.frames.main.url === from)
    throw neverLeft('the page undid the move, or the entry gave nothing to show', 'Use nav with an address');
}

export function back(ctx: OpContext): Promise<void> {
  return goThroughHistory(ctx, -1);
}

export function forward(ctx: OpContext): Promise<void> {
  return goThroughHistory(ctx, 1);
}

export async function reload(ctx: OpContext): Promise<void> {
  const { tab } = ctx;
  if (!(await ctx.begin())) return;
  tab.crash = undefined;
  await navigateAndSettle(ctx, () => tab.cdp.send('Page.reload', {}, ctx.deadline));
}
