// Hands a session's tabs over to a person, for a step such as signing in.
import { pack, unpack } from '../browser/relaunch/restore-tabs.js';
import { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import type { Dispatcher } from '../driver/dispatcher.js';
import type { BrowserManager } from './chrome/browser-manager.js';
import { assertNoneHasTabs } from './chrome/launched-link.js';
import { hasDisplay } from './chrome/places.js';
import { CLOSING_MS, type Sessions } from './sessions.js';
import type { Settings } from './settings/settings.js';

export interface HandOverDependencies {
  settings: Pick<Settings, 'variables'>;
  browsers: Pick<BrowserManager, 'isAttached' | 'link' | 'browser' | 'restartHeaded'>;
  sessions: Pick<Sessions, 'all' | 'exclusively'>;
}

/** Once the old browser has closed, the tabs are brought back even if the caller gives up. */
const RESTORE_MS = 45_000;

/** Puts the session's tabs in front of a person. A headless browser is started again with windows. */
export async function showWindow(deps: HandOverDependencies, driver: Dispatcher, deadline: Deadline): Promise<void> {
  const { settings, browsers, sessions } = deps;
  if (browsers.isAttached) {
    const { options } = await browsers.browser(deadline);
    if (options.headless) throw noWindow('the attached browser is headless', 'Use that browser’s own viewer, if any');
  } else if (browsers.link?.headless !== false) {
    if (!hasDisplay(settings.variables)) {
      throw noWindow(
        'neither DISPLAY nor WAYLAND_DISPLAY is set',
        'On a desktop, the user can put DISPLAY in the server’s environment or the state folder’s .env',
      );
    }
    await sessions.exclusively(deadline, () => restartHeaded(deps, deadline), driver);
  }
  driver.session.show();
}

function noWindow(reason: string, next: string): Failure {
  return new Failure('browser_unavailable', `no window can be shown: ${reason}`, next);
}

async function restartHeaded({ browsers, sessions }: HandOverDependencies, deadline: Deadline): Promise<void> {
  // Another call may have restarted the browser while this call waited.
  if (browsers.link?.headless === false) return;
  assertNoneHasTabs(browsers.link?.otherClients() ?? []);
  const open = [...sessions.all().values()].filter(({ session }) => session.tabs.length);
  const packed = await Promise.all(open.map(({ session }) => pack(session, deadline)));
  const restoring = new Deadline(RESTORE_MS);
  try {
    await Promise.all(open.map(({ session }) => session.closeForRelaunch(restoring.within(CLOSING_MS))));
    await browsers.restartHeaded(restoring);
  } finally {
    // If the browser could not start with windows, this restores the tabs in a headless browser.
    await Promise.all(packed.map((each) => unpack(each, restoring)));
  }
}
