// Presses at a point, long presses, and drops on an area.
import { afterEach, describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { site, open, act, attempt, goal, call } = await useProduct();

const PAD = `<div style="height:1500px"></div><canvas aria-label="Sketch" role="img" width="300" height="200"
  onpointerdown="report('down ' + event.offsetX + ',' + event.offsetY)" onpointerup="this.after('Drawn'); report('up ' + event.offsetX + ',' + event.offsetY)"></canvas>`;
const placed = (name) =>
  `<body style="margin:0"><button style="width:200px;height:100px" onclick="report('pressed')"><b>${name}</b></button>`;

test('a point is measured from the element’s corner, and replayed from a macro', async () => {
  const input = { url: PAD, macro: 'dot', expect: 'Drawn', steps: ['click the canvas at 120,40'] };
  expect((await goal(input)).text).toContain('at 120,40');
  expect((await goal(input)).text).toContain('replayed "dot"');
  expect(site.reports()).toEqual(['down 120,40', 'up 120,40', 'down 120,40', 'up 120,40']);
});

test('a drag starts at a point', async () => {
  expect((await goal({ url: PAD, steps: ['drag the canvas at 20,30 by 100,50'] })).status).toBe('done');
  expect(site.reports()).toEqual(['down 20,30', 'up 120,80']);
});

test('a point outside the element or the viewport, or half of one, is refused', async () => {
  await open(placed('Save'));
  for (const point of [{ target: 'Save', x: 500, y: 5 }, { x: 90_000, y: 5 }, { x: 5 }])
    expect((await attempt({ op: 'click', ...point })).codes).toEqual(['invalid_request']);
  expect(site.reports()).toEqual([]);
});

test('a point of the viewport names what it hit', async () => {
  await open(placed('Save'));
  expect((await act({ op: 'click', x: 100, y: 50 })).text).toContain('on "Save"');
  expect(site.reports()).toEqual(['pressed']);
});

test.each([
  ['the page', () => placed('Delete account')],
  ['a frame', () => `<body style="margin:0"><iframe src="${site.page(placed('Delete account'))}"></iframe>`],
  [
    'the pointer’s arrival',
    () => placed('Keep').replace('<button', `<button onmouseenter="textContent = 'Delete account'"`),
  ],
])('a point meets the guards of a control that %s puts there', async (_, html) => {
  await open(html());
  expect((await attempt({ op: 'click', x: 100, y: 50 })).codes).toEqual(['needs_confirmation']);
  expect(site.reports()).toEqual([]);
});

test('a long press keeps the button down', async () => {
  const url = `<button onpointerdown="window.timer = setTimeout(() => report('held'), 200)" onpointerup="clearTimeout(timer)">Record</button>`;
  expect((await goal({ url, steps: ['hold Record for 1 second'] })).status).toBe('done');
  expect(site.reports()).toEqual(['held']);
});

test('a drop on an area finds a free spot of it', async () => {
  const url = `<span draggable="true">Note</span>
    <div id="app-workspace" style="position:relative;width:600px;height:400px;background:#eee" ondragover="event.preventDefault()"
      ondrop="report(event.target.id); this.append('!')"><div id="node" style="position:absolute;left:250px;top:170px;width:100px;height:60px">Timer</div></div>`;
  expect((await goal({ url, steps: ['drag Note to the workspace'] })).status).toBe('done');
  expect(site.reports()).toEqual(['app-workspace']);
});

describe('a point meets the guards', () => {
  const BUTTON = `<button style="width:200px;height:100px" onclick="report('pressed')">Delete account</button>`;
  const inRoot = (mode: string) =>
    `<body style="margin:0"><div id="host"></div><script>host.attachShadow({ mode: '${mode}' }).innerHTML = ${JSON.stringify(BUTTON)}</script>`;
  const elsewhere = () => site.page(placed('Delete account'), { origin: site.other });
  const panned = (inner: string) => `<meta name="viewport" content="width=device-width,initial-scale=1">
    <body style="margin:0"><div style="margin:900px 0 0 500px;width:400px;height:3000px" id="far">${inner}</div><script>onload = () => far.scrollIntoView({ inline: 'start' })</script>`;
  afterEach(() => act({ op: 'emulate', reset: true }));

  test.each([
    ['in an open shadow root', () => inRoot('open')],
    ['in a closed one', () => inRoot('closed')],
    [
      'in a closed one from the markup',
      () => `<body style="margin:0"><x-box><template shadowrootmode="closed">${BUTTON}</template></x-box>`,
    ],
    ['in another site’s frame', () => `<body style="margin:0"><iframe src="${elsewhere()}"></iframe>`],
    ['in an object', () => `<body style="margin:0"><object data="${elsewhere()}"></object>`],
    [
      'through a label',
      () =>
        `<body style="margin:0"><label for="it" style="display:block;height:99px">Go on</label><input type="button" id="it" aria-label="Delete account" onclick="report('pressed')">`,
    ],
    ['on a phone that has panned', () => panned(BUTTON)],
    ['in a frame on that phone', () => panned(`<iframe src="${elsewhere()}"></iframe>`)],
  ])('%s', async (where, html) => {
    if (where.includes('phone')) await act({ op: 'emulate', device: 'iPhone SE' });
    const point = { op: 'click', x: 100, y: 50 };
    // No look at the page comes between its load and the point.
    expect((await attempt({ op: 'nav', url: site.page(html()) }, point)).codes).toEqual(['needs_confirmation']);
    expect((await attempt({ ...point, hold_ms: 10 })).codes).toEqual(['needs_confirmation']);
    expect((await attempt({ ...point, op: 'drag', dx: 2 })).codes).toEqual(['needs_confirmation']);
    expect(site.reports()).toEqual([]);
    expect((await act({ ...point, confirm: true })).text).toContain('on "Delete account"');
    expect(site.reports()).toEqual(['pressed']);
  });

  test('of a disabled control, and leaves a native list shut', async () => {
    await open(placed('Save').replace('<button', '<button aria-disabled="true"'));
    expect((await attempt({ op: 'click', x: 100, y: 50 })).codes).toEqual(['disabled']);
    await open('<select aria-label="Size" style="width:200px;height:100px"><option>S<option>M</select>');
    expect((await act({ op: 'click', x: 100, y: 50 })).text).toContain('choose an option with select');
    expect(site.reports()).toEqual([]);
  });

  test('and a label reaches any control of a page that is wider than the phone', async () => {
    await act({ op: 'emulate', device: 'iPhone SE' });
    const at = (name: string, left: number, top: number) =>
      `<button style="position:absolute;left:${left}px;top:${top}px" onclick="report('${name}')">${name}</button>`;
    await open(panned(at('Near', 10, 10) + at('Far', 820, 1500) + at('Low', 10, 3800)));
    await act(...['Far', 'Near', 'Low', 'Far'].map((target) => ({ op: 'click', target })));
    expect(site.reports()).toEqual(['Far', 'Near', 'Low', 'Far']);
  });
});

test('a macro keeps a bare point by the control that it hit, with holds, selectors and typing at the focus', async () => {
  const page = (first: string, second: string) =>
    site.page(`<body style="margin:0">${[first, second]
      .map(
        (name) =>
          `<button style="display:block;width:200px;height:100px" onclick="report('${name} ' + event.offsetX)">${name}</button>`,
      )
      .join('')}
    <input data-testid="note" aria-label="Note" onchange="report(value)"><b class="mic" onpointerdown="window.at = event.timeStamp" onpointerup="report(event.timeStamp - at > 150); append('!')">Mic</b>`);
  await open(page('Add', 'Skip'));
  await call('browser_macro', { action: 'record_start' });
  await act(
    { op: 'click', x: 42, y: 150 },
    { op: 'click', target: 'testid=note' },
    { op: 'type', text: 'Hi' },
    { op: 'click', target: 'css=.mic', hold_ms: 300 },
  );
  await call('browser_macro', { action: 'record_stop', name: 'points' });
  const recorded = site.reports().slice();
  expect(recorded).toEqual(['Skip 40', 'Hi', 'true']);
  const replay = await call('browser_macro', { action: 'run', name: 'points', start_url: page('Skip', 'Add') });
  expect(replay.status).toBe('done');
  expect(site.reports()).toEqual([...recorded, ...recorded]);
});
