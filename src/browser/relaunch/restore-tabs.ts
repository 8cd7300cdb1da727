import type { Deadline } from '../../core/deadline.js';
import { hasCode, messageOf } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import { NAVIGATION_MS } from '../activity.js';
import type { Session } from '../session.js';
import { settle } from '../settle.js';
import type { Tab } from '../tab.js';
import { capturePageState, type PageState, restoreFields, restoreStorage } from './page-state.js';

const CAPTURE_MS = 3_000;

interface PackedTab {
  tab: Tab;
  url: string;
  /** Missing for a page that could not be asked, such as a page under a dialog. */
  state: PageState | undefined;
}

/** What it takes to bring a session's tabs back in another browser. */
export interface PackedSession {
  session: Session;
  tabs: PackedTab[];
}

export async function pack(session: Session, deadline: Deadline): Promise<PackedSession> {
  const tabs = await Promise.all(
    session.tabs.map(async (tab) => {
      const state = await inPage(tab, capturePageState, undefined, deadline.within(CAPTURE_MS)).catch(() => undefined);
      return { tab, url: tab.awaitedUrl ?? tab.frames.main.url, state };
    }),
  );
  for (const context of session.contexts.all) await context.carryOver(deadline);
  return { session, tabs };
}

/** Pages are fetched again with GET, so a form that led to one is not sent twice. A notice names what was lost. */
export async function unpack({ session, tabs }: PackedSession, deadline: Deadline): Promise<void> {
  const reopened: (PackedTab & { successor: Tab })[] = [];
  for (const packed of tabs) reopened.push({ ...packed, successor: await session.reopen(packed.tab, deadline) });
  await Promise.all(
    reopened.map(async ({ successor, url, state }) => {
      const loss = await reload(successor, url, state, deadline).catch((error) =>
        hasCode(error, 'dialog_open') && !state?.fields.length ? '' : messageOf(error),
      );
      if (!loss) return;
      successor.owner.notify({ kind: 'note', text: `${quote(successor.shown(url), 200)} is not as it was: ${loss}` });
    }),
  );
}

/** Returns what could not be brought back, if anything. */
async function reload(tab: Tab, url: string, state: PageState | undefined, deadline: Deadline): Promise<string> {
  if (url === 'about:blank') return '';
  const { cdp, activity } = tab;
  const source = `(${restoreStorage})(${JSON.stringify(state)})`;
  const script = state?.storage.length
    ? await cdp.send('Page.addScriptToEvaluateOnNewDocument', { source, worldName: 'restore' }, deadline)
    : undefined;
  try {
    const loadError = await tab.action.run(async () => {
      activity.expect(tab.id, 'navigation', NAVIGATION_MS);
      const { errorText } = await tab.interruptible(cdp.send('Page.navigate', { url }, deadline.within(NAVIGATION_MS)));
      if (!errorText) await settle(tab, deadline);
      return errorText;
    });
    if (loadError) return loadError;
  } finally {
    if (script) cdp.post('Page.removeScriptToEvaluateOnNewDocument', script);
  }
  if (!state) return 'what was entered on it could not be read';
  const missed = await inPage(tab, restoreFields, state, deadline);
  return missed ? `${plural(missed, 'field')} could not be filled in again` : '';
}

async function inPage<In, Out>(tab: Tab, run: (input: In) => Out, value: In, deadline: Deadline): Promise<Out> {
  const { cdp, context } = await tab.document(deadline);
  const call = {
    functionDeclaration: String(run),
    arguments: [{ value }],
    uniqueContextId: context.uniqueId,
    returnByValue: true,
  };
  return (await tab.interruptible(cdp.send('Runtime.callFunctionOn', call, deadline))).result.value;
}
