// Which browser the sessions live in: listing, discovering and changing it.
import { Deadline } from '../core/deadline.js';
import { Failure, toFailure } from '../core/failure.js';
import { listOf, numberBetween, oneOf } from '../core/fields.js';
import type { SessionsResult } from '../report/sessions.js';
import type { App } from './app.js';
import { discoverBrowsers, USUAL_PORTS } from './chrome/discover.js';
import { type RequestOf, url } from './requests.js';
import { CALL_MS, type SessionCallOptions } from './sessions.js';

const MOST_PORTS = 100;

export const SESSIONS_REQUEST = {
  action: oneOf(['list', 'discover', 'connect'])
    .optional()
    .meta({ manual: 'List the sessions (the default), look for running browsers, or use one' }),
  ports: listOf(numberBetween(1, 65_535), MOST_PORTS)
    .optional()
    .meta({ manual: 'The loopback ports that `discover` tries' }),
  browser_url: url.optional().describe('Omit to return to the default'),
};

export async function manageSessions(
  app: App,
  request: RequestOf<typeof SESSIONS_REQUEST>,
  { signal }: SessionCallOptions = {},
): Promise<SessionsResult> {
  const deadline = new Deadline(CALL_MS, signal);
  const browserUrl = request.browser_url?.trim() || undefined;
  const action = request.action ?? (browserUrl ? 'connect' : request.ports?.length ? 'discover' : 'list');
  if (action === 'discover') {
    const ports = request.ports?.length ? request.ports : USUAL_PORTS;
    return { action, ports, browsers: await discoverBrowsers(app.settings, ports, deadline) };
  }
  if (action === 'connect') await connect(app, browserUrl, deadline);
  const { browsers, sessions, domainPolicy } = app;
  // A person's own tabs are listed only so that the caller can adopt a tab, so tabs on refused domains are left out.
  const adoptable = (browsers.isAttached && (await browsers.current?.otherTabs(domainPolicy, deadline))) || [];
  return {
    action,
    browser: describeConnection(app),
    sessions: [...sessions.all()].flatMap(([name, driver]) => {
      const tabs = driver.tabs();
      return tabs.length ? [{ name, isolated: driver.session.isIsolated, tabs }] : [];
    }),
    adoptable,
  };
}

export function describeConnection({ browsers }: App): string {
  const { link } = browsers;
  if (link) return `${link.kind === 'attached' ? 'attached to' : link.kind} ${link.description}`;
  const next = `the next page ${browsers.isAttached ? 'attaches' : 'launches one'}`;
  return browsers.hasDropped ? `the connection was lost; ${next}` : `none in use; ${next}`;
}

async function connect(app: App, browserUrl: string | undefined, deadline: Deadline): Promise<void> {
  const { browsers, sessions } = app;
  try {
    await sessions.exclusively(deadline, () => browsers.connect(browserUrl, () => sessions.closeAll(), deadline));
  } catch (error) {
    const { code, message, next } = toFailure(error);
    const kept = browsers.isDefault ? 'the default browser' : 'the browser that was connected before';
    throw new Failure(code, `${message}. Nothing changed: calls still use ${kept}`, next);
  }
}
