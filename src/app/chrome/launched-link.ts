// Launches, joins and closes the browser that the servers on one profile share.
import { Connection } from '../../cdp/connection.js';
import { openWebSocket } from '../../cdp/ws-transport.js';
import { Deadline } from '../../core/deadline.js';
import { Failure, messageOf } from '../../core/failure.js';
import type { Settings } from '../settings/settings.js';
import { ensurePrivateDir } from '../storage/private-dir.js';
import type { BrowserLink } from './browser-link.js';
import { findBrowser } from './find.js';
import { launchFlags } from './flags.js';
import { startBrowser } from './launch.js';
import { profileDirOf } from './own-folders.js';
import { keepLogins, prepareProfile } from './preferences.js';
import { isAlive, killTree, usesProfile, waitForExit } from './processes.js';
import { type BrowserRecord, Profile, type ProfileUser } from './profile.js';

const START_MS = 45_000;
/** A running browser that takes longer than this to answer is taken for hung. */
const ANSWER_MS = 10_000;
const CLOSE_MS = 8_000;
const RELEASE_MS = 20_000;

interface Running {
  record: BrowserRecord;
  connection: Connection;
}

/** Joins the browser that runs on the profile, or starts a browser. With `headed`, the browser has to have windows. */
export async function openLaunchedLink(settings: Settings, headed: boolean, deadline: Deadline): Promise<BrowserLink> {
  const browser = findBrowser(settings.chrome);
  const profile = new Profile(profileDirOf(settings));
  const headless = settings.headless && !headed;
  const command = [browser.path, ...launchFlags(settings, profile.dir, headless)];
  ensurePrivateDir(settings.stateDir);
  return profile.locked(deadline, async () => {
    await profile.assertNotUsedElsewhere();
    const running = await rejoin(profile, command, headed, deadline);
    if (running) return linkTo(running, 'shared', profile, settings);
    await profile.assertFree(settings.stateDir);
    return linkTo(await launch(profile, { command, headless }, settings, deadline), 'launched', profile, settings);
  });
}

/**
 * Throws if a client has tabs. A headless browser may be restarted under clients with no tabs, which join the new
 * browser.
 */
export function assertNoneHasTabs(clients: ProfileUser[]): void {
  const pids = clients.filter(({ tabs }) => tabs.length).map(({ pid }) => pid);
  if (!pids.length) return;
  throw new Failure(
    'browser_unavailable',
    `the headless browser cannot be given a window while another client has tabs in it (process ${pids.join(', ')})`,
    'Call browser_close in that client, or end it; or give this one its own JEVMCP_PROFILE_DIR',
  );
}

/**
 * Closes the profile's browser if no server uses it, and returns whether it did. A browser that was kept on purpose
 * closes only with `shutdown`. Never throws: the next call that needs the browser meets the same fault, and reports it.
 */
export async function closeUnused(settings: Settings, { shutdown = false } = {}): Promise<boolean> {
  try {
    const profile = new Profile(profileDirOf(settings));
    const unused = (): BrowserRecord | undefined => {
      const record = profile.browser;
      const isKept = !shutdown && (record?.kept || settings.keepBrowser);
      return record && !isKept && !profile.clients().length ? record : undefined;
    };
    await profile.noteReusedIds();
    // Nearly always no browser is left over, and then neither the lock nor any folder is made.
    if (!unused()) return false;
    return await profile.locked(new Deadline(RELEASE_MS), async () => {
      await profile.assertNotUsedElsewhere();
      const record = unused();
      if (!record) return false;
      const connection = await tryConnect(record, new Deadline(ANSWER_MS));
      await close(profile, record, connection);
      profile.forgetBrowser();
      return connection !== undefined;
    });
  } catch {
    return false;
  }
}

/** Returns the running browser if it can be used. A browser that is hung, or has the wrong flags, is closed. */
async function rejoin(
  profile: Profile,
  command: string[],
  headed: boolean,
  deadline: Deadline,
): Promise<Running | undefined> {
  const record = profile.browser;
  const lacksWindows = headed && record?.headless;
  if (lacksWindows && (await usesProfile(record.pid, profile.dir))) assertNoneHasTabs(profile.clients());
  const connection = record && (await tryConnect(record, deadline.within(ANSWER_MS)));
  // Running out of the caller's time says nothing about the browser.
  if (!connection) deadline.check('joining the running browser');
  const isFit = !lacksWindows && (profile.clients().length || record?.command.join('\n') === command.join('\n'));
  if (record && connection && isFit) {
    await closeLeftTabs(profile, connection);
    if (record.kept) profile.record({ ...record, kept: false });
    return { record, connection };
  }
  if (record) await close(profile, record, connection);
  return undefined;
}

async function tryConnect({ pid, endpoint }: BrowserRecord, deadline: Deadline): Promise<Connection | undefined> {
  if (!endpoint || !isAlive(pid)) return undefined;
  let connection: Connection | undefined;
  try {
    connection = new Connection(await openWebSocket(endpoint, deadline));
    await connection.root.send('Browser.getVersion', undefined, deadline);
    return connection;
  } catch {
    connection?.close();
    return undefined;
  }
}

/** The tabs of a server that was killed would run on, unwatched. */
async function closeLeftTabs(profile: Profile, { root }: Connection): Promise<void> {
  const deadline = new Deadline(ANSWER_MS);
  const tabs = profile.takeLeftTabs();
  await Promise.allSettled(tabs.map((targetId) => root.send('Target.closeTarget', { targetId }, deadline)));
}

async function launch(
  profile: Profile,
  plan: Pick<BrowserRecord, 'command' | 'headless'>,
  settings: Settings,
  deadline: Deadline,
): Promise<Running> {
  const [path = '', ...flags] = plan.command;
  profile.clearChromeLock();
  prepareProfile(profile.dir);
  profile.forgetBrowser();
  const starting = startBrowser(path, flags, settings.variables);
  const { pid = 0 } = starting;
  try {
    // The process is recorded at once, so that the browser can be found if this server is killed during the launch.
    if (pid) profile.record({ ...plan, pid });
    const endpoint = await starting.endpoint(deadline.within(START_MS));
    const record = { ...plan, pid, endpoint };
    profile.record(record);
    const connection = new Connection(await openWebSocket(endpoint, deadline));
    // A policy may close the settings page. Cookies with an expiry date are kept even so.
    await keepLogins(profile.dir, connection, deadline.within(ANSWER_MS)).catch(() => {});
    return { record, connection };
  } catch (error) {
    if (pid) await killTree(pid);
    profile.forgetBrowser();
    if (error instanceof Failure) throw error;
    throw new Failure('browser_unavailable', `${path} started and went away: ${messageOf(error)}`, 'Try again');
  }
}

/** Asks the browser to close before killing it, since a killed browser loses its newest cookies. */
async function close(profile: Profile, { pid }: BrowserRecord, connection: Connection | undefined): Promise<void> {
  connection?.root.post('Browser.close');
  const hasExited = connection !== undefined && (await waitForExit(pid, new Deadline(CLOSE_MS)));
  connection?.close();
  if (!hasExited && (await usesProfile(pid, profile.dir))) {
    await killTree(pid);
    await waitForExit(pid, new Deadline(CLOSE_MS));
  }
}

function linkTo(running: Running, kind: 'launched' | 'shared', profile: Profile, settings: Settings): BrowserLink {
  const { record, connection } = running;
  const membership = profile.join();
  let released: Promise<void> | undefined;

  const leave = async (shutdown: boolean): Promise<void> => {
    membership.leave();
    const isReplaced = profile.browser?.endpoint !== record.endpoint;
    if (isReplaced) return;
    if (profile.clients().length) return connection.root.isClosed ? undefined : closeLeftTabs(profile, connection);
    if (settings.keepBrowser && !shutdown) return profile.record({ ...record, kept: true });
    await close(
      profile,
      record,
      connection.root.isClosed ? await tryConnect(record, new Deadline(CLOSE_MS)) : connection,
    );
    profile.forgetBrowser();
  };

  return {
    connection,
    kind,
    headless: record.headless,
    description: `${record.command[0]} (${record.headless ? 'headless' : 'headed'}, process ${record.pid}, profile ${profile.dir})`,
    otherClients: () => profile.clients().filter(({ name }) => name !== membership.name),
    noteTabs: membership.noteTabs,
    release({ shutdown = false } = {}): Promise<void> {
      released ??= profile
        .locked(new Deadline(RELEASE_MS), () => leave(shutdown))
        // The lock is stuck or the folder is gone. Whoever starts next finds the browser and deals with it.
        .catch(membership.leave)
        .finally(() => connection.close());
      return released;
    },
  };
}
