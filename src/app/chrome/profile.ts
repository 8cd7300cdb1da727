import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join, sep } from 'node:path';
import lockfile from 'proper-lockfile';
import * as z from 'zod';
import { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import type { Unsubscribe } from '../../core/signal.js';
import { ensurePrivateDir } from '../storage/private-dir.js';
import { isAlive, mayBeServer, usesProfile } from './processes.js';

const browserRecord = z.object({
  pid: z.number().int().min(2),
  /** The machine or container that the browser runs on. */
  host: z.string().optional(),
  /** Missing while the browser starts. */
  endpoint: z.string().optional(),
  headless: z.boolean(),
  /** The browser's program and flags, to tell whether the settings have changed since the launch. */
  command: z.array(z.string()),
  /** The browser was left running on purpose. */
  kept: z.boolean().optional(),
});

export type BrowserRecord = z.output<typeof browserRecord>;

/** A server that has registered as a user of the browser. */
export interface ProfileUser {
  name: string;
  pid: number;
  tabs: string[];
}

interface Membership {
  name: string;
  noteTabs(ids: string[]): void;
  leave: Unsubscribe;
}

interface LockOwner {
  host: string;
  pid: number;
}

const LOCK = { stale: 6_000, update: 1_000, realpath: false, retryMs: 15 };
const HEARTBEAT_MS = 3_000;
const SILENT_MS = 4 * HEARTBEAT_MS;

/**
 * What the servers on one profile know in common: which browser runs on it, and who is using that browser.
 * The files lie inside the profile, so servers with different state folders agree. Change them only in `locked`.
 */
export class Profile {
  readonly #folder: string;
  readonly #recordPath: string;
  readonly #clientsFolder: string;
  /** The servers whose process id now belongs to another program. */
  readonly #replaced = new Set<string>();

  constructor(readonly dir: string) {
    this.#folder = join(dir, 'jev-cdp-mcp');
    this.#recordPath = join(this.#folder, 'browser.json');
    this.#clientsFolder = join(this.#folder, 'clients');
  }

  /** Runs `work` while no other server starts, joins or closes this profile's browser. */
  async locked<T>(deadline: Deadline, work: () => Promise<T>): Promise<T> {
    ensurePrivateDir(this.dir);
    ensurePrivateDir(this.#clientsFolder);
    await this.noteReusedIds();
    const tryLock = async (name: string): Promise<(() => Promise<void>) | undefined> => {
      const lockfilePath = join(this.#folder, name);
      try {
        const unlock = await lockfile.lock(lockfilePath, { ...LOCK, lockfilePath, onCompromised: () => {} });
        return () => unlock().catch(() => {});
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
        throw error;
      }
    };
    for (;;) {
      // Two servers that found the lock stale at the same moment would both take it. An outer lock, `door`, lets only
      // one server try at a time.
      const unlockDoor = await tryLock('door');
      const unlock = unlockDoor && (await tryLock('lock').finally(unlockDoor));
      if (unlock) return work().finally(unlock);
      deadline.check('waiting for another server to start or close the browser');
      await deadline.sleep(LOCK.retryMs);
    }
  }

  get browser(): BrowserRecord | undefined {
    try {
      return browserRecord.parse(JSON.parse(readFileSync(this.#recordPath, 'utf8')));
    } catch {
      return undefined;
    }
  }

  record(browser: BrowserRecord): void {
    writeFileSync(this.#recordPath, JSON.stringify({ ...browser, host: hostname() }), { mode: 0o600 });
  }

  /** Deletes the records of a browser that has ended, and of the servers that were using it. */
  forgetBrowser(): void {
    rmSync(this.#recordPath, { force: true });
    for (const name of this.#clientNames()) rmSync(join(this.#clientsFolder, name), { force: true });
  }

  /** Registers this process as a user of the browser. */
  join(): Membership {
    const name = `${process.pid}-${randomUUID()}`;
    const path = join(this.#clientsFolder, name);
    writeFileSync(path, '');
    const touch = (): void => {
      for (const file of [this.#recordPath, path]) utimes(file, new Date(), new Date(), () => {});
    };
    const heartbeat = setInterval(touch, HEARTBEAT_MS).unref();
    return {
      name,
      noteTabs(ids): void {
        try {
          if (existsSync(path)) writeFileSync(path, ids.join(' '));
        } catch {
          // A full disk must not stop browsing; the list only serves to tidy up.
        }
      },
      leave(): void {
        clearInterval(heartbeat);
        rmSync(path, { force: true });
      },
    };
  }

  /** The registered servers that are still running. */
  clients(): ProfileUser[] {
    return this.#allClients().filter((client) => this.#isRunning(client));
  }

  /**
   * Windows soon gives a killed server's process id to another program. Silence alone proves nothing, since the
   * machine may have slept, so a silent server's command line is looked at.
   */
  async noteReusedIds(): Promise<void> {
    for (const { name, pid } of this.clients()) {
      const beat = statSync(join(this.#clientsFolder, name), { throwIfNoEntry: false })?.mtimeMs;
      if (beat !== undefined && Date.now() - beat > SILENT_MS && !(await mayBeServer(pid))) this.#replaced.add(name);
    }
  }

  /** Unregisters the servers that were killed, and returns the tabs that they left open. */
  takeLeftTabs(): string[] {
    const dead = this.#allClients().filter((client) => !this.#isRunning(client));
    for (const { name } of dead) rmSync(join(this.#clientsFolder, name), { force: true });
    return dead.flatMap(({ tabs }) => tabs);
  }

  /** Throws if a server on another machine, or in another container, is sending heartbeats on this profile. */
  async assertNotUsedElsewhere(): Promise<void> {
    const owner = this.#chromeLock();
    if (!owner || [owner.host, this.browser?.host].includes(hostname())) return;
    const lastBeat = (): number => statSync(this.#recordPath, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const beat = lastBeat();
    // macOS changes its host name with the network.
    if (await usesProfile(owner.pid, this.dir)) return;
    // A container that was replaced a moment ago has left a fresh heartbeat, so only a newer heartbeat counts.
    const timeout = new Deadline(3 * HEARTBEAT_MS - Math.max(0, Date.now() - beat));
    while (!timeout.isOver) {
      await timeout.sleep(HEARTBEAT_MS / 10);
      if (lastBeat() > beat) throw this.#inUse(owner);
    }
  }

  /** Throws unless the lock that Chrome keeps in the profile is absent or stale. */
  async assertFree(stateDir: string): Promise<void> {
    await this.assertNotUsedElsewhere();
    const owner = this.#chromeLock();
    if (!owner) return;
    // A process on another host cannot be inspected. If only our servers launch this profile, the missing heartbeat has
    // shown that the lock is stale.
    const isOnlyOurs = this.dir.startsWith(stateDir + sep) || existsSync(this.#recordPath);
    const isElsewhere = owner.host !== hostname() && !isOnlyOurs;
    if (isElsewhere || (await usesProfile(owner.pid, this.dir))) throw this.#inUse(owner);
  }

  /** Chrome clears a stale lock of this machine, but never one under another host name, as a new container has. */
  clearChromeLock(): void {
    const owner = this.#chromeLock();
    if (owner && owner.host !== hostname()) rmSync(join(this.dir, 'SingletonLock'), { force: true });
  }

  #isRunning({ name, pid }: ProfileUser): boolean {
    return isAlive(pid) && !this.#replaced.has(name);
  }

  #inUse({ pid, host }: LockOwner): Failure {
    return new Failure(
      'browser_unavailable',
      `the profile ${this.dir} is in use by another browser (process ${pid} on ${host})`,
      'Close that browser, or set JEVMCP_PROFILE_DIR to another folder. If it is gone, delete SingletonLock in the profile',
    );
  }

  #chromeLock(): LockOwner | undefined {
    try {
      const [, host, pid] = /^(.+)-(\d+)$/.exec(readlinkSync(join(this.dir, 'SingletonLock'))) ?? [];
      return host ? { host, pid: Number(pid) } : undefined;
    } catch {
      return undefined;
    }
  }

  #allClients(): ProfileUser[] {
    return this.#clientNames().flatMap((name) => {
      try {
        const tabs = readFileSync(join(this.#clientsFolder, name), 'utf8').split(' ').filter(Boolean);
        return { name, pid: Number.parseInt(name, 10), tabs };
      } catch {
        // That server has just unregistered.
        return [];
      }
    });
  }

  #clientNames(): string[] {
    return existsSync(this.#clientsFolder) ? readdirSync(this.#clientsFolder) : [];
  }
}
