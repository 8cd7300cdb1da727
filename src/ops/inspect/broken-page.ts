// Tells a page that has broken down from one that is loading, or that truly lacks something.
import { isError } from '../../browser/devtools/console-log.js';
import type { Tab } from '../../browser/tab.js';
import type { Deadline } from '../../core/deadline.js';
import { quote } from '../../core/text.js';
import { saysLoading } from '../../observer/wording.js';
import { redact } from '../redact.js';
import { toPageError } from './problems.js';

/** What an app's last resort says in place of the app. */
const APOLOGY = /something went wrong|(?:application|unexpected|unhandled(?: runtime)?) error|has crashed/i;
const MOST_BLOCKS_OF_APOLOGY = 8;

/** Whether the tab's page has had an error at all. Unless it has, `crashOf` needs no look at the page. */
export function hasHadError({ devtools }: Tab): boolean {
  return (
    devtools.console.messages.some((message) => !message.isEarlier && isError(message) && !message.isNetwork) ||
    devtools.network.requests.some(isLostScript)
  );
}

function isLostScript({ type, isEarlier, response }: Tab['devtools']['network']['requests'][number]): boolean {
  return type === 'Script' && !isEarlier && (response?.status ?? 0) >= 400;
}

/**
 * The error that stopped the app, if the page is left empty, loading or apologising with nothing more on its way.
 * `shown` is the page's text and the names of its controls.
 */
export async function crashOf(tab: Tab, shown: readonly string[], deadline: Deadline): Promise<string | undefined> {
  const { console, network } = tab.devtools;
  const apologises = shown.length <= MOST_BLOCKS_OF_APOLOGY && shown.some((words) => APOLOGY.test(words));
  const isStuck = !shown.length || shown.some(saysLoading);
  const isFetching = network.requests.some(
    ({ type, isEarlier, response, error }) => /^(?:XHR|Fetch|Script)$/.test(type) && !isEarlier && !response && !error,
  );
  if (!apologises && (!isStuck || isFetching)) return undefined;
  // An error that the page outlived, to take more input, did not stop it.
  const errors = console.messages.filter(
    (message) => !message.isEarlier && message.number > tab.devtools.messagesAtInput && !message.isNetwork,
  );
  const error = errors.find(({ level }) => level === 'uncaught') ?? (apologises ? errors.find(isError) : undefined);
  const script = shown.length ? undefined : network.requests.find(isLostScript);
  const words = error
    ? toPageError(tab, error).message
    : script && `the script ${tab.shown(script.request.url)} was answered ${script.response?.status}`;
  return words && redact({ tab, deadline }, words);
}

/** Why the page cannot show that something is absent, if it cannot. `read` gives the page's text. */
export async function whyBroken(
  tab: Tab,
  read: () => Promise<readonly string[]>,
  deadline: Deadline,
): Promise<string | undefined> {
  const { status = 200, error } = tab.response;
  if (status >= 400) return `this is an error page (HTTP ${status})`;
  if (error) return `the page did not load (${error})`;
  const crash = hasHadError(tab) && (await crashOf(tab, await read(), deadline));
  return crash ? `the app has crashed (${quote(crash, 200)})` : undefined;
}
