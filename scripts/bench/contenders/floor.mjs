// Bare CDP, the least that the work can cost: trusted input at known selectors, with no MCP, names, guards or sleeps.
// biome-ignore-all lint/performance/useDomNodeTextContent: the text must be rendered, and not that of a script
import { launchBrowser, leanFlags, WINDOW } from '../../lib/bare-cdp.mjs';
import { promiseOf } from '../route.mjs';

export const name = 'bare CDP';

/** What the product's own browser gains from its flags, the floor gains too. */
const TUNING = [
  ...leanFlags('RenderDocument', 'BackForwardCache', 'DeferRendererTasksAfterInput'),
  '--test-type',
  '--start-fullscreen',
  `--screen-info={${WINDOW.width}x${WINDOW.height}}`,
];

const KEYS = {
  Enter: { key: 'Enter', text: '\r', windowsVirtualKeyCode: 13 },
  F2: { key: 'F2', code: 'F2', windowsVirtualKeyCode: 113 },
  Space: { key: ' ', text: ' ', windowsVirtualKeyCode: 32 },
};

// The next four functions run in the page.

function readPage() {
  const labels = [...document.querySelectorAll('a, button, input, select, textarea')]
    .filter((control) => control.getBoundingClientRect().width)
    .flatMap((control) => control.ariaLabel ?? []);
  return `${labels}\n${document.body?.innerText.slice(0, 6000)}`;
}

function centreOf(selector, nth) {
  const control = document.querySelectorAll(selector)[nth];
  control.scrollIntoViewIfNeeded();
  const { x, y, width, height } = control.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function focusAndSelect(selector, frame) {
  const field = (frame ? document.querySelector(frame).contentDocument : document).querySelector(selector);
  field.focus();
  field.select?.();
}

/** Adds `skipTime(ms)`, which moves the clock on and runs the timers that are pending. */
function installClock() {
  const { setTimeout: realTimeout } = window;
  const realNow = Date.now;
  const pending = new Map();
  let lead = 0;
  function run(id) {
    const callback = pending.get(id);
    pending.delete(id);
    callback?.();
  }
  Date.now = () => realNow() + lead;
  window.clearTimeout = (id) => pending.delete(id);
  window.setTimeout = (callback, ms) => {
    const id = realTimeout(() => run(id), ms);
    pending.set(id, callback);
    return id;
  };
  window.skipTime = (ms) => {
    lead += ms;
    for (const id of [...pending.keys()]) run(id);
  };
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
  const untilText = (text) => until(`document.body?.innerText.includes(${JSON.stringify(text)})`);
  const read = () => inPage(readPage);
  const go = (url) => Promise.all([next('Page.loadEventFired'), send('Page.navigate', { url })]);

  async function press(selector, nth = 0, clickCounts = [1]) {
    const point = await inPage(centreOf, selector, nth);
    const mouse = (type, clickCount) =>
      send('Input.dispatchMouseEvent', { type, ...point, button: 'left', clickCount });
    await Promise.all(clickCounts.flatMap((count) => [mouse('mousePressed', count), mouse('mouseReleased', count)]));
  }
  async function type(selector, text, frame) {
    await inPage(focusAndSelect, selector, frame);
    await send('Input.insertText', { text });
  }
  const key = (event) =>
    Promise.all(['keyDown', 'keyUp'].map((type) => send('Input.dispatchKeyEvent', { type, ...event })));

  async function waitFor(wait) {
    try {
      await evaluate(promiseOf(wait));
    } catch (error) {
      // The script ends with the document that it began in.
      if (!wait.navigates || !/navigated|context/.test(error.message)) throw error;
      await waitFor(wait);
    }
  }
  const actions = {
    open: ({ url }) => send('Page.navigate', { url }),
    fill: ({ css, text }) => type(css, text),
    select: ({ css, text }) => inPage(focusAndSelect, css).then(() => key({ text: text[0] })),
    click: ({ css }) => press(css),
    doubleClick: ({ css }) => press(css, 0, [1, 2]),
    key: ({ css, name }) => inPage(focusAndSelect, css).then(() => key(KEYS[name])),
    press: ({ name }) => key(KEYS[name]),
    skip: ({ ms }) =>
      Promise.all([evaluate(`skipTime(${ms})`), send('Animation.setPlaybackRate', { playbackRate: 1000 })]),
    until: waitFor,
  };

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
      await key(KEYS.Enter);
      await untilText(body);
      return read();
    },
    async perform({ route }) {
      const needsClock = route.some(({ action }) => action === 'skip');
      const clock =
        needsClock && (await send('Page.addScriptToEvaluateOnNewDocument', { source: `(${installClock})()` }));
      try {
        for (const step of route) await actions[step.action](step);
      } finally {
        if (clock)
          await Promise.all([
            send('Page.removeScriptToEvaluateOnNewDocument', clock),
            send('Animation.setPlaybackRate', { playbackRate: 1 }),
          ]);
      }
    },
    close: browser.close,
  };
}
