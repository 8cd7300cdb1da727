import { NAVIGATION_MS } from '../../browser/activity.js';
import type { Tab } from '../../browser/tab.js';
import { Failure, hasCode } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { toUrl } from '../../safety/domains.js';
import type { Action } from '../op-context.js';
import type { OpOf } from '../schema.js';

const LOAD_REMEDIES: [RegExp, string][] = [
  [/CONNECTION_REFUSED/, 'Check that the server is running, and on that port'],
  [/NAME_NOT_RESOLVED/, 'Check the spelling of the host, and the network'],
  [/CERT_/, 'For a local certificate, the user can set JEVMCP_IGNORE_CERT_ERRORS=1'],
  [/SSL_PROTOCOL/, 'Try http:// in place of https://'],
];

function loadFailure(url: string, reason: string): Failure {
  const remedy = LOAD_REMEDIES.find(([sign]) => sign.test(reason))?.[1] ?? 'Check the address, then try again';
  return new Failure('navigation_failed', `${quote(url, 200)} could not be loaded: ${reason}`, remedy);
}

/** Starts a navigation, and waits for that very one to arrive and settle. */
async function travel(action: Action, start: () => Promise<unknown>): Promise<void> {
  const { tab } = action;
  try {
    await action.send(() => {
      tab.activity.expect(tab.id, 'navigation', NAVIGATION_MS);
      tab.frames.main.document?.post(action.deadline, 'beginAction');
      return tab.interruptible(start());
    });
    await action.settle();
  } catch (error) {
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
  if (tab.response.error && !tab.response.status && tab.activity.commits !== tab.commitsAtAction)
    throw loadFailure(tab.url, tab.response.error);
}

/** A person who types an address leaves whatever dialog is up. */
async function leaveDialog(action: Action, tab: Tab): Promise<void> {
  const dialog = tab.dialogs.current;
  if (!dialog) return;
  await tab.dialogs.answer({ accept: false }, action.deadline);
  action.session.notify({
    kind: 'note',
    text: `the open ${dialog.type} dialog was dismissed: ${quote(dialog.message)}`,
  });
}

/** The address to load, once it has passed the envelope. */
export function permittedUrl(action: Action, typed: string): string {
  if (action.host.secrets.hasPlaceholder(typed)) {
    throw new Failure('blocked_by_policy', 'a secret cannot go into an address', 'Type it into a field');
  }
  const url = toUrl(typed);
  action.session.envelope.assertAllowed(url);
  return url;
}

export async function load(action: Action, url: string): Promise<void> {
  const { tab } = action;
  await leaveDialog(action, tab);
  await travel(action, async () => {
    const { loaderId, errorText, isDownload } = await tab.cdp.send(
      'Page.navigate',
      { url },
      action.deadline.within(NAVIGATION_MS),
    );
    // Within the document, or with nothing to show, no load follows.
    if (!loaderId || errorText === 'net::ERR_ABORTED') tab.activity.finish(tab.id);
    if (isDownload) tab.activity.expectDownload();
    else if (errorText === 'net::ERR_ABORTED' && !tab.blocked)
      action.outcome.detail = 'nothing was loaded; the page stays as it was';
  });
}

export async function nav(action: Action, op: OpOf<'nav'>): Promise<void> {
  const url = permittedUrl(action, op.url ?? '');
  if (!(await action.begin())) return;
  const { session, deadline } = action;
  const crashed = (await session.current?.watchdog.isLost(deadline)) ? session.current : undefined;
  if (crashed || !session.current) await session.openTab(deadline);
  if (crashed) {
    await session.closeTab(crashed, deadline);
    session.notify({ kind: 'note', text: 'the tab had crashed or stopped answering, so a new one took its place' });
  }
  await load(action, url);
}

async function goThroughHistory(action: Action, step: 1 | -1): Promise<void> {
  const { tab, deadline } = action;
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
  action.session.envelope.assertAllowed(entry.url);
  if (await action.begin())
    await travel(action, () => tab.cdp.send('Page.navigateToHistoryEntry', { entryId: entry.id }, deadline));
}

export function back(action: Action): Promise<void> {
  return goThroughHistory(action, -1);
}

export function forward(action: Action): Promise<void> {
  return goThroughHistory(action, 1);
}

export async function reload(action: Action): Promise<void> {
  const { tab } = action;
  if (!(await action.begin())) return;
  tab.crash = undefined;
  await travel(action, () => tab.cdp.send('Page.reload', {}, action.deadline));
}
