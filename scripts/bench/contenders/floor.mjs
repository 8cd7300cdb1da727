// Bare CDP, the least that the work can cost: trusted input at known selectors, with no MCP, names, guards or sleeps.
// biome-ignore-all lint/performance/useDomNodeTextContent: the text must be rendered, and not that of a script
import { launchBrowser, leanFlags, WINDOW } from '../../lib/bare-cdp.mjs';

export const name = 'bare CDP';

/** What the product's own browser gains from its flags, the floor gains too. */
const TUNING = [
  ...leanFlags('RenderDocument', 'BackForwardCache', 'DeferRendererTasksAfterInput'),
  '--test-type',
  '--start-fullscreen',
  `--screen-info={${WINDOW.width}x${WINDOW.height}}`,
];

// The next three functions run in the page.

function readPage() {
  const labels = [...document.querySelectorAll('a, button, input, select, textarea')]
    .filter((control) => control.getBoundingClientRect().width)
    .flatMap((control) => control.ariaLabel ?? []);
  return `${labels}\n${document.body.innerText.slice(0, 6000)}`;
}

function centreOf(selector, nth) {
  const { x, y, width, height } = document.querySelectorAll(selector)[nth].getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function focusAndSelect(selector, frame) {
  const field = (frame ? document.querySelector(frame).contentDocument : document).querySelector(selector);
  field.focus();
  field.select?.();
}

export async function start(executable) {
  const browser = await launchBrowser(executable, TUNING);
  const { send, next } = await browser.attach();
  await Promise.all([send('Page.enable'), send('Emulation.setFocusEmulationEnabled', { enabled: true })]);

  async function evaluate(expression) {
    const { result, exceptionDetails } = await send('Runtime.evaluate', {
      expression,
      returnByValue: true,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }
  const inPage = (code, ...args) => evaluate(`(${code})(...${JSON.stringify(args)})`);
  const until = (condition) =>
    evaluate(`new Promise((resolve) => {
      const look = () => (${condition}) && (observer.disconnect(), resolve());
      const observer = new MutationObserver(look);
      observer.observe(document, { subtree: true, childList: true, attributes: true });
      look();
    })`);
  const untilText = (text) => until(`document.body.innerText.includes(${JSON.stringify(text)})`);
  const read = () => inPage(readPage);
  const go = (url) => Promise.all([next('Page.loadEventFired'), send('Page.navigate', { url })]);

  async function press(selector, nth = 0) {
    const point = await inPage(centreOf, selector, nth);
    const mouse = (type) => send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount: 1 });
    await Promise.all([mouse('mousePressed'), mouse('mouseReleased')]);
  }
  async function type(selector, text, frame) {
    await inPage(focusAndSelect, selector, frame);
    await send('Input.insertText', { text });
  }
  const key = (event) =>
    Promise.all(['keyDown', 'keyUp'].map((type) => send('Input.dispatchKeyEvent', { type, ...event })));

  return {
    open: (url) => go(url).then(read),
    read,
    findButton: (_page, _label, nth = 0) => nth,
    async click(nth) {
      await press('button', nth);
      return evaluate('document.body.textContent.slice(0, 6000)');
    },
    async join(url, { name, email, plan }) {
      await go(url);
      await type('#name', name);
      await type('#email', email);
      await inPage(focusAndSelect, '#plan');
      await key({ text: plan[0] });
      await press('#news');
      await press('#join');
      await untilText('Welcome');
      return read();
    },
    async writeNote({ title, tag, body }) {
      await press('[aria-label="new tiddler"]');
      await until(`document.querySelector('iframe')`);
      await type('input.tc-titlebar', title);
      await type('[placeholder="tag name"]', tag);
      await key({ key: 'Enter', windowsVirtualKeyCode: 13 });
      await type('textarea', body, 'iframe');
      // The editor slides in, so its button is not yet where a click could be aimed.
      await inPage(focusAndSelect, '[aria-label^="Confirm changes"]');
      await key({ key: 'Enter', text: '\r', windowsVirtualKeyCode: 13 });
      await untilText(body);
      return read();
    },
    close: browser.close,
  };
}
