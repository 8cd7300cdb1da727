import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { site, product, goal } = await useProduct();
writeFileSync(join(product.cwd, 'hours.txt'), 'eight');

async function run(url: string, ...steps: string[]) {
  return { isDone: /^done/.test((await goal({ url, steps })).status ?? ''), reports: site.reports() };
}

describe('a drag', () => {
  test('that goes straight up does not drift sideways', async () => {
    const page = `<style>li { width: 200px; height: 40px; cursor: move; user-select: none }</style><ul><li>Ash<li>Bay</ul>
      <script>const xs = new Set();
        onmousemove = onmousedown = (event) => event.buttons && xs.add(event.clientX);
        onmouseup = (event) => report(event.target.textContent + ' ' + xs.size)</script>`;
    expect(await run(page, 'drag Bay to Ash')).toEqual({ isDone: true, reports: ['Ash 1'] });
  });

  test('to a box that holds the item leaves it in the middle', async () => {
    const page = `<style>div { position: absolute; font-size: 10px; user-select: none }</style>
      <div id="peg" style="left:20px; top:60px; width:60px; height:60px; background:gold; cursor:move">Peg</div>
      <div style="left:200px; top:100px; width:70px; height:70px; background:silver"><span>Slot</span></div>
      <script>let from;
        onmousedown = (event) => (from = event);
        onmouseup = ({ x, y }) => report([20 + x - from.x, 60 + y - from.y].map((at) => Math.round(at / 5) * 5).join())</script>`;
    expect(await run(page, 'drag Peg to Slot')).toEqual({ isDone: true, reports: ['205,105'] });
  });
});

describe('an upload', () => {
  const ZONE = '<div id="zone" style="padding: 50px; border: 2px dashed">Drop your timesheet here</div>';
  const STEP = 'upload hours.txt to Drop your timesheet here';
  const cancelling = (target: string) => `${target}.ondragover = ${target}.ondrop = (event) => event.preventDefault();`;

  test('is dropped on a zone that has no input', async () => {
    const page = `${ZONE}<script>${cancelling('zone')}
      zone.addEventListener('drop', async ({ dataTransfer: { files: [file] } }) => report(file.name + ' ' + file.size))</script>`;
    expect(await run(page, STEP)).toEqual({ isDone: true, reports: ['hours.txt 5'] });
  });

  test.each([
    ['a box that takes no drop', ''],
    ['a page that only keeps stray files out', cancelling('window')],
  ])('is not done on %s', async (_, script) => {
    expect((await run(`${ZONE}<script>${script}</script>`, STEP)).isDone).toBe(false);
  });

  test('goes to the clear input that lies over a button', async () => {
    const page = `<div style="position: relative; width: 200px"><button>Pick a document</button>
      <input type="file" style="position: absolute; inset: 0; opacity: 0" onchange="report(files[0].name)"></div>`;
    expect(await run(page, 'upload hours.txt to Pick a document')).toEqual({ isDone: true, reports: ['hours.txt'] });
  });

  test('that outlasts the wait for its step holds the submit back', async () => {
    const page = `<input type="file" aria-label="Timesheet"
        onchange="fetch('/slow?ms=13000', { method: 'POST', body: files[0] }).then(() => (window.isStored = true))">
      <button onclick="report(window.isStored ? 'with the file' : 'without it')">Save</button>`;
    expect(await run(page, 'upload hours.txt to Timesheet', 'click Save')).toEqual({
      isDone: true,
      reports: ['with the file'],
    });
  }, 60_000);
});
