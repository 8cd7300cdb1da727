import { lookup } from 'node:dns/promises';
import { Connection } from '../../cdp/connection.js';
import { openWebSocket } from '../../cdp/ws-transport.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure, hasCode, messageOf } from '../../core/failure.js';
import { clip, oneLine } from '../../core/text.js';
import { asBrowserUrl } from '../settings/setting-values.js';
import type { Settings } from '../settings/settings.js';
import type { BrowserLink } from './browser-link.js';
import { attachFolders, discoverBrowsers } from './discover.js';
import { askEndpoint, isPortFileDenied } from './endpoints.js';

const ASK_MS = 10_000;
/** Time for a person to answer Chrome's prompt. */
const APPROVAL_MS = 60_000;
const HOW_TO_ENABLE =
  'Turn on remote debugging at chrome://inspect/#remote-debugging (Chrome 144 and later), or start the browser with --remote-debugging-port=9222 and a --user-data-dir of its own';

/** Connects to a browser that someone else runs: at `browserUrl`, or else where the settings say. */
export async function openAttachedLink(
  settings: Settings,
  browserUrl: string | undefined,
  deadline: Deadline,
): Promise<BrowserLink> {
  const address = new URL(browserUrl ? readAddress(browserUrl) : await findAttachAddress(settings, deadline));
  // Paths and queries carry tokens, so only the origin is ever shown.
  const place = address.origin;
  let connection: Connection | undefined;
  try {
    const socketUrl = address.protocol.startsWith('ws') ? address : await socketOf(address, settings, deadline);
    const approval = deadline.within(APPROVAL_MS);
    const opened = new Connection(await openWebSocket(socketUrl.href, approval, headersFor(socketUrl, settings)));
    connection = opened;
    const { product, userAgent } = await opened.root.send('Browser.getVersion', undefined, approval);
    return {
      connection,
      kind: 'attached',
      headless: /Headless/.test(userAgent),
      description: `${clip(oneLine(product), 60)} at ${place}`,
      otherClients: () => [],
      noteTabs: () => {},
      release: async () => opened.close(),
    };
  } catch (error) {
    connection?.close();
    throw hasCode(error, 'cancelled') ? error : attachFailure(place, error);
  }
}

function readAddress(browserUrl: string): string {
  try {
    return asBrowserUrl(browserUrl.trim());
  } catch (error) {
    throw new Failure('invalid_request', `browser_url ${messageOf(error)}`, 'Discover lists the addresses at hand');
  }
}

/** The configured address, or else the one in a running browser's port file. */
export async function findAttachAddress(settings: Settings, deadline: Deadline): Promise<string> {
  if (settings.cdpUrl) return settings.cdpUrl;
  const [browser] = await discoverBrowsers(settings, [], deadline);
  if (browser) return browser.url;
  const denied = attachFolders(settings).find(isPortFileDenied);
  if (denied) {
    throw new Failure(
      'browser_unavailable',
      `the system does not permit reading DevToolsActivePort in ${denied} (EPERM or EACCES)`,
      'Set JEVMCP_CDP_URL=9222, or the port that chrome://inspect/#remote-debugging shows, which needs no file. On macOS, Full Disk Access for the client also works',
    );
  }
  const folders = settings.attachProfileDir ?? `the usual folders, such as ${attachFolders(settings)[0]}`;
  throw new Failure(
    'browser_unavailable',
    `no running browser has a DevToolsActivePort file in ${folders}`,
    `${HOW_TO_ENABLE} and set JEVMCP_CDP_URL`,
  );
}

async function socketOf(address: URL, settings: Settings, deadline: Deadline): Promise<URL> {
  const ask = async (url: URL): Promise<URL> =>
    (await askEndpoint(url, headersFor(address, settings), deadline.within(ASK_MS))).socketUrl;
  try {
    return await ask(address);
  } catch (error) {
    // Chrome answers only to an IP address or localhost, and a container is usually known by name.
    if (!messageOf(error).includes('Host header')) throw error;
    const byNumber = new URL(address);
    byNumber.hostname = (await deadline.race(lookup(address.hostname, 4), 'looking up the host')).address;
    return ask(byNumber);
  }
}

/**
 * The headers are credentials for the configured endpoint, so they are never sent to an address that a caller names.
 */
function headersFor(url: URL, { cdpUrl, cdpHeaders }: Settings): Record<string, string> {
  const originOf = (text: string): string => new URL(text.replace(/^http/, 'ws')).origin;
  return cdpUrl && originOf(cdpUrl) === originOf(url.href) ? cdpHeaders : {};
}

function attachFailure(place: string, error: unknown): Failure {
  // When every address of a host refuses, Node's error has a code and no message.
  const reason = messageOf(error) || String((error as NodeJS.ErrnoException).code);
  let next = `Check the address. ${HOW_TO_ENABLE}`;
  if (/(?:HTTP|response:) 40[13]/.test(reason))
    next = 'Choose Allow if Chrome asks; for a remote browser, check JEVMCP_CDP_HEADERS';
  if (/certificate/.test(reason)) next = 'To trust a private authority, name its certificate in NODE_EXTRA_CA_CERTS';
  if (hasCode(error, 'timeout'))
    next = 'If Chrome is asking whether to allow remote debugging, choose Allow; then try again';
  return new Failure('browser_unavailable', `could not attach to ${place}: ${reason}`, next);
}
