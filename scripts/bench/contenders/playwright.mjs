// Playwright MCP with no settling time and no unasked snapshots. A task of several steps is one code snippet.
// biome-ignore-all lint/performance/useDomNodeTextContent: the text must be rendered, and not that of a script
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { QUIET_FLAGS, WINDOW } from '../../lib/bare-cdp.mjs';
import { binOf, startPeer } from '../peers.mjs';
import { conditionOf, PATIENCE_MS, promiseOf } from '../route.mjs';
import { peakMebibytes, refIn, toolListBytes } from './server.mjs';

export const name = 'Playwright MCP';

async function joinSnippet(page, { url, name, email, plan }) {
  await page.goto(url);
  await page.fill('#name', name, { force: true });
  await page.fill('#email', email, { force: true });
  await page.selectOption('#plan', plan, { force: true });
  await page.click('#news', { force: true });
  await page.click('#join', { force: true });
  // A locator's wait backs off between tries; this one looks at every frame.
  await page.waitForFunction(() => document.body.innerText.includes('Welcome'));
  return page.ariaSnapshot();
}

async function noteSnippet(page, { title, tag, body }) {
  await page.click('[aria-label="new tiddler"]', { force: true });
  await page.locator('input.tc-titlebar').fill(title);
  await page.getByPlaceholder('tag name').fill(tag);
  await page.keyboard.press('Enter');
  await page.frameLocator('iframe').locator('textarea').fill(body);
  // A click would wait until the editor has slid in.
  await page.press('[aria-label^="Confirm changes"]', 'Enter');
  await page.waitForFunction((text) => document.body.innerText.includes(text), body);
  return page.ariaSnapshot();
}

/** Playwright's clock stays installed for good, so it gets a context that the other tasks do not use. */
async function clockSnippet(page, { url }) {
  const context = await page.context().browser().newContext({ viewport: page.viewportSize() });
  await context.clock.install();
  await (await context.newPage()).goto(url);
}

/** The route waits for what it needs, so Playwright's own waits for a control are turned off. */
async function routeSnippet(usualPage, { route, timeout }) {
  const needsClock = route.some(({ action }) => action === 'skip');
  const page = needsClock ? usualPage.context().browser().contexts().at(-1).pages()[0] : usualPage;
  const actions = {
    open: ({ url }) => page.goto(url, { waitUntil: 'commit' }),
    fill: ({ css, text }) => page.fill(css, text, { force: true }),
    select: ({ css, text }) => page.selectOption(css, { label: text }, { force: true }),
    click: ({ css }) => page.click(css, { force: true }),
    doubleClick: ({ css }) => page.dblclick(css, { force: true }),
    key: ({ css, name }) => page.press(css, name),
    press: ({ name }) => page.keyboard.press(name),
    skip: ({ ms }) => page.clock.fastForward(ms),
    until: ({ navigates, condition, promise }) =>
      navigates ? page.waitForFunction(condition, undefined, { timeout }) : page.evaluate(promise),
  };
  for (const step of route) await actions[step.action](step);
}

const withExpressions = (step) =>
  step.action === 'until' ? { ...step, condition: conditionOf(step), promise: promiseOf(step) } : step;

export function writeConfig(scratch) {
  const config = join(scratch, 'config.json');
  const launchOptions = { args: QUIET_FLAGS, chromiumSandbox: !QUIET_FLAGS.includes('--no-sandbox') };
  writeFileSync(config, JSON.stringify({ browser: { browserName: 'chromium', launchOptions } }));
  return config;
}

export async function start(browser) {
  const server = await startPeer((scratch) => {
    const config = writeConfig(scratch);
    const viewport = `${WINDOW.width}x${WINDOW.height}`;
    const setUp = ['--headless', '--isolated', '--executable-path', browser, '--viewport-size', viewport];
    const tuning = ['--timeout-settle', '0', '--snapshot-mode', 'none', '--codegen', 'none'];
    return { args: [binOf('@playwright/mcp', 'playwright-mcp'), ...setUp, ...tuning, '--config', config] };
  });
  const { say } = server;
  let clock;
  const read = () => say('browser_snapshot');
  const run = (snippet, input) =>
    say('browser_run_code_unsafe', { code: `(page) => (${snippet})(page, ${JSON.stringify(input)})` });
  return {
    open: (url) => say('browser_navigate', { url }).then(read),
    read,
    findButton: (page, label, nth) => refIn(page, `- button "${label}".*?\\[ref=(\\w+)\\]`, nth),
    click: (target) => say('browser_click', { target }).then(read),
    join: (url, member) => run(joinSnippet, { url, ...member }),
    writeNote: (note) => run(noteSnippet, note),
    installClock: (url) => (clock ??= run(clockSnippet, { url })),
    perform: ({ route }) => run(routeSnippet, { route: route.map(withExpressions), timeout: PATIENCE_MS }),
    bytesReturned: server.bytesReturned,
    toolListBytes: () => toolListBytes(server),
    peakMebibytes: () => peakMebibytes(server.pid),
    close: server.close,
  };
}
