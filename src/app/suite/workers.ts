// The workers that take tests from the queue, and the browsers that they use.
import { join } from 'node:path';
import { Deadline } from '../../core/deadline.js';
import { type Failure, toFailure } from '../../core/failure.js';
import { App } from '../app.js';
import { GRID_OPENING_MS } from '../chrome/browser-manager.js';
import type { Settings } from '../settings/settings.js';
import type { TestQueue } from './test-queue.js';
import { TestRun, type TestRunOptions } from './test-run.js';

/** Longer than the browser's own limit, so that its own account of a failure is the one that is shown. */
const OPENING_MS = 2 * GRID_OPENING_MS;

/**
 * Tests never use a person's browser, profile or saved sign-ins. Their profile holds no cookies, and is kept only so
 * that the next run finds a browser that a killed run has left.
 */
export function testSettings(settings: Settings, storageDir: string, isHeaded: boolean): Settings {
  const headless = settings.headless && !isHeaded;
  return {
    ...settings,
    mode: settings.webdriverUrl ? 'webdriver' : 'launch',
    headless,
    profileDir: join(settings.stateDir, headless ? 'test-profile' : 'test-profile-headed'),
    storageDir,
    keepBrowser: false,
    idleCloseMs: 0,
  };
}

/** Workers share one launched browser. From a WebDriver server each gets its own. */
export class Workers {
  readonly #apps: App[];
  /** Ends the wait of workers that have no browser yet, as on a Grid with too few places. */
  readonly #needless = new AbortController();
  #failure: Failure | undefined;

  constructor(
    settings: Settings,
    private readonly count: number,
    private readonly queue: TestQueue,
    private readonly options: TestRunOptions,
  ) {
    this.#apps = Array.from({ length: settings.mode === 'webdriver' ? count : 1 }, () => new App(settings));
  }

  /** Runs until the queue is empty or no worker has a browser, and releases the browsers. Returns why one had none. */
  async run(): Promise<Failure | undefined> {
    const apps = this.#apps;
    const turns = apps.flatMap((app) => Array.from({ length: this.count / apps.length }, () => app));
    const stop = (): void => this.#needless.abort();
    this.options.signal.addEventListener('abort', stop);
    try {
      await Promise.all(turns.map((app) => this.#work(app)));
      return this.#failure;
    } finally {
      this.options.signal.removeEventListener('abort', stop);
      await Promise.all(apps.map((app) => app.shutdown()));
    }
  }

  async #work(app: App): Promise<void> {
    const { queue, options } = this;
    // A test is taken only with a browser at hand, so that it neither waits on a slow start nor pays for it.
    while (queue.hasWaiting && (await this.#hasBrowser(app))) {
      const test = await queue.take();
      if (test) queue.end(test, await new TestRun(app, test, options).run());
    }
    if (!queue.hasWaiting) this.#needless.abort();
  }

  async #hasBrowser(app: App): Promise<boolean> {
    const { signal } = this.#needless;
    try {
      await app.browsers.browser(new Deadline(OPENING_MS, signal));
      return true;
    } catch (error) {
      if (!signal.aborted) this.#failure ??= toFailure(error);
      return false;
    }
  }
}
