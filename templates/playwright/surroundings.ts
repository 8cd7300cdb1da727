import { type Browser, expect, type Page, type Route, test } from '@playwright/test';
import { eventually, fitting } from './checks.js';
import type { Run } from './run.js';

/** Loads an address, which may be a path on the current site, or on the `baseURL` of Playwright's settings. */
export async function visit(page: Page, address: string): Promise<void> {
  const isPath = /^\.{0,2}\//.test(address);
  const scheme = /^(?:localhost|127\.|\[|[^/]*:\d+(?:\/|$))/.test(address) ? 'http://' : 'https://';
  if (isPath) await page.goto(page.url().startsWith('http') ? new URL(address, page.url()).href : address);
  else await page.goto(/^[a-z][a-z+.-]*:(?!\d)/i.test(address) ? address : scheme + address);
}

/** Whether an address fits a glob, which may leave out the scheme, the origin or the query, or be a host. */
export function fitsUrl(address: string, glob: string): boolean {
  const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(glob) ?? [];
  if (choices) return choices.split(',').some((choice) => fitsUrl(address, before + choice + after));
  const { origin, host, hostname, pathname, search } = new URL(address);
  const paths = [origin + pathname, host + pathname, pathname, pathname.slice(1)];
  return [...paths, ...paths.map((path) => path + search), host, hostname].some((form) => fitting(glob).test(form));
}

export interface Mock {
  method?: string;
  status?: number;
  body?: string;
  headers?: Record<string, string>;
  delayMs?: number;
  abort?: boolean;
  times?: number;
}

export async function mock(run: Run, glob: string, { method, status, body, headers, delayMs, abort, times }: Mock) {
  let left = times ?? Number.POSITIVE_INFINITY;
  const handle = async (route: Route) => {
    const request = route.request();
    if (!fitsUrl(request.url(), glob) || (method && request.method() !== method) || left-- <= 0)
      return route.fallback();
    await new Promise((resolve) => setTimeout(resolve, delayMs ?? 0));
    if (abort) return route.abort('blockedbyclient');
    if (status === undefined && !body && !headers) return route.fallback();
    const isHtml = request.isNavigationRequest() || /^\s*</.test(body ?? '');
    const guess = /^\s*[[{]/.test(body ?? '') ? 'application/json' : isHtml ? 'text/html' : 'text/plain';
    await route.fulfill({ status, body, headers: { 'content-type': `${guess}; charset=utf-8`, ...headers } });
  };
  run.mocks.push({ glob, handle });
  await run.page.context().route('**', handle);
}

export async function dropMocks(run: Run, glob?: string): Promise<void> {
  for (const each of run.mocks) if (!glob || each.glob === glob) await run.page.context().unroute('**', each.handle);
}

export async function setPermission(page: Page, names: string[], setting: 'granted' | 'denied' | 'prompt') {
  const { origin } = new URL(page.url());
  if (setting === 'granted') return page.context().grantPermissions(names, { origin });
  // Playwright has no call that denies one permission.
  const { browserContextId } = (await (await page.context().newCDPSession(page)).send('Target.getTargetInfo'))
    .targetInfo;
  const browser = await page.context().browser()?.newBrowserCDPSession();
  for (const name of names)
    await browser?.send('Browser.setPermission', { permission: { name }, setting, origin, browserContextId });
}

/** Sets the clipboard's text, or else reads it. */
export async function clipboard(page: Page, text?: string): Promise<string> {
  const context = await (page.context().browser() as Browser).newContext({
    permissions: ['clipboard-read', 'clipboard-write'],
  });
  // A page of its own has the right to the clipboard, so that the app does not get it.
  const own = await context.newPage();
  await own.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await own.goto('https://clipboard.invalid/');
  if (text !== undefined) await own.evaluate((words) => navigator.clipboard.writeText(words), text);
  return own.evaluate(() => navigator.clipboard.readText()).finally(() => context.close());
}

/** Adds something that a step has read to the test's report. */
export function attach(name: string, content: unknown): Promise<void> {
  return test.info().attach(name, { body: typeof content === 'string' ? content : JSON.stringify(content, null, 2) });
}

export function expectRequest(run: Run, glob: string, { method, status }: Pick<Mock, 'method' | 'status'> = {}) {
  return eventually(() => {
    const sent = run.answered.filter((each) => fitsUrl(each.url, glob));
    expect(sent).toContainEqual(expect.objectContaining({ ...(method && { method }), ...(status && { status }) }));
  });
}

/** `ignored` has globs, with `|` between them. */
export async function expectNoErrors(run: Run, ignored = ''): Promise<void> {
  await run.rest();
  const globs = ignored.split('|').flatMap((glob) => glob.trim() || []);
  const isIgnored = (error: string) =>
    globs.some((glob) =>
      /^\d{3}$/.test(glob) ? error.startsWith(`${glob} `) : fitting(`*${glob}*`).test(error.replace(/\s/g, ' ')),
    );
  expect(run.errors.filter((error) => !isIgnored(error))).toEqual([]);
}
