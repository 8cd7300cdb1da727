import type { Deadline } from '../core/deadline.js';
import { isFailure } from './devtools/network-log.js';
import type { Tab } from './tab.js';

/**
 * A popup's first request may be on its way before we have attached to it, and then no event tells how it was answered.
 * So the page is asked, or a form that was sent into a new tab could end on an error page unnoticed.
 */
export async function recoverMissedResponse(tab: Tab, deadline: Deadline): Promise<void> {
  const { network } = tab.devtools;
  const isLogged = (): boolean =>
    network.requests.some(({ type, frameId }) => type === 'Document' && frameId === tab.id);
  if (isLogged() || !/^https?:/.test(tab.frames.main.url)) return;
  const { status, isErrorPage } = await tab.withDocument(deadline, (document) => document.call(deadline, 'arrival'));
  if (isLogged()) return;
  const { url } = tab.frames.main;
  tab.response = { status, error: isErrorPage ? 'the page could not be loaded' : undefined };
  if (isFailure(url, status, tab.response.error)) network.addMissed(tab.cdp, tab.id, url, tab.response);
}
