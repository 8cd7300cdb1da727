// Skipping idle time changes nothing that a page can tell, and a miss is reported early only on a page at rest.
import { afterEach, describe, expect, test } from 'vitest';
import { startProduct } from '../../scripts/lib/product.mjs';
import { HookEvent } from '../../src/observer/hook/events.js';
import { LONGEST_LEAD_MS } from '../../src/observer/hook/lead.js';
import { useProduct } from '../support/harness.js';
import { click, type } from '../support/ops.js';
import { PATIENTLY } from '../support/servers.js';

const { site, open, act, attempt, goal, call } = await useProduct();
// A tab keeps its lead, so each test gets a new one.
afterEach(() => call('browser_close'));

const leads: number[] = [];
site.route('/lead', (_, response, { body }) => {
  leads.push(Number(body) - Date.now());
  response.writeHead(204).end();
});
const lastLead = () => leads.at(-1) ?? Number.NaN;

/** Typing runs the script. Timers of up to three seconds then count. */
const editor = (script: string, rest = '') => `<input id="field" aria-label="Title"><p id="out">Ready</p>${rest}<script>
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const tellLead = () => { const x = new XMLHttpRequest(); x.open('POST', '/lead', false); x.send(Date.now()) };
  field.oninput = async (event) => { ${script} }</script>`;

async function typeInto(script: string, rest = '') {
  leads.length = 0;
  await open(editor(script, rest));
  return act(type('Title', 'new'));
}

describe('a skip', () => {
  test('puts the page ahead of real time, and the real pace does not', async () => {
    await typeInto('await pause(2900); tellLead()');
    expect(lastLead()).toBeGreaterThan(500);

    const real = await startProduct({ env: { JEVMCP_PACE: 'real' } });
    try {
      await real.call('browser_goal', {
        url: site.page(editor('await pause(600); tellLead()')),
        steps: ['set Title to a'],
      });
      expect([leads.length, lastLead() <= 0]).toEqual([2, true]);
    } finally {
      await real.close();
    }
  });

  test('runs timeouts, intervals and the ends of animations in order, with their arguments', async () => {
    await typeInto(
      `const log = [];
      const note = (what) => log.push(what);
      const id = setInterval(note, 800, 'tick');
      setTimeout(note, 2000, 'first'); setTimeout(note, 2000, 'second');
      const dropped = setTimeout(note, 1400, 'dropped');
      setTimeout(() => { clearTimeout(dropped); note('early') }, 1000);
      setTimeout(() => clearInterval(id), 2200);
      setTimeout(() => report(log), 2900);
      out.onanimationend = () => note('animation'); out.style.animation = 'fade 2500ms';`,
      '<style>@keyframes fade { to { opacity: .5 } }</style>',
    );
    expect(site.reports()).toEqual(['tick,early,tick,first,second,animation']);
  });

  test('comes after the observers of size, and lets a loop of frames finish', async () => {
    await typeInto(`const log = [];
      new ResizeObserver(() => log.push('resized')).observe(out); out.style.width = '90px';
      let [last, moved] = [performance.now(), 0];
      const step = (at) => { moved += Math.min(at - last, 40); last = at; out.title = moved;
        if (moved < 600) requestAnimationFrame(step); else report('arrived') };
      setTimeout(() => { log.push('timer'); report(log); requestAnimationFrame(step) }, 500);
      setTimeout(() => {}, 2900)`);
    expect(site.reports()).toEqual(['resized,timer', 'arrived']);
  });

  test('moves every clock alike', async () => {
    await typeInto(
      `class Stamp extends Date {}
      const read = (frameAt) => [Date.now(), +new Date(), +new Stamp(), performance.now(), new Event('x').timeStamp, frameAt,
        document.timeline.currentTime, frames[0].Date.now()];
      const before = read(await new Promise(requestAnimationFrame));
      const typedAt = event.timeStamp;
      await pause(2900);
      const passed = read(await new Promise(requestAnimationFrame)).map((at, index) => at - before[index]);
      report(passed.every((ms) => ms > 2400) && Math.abs(passed[0] - passed[3]) < 400 || passed);
      report(event.timeStamp === typedAt && new Date(0).constructor === Date && new Stamp() instanceof Date);
      document.cookie = 'kept=1'; document.cookie = 'kept=; expires=' + new Date().toUTCString();
      report('cookie ' + document.cookie);
      tellLead()`,
      `<iframe src="${site.page('<p>Frame')}"></iframe>`,
    );
    expect(site.reports()).toEqual(['true', 'true', 'cookie ']);
    expect(lastLead()).toBeGreaterThan(0);
  });

  test('is still made after a page of another site that had a frame', async () => {
    await open(site.page('<iframe srcdoc="Preview"></iframe>', { origin: site.other }));
    await typeInto('await pause(2900); tellLead()');
    expect(lastLead()).toBeGreaterThan(500);
  });

  test('does not turn the clock back in the next document', async () => {
    const next = site.page('<script>report(Date.now() >= sessionStorage.at)</script><p>Next');
    await typeInto(`await pause(2900); sessionStorage.at = Date.now(); location = '${next}'`);
    expect(site.reports()).toEqual(['true']);
  });

  test('leaves a bounded lead, which is paid back with no clock running backwards', async () => {
    await open(editor('await pause(2900); tellLead()'));
    leads.length = 0;
    await act(...['a', 'b', 'c', 'd', 'e'].map((text) => type('Title', text)));
    expect(leads).toHaveLength(5);
    expect(Math.max(...leads)).toBeLessThanOrEqual(LONGEST_LEAD_MS);

    await call('browser_close');
    await typeInto(`await pause(900); let last = [0, 0];
      setInterval(() => { const now = [Date.now(), performance.now()];
        if (now.some((at, index) => at < last[index])) report('backwards');
        last = now; tellLead() }, 150)`);
    await expect.poll(() => leads.length > 3 && leads.slice(-3).every((ms) => ms <= 0), { timeout: 20_000 }).toBe(true);
    expect(site.reports()).toEqual([]);
  });

  test('keeps words that were shown briefly, and a toast that offers to undo', async () => {
    const reply = await typeInto(`out.textContent = 'Could not check'; await pause(900); out.textContent = 'Ready'`);
    expect(reply.text).toContain('shown briefly: Could not check');

    await open(`<button id="go">Archive</button><p id="out"></p><script>go.onclick = () => {
      out.innerHTML = '<button onclick="report(1)">Undo</button>'; setTimeout(() => {}, 900); setTimeout(() => out.remove(), 8000) }</script>`);
    await act(click('Archive'), click('Undo'));
    expect(site.reports()).toEqual(['1']);
  });
});

describe('a page’s time-out does not beat', () => {
  const WORKER = `new Worker(URL.createObjectURL(new Blob(['onmessage = ({ ports }) => setTimeout(() => (ports[0] ?? self).postMessage(1), 400)'])))`;
  const late = (type: string, body: string) => (_, response) =>
    setTimeout(() => response.writeHead(200, { 'content-type': type }).end(body), 400);
  site.route('/late.js', late('text/javascript', ''));
  site.route('/late.svg', late('image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg"/>'));
  const echo = `<script>onmessage = ({ source }) => setTimeout(() => source.postMessage(1, '*'), 400)</script>`;
  const TIME_OUT = `() => { tellLead(); report('timed out') }`;
  /** On a loaded machine the work may really take longer than the page allows. The page is then not ahead. */
  async function expectNoEarlyTimeOut() {
    await expect.poll(site.reports, PATIENTLY).not.toEqual([]);
    if (site.reports()[0] !== 'done') expect(lastLead()).toBeLessThanOrEqual(0);
  }
  const byFrame = `onmessage = done; frames[0].postMessage(1, '*')`;

  test.each([
    ['a request', `fetch('/slow?ms=400').then(done)`],
    ['a module that a timer asks for', `await pause(100); import('/late.js').then(done)`],
    ['a picture', `Object.assign(new Image(), { onload: done, src: '/late.svg' })`],
    ['a worker', `const worker = ${WORKER}; worker.onmessage = done; worker.postMessage(1)`],
    ['a frame of its origin', byFrame, `<iframe src="${site.page(echo)}"></iframe>`],
    ['a frame of another site', byFrame, `<iframe src="${site.page(echo, { origin: site.other })}"></iframe>`],
    [
      'a frame in a shadow root',
      `onmessage = done; host.shadowRoot.firstChild.contentWindow.postMessage(1, '*')`,
      `<p id="host"><template shadowrootmode="open"><iframe src="${site.page(echo)}"></iframe></template></p>`,
    ],
    ['IndexedDB', `indexedDB.open('notes' + Math.random()).onsuccess = done`],
    [
      'crypto.subtle',
      `const key = await crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits']);
       crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-256', salt: new Uint8Array(8), iterations: 300000 }, key, 256).then(done)`,
    ],
    [
      'a FileReader',
      'Object.assign(new FileReader(), { onload: done }).readAsDataURL(new Blob([new Uint8Array(9e6)]))',
    ],
    ['a local body', 'new Response(new Blob([new Uint8Array(3e7)])).arrayBuffer().then(done)'],
    ['a socket', `new WebSocket('%HOME%/echo'.replace('http', 'ws')).onopen = done`],
  ])('%s', async (_, work, rest = '') => {
    await typeInto(
      `const limit = setTimeout(${TIME_OUT}, 2900); const done = () => { clearTimeout(limit); report('done') }; ${work}`,
      rest,
    );
    await expectNoEarlyTimeOut();
  });

  test.each([
    ['after a response', `await fetch('/slow?ms=1'); await pause(900); tellLead()`],
    ['while the page says that it is busy', `out.textContent = 'Saving…'; await pause(900); out.remove(); tellLead()`],
  ])('the server, which gets its time %s', async (_, script) => {
    await typeInto(script);
    expect(lastLead()).toBeLessThanOrEqual(0);
  });

  test('a worker that an earlier action set off', async () => {
    await open(
      editor(
        'await pause(2900)',
        `<button id="go">Go</button><script>go.onclick = () => {
          const limit = setTimeout(${TIME_OUT}, 6000);
          const worker = ${WORKER.replace('400', '4000')};
          worker.onmessage = () => { clearTimeout(limit); report('done') }; worker.postMessage(1) }</script>`,
      ),
    );
    await act(click('Go'), { op: 'wait', ms: 2100 }, type('Title', 'a'), type('Title', 'b'));
    await expectNoEarlyTimeOut();
  });
});

describe('a miss', () => {
  /** A wait that ends at rest asks the hook three times. One that went on would ask again after every look. */
  const COUNTS_LOOKS = `<button onclick="report(looks)">Count</button><script>let looks = 0;
    addEventListener('${HookEvent.ask}', ({ detail }) => detail === 'rest' && (looks += 1))</script>`;

  test.each([
    ['of an op’s label', () => attempt(click('Absent'))],
    ['of a step’s label', () => goal({ steps: ['click Absent'] })],
    ['of a check', () => goal({ steps: ['hover over Count'], expect: 'Absent' })],
  ])('%s ends the wait on a page at rest', async (_, miss) => {
    await open(`<h1>Shop</h1>${COUNTS_LOOKS}`);
    expect((await miss()).text).toContain('Absent');
    await act(click('Count'));
    expect(Number(site.reports()[0])).toBeGreaterThan(0);
    expect(Number(site.reports()[0])).toBeLessThan(7);
  });

  let tries = 0;
  site.route('/retry', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(tries++ ? 'data: 1\n\n' : 'retry: 700\n\n'),
  );
  site.route('/push', (_, response) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write('\n');
    setTimeout(() => response.write('data: 1\n\n'), 700);
  });

  test.each([
    ['a long timer', 'setTimeout(show, 1200)'],
    ['a poll', 'let rounds = 0; setInterval(() => ++rounds === 4 && show(), 250)'],
    ['a stream', `new EventSource('/push').onmessage = show`],
    ['a stream’s next try', `new EventSource('/retry').onmessage = show`],
    ['an animation', 'go.animate({ color: ["red", "blue"] }, 900).onfinish = show'],
    [
      'a worker',
      'worker.onmessage = show; worker.postMessage(1)',
      // It is running before the click, since a loaded machine takes long to start one.
      `const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = () => setTimeout(postMessage, 600, 1); postMessage(0)'])));
       go.hidden = true; worker.onmessage = () => (go.hidden = false)`,
    ],
    ['a picture', `Object.assign(new Image(), { onerror: show, src: '/slow?ms=700' })`],
    [
      'a sound',
      'const audio = new AudioContext(); const tone = audio.createOscillator(); tone.onended = show; tone.connect(audio.destination); tone.start(); tone.stop(0.6)',
    ],
    [
      'an endless animation',
      `out.innerHTML = '<style>@keyframes k { to { color: red } }</style>'; go.style.animation = 'k 900ms infinite'; go.addEventListener('animationiteration', show, { once: true })`,
    ],
    ['a frame’s timer', 'frames[0].setTimeout(show, 1200)'],
  ])('is not reported while %s is pending', async (_, script, setUp = '') => {
    await open(`<button id="go">Go</button><p id="out"></p><iframe src="${site.page('<p>Frame')}"></iframe><script>
      const show = () => (out.innerHTML = '<button onclick="report(1)">Later</button>');
      ${setUp}; go.onclick = () => { ${script} }</script>`);
    if (setUp) await act({ op: 'wait_for_text', text: 'Go', timeout_ms: PATIENTLY.timeout });
    await goal({ steps: ['click Go', 'click Later'] });
    expect(site.reports()).toEqual(['1']);
  });
});
