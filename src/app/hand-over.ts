import { pack, unpack } from '../browser/relaunch/restore-tabs.js';
import { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import type { Dispatcher } from '../driver/dispatcher.js';
import type { App } from './app.js';
import { assertNoneHasTabs } from './chrome/launched-link.js';
import { hasDisplay } from './chrome/places.js';
import { CLOSING_MS } from './sessions.js';

/** Once the old browser has closed, the tabs are brought back even if the caller gives up. */
const RESTORE_MS = 45_000;

/** Puts the session's tabs in front of a person. A headless browser is started again with windows. */
export async function showWindow(app: App, driver: Dispatcher, deadline: Deadline): Promise<void> {
  const { browsers } = app;
  if (browsers.isAttached) {
    const { options } = await browsers.browser(deadline);
    if (options.headless) throw noWindow('the attached browser is headless', 'Use that browser’s own viewer, if any');
  } else if (browsers.link?.headless !== false) {
    if (!hasDisplay(app.settings.variables)) {
      throw noWindow(
        'neither DISPLAY nor WAYLAND_DISPLAY is set',
        'On a desktop, the user can put DISPLAY in the server’s environment or the state folder’s .env',
      );
    }
    await app.sessions.exclusively(deadline, () => restartHeaded(app, deadline), driver);
  }
  driver.session.show();
}

function noWindow(reason: string, next: string): Failure {
  return new Failure('browser_unavailable', `no window can be shown: ${reason}`, next);
}

async function restartHeaded({ browsers, sessions }: App, deadline: Deadline): Promise<void> {
  // Another call may have done it while this one waited.
  if (browsers.link?.headless === false) return;
  assertNoneHasTabs(browsers.link?.otherClients() ?? []);
  const open = [...sessions.all().values()].filter(({ session }) => session.tabs.length);
  const packed = await Promise.all(open.map(({ session }) => pack(session, deadline)));
  const restoring = new Deadline(RESTORE_MS);
  try {
    await Promise.all(open.map(({ session }) => session.closeForRelaunch(restoring.within(CLOSING_MS))));
    await browsers.restartHeaded(restoring);
  } finally {
    // If no window could be had, this brings the tabs back headless.
    await Promise.all(packed.map((each) => unpack(each, restoring)));
  }
}
