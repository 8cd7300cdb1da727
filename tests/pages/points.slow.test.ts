// Presses at a point, long presses, and drops on an area.
import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { site, open, act, attempt, goal } = await useProduct();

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
