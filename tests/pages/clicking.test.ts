import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, drag, hover, toggle, upload } from '../support/ops.js';

const { site, product, open, act, attempt } = await useProduct();

const REPORT_CLICKS = `<script>pressed(document, (event) => event.target.closest('[id]')?.id ?? 'missed')</script>`;
const GO = '<button id="go">Go</button>';

describe('click', () => {
  test('sends the trusted events of a real press, in order', async () => {
    await open(`${GO}<script>for (const type of ['pointerover', 'pointerdown', 'mousedown', 'focus', 'pointerup', 'mouseup', 'click'])
      byId('go').addEventListener(type, (event) => report(event.isTrusted ? type : 'scripted'))</script>`);
    await act(click('Go'));
    expect(site.reports()).toEqual([
      'pointerover',
      'pointerdown',
      'mousedown',
      'focus',
      'pointerup',
      'mouseup',
      'click',
    ]);
  });

  test('takes a button, a count and modifiers', async () => {
    await open(`${GO}<script>const go = byId('go');
      go.oncontextmenu = () => (report('menu'), false);
      go.ondblclick = () => report('double');
      go.onauxclick = (event) => event.button === 1 && report('middle');
      go.onclick = (event) => event.shiftKey && event.altKey && report('shift alt')</script>`);
    await act(
      click('Go', { button: 'right' }),
      click('Go', { count: 2 }),
      click('Go', { button: 'middle' }),
      click('Go', { modifiers: ['Shift', 'Alt'] }),
    );
    expect(site.reports()).toEqual(['menu', 'double', 'middle', 'shift alt']);
  });

  test.each([
    [
      'far below, on a page that scrolls smoothly',
      `<style>html { scroll-behavior: smooth }</style><p style="height: 5000px"></p>${GO}`,
    ],
    [
      'far right, in a scroller in a scroller',
      `<div style="height: 200px; overflow: auto"><p style="height: 900px"></p><div style="width: 300px; overflow: auto"><div style="margin-left: 2000px">${GO}</div></div></div>`,
    ],
    [
      'under a fixed footer',
      `<p style="height: 90vh; margin: 0"></p>${GO}<p style="height: 900px"></p><div style="position: fixed; inset: auto 0 0; height: 25vh; background: gray"></div>`,
    ],
    [
      'below a sticky bar that hides the middle of the window',
      `<div style="position: sticky; top: 0; height: 65vh; background: gray"></div><p style="height: 2000px"></p>${GO}<p style="height: 2000px"></p>`,
    ],
    [
      'under a sticky table column',
      `<div id="pane" style="width: 400px; overflow: auto; display: flex"><div style="position: sticky; left: 0; flex: 0 0 260px; background: gray"></div><div style="flex: 0 0 2000px; padding-left: 600px">${GO}</div></div><script>byId('pane').scrollLeft = 700</script>`,
    ],
    [
      'with its centre under a badge',
      `<button id="go" style="width: 200px; height: 60px">Go</button><div style="position: absolute; left: 70px; top: 0; width: 80px; height: 90px; background: red"></div>`,
    ],
    ['taller than the window', '<button id="go" style="height: 4000px">Go</button>'],
    [
      'under CSS zoom',
      `<body style="zoom: 1.7"><p style="height: 700px"></p><div style="zoom: 0.6; margin-left: 300px"><button>Stay</button>${GO}</div>`,
    ],
    [
      'rotated and scaled',
      `<div style="margin: 200px; width: 200px; transform: rotate(50deg) scale(0.7)"><button>Stay</button>${GO}</div>`,
    ],
    [
      'cut to a corner by a clip path',
      '<button id="go" style="width: 200px; height: 200px; clip-path: polygon(0 0, 60% 0, 0 60%)">Go</button>',
    ],
    ['as a link with only floated content', '<a id="go" href="#"><span style="float: left">Go</span></a>'],
    ['as a link with no box of its own', '<a id="go" href="#" style="display: contents"><b>Go</b></a>'],
    [
      'as a link broken over two columns',
      '<p style="columns: 2; width: 600px; orphans: 1; widows: 1"><a id="go" href="#" aria-label="Go">first<br>second</a></p>',
    ],
    [
      'in a right-to-left scroller',
      `<div dir="rtl" style="width: 300px; overflow: auto"><div style="margin-right: 1500px">${GO}</div></div>`,
    ],
    [
      'in a section that is rendered only when near',
      `<p style="height: 6000px"></p><section style="content-visibility: auto; contain-intrinsic-size: 10px"><p style="height: 500px"></p>${GO}</section>`,
    ],
    [
      'shown only while its row is hovered',
      `<style>li button { opacity: 0 } li:hover button { opacity: 1 }</style><li>Draft ${GO}</li>`,
    ],
  ])('reaches a control %s', async (_, html) => {
    const page = await open(html + REPORT_CLICKS);
    await act(click(page.ref('Go')));
    expect(site.reports()).toEqual(['go']);
  });

  test.each([
    ['scrolled, far down the page', 'margin-top: 2500px; border: 9px solid; padding: 14px'],
    ['zoomed', 'zoom: 1.5; margin: 40px'],
    ['rotated', 'margin: 150px; rotate: 90deg'],
  ])('reaches into a cross-site frame that is %s', async (_, style) => {
    const rows = Array.from({ length: 40 }, (_, n) => `<button id="r${n}" style="display: block">Row ${n}</button>`);
    const inner = site.page(rows.join('') + REPORT_CLICKS, { origin: site.other });
    await open(`<iframe src="${inner}" style="${style}"></iframe>`);
    await act(click('Row 31'), click('Row 2'));
    expect(site.reports()).toEqual(['r31', 'r2']);
  });

  test('presses a card, not the button at its centre', async () => {
    const page =
      await open(`<div id="card" role="button" aria-label="Open report" style="width: 300px; height: 100px; display: grid; place-items: center">
      <button id="archive">Archive</button></div>${REPORT_CLICKS}`);
    await act(click(page.ref('Open report')));
    expect(site.reports()).toEqual(['card']);
  });

  test.each([
    [
      'a row, not the icon in its middle',
      '<div id="go" onclick="" style="display: flex; width: 300px"><span style="flex: 1">Go</span><i id="bin" onclick="">🗑</i><span style="flex: 1"></span></div>',
    ],
    [
      'a tab, not its cross',
      '<div id="go" role="tab" style="width: 60px">Go<i id="cross" style="padding: 0 15px">×</i></div>',
    ],
    ['a wide item where only the words listen', '<div role="menuitem"><span id="go" onclick="">Go</span></div>'],
  ])('presses %s', async (_, html) => {
    await act(click((await open(html + REPORT_CLICKS)).rows[0].ref));
    expect(site.reports()).toEqual(['go']);
  });

  test('follows its label when scrolling to it gives its row to another item', async () => {
    await open(`<div id="pane" style="height: 200px; overflow: auto"><div id="rows" style="position: relative; height: 9000px">
      ${'<p><b></b> <button onclick="report(this.previousElementSibling.textContent)">Open</button></p>'.repeat(14)}</div></div><script>
      const draw = () => [...rows.children].forEach((row, n) => {
        const index = Math.floor(pane.scrollTop / 30) + n;
        row.style = 'position: absolute; margin: 0; top: ' + index * 30 + 'px';
        row.firstChild.textContent = 'Order ' + index;
      });
      pane.onscroll = draw;
      draw()</script>`);
    await act(click('Open', { within: 'Order 8' }));
    expect(site.reports()).toEqual(['Order 8']);
  });

  test('never presses what slides under the pointer as it arrives', async () => {
    const page = await open(
      `<div onpointerover="byId('other').hidden = false"><button id="other" hidden style="display: revert-layer">Other</button>${GO}</div>${REPORT_CLICKS}`,
    );
    const reply = await attempt(click(page.ref('Go')));
    expect(site.reports()).toEqual(reply.isError ? [] : ['go']);
  });

  test('counts a press that removes its own control on mousedown', async () => {
    await open(`<div role="option" onmousedown="report('picked'); this.remove()">Oslo</div>`);
    await act(click('Oslo'));
    expect(site.reports()).toEqual(['picked']);
  });

  test('works on a page that swallows events at the window', async () => {
    await open(`${GO}<script>for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'])
      addEventListener(type, (event) => { event.stopImmediatePropagation(); if (type === 'click') report(event.target.id) }, true)</script>`);
    await act(click('Go'));
    expect(site.reports()).toEqual(['go']);
  });
});

describe('toggle', () => {
  test('sets, leaves alone and flips', async () => {
    await open('<label><input type="checkbox" onchange="report(this.checked)"> Alerts</label>');
    await act(toggle('Alerts', true), toggle('Alerts', true), toggle('Alerts'), toggle('Alerts', false));
    expect(site.reports()).toEqual(['true', 'false']);
  });

  test('waits for a switch that flips only once the server agrees', async () => {
    await open(
      `<button role="switch" aria-checked="false" onclick="report('asked'); fetch('/slow?ms=250').then(() => (this.ariaChecked = 'true'))">Wi-Fi</button>`,
    );
    expect((await act(toggle('Wi-Fi', true))).row('Wi-Fi').flags).toContain('✓');
    expect(site.reports()).toEqual(['asked']);
  });

  test('avoids the link in a hidden checkbox’s label', async () => {
    await open(
      `<label><input type="checkbox" hidden onchange="report(this.checked)">I accept <a href="#" onclick="report('link')">the terms and conditions of sale</a></label>`,
    );
    await act(toggle('I accept the terms and conditions of sale', true));
    expect(site.reports()).toEqual(['true']);
  });

  test('takes a mixed checkbox to off', async () => {
    await open(`<input id="every" type="checkbox" aria-label="All rows"><button onclick="report([every.checked, every.indeterminate])">Apply</button>
      <script>byId('every').indeterminate = true</script>`);
    await act(toggle('All rows', false), click('Apply'));
    expect(site.reports()).toEqual(['false,false']);
  });

  test('takes a mixed checkbox to off, though the first press renames it', async () => {
    await open(`<div role="checkbox" aria-checked="mixed" onclick="this.ariaChecked = this.ariaChecked !== 'true';
      this.textContent = this.ariaChecked === 'true' ? 'Deselect all' : 'Select all'; report(this.ariaChecked)">Select all</div>`);
    await act(toggle('Select all', false));
    expect(site.reports()).toEqual(['true', 'false']);
  });
});

describe('hover', () => {
  test('opens delayed menus, level by level', async () => {
    await open(`<script>const show = (id) => setTimeout(() => (byId(id).hidden = false), 200)</script>
      <div style="width: 200px" onmouseleave="byId('one').hidden = true"><span onmouseenter="show('one')">Products</span>
        <div id="one" hidden><div role="menuitem" onmouseenter="show('two')">Audio</div>
          <div id="two" hidden><a href="#" onclick="report('speakers')">Speakers</a></div></div></div>`);
    await act(hover('Products'), hover('Audio'), click('Speakers'));
    expect(site.reports()).toEqual(['speakers']);
  });
});

describe('drag', () => {
  test('moves a handle by a distance', async () => {
    await open(`<div id="grip" role="slider" aria-label="Divider" style="margin: 99px; width: 20px; height: 20px"></div><script>
      let start; const grip = byId('grip');
      grip.onpointerdown = (event) => { start = event; grip.setPointerCapture(event.pointerId) };
      grip.onpointerup = (event) => report([event.x - start.x, event.y - start.y].map(Math.round))</script>`);
    await act(drag('Divider', { dx: 120, dy: -30 }));
    expect(site.reports()).toEqual(['120,-30']);
  });

  test.each([
    ['in view', 20],
    ['far below', 2500],
  ])('carries native drag data to a zone %s, and frees the pointer', async (_, gap) => {
    await open(`<div draggable="true" ondragstart="event.dataTransfer.setData('app/id', 'm7')">Memo</div><p style="height: ${gap}px"></p>
      <div style="height: 80px" ondragenter="return false" ondragover="return false" ondrop="report(event.dataTransfer.getData('app/id'))">Outbox</div>
      <button onclick="report('next')">Next</button>`);
    await act(drag('Memo', { to: 'Outbox' }), click('Next'));
    expect(site.reports()).toEqual(['m7', 'next']);
  });

  test('says so when the zone does not take a native drop', async () => {
    await open('<div draggable="true">Memo</div><p style="height: 80px">Footer</p>');
    expect((await attempt(drag('Memo', { to: 'Footer' }))).codes).toEqual(['not_applied']);
  });
});

describe('upload', () => {
  const [one, two] = ['résumé 1.txt', 'two.txt'].map((name) => join(product.cwd, name));
  for (const file of [one, two]) writeFileSync(file, 'abc');
  const REPORT_FILES = `report([...this.files].map((file) => file.name + ':' + file.size))`;

  test('gives several files to an input hidden behind its label', async () => {
    await open(`<label>Add photos <input type="file" multiple hidden onchange="${REPORT_FILES}"></label>`);
    await act(upload('Add photos', one, two));
    expect(site.reports()).toEqual(['résumé 1.txt:3,two.txt:3']);
  });

  test('answers a chooser opened late, from an input that is never in the page, in a frame', async () => {
    const inner = `<button id="b">Import</button><script>byId('b').onclick = () => setTimeout(() => {
      Object.assign(document.createElement('input'), { type: 'file', onchange() { ${REPORT_FILES} } }).click();
    }, 100)</script>`;
    await open(`<iframe src="${site.page(inner, { origin: site.other })}"></iframe>`);
    await act(upload('Import', two));
    expect(site.reports()).toEqual(['two.txt:3']);
  });

  test('succeeds when the page takes the file and empties the input', async () => {
    await open(`<input type="file" aria-label="CV" onchange="${REPORT_FILES}; this.value = ''">`);
    await act({ op: 'upload', target: 'CV', path: 'two.txt' });
    expect(site.reports()).toEqual(['two.txt:3']);
  });

  test('refuses a missing file, two files for one, and a button with no chooser', async () => {
    await open(`<input type="file" aria-label="CV" onchange="${REPORT_FILES}"><button>Help</button>`);
    for (const op of [upload('CV', join(product.cwd, 'none.txt')), upload('CV', one, two), upload('Help', one)]) {
      expect((await attempt(op)).codes).toHaveLength(1);
    }
    expect(site.reports()).toEqual([]);
  });

  test('a plain click that opens a chooser points to upload', async () => {
    await open(`<button onclick="byId('f').click()">Attach</button><input id="f" type="file" hidden>`);
    expect((await attempt(click('Attach'))).text).toContain('upload');
  });
});

describe('scroll', () => {
  const TALL = '<p style="height: 3000px; margin: 0">Words</p>';

  test('moves the page, and says how far it really went', async () => {
    await open(`<body style="margin: 0"><p style="height: calc(100vh + 750px); margin: 0">Words</p>`);
    expect((await act({ op: 'scroll', dir: 'down' })).text).toContain('scroll=600/');
    expect((await act({ op: 'scroll', dir: 'down', amount: 500 })).lines[1]).toContain('150');
  });

  test('moves the main pane when the window itself cannot scroll', async () => {
    await open(`<body style="margin: 0; display: flex; height: 100vh; overflow: hidden">
      <nav style="width: 200px; overflow: auto" onscrollend="report('nav')">${TALL}</nav>
      <main style="flex: 1; overflow: auto" onscroll="report(this.scrollTop)">${TALL}</main>`);
    await act({ op: 'scroll', dir: 'down', amount: 400 });
    expect(site.reports().at(-1)).toBe('400');
  });

  test('moves the scroller around a ref sideways, and not the page', async () => {
    const page = await open(`<div style="width: 300px; overflow: auto" onscroll="report([this.scrollLeft, scrollX])">
      <p style="width: 2000px"><button>First</button></p></div><p style="width: 4000px">Wide</p>`);
    await act({ op: 'scroll', ref: page.ref('First'), dir: 'right', amount: 250 });
    expect(site.reports().at(-1)).toBe('250,0');
  });

  test('finds text in a virtual list that recycles its rows', async () => {
    await open(`<div id="pane" style="height: 300px; overflow: auto"><div id="rows" style="position: relative; height: 9000px"></div></div><script>
      const rows = Array.from({ length: 11 }, () => byId('rows').appendChild(document.createElement('button')));
      const draw = () => rows.forEach((row, n) => {
        const index = Math.floor(byId('pane').scrollTop / 30) + n;
        row.style = 'position: absolute; height: 30px; top: ' + index * 30 + 'px';
        row.textContent = 'Order ' + index;
      });
      byId('pane').onscroll = () => requestAnimationFrame(draw);
      draw();
      pressed(byId('rows'), (event) => event.target.textContent)</script>`);
    await act({ op: 'scroll', text: 'Order 117' }, click('Order 117'));
    expect(site.reports()).toEqual(['Order 117']);
  });

  test('finds text in a feed that loads as it is scrolled, and gives up at the end', async () => {
    await open(`<div id="feed"></div><p id="end">…</p><script>let pages = 0;
      new IntersectionObserver(async ([{ isIntersecting }]) => {
        if (!isIntersecting || pages === 4) return;
        await fetch('/slow?ms=100');
        byId('feed').insertAdjacentHTML('beforeend', '<p style="height: 1200px">Chapter ' + ++pages + '</p>');
      }).observe(byId('end'))</script>`);
    expect((await act({ op: 'scroll', text: 'Chapter 4' })).text).toContain('Chapter 4');
    expect((await attempt({ op: 'scroll', text: 'Chapter 5' })).codes).toEqual(['no_match']);
  });
});
