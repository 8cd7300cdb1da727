import type { Deadline } from '../core/deadline.js';
import { orNull } from '../core/failure.js';
import type { Session } from './session.js';

/**
 * Whether nothing is pending in the session's tab that could change it: no request, socket or load, and in no frame a timer, an
 * animation or other work. Waiting for something to appear on such a page is in vain.
 */
export async function isAtRest(session: Session, deadline: Deadline): Promise<boolean> {
  // Another tab may write to storage that this one listens to.
  if (session.tabs.length !== 1) return false;
  const tab = session.requireTab();
  const { activity } = tab;
  const { lastRequestAt } = activity.traffic;
  const isQuiet = (): boolean => activity.traffic.isSilent && !activity.pending().length && !tab.dialogs.current;
  if (!isQuiet()) return false;
  const answers = tab.frames
    .present()
    .map(
      ({ document, wasMissed }) =>
        document && !wasMissed && orNull(document.call(deadline, 'isAtRest'), 'page_changed', 'timeout', 'dialog_open'),
    );
  return (await Promise.all(answers)).every(Boolean) && isQuiet() && activity.traffic.lastRequestAt === lastRequestAt;
}
