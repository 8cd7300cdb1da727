// Pages that take no press for a moment, draw late, or ask the browser for something.
import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const { site, open, act, attempt, goal, call } = await useProduct();

async function does(url, steps, ...reports) {
  expect([(await goal({ url, steps })).status, site.reports()]).toEqual(['done', reports]);
}

test('a view transition is waited out', () =>
  does(
    `<style>::view-transition-group(*) { animation-duration: 900ms }</style>
    <button onclick="document.startViewTransition(() => jars.append(jars.firstChild))">Rotate</button>
    <p id="jars"><button onclick="report('fig')">Fig</button><button onclick="report('plum')">Plum</button></p>`,
    ['click Rotate', 'click Fig'],
    'fig',
  ));

const fan = (reach) => `<style>button { position: absolute; left: 20px; top: 60px; width: 90px; height: 40px }</style>
  <button id="north" onclick="report('north')">North</button><button id="hub">Fan out</button>
  <script>hub.onclick = () => {
    const start = performance.now();
    (function frame() {
      const share = Math.min(1, (performance.now() - start) / 1200);
      north.style.left = 20 + ${reach} * share ** 4 + 'px';
      if (share < 1) requestAnimationFrame(frame);
    })();
  };</script>`;

test('a control that a script moves out from under a cover is pressed', () =>
  does(fan(120), ['click Fan out', 'click North'], 'north'));

test('one that stays under it is not', async () => {
  expect((await goal({ url: fan(0), steps: ['click Fan out', 'click North'] })).status).toBe('failed: occluded');
  expect(site.reports()).toEqual([]);
});

test('a level stroke is pressed only if it is painted', async () => {
  const line = (name, y, stroke) =>
    `<path role="button" aria-label="${name}" d="M70 ${y} H240" stroke="${stroke}" stroke-width="6" onclick="report('${name}')"/>`;
  await open(`<svg width="400" height="100">${line('Wire', 20, 'navy')}${line('Ghost', 60, 'none')}</svg>`);
  await act(click('Wire'));
  await attempt(click('Ghost'));
  expect(site.reports()).toEqual(['Wire']);
});

const feed = (pauseMs) => `<body><script>let count = 0, looked = 0;
  const more = () => { for (let at = 0; at < 15; at++) document.body.insertAdjacentHTML('beforeend', '<p style="height:80px"><button onclick="report(textContent)">Buoy ' + ++count + '</button>'); };
  more();
  onscroll = () => {
    if (Date.now() - looked < ${pauseMs}) return;
    looked = Date.now();
    if (count < 45 && scrollY + innerHeight > document.body.scrollHeight - 100) more();
  };</script>`;
const TO_BUOY = ['scroll to Buoy 35', 'click Buoy 35'];

test('a feed that seldom looks at the scroll position is nudged', () => does(feed(250), TO_BUOY, 'Buoy 35'));

test('a feed in a frame is scrolled', () =>
  does(
    `<iframe height="300" src="${site.page(feed(0))}"></iframe><div style="height:1500px"></div>`,
    TO_BUOY,
    'Buoy 35',
  ));

test('a control that takes its size from a picture is waited for, also when the pointer swaps it', async () => {
  site.route('/dot.svg', (_, response) => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><circle cx="10" cy="10" r="9"/></svg>';
    setTimeout(() => response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(svg), 100);
  });
  await open(`<style>#stamp { content: url(/dot.svg); height: 20px; cursor: pointer } #stamp:hover { content: url(/dot.svg?lit) }</style>
    <button onclick="tools.hidden = false">Tools</button><div id="tools" hidden style="height:30px"><span id="stamp" title="Stamp" onclick="report('stamped')"></span></div>`);
  expect((await act(click('Tools'))).text).toContain('Stamp');
  const { codes } = await attempt(click('Stamp'));
  expect(site.reports()).toEqual(codes.includes('occluded') ? [] : ['stamped']);
});

test('an app painted on a canvas is asked for its controls', () =>
  does(
    `<div id="wake" role="button" tabindex="0" aria-label="Enable accessibility" style="position:absolute;left:-1px;top:-1px;width:1px;height:1px"></div>
    <canvas width="600" height="300"></canvas><div id="host" onclick="report('added')"></div>
    <script>wake.onclick = () => { wake.remove(); host.innerHTML = '<div role="button" style="color:transparent">Add a plant</div>'; };</script>`,
    ['click Add a plant'],
    'added',
  ));

test('a passkey prompt that nobody can answer is cancelled, and the reply says so', async () => {
  const { port, pathname } = new URL(
    site.page(`<button onclick="navigator.credentials.get({ publicKey: { challenge: new Uint8Array(32) } }).catch(({ name }) => report(name))">Use a passkey</button>
    <button onclick="report('code')">Text me a code</button>`),
  );
  // Passkeys need a host name.
  const { text } = await goal({
    url: `http://localhost:${port}${pathname}`,
    steps: ['click Use a passkey', 'click Text me a code'],
  });
  expect(text).toContain('asked for a passkey');
  await expect.poll(() => site.reports().toSorted()).toEqual(['NotAllowedError', 'code']);
});

test('a permission that the page has not got is told of', async () => {
  await open('<button onclick="navigator.geolocation.getCurrentPosition(() => {})">Near me</button>');
  let { text } = await act(click('Near me'));
  await expect
    .poll(async () => {
      text += (await call('browser_observe', {})).text;
      return text;
    })
    .toContain('permission to know the location');
});

test('a knob is still itself when its neighbour’s reading changes', async () => {
  const knob = (level) =>
    `<span tabindex="0" style="display:block;width:20px;height:20px;background:teal" onkeydown="report(++nextSibling.textContent)"></span><div>${level}</div>`;
  const { text } = await open(`<div><p>Levels</p>${[10, 20, 30].map(knob).join('')}</div>`);
  const refs = text.match(/^e\d+/gm).slice(1);
  await act(...refs.map((ref) => ({ op: 'keys', ref, key: 'ArrowRight' })));
  expect(site.reports()).toEqual(['21', '31']);
});
