import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, type } from '../support/ops.js';

describe.each(['fast', 'real'])('at the %s pace', async (pace) => {
  // With so long a limit, waiting on the wrong thing fails the test instead of merely slowing it.
  const { site, open, act, attempt, call } = await useProduct({
    env: { JEVMCP_SETTLE_TIMEOUT: '30', JEVMCP_PACE: pace },
  });
  const NOT_WAITED_OUT = { timeout: 20_000 };

  const pageWhereGo = (script: string) => `<button id="go">Go</button><p id="out">Ready</p><script>
  const done = () => (out.textContent = 'Finished');
  const slow = (ms) => fetch('/slow?ms=' + ms);
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  go.onclick = async () => { ${script} }</script>`;

  describe('a click’s reply waits for', () => {
    site.route('/late.js', (_, response) =>
      setTimeout(() => response.writeHead(200, { 'content-type': 'text/javascript' }).end('done()'), 200),
    );
    site.route('/dribble', (_, response) => {
      response.writeHead(200, { 'content-type': 'application/json' }).write('[1,');
      setTimeout(() => response.end('2]'), 250);
    });

    test.each([
      ['chained requests', 'await slow(120); await slow(120); await slow(120); done()'],
      ['a timer, a request and a timer', 'await pause(150); await slow(150); await pause(150); done()'],
      ['an XMLHttpRequest', `const x = new XMLHttpRequest(); x.open('GET', '/slow?ms=250'); x.onload = done; x.send()`],
      ['a body that comes after its headers', `await (await fetch('/dribble')).json(); done()`],
      ['a script loaded on demand', `import('/late.js')`],
      ['a slow request', 'await slow(1500); done()'],
      ['a request made a frame later', 'requestAnimationFrame(() => slow(200).then(done))'],
      [
        'a scheduler that yields by message',
        'const { port1, port2 } = new MessageChannel(); port1.onmessage = () => pause(150).then(done); port2.postMessage(0)',
      ],
      ['a transition', `out.ontransitionend = done; out.style.cssText = 'transition: margin .3s; margin: 40px'`],
      ['a scripted animation', 'await out.animate({ opacity: [0, 1] }, 300).finished; done()'],
      ['an interval that clears itself', 'const timer = setInterval(() => { clearInterval(timer); done() }, 300)'],
      [
        'frames that watch the time',
        'const at = Date.now(); const look = () => (Date.now() - at > 300 ? done() : requestAnimationFrame(look)); look()',
      ],
      [
        'a short countdown',
        'let left = 3; const timer = setInterval(() => { out.textContent = left; if (!left--) { clearInterval(timer); done() } }, 60)',
      ],
    ])('%s', async (_, script) => {
      await open(pageWhereGo(script));
      expect((await act(click('Go'))).text).toContain('Finished');
    });

    test('a request made in a cross-site frame', async () => {
      await open(
        `<iframe src="${site.page(pageWhereGo('await pause(100); await slow(200); done()'), { origin: site.other })}"></iframe>`,
      );
      expect((await act(click('Go'))).text).toContain('Finished');
    });

    test('a frame that it adds', async () => {
      const inner = site.page(
        `<body><script>fetch('/slow?ms=150').then(() => document.body.append('Finished'))</script>`,
        { origin: site.other },
      );
      await open(pageWhereGo(`out.innerHTML = '<iframe src="${inner}"></iframe>'`));
      expect((await act(click('Go'))).text).toContain('Finished');
    });

    test('a navigation that starts late and is answered slowly', async () => {
      await open(pageWhereGo(`await pause(150); location = '/slow?ms=300&text=Finished'`));
      expect((await act(click('Go'))).lines.at(-1)).toContain('Finished');
    });
  });

  describe('a click’s reply does not wait for', () => {
    site.route('/never', () => {});

    test.each([
      ['polling that it starts', 'done(); for (;;) { await slow(30); await pause(100) }'],
      ['an interval that it starts', 'done(); setInterval(() => slow(50), 100)'],
      ['a clock of chained timers', 'done(); for (;;) { await pause(50); go.title = Date.now() }'],
      ['an event stream', `new EventSource('/stream').onmessage = done; done()`],
      ['a spinner', 'done(); go.animate({ rotate: ["0deg", "360deg"] }, { duration: 500, iterations: Infinity })'],
      [
        'a spinner drawn in frames',
        'done(); const draw = (at) => { go.title = at; requestAnimationFrame(draw) }; draw(0)',
      ],
      ['a carousel', 'done(); setInterval(() => setTimeout(() => (go.title += 1), 400), 300)'],
      ['a toast’s dismissal', `done(); setTimeout(() => out.remove(), 25_000)`],
      ['what the page has added to every object', 'Object.prototype.extra = 1; done()'],
      ['a beacon', `navigator.sendBeacon('/never'); done()`],
      ['a timer that was cleared', 'clearTimeout(setTimeout(() => {}, 300)); done()'],
    ])('%s', NOT_WAITED_OUT, async (_, script) => {
      await open(pageWhereGo(script));
      expect((await act(click('Go'))).text).toContain('Finished');
    });

    test('a toast of a few seconds, even right after typing', async () => {
      await open(`<input aria-label="Note">${pageWhereGo('done(); setTimeout(() => out.remove(), 3000)')}`);
      expect((await act(type('Note', 'Hello'), click('Go'))).text).toContain('Finished');
    });

    test('the page’s own long poll, or an image that never loads', NOT_WAITED_OUT, async () => {
      await open(
        `${pageWhereGo('done()')}<img src="/never?image" width="9" height="9"><script>fetch('/never?poll')</script>`,
      );
      expect((await act(click('Go'))).text).toContain('Finished');
    });
  });

  test('opening a page does not wait for the refresh of a relative time', async () => {
    const page = await open(`<button id="age"></button><script>let seconds = 0; (function refresh() {
      age.textContent = 'Saved ' + new Intl.RelativeTimeFormat('en').format(-seconds++, 'second');
      setTimeout(refresh, 1000) })()</script>`);
    // Waiting for it would take three rounds.
    expect(page.text).toMatch(/Saved [012] seconds? ago/);
  });

  describe('opening a page waits for', () => {
    const WORDING = `new Intl.RelativeTimeFormat('en').format(-1, 'day'); const boot = () => (app.innerHTML = '<button>Start</button>')`;
    test.each([
      [
        'a shell that boots on a timer after it has worded a time',
        `<div id="app"></div><script>${WORDING}; setTimeout(boot, 1000)</script>`,
      ],
      [
        'a timer that follows the refresh of a relative time',
        `<a href="#">Home</a><div id="app"></div><script>${WORDING}; setTimeout(() => {}, 1000); setTimeout(boot, 1000)</script>`,
      ],
      [
        'a shell that boots on a timer',
        `<div id="app"></div><script>setTimeout(() => (app.innerHTML = '<button>Start</button>'), 700)</script>`,
      ],
      [
        'a placeholder’s chained requests',
        `<a href="#">Home</a><div id="app">Loading…</div><script>fetch('/slow?ms=200').then(() => fetch('/slow?ms=200')).then(() => (app.innerHTML = '<button>Start</button>'))</script>`,
      ],
    ])('%s', async (_, html) => {
      expect((await open(html)).names).toContain('Start');
    });
  });

  describe('a batch waits', () => {
    test('for a button that typing enables after a check', async () => {
      await open(`<input aria-label="Handle" oninput="setTimeout(() => fetch('/slow?ms=150').then(() => (b.disabled = false)), 200)">
      <button id="b" disabled onclick="report('claimed')">Claim</button>`);
      await act(type('Handle', 'wren'), click('Claim'));
      expect(site.reports()).toEqual(['claimed']);
    });

    const SAVES_LAST_EDIT = `<script>
    let timer;
    const edited = ({ ariaLabel, value }) => { clearTimeout(timer); timer = setTimeout(() => report(ariaLabel + '=' + value), 300) };
  </script>`;

    test('for one field’s debounce, which typing into the next would cancel', async () => {
      await open(
        `${SAVES_LAST_EDIT}<input aria-label="Town" oninput="edited(this)"><input aria-label="Street" oninput="edited(this)">`,
      );
      await act(type('Town', 'Ely'), type('Street', 'Quay'));
      expect(site.reports()).toEqual(['Town=Ely', 'Street=Quay']);
    });

    test('for a debounce that typing in a frame starts in the page around it', async () => {
      await open(`${SAVES_LAST_EDIT}<iframe srcdoc="<input aria-label=Body oninput=parent.onEdit(this)>"></iframe>
      <button onclick="report('sent')">Send</button><script>onEdit = edited</script>`);
      await act(type('Body', 'Hello'), click('Send'));
      expect(site.reports()).toEqual(['Body=Hello', 'sent']);
    });

    test('for a debounced filter before it picks from the list', async () => {
      await open(`<input aria-label="Filter" oninput="setTimeout(() => (byId('list').innerHTML = '<button value=fresh>Open</button>'), 250)">
      <div id="list"><button value="stale">Open</button></div><script>pressed(list, (event) => event.target.value)</script>`);
      await act(type('Filter', 'oak'), click('Open'));
      expect(site.reports()).toEqual(['fresh']);
    });
  });

  describe('explicit waits', () => {
    const LATER = `<p id="out">Working</p><button id="b" disabled>Next</button>
    <script>onSignal(() => setTimeout(() => { out.textContent = 'Ready now'; b.disabled = false }, 200))</script>`;

    test.each([
      ['text', { op: 'wait_for_text', text: 'ready  NOW' }],
      ['text to go', { op: 'wait_for_text', text: 'Working', gone: true }],
      ['a control to be usable', { op: 'wait_for_ref', target: 'Next' }],
      ['a time', { op: 'wait', ms: 600 }],
    ])('wait for %s', async (_, op) => {
      await open(LATER);
      await site.signal();
      expect((await act(op, { op: 'wait_for_load' })).text).toContain('Ready now');
    });

    test('end in a timeout', async () => {
      const page = await open(LATER);
      expect((await attempt({ op: 'wait_for_text', text: 'Never', timeout_ms: 100 })).codes).toEqual(['timeout']);
      expect((await attempt({ op: 'wait_for_ref', ref: page.ref('Next'), timeout_ms: 100 })).codes).toEqual([
        'timeout',
      ]);
    });

    test('outlive a navigation', async () => {
      await open(
        `<script>onSignal(() => setTimeout(() => (location = '%OTHER%/slow?ms=100&text=Paid'), 200))</script><p>Waiting</p>`,
      );
      await site.signal();
      expect((await act({ op: 'wait_for_text', text: 'Paid' })).text).toContain(site.other);
    });

    test('stop when the caller cancels, and the rest of the batch is not run', NOT_WAITED_OUT, async () => {
      await open(`<button onclick="report('first')">First</button><button onclick="report('last')">Last</button>`);
      const caller = new AbortController();
      const ops = [click('First'), { op: 'wait', ms: 40_000 }, click('Last')];
      const pending = call('browser_act', { ops }, { signal: caller.signal });
      await expect.poll(site.reports, { timeout: 10_000 }).toEqual(['first']);
      caller.abort();
      await expect(pending).rejects.toThrow();
      await act(click('First'));
      expect(site.reports()).toEqual(['first', 'first']);
    });
  });
});
