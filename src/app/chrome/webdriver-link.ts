// Gets a browser from a WebDriver server, and speaks CDP to it.
import { Connection } from '../../cdp/connection.js';
import type { Transport } from '../../cdp/transport.js';
import { openWebSocket } from '../../cdp/ws-transport.js';
import type { Deadline } from '../../core/deadline.js';
import { Failure, hasCode, messageOf } from '../../core/failure.js';
import { isLoopback } from '../settings/provider-endpoints.js';
import type { Settings } from '../settings/settings.js';
import type { BrowserLink } from './browser-link.js';
import { askEndpoint } from './endpoints.js';
import { launchFlags } from './flags.js';
import { WebDriverSession } from './webdriver.js';

const CONNECT_MS = 10_000;
/** The server chooses the port and the profile, and waits for a first window. */
const SERVERS_OWN_FLAG = /^--(?:remote-debugging-port|user-data-dir|no-startup-window)\b/;

function capabilitiesOf(settings: Settings): object {
  const args = launchFlags(settings, '', settings.headless).filter((flag) => !SERVERS_OWN_FLAG.test(flag));
  const binary = settings.chrome && /[\\/]/.test(settings.chrome) ? settings.chrome : undefined;
  return { browserName: 'chrome', unhandledPromptBehavior: 'ignore', 'goog:chromeOptions': { args, binary } };
}

/** A server on another machine calls that machine "localhost". */
function seenFrom(server: URL, address: string): URL {
  const url = new URL(address);
  if (isLoopback(url) && !isLoopback(server)) url.hostname = server.hostname;
  return url;
}

async function connectToGrid(server: URL, named: URL, sessionId: string, deadline: Deadline): Promise<Transport> {
  const throughHub = new URL(server.href.replace(/^http/, 'ws'));
  throughHub.pathname = named.pathname;
  // The server's password goes only to the server.
  const first =
    named.host === server.host && !named.username ? Object.assign(throughHub, { search: named.search }) : named;
  try {
    return await openWebSocket(first.href, deadline.within(CONNECT_MS));
  } catch (error) {
    // A Grid in containers names an address of its own network. Its hub passes the same path on.
    if (first === throughHub || !named.pathname.endsWith(`/session/${sessionId}/se/cdp`)) throw error;
    return openWebSocket(throughHub.href, deadline.within(CONNECT_MS));
  }
}

async function connect(server: URL, { id, capabilities }: WebDriverSession, deadline: Deadline): Promise<Transport> {
  const { 'se:cdp': gridAddress, 'goog:chromeOptions': { debuggerAddress } = {} } = capabilities;
  if (gridAddress) return connectToGrid(server, seenFrom(server, gridAddress), id, deadline);
  if (!debuggerAddress) throw new Error('its session has neither se:cdp nor a debuggerAddress, so it offers no CDP');
  const { socketUrl } = await askEndpoint(
    seenFrom(server, `http://${debuggerAddress}`),
    {},
    deadline.within(CONNECT_MS),
  );
  return openWebSocket(socketUrl.href, deadline.within(CONNECT_MS));
}

export async function openWebDriverLink(settings: Settings, address: string, deadline: Deadline): Promise<BrowserLink> {
  const server = new URL(address);
  let session: WebDriverSession | undefined;
  try {
    const started = await WebDriverSession.start(server, capabilitiesOf(settings), deadline);
    session = started;
    const connection = new Connection(await connect(server, started, deadline));
    return {
      connection,
      kind: 'launched',
      headless: settings.headless,
      description: `a browser from ${server.origin}`,
      otherClients: () => [],
      noteTabs: () => {},
      release: () => {
        connection.close();
        return started.end();
      },
    };
  } catch (error) {
    await session?.end();
    if (hasCode(error, 'cancelled')) throw error;
    // The rest of the address may hold a password or a token. A refused connection has a code and no message.
    const reason = messageOf(error) || String((error as NodeJS.ErrnoException).code);
    throw new Failure(
      'browser_unavailable',
      session
        ? `the browser that ${server.origin} started cannot be reached: ${reason}`
        : `${server.origin} gave no browser: ${reason}`,
      session
        ? 'Use Selenium Grid 4 with CDP turned on, or a ChromeDriver on this machine'
        : 'Check JEVMCP_WEBDRIVER_URL, and that the server has a free Chrome to give',
    );
  }
}
