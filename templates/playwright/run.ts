import { type Download, expect, type Page, type Request, type Route, test } from '@playwright/test';
import { eventually, fitting } from './checks.js';

export function env(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set the environment variable ${name}`);
  return value;
}

/** Follows the test's tabs, and lets the page come to rest after each step. */
export class Run {
  /** The tab that the next step acts on. */
  page: Page;
  /** In the order in which they opened. */
  readonly tabs: Page[] = [];
  readonly downloads: Download[] = [];
  readonly answered: { method: string; url: string; status: number }[] = [];
  readonly errors: string[] = [];
  readonly mocks: { glob: string; handle: (route: Route) => Promise<void> }[] = [];
  private readonly open = new Map<Request, number>();
  private readonly statuses = new Map<Page, number>();

  constructor(page: Page) {
    this.page = page;
    const context = page.context();
    const follow = async (tab: Page) => {
      this.tabs.push(tab);
      tab.on('download', (download) => this.downloads.push(download));
      const opener = await tab.opener();
      tab.on('close', () => {
        if (this.page === tab) this.page = opener && !opener.isClosed() ? opener : (context.pages().pop() ?? tab);
      });
    };
    void follow(page);
    context.on('page', follow);
    context.on('weberror', (event) => this.errors.push(event.error().message));
    context.on('console', (message) => {
      const text = message.text();
      if (message.type() === 'error' && !text.startsWith('Failed to load resource')) this.errors.push(text);
    });
    context.on('request', (request) => this.open.set(request, Date.now()));
    context.on('requestfinished', (request) => this.open.delete(request));
    context.on('requestfailed', (request) => {
      this.open.delete(request);
      const reason = request.failure()?.errorText ?? '';
      if (!/ABORTED|BLOCKED_BY_CLIENT/.test(reason)) this.errors.push(`${reason} ${request.method()} ${request.url()}`);
    });
    context.on('response', (response) => {
      const [request, status] = [response.request(), response.status()];
      this.answered.push({ method: request.method(), url: request.url(), status });
      if (status >= 400 && !request.url().endsWith('/favicon.ico'))
        this.errors.push(`${status} ${request.method()} ${request.url()}`);
      const isOfPage = request.isNavigationRequest() && isOfTab(request, this.page);
      if (isOfPage) this.statuses.set(this.page, status);
    });
  }

  step(title: string, work: (page: Page) => Promise<unknown>): Promise<void> {
    return test.step(title, async () => {
      await work(this.page);
      await this.rest(100);
    });
  }

  /** Waits until no request is under way and the page has stayed as it is for a while, or five seconds have passed. */
  async rest(quietMs = 500): Promise<void> {
    const endsAt = Date.now() + 5_000;
    const stayed = (ms: number) =>
      new Promise<boolean>((resolve) => {
        const observer = new MutationObserver(() => end(false));
        const end = (isQuiet: boolean) => {
          observer.disconnect();
          resolve(isQuiet);
        };
        observer.observe(document, { subtree: true, childList: true, characterData: true });
        setTimeout(() => end(true), ms);
      });
    while (Date.now() < endsAt && !this.page.isClosed()) {
      const isQuiet = await this.page.evaluate(stayed, quietMs).catch(() => false);
      // A request that has been open for long is a stream.
      if (isQuiet && ![...this.open.values()].some((since) => Date.now() - since < 5_000)) return;
    }
  }

  async tab(number: number): Promise<Page> {
    await eventually(() => expect(this.tabs.length, 'the tabs that have opened').toBeGreaterThan(number));
    return this.tabs[number];
  }

  /** Some pages take a field's text only when the focus leaves it. */
  async leaveField(): Promise<void> {
    for (const frame of this.page.frames().filter((each) => each.url()))
      await frame.evaluate(() => document.querySelector<HTMLElement>(':focus')?.blur());
  }

  /** An error page lacks everything, so it shows nothing about what has gone. */
  expectNoErrorPage(): void {
    expect(this.statuses.get(this.page) ?? 200, 'the status of the page').toBeLessThan(400);
  }
}

export function isOfTab(request: Request, page: Page): boolean {
  try {
    return request.frame() === page.mainFrame();
  } catch {
    // A popup's first request has no frame yet.
    return false;
  }
}

export interface Answer {
  accept: boolean;
  text?: string;
  /** What the dialog has to say. */
  message?: string;
}

/** Answers the next dialogs. Call the function that it returns to check that they came. */
export function answer(page: Page, answers: Answer[]): () => Promise<void> {
  const said: string[] = [];
  const words = (text: string) => text.replace(/[$€£¥]\s?[\d.,]+|\s+/g, ' ').trim();
  const next = ([first, ...rest]: Answer[]) =>
    page.once('dialog', async (dialog) => {
      if (rest.length) next(rest);
      // Another question may be about another item, so it is never accepted.
      const isMeant = !first.message || words(dialog.message()) === words(first.message);
      await (first.accept && isMeant ? dialog.accept(first.text) : dialog.dismiss());
      said.push(isMeant ? 'as recorded' : dialog.message());
    });
  next(answers);
  return () => eventually(() => expect(said, 'the dialogs').toEqual(answers.map(() => 'as recorded')));
}

export function expectDownload(run: Run, glob: string, earlier = 0): Promise<void> {
  return eventually(async () => {
    const names = run.downloads
      .slice(earlier)
      .map(async (each) => ((await each.failure()) ? '' : each.suggestedFilename()));
    expect((await Promise.all(names)).filter(Boolean)).toContainEqual(expect.stringMatching(fitting(glob)));
  });
}

/** Does a round at a time until the loop is over. Too many rounds fail the test. */
export async function repeat(run: Run, isOver: () => Promise<boolean>, round: () => Promise<void>): Promise<void> {
  for (let rounds = 0; !(await run.rest().then(isOver)); rounds++) {
    expect(rounds, 'the rounds of the loop').toBeLessThan(50);
    test.setTimeout(test.info().timeout + 5_000);
    await round();
  }
}

/** Sends commands that Playwright has no call for. They need Chromium. */
export async function devtools(page: Page, commands: Record<string, object>): Promise<void> {
  const session = await page.context().newCDPSession(page);
  for (const [method, params] of Object.entries(commands)) await session.send(method as 'Network.enable', params);
}
