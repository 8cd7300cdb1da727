// The host of live commands in the user's process: finds or starts the session's holder, and passes the command on.
import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';
import { dirname, join } from 'node:path';
import lockfile from 'proper-lockfile';
import { closeUnused } from '../../app/chrome/launched-link.js';
import { sessionName } from '../../app/sessions.js';
import { loadSettings } from '../../app/settings/settings.js';
import { ensurePrivateDir } from '../../app/storage/private-dir.js';
import { replaceFile } from '../../app/storage/replace-file.js';
import { Failure, messageOf } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { closeReply } from '../../report/tabs.js';
import { ExitStatus } from '../exit-status.js';
import { newAddress, removeAddress, removeHolderFiles } from './address.js';
import { connectTo, relay } from './client.js';
import { HOLD_COMMAND, type HolderPlan } from './holder.js';
import { type LiveCommand, type LiveHost, toJson } from './host.js';
import { readRecord, recordPathOf } from './record.js';

/** A holder declines a command that arrives as it ends. The next try starts another. */
const TRIES = 5;
const LOCK = { stale: 20_000, realpath: false, retries: { retries: 2_000, factor: 1, minTimeout: 25 } };
const WHY_NOT_OPEN = 'it was never opened, was closed, or ended when idle';
const OPEN_IT = 'Open a page in it with `jev-cdp-mcp open <url>` and the same --session';
const NAME_IT = 'If the earlier commands had --session, give it here too. Or else start with `jev-cdp-mcp open <url>`';

interface Found {
  socket?: Socket;
  /** The holder died without ending the session. */
  wasLost?: boolean;
  isNew?: boolean;
}

async function startHolder(session: string, recordPath: string): Promise<Socket> {
  const [clientKey, holderKey] = [randomBytes(24).toString('hex'), randomBytes(24).toString('hex')];
  const address = newAddress(dirname(recordPath));
  const holder = spawn(process.execPath, [join(import.meta.dirname, 'cli.cjs'), HOLD_COMMAND], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  try {
    // The keys do not go on the command line, which every user can read.
    holder.send({ session, recordPath, address, clientKey, holderKey } satisfies HolderPlan);
    const [word] = await Promise.race([
      once(holder, 'message'),
      once(holder, 'exit').then(([status, signal]) => [`it ended with ${signal ?? `status ${status}`}`]),
    ]);
    if (word !== true) throw new Error(String(word));
    const record = { pid: holder.pid ?? 0, address, clientKey, holderKey };
    // Connecting comes first, so that a command which fails sooner cannot end the holder before this one is in.
    const socket = await connectTo(record);
    if (!socket) throw new Error('it ended at once');
    await replaceFile(recordPath, JSON.stringify(record), { mode: 0o600 }).catch((error) => {
      socket.destroy();
      throw error;
    });
    return socket;
  } catch (error) {
    holder.kill();
    removeAddress(address);
    throw new Failure(
      'browser_unavailable',
      `the session’s process could not start: ${messageOf(error)}`,
      'Run the command where local sockets are allowed, or point JEVMCP_STATE_DIR at a local disk',
    );
  } finally {
    if (holder.connected) holder.disconnect();
    holder.unref();
  }
}

/** Connects to the holder, and clears away the files of one that has died. */
async function findHolder(recordPath: string): Promise<Found> {
  const record = readRecord(recordPath);
  const socket = record && (await connectTo(record));
  if (!record || socket) return { socket };
  // A holder that ends in good order removes its record before it stops listening.
  const wasLost = readRecord(recordPath) !== undefined;
  removeHolderFiles(recordPath, record);
  return { wasLost };
}

async function findOrStartHolder(session: string, kind: LiveCommand['kind']): Promise<Found> {
  const recordPath = recordPathOf(session);
  const mayStart = kind === 'opens' || kind === 'acts';
  if (!mayStart && !readRecord(recordPath)) return {};
  // A bad setting is reported here, where there is a terminal.
  if (mayStart) ensurePrivateDir(loadSettings().stateDir);
  ensurePrivateDir(dirname(recordPath));
  const unlock = await lockfile.lock(recordPath, { ...LOCK, onCompromised: () => {} });
  try {
    const found = await findHolder(recordPath);
    // An action that was meant for the lost page must not run on a blank one.
    if (found.socket || !mayStart || (found.wasLost && kind === 'acts')) return found;
    return { ...found, socket: await startHolder(session, recordPath), isNew: true };
  } finally {
    await unlock().catch(() => {});
  }
}

async function closeLeftBrowser(): Promise<void> {
  const settings = loadSettings();
  if (settings.mode === 'launch') await closeUnused(settings);
}

async function passOn({ kind, json, ...command }: LiveCommand, args: readonly string[]): Promise<number> {
  const session = sessionName(command.session);
  const lost = `the process of session ${quote(session)} had died, and its page, refs and pauses were lost`;
  const notOpen = `session ${quote(session)} was not open: ${WHY_NOT_OPEN}`;
  const next = command.session ? OPEN_IT : NAME_IT;
  for (let tries = 0; tries < TRIES; tries++) {
    const { socket, wasLost, isNew } = await findOrStartHolder(session, kind);
    if (wasLost && !socket) await closeLeftBrowser();
    if (!socket && kind !== 'closes') throw new Failure('no_tab', wasLost ? lost : notOpen, next);
    if (wasLost) console.error(`! ${lost}`);
    if (!socket) {
      const closed = { session, tabsClosed: 0 };
      console.log(json ? toJson(closed) : closeReply(closed).text);
      return ExitStatus.done;
    }
    if (isNew && kind === 'acts') console.error(`! ${notOpen}. This command starts it afresh, with no page`);
    const status = await relay(socket, args);
    if (status !== undefined) return status;
  }
  throw new Failure('browser_unavailable', `session ${quote(session)} did not take the command`, 'Try again');
}

/** `args` is the command line after the program's name. */
export function relayingHost(args: readonly string[]): LiveHost {
  return async (command) => {
    process.exitCode = await passOn(command, args);
  };
}
