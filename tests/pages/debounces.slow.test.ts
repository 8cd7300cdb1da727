// A debounce that an action starts has run before the next step, however it keeps time.
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { useProduct } from '../support/harness.js';
import { click, type } from '../support/ops.js';

const apps = await startSite({ folder: join(ROOT, 'fixtures', 'apps', 'dist') });
afterAll(() => apps.close());

describe.each(['fast', 'real'])('at the %s pace', async (pace) => {
  const { site, open, act, goal, call } = await useProduct({ env: { JEVMCP_PACE: pace } });
  // A tab whose lead has reached its bound would skip nothing.
  afterEach(() => call('browser_close'));

  describe('lodash and RxJS', () => {
    async function savedAfter(query: string, step: string) {
      apps.reset();
      const { status } = await goal({ url: `${apps.url}/debounces.html?${query}`, steps: [step, 'click Save'] });
      expect(status).toMatch(/^done/);
      return apps.reports();
    }

    test.each([
      'by=debounce&ms=150&busy',
      'by=debounce&early',
      'by=maxWait&early',
      'by=throttle',
      'by=debounceTime',
      'by=debounceTime&early',
      'by=auditTime',
      'by=switchMap&ms=150&busy',
    ])('typing is stored %s', async (query) => {
      expect(await savedAfter(query, 'set Title to new')).toEqual(['new']);
    });

    test('typing key by key is stored, though it lasts many times the delay', async () => {
      apps.reset();
      const text = 'word '.repeat(20).trim();
      await open(`${apps.url}/debounces.html?by=debounce&ms=40`);
      await act({ ...type('Title', text), slow: true }, click('Save'));
      expect(apps.reports()).toEqual([text]);
    });

    test.each(['by=debounce&early', 'by=debounceTime'])('a click is stored %s', async (query) => {
      expect(await savedAfter(query, 'click Touch')).toEqual(['touched']);
    });
  });

  describe('a page’s own debounce', () => {
    const editor = (script: string) => `<input id="field" aria-label="Title">
    <button onclick="report(stored)">Save</button><script>
    let stored = 'old';
    const store = () => (stored = field.value);
    const later = (work, ms) => setTimeout(() => work(), ms);
    const inTask = (work) => { const { port1, port2 } = new MessageChannel(); port1.onmessage = work; port2.postMessage(0) };
    ${script}</script>`;

    test.each([
      ['on a long timer', 'field.oninput = () => later(store, 2000)'],
      ['on a long timer after a request', `field.oninput = () => fetch('/slow?ms=120').then(() => later(store, 1100))`],
      ['in a scheduler’s delayed task', 'field.oninput = () => scheduler.postTask(store, { delay: 600 })'],
      ['on a signal’s time-out', 'field.oninput = () => { AbortSignal.timeout(600).onabort = store }'],
      [
        'whose interval was running already, and is left to tick again',
        `let last, id;
         const tick = () => { if (Date.now() - last >= 390) { id = clearInterval(id); store() } };
         const edit = () => { last = Date.now(); id ??= setInterval(tick, 400) };
         const restless = setInterval(edit, 100);
         edit();
         field.oninput = () => { clearInterval(restless); edit() }`,
      ],
      [
        'that was running already, and is held up between reading the clock and setting its timer',
        `let last, id;
         const holdUp = () => { for (const end = +new Date() + 15; +new Date() < end; ); };
         const arm = (ms) => { holdUp(); id = setTimeout(tick, ms) };
         const tick = () => { const left = last + 400 - Date.now(); id = undefined; left > 0 ? arm(left) : store() };
         const edit = () => { last = Date.now(); id ?? arm(400) };
         const restless = setInterval(edit, 100);
         edit();
         field.oninput = () => { clearInterval(restless); edit() }`,
      ],
      [
        'in a worker',
        `const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(() => postMessage(1), 60)'])));
         worker.onmessage = store; field.oninput = () => worker.postMessage(1)`,
      ],
      [
        'that checks its delay by Temporal',
        `const read = () => window.Temporal?.Now.instant().epochMilliseconds ?? Date.now();
         field.oninput = () => { const at = read(); later(() => read() - at > 850 && store(), 900) }`,
      ],
      ['in idle time', 'field.oninput = () => requestIdleCallback(() => later(store, 200))'],
      [
        'in frames that watch the time',
        `field.oninput = ({ timeStamp }) => { const look = (now) => (now - timeStamp > 400 ? store() : requestAnimationFrame(look)); look(0) }`,
      ],
      [
        'in frames that it counts',
        'field.oninput = () => { let left = 20; const step = () => (left-- ? requestAnimationFrame(step) : store()); step() }',
      ],
      [
        'on an interval that watches the time',
        `field.oninput = () => { const at = Date.now(); const id = setInterval(() => Date.now() - at > 900 && (clearInterval(id), store()), 150) }`,
      ],
      [
        'on short timers that watch the time',
        'field.oninput = () => { const at = Date.now(); const look = () => (Date.now() - at > 500 ? store() : later(look, 30)); look() }',
      ],
      [
        'behind a scheduler that a poller shares',
        `const soon = (work) => inTask(() => later(work, 100)); const poll = () => soon(poll); poll();
       field.oninput = () => soon(store)`,
      ],
    ])('%s', async (_, script) => {
      await open(editor(script));
      await act(type('Title', 'new'), click('Save'));
      expect(site.reports()).toEqual(['new']);
    });

    test('that is long, in the page around a frame with a shadow root', async () => {
      const inner = site.page(`<p id="host"></p><script>
      host.attachShadow({ mode: 'open' }).innerHTML = '<input aria-label="Body" oninput="parent.edited(this.value)">'</script>`);
      await open(`<iframe src="${inner}"></iframe>${editor('edited = (text) => later(() => (stored = text), 1100)')}`);
      await act(type('Body', 'new'), click('Save'));
      expect(site.reports()).toEqual(['new']);
    });
  });
});
