// Saves, loads and clears what sites have stored in one browser context.
import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { plural, quote } from '../../core/text.js';
import { type DomainPolicy, registrableDomain } from '../../safety/domains.js';
import type { Browser } from '../browser.js';
import { Cookies, hasExpired, hostOf, isAllowedBy } from './cookies.js';
import { readOrigin, TYPED_ARRAYS, writeOrigin } from './in-page.js';
import { ScratchPage } from './scratch-page.js';
import type { SavedCookie, SavedOrigin, StorageState } from './state.js';

const ALL_BUT_COOKIES = 'local_storage,indexeddb,cache_storage,service_workers,file_systems';
const NAMES_SHOWN = 5;

/** A state, and a sentence for each thing that it lacks. The sentences hold names, and never a value. */
export interface NotedState {
  state: StorageState;
  notes: string[];
}

export function siteOf(place: string | SavedCookie): string {
  return registrableDomain(typeof place === 'string' ? place : `http://${hostOf(place)}`) ?? '';
}

function listed(names: readonly string[]): string {
  const distinct = [...new Set(names)];
  const shown = distinct.slice(0, NAMES_SHOWN).map((name) => quote(name));
  return [...shown, ...(distinct.length > NAMES_SHOWN ? ['…'] : [])].join(', ');
}

export function describeState({ cookies, origins }: StorageState): string {
  const databases = origins.flatMap(({ indexedDB = [] }) => indexedDB).length;
  const withDatabases = databases ? `, with ${plural(databases, 'database')}` : '';
  return `${plural(cookies.length, 'cookie')} and the storage of ${plural(origins.length, 'origin')}${withDatabases}`;
}

/** The part of a file that may be loaded. Throws if the domain lists leave nothing of it. */
export function loadablePart(file: StorageState, policy: DomainPolicy): NotedState {
  const allowed = file.cookies.filter((cookie) => isAllowedBy(policy, cookie));
  const origins = file.origins.filter(({ origin }) => !policy.refusalOf(origin));
  const kept = new Set<unknown>([...allowed, ...origins]);
  const refused = [
    ...file.cookies.filter((cookie) => !kept.has(cookie)).map(hostOf),
    ...file.origins.filter((saved) => !kept.has(saved)).map(({ origin }) => new URL(origin).host),
  ];
  if (refused.length && !kept.size) {
    const cause = `the domain lists refuse every site in the storage file: ${listed(refused)}`;
    throw new Failure('blocked_by_policy', cause, 'Use a file that was saved on an allowed site');
  }
  const expired = allowed.filter(hasExpired).map(({ name }) => name);
  const notes = [
    refused.length > 0 && `left out, as the domain lists refuse them: ${listed(refused)}`,
    expired.length > 0 &&
      `${plural(expired.length, 'cookie')} had expired (${listed(expired)}), so a sign-in may be over`,
    origins.some(({ opfs }) => opfs?.length) && 'the files of the origin private file system were left out',
    Boolean(file.credentials?.length) && 'the passkeys were left out',
  ].filter((note) => note !== false);
  return { state: { cookies: allowed.filter((cookie) => !hasExpired(cookie)), origins }, notes };
}

export class SiteStorage {
  readonly cookies: Cookies;

  constructor(
    private readonly browser: Browser,
    private readonly contextId: string | undefined,
    private readonly deadline: Deadline,
  ) {
    this.cookies = new Cookies(browser.connection.root, contextId, deadline);
  }

  async read(origins: readonly string[], isMeant: (cookie: SavedCookie) => boolean): Promise<NotedState> {
    const saved: SavedOrigin[] = [];
    const notes: string[] = [];
    await this.#inEach(origins, async (page, origin) => {
      const { leftOut, ...data } = await page.run(origin, readOrigin, TYPED_ARRAYS, LIMITS.savedDatabaseCharacters);
      if (data.localStorage.length || data.indexedDB) saved.push({ origin, ...data });
      if (leftOut.length)
        notes.push(`IndexedDB ${listed(leftOut)} of ${origin} was left out: it is too large, or holds files or keys`);
    });
    return { state: { cookies: (await this.cookies.all()).filter(isMeant), origins: saved }, notes };
  }

  /** Writes into storage that is empty. Returns what the browser took. */
  async write({ cookies, origins }: StorageState): Promise<NotedState> {
    await this.#inEach(origins, (page, saved) => page.run(saved.origin, writeOrigin, TYPED_ARRAYS, saved));
    const refused = await this.cookies.set(cookies);
    const names = listed(refused.map(({ name }) => name));
    const notes = refused.length
      ? [`the browser refused ${plural(refused.length, 'cookie')} as malformed: ${names}`]
      : [];
    return { state: { cookies: cookies.filter((cookie) => !refused.includes(cookie)), origins }, notes };
  }

  clearOrigins(origins: readonly string[]): Promise<void> {
    return this.#inEach(origins, (page, origin) => page.clear(origin, ALL_BUT_COOKIES));
  }

  async #inEach<Item>(items: readonly Item[], work: (page: ScratchPage, item: Item) => Promise<void>): Promise<void> {
    const { browser, contextId, deadline } = this;
    if (!items.length) return;
    await browser.withHiddenPage(contextId, deadline, async (cdp) => {
      const page = await ScratchPage.on(cdp, deadline);
      for (const item of items) await work(page, item);
    });
  }
}
